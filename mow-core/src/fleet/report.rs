//! One piece of news about a session, in words that no longer depend on its host.

use std::borrow::Borrow;

use super::{
    Agent, Host, Limit, Origin, Pane, Place, Process, Role, Seen, Session, Signal, State, Status, Subagent, excerpt,
    own,
};
use crate::{Percent, PhaseId, Problem};

/// What stands between a session's id and the suffix that tells its second client from its first.
pub(super) const SUFFIX_MARK: char = '~';

/// News about one session, for [`Session::apply`](super::Session::apply).
///
/// A host's payload becomes one through [`Host::report`]. Any other program makes its own:
///
/// ```
/// use mow_core::fleet::{Report, State};
///
/// let report = Report::custom("deploy", State::Waiting).with_detail("Promote to production?");
/// assert_eq!(report.id(), "custom:deploy");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub(crate) host: Host,
    /// The name of a host of a program's own.
    pub(crate) own_host: Option<String>,
    pub(crate) session: String,
    /// A program gave an id that is empty or too long.
    pub(crate) has_bad_id: bool,
    /// `session` is only the start of the id.
    pub(crate) has_short_id: bool,
    pub(crate) signal: Signal,
    pub(crate) subagent: Option<Subagent>,
    pub(crate) cwd: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) place: Option<Place>,
    pub(crate) phase: Option<PhaseId>,
    pub(crate) process: Option<Process>,
    pub(crate) pane: Option<Pane>,
    /// The process serves other sessions too, and is not the one in the terminal.
    pub(crate) is_shared: bool,
    pub(crate) origin: Option<Origin>,
    /// The failure that the transcript ended with, when the report was made.
    pub(crate) last_failure: Option<Status>,
    pub(crate) transcript: Option<String>,
    pub(crate) context: Option<Percent>,
    pub(crate) cost: Option<f64>,
    pub(crate) limits: Vec<Limit>,
    /// The start of the prompt that the person has just sent, masked.
    pub(crate) prompt: Option<String>,
    /// The host's title for the session, masked.
    pub(crate) title: Option<String>,
}

impl Report {
    pub(crate) fn new(host: Host, session: &str, signal: Signal) -> Self {
        Self {
            host,
            own_host: None,
            has_bad_id: host == Host::Custom && !own::is_an_id(session),
            session: excerpt::name(session),
            has_short_id: false,
            signal,
            subagent: None,
            cwd: None,
            name: None,
            place: None,
            phase: None,
            process: None,
            pane: None,
            is_shared: false,
            origin: None,
            last_failure: None,
            transcript: None,
            context: None,
            cost: None,
            limits: Vec::new(),
            prompt: None,
            title: None,
        }
    }

    /// Says where a program of your own stands. `id` is any text that stays the same for it.
    pub fn custom(id: &str, state: State) -> Self {
        Self::new(Host::Custom, id, Signal::Stated(state, String::new()))
    }

    /// Names the host of a program's own that it comes from.
    pub(super) fn of_host_named(self, name: &str) -> Self {
        Self { own_host: Some(name.to_owned()).filter(|name| name != self.host.name()), ..self }
    }

    /// Checks the id that a program gave it. A store refuses a report that fails.
    ///
    /// # Errors
    ///
    /// When that is empty, or longer than 128 characters.
    pub fn check(&self) -> Result<(), Problem> {
        if self.has_bad_id { Err(own::bad_id("the id")) } else { Ok(()) }
    }

    /// Takes a session off the board.
    pub fn ended(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Closed)
    }

    /// Clears a session's requests and its failure.
    pub fn dismissed(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Dismissed)
    }

    /// Clears an agent's requests and its failure, and marks its finished turn as seen.
    pub fn dismissal_of(agent: &Agent) -> Self {
        Self::about(agent, Signal::Dismissed)
    }

    /// Says that the person has seen the turn that `agent` shows as finished.
    pub fn seen(agent: &Agent) -> Self {
        Self::about(agent, Signal::Read(agent.since()))
    }

    fn about(agent: &Agent, signal: Signal) -> Self {
        // The id is taken whole, since a suffix may have made it longer than a host's.
        let report = Self::new(agent.host(), agent.host_id(), signal).of_host_named(agent.host_name());
        Self { session: agent.host_id().to_owned(), process: agent.process(), ..report }
    }

    /// Changes no state, and only carries what is added to it.
    pub fn note(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Noted)
    }

    /// Says what a [`custom`](Self::custom) agent asks or does. It is masked, and cut to 300 characters.
    #[must_use]
    pub fn with_detail(mut self, text: &str) -> Self {
        if let Signal::Stated(_, detail) = &mut self.signal {
            *detail = excerpt::detail(text);
        }
        self
    }

    /// Gives the name that the person chose. Empty text is none.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(excerpt::name(&excerpt::detail(name))).filter(|name| !name.is_empty()), ..self }
    }

    /// Gives the prompt that the person has just sent, which becomes the agent's task. It is masked and cut.
    #[must_use]
    pub fn with_prompt(self, text: &str) -> Self {
        Self { prompt: Some(excerpt::detail(text)).filter(|prompt| !prompt.is_empty()), ..self }
    }

    /// Gives the host's title for the session, which is its task whatever its prompts.
    #[must_use]
    pub fn with_title(self, text: &str) -> Self {
        Self { title: Some(excerpt::name(&excerpt::detail(text))).filter(|title| !title.is_empty()), ..self }
    }

    /// Says how full the host's usage limits are.
    #[must_use]
    pub fn with_limits(self, limits: impl IntoIterator<Item = Limit>) -> Self {
        Self { limits: limits.into_iter().take(8).collect(), ..self }
    }

    /// Says where it works. A session keeps the place where it started.
    #[must_use]
    pub fn with_place(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Names the folder that it is in, from which a store can find its [`Place`].
    #[must_use]
    pub fn with_cwd(self, cwd: &str) -> Self {
        Self { cwd: Some(cwd.to_owned()), ..self }
    }

    /// Says which phase it works on.
    #[must_use]
    pub fn with_phase(self, phase: Option<PhaseId>) -> Self {
        Self { phase, ..self }
    }

    /// Names its process, so that it leaves the board when that ends.
    #[must_use]
    pub fn with_process(self, process: Option<Process>) -> Self {
        Self { process, is_shared: false, ..self }
    }

    /// Names a process that runs it among other sessions, while another holds its terminal.
    #[must_use]
    pub fn with_shared_process(self, process: Process) -> Self {
        Self { process: Some(process), pane: None, is_shared: true, ..self }
    }

    /// Names its terminal.
    #[must_use]
    pub fn with_pane(self, pane: Option<Pane>) -> Self {
        Self { pane, ..self }
    }

    /// Says how full its context is, and what it has cost in US dollars.
    #[must_use]
    pub fn with_usage(self, context: Option<Percent>, cost: Option<f64>) -> Self {
        Self { context, cost: cost.filter(|cost| cost.is_finite() && *cost >= 0.0), ..self }
    }

    /// Says how its process was started.
    #[doc(hidden)]
    #[must_use]
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// What its process was started as, if the payload tells.
    #[doc(hidden)]
    pub fn role(&self) -> Option<Role> {
        self.origin.as_ref().map(|origin| origin.role)
    }

    /// Adds what the transcript says last. Only a failure matters to a report.
    #[doc(hidden)]
    #[must_use]
    pub fn with_last_status(self, status: Option<Status>) -> Self {
        Self { last_failure: status.filter(|status| matches!(status.seen, Seen::Failed(_) | Seen::Limited(_))), ..self }
    }

    /// Names its session's transcript.
    #[doc(hidden)]
    #[must_use]
    pub fn with_transcript(self, path: Option<&str>) -> Self {
        Self { transcript: path.map(str::to_owned), ..self }
    }

    /// Adds the reply that `read` finds, if it ends a turn and has none.
    #[doc(hidden)]
    #[must_use]
    pub fn with_reply(mut self, read: impl FnOnce() -> Option<String>) -> Self {
        if let Signal::TurnEnded(reply, _) = &mut self.signal
            && reply.detail.is_empty()
        {
            *reply = super::Reply::new(&read().unwrap_or_default());
        }
        self
    }

    /// The same news, for a second client that has this session open. Its id gets a suffix from its process.
    #[doc(hidden)]
    #[must_use]
    pub fn of_second_client(self) -> Self {
        let key = self.process.map_or(0, Process::short_key);
        Self { session: format!("{}{SUFFIX_MARK}{:04x}", self.session, key & 0xffff), ..self }
    }

    /// Turns a request for a permission into plain work, since an approver decides it and nobody is asked.
    #[doc(hidden)]
    #[must_use]
    pub fn for_approver(self) -> Self {
        match self.signal {
            Signal::Asked(ask) => Self { signal: Signal::ToolStarted(ask.call), ..self },
            _ => self,
        }
    }

    /// The transcript that it names, if it asks for a permission.
    #[doc(hidden)]
    pub fn transcript_of_permission(&self) -> Option<&str> {
        self.transcript.as_deref().filter(|_| matches!(&self.signal, Signal::Asked(ask) if ask.is_permission()))
    }

    /// Whether it tells of a failure, or ends its session with no sign that the person did that.
    #[doc(hidden)]
    pub fn may_follow_a_failure(&self) -> bool {
        self.subagent.is_none() && matches!(self.signal, Signal::Ended | Signal::Failed(_) | Signal::Limited(..))
    }

    /// Whether it closes whatever came before it in the session: it starts a turn, ends the session or dismisses it.
    #[doc(hidden)]
    pub fn closes_a_chapter(&self) -> bool {
        let closes = matches!(
            self.signal,
            Signal::Opened | Signal::Prompted | Signal::Closed | Signal::Ended | Signal::Dismissed
        );
        self.subagent.is_none() && (closes || matches!(self.signal, Signal::Stated(..)))
    }

    /// The id that its subagent would have as an agent, if it ends that subagent's own session.
    #[doc(hidden)]
    pub fn ended_child_id(&self) -> Option<String> {
        let child = self.subagent.as_ref().filter(|_| matches!(self.signal, Signal::Ended | Signal::Closed))?;
        Some([self.host.name(), ":", &child.id].concat())
    }

    /// Finds its session among the `known`, where its host gave only the start of the id. They are asked for only then.
    #[deprecated(note = "a store and `Fleet::from_reports` do this by themselves")]
    #[must_use]
    pub fn among<S: Borrow<Session>, I: IntoIterator<Item = S>>(self, known: impl FnOnce() -> I) -> Self {
        self.with_whole_id(known)
    }

    /// Completes an id of which its host gave only the start, from the sessions that are `known`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_whole_id<S: Borrow<Session>, I: IntoIterator<Item = S>>(mut self, known: impl FnOnce() -> I) -> Self {
        let is_its = |known: &S| known.borrow().host == self.host && known.borrow().session.starts_with(&self.session);
        if let Some(own) = self.has_short_id.then(|| known().into_iter().find(is_its)).flatten() {
            self.session = own.borrow().native_id().to_owned();
            self.has_short_id = false;
        }
        self
    }

    /// Its host.
    pub fn host(&self) -> Host {
        self.host
    }

    /// The agent's id: the host, a colon, and the host's id for the session.
    pub fn id(&self) -> String {
        [self.own_host.as_deref().unwrap_or(self.host.name()), ":", &self.session].concat()
    }

    /// The host's id for the session.
    pub fn host_id(&self) -> &str {
        &self.session
    }

    /// The folder that the payload names.
    pub fn cwd(&self) -> Option<&str> {
        self.cwd.as_deref()
    }

    /// The place that it names.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// The process that it names.
    pub fn process(&self) -> Option<Process> {
        self.process
    }

    /// Whether it opens a session or a turn. Any other report about a session that has just ended is only late.
    pub fn is_a_start(&self) -> bool {
        match self.signal {
            Signal::Opened | Signal::Prompted | Signal::Working | Signal::Stated(..) => self.subagent.is_none(),
            // A program's own reports are in order.
            Signal::Asked(_) | Signal::TurnEnded(..) => self.host == Host::Custom,
            _ => false,
        }
    }
}
