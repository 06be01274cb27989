//! Reads one field of a message as the type that the table gives it.

use super::{Message, MessageError};
use crate::{PhaseId, json::Json, text::shorten};

fn read<T>(
    message: &Message,
    field: &'static str,
    wanted: &'static str,
    convert: impl FnOnce(&Json) -> Option<T>,
) -> Result<T, MessageError> {
    let value = message.get(field).filter(|value| **value != Json::Null);
    let value = value.ok_or_else(|| MessageError::MissingFields(message.kind(), vec![field]))?;
    let found = || shorten(&value.to_string(), 60).into_owned();
    convert(value).ok_or_else(|| MessageError::InvalidField { field, wanted, found: found() })
}

pub(super) fn phase(message: &Message, field: &'static str) -> Result<PhaseId, MessageError> {
    read(message, field, "a phase id", PhaseId::from_json)
}

pub(super) fn text(message: &Message, field: &'static str) -> Result<String, MessageError> {
    read(message, field, "text", |value| {
        matches!(value, Json::String(_) | Json::Number(_)).then(|| value.to_text().into_owned())
    })
}

pub(super) fn count(message: &Message, field: &'static str) -> Result<u32, MessageError> {
    read(message, field, "a whole number", |value| {
        value.to_f64().filter(|number| f64::from(*number as u32) == *number).map(|number| number as u32)
    })
}
