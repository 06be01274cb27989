//! Review records.

use std::path::{Path, PathBuf};

use mow_core::{
    Timestamp,
    json::Json,
    reviews::{Calendar, Drift, new_record_in},
};
use mow_store::Reviews;
use napi::Result;
use napi_derive::napi;

use crate::{
    convert::{self, Code, Reply, failed, invalid},
    render::ZONE,
};

#[napi(catch_unwind)]
pub fn record_review(cwd: String, event: String, fields: String, root: Option<String>) -> Result<String, Code> {
    let Json::Object(fields) = convert::json("event", &fields)? else {
        return Err(invalid("event", "it must be an object"));
    };
    let record =
        new_record_in(&event, &cwd, mow_store::repository_of(Path::new(&cwd)).as_ref(), Timestamp::now(), fields)
            .map_err(|problem| invalid("event", problem))?;
    mow_store::append_review(root.as_deref().map(Path::new), &record).map_err(failed)?;
    Ok(record.to_string())
}

#[napi(catch_unwind)]
pub fn review_metrics(
    roots: Vec<String>,
    members: Vec<(String, String)>,
    only: Option<String>,
    agents: Option<String>,
) -> Result<String, Code> {
    let reviews = Reviews::new(roots.into_iter().map(PathBuf::from))
        .with_agents(agents_folder(agents))
        .with_settings_of(&mow_store::Machine::from_env());
    let mut reviews =
        members.into_iter().fold(reviews, |reviews, (name, root)| reviews.with_member(&name, root.into()));
    let calendar = Calendar::new(Timestamp::now(), ZONE.clone());
    let report = match only {
        Some(member) => {
            reviews.refresh_member(&member, &calendar).ok_or_else(|| invalid("member", "it is none of the members"))?
        }
        None => reviews.refresh(&calendar),
    };
    Ok(report.to_json_text())
}

fn agents_folder(named: Option<String>) -> PathBuf {
    named.map_or_else(|| mow_store::agents_folder(Path::new(".")), PathBuf::from)
}

#[napi(catch_unwind)]
pub fn review_drift(agents: Option<String>, threshold: Option<f64>) -> Result<Reply, Code> {
    let threshold =
        threshold.map_or(Ok(Drift::THRESHOLD.into()), |threshold| convert::whole("threshold", threshold, 0..=100))?;
    let mut warnings = Vec::new();
    let drift = mow_store::read_drift(&agents_folder(agents), threshold as u8, &mut warnings).map_err(failed)?;
    Ok(Reply::new(serde_json::to_string(&drift).unwrap_or_default(), &warnings))
}
