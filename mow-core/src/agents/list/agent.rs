//! One agent as it stands at one moment.

use std::borrow::Cow;

use jiff::{SignedDuration, Timestamp};

use super::facts::{AlertFacts, SessionFacts};
use crate::{
    Percent, PhaseId,
    agents::{
        reports::{Host, Reason, State},
        rules::Request,
        system::{Multiplexer, Pane, Place, Process},
    },
    text::stable_hash,
};

/// A file that another living agent has edited too, since it was last committed. It serializes as `{file, with}`.
///
/// ```
/// let conflict: mow_core::fleet::Conflict = serde_json::from_str(r#"{"file": "src/cart.ts", "with": "codex:7"}"#)?;
/// assert_eq!((conflict.file(), conflict.with()), ("src/cart.ts", "codex:7"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[doc(hidden)]
pub struct Conflict {
    pub(super) file: String,
    /// The id of the other agent.
    pub(super) with: String,
}

impl Conflict {
    /// Returns the file, from the checkout on.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the id of the other agent.
    pub fn with(&self) -> &str {
        &self.with
    }
}

/// A running client of a host, as it stands. It serializes as an entry of `mow agents --json`, and is read back from one.
///
/// ```
/// use mow_core::{Fleet, Timestamp, fleet::{Report, State}};
///
/// let (report, now) = (Report::custom("deploy", State::Waiting).with_detail("Promote?"), Timestamp::UNIX_EPOCH);
/// let agent = Fleet::from_reports([(&report, now)], now).into_agents().remove(0);
/// assert!(agent.needs_person());
/// assert_eq!((agent.name(), agent.requests()[0].detail()), ("deploy", "Promote?"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    pub(super) id: String,
    pub(super) host: Host,
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) branch: Option<String>,
    pub(super) phase: Option<PhaseId>,
    pub(super) progress: Option<(usize, usize)>,
    pub(super) state: State,
    pub(super) reason: Option<Reason>,
    pub(super) since: Timestamp,
    pub(super) detail: String,
    pub(super) requests: Vec<Request>,
    pub(super) heard: Timestamp,
    pub(super) is_hooked: bool,
    pub(super) pane: Option<Pane>,
    pub(super) process: Option<Process>,
    /// The process in its terminal, if that is another.
    pub(crate) viewer: Option<Process>,
    pub(super) is_detached: bool,
    pub(super) context: Option<Percent>,
    pub(super) cost: Option<f64>,
    pub(super) task: Option<String>,
    pub(super) is_unread: bool,
    pub(super) is_muted: bool,
    pub(super) resumes_at: Option<Timestamp>,
    pub(super) wakes_at: Option<Timestamp>,
    pub(super) resume: Option<String>,
    pub(super) lead: Option<String>,
    /// How many files the agent has edited.
    pub(super) changed: usize,
    /// The files that the agent has edited last.
    pub(super) latest_files: Vec<String>,
    pub(super) todo_progress: Option<(usize, usize)>,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) machine: Option<String>,
    pub(super) is_stale: bool,
    pub(crate) alerting: AlertFacts,
    pub(super) session: SessionFacts,
}

impl Agent {
    /// Returns the host, a colon, and the host's id for the session. A second client of one session has a suffix too.
    /// On another machine, that machine's name and a slash come first.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the host's id for the session.
    #[doc(hidden)]
    pub fn host_id(&self) -> &str {
        self.id.split_once(':').map_or("", |(_, own)| own)
    }

    /// Returns the agent's host's name. For a [host of a program's own](crate::fleet::OwnAgent), or one that a later release knows,
    /// [`host`](Self::host) is `Custom`, and this tells which it is.
    pub fn host_name(&self) -> &str {
        self.local_id().split_once(':').map_or("", |(host, _)| host)
    }

    /// Returns the other machine that the agent runs on. It is `None` for this one.
    pub fn machine(&self) -> Option<&str> {
        self.machine.as_deref()
    }

    /// Returns the agent's id on its own machine.
    #[doc(hidden)]
    pub fn local_id(&self) -> &str {
        self.machine().and_then(|name| self.id.strip_prefix(name)?.strip_prefix('/')).unwrap_or(&self.id)
    }

    /// Returns the agent's name, after that of any other machine that it runs on: `server/shop`. In a fleet no two are the same.
    pub fn label(&self) -> Cow<'_, str> {
        self.machine().map_or(self.name().into(), |machine| format!("{machine}/{}", self.name).into())
    }

    /// Returns whether the agent's machine is out of reach, so that this is only how it was last heard of.
    #[doc(hidden)]
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Returns a hash that stands for it in alerts. It is the same whichever link has told of the agent.
    ///
    /// The ids of alerts are stored, so a session of an earlier release keeps the hash that it had.
    pub(crate) fn alert_key(&self) -> u64 {
        match self.alerting.mark {
            None => stable_hash(self.id.as_bytes()),
            // A script chooses its own id, which one on another machine may have too.
            Some(mark) if self.host.is_custom() => stable_hash(self.local_id().as_bytes()) ^ u64::from(mark),
            Some(_) => stable_hash(self.local_id().as_bytes()),
        }
    }

    /// One of its times as its own machine's clock had it, which is the same for every watcher.
    #[doc(hidden)]
    pub fn on_own_clock(&self, time: Timestamp) -> Timestamp {
        shifted(time, -self.alerting.clock_offset)
    }

    /// Returns a time of its own machine's on this one's clock.
    pub(crate) fn on_this_clock(&self, time: Timestamp) -> Timestamp {
        shifted(time, self.alerting.clock_offset)
    }

    /// Four characters that come from its id, to tell it from one with a like name.
    #[doc(hidden)]
    pub fn tag(&self) -> String {
        format!("{:04x}", stable_hash(self.id.as_bytes()) % 0xfff1)
    }

    /// Returns the agent's host.
    pub fn host(&self) -> Host {
        self.host
    }

    /// Returns the name that the person gave it, else its worktree's or project's. On a machine no two are the same.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the agent's project and folder.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Returns the agent's checkout's branch.
    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    /// Returns the phase that the agent works on.
    #[doc(hidden)]
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }

    /// That phase's complete plans and all its plans, if it has any and they were [added](crate::fleet::Fleet::with_progress).
    #[doc(hidden)]
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.progress
    }

    /// Sets the agent's [`progress`](Self::progress). More complete plans than there are count as all.
    #[must_use]
    pub(crate) fn with_progress(mut self, progress: Option<(usize, usize)>) -> Self {
        self.set_progress(progress);
        self
    }

    pub(super) fn set_progress(&mut self, progress: Option<(usize, usize)>) {
        self.progress = progress.filter(|(_, total)| *total > 0).map(|(done, total)| (done.min(total), total));
    }

    /// Returns the dashboard's row that it belongs to: its phase's, else one of its own name.
    #[doc(hidden)]
    pub fn row(&self) -> PhaseId {
        self.phase.clone().unwrap_or_else(|| PhaseId::named(&self.name))
    }

    pub(crate) fn is_in(&self, pane: Option<&Pane>) -> bool {
        self.machine.is_none() && self.pane().zip(pane).is_some_and(|(own, pane)| own.may_be(pane))
    }

    pub(crate) fn tmux_pane(&self) -> Option<&str> {
        self.pane().filter(|pane| pane.multiplexer() == Multiplexer::Tmux).map(Pane::id)
    }

    /// Returns where the agent stands.
    pub fn state(&self) -> State {
        self.state
    }

    /// Returns why the agent is in that state, where the state alone does not say.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// Returns whether the agent cannot go on without the person: it waits, has failed, or is in a loop.
    #[doc(hidden)]
    pub fn is_stuck(&self) -> bool {
        matches!(self.state, State::Waiting | State::Failed) || self.reason == Some(Reason::Looping)
    }

    /// Returns whether the person should go to it: it is [stuck](Self::is_stuck) or [unread](Self::is_unread), and not muted.
    pub fn needs_person(&self) -> bool {
        (self.is_stuck() || self.is_unread) && !self.is_muted
    }

    /// Returns whether the agent has finished a turn that the person has not seen.
    pub fn is_unread(&self) -> bool {
        self.is_unread
    }

    /// Returns whether the person has muted it. It then raises no alert, is not counted, and is not jumped to.
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    /// Returns what the agent was asked to do: the host's title for the session, else the start of its latest prompt.
    pub fn task(&self) -> Option<&str> {
        self.task.as_deref()
    }

    /// Returns when the usage limit that stopped it resets.
    #[doc(hidden)]
    pub fn resumes_at(&self) -> Option<Timestamp> {
        self.resumes_at
    }

    /// Returns when the agent will go on by itself, if it is idle and a cron job or a wake-up is pending.
    #[doc(hidden)]
    pub fn wakes_at(&self) -> Option<Timestamp> {
        self.wakes_at
    }

    /// Returns the shell command that attaches to it or resumes it, in its folder and on its own machine.
    /// It is never one that would start a fresh session.
    pub fn resume(&self) -> Option<&str> {
        self.resume.as_deref()
    }

    /// Returns the id of the agent that the agent works for, if it is a teammate.
    #[doc(hidden)]
    pub fn lead(&self) -> Option<&str> {
        self.lead.as_deref()
    }

    /// Returns how many items of its host's task list are done, and how many that has.
    #[doc(hidden)]
    pub fn todo_progress(&self) -> Option<(usize, usize)> {
        self.todo_progress
    }

    /// Returns the files that another living agent has edited too, since they were last committed. There are 20 at most.
    #[doc(hidden)]
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// Returns whether each word of `filter` is in its [`filter_text`](Self::filter_text), in any letter case.
    #[doc(hidden)]
    pub fn matches(&self, filter: &str) -> bool {
        let text = self.filter_text();
        filter.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    /// Returns the lower-case text in which a filter looks for its words: the agent's label, place, host, state, task, requests and latest files.
    #[doc(hidden)]
    pub fn filter_text(&self) -> String {
        let label = self.label();
        let mut parts = vec![&*label, self.place.project(), self.host_name(), self.state.name()];
        parts.extend([self.branch(), self.task()].into_iter().flatten());
        parts.extend(self.is_unread.then_some("unread"));
        parts.extend(self.is_muted.then_some("muted"));
        parts.extend(self.requests.iter().map(Request::detail));
        parts.extend(self.latest_files.iter().map(String::as_str));
        parts.join("\n").to_lowercase()
    }

    /// Returns whether a dismissal would change anything, muted or not.
    #[doc(hidden)]
    pub fn can_be_dismissed(&self) -> bool {
        self.is_stuck() || self.is_unread
    }

    /// Returns whether it has an unread turn that asks nothing. Such agents can be dismissed all at once.
    #[doc(hidden)]
    pub fn has_only_finished(&self) -> bool {
        self.is_unread && self.reason != Some(Reason::Question)
    }

    /// Returns whether it is `earlier` still, which may have had another id before a `/clear`.
    #[doc(hidden)]
    pub fn continues(&self, earlier: &Self) -> bool {
        let is_its_client = self.client_process().is_some() && self.client_process() == earlier.client_process();
        self.id == earlier.id || (is_its_client && self.machine == earlier.machine)
    }

    /// Returns whether nothing shows that its session is over.
    pub(crate) fn is_running(&self) -> bool {
        self.session.is_running
    }

    /// Returns the process that is its client alone. A server's sessions have none, and a script may give one process several rows.
    pub(super) fn client_process(&self) -> Option<Process> {
        self.process.filter(|_| !self.host.is_custom())
    }

    /// Returns where the agent comes in the list: by state, the unread questions and then the other unread first, and the muted last.
    pub(super) fn rank(&self) -> impl Ord + '_ {
        let is_an_unread_question = self.is_unread && self.reason == Some(Reason::Question);
        (self.is_muted, self.state, !self.needs_person(), !is_an_unread_question, self.since, &self.id)
    }

    /// Returns the time at which the agent entered its current state.
    pub fn since(&self) -> Timestamp {
        self.since
    }

    /// Returns what the agent asks, what went wrong, what it last said, or what it does. It may be empty.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Returns the agent's open requests, oldest first.
    pub fn requests(&self) -> &[Request] {
        &self.requests
    }

    /// Returns a text for each of its open requests, which no earlier or later request of this agent has, even one with the same line.
    #[doc(hidden)]
    pub fn request_keys(&self) -> Vec<String> {
        let session = self.alerting.mark.unwrap_or_default();
        let key = |request: &Request| match request.serial {
            Some(serial) => format!("{session}-{serial}"),
            None => format!("{session}-at-{}", self.on_own_clock(request.since).as_millisecond()),
        };
        self.requests.iter().map(key).collect()
    }

    /// Returns when there was last any news of it.
    #[doc(hidden)]
    pub fn heard(&self) -> Timestamp {
        self.heard
    }

    /// Returns whether hooks report on it. Without them only its state is known.
    #[doc(hidden)]
    pub fn is_hooked(&self) -> bool {
        self.is_hooked
    }

    /// Returns the agent's terminal.
    #[doc(hidden)]
    pub fn pane(&self) -> Option<&Pane> {
        self.pane.as_ref()
    }

    /// Returns the agent's process.
    #[doc(hidden)]
    pub fn process(&self) -> Option<Process> {
        self.process
    }

    /// Returns whether the agent runs in the background with no terminal attached. [`resume`](Self::resume) attaches one.
    #[doc(hidden)]
    pub fn is_detached(&self) -> bool {
        self.is_detached
    }

    /// Returns how full the agent's context is.
    #[doc(hidden)]
    pub fn context_percent(&self) -> Option<Percent> {
        self.context
    }

    /// Returns what the agent has cost, in US dollars.
    #[doc(hidden)]
    pub fn cost_usd(&self) -> Option<f64> {
        self.cost
    }

    /// Returns the process that is in the agent's terminal.
    #[doc(hidden)]
    pub fn process_in_terminal(&self) -> Option<Process> {
        self.viewer.or(self.process()).filter(|_| !self.is_detached())
    }

    /// Returns when the hold on the agent's state ends, in which it may prove that nobody is needed.
    #[doc(hidden)]
    pub fn held_until(&self) -> Option<Timestamp> {
        self.requests().iter().map(|request| request.alert_from).min().or(self.alerting.due)
    }

    /// Returns whether the agent has claimed its name, so that no namesake can take that from it.
    #[doc(hidden)]
    pub fn holds_name(&self) -> bool {
        self.session.holds_name
    }

    /// Returns the row that the agent had when its turn finished at `at`, for a session that ended right afterwards.
    #[doc(hidden)]
    #[must_use]
    pub fn as_finished(self, at: Timestamp, reply: &str) -> Self {
        Self {
            state: State::Idle,
            reason: None,
            since: at,
            detail: reply.to_owned(),
            requests: Vec::new(),
            is_unread: true,
            ..self
        }
    }

    /// Returns whether a pane with this title shows this agent's session, of several that one client runs.
    #[doc(hidden)]
    pub fn is_named_in(&self, title: &str) -> bool {
        let names = self.session.name_in_host.iter().chain(&self.task);
        names.map(|name| name.trim_end_matches('…')).any(|name| !name.is_empty() && title.contains(name))
    }
}

pub(super) fn shifted(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.saturating_add(by).unwrap_or(time)
}
