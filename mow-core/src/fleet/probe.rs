//! What can be seen of a session without its hooks.

use jiff::Timestamp;

use crate::PhaseId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Seen {
    Busy,
    /// With what for, in the host's words.
    Waiting(super::RequestKind, String),
    Idle,
    /// Idle, while shells run in the background.
    Shells,
    /// The person is at it, in a dialog of their own.
    Attended,
    Failed(String),
}

/// What a host's own file, such as its status file or its transcript, says of a session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub(crate) seen: Seen,
    pub(crate) at: Timestamp,
}

impl Status {
    /// Since when it says so.
    pub fn at(&self) -> Timestamp {
        self.at
    }
}

/// What a reader found when it looked at the machine, for [`Session::settle`](super::Session::settle).
/// Whatever is not given is unknown.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    pub(super) alive: Option<bool>,
    pub(super) status: Option<Status>,
    pub(super) news: Option<Timestamp>,
    pub(super) commands: Vec<(Timestamp, String)>,
    pub(super) branch: Option<String>,
    pub(super) phase: Option<PhaseId>,
}

impl Probe {
    /// Nothing is known.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says whether the session's process lives.
    #[must_use]
    pub fn with_alive(self, alive: Option<bool>) -> Self {
        Self { alive, ..self }
    }

    /// Adds what the host's own file says.
    #[must_use]
    pub fn with_status(self, status: Option<Status>) -> Self {
        Self { status, ..self }
    }

    /// Notes another sign of life, such as the last change to its transcript.
    #[must_use]
    pub fn with_news(self, news: Option<Timestamp>) -> Self {
        Self { news, ..self }
    }

    /// Adds the process's children, each with its start and its command line. A command that runs was allowed.
    #[must_use]
    pub fn with_commands(self, commands: Vec<(Timestamp, String)>) -> Self {
        Self { commands, ..self }
    }

    /// Names the branch of its checkout.
    #[must_use]
    pub fn with_branch(self, branch: Option<String>) -> Self {
        Self { branch, ..self }
    }

    /// Names its phase as the planning files have it. Without this, it is the one that it reported.
    #[must_use]
    pub fn with_phase(self, phase: Option<PhaseId>) -> Self {
        Self { phase, ..self }
    }
}
