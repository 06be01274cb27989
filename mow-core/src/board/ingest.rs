//! A worker's message as the event that the dashboard logs.

use jiff::Timestamp;

use super::{Event, PinKind, pin::PAUSE};
use crate::{
    Message, MessageType, Problem,
    json::Json,
    message::{MessageError, Strictness, validate},
};

impl Message {
    /// Reads a message that is to be logged. An alert is never refused for a missing field; for any other
    /// message `strictness` is asked.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`parse_with`](Self::parse_with).
    #[doc(hidden)]
    pub fn ingest(text: &str, strictness: impl FnOnce() -> Strictness) -> Result<Self, MessageError> {
        let is_alert = PinKind::of(validate(text, Strictness::Lenient).kind()?).is_some();
        Self::parse_with(text, if is_alert { Strictness::Lenient } else { strictness() })
    }

    /// Returns what the worker is doing, in at most 40 characters: its own `activity`, or one derived from the type.
    pub fn activity(&self) -> String {
        self.bare_event(Timestamp::UNIX_EPOCH).activity()
    }

    /// Returns the event that logs this message, received at `now`.
    pub fn to_event(&self, now: Timestamp) -> Event {
        let event = self.bare_event(now);
        let activity = event.activity();
        event.with_activity(&activity)
    }

    fn bare_event(&self, now: Timestamp) -> Event {
        let pair = |first, second| Some(format!("{} {}", self.text(first)?, self.text(second)?));
        let detail = match self.kind() {
            MessageType::PlanStarted | MessageType::PlanCreated | MessageType::PlanComplete => self.text("plan"),
            MessageType::PhaseComplete => self.text("total_duration_min").map(|minutes| minutes + "m"),
            MessageType::TaskClaimed | MessageType::TaskComplete => self.text("task"),
            MessageType::CommitMade => self.text("commit_hash"),
            MessageType::StageTransition => self.text("to_stage"),
            MessageType::StateChange => pair("plan", "to_state"),
            MessageType::InputNeeded => self.text("detail").or_else(|| self.text("input_type")),
            MessageType::Error => self.text("error"),
            MessageType::Blocker => self.text("blocker"),
            MessageType::Ack => pair("ref_type", "ref_plan").or_else(|| self.text("ref_type")),
        };
        let field = |name| self.text(name).unwrap_or_default();
        // A pin with no words would tell the person nothing.
        let words_of_pin = || self.text("activity").filter(|_| PinKind::of(self.kind()).is_some());
        let detail = detail.or_else(|| self.text("detail")).or_else(words_of_pin);
        Event::new(self.kind().name(), now)
            .with_phase(self.phase())
            .with_detail(&detail.unwrap_or_default())
            .with_input_type(&field("input_type"))
            .with_activity(&field("activity"))
            .with_agent(&field("agent"))
            .with_action(&self.action_of_blocker())
    }

    fn has_fields_that_events_lack(&self) -> bool {
        let is_its_own = |field: &&str| !["phase", "detail", "input_type", "action"].contains(field);
        self.kind()
            .required_fields()
            .iter()
            .copied()
            .filter(is_its_own)
            .chain(["v"])
            .any(|field| self.get(field).is_some())
    }

    /// A worker that names no action waits for its answer.
    fn action_of_blocker(&self) -> String {
        if self.kind() != MessageType::Blocker {
            return String::new();
        }
        self.text("action").unwrap_or_else(|| PAUSE.to_owned())
    }
}

impl Event {
    /// Reads the JSON of an event, of a message, or of a string that holds either.
    /// A message becomes the event that logs it, with the message's own time.
    ///
    /// # Errors
    ///
    /// When the JSON is not an object with a `type`.
    #[doc(hidden)]
    pub fn parse_event_or_message(text: &str) -> Result<Self, Problem> {
        if let Some(event) = Self::parse_usual(text) {
            return Ok(event);
        }
        let value = Json::parse(text)?;
        if let Some(inner) = value.as_str() {
            return Self::parse_event_or_message(inner);
        }
        match Message::parse_with(text, Strictness::Lenient) {
            Ok(message) if message.has_fields_that_events_lack() => {
                let mut event =
                    message.to_event(Timestamp::UNIX_EPOCH).with_pane(&value.text("pane").unwrap_or_default());
                event.ts = message.ts();
                Ok(event)
            }
            _ => Self::from_json(&value),
        }
    }
}
