//! Prints the messages' JSON Schema, as `docs/message.schema.json` holds it.

fn main() {
    println!("{:#}", mow_core::message::json_schema());
}
