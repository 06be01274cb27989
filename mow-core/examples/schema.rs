//! Prints the JSON Schema of the list of agents, or with `body` that of a message's typed fields. `scripts/types` runs it.

use mow_core::{Fleet, message::Body};
use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};

/// A doc comment's example and links are for Rust's readers, so only its first sentence is kept.
/// Formats such as `uint32` are schemars' own, and a strict validator refuses them.
fn keep_what_any_reader_needs(schema: &mut Schema) {
    if let Some(text) = schema.get("description").and_then(|text| text.as_str()) {
        let paragraph = text.split("\n\n").next().unwrap_or_default();
        let plain = [" It serializes", " See ["]
            .iter()
            .fold(paragraph, |text, rest| text.split(rest).next().unwrap_or_default());
        schema.insert("description".to_owned(), plain.into());
    }
    if schema.get("format").is_some_and(|format| format != "date-time") {
        schema.remove("format");
    }
    schema.remove("default");
}

fn main() -> serde_json::Result<()> {
    let settings =
        SchemaSettings::draft2020_12().for_serialize().with_transform(RecursiveTransform(keep_what_any_reader_needs));
    let schema = match std::env::args().nth(1).as_deref() {
        Some("body") => settings.into_generator().into_root_schema_for::<Body>(),
        _ => settings.into_generator().into_root_schema_for::<Fleet>(),
    };
    println!("{}", serde_json::to_string_pretty(&schema)?);
    Ok(())
}
