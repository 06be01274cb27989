use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::event::{Event, without_phase};
use crate::{
    MessageType, PhaseId,
    json::{self, Json},
    marks::reveal,
    time,
};

/// The action of a blocker whose worker waits for an answer.
pub(super) const PAUSE: &str = "pause";

/// Why a pin asks for attention.
///
/// ```
/// use mow_core::{Event, Pin, PinKind, Timestamp};
///
/// // Only an event that needs a person becomes a pin.
/// let kind = |event: &str| Pin::from_event(&Event::new(event, Timestamp::UNIX_EPOCH)).map(|pin| pin.kind());
/// assert_eq!([kind("input_needed"), kind("commit_made")], [Some(PinKind::InputNeeded), None]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PinKind {
    /// A worker waits for an answer.
    InputNeeded,
    /// Something failed.
    Error,
    /// Something stands in a worker's way. It stays pinned until the phase completes, unless its worker paused for it and has moved on.
    Blocker,
}

impl PinKind {
    /// Returns the type of the event that raises it.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::InputNeeded => MessageType::InputNeeded.name(),
            Self::Error => MessageType::Error.name(),
            Self::Blocker => MessageType::Blocker.name(),
        }
    }

    /// Returns the pin that a message of this type raises, if any.
    pub(crate) fn of(kind: MessageType) -> Option<Self> {
        match kind {
            MessageType::InputNeeded => Some(Self::InputNeeded),
            MessageType::Error => Some(Self::Error),
            MessageType::Blocker => Some(Self::Blocker),
            _ => None,
        }
    }
}

/// An alert that stays on the board until it is dismissed.
///
/// ```
/// use mow_core::{Pin, PinKind};
///
/// let pin: Pin = serde_json::from_str(r#"{"type": "error", "phase": 8, "detail": "Build failed"}"#)?;
/// assert_eq!((pin.kind(), pin.detail()), (PinKind::Error, "Build failed"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pin {
    kind: PinKind,
    /// The latest event that raised it, with the time of the first.
    event: Event,
    /// The worker went on past this blocker.
    pub(super) skipped: bool,
}

impl Pin {
    /// Returns the pin that `event` raises, if any.
    pub fn from_event(event: &Event) -> Option<Self> {
        let (kind, mut event) = (PinKind::of(event.message_type()?)?, event.clone());
        if kind == PinKind::InputNeeded {
            event.detail = reveal(&event.detail).into_owned();
        }
        Some(Self { kind, event, skipped: false })
    }

    pub(super) fn with_phase(self, phase: Option<PhaseId>) -> Self {
        Self { event: self.event.with_phase(phase), ..self }
    }

    /// Reads an entry of `pinned`. One of an unknown type waits for input, so that it is not lost.
    #[doc(hidden)]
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

    /// Returns the pin as an entry of `pinned`.
    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        Json::of(self)
    }

    fn entry(&self) -> Entry<'_> {
        Entry {
            phase: self.phase(),
            kind: self.kind.name(),
            input_type: self.input_type(),
            ts: self.ts(),
            detail: self.detail(),
            activity: self.event.activity.as_deref(),
            agent: self.agent(),
            pane: self.pane(),
            action: self.event.action(),
            skipped: self.skipped,
        }
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity {
            phase: self.phase().cloned(),
            kind: self.kind,
            agent: self.agent().map(str::to_owned),
            ts: self.ts(),
        }
    }

    /// Takes a repeat's news, and keeps the first time.
    pub(super) fn update(&mut self, repeat: Self) {
        let first = self.ts();
        *self = repeat;
        if let Some(first) = first {
            self.event = self.event.clone().with_ts(first);
        }
    }

    /// Returns why the pin asks for attention.
    pub fn kind(&self) -> PinKind {
        self.kind
    }

    /// Returns the pin's phase.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.event.phase()
    }

    /// Returns what kind of input is needed; the detail when the event did not say. `None` for errors and blockers.
    #[doc(hidden)]
    pub fn input_type(&self) -> Option<&str> {
        let given = self.event.input_type().unwrap_or(self.detail());
        (self.kind == PinKind::InputNeeded && !given.is_empty()).then_some(given)
    }

    /// Returns when the pin was first raised.
    pub fn ts(&self) -> Option<Timestamp> {
        self.event.ts()
    }

    /// Returns what is asked, or what went wrong.
    pub fn detail(&self) -> &str {
        self.event.detail()
    }

    /// Returns the detail without a leading `Phase 7:` that repeats the pin's own phase.
    #[doc(hidden)]
    pub fn short_detail(&self) -> &str {
        without_phase(self.detail(), self.phase())
    }

    /// Returns the agent that raised it.
    #[doc(hidden)]
    pub fn agent(&self) -> Option<&str> {
        self.event.agent()
    }

    /// That agent's tmux pane.
    #[doc(hidden)]
    pub fn pane(&self) -> Option<&str> {
        self.event.pane()
    }

    /// Returns the pin in a few words, such as `Phase 7 needs input`.
    pub fn headline(&self) -> String {
        let who = self.phase().map_or("An agent".to_owned(), PhaseId::label);
        match self.kind {
            PinKind::InputNeeded => format!("{who} needs input"),
            PinKind::Error => format!("{who} has an error"),
            PinKind::Blocker => format!("{who} is blocked"),
        }
    }

    /// Returns whether the worker is still held up. It is not once it has gone on past a blocker.
    pub fn holds_up(&self) -> bool {
        !self.skipped
    }

    /// Returns whether the pin is a blocker whose worker waits for an answer, and so cannot go on past it.
    pub(super) fn pauses(&self) -> bool {
        self.kind == PinKind::Blocker && self.event.action().is_some_and(|it| it.trim().eq_ignore_ascii_case(PAUSE))
    }

    pub(crate) fn activity(&self) -> String {
        self.event.activity()
    }
}

/// What stays the same about a pin, however often it is repeated, saved and read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity {
    phase: Option<PhaseId>,
    kind: PinKind,
    agent: Option<String>,
    ts: Option<Timestamp>,
}

impl Identity {
    /// Its parts as text that stays the same from release to release.
    pub(crate) fn describe(&self) -> String {
        let phase = self.phase.as_ref().map_or(String::new(), PhaseId::to_string);
        let time = self.ts.map_or(0, Timestamp::as_millisecond);
        format!("{phase} {} {} {time}", self.kind.name(), self.agent.as_deref().unwrap_or_default())
    }
}

/// An entry of `pinned`.
#[derive(PartialEq, Serialize)]
struct Entry<'a> {
    phase: Option<&'a PhaseId>,
    #[serde(rename = "type")]
    kind: &'static str,
    input_type: Option<&'a str>,
    #[serde(serialize_with = "time::optional_iso")]
    ts: Option<Timestamp>,
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    activity: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pane: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
}

impl PartialEq for Pin {
    fn eq(&self, other: &Self) -> bool {
        self.entry() == other.entry()
    }
}

impl Serialize for Pin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entry().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::checked(deserializer, |value| {
            let is_pin = |_: &Self| Event::from_json(value).is_ok_and(|event| Self::from_event(&event).is_some());
            Self::from_json(value).filter(is_pin).ok_or("a pin's type must be input_needed, error or blocker")
        })
    }
}
