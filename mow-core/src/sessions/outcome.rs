//! Failures and finished turns that are over. They are kept, since a watcher may not have looked while they lasted.

use std::time::Duration;

use jiff::Timestamp;

use crate::time;

/// A session keeps this many.
const MOST: usize = 4;
/// And none for longer than this.
const KEPT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) has_failed: bool,
    pub(crate) since: Timestamp,
    pub(crate) detail: String,
}

/// A session's latest outcomes that no longer show, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PastOutcomes(pub(super) Vec<Outcome>);

impl PastOutcomes {
    pub(super) fn keep(&mut self, outcome: Outcome, now: Timestamp) {
        self.0.retain(|earlier| time::since(earlier.since, now) < KEPT);
        self.0.drain(..(self.0.len() + 1).saturating_sub(MOST));
        self.0.push(outcome);
    }

    pub(crate) fn all(&self) -> &[Outcome] {
        &self.0
    }
}
