//! The counts of a span of days, and the answer that they give.

use std::{cmp::Ordering, collections::BTreeMap};

use super::{Verdict, Verdicts, record::Fact};
use crate::json::Json;

/// With fewer verdicts than this in either span, a change in the rate means little.
const ENOUGH: u64 = 10;
/// A class of finding joins the leaderboard at this many overturns.
const LEADERBOARD: u64 = 3;

/// The last so many days, or all time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub(super) days: Option<u32>,
    pub(super) verdicts: Verdicts,
    /// The same number of days before.
    pub(super) previous: Verdicts,
    reviewers: BTreeMap<String, [u64; Verdict::ALL.len()]>,
    /// Rounds, fixes applied, and fixes that failed.
    auto_fix: [u64; 3],
    /// By class, then by reviewer.
    overturned: BTreeMap<String, BTreeMap<String, u64>>,
}

/// Like `entry().or_default()`, but it copies the name only when that is new.
fn slot<T: Default>(map: &mut BTreeMap<String, T>, name: &str, change: impl FnOnce(&mut T)) {
    match map.get_mut(name) {
        Some(value) => change(value),
        None => change(map.entry(name.to_owned()).or_default()),
    }
}

fn add_each<const N: usize>(sums: &mut [u64; N], more: &[u64; N]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

impl Window {
    pub(super) fn of(days: Option<u32>) -> Self {
        Self { days, ..Self::default() }
    }

    pub(super) fn count(&mut self, fact: Fact<&str>, times: u64) {
        match fact {
            Fact::Verdict { reviewer, verdict } => {
                slot(&mut self.reviewers, reviewer, |counts| counts[verdict as usize] += times)
            }
            Fact::Round => self.auto_fix[0] += times,
            Fact::Applied { success } => self.auto_fix[if success { 1 } else { 2 }] += times,
            Fact::Overturned { reviewer, class } => {
                slot(&mut self.overturned, class, |by| slot(by, reviewer, |count| *count += times))
            }
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.verdicts += other.verdicts;
        self.previous += other.previous;
        add_each(&mut self.auto_fix, &other.auto_fix);
        for (reviewer, more) in &other.reviewers {
            slot(&mut self.reviewers, reviewer, |counts| add_each(counts, more));
        }
        for (class, by) in &other.overturned {
            by.iter().for_each(|(reviewer, times)| self.count(Fact::Overturned { reviewer, class }, *times));
        }
    }

    /// Its verdicts.
    pub fn verdicts(&self) -> Verdicts {
        self.verdicts
    }

    /// The verdicts of as many days before it; none for all time.
    pub fn previous(&self) -> Verdicts {
        self.previous
    }

    /// How the REVISE rate compares with the span before, to the nearest percent. `None` if either has no verdicts.
    pub fn change(&self) -> Option<Ordering> {
        Some(self.verdicts.revise_rate()?.cmp(&self.previous.revise_rate()?))
    }

    /// Whether there are too few verdicts for the answer to be relied on.
    pub fn is_too_few(&self) -> bool {
        self.verdicts.total() < ENOUGH || (self.days.is_some() && self.previous.total() < ENOUGH)
    }

    /// The answer as a sentence: `REVISE rate 18% (4 of 22) in the last 30 days, down from 35% (7 of 20)`.
    pub fn answer(&self) -> String {
        let span = match self.days {
            None => "over all time".to_owned(),
            Some(1) => "today".to_owned(),
            Some(days) => format!("in the last {days} days"),
        };
        let rate =
            |counts: Verdicts| Some(format!("{} ({} of {})", counts.revise_rate()?, counts.revise(), counts.total()));
        let Some(now) = rate(self.verdicts) else {
            return format!("No verdicts {}", if self.days.is_some() { &span } else { "yet" });
        };
        let comparison =
            self.direction().zip(rate(self.previous)).map(|(direction, before)| format!(", {direction} from {before}"));
        let doubt = match &comparison {
            _ if !self.is_too_few() => "",
            None if self.days.is_some() => "; too few reviews before that to tell a trend",
            _ => "; too few reviews to tell",
        };
        format!("REVISE rate {now} {span}{}{doubt}", comparison.unwrap_or_default())
    }

    fn direction(&self) -> Option<&'static str> {
        self.change().map(|change| match change {
            Ordering::Less => "down",
            Ordering::Equal => "unchanged",
            Ordering::Greater => "up",
        })
    }

    /// The members that a project has at its top level too.
    pub(super) fn counts_json(&self) -> Json {
        let by_name = |counts: &[u64; Verdict::ALL.len()]| {
            let given = Verdict::ALL.iter().zip(counts).filter(|(_, count)| **count > 0);
            Json::object(given.map(|(verdict, count)| (verdict.name(), (*count).into())))
        };
        Json::object([
            ("verdicts", self.verdicts.to_json()),
            ("reviewers", Json::object(self.reviewers.iter().map(|(name, counts)| (name.as_str(), by_name(counts))))),
            (
                "auto_fix",
                Json::object(["rounds", "applied", "applied_failed"].into_iter().zip(self.auto_fix.map(Json::from))),
            ),
        ])
    }

    pub(super) fn to_json(&self) -> Json {
        let classes = self.overturned.iter().map(|(class, by)| (by.values().sum::<u64>(), class, by));
        let mut leaders: Vec<_> = classes.filter(|(count, ..)| *count >= LEADERBOARD).collect();
        leaders.sort_by_key(|(count, ..)| std::cmp::Reverse(*count));
        let leader = |(count, class, by): (u64, &String, &BTreeMap<String, u64>)| {
            let reviewers = Json::object(by.iter().map(|(name, count)| (name.as_str(), (*count).into())));
            Json::object([("finding_class", class.as_str().into()), ("count", count.into()), ("reviewers", reviewers)])
        };
        let rate = self.verdicts.revise_rate().map(|rate| u32::from(rate.get()));
        let mut value = self.counts_json();
        for (key, more) in [
            ("previous", self.days.map(|_| self.previous.to_json()).into()),
            ("answer", self.answer().into()),
            ("revise_percent", rate.into()),
            ("change", self.direction().into()),
            ("too_few", self.is_too_few().into()),
            ("overturned", leaders.into_iter().map(leader).collect::<Json>()),
        ] {
            value.set(key, Some(more));
        }
        value
    }
}
