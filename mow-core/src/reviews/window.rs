//! The counts of a span of days, and the answer that they give.

use std::{cmp::Ordering, collections::BTreeMap};

use super::{Verdict, Verdicts, record::Fact};

/// With fewer verdicts than this in either span, a change in the rate means little.
const ENOUGH: u64 = 10;

/// The last so many days, or all time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub(super) days: Option<u32>,
    pub(super) verdicts: Verdicts,
    /// The same number of days before.
    pub(super) previous: Verdicts,
    pub(super) reviewers: BTreeMap<String, [u64; Verdict::ALL.len()]>,
    /// Rounds, fixes applied, and fixes that failed.
    pub(super) auto_fix: [u64; 3],
    /// By reviewer: findings confirmed, rejected and blocked.
    pub(super) verified: BTreeMap<String, [u64; 3]>,
    /// By class, then by reviewer.
    pub(super) overturned: BTreeMap<String, BTreeMap<String, u64>>,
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
            Fact::Verified { reviewer, decision } => {
                slot(&mut self.verified, reviewer, |counts| counts[decision as usize] += times)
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
        for (reviewer, more) in &other.verified {
            slot(&mut self.verified, reviewer, |counts| add_each(counts, more));
        }
        for (class, by) in &other.overturned {
            by.iter().for_each(|(reviewer, times)| self.count(Fact::Overturned { reviewer, class }, *times));
        }
    }

    /// Its verdicts.
    #[doc(hidden)]
    pub fn verdicts(&self) -> Verdicts {
        self.verdicts
    }

    /// Returns the verdicts of as many days before it; none for all time.
    #[doc(hidden)]
    pub fn previous(&self) -> Verdicts {
        self.previous
    }

    /// Returns how the REVISE rate compares with the span before, to the nearest percent. `None` if either has no verdicts.
    #[doc(hidden)]
    pub fn change(&self) -> Option<Ordering> {
        Some(self.verdicts.revise_rate()?.cmp(&self.previous.revise_rate()?))
    }

    /// Returns whether there are too few verdicts for the answer to be relied on.
    #[doc(hidden)]
    pub fn is_too_few(&self) -> bool {
        self.verdicts.total() < ENOUGH || (self.days.is_some() && self.previous.total() < ENOUGH)
    }

    /// Returns the answer as a sentence: `REVISE rate 18% (4 of 22) in the last 30 days, down from 35% (7 of 20)`.
    pub fn answer(&self) -> String {
        let span = match self.days {
            None => "over all time".to_owned(),
            Some(1) => "today".to_owned(),
            Some(days) => format!("in the last {days} days"),
        };
        let rate = |counts: Verdicts| {
            Some(format!("{} ({} of {})", counts.revise_rate_text()?, counts.revise(), counts.total()))
        };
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

    pub(super) fn direction(&self) -> Option<&'static str> {
        self.change().map(|change| match change {
            Ordering::Less => "down",
            Ordering::Equal => "unchanged",
            Ordering::Greater => "up",
        })
    }
}
