//! Who an alert is about, and why, in a few words.

use crate::agents::fleet::{Agent, Reason, State};

impl Agent {
    /// Returns the agent in a few words: `fix-login needs input`.
    pub fn headline(&self) -> String {
        let name = &self.machine().map_or(self.name().to_owned(), |machine| format!("{} on {machine}", self.name()));
        match (self.state(), self.reason()) {
            (State::Working, _) => format!("{name} is working"),
            (_, Some(Reason::Question)) => format!("{name} has a question"),
            (_, Some(Reason::Looping)) => format!("{name} is in a loop"),
            (_, Some(Reason::Limit)) => format!("{name} has reached a usage limit"),
            (_, Some(Reason::Closed)) => format!("{name} was closed in a turn"),
            (_, Some(Reason::Suspended)) => format!("{name} is suspended"),
            (_, Some(Reason::Background)) => format!("{name} has ended its turn, but a command still runs"),
            (_, Some(Reason::Unknown)) => format!("{name} is in a state that mow cannot tell"),
            (State::Failed, _) => format!("{name} has failed"),
            (State::Idle, _) => format!("{name} has ended its turn"),
            (State::Stalled, _) => format!("{name} has stalled"),
            (State::Waiting, _) => format!("{name} needs input"),
        }
    }
}
