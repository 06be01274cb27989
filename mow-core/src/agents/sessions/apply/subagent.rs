//! News of a subagent, which counts for its session.

use jiff::Timestamp;

use crate::agents::{
    reports::{Answer, Reply, Signal, Subagent, is_same_agent, named},
    sessions::{requests::Closed, session::Session, turn::TurnState},
};

impl Session {
    pub(super) fn apply_to_subagent(&mut self, signal: &Signal, subagent: &Subagent, now: Timestamp) -> Vec<Closed> {
        match signal {
            Signal::SubagentEnded if self.awaits_only(subagent) => {
                let closed = self.end_subagent(subagent, now);
                self.finish(&Reply::new(&named(Some(subagent), "A subagent has finished")), now);
                return closed;
            }
            Signal::SubagentEnded
            | Signal::WentIdle(_)
            | Signal::Interrupted(_)
            | Signal::Failed(_)
            | Signal::Limited(..)
            | Signal::Closed
            | Signal::Ended => return self.end_subagent(subagent, now),
            Signal::TurnEnded(..) if subagent.is_apart => return self.end_subagent(subagent, now),
            _ if subagent.is_apart => {}
            Signal::SubagentStarted => {
                self.subagents.start(subagent);
                self.times.worked = now;
            }
            Signal::Working | Signal::ToolStarted(_) | Signal::Asked(_) => {
                self.subagents.note_sign_of_life(subagent);
                self.times.worked = now;
            }
            _ => {}
        }
        self.apply_to_calls(signal, Some(subagent), now)
    }

    /// A turn is over once the last subagent that it waited for is. One that began after the turn ends nothing.
    /// Whether this is the last subagent that has outlived an interrupt. No turn follows its end, so that end is the result.
    fn awaits_only(&self, subagent: &Subagent) -> bool {
        let is_the_last = matches!(&self.subagents.listed[..], [only] if only.id == subagent.id);
        self.turn.is(TurnState::Resting) && self.subagents.are_awaited && is_the_last
    }

    fn end_subagent(&mut self, subagent: &Subagent, now: Timestamp) -> Vec<Closed> {
        self.subagents.end(subagent);
        if let Some(team) = self.team.as_mut().filter(|team| team.has(subagent)) {
            team.note_end_of_teammates_turn(now);
        } else if self.turn.is(TurnState::Finished) && self.subagents.are_awaited && !self.subagents.are_at_work() {
            // The host may now wake the session with the result.
            self.turn.reopen(now);
        }
        self.requests.end_turn(now, Answer::Refused, |by| is_same_agent(by, Some(subagent)))
    }
}
