//! One piece of news about a session, in words that no longer depend on its host.

use super::{
    description::Description,
    excerpt,
    facts::{Findings, HookFacts},
    host::Host,
    ids::{bad_id, is_an_id},
    limit::Limit,
    prompt::persons_words,
    reply::Reply,
    signal::{Signal, Subagent},
    status::{ShownState, Status},
    vocabulary::State,
    whole_text::WholeText,
};
use crate::{
    Percent, PhaseId, Problem,
    agents::system::{Origin, Pane, Place, Process, Role},
};

/// What stands between a session's id and the suffix that tells its second client from its first.
pub(crate) const SUFFIX_MARK: char = '~';

/// One piece of news about a session. Reports add up to the agents of a [`Fleet`](crate::Fleet).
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
    pub(crate) signal: Signal,
    pub(crate) cwd: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) place: Option<Place>,
    pub(crate) phase: Option<PhaseId>,
    pub(crate) process: Option<Process>,
    pub(crate) pane: Option<Pane>,
    pub(crate) context: Option<Percent>,
    pub(crate) cost: Option<f64>,
    pub(crate) limits: Vec<Limit>,
    /// The start of the prompt that the person has just sent, masked.
    pub(crate) prompt: Option<String>,
    /// The host's title for the session, masked.
    pub(crate) title: Option<String>,
    /// The whole text of what the report asks for or states.
    pub(crate) description: Option<Description>,
    pub(crate) hook: HookFacts,
    pub(crate) found: Findings,
}

impl Report {
    pub(crate) fn new(host: Host, session: &str, signal: Signal) -> Self {
        Self {
            host,
            own_host: None,
            has_bad_id: host == Host::Custom && !is_an_id(session),
            session: excerpt::id(session),
            signal,
            cwd: None,
            name: None,
            place: None,
            phase: None,
            process: None,
            pane: None,
            context: None,
            cost: None,
            limits: Vec::new(),
            prompt: None,
            title: None,
            description: None,
            hook: HookFacts::default(),
            found: Findings::default(),
        }
    }

    /// Says where a program of your own stands. `id` is any text that stays the same for it.
    pub fn custom(id: &str, state: State) -> Self {
        Self::new(Host::Custom, id, Signal::Stated(state, String::new()))
    }

    /// Names the host of a program's own that it comes from.
    pub(crate) fn of_host_named(self, name: &str) -> Self {
        Self { own_host: Some(name.to_owned()).filter(|name| name != self.host.name()), ..self }
    }

    /// Checks the id that a program gave it. A store refuses a report that fails.
    ///
    /// # Errors
    ///
    /// When that is empty, or longer than 128 characters.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        if self.has_bad_id { Err(bad_id("the id")) } else { Ok(()) }
    }

    /// Takes a session off the board.
    #[doc(hidden)]
    pub fn ended(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Closed)
    }

    /// Clears a session's requests and its failure.
    #[doc(hidden)]
    pub fn dismissed(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Dismissed)
    }

    /// Changes no state, and only carries what is added to it.
    #[doc(hidden)]
    pub fn note(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::FactsOnly)
    }

    /// Says what a [`custom`](Self::custom) agent asks or does. It is masked. Over 300 characters, its start and its end are kept.
    #[must_use]
    pub fn with_detail(mut self, text: &str) -> Self {
        let Signal::Stated(state, detail) = &mut self.signal else { return self };
        *detail = if *state == State::Waiting { excerpt::request(text) } else { excerpt::statement(text) };
        let whole = match state {
            _ if detail.is_empty() => return self,
            State::Waiting => WholeText::prose(text),
            State::Idle | State::Failed => WholeText::reply(text),
            _ => return self,
        };
        self.with_description(Description::new(whole))
    }

    /// Gives all of what it asks for, or of the call that it starts.
    #[must_use]
    pub(crate) fn with_description(mut self, description: Description) -> Self {
        let (summary, text_key) = (description.summary.clone(), Some(description.whole.key()));
        match &mut self.signal {
            Signal::Asked(ask) | Signal::Notified(ask) => ask.describe(summary, text_key),
            Signal::ToolStarted(call) => (call.summary, call.text_key) = (summary, text_key),
            _ => {
                if let Some(ask) = &mut self.hook.closing_request {
                    ask.describe(summary, text_key);
                }
            }
        }
        Self { description: Some(description), ..self }
    }

    /// Returns the whole reply with which it ends a turn.
    pub(crate) fn whole_reply(&self) -> Option<&WholeText> {
        match &self.signal {
            Signal::TurnEnded(reply, _) | Signal::WentIdle(reply) => reply.whole.as_ref(),
            Signal::Stated(State::Idle, _) => self.description.as_ref().map(|description| &description.whole),
            _ => None,
        }
    }

    /// Returns the report's whole texts, which a store keeps beside the session for as long as that names them.
    pub(crate) fn whole_texts(&self) -> impl Iterator<Item = &WholeText> {
        self.description.iter().map(|description| &description.whole).chain(self.whole_reply())
    }

    /// Gives the name that the person chose. Empty text is none.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(excerpt::name(&excerpt::detail(name))).filter(|name| !name.is_empty()), ..self }
    }

    /// Gives the prompt that the person has just sent, which becomes the agent's task. It is masked and cut.
    #[must_use]
    #[doc(hidden)]
    pub fn with_prompt(self, text: &str) -> Self {
        Self { prompt: Some(excerpt::detail(persons_words(text))).filter(|prompt| !prompt.is_empty()), ..self }
    }

    /// Gives the host's title for the session, which is its task whatever its prompts.
    #[must_use]
    #[doc(hidden)]
    pub fn with_title(self, text: &str) -> Self {
        Self { title: Some(excerpt::name(&excerpt::detail(text))).filter(|title| !title.is_empty()), ..self }
    }

    /// Says how full the host's usage limits are.
    #[must_use]
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn with_cwd(self, cwd: &str) -> Self {
        Self { cwd: Some(cwd.to_owned()), ..self }
    }

    /// Says which phase it works on.
    #[must_use]
    pub fn with_phase(self, phase: Option<PhaseId>) -> Self {
        Self { phase, ..self }
    }

    /// Names the report's process, so that it leaves the board when that ends.
    #[must_use]
    pub fn with_process(self, process: Option<Process>) -> Self {
        Self { process, found: Findings { is_shared: false, ..self.found }, ..self }
    }

    /// Names a process that runs it among other sessions, while another holds its terminal.
    #[must_use]
    pub(crate) fn with_shared_process(self, process: Process) -> Self {
        Self { process: Some(process), pane: None, found: Findings { is_shared: true, ..self.found }, ..self }
    }

    /// Names the report's terminal.
    #[must_use]
    pub fn with_pane(self, pane: Option<Pane>) -> Self {
        Self { pane, ..self }
    }

    /// Says how full its context is, and what it has cost in US dollars.
    #[must_use]
    pub fn with_usage(self, context: Option<Percent>, cost: Option<f64>) -> Self {
        Self { context, cost: cost.filter(|cost| cost.is_finite() && *cost >= 0.0), ..self }
    }

    /// Says that the host has begun this turn by itself, so that its prompt is not the person's.
    #[must_use]
    pub(crate) fn into_wakeup(self) -> Self {
        Self { hook: HookFacts { is_wakeup: true, ..self.hook }, prompt: None, ..self }
    }

    /// Says which subagent the report is about, if it is not about the agent itself.
    #[must_use]
    pub(crate) fn of_subagent(mut self, subagent: Option<Subagent>) -> Self {
        self.hook.subagent = subagent;
        self
    }

    /// Says how its process was started.
    #[must_use]
    pub(crate) fn with_origin(self, origin: Origin) -> Self {
        Self { found: Findings { origin: Some(origin), ..self.found }, ..self }
    }

    /// Returns what the report's process was started as, if the payload tells.
    pub(crate) fn role(&self) -> Option<Role> {
        self.found.origin.as_ref().map(|origin| origin.role)
    }

    /// Returns the failure that the transcript ended with, when the report was made.
    pub(crate) fn last_failure(&self) -> Option<&Status> {
        self.found
            .last_status
            .as_ref()
            .filter(|status| matches!(status.seen, ShownState::Failed(_) | ShownState::Limited(_)))
    }

    /// Returns whether the report ends a turn, and has no reply.
    pub(crate) fn lacks_reply(&self) -> bool {
        matches!(&self.signal, Signal::TurnEnded(reply, _) if reply.detail.is_empty())
    }

    /// Gives the turn that it ends this reply.
    #[must_use]
    pub(crate) fn with_reply(mut self, text: &str) -> Self {
        if let Signal::TurnEnded(reply, _) = &mut self.signal {
            *reply = Reply::new(text);
        }
        self
    }

    /// Returns the same news, for a second client that has this session open. Its id gets a suffix from its process.
    #[must_use]
    pub(crate) fn of_second_client(self) -> Self {
        let key = self.process.map_or(0, Process::short_key);
        Self { session: format!("{}{SUFFIX_MARK}{:04x}", self.session, key & 0xffff), ..self }
    }

    /// Returns the same news for the session with this id, of which its own is only a side chat.
    #[must_use]
    pub(crate) fn of_side_chat(self, session: String) -> Self {
        let side_chat = Subagent { id: self.session.clone(), name: "side chat".to_owned(), is_apart: true };
        let hook = HookFacts { subagent: Some(side_chat), is_fork: false, ..self.hook };
        Self { session, prompt: None, hook, ..self }
    }

    /// Returns the same report, for the session with this id of its host's.
    #[must_use]
    pub(crate) fn of_session(self, session: &str) -> Self {
        Self { session: session.to_owned(), ..self }
    }

    /// Turns a request for a permission into plain work, since an approver decides it and nobody is asked.
    #[must_use]
    pub(crate) fn for_approver(self) -> Self {
        match self.signal {
            Signal::Asked(ask) => Self { signal: Signal::ToolStarted(ask.call), ..self },
            _ => self,
        }
    }

    /// Returns the transcript that the report names, if it asks for a permission.
    pub(crate) fn transcript_of_permission(&self) -> Option<&str> {
        self.hook.transcript.as_deref().filter(|_| matches!(&self.signal, Signal::Asked(ask) if ask.is_permission()))
    }

    /// Returns whether the report tells of a failure, or ends its session with no sign that the person did that.
    pub(crate) fn may_follow_a_failure(&self) -> bool {
        self.hook.subagent.is_none()
            && matches!(self.signal, Signal::Ended | Signal::RunCompleted | Signal::Failed(_) | Signal::Limited(..))
    }

    /// Returns whether the report closes whatever came before it in the session: it starts a turn, ends the session or dismisses it.
    pub(crate) fn supersedes_current_state(&self) -> bool {
        let closes = matches!(
            self.signal,
            Signal::Opened | Signal::Prompted | Signal::Closed | Signal::Ended | Signal::Dismissed
        );
        self.hook.subagent.is_none() && (closes || matches!(self.signal, Signal::Stated(..)))
    }

    /// Returns the id that its subagent would have as an agent, if it ends that subagent's own session.
    pub(crate) fn ended_child_id(&self) -> Option<String> {
        let child = self.hook.subagent.as_ref().filter(|_| matches!(self.signal, Signal::Ended | Signal::Closed))?;
        Some([self.host.name(), ":", &child.id].concat())
    }

    /// Returns the report's host.
    pub(crate) fn host(&self) -> Host {
        self.host
    }

    /// Returns the agent's id: the host, a colon, and the host's id for the session.
    pub fn id(&self) -> String {
        [self.own_host.as_deref().unwrap_or(self.host.name()), ":", &self.session].concat()
    }

    /// Returns the host's id for the session.
    pub(crate) fn host_id(&self) -> &str {
        &self.session
    }

    /// Returns the folder that the payload names.
    #[doc(hidden)]
    pub fn cwd(&self) -> Option<&str> {
        self.cwd.as_deref()
    }

    /// Returns the place that the report names.
    pub(crate) fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// Returns the process that the report names.
    #[doc(hidden)]
    pub fn process(&self) -> Option<Process> {
        self.process
    }

    /// Returns whether the report opens a session or a turn. Any other report about a session that has just ended is only late.
    #[doc(hidden)]
    pub fn is_a_start(&self) -> bool {
        match self.signal {
            Signal::Opened | Signal::Prompted | Signal::Working | Signal::Stated(..) => self.hook.subagent.is_none(),
            // A program's own reports are in order.
            Signal::Asked(_) | Signal::TurnEnded(..) => self.host == Host::Custom,
            _ => false,
        }
    }

    /// Returns whether the report begins or ends a turn. A daemon's session may have another client by then.
    #[doc(hidden)]
    pub fn begins_or_ends_a_turn(&self) -> bool {
        self.is_a_start() || matches!(self.signal, Signal::TurnEnded(..) | Signal::WentIdle(_) | Signal::Interrupted(_))
    }

    /// Returns whether the report is no mere step of a turn: it opens a session, a turn or a request, or ends a turn.
    #[doc(hidden)]
    pub fn is_a_turning_point(&self) -> bool {
        let needs_person =
            matches!(self.signal, Signal::Asked(_) | Signal::Notified(_) | Signal::Failed(_) | Signal::Limited(..));
        needs_person || self.signal == Signal::TurnEndedOrFailed || self.begins_or_ends_a_turn()
    }
}
