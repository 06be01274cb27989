//! One call that fails again and again.

use jiff::Timestamp;

use crate::agents::reports::{Call, LOOP_FAILURES};

/// The latest call, while it has done nothing but fail. A call that succeeds again and again is polling, and no streak.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FailureStreak {
    pub(crate) call: Call,
    pub(crate) failures: usize,
    /// When the latest failure came, or the one that made it a loop.
    pub(crate) since: Timestamp,
}

impl FailureStreak {
    /// The streak after `call` has failed.
    pub(crate) fn after_failure(before: Option<Self>, call: &Call, now: Timestamp) -> Self {
        match before.filter(|streak| streak.call.is_repeated_by(call)) {
            // Hooks that are installed twice tell of one failure twice.
            Some(streak) if streak.is_a_loop() || (call.id.is_some() && streak.call.id == call.id) => streak,
            Some(streak) => Self { call: call.clone(), failures: streak.failures + 1, since: now },
            None => Self { call: call.clone(), failures: 1, since: now },
        }
    }

    pub(crate) fn is_a_loop(&self) -> bool {
        self.failures >= LOOP_FAILURES
    }
}
