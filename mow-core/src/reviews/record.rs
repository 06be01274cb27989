//! One line of `squad-metrics.jsonl`, schema v1: reading it fast, and writing a valid one.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Verdict, project_path};
use crate::{
    Problem,
    json::{Json, Object, Shallow},
    text::quote,
    time,
};

const VERDICT: &str = "verdict";
const ROUND: &str = "auto-fix-round";
const APPLIED: &str = "auto-fix-applied";
const OVERTURNED: &str = "finding-overturned";

/// The known events, each with the fields that its `detail` must have. Other events are allowed, and not counted.
pub const EVENTS: &[(&str, &[&str])] = &[
    (VERDICT, &["reviewer", "verdict"]),
    (ROUND, &["round"]),
    (APPLIED, &["agent", "success"]),
    ("command-invoked", &[]),
    ("command-completed", &[]),
    ("fleet-shard-complete", &["shard"]),
    (OVERTURNED, &["overturned_reviewer", "finding_class", "finding"]),
];

/// What a record adds to the counts. `S` names a reviewer or a class of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact<S> {
    Verdict { reviewer: S, verdict: Verdict },
    Round,
    Applied { success: bool },
    Overturned { reviewer: S, class: S },
}

impl<S> Fact<S> {
    /// The same fact with each name in another form.
    pub(super) fn map<T>(self, mut name: impl FnMut(S) -> T) -> Fact<T> {
        match self {
            Self::Verdict { reviewer, verdict } => Fact::Verdict { reviewer: name(reviewer), verdict },
            Self::Round => Fact::Round,
            Self::Applied { success } => Fact::Applied { success },
            Self::Overturned { reviewer, class } => Fact::Overturned { reviewer: name(reviewer), class: name(class) },
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Record<'a> {
    #[serde(borrow)]
    schema_version: Shallow<'a>,
    ts: Shallow<'a>,
    pub(super) project: Shallow<'a>,
    pub(super) cwd: Shallow<'a>,
    event: Shallow<'a>,
    detail: Detail<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Detail<'a> {
    #[serde(borrow)]
    reviewer: Shallow<'a>,
    verdict: Shallow<'a>,
    success: Shallow<'a>,
    overturned_reviewer: Shallow<'a>,
    finding_class: Shallow<'a>,
}

/// Why a line is skipped. No reason quotes the line, which may hold paths.
pub(super) enum Unreadable {
    /// It is not JSON, or not yet.
    Syntax,
    Content(&'static str),
}

impl Unreadable {
    pub(super) fn reason(&self) -> &'static str {
        match self {
            Self::Syntax => "not valid JSON",
            Self::Content(reason) => reason,
        }
    }
}

impl Record<'_> {
    /// Reads a line, and hands the record and what it counts for to `take`.
    pub(super) fn read(
        line: &str,
        take: impl FnOnce(&Record<'_>, Option<(Timestamp, Fact<&str>)>),
    ) -> Result<(), Unreadable> {
        let tidied;
        let record = match serde_json::from_str::<Record>(line) {
            Ok(record) if record.event != Shallow::Null && line.starts_with('{') => record,
            _ => {
                tidied = tidy(line)?;
                serde_json::from_str(&tidied).map_err(|_| Unreadable::Syntax)?
            }
        };
        take(&record, record.fact()?);
        Ok(())
    }

    fn fact(&self) -> Result<Option<(Timestamp, Fact<&str>)>, Unreadable> {
        if !matches!(self.schema_version, Shallow::Null | Shallow::Number(1.0))
            && self.schema_version.as_str() != Some("1")
        {
            return Err(Unreadable::Content("schema_version is not 1, the only version that this release reads"));
        }
        let Detail { reviewer, verdict, success, overturned_reviewer, finding_class } = &self.detail;
        let event = self
            .event
            .as_str()
            .map(str::trim)
            .filter(|event| !event.is_empty())
            .ok_or(Unreadable::Content("no event"))?;
        let fact = if event.eq_ignore_ascii_case(VERDICT) {
            let verdict = verdict.as_str().and_then(Verdict::read);
            Fact::Verdict {
                reviewer: name(reviewer),
                verdict: verdict.ok_or(Unreadable::Content("detail.verdict is missing or not a known verdict"))?,
            }
        } else if event.eq_ignore_ascii_case(ROUND) {
            Fact::Round
        } else if event.eq_ignore_ascii_case(APPLIED) {
            let failed = matches!(success, Shallow::Bool(false) | Shallow::Number(0.0));
            Fact::Applied {
                success: !failed && !success.as_str().is_some_and(|text| text.eq_ignore_ascii_case("false")),
            }
        } else if event.eq_ignore_ascii_case(OVERTURNED) {
            Fact::Overturned { reviewer: name(overturned_reviewer), class: name(finding_class) }
        } else {
            return Ok(None);
        };
        let ts = match &self.ts {
            Shallow::Number(count) => time::from_epoch(*count),
            other => other.as_str().and_then(time::parse),
        };
        Ok(Some((ts.ok_or(Unreadable::Content("ts is missing, or not a time such as 2026-04-01T09:30:00Z"))?, fact)))
    }
}

fn name<'a>(value: &'a Shallow<'_>) -> &'a str {
    value.as_str().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("unknown")
}

/// The slow path, for a line with lone surrogates, repeated or capitalised keys, or a `detail` that is no object.
fn tidy(line: &str) -> Result<String, Unreadable> {
    let lower =
        |members: Object| members.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect::<Object>();
    let Json::Object(members) = Json::parse(line).map_err(|_| Unreadable::Syntax)? else {
        return Err(Unreadable::Content("not a JSON object"));
    };
    let mut members = lower(members);
    if let Some(Json::Object(detail)) = members.shift_remove("detail") {
        members.insert("detail".to_owned(), Json::Object(lower(detail)));
    }
    Ok(Json::Object(members).to_string())
}

/// A valid v1 record of `event` in the folder `cwd`. Of `fields`, `session_id`, `project`, `command` and `ts` are
/// the record's own, and the others are its `detail`.
///
/// # Errors
///
/// When a field that the event needs is missing, or a verdict, count or time cannot be read.
pub fn new_record(event: &str, cwd: &str, now: Timestamp, mut fields: Object) -> Result<Json, Problem> {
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
            "round" | "total" => text.parse::<u64>().map_err(|_| wrong("a whole number"))?.into(),
            "shard" => text.parse::<u64>().map_or_else(|_| value.clone(), Json::from),
            "success" => text.to_lowercase().parse::<bool>().map_err(|_| wrong("true or false"))?.into(),
            "ts" => Json::to_time(value).ok_or_else(|| wrong("a time such as 2026-04-01T09:30:00Z"))?.into(),
            _ => continue,
        };
    }
    let mut own = |key| fields.shift_remove(key);
    Ok(Json::object([
        ("schema_version", "1".into()),
        ("ts", own("ts").unwrap_or_else(|| now.into())),
        ("session_id", own("session_id").into()),
        ("project", own("project").unwrap_or_else(|| super::last_part(project_path(cwd)).into())),
        ("cwd", cwd.into()),
        ("event", event.into()),
        ("command", own("command").into()),
        ("detail", Json::Object(fields)),
    ]))
}
