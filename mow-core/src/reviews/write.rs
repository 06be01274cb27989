//! Making a valid record.

use jiff::Timestamp;
use serde::Serialize;

use super::{
    Decision, EVENTS, Repository, Verdict, project_path,
    record::{VERDICT, VERIFIED},
};
use crate::{
    Problem,
    json::{Json, Object},
    text::quote,
    time,
};

/// A reader warns of a record from after tomorrow, and this much later is never that, even across a change of the clocks.
const MOST_AHEAD: std::time::Duration = std::time::Duration::from_secs(23 * 3600);

/// Returns a valid v1 record of `event` in the folder `cwd`. Of `fields`, `session_id`, `project`, `command` and `ts` are
/// the record's own, and the others are its `detail`.
///
/// # Errors
///
/// When a field that the event needs is missing, or a verdict, count or time cannot be read.
pub fn new_record(event: &str, cwd: &str, now: Timestamp, fields: Object) -> Result<Json, Problem> {
    new_record_in(event, cwd, None, now, fields)
}

/// Works like [`new_record`], and also notes the folder's repository, so that the record counts for it after a worktree has gone.
///
/// # Errors
///
/// It fails in the same cases as [`new_record`].
#[doc(hidden)]
pub fn new_record_in(
    event: &str,
    cwd: &str,
    repository: Option<&Repository>,
    now: Timestamp,
    mut fields: Object,
) -> Result<Json, Problem> {
    let event = event.trim().to_lowercase();
    fields.retain(|key, value| {
        !value.to_text().is_empty() && !["schema_version", "event", "cwd"].contains(&key.as_str())
    });
    let required = EVENTS.iter().find(|(name, _)| *name == event).map_or(&[][..], |(_, required)| required);
    let missing: Vec<_> = required.iter().copied().filter(|field| !fields.contains_key(*field)).collect();
    if event.is_empty() || !missing.is_empty() {
        return Err(Problem::new(if event.is_empty() {
            "the event is empty".to_owned()
        } else {
            format!("{event} needs {}", missing.join(", "))
        }));
    }
    for (key, value) in &mut fields {
        let text = value.to_text().trim().to_owned();
        let wrong = |wanted: &str| Problem::new(format!("{key} must be {wanted}, not {}", quote(&text)));
        *value = match key.as_str() {
            "verdict" => match Verdict::read(&text) {
                Some(verdict) => verdict.name().into(),
                None if event == VERDICT => {
                    return Err(wrong(&format!("one of {}", Verdict::ALL.map(Verdict::name).join(", "))));
                }
                None => continue,
            },
            "decision" if event == VERIFIED => {
                Decision::read(&text).ok_or_else(|| wrong("CONFIRMED, REJECTED or BLOCKED"))?.name().into()
            }
            "round" | "total" => text.parse::<u64>().map_err(|_| wrong("a whole number"))?.into(),
            "shard" => text.parse::<u64>().map_or_else(|_| value.clone(), Json::from),
            "success" => text.to_lowercase().parse::<bool>().map_err(|_| wrong("true or false"))?.into(),
            "ts" => match Json::to_time(value).filter(|ts| time::parse(&time::format(*ts)).is_some()) {
                None => return Err(wrong("a time such as 2026-04-01T09:30:00Z")),
                Some(ts) if time::since(now, ts) > MOST_AHEAD => return Err(wrong("a time that is not in the future")),
                Some(ts) => ts.into(),
            },
            _ => continue,
        };
    }
    let mut own = |key| fields.shift_remove(key);
    Ok(Json::of(&Written {
        schema_version: "1",
        ts: own("ts").unwrap_or_else(|| now.into()),
        session_id: own("session_id"),
        project: own("project")
            .unwrap_or_else(|| super::repository_name(repository.map_or(project_path(cwd), Repository::path)).into()),
        cwd,
        event: &event,
        command: own("command"),
        repository: repository.map(Repository::path),
        remote: repository.and_then(Repository::remote),
        detail: fields,
    }))
}

#[derive(Serialize)]
struct Written<'a> {
    schema_version: &'static str,
    ts: Json,
    session_id: Option<Json>,
    project: Json,
    cwd: &'a str,
    event: &'a str,
    command: Option<Json>,
    detail: Object,
    #[serde(skip_serializing_if = "Option::is_none")]
    repository: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remote: Option<&'a str>,
}
