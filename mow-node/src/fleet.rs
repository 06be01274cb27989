//! The agents on the machine.

use std::time::Duration;

use mow_core::{
    Timestamp,
    fleet::{Agent, Host},
    log::KEPT,
    waits::KEPT_DAYS,
};
use mow_store::{Arrival, Machine};
use napi::Result;
use napi_derive::napi;

use crate::{
    convert::{self, Code, Reply, failed, invalid},
    render::ZONE,
};

#[napi(catch_unwind)]
pub fn list_agents(home: Option<String>) -> Reply {
    let mut warnings = Vec::new();
    let fleet = convert::machine(home.as_deref()).fleet(Timestamp::now(), &mut warnings);
    Reply::new(serde_json::to_string(&fleet).unwrap_or_default(), &warnings)
}

#[napi(catch_unwind)]
pub fn list_ended_agents(home: Option<String>) -> Reply {
    let mut warnings = Vec::new();
    let ended = convert::machine(home.as_deref()).ended(Timestamp::now(), &mut warnings);
    Reply::new(serde_json::to_string(&ended).unwrap_or_default(), &warnings)
}

#[napi(catch_unwind)]
pub fn report_agent(home: Option<String>, statement: String, pid: Option<f64>, cwd: String) -> Result<(), Code> {
    pid.map(|pid| convert::whole("pid", pid, 1..=u32::MAX as usize)).transpose()?;
    let statement: mow_cli::Statement = serde_json::from_str(&statement).map_err(|cause| invalid("report", cause))?;
    convert::machine(home.as_deref())
        .report(statement.report(&cwd).map_err(|cause| invalid("report", cause))?)
        .map_err(failed)
}

#[napi(catch_unwind)]
pub fn report_payload(home: Option<String>, host: String, payload: String) -> Result<(), Code> {
    let host: Host = host.parse().map_err(|problem| invalid("host", problem))?;
    let report = host.report(&payload).map_err(|problem| invalid("payload", problem))?;
    report.map_or(Ok(()), |report| convert::machine(home.as_deref()).report(report).map_err(failed))
}

fn find(machine: &Machine, id: &str) -> Result<Agent, Code> {
    let fleet = machine.fleet_for(id, &mut Vec::new());
    fleet.find(id).cloned().map_err(|problem| invalid("id", problem))
}

pub(crate) fn length(name: &str, milliseconds: f64) -> Result<Duration, Code> {
    let out_of_range = |_| {
        napi::Error::new("ERR_OUT_OF_RANGE", format!("{name} must be a number of milliseconds, not {milliseconds}"))
    };
    Duration::try_from_secs_f64(milliseconds / 1e3).map_err(out_of_range)
}

#[napi(catch_unwind)]
pub fn dismiss_agent(home: Option<String>, id: String) -> Result<(), Code> {
    let machine = convert::machine(home.as_deref());
    machine.dismiss(&find(&machine, &id)?).map_err(failed)
}

#[napi(catch_unwind)]
pub fn mute_agent(home: Option<String>, id: String, for_ms: Option<f64>) -> Result<(), Code> {
    let machine = convert::machine(home.as_deref());
    let length = for_ms.map(|milliseconds| length("forMs", milliseconds)).transpose()?;
    machine.mute(&find(&machine, &id)?, length).map_err(failed)
}

#[napi(catch_unwind)]
pub fn unmute_agent(home: Option<String>, id: String) -> Result<(), Code> {
    let machine = convert::machine(home.as_deref());
    machine.unmute(&find(&machine, &id)?).map_err(failed)
}

/// Returns how to get there by hand, unless the person is there now.
#[napi(catch_unwind)]
pub fn jump_to_agent(home: Option<String>, id: String) -> Result<Option<String>, Code> {
    let machine = convert::machine(home.as_deref());
    match machine.jump(&find(&machine, &id)?) {
        Ok(Arrival::ByHand(command)) => Ok(Some(format!("To get there, run: {command}"))),
        Ok(Arrival::Elsewhere(whereabouts) | Arrival::Near(whereabouts)) => Ok(Some(whereabouts)),
        Ok(_) => Ok(None),
        Err(cause) => Err(napi::Error::new("ERR_MOW_PANE", cause.to_string())),
    }
}

#[napi(catch_unwind)]
pub fn read_log(home: Option<String>, since_ms: f64, agent: Option<String>) -> Result<Reply, Code> {
    let (since, mut warnings) = (Timestamp::now() - length("sinceMs", since_ms)?.min(KEPT), Vec::new());
    let log = agent
        .iter()
        .fold(convert::machine(home.as_deref()).log(since, &mut warnings), |log, agent| log.of_agent(agent));
    Ok(Reply::new(serde_json::to_string(&log).unwrap_or_default(), &warnings))
}

#[napi(catch_unwind)]
pub fn explain_agent(home: Option<String>, id: String) -> Result<String, Code> {
    let machine = convert::machine(home.as_deref());
    let explanation = machine.explain(&find(&machine, &id)?).map_err(failed)?;
    Ok(serde_json::to_string(&explanation).unwrap_or_default())
}

#[napi(catch_unwind)]
pub fn show_agent(home: Option<String>, id: String) -> Result<String, Code> {
    let machine = convert::machine(home.as_deref());
    let details = machine.show(&find(&machine, &id)?).map_err(failed)?;
    Ok(serde_json::to_string(&details).unwrap_or_default())
}

#[napi(catch_unwind)]
pub fn rename_agent(home: Option<String>, id: String, name: String) -> Result<(), Code> {
    let machine = convert::machine(home.as_deref());
    machine.rename(&find(&machine, &id)?, &name).map_err(failed)
}

#[napi(catch_unwind)]
pub fn read_waits(home: Option<String>, days: f64) -> Result<Reply, Code> {
    let (days, mut warnings) = (convert::whole("days", days, 1..=KEPT_DAYS as usize)?, Vec::new());
    let summary = convert::machine(home.as_deref()).waits(days as u32, Timestamp::now(), &ZONE, &mut warnings);
    Ok(Reply::new(serde_json::to_string(&summary).unwrap_or_default(), &warnings))
}
