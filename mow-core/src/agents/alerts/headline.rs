//! Who an alert is about, and why, in a few words.

use crate::{
    agents::fleet::{Agent, Reason, State},
    text::shorten,
};

/// A notification's title has room for about this much of a task, and of a branch.
const WORK_CHARS: usize = 48;

impl Agent {
    /// Returns the agent's task and its branch: `Fix the login (login)`. A branch that is also its name is left out.
    pub(super) fn work_in_words(&self) -> Option<String> {
        let branch = self.branch().filter(|branch| *branch != self.name());
        match [self.task(), branch].map(|text| text.map(|text| shorten(text, WORK_CHARS))) {
            [Some(task), Some(branch)] => Some(format!("{task} ({branch})")),
            [task, branch] => task.or(branch).map(Into::into),
        }
    }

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
