use super::{INPUT_TYPES, MessageType};
use crate::json::Json;

/// A JSON Schema (draft 7) that accepts what strict [`validate`](super::validate) accepts, size limits aside.
pub fn json_schema() -> Json {
    let note = |text: &str| Json::object([("description", text.into())]);
    let names = |names: &[&str]| names.iter().copied().collect::<Json>();
    let not_null = || Json::object([("not", Json::object([("type", "null".into())]))]);
    let rule = |kind: &MessageType| {
        let is_kind = Json::object([("type", Json::object([("const", kind.name().into())]))]);
        let fields = kind.required_fields();
        let present = Json::object(fields.iter().map(|field| (*field, not_null())));
        Json::object([
            ("if", Json::object([("properties", is_kind)])),
            ("then", Json::object([("required", names(fields)), ("properties", present)])),
        ])
    };
    let properties = Json::object([
        ("v", note("The schema version, 2. A missing, non-numeric or newer one is a warning.")),
        ("type", Json::object([("enum", MessageType::ALL.iter().map(|kind| kind.name()).collect())])),
        ("ts", note("When the message was made, in UTC with milliseconds.")),
        ("activity", note("What the worker is doing. The first 40 characters show.")),
        ("input_type", note(&format!("One of {}. Another is a warning.", INPUT_TYPES.join(", ")))),
    ]);
    Json::object([
        ("$schema", "http://json-schema.org/draft-07/schema#".into()),
        ("title", "mow message, schema v2".into()),
        ("type", "object".into()),
        ("required", names(&["type"])),
        ("properties", properties),
        ("allOf", MessageType::ALL.iter().map(rule).collect()),
    ])
}
