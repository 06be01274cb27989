//! What can be seen of a session without its hooks.

use jiff::Timestamp;

use crate::{
    PhaseId,
    agents::{
        reports::{Source, Status, Usage},
        system::Viewer,
    },
};

/// What a reader found when it looked at the machine, for [`Session::resolve`](crate::sessions::Session::resolve).
/// Whatever is not given is unknown.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    pub(crate) alive: Option<bool>,
    pub(crate) is_suspended: bool,
    pub(crate) viewer: Viewer,
    pub(crate) status: Option<Status>,
    pub(crate) transcript: Option<Status>,
    /// Whether any of its subagents is still at work, where the transcript tells.
    pub(crate) subagents_work: Option<bool>,
    /// When one of its subagents last ended, where the transcript tells.
    pub(crate) last_subagent_end: Option<Timestamp>,
    /// When the person last answered the subagent with each id, where its own transcript tells.
    pub(crate) subagent_answers: Vec<(String, Timestamp)>,
    /// When the person last typed in its terminal. It is looked up only while a dialog is open there.
    pub(crate) typed: Option<Timestamp>,
    pub(crate) news: Option<Timestamp>,
    pub(crate) commands: Vec<(Timestamp, String)>,
    pub(crate) hooks_started: Vec<Timestamp>,
    pub(crate) usage: Usage,
    /// The name that the person gave it, where only the host's files tell.
    pub(crate) name: Option<String>,
    pub(crate) branch: Option<String>,
    pub(crate) phase: Option<PhaseId>,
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

    /// Says which terminal shows the session, if that is not its own process.
    #[must_use]
    pub(crate) fn with_viewer(self, viewer: Viewer) -> Self {
        Self { viewer, ..self }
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
    #[must_use]
    pub(crate) fn with_hooks_started(self, hooks_started: Vec<Timestamp>) -> Self {
        Self { hooks_started, ..self }
    }

    /// Adds what the transcript says of the session's usage.
    #[must_use]
    pub(crate) fn with_usage(self, usage: Usage) -> Self {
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
    /// Returns whether the process lives, if that is known.
    pub fn alive(&self) -> Option<bool> {
        self.alive
    }

    /// Returns whether the process is stopped.
    pub fn is_suspended(&self) -> bool {
        self.is_suspended
    }

    /// Returns what the status file says, else the transcript.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref().or(self.transcript.as_ref())
    }

    /// Returns the other sign of life.
    pub fn news(&self) -> Option<Timestamp> {
        self.news
    }

    /// Returns the process's children.
    pub fn commands(&self) -> &[(Timestamp, String)] {
        &self.commands
    }

    /// Returns the checkout's branch.
    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    /// Returns the phase as the planning files have it.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }
}
