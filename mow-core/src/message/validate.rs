//! Checks a message's text in one pass, without building the message.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};

use super::{
    INPUT_TYPES, MessageType, VERSION,
    field::{FieldType, excerpt},
};
use crate::{
    Problem,
    json::{self, Json, Shallow},
    limits,
    text::shorten,
};

const ADVISED_BYTES: usize = 1024;

/// Whether a missing required field is an error or a warning.
///
/// ```
/// use mow_core::message::{Strictness, validate};
///
/// // This message lacks the fields that its type requires.
/// let incomplete = r#"{"v": 2, "type": "commit_made", "ts": "2026-02-20T10:05:00Z", "phase": "7"}"#;
/// let error = validate(incomplete, Strictness::Strict).kind().unwrap_err();
/// assert!(error.to_string().contains("hash"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// A missing field is always an error.
    Strict,
    /// A missing field is a warning if the message still says what happened, and otherwise an error.
    ///
    /// It says so if it names its phase and has a `detail` or an `activity`, or if it is the `ack` of a cancel.
    /// Mowism's worker prompt sends such messages.
    #[default]
    Standard,
    /// A missing field is always a warning.
    Lenient,
}

/// Why a message is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// The text is not JSON, or nests too deeply.
    #[error("{}", .0.reason())]
    InvalidJson(Problem),
    /// The text is JSON, but not an object.
    #[error("A message must be a JSON object")]
    NotAnObject,
    /// The text has this many bytes, more than [`limits::MESSAGE_BYTES`].
    #[error("Message of {0} bytes is over the limit of {max}", max = limits::MESSAGE_BYTES)]
    TooLarge(usize),
    /// There is no `type`.
    #[error("Missing type field")]
    MissingType,
    /// The `type` is not one of [`MessageType::ALL`].
    #[error("Unknown event type: {}", shorten(.0, 100))]
    UnknownType(String),
    /// These required fields are absent or `null`.
    #[error("Missing required fields for {}: {}", .0, .1.join(", "))]
    MissingFields(MessageType, Vec<&'static str>),
    /// A field is not of its type. Only [`Message::body`](super::Message::body) asks for that.
    #[error("{field} must be {wanted}, not {found}")]
    #[non_exhaustive]
    InvalidField {
        /// The field's name.
        field: &'static str,
        /// What it must be.
        wanted: &'static str,
        /// The start of its JSON.
        found: String,
    },
}

/// Something odd about a message that does not make it invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageWarning {
    /// There is no `v`.
    #[error("Missing schema version")]
    MissingVersion,
    /// `v` is not a number.
    #[error("Schema version is not a number")]
    VersionNotANumber,
    /// `v` is newer than this release.
    #[error("Unknown schema version {0}, attempting parse")]
    NewerVersion(f64),
    /// `input_type` is not one of [`INPUT_TYPES`].
    #[error("Unrecognized input_type: {}", shorten(.0, 100))]
    UnknownInputType(String),
    /// The text has this many bytes, more than 1 KB.
    #[error("Message exceeds 1KB ({0} bytes)")]
    Large(usize),
    /// A field is not of its type, as with `"duration_min": "soon"`.
    #[error("{field} should be {wanted}, not {found}")]
    #[non_exhaustive]
    InvalidField {
        /// The field's name.
        field: &'static str,
        /// What the field should hold, such as `a whole number`.
        wanted: &'static str,
        /// The start of the JSON that it holds.
        found: String,
    },
    /// What strict checking would have refused.
    #[error(transparent)]
    Tolerated(MessageError),
}

/// The outcome of [`validate`].
///
/// ```
/// use mow_core::{Message, MessageType, Timestamp, message::{Strictness, validate}};
///
/// let sent = Message::commit_made(Timestamp::UNIX_EPOCH, &7.into(), "07-03", "a1b2c3d").to_string();
/// let verdict = validate(&sent, Strictness::Strict);
/// assert_eq!((verdict.kind(), verdict.warnings().len()), (Ok(MessageType::CommitMade), 0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    kind: Result<MessageType, MessageError>,
    warnings: Vec<MessageWarning>,
}

impl Verdict {
    /// Returns the type of a valid message.
    ///
    /// # Errors
    ///
    /// Why the message is invalid.
    pub fn kind(&self) -> Result<MessageType, MessageError> {
        self.kind.clone()
    }

    /// Returns what is odd about it, valid or not.
    pub fn warnings(&self) -> &[MessageWarning] {
        &self.warnings
    }
}

/// Checks a message's text. This is much faster than [`Message::parse`](super::Message::parse).
///
/// ```
/// use mow_core::message::{Strictness, validate};
///
/// let verdict = validate(r#"{"v":2,"type":"plan_started","phase":"7"}"#, Strictness::Strict);
/// assert_eq!(verdict.kind().unwrap_err().to_string(), "Missing required fields for plan_started: plan");
/// ```
pub fn validate(text: &str, strictness: Strictness) -> Verdict {
    let mut warnings = Vec::new();
    Verdict { kind: check(text, strictness, &mut warnings), warnings }
}

fn check(text: &str, strictness: Strictness, warnings: &mut Vec<MessageWarning>) -> Result<MessageType, MessageError> {
    if text.len() > limits::MESSAGE_BYTES {
        return Err(MessageError::TooLarge(text.len()));
    }
    json::check_size(text).map_err(MessageError::InvalidJson)?;
    let repaired;
    let outline = match serde_json::from_str::<Outline>(text) {
        Ok(outline) => outline,
        Err(_) => {
            repaired = json::repair(text);
            serde_json::from_str(&repaired).map_err(|_| match serde_json::from_str::<Shallow>(&repaired) {
                Ok(_) => MessageError::NotAnObject,
                Err(error) => MessageError::InvalidJson(json::problem(&error, &repaired)),
            })?
        }
    };

    match outline.version {
        Shallow::Null => warnings.push(MessageWarning::MissingVersion),
        Shallow::Number(version) if version > VERSION.into() => warnings.push(MessageWarning::NewerVersion(version)),
        Shallow::Number(_) => {}
        _ => warnings.push(MessageWarning::VersionNotANumber),
    }
    let kind: MessageType = match spell(&outline.kind) {
        name if name.is_empty() => return Err(MessageError::MissingType),
        name => name.parse()?,
    };
    let (mut missing, mut mistyped) = (Vec::new(), Vec::new());
    for &(field, field_type) in kind.field_types() {
        match outline.get(field) {
            None => missing.push(field),
            Some(value) if !field_type.accepts(value) => mistyped.push((field, field_type)),
            Some(_) => {}
        }
    }
    if outline.time != Shallow::Null && !FieldType::Time.accepts(&outline.time) {
        mistyped.push(("ts", FieldType::Time));
    }
    warnings.extend(type_warnings(text, &mistyped));
    if !missing.is_empty() {
        let tolerated = |fields| MessageWarning::Tolerated(MessageError::MissingFields(kind, fields));
        if strictness != Strictness::Strict && outline.says_what_happened(kind) {
            warnings.extend(missing.into_iter().map(|field| tolerated(vec![field])));
        } else if strictness == Strictness::Lenient {
            warnings.push(tolerated(missing));
        } else {
            return Err(MessageError::MissingFields(kind, missing));
        }
    }
    if kind == MessageType::InputNeeded
        && let Some(input_type) = outline.get("input_type").map(spell)
        && !INPUT_TYPES.contains(&&*input_type)
    {
        warnings.push(MessageWarning::UnknownInputType(input_type.into_owned()));
    }
    if text.len() > ADVISED_BYTES {
        warnings.push(MessageWarning::Large(text.len()));
    }
    Ok(kind)
}

/// The outline skips arrays and objects, so the text is read again to show what each field holds.
fn type_warnings(text: &str, mistyped: &[(&'static str, FieldType)]) -> Vec<MessageWarning> {
    if mistyped.is_empty() {
        return Vec::new();
    }
    let message = Json::parse(text).unwrap_or_default();
    let warning = |&(field, field_type): &(&'static str, FieldType)| MessageWarning::InvalidField {
        field,
        wanted: field_type.wanted(),
        found: message.get(field).map(excerpt).unwrap_or_default(),
    };
    mistyped.iter().map(warning).collect()
}

fn spell<'a>(value: &'a Shallow) -> Cow<'a, str> {
    match value {
        Shallow::Null => "".into(),
        Shallow::Bool(value) => value.to_string().into(),
        Shallow::Number(value) => value.to_string().into(),
        Shallow::Text(text) => Cow::Borrowed(text),
        Shallow::Nested => "an array or object".into(),
    }
}

/// As much of a message as its check needs.
struct Outline<'a> {
    version: Shallow<'a>,
    kind: Shallow<'a>,
    time: Shallow<'a>,
    /// Each other field's name and value.
    fields: Vec<(Cow<'a, str>, Shallow<'a>)>,
}

impl<'a> Outline<'a> {
    /// Of a repeated field the last counts, as in JavaScript. A `null` counts as missing.
    fn get(&self, field: &str) -> Option<&Shallow<'a>> {
        let (_, value) = self.fields.iter().rev().find(|(name, _)| name == field)?;
        Some(value).filter(|value| **value != Shallow::Null)
    }

    fn says_what_happened(&self, kind: MessageType) -> bool {
        let has_text = |field| self.get(field).is_some_and(|value| !spell(value).trim().is_empty());
        if kind == MessageType::Ack {
            // A cancel is about the whole phase, so there is no plan to refer to.
            return self.get("ref_type").is_some_and(|value| spell(value) == "cancel");
        }
        has_text("phase") && (has_text("detail") || has_text("activity"))
    }
}

impl<'de> Deserialize<'de> for Outline<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let empty = Shallow::default;
        deserializer.deserialize_map(Self {
            version: empty(),
            kind: empty(),
            time: empty(),
            fields: Vec::with_capacity(8),
        })
    }
}

impl<'de> Visitor<'de> for Outline<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((Shallow::Text(name), value)) = members.next_entry::<Shallow, Shallow>()? {
            match &*name {
                "v" => self.version = value,
                "type" => self.kind = value,
                "ts" => self.time = value,
                _ => self.fields.push((name, value)),
            }
        }
        Ok(self)
    }
}
