//! Messages, events and the dashboard.

use std::path::Path;

use mow_core::{
    Dashboard, Event, Message, Timestamp,
    board::{Log, prune},
    dashboard::Sources,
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

fn strictness(lenient: bool, strict: bool) -> Result<Strictness, Code> {
    match (lenient, strict) {
        (true, true) => Err(invalid("options", "it cannot be both lenient and strict")),
        (true, false) => Ok(Strictness::Lenient),
        (false, true) => Ok(Strictness::Strict),
        (false, false) => Ok(Strictness::Standard),
    }
}

pub fn folder(dir: &str) -> Result<&Path, Code> {
    Some(Path::new(dir)).filter(|path| path.is_dir()).ok_or_else(|| invalid("dir", format!("{dir} is not a folder")))
}

#[napi(catch_unwind)]
pub fn format_message(kind: String, fields: String, lenient: bool, strict: bool) -> Result<Reply, Code> {
    let Json::Object(fields) = convert::json("fields", &fields)? else {
        return Err(invalid("fields", "it must be an object"));
    };
    let refused = |error: MessageError| napi::Error::new("ERR_MOW_MESSAGE", error.to_string());
    let message =
        Message::compose(kind.parse().map_err(refused)?, Timestamp::now(), fields, strictness(lenient, strict)?)
            .map_err(refused)?;
    Ok(Reply::new(&message, &message.warnings()))
}

#[napi(catch_unwind)]
pub fn parse_message(text: String, lenient: bool, strict: bool) -> Result<String, Code> {
    Ok(message::report(&text, strictness(lenient, strict)?).to_string())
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
    Ok(Reply::new(event, &warnings))
}

#[napi(catch_unwind)]
pub fn render_dashboard(dir: String, width: Option<f64>) -> Result<Reply, Code> {
    let mut warnings = Vec::new();
    let dashboard = Project::find(folder(&dir)?).dashboard(Timestamp::now(), &mut warnings);
    Ok(Reply::new(painted(&dashboard, width)?, &warnings))
}

fn painted(dashboard: &Dashboard, width: Option<f64>) -> Result<String, Code> {
    let (lines, level) = (mow_render::dashboard(dashboard, &ZONE, convert::width(width)?), mow_cli::color_level());
    Ok(lines.iter().map(|line| line.paint(level)).collect::<Vec<_>>().join("\n"))
}

/// The dashboard of `{events, phases}`.
fn of_events(input: &str) -> Result<Dashboard, Code> {
    let input = convert::json("events", input)?;
    let items = |key| input.get(key).map_or(&[][..], Json::items).iter();
    let events = items("events").map(Event::from_json).collect::<std::result::Result<Vec<_>, _>>();
    let mut sources = Sources::from_events(events.map_err(|problem| invalid("events", problem))?);
    for stated in items("phases") {
        let phase = convert::phase(&stated.text("phase").unwrap_or_default())?;
        let count = |key| {
            stated
                .get(key)
                .map(|count| convert::whole(key, count.to_f64().unwrap_or(f64::NAN), 0..=u32::MAX as usize))
                .transpose()
        };
        if let Some(total) = count("total")? {
            sources = sources.with_progress(phase.clone(), count("done")?.unwrap_or(0), total);
        }
        sources = sources.with_name(phase, &stated.text("name").unwrap_or_default());
    }
    Ok(Dashboard::new(sources, Timestamp::now()))
}

#[napi(catch_unwind)]
pub fn render_events(input: String, width: Option<f64>) -> Result<String, Code> {
    painted(&of_events(&input)?, width)
}

#[napi(catch_unwind)]
pub fn fold_events(input: String) -> Result<String, Code> {
    Ok(of_events(&input)?.to_json().to_string())
}
