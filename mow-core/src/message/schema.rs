use indexmap::IndexMap;
use serde::Serialize;

use super::{INPUT_TYPES, MessageType};
use crate::json::Json;

/// The keywords of JSON Schema that are used, in the order in which they are written.
#[derive(Default, Serialize)]
struct Schema {
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    dialect: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'static str>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    required: &'static [&'static str],
    properties: IndexMap<&'static str, Constraint>,
    #[serde(rename = "allOf", skip_serializing_if = "Vec::is_empty")]
    rules: Vec<Rule>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Constraint {
    Description(String),
    Enum(&'static [MessageType]),
    Const(MessageType),
    Not { r#type: &'static str },
}

#[derive(Serialize)]
struct Rule {
    r#if: Schema,
    then: Schema,
}

fn rule(kind: &MessageType) -> Rule {
    let required = kind.required_fields();
    let properties = required.iter().map(|field| (*field, Constraint::Not { r#type: "null" })).collect();
    Rule {
        r#if: Schema { properties: [("type", Constraint::Const(*kind))].into(), ..Schema::default() },
        then: Schema { required, properties, ..Schema::default() },
    }
}

/// Returns a JSON Schema (draft 7) that accepts what strict [`validate`](super::validate) accepts, size limits aside.
///
/// ```
/// // Any validator of JSON Schema can check a worker's messages with it, in any language.
/// let schema = mow_core::message::json_schema();
/// assert!(schema.text("$schema").unwrap().contains("json-schema.org"));
/// assert!(schema.to_string().contains("input_needed"));
/// ```
pub fn json_schema() -> Json {
    let note = |text: &str| Constraint::Description(text.to_owned());
    let properties = [
        ("v", note("The schema version, 2. A missing, non-numeric or newer one is a warning.")),
        ("type", Constraint::Enum(MessageType::ALL)),
        ("ts", note("When the message was made, in UTC with milliseconds.")),
        ("activity", note("What the worker is doing. The first 40 characters show.")),
        ("input_type", note(&format!("One of {}. Another is a warning.", INPUT_TYPES.join(", ")))),
    ];
    Json::of(&Schema {
        dialect: Some("http://json-schema.org/draft-07/schema#"),
        title: Some("mow message, schema v2"),
        kind: Some("object"),
        required: &["type"],
        properties: properties.into(),
        rules: MessageType::ALL.iter().map(rule).collect(),
    })
}
