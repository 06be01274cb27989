//! `STATE.md`: the table of active phases, and the milestone's name.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp, tz::Offset};

use super::markdown::{self, Table, is_blank};
use crate::{
    PhaseId, Problem,
    text::{quote, words},
    time,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// The cell is empty, so the phase's folder must tell.
    Unstated,
    NotStarted,
    Executing(Option<String>),
    /// Blocked by these phases.
    WaitsOn(Vec<String>),
    Blocked(Option<String>),
    Failed(Option<String>),
    Complete,
    Other(String),
}

impl Status {
    pub(crate) fn parse(cell: &str) -> Self {
        if cell == "executing" {
            return Self::Executing(None);
        }
        let (head, note) = cell.split_once('(').unwrap_or((cell, ""));
        let note = Some(note.trim_end_matches(')').trim().to_owned()).filter(|note| !note.is_empty());
        match words(head).as_str() {
            _ if is_blank(cell) && cell.is_ascii() => Self::Unstated,
            "not started" => Self::NotStarted,
            "executing" => Self::Executing(note),
            "blocked" => note.as_deref().and_then(phase_list).map_or(Self::Blocked(note), Self::WaitsOn),
            "failed" => Self::Failed(note),
            "complete" | "completed" => Self::Complete,
            _ => Self::Other(cell.to_owned()),
        }
    }
}

/// Reads `7,8` or `7-10`.
fn phase_list(note: &str) -> Option<Vec<String>> {
    let items = note.split([',', ';']).map(str::trim).filter(|item| !item.is_empty());
    let is_id = |end: &str| PhaseId::leading(end.trim()).is_some_and(|(_, rest)| rest.is_empty());
    items.map(|item| (is_id(item) || item.split(['-', '–']).all(is_id)).then(|| item.to_owned())).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LastUpdate {
    At(Timestamp),
    /// Some time in the day that starts here.
    On(Timestamp),
    /// The latest such time of day, in UTC.
    Clock(jiff::civil::Time),
}

impl LastUpdate {
    fn parse(cell: &str) -> Option<Self> {
        match time::time_of_day(cell.trim_end_matches("UTC").trim_end_matches('Z').trim_end()) {
            Some(clock) => Some(Self::Clock(clock)),
            None => time::parse(cell).map(if cell.contains(':') { Self::At } else { Self::On }),
        }
    }

    /// Returns how long ago it was, and how much of that may be only the cell's want of precision.
    pub(crate) fn age(self, now: Timestamp) -> (Duration, Duration) {
        match self {
            Self::At(then) => (time::since(then, now), Duration::ZERO),
            Self::On(day) => (time::since(day, now), DAY.unsigned_abs()),
            Self::Clock(clock) => {
                let ago = Offset::UTC.to_datetime(now).time().duration_since(clock);
                (if ago.is_negative() { ago + DAY } else { ago }.unsigned_abs(), Duration::ZERO)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StateRow {
    pub(crate) phase: PhaseId,
    /// Its phase, should the roadmap show that `2-01` is one id.
    pub(super) with_milestone: Option<PhaseId>,
    pub(crate) name: String,
    pub(crate) status: Status,
    pub(crate) worker: String,
    pub(crate) plans: Option<(usize, usize)>,
    pub(crate) last_update: Option<LastUpdate>,
}

pub(super) fn fraction(cell: &str) -> Option<(usize, usize)> {
    let (done, total) = cell.split_once('/').or_else(|| cell.split_once(" of "))?;
    Some((done.trim().parse().ok()?, total.split_whitespace().next()?.parse().ok()?))
}

pub(super) fn rows(text: &str, problems: &mut Vec<Problem>) -> Vec<StateRow> {
    let table = Table::find(text, "active phases", "phase");
    problems.extend(table.missing_column("Active Phases", "Phase"));
    let mut rows = Vec::new();
    for (line, row) in &table.rows {
        let cell = |names: &[&str]| Some(table.cell(row, names)).filter(|cell| !is_blank(cell));
        let mut unreadable =
            |cell: &str, what: &str| problems.push(Problem::at(*line, format!("{} is not {what}", quote(cell))));
        let Some(id) = cell(&["phase"]) else {
            cell(&["name"]).inspect(|name| unreadable(name, "given a phase id"));
            continue;
        };
        let Some((phase, rest)) = PhaseId::leading(id.trim_start_matches(['[', '#'])) else {
            unreadable(id, "a phase id");
            continue;
        };
        let plans = cell(&["plans"]).and_then(|cell| {
            fraction(cell).or_else(|| {
                unreadable(cell, "a count of plans such as 2/3");
                None
            })
        });
        let last_update = cell(&["last update", "last updated", "updated"]).and_then(|cell| {
            LastUpdate::parse(cell).or_else(|| {
                unreadable(cell, "a time such as 2026-02-20T10:05:00Z, 2026-02-20 or 10:05");
                None
            })
        });
        let name = Some(table.cell(row, &["name"])).filter(|name| !name.trim_matches(['-', '–', '—']).is_empty());
        let with_milestone = PhaseId::leading_with_milestone(id.trim_start_matches(['[', '#']));
        rows.push(StateRow {
            phase,
            name: name
                .unwrap_or(
                    with_milestone
                        .as_ref()
                        .map_or(rest, |(_, rest)| rest)
                        .trim_start_matches([':', '.', '-', '—', ' ']),
                )
                .to_owned(),
            with_milestone: with_milestone.map(|(phase, _)| phase),
            status: Status::parse(table.cell(row, &["status"])),
            worker: cell(&["worker"]).unwrap_or_default().to_owned(),
            plans,
            last_update,
        });
    }
    rows
}

pub(super) fn milestone(text: &str) -> Option<String> {
    markdown::lines(text).find_map(|(_, line)| markdown::field(line, "milestone")).filter(|name| !is_blank(name))
}
