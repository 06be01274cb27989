//! The parts of a row that no view shows: what its alerts go by, and what is needed while the list is made.

use jiff::{SignedDuration, Timestamp};

use crate::agents::{reports::Limit, rules::Basis, system::Process};

/// What decides whether an agent's state alerts, and what tells that alert from every other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AlertFacts {
    /// The random number of the agent's session, which tells it from a namesake on another machine.
    pub(crate) mark: Option<u32>,
    /// From when on the state is worth an alert. It never is if the person brought it about.
    pub(crate) due: Option<Timestamp>,
    /// The serial number of the failure or the finished turn that the row shows.
    pub(crate) serial: Option<u64>,
    /// The person has seen or dismissed the agent since it entered its state.
    pub(crate) is_read: bool,
    pub(crate) basis: Basis,
    /// What the alert says, where that is more than the row's detail.
    pub(crate) announcement: Option<String>,
    /// How far the row's times were moved, from its own machine's clock to this one's.
    pub(crate) clock_offset: SignedDuration,
}

/// What is known of a session beside its row. It decides which sessions make one row, and what that row is called.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SessionFacts {
    pub(super) opened: Timestamp,
    /// When the person last opened the session or began a turn in it.
    pub(super) attended: Timestamp,
    /// The row's name is one that the agent has claimed.
    pub(super) holds_name: bool,
    /// The person has named the agent on the board.
    pub(super) is_renamed: bool,
    /// The name that the person gave the session in its host.
    pub(super) name_in_host: Option<String>,
    /// Nothing shows that the client has ended.
    pub(super) is_running: bool,
    pub(super) is_headless: bool,
    /// It waits with a plan that ended its turn.
    pub(super) has_closing_plan: bool,
    /// The reader could not look the process up, so it knows less than a reader that can.
    pub(super) is_unprobed: bool,
    /// The process of the agent that runs this one as a tool.
    pub(super) parent: Option<Process>,
    /// The process whose children are the session's commands.
    pub(super) runner: Option<Process>,
    /// All of its failure's cause, where that may be more than the row's detail.
    pub(super) whole_cause: Option<String>,
    /// When the session gave its last reply.
    pub(super) replied: Option<Timestamp>,
    /// When the session last edited a file.
    pub(super) edited: Option<Timestamp>,
    /// What the session last heard of its host's usage limits.
    pub(super) limits: Vec<Limit>,
    /// The name of the rule that decided the state. It is empty for a row that was read from JSON.
    pub(super) rule: &'static str,
}

impl SessionFacts {
    /// Returns the facts of a session of which only the row is known, and whose name is therefore final.
    pub(super) fn of_listed_row(since: Timestamp, is_unprobed: bool) -> Self {
        Self {
            opened: since,
            attended: since,
            holds_name: true,
            is_renamed: false,
            name_in_host: None,
            is_running: true,
            is_headless: false,
            has_closing_plan: false,
            is_unprobed,
            parent: None,
            runner: None,
            whole_cause: None,
            replied: None,
            edited: None,
            limits: Vec::new(),
            rule: "",
        }
    }
}
