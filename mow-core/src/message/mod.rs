//! The JSON messages that workers send to the orchestrator, schema v2.

mod describe;
mod field;
mod kind;
mod schema;
mod validate;

use std::{fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};

pub use kind::{Body, INPUT_TYPES, MessageType};
pub use schema::json_schema;
pub use validate::{MessageError, MessageWarning, Strictness, Verdict, validate};

use crate::{
    PhaseId,
    json::{self, Json, Object},
    limits::ACTIVITY_CHARS,
    mask::mask,
    text,
};

const VERSION: u32 = 2;

/// The fields that every message has, which no other field may replace.
#[doc(hidden)]
pub const ENVELOPE: &[&str] = &["v", "type", "ts"];

/// A message of a known type. `Display` writes its JSON, with unknown fields kept in order.
///
/// ```
/// use mow_core::{Message, MessageType, Timestamp};
///
/// let message = Message::plan_started(Timestamp::UNIX_EPOCH, &7.into(), "07-03").with("worker", "w1");
/// let json = r#"{"v":2,"type":"plan_started","ts":"1970-01-01T00:00:00.000Z","phase":"7","plan":"07-03","worker":"w1"}"#;
/// assert_eq!(message.to_string(), json);
///
/// let read = Message::parse(json)?;
/// assert_eq!(read.kind(), MessageType::PlanStarted);
/// assert_eq!(read.activity(), "Executing 07-03");
/// # Ok::<(), mow_core::message::MessageError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Message {
    #[serde(skip)]
    kind: MessageType,
    fields: Object,
}

impl Message {
    fn envelope(kind: MessageType, now: Timestamp) -> Self {
        let values = [VERSION.into(), kind.name().into(), now.into()];
        Self { kind, fields: ENVELOPE.iter().map(|name| (*name).to_owned()).zip(values).collect() }
    }

    /// Builds a message from fields that are known only at run time, as [`with`](Self::with) adds them.
    ///
    /// # Errors
    ///
    /// When the message would be past a limit or lacks a field that `strictness` requires.
    #[doc(hidden)]
    pub fn compose(
        kind: MessageType,
        now: Timestamp,
        fields: impl IntoIterator<Item = (String, Json)>,
        strictness: Strictness,
    ) -> Result<Self, MessageError> {
        let message =
            fields.into_iter().fold(Self::envelope(kind, now), |message, (name, value)| message.with(&name, value));
        validate(&message.to_string(), strictness).kind()?;
        Ok(message)
    }

    /// Sets a field. A `null` and the [envelope](ENVELOPE) are ignored, and `activity` is cut to 40 characters.
    /// It is masked before that, since the cut could hide what gives a secret away.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Json>) -> Self {
        let value = match value.into() {
            Json::Null => return self,
            _ if ENVELOPE.contains(&name) => return self,
            value if name == "activity" => text::first_chars(&mask(&value.to_text()), ACTIVITY_CHARS).into(),
            value => value,
        };
        self.fields.insert(name.to_owned(), value);
        self
    }

    /// Reads a message with the [standard](Strictness::Standard) check. [`parse_with`](Self::parse_with) can ask for the strict one.
    ///
    /// # Errors
    ///
    /// When [`validate`] finds it invalid.
    pub fn parse(text: &str) -> Result<Self, MessageError> {
        Self::parse_with(text, Strictness::Standard)
    }

    /// Reads a message.
    ///
    /// # Errors
    ///
    /// When [`validate`] finds it invalid.
    pub fn parse_with(text: &str, strictness: Strictness) -> Result<Self, MessageError> {
        let kind = validate(text, strictness).kind()?;
        match Json::parse(text).map_err(MessageError::InvalidJson)? {
            Json::Object(fields) => Ok(Self { kind, fields }),
            _ => Err(MessageError::NotAnObject),
        }
    }

    /// Returns what the message reports.
    pub fn kind(&self) -> MessageType {
        self.kind
    }

    /// Any field, the envelope's included.
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.fields.get(name)
    }

    /// Returns the phase that the message is about.
    pub fn phase(&self) -> Option<PhaseId> {
        PhaseId::from_json(self.get("phase")?)
    }

    /// Returns when the message was sent.
    pub fn ts(&self) -> Option<Timestamp> {
        Json::to_time(self.get("ts")?)
    }

    /// Returns what is odd about the message, though it can be used.
    pub fn warnings(&self) -> Vec<MessageWarning> {
        validate(&self.to_string(), Strictness::Lenient).warnings().to_vec()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&json::to_string(self))
    }
}

impl FromStr for Message {
    type Err = MessageError;

    fn from_str(text: &str) -> Result<Self, MessageError> {
        Self::parse(text)
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::checked(deserializer, |value| value.to_string().parse())
    }
}

#[derive(Serialize)]
struct Refusal {
    valid: bool,
    error: String,
    warnings: Json,
}

/// Returns the reply of `mow message parse`: `valid` and the message's fields, or `valid`, `error` and `warnings`.
///
/// A message's own `valid` and `warnings` are left out, so that they cannot pass for the verdict.
#[doc(hidden)]
pub fn report(text: &str, strictness: Strictness) -> Json {
    let warnings: Json = validate(text, strictness).warnings().iter().map(ToString::to_string).collect();
    match Message::parse_with(text, strictness) {
        Ok(message) => {
            let own = message.fields.into_iter().filter(|(name, _)| name != "valid" && name != "warnings");
            let mut reply = Json::Object([("valid".to_owned(), true.into())].into_iter().chain(own).collect());
            reply.set("warnings", (!warnings.items().is_empty()).then_some(warnings));
            reply
        }
        Err(error) => Json::of(&Refusal { valid: false, error: error.to_string(), warnings }),
    }
}
