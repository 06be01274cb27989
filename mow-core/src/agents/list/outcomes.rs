//! The rows that a session had in the failures and finished turns that a reader has missed.

use jiff::Timestamp;

use super::agent::Agent;
use crate::{
    agents::{
        reports::State,
        rules::Probe,
        sessions::{ALERT_HOLD, Outcome, Session},
    },
    time,
};

/// How far a reader has got in one session's outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// The session was there before the reader, who is owed only what nobody can have seen.
    Joining,
    /// The reader has had each outcome up to this serial.
    After(u64),
}

impl Cursor {
    /// The cursor in a session that is younger than its reader.
    pub const START: Self = Self::After(0);

    fn has_yet_to_read(self, outcome: &Outcome, now: Timestamp) -> bool {
        match self {
            Self::Joining => outcome.is_unseen && outcome.is_recent(now),
            Self::After(serial) => outcome.serial > serial,
        }
    }
}

impl Session {
    /// Returns the agent as it was in each outcome after `cursor` that its `row` does not show. It moves the cursor on.
    pub(crate) fn missed_outcomes(&self, cursor: &mut Cursor, row: Option<&Agent>, now: Timestamp) -> Vec<Agent> {
        let passed = self.outcomes.passed();
        let unread = passed.iter().filter(|outcome| cursor.has_yet_to_read(outcome, now));
        let mut missed: Vec<_> = unread.filter_map(|outcome| self.row_in(outcome)).collect();
        // A script that says that it is done and exits leaves the board at once.
        if row.is_none() && self.host().is_custom() {
            let last = self.outcome().filter(|outcome| outcome.is_unseen && cursor.has_yet_to_read(outcome, now));
            missed.extend(last.and_then(|outcome| self.row_in(&outcome)));
        }

        let current = self.outcome_serial().filter(|_| self.has_shown_its_outcome(row, now));
        let latest = current.or(passed.last().map(|outcome| outcome.serial)).unwrap_or_default();
        *cursor = match *cursor {
            Cursor::Joining => Cursor::After(latest),
            Cursor::After(serial) => Cursor::After(serial.max(latest)),
        };
        missed
    }

    /// Whether `row` has either raised the alert for the current outcome, or shown that it is worth none.
    fn has_shown_its_outcome(&self, row: Option<&Agent>, now: Timestamp) -> bool {
        let is_held = row.and_then(|row| row.alerting.due).is_some_and(|from| from > now);
        self.host().is_custom() || (!is_held && time::since(self.turn.since(), now) >= ALERT_HOLD)
    }

    fn row_in(&self, outcome: &Outcome) -> Option<Agent> {
        let agent = self.as_it_was_in(outcome).resolve(&Probe::new(), None, outcome.since)?;
        (agent.state != State::Working && agent.alerting.due.is_some() && agent.session.parent.is_none())
            .then_some(agent)
    }
}
