//! What an alert can be about, and how it is known again on the next board.

use jiff::Timestamp;

use super::Alert;
use crate::{
    PhaseId, Pin, PinKind,
    board::Identity,
    dashboard::{Attention, AttentionKind},
    fleet::{Agent, Request, State},
    text::stable_hash,
};

#[derive(Clone, Copy)]
pub(super) enum Cause<'a> {
    /// A pin in a project's log. One that an agent's own request stands for is not shown.
    Pin {
        pin: &'a Pin,
        is_shown: bool,
    },
    Request(&'a Agent, &'a Request),
    /// An agent that has failed, finished a turn or stalled.
    Turn(&'a Agent),
    Attention(&'a Attention),
}

/// The identity of a cause. Its text is no part of it, so a request in the same words is a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Pin(Identity),
    /// `agent` is a hash of the agent's id. With no serial, only the status file told of the request.
    Request {
        agent: u64,
        serial: Option<u32>,
        since: Timestamp,
    },
    Turn {
        agent: u64,
        state: State,
        since: Timestamp,
    },
    Verification(PhaseId),
    Stall(PhaseId, Option<Timestamp>),
}

impl<'a> Cause<'a> {
    pub(super) fn of_agents(agents: &'a [Agent]) -> impl Iterator<Item = Self> {
        agents.iter().flat_map(|agent| {
            let requests = agent.requests().iter().map(move |request| Self::Request(agent, request));
            let has_stopped = matches!(agent.state(), State::Failed | State::Idle | State::Stalled);
            requests.chain(has_stopped.then_some(Self::Turn(agent)))
        })
    }

    pub(super) fn key(self) -> Key {
        let hash = |agent: &Agent| stable_hash(agent.id().as_bytes());
        match self {
            Self::Pin { pin, .. } => Key::Pin(pin.identity()),
            Self::Request(agent, request) => {
                Key::Request { agent: hash(agent), serial: request.serial, since: request.since() }
            }
            Self::Turn(agent) => Key::Turn { agent: hash(agent), state: agent.state(), since: agent.since() },
            Self::Attention(it) if it.kind() == AttentionKind::Verification => Key::Verification(it.phase().clone()),
            Self::Attention(it) => Key::Stall(it.phase().clone(), it.since()),
        }
    }

    /// The kind of alert that it raises.
    pub(super) fn state(self) -> State {
        match self {
            Self::Pin { pin, .. } if pin.kind() == PinKind::InputNeeded => State::Waiting,
            Self::Pin { .. } => State::Failed,
            Self::Request(agent, _) | Self::Turn(agent) => agent.state(),
            Self::Attention(it) if it.kind() == AttentionKind::Verification => State::Waiting,
            Self::Attention(_) => State::Stalled,
        }
    }

    pub(super) fn since(self) -> Option<Timestamp> {
        match self {
            Self::Pin { pin, .. } => pin.ts(),
            Self::Request(_, request) => Some(request.since()),
            Self::Turn(agent) => Some(agent.since()),
            Self::Attention(it) => it.since(),
        }
    }

    /// Whether the person does not know of it already.
    pub(super) fn is_news(self) -> bool {
        match self {
            Self::Pin { is_shown, .. } => is_shown,
            Self::Turn(agent) => agent.alert_from.is_some(),
            Self::Request(..) | Self::Attention(_) => true,
        }
    }

    /// When the hold on its alert ends.
    pub(super) fn alert_from(self) -> Option<Timestamp> {
        match self {
            Self::Request(_, request) => Some(request.alert_from),
            Self::Turn(agent) => agent.alert_from,
            Self::Pin { .. } | Self::Attention(_) => None,
        }
    }

    pub(super) fn alert(self) -> Alert {
        let (headline, detail, phase) = match self {
            Self::Pin { pin, .. } => (pin.headline(), pin.short_detail(), pin.phase().cloned()),
            Self::Request(agent, request) => (agent.headline(), request.detail(), Some(agent.row())),
            Self::Turn(agent) => (agent.headline(), agent.detail(), Some(agent.row())),
            Self::Attention(it) => (it.headline(), it.detail(), Some(it.phase().clone())),
        };
        let (pin, agent) = match self {
            Self::Pin { pin, .. } => (Some(pin.clone()), None),
            Self::Request(agent, request) => (Some(Pin::of_request(agent, request)), Some(agent.clone())),
            Self::Turn(agent) => (None, Some(agent.clone())),
            Self::Attention(_) => (None, None),
        };
        Alert { state: self.state(), headline, detail: detail.to_owned(), since: self.since(), phase, pin, agent }
    }
}
