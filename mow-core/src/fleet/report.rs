//! One piece of news about a session, in words that no longer depend on its host.

use std::{borrow::Borrow, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Call, Host, Pane, Place, Process, RequestKind, Session, State, call};
use crate::{Percent, PhaseId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subagent {
    pub(crate) id: String,
    pub(crate) name: String,
}

/// A request, as a host announces it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ask {
    pub(crate) kind: RequestKind,
    pub(crate) detail: String,
    pub(crate) call: Call,
    /// The host's id for the request, where it tells of the answer by one.
    pub(crate) id: Option<String>,
    /// The agent goes on, or ends its turn, and the next prompt is the answer.
    pub(crate) lingers: bool,
}

impl Ask {
    pub(crate) fn new(kind: RequestKind, detail: &str, call: Call) -> Self {
        Self { kind, detail: call::detail(detail), call, id: None, lingers: false }
    }

    pub(crate) fn permission(call: Call) -> Self {
        Self::new(RequestKind::Permission, &call.describe(), call)
    }

    pub(crate) fn question(call: Call) -> Self {
        let question = if call.subject.is_empty() { "The agent has a question" } else { &call.subject }.to_owned();
        Self::new(RequestKind::Question, &question, call)
    }

    pub(crate) fn plan(call: Call) -> Self {
        Self::new(RequestKind::Plan, "Approve the plan", Call { print: None, ..call })
    }
}

/// What still runs when a turn ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Background {
    pub(crate) subagents: Vec<Subagent>,
    pub(crate) shells: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Opened,
    Prompted,
    /// It is at work, which says nothing of its requests.
    Working,
    ToolStarted(Call),
    /// With how long the tool itself ran.
    ToolFinished(Call, Option<Duration>),
    /// These calls are over, whether they ran or not.
    CallsSettled(Vec<Call>),
    Asked(Ask),
    /// The host says that the agent waits. It may be late news of a request that is known already.
    Notified(Ask),
    /// The request with this id is answered; with no id, each that is about no tool.
    Answered {
        id: Option<String>,
        approved: Option<bool>,
    },
    /// With the last message, and what still runs if the host tells.
    TurnEnded(String, Option<Background>),
    /// The turn is over, and a witness may yet show that it failed.
    TurnEndedInDoubt,
    /// It is not at work. That ends a turn, with this message, only if one is running.
    Rested(String),
    /// The host reminds the person that it is their turn.
    Reminded,
    Interrupted {
        refused: bool,
    },
    Failed(String),
    SubagentStarted,
    SubagentEnded,
    Ended,
    /// Only what comes with it is news.
    Noted,
    Dismissed,
    /// A program says where it stands.
    Stated(State, String),
}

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
    pub(crate) session: String,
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
    /// Its process serves other sessions too, and is not the one in its terminal.
    pub(crate) shared: bool,
    pub(crate) transcript: Option<String>,
    pub(crate) context: Option<Percent>,
    pub(crate) cost: Option<f64>,
}

impl Report {
    pub(crate) fn new(host: Host, session: &str, signal: Signal) -> Self {
        Self {
            host,
            session: call::name(session),
            has_short_id: false,
            signal,
            subagent: None,
            cwd: None,
            name: None,
            place: None,
            phase: None,
            process: None,
            pane: None,
            shared: false,
            transcript: None,
            context: None,
            cost: None,
        }
    }

    /// Says where a program of your own stands. `id` is any text that stays the same for it.
    pub fn custom(id: &str, state: State) -> Self {
        Self::new(Host::Custom, id, Signal::Stated(state, String::new()))
    }

    /// Takes a session off the board.
    pub fn ended(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Ended)
    }

    /// Clears a session's requests and its failure.
    pub fn dismissed(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Dismissed)
    }

    /// Changes no state, and only carries what is added to it.
    pub fn note(host: Host, session: &str) -> Self {
        Self::new(host, session, Signal::Noted)
    }

    /// Says what a [`custom`](Self::custom) agent asks or does. It is masked, and cut to 300 characters.
    #[must_use]
    pub fn with_detail(mut self, text: &str) -> Self {
        if let Signal::Stated(_, detail) = &mut self.signal {
            *detail = call::detail(text);
        }
        self
    }

    /// Gives the name that the person chose. Empty text is none.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(call::name(&call::detail(name))).filter(|name| !name.is_empty()), ..self }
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
        Self { process, shared: false, ..self }
    }

    /// Names a process that runs it among other sessions, while another holds its terminal.
    #[must_use]
    pub fn with_shared_process(self, process: Process) -> Self {
        Self { process: Some(process), pane: None, shared: true, ..self }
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

    /// Finds its session among the `known`, where its host gave only the start of the id. They are asked for only then.
    #[must_use]
    pub fn among<S: Borrow<Session>, I: IntoIterator<Item = S>>(mut self, known: impl FnOnce() -> I) -> Self {
        let is_its = |known: &S| known.borrow().host == self.host && known.borrow().session.starts_with(&self.session);
        if let Some(own) = self.has_short_id.then(|| known().into_iter().find(is_its)).flatten() {
            (self.session, self.has_short_id) = (own.borrow().session.clone(), false);
        }
        self
    }

    /// Its host.
    pub fn host(&self) -> Host {
        self.host
    }

    /// The agent's id: the host, a colon, and the host's id for the session.
    pub fn id(&self) -> String {
        [self.host.name(), ":", &self.session].concat()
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
        self.subagent.is_none()
            && matches!(self.signal, Signal::Opened | Signal::Prompted | Signal::Working | Signal::Stated(..))
    }
}
