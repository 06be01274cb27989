//! News of a subagent, which counts for its session.

use jiff::Timestamp;

use crate::fleet::{Answer, Session, Signal, Subagent, requests::Closed, session::Turn, signal::is_same_agent};

impl Session {
    pub(super) fn hear_subagent(&mut self, signal: &Signal, subagent: &Subagent, now: Timestamp) -> Vec<Closed> {
        match signal {
            Signal::SubagentEnded
            | Signal::Rested(_)
            | Signal::Interrupted(_)
            | Signal::Failed(_)
            | Signal::Limited(..)
            | Signal::Closed
            | Signal::Ended => return self.end_subagent(subagent, now),
            Signal::SubagentStarted => {
                self.subagents.start(subagent);
                self.worked = now;
            }
            Signal::Working | Signal::ToolStarted(_) | Signal::Asked(_) => {
                self.subagents.hear_of(subagent);
                self.worked = now;
            }
            _ => {}
        }
        self.hear_of_tools(signal, Some(subagent), now)
    }

    /// A turn is over once the last subagent that it waited for is. One that began after the turn ends nothing.
    fn end_subagent(&mut self, subagent: &Subagent, now: Timestamp) -> Vec<Closed> {
        self.subagents.end(subagent);
        if self.turn == Turn::Finished && self.subagents.are_awaited && !self.subagents.are_at_work() {
            // The host may now wake the session with the result.
            self.turn = Turn::Ending;
            self.since = now;
        }
        self.requests.end_turn(now, Answer::Refused, |by| is_same_agent(by, Some(subagent)))
    }
}
