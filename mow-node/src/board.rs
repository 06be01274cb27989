//! Messages, events and the dashboard.

use std::path::Path;

use mow_core::{
    Message, Timestamp,
    board::{Log, prune},
    json::Json,
    message::{self, MessageError, Strictness},
};
use mow_store::Project;
use napi::Result;
use napi_derive::napi;

use crate::{
    convert::{self, Code, Reply, failed, invalid},
    render::{self, ZONE},
};

fn strictness(lenient: bool) -> Strictness {
    if lenient { Strictness::Lenient } else { Strictness::Strict }
}

pub fn folder(dir: &str) -> Result<&Path, Code> {
    Some(Path::new(dir)).filter(|path| path.is_dir()).ok_or_else(|| invalid("dir", format!("{dir} is not a folder")))
}

#[napi(catch_unwind)]
pub fn format_message(kind: String, fields: String, lenient: bool) -> Result<Reply, Code> {
    let Json::Object(fields) = convert::json("fields", &fields)? else {
        return Err(invalid("fields", "it must be an object"));
    };
    let refused = |error: MessageError| napi::Error::new("ERR_MOW_MESSAGE", error.to_string());
    let message = Message::compose(kind.parse().map_err(refused)?, Timestamp::now(), fields, strictness(lenient))
        .map_err(refused)?;
    Ok(Reply::new(&message, &message.warnings()))
}

#[napi(catch_unwind)]
pub fn parse_message(text: String, lenient: bool) -> String {
    message::report(&text, strictness(lenient)).to_string()
}

/// How many of `count` events a prune drops.
#[napi(catch_unwind)]
pub fn pruned_count(count: u32, keep: Option<f64>) -> Result<u32, Code> {
    let keep = keep.map_or(Ok(Log::PRUNE_TO), |keep| convert::whole("keep", keep, 0..=u32::MAX as usize))?;
    Ok(count - prune(&vec![(); count as usize], keep).len() as u32)
}

#[napi(catch_unwind)]
pub fn add_event(dir: String, event: String) -> Result<Reply, Code> {
    let (event, mut warnings) = (render::event(&event)?, Vec::new());
    let stamped = |now| if event.ts().is_some() { event } else { event.with_ts(now) };
    let event = Project::find(folder(&dir)?).add_event(stamped, &mut warnings).map_err(failed)?;
    Ok(Reply::new(event.to_json(), &warnings))
}

#[napi(catch_unwind)]
pub fn render_dashboard(dir: String, width: Option<f64>) -> Result<Reply, Code> {
    let (width, level, mut warnings) = (convert::width(width)?, mow_cli::color_level(), Vec::new());
    let dashboard = Project::find(folder(&dir)?).dashboard(Timestamp::now(), &mut warnings);
    let lines: Vec<_> = mow_render::dashboard(&dashboard, &ZONE, width).iter().map(|line| line.paint(level)).collect();
    Ok(Reply::new(lines.join("\n"), &warnings))
}
