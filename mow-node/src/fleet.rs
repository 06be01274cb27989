//! The agents on the machine.

use mow_core::{Timestamp, fleet::Host, waits::KEPT_DAYS};
use mow_store::Machine;
use napi::Result;
use napi_derive::napi;

use crate::{
    convert::{self, Code, Reply, failed, invalid},
    render::ZONE,
};

#[napi(catch_unwind)]
pub fn list_agents() -> Reply {
    let mut warnings = Vec::new();
    let fleet = Machine::from_env().fleet(Timestamp::now(), &mut warnings);
    Reply::new(serde_json::to_string(&fleet).unwrap_or_default(), &warnings)
}

#[napi(catch_unwind)]
pub fn report_agent(
    id: String,
    state: String,
    name: String,
    detail: String,
    pid: Option<f64>,
    cwd: String,
) -> Result<(), Code> {
    let pid = pid.map(|pid| convert::whole("pid", pid, 1..=u32::MAX as usize)).transpose()?;
    let report = mow_cli::custom_report(&id, &state, &name, &detail, pid.map(|pid| pid as u32), &cwd);
    Machine::from_env().report(report.map_err(|cause| invalid("report", cause))?).map_err(failed)
}

#[napi(catch_unwind)]
pub fn report_payload(host: String, payload: String) -> Result<(), Code> {
    let host: Host = host.parse().map_err(|problem| invalid("host", problem))?;
    let report = host.report(&payload).map_err(|problem| invalid("payload", problem))?;
    report.map_or(Ok(()), |report| Machine::from_env().report(report).map_err(failed))
}

#[napi(catch_unwind)]
pub fn dismiss_agent(id: String) -> Result<(), Code> {
    let machine = Machine::from_env();
    let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
    machine.dismiss(fleet.find(&id).map_err(|problem| invalid("id", problem))?).map_err(failed)
}

#[napi(catch_unwind)]
pub fn read_waits(days: f64) -> Result<Reply, Code> {
    let (days, mut warnings) = (convert::whole("days", days, 1..=KEPT_DAYS as usize)?, Vec::new());
    let summary = Machine::from_env().waits(days as u32, Timestamp::now(), &ZONE, &mut warnings);
    Ok(Reply::new(serde_json::to_string(&summary).unwrap_or_default(), &warnings))
}
