use std::{borrow::Cow, fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    MessageType, PhaseId, Problem,
    json::{self, Json, Shallow},
    limits::ACTIVITY_CHARS,
    marks::{reveal, trim_blanks},
    mask::mask,
    text::{self, capitalize},
    time,
};

/// One line of the event log, which `Display` writes. Any type is allowed; [`Board::apply`](super::Board::apply) knows which ones matter.
///
/// Its detail, activity and input type are masked however it is made, since git may commit the log.
///
/// ```
/// use mow_core::{Event, Timestamp};
///
/// let event = Event::new("commit_made", Timestamp::UNIX_EPOCH).with_phase(Some(7.into())).with_detail("a1b2c3d");
/// assert_eq!(event.describe(), "Committed (a1b2c3d)");
/// assert_eq!(event.to_string().parse::<Event>()?, event);
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    #[serde(rename = "type")]
    kind: String,
    pub(super) phase: Option<PhaseId>,
    pub(super) detail: String,
    #[serde(serialize_with = "time::optional_iso")]
    pub(super) ts: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) activity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pane: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
}

/// A line as this crate writes it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UsualLine<'a> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    phase: Shallow<'a>,
    detail: String,
    ts: Option<&'a str>,
    input_type: String,
    activity: String,
    agent: String,
    pane: String,
    action: String,
}

fn unless_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn masked(text: String) -> String {
    match mask(&text) {
        Cow::Owned(masked) => masked,
        Cow::Borrowed(_) => text,
    }
}

fn masked_unless_empty(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty()).map(masked)
}

impl Event {
    /// The type that clears a phase's pins by hand, or all pins when it has no phase.
    pub const DISMISS: &str = "dismiss";
    /// The type that clears, by hand, just the pins that have no phase.
    #[doc(hidden)]
    pub const DISMISS_UNPHASED: &str = "dismiss_unphased";
    /// The type that says that one agent works again. It clears that agent's pins alone.
    pub(crate) const AGENT_WORKING: &str = "agent_working";
    /// The type that says that one agent ended its turn. It clears that agent's pins alone.
    pub(crate) const AGENT_IDLE: &str = "agent_idle";
    /// The type that says that one agent exited. It clears that agent's pins alone.
    pub(crate) const AGENT_GONE: &str = "agent_gone";

    /// Returns an event with no phase and no detail.
    pub fn new(kind: &str, ts: Timestamp) -> Self {
        let ts = Some(time::to_millisecond(ts));
        let kind = kind.to_owned();
        Self {
            kind,
            phase: None,
            detail: String::new(),
            ts,
            input_type: None,
            activity: None,
            agent: None,
            pane: None,
            action: None,
        }
    }

    /// Sets the phase.
    #[must_use]
    pub fn with_phase(self, phase: Option<PhaseId>) -> Self {
        Self { phase, ..self }
    }

    /// Sets the time.
    #[must_use]
    pub fn with_ts(self, ts: Timestamp) -> Self {
        Self { ts: Some(time::to_millisecond(ts)), ..self }
    }

    /// Sets the detail.
    #[must_use]
    pub fn with_detail(self, detail: &str) -> Self {
        Self { detail: mask(detail).into_owned(), ..self }
    }

    /// Says what kind of input is needed. Empty text unsets it, here and in the four methods below.
    #[must_use]
    pub fn with_input_type(self, input_type: &str) -> Self {
        Self { input_type: unless_empty(&mask(input_type)), ..self }
    }

    /// Says what the phase's row shows, in at most 40 characters.
    #[must_use]
    pub fn with_activity(self, activity: &str) -> Self {
        Self { activity: unless_empty(text::first_chars(&mask(activity), ACTIVITY_CHARS)), ..self }
    }

    /// Names the agent, so that several in one phase each get their own pin.
    #[must_use]
    pub fn with_agent(self, agent: &str) -> Self {
        Self { agent: unless_empty(agent), ..self }
    }

    /// Notes the agent's tmux pane.
    #[must_use]
    #[doc(hidden)]
    pub fn with_pane(self, pane: &str) -> Self {
        Self { pane: unless_empty(pane), ..self }
    }

    /// Says what a worker does about its blocker. A blocker with the action `pause` is cleared when its phase moves on.
    #[must_use]
    #[doc(hidden)]
    pub fn with_action(self, action: &str) -> Self {
        Self { action: unless_empty(&mask(action)), ..self }
    }

    /// Reads an event as any writer logged it: the phase may be a number, the detail any JSON, the time unreadable.
    ///
    /// # Errors
    ///
    /// When `value` is not an object with a `type`.
    pub(crate) fn from_json(value: &Json) -> Result<Self, Problem> {
        let kind = value.text("type").ok_or_else(|| Problem::new("an event must be a JSON object with a \"type\""))?;
        Ok(Self {
            kind,
            phase: value.get("phase").and_then(PhaseId::from_json),
            detail: value.text("detail").map(masked).unwrap_or_default(),
            ts: value.get("ts").and_then(Json::to_time),
            input_type: value.text("input_type").map(masked),
            activity: value.text("activity").map(masked),
            agent: value.text("agent"),
            pane: value.text("pane"),
            action: value.text("action").map(masked),
        })
    }

    /// Reads one line of the log as any writer logged it: the phase may be a number, the detail any JSON, the time unreadable.
    ///
    /// # Errors
    ///
    /// When the line is not a JSON object with a `type`.
    pub fn parse(line: &str) -> Result<Self, Problem> {
        Self::parse_usual(line).map_or_else(|| Self::from_json(&Json::parse(line)?), Ok)
    }

    /// Reads a line that has only an event's own keys. Every command reads the whole log, so this builds no JSON value.
    pub(super) fn parse_usual(line: &str) -> Option<Self> {
        if !line.starts_with('{') {
            return None;
        }
        let usual = serde_json::from_str::<UsualLine>(line).ok().filter(|usual| !usual.kind.is_empty())?;
        let phase = match usual.phase {
            Shallow::Null => None,
            Shallow::Text(text) => text.parse().ok(),
            Shallow::Number(number) if f64::from(number as u32) == number => Some(PhaseId::from(number as u32)),
            _ => return None,
        };
        Some(Self {
            kind: usual.kind,
            phase,
            detail: masked(usual.detail),
            ts: usual.ts.and_then(time::parse),
            input_type: masked_unless_empty(usual.input_type),
            activity: masked_unless_empty(usual.activity),
            agent: unless_empty(&usual.agent),
            pane: unless_empty(&usual.pane),
            action: masked_unless_empty(usual.action),
        })
    }

    /// Returns the event as the log holds it.
    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        Json::of(self)
    }

    /// Returns the type, as written.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Returns the message type that has this event's name, in any letter case.
    #[doc(hidden)]
    pub fn message_type(&self) -> Option<MessageType> {
        MessageType::named(&self.kind).or_else(|| MessageType::named(&self.kind.trim().to_ascii_lowercase()))
    }

    /// Returns the phase.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }

    /// Returns the detail, as written.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Returns when the event happened, if that can be read.
    pub fn ts(&self) -> Option<Timestamp> {
        self.ts
    }

    /// Returns the agent that the event is about.
    #[doc(hidden)]
    pub fn agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    /// That agent's tmux pane.
    #[doc(hidden)]
    pub fn pane(&self) -> Option<&str> {
        self.pane.as_deref()
    }

    /// Returns what the worker does about its blocker, if the event says so.
    pub(crate) fn action(&self) -> Option<&str> {
        self.action.as_deref()
    }

    /// Returns what kind of input is needed, if the event says so.
    #[doc(hidden)]
    pub fn input_type(&self) -> Option<&str> {
        self.input_type.as_deref()
    }

    /// Returns the detail without a leading `Phase 7:` that repeats the event's own phase.
    #[doc(hidden)]
    pub fn short_detail(&self) -> &str {
        without_phase(&self.detail, self.phase())
    }

    /// Returns what happened, in words: `Committed (a1b2c3d)`.
    #[doc(hidden)]
    pub fn describe(&self) -> String {
        let detail = self.short_detail();
        // A detail with spaces is already a phrase, such as a message's summary. A bare id needs a verb.
        let phrase = |start: &str, end: &str| match detail {
            "" => [start.trim_end(), end].concat(),
            _ if detail.contains(' ') => detail.to_owned(),
            _ => [start, detail, end].concat(),
        };
        let headed =
            |heading: &str| if detail.is_empty() { heading.to_owned() } else { format!("{heading}: {detail}") };
        match self.message_type() {
            Some(MessageType::PlanStarted) => phrase("Executing ", ""),
            Some(MessageType::PlanCreated) => phrase("Planned ", ""),
            Some(MessageType::PlanComplete) => phrase("Plan ", " complete"),
            Some(MessageType::TaskClaimed) if detail.starts_with(char::is_alphabetic) => detail.to_owned(),
            Some(MessageType::TaskClaimed) => phrase("Task ", ""),
            Some(MessageType::TaskComplete) => phrase("Task ", " complete"),
            Some(MessageType::CommitMade) if detail.is_empty() => "Committed".to_owned(),
            Some(MessageType::CommitMade) => {
                ["Committed (", detail.strip_prefix("commit ").unwrap_or(detail), ")"].concat()
            }
            Some(MessageType::PhaseComplete) if matches!(&*text::words(detail), "" | "complete" | "phase complete") => {
                "Complete".to_owned()
            }
            Some(MessageType::PhaseComplete) => format!("Complete ({detail})"),
            Some(MessageType::InputNeeded) => reveal(&headed("Input needed")).into_owned(),
            Some(MessageType::Error) => headed("Error"),
            Some(MessageType::Blocker) => headed("Blocked"),
            Some(MessageType::Ack) => headed("Ack"),
            Some(MessageType::StageTransition | MessageType::StateChange) if !detail.is_empty() => detail.to_owned(),
            _ => match self.kind() {
                Self::DISMISS | Self::DISMISS_UNPHASED => "Pins dismissed".to_owned(),
                Self::AGENT_WORKING => headed("Working"),
                Self::AGENT_IDLE => "idle, your turn".to_owned(),
                Self::AGENT_GONE => "Agent exited".to_owned(),
                other => headed(other),
            },
        }
    }

    /// Returns what the phase is doing after this event: the event's own `activity`, or one derived from its type.
    #[doc(hidden)]
    pub fn activity(&self) -> String {
        let detail = self.short_detail();
        let mut activity = match (&self.activity, self.message_type()) {
            (Some(own), _) => own.clone(),
            (_, Some(MessageType::InputNeeded)) => "Awaiting input".to_owned(),
            (_, Some(MessageType::Error)) => "Error".to_owned(),
            (_, Some(MessageType::Blocker)) => "Blocked".to_owned(),
            (_, Some(MessageType::StageTransition)) if !detail.is_empty() => {
                capitalize(detail.rsplit(['>', '→']).next().unwrap_or(detail).trim())
            }
            (_, None) if !detail.is_empty() => detail.to_owned(),
            _ => self.describe(),
        };
        activity.truncate(text::first_chars(&activity, ACTIVITY_CHARS).len());
        activity
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&json::to_string(self))
    }
}

impl FromStr for Event {
    type Err = Problem;

    fn from_str(line: &str) -> Result<Self, Problem> {
        Self::parse(line)
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::checked(deserializer, Self::from_json)
    }
}

pub(super) fn without_phase<'a>(detail: &'a str, phase: Option<&PhaseId>) -> &'a str {
    let repeated = || {
        let rest = text::strip_prefix_ci(detail, "phase ")?;
        let (id, rest) = rest.split_once(':')?;
        (!id.trim().contains(' ') && id.parse().ok().as_ref() == Some(phase?)).then_some(rest)
    };
    trim_blanks(repeated().unwrap_or(detail))
}
