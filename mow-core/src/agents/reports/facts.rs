//! The parts of a report that no program states: what only a host's hook tells, and what mow finds out itself.

use super::{
    signal::{Ask, Ending, OverdueCommand, Subagent, TeamNews},
    status::Status,
    work::WorkNews,
};
use crate::agents::system::Origin;
use jiff::Timestamp;

/// What a host's adapter has read from a payload, beside the signal.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct HookFacts {
    /// The payload gave only the start of the session's id.
    pub(crate) has_short_id: bool,
    /// The subagent that the report is about, if it is not about the agent itself.
    pub(crate) subagent: Option<Subagent>,
    /// The id of a subagent or a workflow that has just been started, and what the model called it.
    pub(crate) subagent_label: Option<(String, String)>,
    pub(crate) team: Option<TeamNews>,
    /// The session has moved to the report's folder, and is not only passing through it.
    pub(crate) has_moved: bool,
    /// A terminal client has sent it, to say that it shows a session which a daemon runs.
    pub(crate) is_from_viewer: bool,
    /// What a viewer needs to attach to the session's process, such as a server's URL.
    pub(crate) address: Option<String>,
    /// The request that stays open after the turn which the report ends.
    pub(crate) closing_request: Option<Ask>,
    /// The path of the session's transcript.
    pub(crate) transcript: Option<String>,
    /// The host's id for the turn that the report is about, as a hash.
    pub(crate) turn_id: Option<u64>,
    /// The host has begun this turn by itself.
    pub(crate) is_wakeup: bool,
    /// The session had a prompt before this report.
    pub(crate) has_history: bool,
    /// The session begins as a copy of another, whose place it may take.
    pub(crate) is_fork: bool,
    pub(crate) work: Option<WorkNews>,
    /// The call has ended, but its command goes on.
    pub(crate) overdue: Option<OverdueCommand>,
}

/// What mow has found out from processes and from the host's files while it took the report in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Findings {
    /// The report's process serves other sessions too, and is not the one in the terminal.
    pub(crate) is_shared: bool,
    pub(crate) origin: Option<Origin>,
    /// What the host's own files showed when the report was made.
    pub(crate) last_status: Option<Status>,
    pub(crate) ending: Ending,
    /// The serial of each open request whose command runs, and when that started.
    pub(crate) allowed: Vec<(u32, Timestamp)>,
}
