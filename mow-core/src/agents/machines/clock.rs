//! Another machine's clock, as the times of its lines show it.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use crate::time;

/// A line cannot arrive before it was made, so one that seems this much quicker corrects what is known of the clock.
const QUICKER: SignedDuration = SignedDuration::from_millis(30);
/// A line that seems this much slower has waited in a queue, or shows that a clock has been set.
const SLOWER: SignedDuration = SignedDuration::from_millis(300);
/// Lines that have queued up follow each other within this time.
const QUEUE_GAP: Duration = Duration::from_millis(300);
/// A queue is read within this time. Lines that are still late by then show that a clock has been set.
const LONGEST_QUEUE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    /// How far this machine's clock is ahead of that one's. It stays while it is about right, so that times do not jitter.
    offset: Option<SignedDuration>,
    /// When the first of the lines came that have all been late.
    late_since: Option<Timestamp>,
}

impl Clock {
    /// Takes in the times of one line, and returns the offset.
    pub(super) fn note(&mut self, made: Timestamp, arrived: Timestamp) -> SignedDuration {
        let sample = arrived.duration_since(time::to_millisecond(made));
        let known = self.offset.unwrap_or(sample);
        let is_late = sample >= known.saturating_add(SLOWER);
        if is_late && time::since(*self.late_since.get_or_insert(arrived), arrived) < LONGEST_QUEUE {
            return known;
        }
        self.late_since = None;
        *self.offset.insert(if is_late || sample < known.saturating_sub(QUICKER) { sample } else { known })
    }

    /// Until when a newer line may follow from a queue, if the last one, which `arrived` then, was late.
    pub(super) fn behind_until(&self, arrived: Timestamp) -> Option<Timestamp> {
        self.late_since.map(|_| queue_is_read_by(arrived))
    }
}

/// Returns when the next line of a queue has come, if there is one at `now`.
pub(super) fn queue_is_read_by(now: Timestamp) -> Timestamp {
    time::after(now, QUEUE_GAP)
}
