//! What is kept of one session between its reports.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Host, Pane, Place, Process, Report, Signal, Subagent, requests::Requests};
use crate::{Percent, PhaseId, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Turn {
    /// No report has told.
    Unknown,
    /// It is the person's turn, and they know: they opened, interrupted or dismissed it.
    Resting,
    Working,
    /// It said so itself.
    Stalled,
    /// The turn is over, unless more news follows at once.
    Ending,
    Finished,
    Failed,
    Gone,
}

/// All that is known of one session from its reports. It is made to be stored between them, through serde.
///
/// ```
/// use mow_core::{Timestamp, fleet::{Host, Probe, Session, State}};
///
/// let payload = r#"{"hook_event_name": "PermissionRequest", "session_id": "s1",
///                   "tool_name": "Bash", "tool_input": {"command": "npm test"}}"#;
/// let (report, now) = (Host::Claude.report(payload)?.unwrap(), Timestamp::UNIX_EPOCH);
/// let mut session = Session::new(&report, now);
/// session.apply(&report, now);
///
/// let agent = session.settle(&Probe::new(), None, now).unwrap();
/// assert_eq!((agent.state(), agent.detail()), (State::Waiting, "Bash: npm test"));
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub(super) host: Host,
    pub(super) session: String,
    pub(super) turn: Turn,
    pub(super) since: Timestamp,
    /// The last message, the cause of the failure, or the last tool.
    pub(super) detail: String,
    pub(super) opened: Timestamp,
    /// When a hook last reported.
    pub(super) seen: Timestamp,
    /// When work last began: a prompt, a tool or a request.
    pub(super) worked: Timestamp,
    pub(super) requests: Requests,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) subagents: Vec<Subagent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) shells: usize,
    /// The last news was the person's No.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) refused: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) dismissed: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) name: Option<String>,
    pub(super) place: Option<Place>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) phase: Option<PhaseId>,
    pub(super) process: Option<Process>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) shared: bool,
    pub(super) pane: Option<Pane>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) transcript: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) context: Option<Percent>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) cost: Option<f64>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Session {
    /// The session that `report` is about, before that is applied.
    pub fn new(report: &Report, now: Timestamp) -> Self {
        let now = time::to_millisecond(now);
        Self {
            host: report.host,
            session: report.session.clone(),
            turn: Turn::Unknown,
            since: now,
            detail: String::new(),
            opened: now,
            seen: now,
            worked: now,
            requests: Requests::default(),
            subagents: Vec::new(),
            shells: 0,
            refused: false,
            dismissed: None,
            name: None,
            place: None,
            phase: None,
            process: None,
            shared: false,
            pane: None,
            transcript: None,
            context: None,
            cost: None,
        }
    }

    /// Its host.
    pub fn host(&self) -> Host {
        self.host
    }

    /// The agent's id: the host, a colon, and the host's id for the session.
    pub fn id(&self) -> String {
        [self.host.name(), ":", &self.session].concat()
    }

    /// The host's id for it.
    pub fn host_id(&self) -> &str {
        &self.session
    }

    /// Whether it has ended.
    pub fn has_ended(&self) -> bool {
        self.turn == Turn::Gone
    }

    /// When a hook last reported, if any has.
    pub fn last_report(&self) -> Option<Timestamp> {
        (self.turn != Turn::Unknown).then_some(self.seen)
    }

    /// When it was first heard of.
    pub fn opened(&self) -> Timestamp {
        self.opened
    }

    /// Where it started.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// Whether it would take the place of `report`. Finding a place costs time, so ask first.
    pub fn wants_place(&self, report: &Report) -> bool {
        self.place.is_none() || report.signal == Signal::Opened
    }

    /// The phase that it reported.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }

    /// Its process.
    pub fn process(&self) -> Option<Process> {
        self.process
    }

    /// Whether that process serves other sessions too.
    pub fn has_shared_process(&self) -> bool {
        self.shared
    }

    /// Forgets its process, as when it has ended and the session goes on in another.
    pub fn forget_process(&mut self) {
        (self.process, self.pane) = (None, None);
    }

    /// Its transcript, while that may tell something that no report has.
    pub fn transcript(&self) -> Option<&str> {
        self.transcript.as_deref().filter(|_| matches!(self.turn, Turn::Working | Turn::Ending))
    }

    /// Whether any report left a request open.
    pub fn has_requests(&self) -> bool {
        !self.requests.open.is_empty()
    }
}
