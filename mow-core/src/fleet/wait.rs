//! A request that has ended.

use std::time::Duration;

use jiff::Timestamp;

use super::{Ask, Host, RequestKind, SHELL};

/// How a request ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The person said yes, or answered the question.
    Approved,
    /// The person said no.
    Refused,
    /// It was dismissed, the agent ended, or the host does not tell.
    Unknown,
}

/// A request that has ended, and how long it waited. [`Session::apply`](super::Session::apply) gives them, and
/// [`waits`](crate::waits) adds them up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wait {
    pub(crate) host: Host,
    /// A hash of the agent's id.
    pub(crate) agent: u64,
    /// Its number among its session's requests.
    pub(crate) serial: u32,
    pub(crate) project: String,
    pub(crate) request: String,
    /// It asked permission for a tool, or for one program with plain arguments.
    pub(crate) is_plain: bool,
    pub(crate) since: Timestamp,
    pub(crate) length: Duration,
    pub(crate) answer: Answer,
}

impl Wait {
    /// What was asked, as waits are grouped: the tool, and a command's first two words.
    pub fn request(&self) -> &str {
        &self.request
    }

    /// When it began.
    pub fn since(&self) -> Timestamp {
        self.since
    }

    /// How long it lasted.
    pub fn length(&self) -> Duration {
        self.length
    }

    /// How it ended.
    pub fn answer(&self) -> Answer {
        self.answer
    }
}

impl Ask {
    pub(super) fn group(&self) -> String {
        let words = self.call.subject.split(' ').take(2).collect::<Vec<_>>().join(" ");
        match (self.kind, &*self.call.tool) {
            (RequestKind::Permission, SHELL) if !words.is_empty() => format!("{SHELL}: {words}"),
            (RequestKind::Permission, "") => "A permission".to_owned(),
            (RequestKind::Permission, tool) => tool.to_owned(),
            (RequestKind::Question, _) => "A question".to_owned(),
            (RequestKind::Plan, _) => "A plan".to_owned(),
            (RequestKind::Other, _) => "Other input".to_owned(),
        }
    }

    pub(super) fn is_plain(&self) -> bool {
        let pushes = self.call.tool == SHELL && self.call.subject.split(' ').any(|word| word == "push");
        self.kind == RequestKind::Permission && !self.call.tool.is_empty() && !self.call.is_compound && !pushes
    }
}
