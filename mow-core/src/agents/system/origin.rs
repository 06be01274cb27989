//! How a session's client was started, which decides who its requests and results are meant for.

use std::path::PathBuf;

use super::process::Process;

/// What a host's process was started as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// A client that asks a person. It is the default, since a needless alert costs less than a lost one.
    #[default]
    Interactive,
    /// A client that was told to approve permissions by itself. The person can turn that off while it runs.
    SelfApproving,
    /// A run that nobody can answer, and whose result goes to a script or to another agent.
    Headless,
    /// A server that runs many sessions, for an editor or a browser.
    Server,
    /// A server that runs the sessions of separate terminal clients.
    Daemon,
}

impl Role {
    /// Returns whether the process runs the sessions of several agents.
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Server | Self::Daemon)
    }
}

/// What a hook found out about the process that it belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// What the process was started as.
    pub role: Role,
    /// Whether the process is known to run in a terminal.
    pub has_terminal: bool,
    /// The process of the agent that runs this one as a tool.
    pub parent: Option<Process>,
    /// The server that runs the session's commands, if the client does not.
    pub server: Option<Process>,
    /// The host's settings folder. A second account has its own.
    pub settings_folder: Option<PathBuf>,
    /// The value of the variable that moves the host's settings, if it was set.
    pub account: Option<String>,
    /// The host's id for the session that this one is a teammate of.
    pub lead: Option<String>,
}
