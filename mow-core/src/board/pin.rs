use jiff::Timestamp;

use super::event::{Event, without_phase};
use crate::{MessageType, PhaseId, json::Json};

/// Why a pin asks for attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PinKind {
    /// A worker waits for an answer.
    InputNeeded,
    /// Something failed.
    Error,
    /// Something stands in a worker's way. It stays pinned until the phase completes.
    Blocker,
}

impl PinKind {
    /// The type of the event that raises it.
    pub fn name(self) -> &'static str {
        match self {
            Self::InputNeeded => MessageType::InputNeeded.name(),
            Self::Error => MessageType::Error.name(),
            Self::Blocker => MessageType::Blocker.name(),
        }
    }

    /// The pin that a message of this type raises, if any.
    pub fn of(kind: MessageType) -> Option<Self> {
        match kind {
            MessageType::InputNeeded => Some(Self::InputNeeded),
            MessageType::Error => Some(Self::Error),
            MessageType::Blocker => Some(Self::Blocker),
            _ => None,
        }
    }
}

/// An alert that stays on the board until it is dismissed.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    kind: PinKind,
    /// The latest event that raised it, with the time of the first.
    event: Event,
    /// The worker went on past this blocker.
    pub(super) skipped: bool,
}

impl Pin {
    /// The pin that `event` raises, if any.
    pub fn from_event(event: &Event) -> Option<Self> {
        Some(Self { kind: PinKind::of(event.message_type()?)?, event: event.clone(), skipped: false })
    }

    /// Reads an entry of `pinned`. One of an unknown type waits for input, so that it is not lost.
    pub fn from_json(value: &Json) -> Option<Self> {
        let Json::Object(_) = value else { return None };
        let read = |value: &Json| Self::from_event(&Event::from_json(value).ok()?);
        let pin = read(value).or_else(|| {
            let mut retyped = value.clone();
            retyped.set("type", Some(PinKind::InputNeeded.name()));
            read(&retyped)
        })?;
        Some(Self { skipped: pin.kind == PinKind::Blocker && value.get("skipped") == Some(&Json::Bool(true)), ..pin })
    }

    /// The pin as an entry of `pinned`.
    pub fn to_json(&self) -> Json {
        let mut value = Json::object([
            ("phase", self.phase().into()),
            ("type", self.kind.name().into()),
            ("input_type", self.input_type().into()),
            ("ts", self.ts().into()),
            ("detail", self.detail().into()),
        ]);
        value.set("activity", self.event.activity.as_deref());
        value.set("agent", self.agent());
        value.set("pane", self.pane());
        value.set("skipped", self.skipped.then_some(true));
        value
    }

    /// Takes a repeat's news, and keeps the first time.
    pub(super) fn update(&mut self, repeat: Self) {
        let first = self.ts();
        *self = repeat;
        if let Some(first) = first {
            self.event = self.event.clone().with_ts(first);
        }
    }

    /// Why it asks for attention.
    pub fn kind(&self) -> PinKind {
        self.kind
    }

    /// Its phase.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.event.phase()
    }

    /// What kind of input is needed; the detail when the event did not say. `None` for errors and blockers.
    pub fn input_type(&self) -> Option<&str> {
        let given = self.event.input_type.as_deref().unwrap_or(self.detail());
        (self.kind == PinKind::InputNeeded && !given.is_empty()).then_some(given)
    }

    /// When it was first raised.
    pub fn ts(&self) -> Option<Timestamp> {
        self.event.ts()
    }

    /// What is asked, or what went wrong.
    pub fn detail(&self) -> &str {
        self.event.detail()
    }

    /// The detail without a leading `Phase 7:` that repeats the pin's own phase.
    pub fn short_detail(&self) -> &str {
        without_phase(self.detail(), self.phase())
    }

    /// The agent that raised it.
    pub fn agent(&self) -> Option<&str> {
        self.event.agent()
    }

    /// That agent's tmux pane.
    pub fn pane(&self) -> Option<&str> {
        self.event.pane.as_deref()
    }

    /// Whether the worker is still held up. It is not once it has gone on past a blocker.
    pub fn holds_up(&self) -> bool {
        !self.skipped
    }

    pub(crate) fn activity(&self) -> String {
        self.event.activity()
    }
}
