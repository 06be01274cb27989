//! A session's failures and finished turns. Each has a serial number, by which a reader knows what is new.
//! Those that are over are kept for a while, since a reader may not have looked while they lasted.

use std::time::Duration;

use jiff::Timestamp;

use crate::time;

/// A session keeps this many that are over.
const MOST: usize = 512;
/// It keeps none for longer than this.
pub(crate) const OUTCOME_KEPT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) serial: u64,
    pub(crate) has_failed: bool,
    pub(crate) since: Timestamp,
    pub(crate) detail: String,
    /// Nobody can have seen it, so it is news even to a reader that starts later.
    pub(crate) is_unseen: bool,
}

impl Outcome {
    pub(crate) fn is_recent(&self, now: Timestamp) -> bool {
        time::since(self.since, now) < OUTCOME_KEPT
    }
}

/// Returns the least serial of an outcome that began at this time.
///
/// Serials skip ahead with the clock and never go back with it. So they also rise when a session's file is made anew,
/// and when an earlier release, which keeps no serial, writes to it.
pub(crate) fn least_serial(since: Timestamp) -> u64 {
    since.as_millisecond().try_into().unwrap_or_default()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outcomes {
    /// The serial of the latest.
    pub(super) serial: u64,
    /// Those that no longer show, oldest first.
    pub(super) passed: Vec<Outcome>,
}

impl Outcomes {
    /// Numbers an outcome that has just begun.
    pub(super) fn begin(&mut self, since: Timestamp) {
        self.serial = self.serial.saturating_add(1).max(least_serial(since));
    }

    /// Returns the serial of the latest, which began at `since`.
    pub(super) fn serial_of_latest(&self, since: Timestamp) -> u64 {
        self.serial.max(least_serial(since))
    }

    pub(super) fn keep(&mut self, outcome: Outcome) {
        self.passed.drain(..(self.passed.len() + 1).saturating_sub(MOST));
        self.passed.push(outcome);
    }

    pub(super) fn forget_old(&mut self, now: Timestamp) {
        self.passed.retain(|outcome| outcome.is_recent(now));
    }

    pub(crate) fn passed(&self) -> &[Outcome] {
        &self.passed
    }
}
