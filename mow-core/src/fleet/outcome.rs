//! Failures and finished turns that are over. They are kept, since a watcher may not have looked while they lasted.

use std::time::Duration;

use jiff::Timestamp;

use super::{Agent, Probe, Session, State, session::Turn};
use crate::time;

/// A session keeps this many.
const MOST: usize = 4;
/// And none for longer than this.
const KEPT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Outcome {
    pub(super) has_failed: bool,
    pub(super) since: Timestamp,
    pub(super) detail: String,
}

impl Session {
    /// The failure or the finished turn that the session shows, as its reports alone have it.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        // A turn that ended on an open question shows as that question, which has its own alert.
        let has_question = self.requests.open.iter().any(|open| open.ask.outlasts_turn);
        let has_finished = self.turn == Turn::Finished && !self.subagents.are_at_work() && !has_question;
        let is_over = self.turn == Turn::Failed || has_finished;
        is_over.then(|| Outcome {
            has_failed: self.turn == Turn::Failed,
            since: self.since,
            detail: self.detail.clone(),
        })
    }

    pub(super) fn keep_outcome(&mut self, outcome: Outcome, now: Timestamp) {
        self.passed.retain(|earlier| time::since(earlier.since, now) < KEPT);
        self.passed.drain(..(self.passed.len() + 1).saturating_sub(MOST));
        self.passed.push(outcome);
    }

    /// Whether it has ended, and its file has nothing more to tell a watcher.
    #[doc(hidden)]
    pub fn has_left_nothing(&self) -> bool {
        self.has_ended() && self.passed.is_empty()
    }

    /// The agent as it was in each failure or finished turn that fell due after `looked`, whether or not that still shows.
    #[doc(hidden)]
    pub fn outcomes_since(&self, looked: Timestamp, has_exited: impl FnOnce() -> bool) -> Vec<Agent> {
        let is_recent = |since: Timestamp| time::after(since, super::ALERT_HOLD) > looked;
        let mut outcomes: Vec<_> = self.passed.iter().filter(|outcome| is_recent(outcome.since)).cloned().collect();
        // A script that says that it is done and exits leaves the board at once.
        if self.host.adapter().is_none() && self.turn == Turn::Finished && is_recent(self.since) && has_exited() {
            outcomes.extend(self.outcome());
        }
        let as_it_was = |outcome: Outcome| {
            let mut then = Self { since: outcome.since, detail: outcome.detail, ..self.clone() };
            then.turn = if outcome.has_failed { Turn::Failed } else { Turn::Finished };
            then.forget_what_followed();
            then.settle(&Probe::new(), None, outcome.since)
        };
        let agents = outcomes.into_iter().filter_map(as_it_was);
        agents
            .filter(|agent| {
                agent.state != State::Working && agent.alert_from > Some(looked) && agent.client.parent.is_none()
            })
            .collect()
    }

    fn forget_what_followed(&mut self) {
        self.requests = Default::default();
        self.subagents = Default::default();
        self.detour = None;
        self.stop = None;
        self.dismissed = None;
        self.read = None;
        self.is_question = false;
        self.shells = 0;
    }
}
