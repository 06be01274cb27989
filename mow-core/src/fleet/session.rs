//! What is kept of one session between its reports.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    Detour, Host, Limit, Origin, Pane, Place, Process, Report, Role, Signal, outcome::Outcome, report::SUFFIX_MARK,
    requests::Requests, streak::Streak, subagents::Subagents,
};
use crate::{Percent, PhaseId, time};

/// Hosts end a hook after ten minutes. A turn that seems to close for longer is over, so that its alert is not lost.
const LONGEST_HOOK: Duration = Duration::from_secs(600);

/// Where the session's own agent stands, by its reports alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    /// No report has told.
    Unknown,
    /// It is the person's turn, and they know: they opened, interrupted or dismissed the session.
    Resting,
    Working,
    /// A program said that it has stalled.
    Stalled,
    /// The turn is over, unless more news follows at once.
    Ending,
    Finished,
    Failed,
    Gone,
}

/// The number that an agent holds among those of the same name. The second `shop` is `shop-2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct NameClaim {
    pub(super) name: String,
    pub(super) number: usize,
}

/// A usage limit has stopped the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LimitStop {
    /// When the limit resets, once that is known.
    pub(super) resumes_at: Option<Timestamp>,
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
#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    pub(super) host: Host,
    /// The name of a host of a program's own.
    pub(super) own_host: Option<String>,
    pub(super) session: String,
    pub(super) turn: Turn,
    /// When the turn entered its state.
    pub(super) since: Timestamp,
    /// The last reply, the cause of the failure, or the last tool.
    pub(super) detail: String,
    /// The detail is the question that the last reply ended with.
    pub(super) is_question: bool,
    pub(super) opened: Timestamp,
    /// When a hook last reported.
    pub(super) reported: Timestamp,
    /// When work last began: a prompt, a tool or a request.
    pub(super) worked: Timestamp,
    /// When the person last opened the session or began a turn in it.
    pub(super) attended: Timestamp,
    pub(super) requests: Requests,
    pub(super) subagents: Subagents,
    /// How many shells ran in the background when the turn ended.
    pub(super) shells: usize,
    /// The last news was the person's No.
    pub(super) was_refused: bool,
    pub(super) detour: Option<Detour>,
    pub(super) streak: Option<Streak>,
    /// The session has ended, and stays only to show its failure.
    pub(super) outlasts_end: bool,
    pub(super) dismissed: Option<Timestamp>,
    /// The name that the person gave it.
    pub(super) name: Option<String>,
    pub(super) claim: Option<NameClaim>,
    pub(super) place: Option<Place>,
    pub(super) phase: Option<PhaseId>,
    pub(super) process: Option<Process>,
    /// The process serves other sessions too.
    pub(super) is_shared: bool,
    pub(super) origin: Option<Origin>,
    pub(super) pane: Option<Pane>,
    pub(super) transcript: Option<String>,
    pub(super) context: Option<Percent>,
    pub(super) cost: Option<f64>,
    pub(super) limits: Vec<Limit>,
    /// The usage limit that is the cause of the failure.
    pub(super) stop: Option<LimitStop>,
    /// The start of the latest prompt that was more than a short reply.
    pub(super) task: Option<String>,
    /// The host's title for the session.
    pub(super) title: Option<String>,
    /// The person has seen the turns that finished until this time.
    pub(super) read: Option<Timestamp>,
    pub(super) passed: Vec<Outcome>,
}

impl Session {
    /// The session that `report` is about, before that is applied.
    pub fn new(report: &Report, now: Timestamp) -> Self {
        let now = time::to_millisecond(now);
        Self {
            host: report.host,
            own_host: report.own_host.clone(),
            session: report.session.clone(),
            turn: Turn::Unknown,
            since: now,
            detail: String::new(),
            is_question: false,
            opened: now,
            reported: now,
            worked: now,
            attended: now,
            requests: Requests::default(),
            subagents: Subagents::default(),
            shells: 0,
            was_refused: false,
            detour: None,
            streak: None,
            outlasts_end: false,
            dismissed: None,
            name: None,
            claim: None,
            place: None,
            phase: None,
            process: None,
            is_shared: false,
            origin: None,
            pane: None,
            transcript: None,
            context: None,
            cost: None,
            limits: Vec::new(),
            stop: None,
            task: None,
            title: None,
            read: None,
            passed: Vec::new(),
        }
    }

    /// Its host.
    pub fn host(&self) -> Host {
        self.host
    }

    /// The agent's id: the host, a colon, and the host's id for the session.
    pub fn id(&self) -> String {
        [self.own_host.as_deref().unwrap_or(self.host.name()), ":", &self.session].concat()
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
        (self.turn != Turn::Unknown).then_some(self.reported)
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
    #[deprecated(note = "give the report its place or its folder; a session keeps the one where it started")]
    pub fn wants_place(&self, report: &Report) -> bool {
        self.takes_place_of(report)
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
        self.is_shared
    }

    /// Forgets its process, as when it has ended and the session goes on in another.
    pub fn forget_process(&mut self) {
        self.process = None;
        self.pane = None;
    }

    /// Its transcript, while that may tell something that no report has.
    pub fn transcript(&self) -> Option<&str> {
        self.transcript.as_deref().filter(|_| matches!(self.turn, Turn::Working | Turn::Ending | Turn::Finished))
    }

    /// Whether any report left a request open.
    pub fn has_requests(&self) -> bool {
        !self.requests.open.is_empty()
    }
}

/// What a store needs, to keep sessions and to look at their processes.
#[doc(hidden)]
impl Session {
    /// The host's id for it, without the suffix of a second client.
    pub fn native_id(&self) -> &str {
        self.session.rsplit_once(SUFFIX_MARK).map_or(&self.session, |(native, _)| native)
    }

    /// Whether it would take the place of `report`. Finding a place costs time, so a store asks first.
    pub fn takes_place_of(&self, report: &Report) -> bool {
        self.place.is_none() || report.signal == Signal::Opened
    }

    /// The latest open request of each of its agents, by the session's id or `session/subagent`.
    pub(crate) fn latest_asks(&self) -> std::collections::BTreeMap<String, super::Ask> {
        let asker =
            |by: Option<&super::Subagent>| by.map_or(self.session.clone(), |by| format!("{}/{}", self.session, by.id));
        self.requests.open.iter().map(|open| (asker(open.by.as_ref()), open.ask.clone())).collect()
    }

    /// Whether its own agent has stopped.
    pub(crate) fn has_stopped(&self) -> bool {
        !matches!(self.turn, Turn::Unknown | Turn::Working)
    }

    /// How its client was started, if a hook has looked.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// What its client was started as.
    pub fn role(&self) -> Role {
        self.origin.as_ref().map_or(Role::Interactive, |origin| origin.role)
    }

    /// The process of the agent that runs it as a tool.
    pub fn parent(&self) -> Option<Process> {
        self.origin.as_ref()?.parent
    }

    /// The process whose children are its commands and its hooks.
    pub fn runner(&self) -> Option<Process> {
        self.origin.as_ref().and_then(|origin| origin.server).or(self.process)
    }

    /// Whether it runs in a daemon, and the client in its terminal has not been found.
    pub fn lacks_client(&self) -> bool {
        self.is_shared && self.origin.as_ref().is_none_or(|origin| origin.role == Role::Daemon)
    }

    /// Whether this is the host's id for the session, or for one of its subagents.
    pub fn has_thread(&self, id: &str) -> bool {
        self.native_id() == id || self.subagents.listed.iter().any(|subagent| subagent.id == id)
    }

    /// When its turn ended, if no other has begun.
    pub fn finished(&self) -> Option<Timestamp> {
        (self.turn == Turn::Finished).then_some(self.since)
    }

    /// Whether its turn ended so lately that the hooks of that end may still run.
    pub fn may_be_closing(&self, now: Timestamp) -> bool {
        self.finished().is_some_and(|at| time::since(at, now) < LONGEST_HOOK)
    }

    /// Its transcript, whatever that may tell.
    pub fn transcript_path(&self) -> Option<&str> {
        self.transcript.as_deref()
    }

    /// The name that it wants a number for. Runs with no row of their own, and programs that name themselves, want none.
    pub fn name_to_claim(&self) -> Option<&str> {
        let is_client = self.role() != Role::Headless && self.parent().is_none() && !self.lacks_client();
        let is_claimed = self.claimed_number().is_some();
        let is_running = !matches!(self.turn, Turn::Unknown | Turn::Gone);
        (self.host.adapter().is_some() && is_client && is_running && !is_claimed).then(|| self.plain_name())
    }

    /// Gives it its number among the agents of its name.
    pub fn claim_name(&mut self, number: usize) {
        self.claim = Some(NameClaim { name: self.plain_name().to_owned(), number });
    }

    /// Its name, with the number that it has claimed.
    pub fn shown_name(&self) -> String {
        super::names::numbered(self.plain_name(), self.claimed_number().unwrap_or(1))
    }

    pub(super) fn claimed_number(&self) -> Option<usize> {
        self.claim.as_ref().filter(|claim| claim.name == self.plain_name()).map(|claim| claim.number)
    }

    /// The name that the person gave it, else its worktree's or its project's.
    pub(super) fn plain_name(&self) -> &str {
        let own_id = self.host.adapter().is_none().then_some(&*self.session);
        let place = self.place.as_ref();
        let names = [self.name.as_deref(), own_id, place.and_then(Place::worktree), place.map(Place::project)];
        names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or(self.host.name())
    }
}
