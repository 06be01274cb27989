//! Trends as the API gives them. Keys may be added; none may change.

use std::{cmp::Reverse, collections::BTreeMap};

use indexmap::IndexMap;
use jiff::civil::Date;
use serde::Serialize;

use super::{Trends, Verdict, Verdicts, Window};
use crate::Percent;

/// A class of finding joins the leaderboard at this many overturns.
const LEADERBOARD: u64 = 3;

/// What a window has, and a project has for all time.
#[derive(Serialize)]
struct Counts<'a> {
    verdicts: Verdicts,
    reviewers: BTreeMap<&'a str, IndexMap<&'static str, u64>>,
    auto_fix: AutoFix,
    verified: BTreeMap<&'a str, Verified>,
}

#[derive(Serialize)]
struct AutoFix {
    rounds: u64,
    applied: u64,
    applied_failed: u64,
}

#[derive(Serialize)]
struct Verified {
    confirmed: u64,
    rejected: u64,
    blocked: u64,
}

#[derive(Serialize)]
struct Span<'a> {
    #[serde(flatten)]
    counts: Counts<'a>,
    previous: Option<Verdicts>,
    answer: String,
    revise_percent: Option<Percent>,
    change: Option<&'static str>,
    too_few: bool,
    overturned: Vec<Leader<'a>>,
}

#[derive(Serialize)]
struct Leader<'a> {
    finding_class: &'a str,
    count: u64,
    reviewers: &'a BTreeMap<String, u64>,
}

#[derive(Serialize)]
struct Week {
    #[serde(flatten)]
    verdicts: Verdicts,
    week: String,
    start: Date,
    revise_percent: Option<Percent>,
}

#[derive(Serialize)]
pub(super) struct TrendsJson<'a> {
    #[serde(flatten)]
    all_time: Option<Counts<'a>>,
    windows: IndexMap<String, Span<'a>>,
    weeks: Vec<Week>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Day {
    pub(super) date: Date,
    #[serde(flatten)]
    pub(super) verdicts: Verdicts,
}

fn counts(window: &Window) -> Counts<'_> {
    let given = |counts: &[u64; Verdict::ALL.len()]| {
        Verdict::ALL
            .iter()
            .zip(counts)
            .filter(|(_, count)| **count > 0)
            .map(|(verdict, count)| (verdict.name(), *count))
            .collect()
    };
    let [rounds, applied, applied_failed] = window.auto_fix;
    Counts {
        verdicts: window.verdicts,
        reviewers: window.reviewers.iter().map(|(name, counts)| (&**name, given(counts))).collect(),
        auto_fix: AutoFix { rounds, applied, applied_failed },
        verified: window
            .verified
            .iter()
            .map(|(name, &[confirmed, rejected, blocked])| (&**name, Verified { confirmed, rejected, blocked }))
            .collect(),
    }
}

fn span(window: &Window) -> Span<'_> {
    let classes = window.overturned.iter().map(|(class, by)| Leader {
        finding_class: class,
        count: by.values().sum(),
        reviewers: by,
    });
    let mut overturned: Vec<_> = classes.filter(|leader| leader.count >= LEADERBOARD).collect();
    overturned.sort_by_key(|leader| Reverse(leader.count));
    Span {
        counts: counts(window),
        previous: window.days.map(|_| window.previous),
        answer: window.answer(),
        revise_percent: window.verdicts.revise_rate(),
        change: window.direction(),
        too_few: window.is_too_few(),
        overturned,
    }
}

impl Trends {
    pub(super) fn json(&self) -> TrendsJson<'_> {
        let name = |window: &Window| window.days.map_or("all".to_owned(), |days| days.to_string());
        let week = |(start, verdicts): (Date, Verdicts)| {
            let iso = start.iso_week_date();
            Week {
                verdicts,
                week: format!("{}-W{:02}", iso.year(), iso.week()),
                start,
                revise_percent: verdicts.revise_rate(),
            }
        };
        TrendsJson {
            all_time: self.window(None).map(counts),
            windows: self.windows.iter().map(|window| (name(window), span(window))).collect(),
            weeks: self.weeks().map(week).collect(),
        }
    }
}
