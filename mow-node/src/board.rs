//! Messages, events and the dashboard.

use std::path::Path;

use mow_core::{
    Dashboard, Event, Message, Timestamp,
    board::{Log, places_to_keep, prune},
    dashboard::Sources,
    json::Json,
    message::{self, MessageError, MessageWarning, Strictness, Verdict},
};
use mow_store::Project;
use napi::Result;
use napi_derive::napi;

use crate::{
    convert::{self, Code, Reply, failed, invalid},
    render::{self, ZONE},
};
use serde_json::value::RawValue;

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
    let message =
        Message::compose(kind.parse().map_err(refused)?, Timestamp::now(), fields, strictness(lenient, strict)?)
            .map_err(refused)?;
    Ok(Reply::new(&message, &message.warnings()))
}

#[napi(catch_unwind)]
pub fn parse_message(text: String, lenient: bool, strict: bool) -> Result<String, Code> {
    let strictness = strictness(lenient, strict)?;
    let mut reply = message::report(&text, strictness);
    let faults = field_faults(&message::validate(&text, strictness));
    reply.set("fieldFaults", (!faults.is_empty()).then(|| faults.into_iter().collect::<Json>()));
    Ok(reply.to_string())
}

/// Returns `{field, wanted, found}` for each field that is not of its type, and `{field}` for each that is missing.
fn field_faults(verdict: &Verdict) -> Vec<Json> {
    let missing = |error: &MessageError| match error {
        MessageError::MissingFields(_, fields) => {
            fields.iter().map(|field| Json::object([("field", (*field).into())])).collect()
        }
        _ => Vec::new(),
    };
    let mut faults = verdict.kind().err().as_ref().map(missing).unwrap_or_default();
    for warning in verdict.warnings() {
        match warning {
            MessageWarning::Tolerated(error) => faults.extend(missing(error)),
            MessageWarning::InvalidField { field, wanted, found, .. } => {
                faults.push(Json::object([
                    ("field", (*field).into()),
                    ("wanted", (*wanted).into()),
                    ("found", found.as_str().into()),
                ]));
            }
            _ => {}
        }
    }
    faults
}

#[napi(catch_unwind)]
pub fn message_body(text: String) -> Result<String, Code> {
    let body = Message::parse(&text).and_then(|message| message.body()).map_err(refused)?;
    Ok(serde_json::to_string(&body).unwrap_or_default())
}

fn refused(error: MessageError) -> napi::Error<Code> {
    napi::Error::new("ERR_MOW_MESSAGE", error.to_string())
}

fn count_to_keep(keep: Option<f64>) -> Result<usize, Code> {
    keep.map_or(Ok(Log::PRUNE_TO), |keep| convert::whole("keep", keep, 0..=u32::MAX as usize))
}

/// Reads a JSON array of events and messages, one item at a time.
fn events(array: &str) -> Result<Vec<Event>, Code> {
    let items: Vec<&RawValue> = serde_json::from_str(array).map_err(|cause| invalid("events", cause))?;
    let read = |item: &RawValue| {
        Event::parse_event_or_message(item.get()).map_err(|problem| invalid("events", problem.reason()))
    };
    items.into_iter().map(read).collect()
}

/// Returns the places of the events that a prune keeps if it keeps what is open.
#[napi(catch_unwind)]
pub fn kept_places(array: String, keep: Option<f64>) -> Result<Vec<u32>, Code> {
    Ok(places_to_keep(&events(&array)?, count_to_keep(keep)?).into_iter().map(|place| place as u32).collect())
}

/// How many of `count` events a prune drops.
#[napi(catch_unwind)]
pub fn pruned_count(count: u32, keep: Option<f64>) -> Result<u32, Code> {
    Ok(count - prune(&vec![(); count as usize], count_to_keep(keep)?).len() as u32)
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

/// Returns the dashboard of two JSON arrays: the events, and the phases that the program states.
fn of_events(array: &str, phases: &str) -> Result<Dashboard, Code> {
    let mut sources = Sources::from_events(events(array)?);
    for stated in convert::json("phases", phases)?.items() {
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
pub fn render_events(events: String, phases: String, width: Option<f64>) -> Result<String, Code> {
    painted(&of_events(&events, &phases)?, width)
}

#[napi(catch_unwind)]
pub fn fold_events(events: String, phases: String) -> Result<String, Code> {
    Ok(serde_json::to_string(&of_events(&events, &phases)?).unwrap_or_default())
}
