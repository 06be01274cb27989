//! The types that a message's fields have, and how a value is read as one.

use super::{Message, MessageError};
use crate::{
    PhaseId,
    json::{Json, Shallow},
    limits::PHASE_ID_BYTES,
    text::shorten,
    time,
};

/// What a field must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FieldType {
    Phase,
    Text,
    /// A whole number, which may be written as a string, as `mow message format` writes it.
    Count,
    Time,
}

impl FieldType {
    /// Returns the type in words, for a warning or an error.
    pub(super) fn wanted(self) -> &'static str {
        match self {
            Self::Phase => "a phase id",
            Self::Text => "text",
            Self::Count => "a whole number",
            Self::Time => "a time",
        }
    }

    pub(super) fn accepts(self, value: &Shallow) -> bool {
        match (self, value) {
            (Self::Phase, Shallow::Text(text)) => (1..=PHASE_ID_BYTES).contains(&text.trim().len()),
            (Self::Phase | Self::Text, Shallow::Number(_)) | (Self::Text, Shallow::Text(_)) => true,
            (Self::Count, Shallow::Number(number)) => whole(*number).is_some(),
            (Self::Count, Shallow::Text(text)) => text.trim().parse().ok().and_then(whole).is_some(),
            (Self::Time, Shallow::Number(count)) => time::from_epoch(*count).is_some(),
            (Self::Time, Shallow::Text(text)) => time::parse(text).is_some(),
            _ => false,
        }
    }
}

fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|whole| f64::from(*whole) == number)
}

/// Returns the start of a value's JSON, to show in a warning or an error.
pub(super) fn excerpt(value: &Json) -> String {
    shorten(&value.to_string(), 60).into_owned()
}

fn read<T>(
    message: &Message,
    field: &'static str,
    field_type: FieldType,
    convert: impl FnOnce(&Json) -> Option<T>,
) -> Result<T, MessageError> {
    let value = message.get(field).filter(|value| **value != Json::Null);
    let value = value.ok_or_else(|| MessageError::MissingFields(message.kind(), vec![field]))?;
    convert(value).ok_or_else(|| MessageError::InvalidField {
        field,
        wanted: field_type.wanted(),
        found: excerpt(value),
    })
}

pub(super) fn phase(message: &Message, field: &'static str) -> Result<PhaseId, MessageError> {
    read(message, field, FieldType::Phase, PhaseId::from_json)
}

pub(super) fn text(message: &Message, field: &'static str) -> Result<String, MessageError> {
    read(message, field, FieldType::Text, |value| {
        matches!(value, Json::String(_) | Json::Number(_)).then(|| value.to_text().into_owned())
    })
}

pub(super) fn count(message: &Message, field: &'static str) -> Result<u32, MessageError> {
    read(message, field, FieldType::Count, |value| whole(value.to_f64()?))
}
