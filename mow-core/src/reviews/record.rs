//! One line of `squad-metrics.jsonl`, schema v1, and how it is read fast.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Decision, Verdict};
use crate::{
    json::{Json, Object, Shallow},
    time,
};

pub(super) const VERDICT: &str = "verdict";
const ROUND: &str = "auto-fix-round";
const APPLIED: &str = "auto-fix-applied";
pub(super) const OVERTURNED: &str = "finding-overturned";
pub(super) const VERIFIED: &str = "finding-verified";

/// The known events, each with the fields that its `detail` must have. Other events are allowed, and not counted.
#[doc(hidden)]
pub const EVENTS: &[(&str, &[&str])] = &[
    (VERDICT, &["reviewer", "verdict"]),
    (ROUND, &["round"]),
    (APPLIED, &["agent", "success"]),
    ("command-invoked", &[]),
    ("command-completed", &[]),
    ("fleet-shard-complete", &["shard"]),
    (OVERTURNED, &["overturned_reviewer", "finding_class", "finding"]),
    (VERIFIED, &["reviewer", "decision"]),
];

/// What a record adds to the counts. `S` names a reviewer or a class of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact<S> {
    Verdict { reviewer: S, verdict: Verdict },
    Round,
    Applied { success: bool },
    Overturned { reviewer: S, class: S },
    Verified { reviewer: S, decision: Decision },
}

impl<S> Fact<S> {
    /// Returns the same fact with each name in another form. `name` is also told whether it is a reviewer's.
    pub(super) fn map<T>(self, mut name: impl FnMut(S, bool) -> T) -> Fact<T> {
        match self {
            Self::Verdict { reviewer, verdict } => Fact::Verdict { reviewer: name(reviewer, true), verdict },
            Self::Round => Fact::Round,
            Self::Applied { success } => Fact::Applied { success },
            Self::Overturned { reviewer, class } => {
                Fact::Overturned { reviewer: name(reviewer, true), class: name(class, false) }
            }
            Self::Verified { reviewer, decision } => Fact::Verified { reviewer: name(reviewer, true), decision },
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
    pub(super) repository: Shallow<'a>,
    pub(super) remote: Shallow<'a>,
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
    decision: Shallow<'a>,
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
        let hand_over = |record: &Record<'_>| record.fact().map(|fact| take(record, fact));
        match &serde_json::from_str::<Record>(line) {
            Ok(record) if record.event != Shallow::Null && line.starts_with('{') => hand_over(record),
            _ => hand_over(&serde_json::from_str(&tidy(line)?).map_err(|_| Unreadable::Syntax)?),
        }
    }

    fn fact(&self) -> Result<Option<(Timestamp, Fact<&str>)>, Unreadable> {
        if !matches!(self.schema_version, Shallow::Null | Shallow::Number(1.0))
            && self.schema_version.as_str() != Some("1")
        {
            return Err(Unreadable::Content("schema_version is not 1, the only version that this release reads"));
        }
        let Detail { reviewer, verdict, success, overturned_reviewer, finding_class, decision } = &self.detail;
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
            let success = match success {
                Shallow::Bool(success) => Some(*success),
                Shallow::Number(success) => Some(*success != 0.0),
                other => other.as_str().and_then(|text| text.trim().to_ascii_lowercase().parse().ok()),
            };
            Fact::Applied {
                success: success.ok_or(Unreadable::Content("detail.success is missing, or not true or false"))?,
            }
        } else if event.eq_ignore_ascii_case(OVERTURNED) {
            Fact::Overturned { reviewer: name(overturned_reviewer), class: name(finding_class) }
        } else if event.eq_ignore_ascii_case(VERIFIED) {
            let decision = decision.as_str().and_then(Decision::read);
            Fact::Verified {
                reviewer: name(reviewer),
                decision: decision
                    .ok_or(Unreadable::Content("detail.decision is not CONFIRMED, REJECTED or BLOCKED"))?,
            }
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
