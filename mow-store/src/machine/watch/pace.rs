//! How soon one update may follow another.
//!
//! Each update holds every agent, so its cost grows with the board. On a large board a steady storm of changes
//! is therefore taken in several at a time. A change that comes alone, or a few together, never waits.

use std::time::{Duration, Instant};

/// Each agent adds this much to the gap between the updates of a storm.
const GAP_PER_AGENT: Duration = Duration::from_micros(250);
/// This is less than an alert is held back, so a request for permission alerts no later in a storm.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// This many updates may follow the first with no gap.
const BURST: u32 = 4;

#[derive(Debug)]
pub(super) struct Pace {
    /// When the gaps of all updates so far would have passed, had they come one after another.
    spent_until: Instant,
    gap: Duration,
}

impl Pace {
    pub(super) fn new(now: Instant) -> Self {
        Self { spent_until: now, gap: Duration::ZERO }
    }

    /// Counts an update with this many agents.
    pub(super) fn count(&mut self, agents: usize, now: Instant) {
        self.gap = GAP_PER_AGENT.saturating_mul(agents.try_into().unwrap_or(u32::MAX)).min(LONGEST_GAP);
        // An update that was due anyway may come early. It must not lengthen the pause beyond one gap.
        self.spent_until = (self.spent_until.max(now) + self.gap).min(now + self.gap * (BURST + 1));
    }

    /// Returns how long the next change should wait.
    pub(super) fn pause(&self, now: Instant) -> Duration {
        self.spent_until.saturating_duration_since(now).saturating_sub(self.gap * BURST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pause_after(updates: usize, agents: usize, later: Duration) -> Duration {
        let now = Instant::now();
        let mut pace = Pace::new(now);
        (0..updates).for_each(|_| pace.count(agents, now));
        pace.pause(now + later)
    }

    #[test]
    fn a_few_changes_together_never_wait() {
        assert_eq!(pause_after(4, 1000, Duration::ZERO), Duration::ZERO);
    }

    #[test]
    fn a_storm_waits_by_the_size_of_the_board_and_never_longer_than_a_quarter_second() {
        for (agents, milliseconds) in [(0, 0), (20, 5), (1000, 250), (100_000, 250)] {
            assert_eq!(pause_after(500, agents, Duration::ZERO), Duration::from_millis(milliseconds), "{agents}");
        }
    }

    #[test]
    fn the_first_change_after_a_storm_does_not_wait() {
        assert_eq!(pause_after(500, 1000, LONGEST_GAP), Duration::ZERO);
    }
}
