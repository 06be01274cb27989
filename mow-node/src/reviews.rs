//! Review records.

use std::path::{Path, PathBuf};

use mow_core::{
    Timestamp,
    json::Json,
    reviews::{Calendar, new_record},
};
use mow_store::Reviews;
use napi::Result;
use napi_derive::napi;

use crate::{
    convert::{self, Code, failed, invalid},
    render::ZONE,
};

#[napi(catch_unwind)]
pub fn record_review(cwd: String, event: String, fields: String, root: Option<String>) -> Result<String, Code> {
    let Json::Object(fields) = convert::json("event", &fields)? else {
        return Err(invalid("event", "it must be an object"));
    };
    let record = new_record(&event, &cwd, Timestamp::now(), fields).map_err(|problem| invalid("event", problem))?;
    mow_store::append_review(root.as_deref().map(Path::new), &record).map_err(failed)?;
    Ok(record.to_string())
}

#[napi(catch_unwind)]
pub fn review_metrics(roots: Vec<String>) -> String {
    Reviews::new(roots.into_iter().map(PathBuf::from))
        .refresh(&Calendar::new(Timestamp::now(), ZONE.clone()))
        .to_json_text()
}
