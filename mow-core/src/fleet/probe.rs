//! What can be seen of a session without its hooks.

use jiff::Timestamp;

use super::{Limit, RequestKind};
use crate::{Percent, PhaseId};

/// What a host's own file shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Seen {
    Busy,
    /// The agent waits, for this in the host's words.
    Waiting(RequestKind, String),
    Idle,
    /// The agent is idle, while shells run in the background.
    Shells,
    /// The person is at it, in a dialog of their own.
    Attended,
    /// Each permission of the turn has been decided.
    Answered,
    Failed(String),
    /// A usage limit stopped the turn, with this message.
    Limited(String),
    /// The host tries a request to the API again, after this cause.
    Retrying(String),
    /// This call has failed again and again.
    Looping(String),
}

/// Which of a host's files was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// It speaks for the whole client, subagents included.
    StatusFile,
    /// It speaks for the session's own agent alone.
    Transcript,
}

/// What a host's own file, such as its status file or its transcript, says of a session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub(crate) seen: Seen,
    pub(crate) at: Timestamp,
    pub(crate) source: Source,
    /// When the person last sent a prompt, where the file tells.
    pub(crate) prompted: Option<Timestamp>,
}

impl Status {
    pub(crate) fn of_file(seen: Seen, at: Timestamp) -> Self {
        Self { seen, at, source: Source::StatusFile, prompted: None }
    }

    pub(crate) fn of_transcript(seen: Seen, at: Timestamp) -> Self {
        Self { seen, at, source: Source::Transcript, prompted: None }
    }

    /// Since when it says so.
    pub fn at(&self) -> Timestamp {
        self.at
    }
}

/// What a transcript says of a session's usage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub(crate) context: Option<Percent>,
    pub(crate) limits: Vec<Limit>,
}

/// What a reader found when it looked at the machine, for [`Session::settle`](super::Session::settle).
/// Whatever is not given is unknown.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    pub(super) alive: Option<bool>,
    pub(super) is_suspended: bool,
    pub(super) status: Option<Status>,
    pub(super) transcript: Option<Status>,
    pub(super) news: Option<Timestamp>,
    pub(super) commands: Vec<(Timestamp, String)>,
    pub(super) hooks_started: Vec<Timestamp>,
    pub(super) usage: Usage,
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

    /// Says whether the process is stopped, as by Ctrl-Z.
    #[must_use]
    pub fn with_suspended(self, is_suspended: bool) -> Self {
        Self { is_suspended, ..self }
    }

    /// Adds what one of the host's own files says. Call it once for the status file, and once for the transcript.
    #[must_use]
    pub fn with_status(self, status: Option<Status>) -> Self {
        match status.as_ref().map(|status| status.source) {
            Some(Source::Transcript) => Self { transcript: status, ..self },
            Some(Source::StatusFile) => Self { status, ..self },
            None => self,
        }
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

    /// Adds the start of each hook of the person's own that still runs.
    #[doc(hidden)]
    #[must_use]
    pub fn with_hooks_started(self, hooks_started: Vec<Timestamp>) -> Self {
        Self { hooks_started, ..self }
    }

    /// Adds what the transcript says of the session's usage.
    #[doc(hidden)]
    #[must_use]
    pub fn with_usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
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

/// A getter for each builder.
impl Probe {
    /// Whether the process lives, if that is known.
    pub fn alive(&self) -> Option<bool> {
        self.alive
    }

    /// Whether the process is stopped.
    pub fn is_suspended(&self) -> bool {
        self.is_suspended
    }

    /// What the status file says, else the transcript.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref().or(self.transcript.as_ref())
    }

    /// The other sign of life.
    pub fn news(&self) -> Option<Timestamp> {
        self.news
    }

    /// The process's children.
    pub fn commands(&self) -> &[(Timestamp, String)] {
        &self.commands
    }

    /// The checkout's branch.
    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    /// The phase as the planning files have it.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }
}
