//! The rows that a session had in the failures and finished turns that a watcher may have missed.

use jiff::Timestamp;

use super::agent::Agent;
use crate::{
    reports::State,
    rules::Probe,
    sessions::{ALERT_HOLD, Outcome, Session, TurnState},
    time,
};

impl Session {
    /// The agent as it was in each failure or finished turn that fell due after `looked`, whether or not that still shows.
    pub(crate) fn outcomes_since(&self, looked: Timestamp, has_exited: impl FnOnce() -> bool) -> Vec<Agent> {
        let is_recent = |since: Timestamp| time::after(since, ALERT_HOLD) > looked;
        let mut outcomes: Vec<_> =
            self.past_outcomes.all().iter().filter(|outcome| is_recent(outcome.since)).cloned().collect();
        // A script that says that it is done and exits leaves the board at once.
        if self.host().is_custom() && self.turn.is(TurnState::Finished) && is_recent(self.turn.since()) && has_exited()
        {
            outcomes.extend(self.outcome());
        }
        let as_it_was = |outcome: Outcome| self.as_it_was_in(&outcome).settle(&Probe::new(), None, outcome.since);
        let agents = outcomes.into_iter().filter_map(as_it_was);
        agents
            .filter(|agent| {
                agent.state != State::Working && agent.alert_from > Some(looked) && agent.client.parent.is_none()
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        reports::{Ask, Call, Reply, Signal},
        rules::testing::{second, session},
    };

    #[test]
    fn a_turn_that_ended_on_an_open_question_gives_no_alert_when_the_person_answers() {
        let question =
            Signal::Asked(Ask { outlasts_turn: true, ..Ask::question(Call::new("ask", Some("Which colour?"))) });
        for (in_the_turn, expected) in [(Signal::Working, 1), (question, 0)] {
            let ends = Signal::TurnEnded(Reply::new("Tell me."), None);
            let session = session([(1, Signal::Prompted), (2, in_the_turn), (3, ends), (5, Signal::Prompted)]);
            assert_eq!(session.outcomes_since(second(3), || false).len(), expected);
        }
    }
}
