//! What the derived JSON Schemas need beside their derives.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{PhaseId, time::Iso};

/// Turns an enum's words into examples, since a later release may add words that an earlier schema must accept.
pub(crate) fn allow_later_words(schema: &mut Schema) {
    let variants = schema.remove("oneOf").and_then(|variants| variants.as_array().cloned()).unwrap_or_default();
    schema.insert("type".to_owned(), "string".into());
    schema.insert("examples".to_owned(), variants.iter().map(|variant| variant["const"].clone()).collect());
}

impl JsonSchema for Iso {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": "date-time"})
    }
}

impl JsonSchema for PhaseId {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "PhaseId".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
