//! The examples run, and show what they say that they do.
#![allow(clippy::unwrap_used)]

use std::process::Command;

fn output(program: &str) -> String {
    let output = Command::new(program).env_clear().output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_workers_end_with_one_waiting() {
    let shown = output(env!("CARGO_BIN_EXE_workers"));
    assert_eq!(shown.matches("ERROR: 2 tests failed").count(), 2);
    assert!(shown.ends_with("\n\n⚠ [Phase 10] INPUT NEEDED: Bash: npm test — Switch to Phase 10 terminal\n"));
}

#[test]
fn the_core_alone_refuses_a_message_and_pins_another() {
    assert!(
        output(env!("CARGO_BIN_EXE_core_only")).ends_with("commit_made: plan, commit_hash\nWaiting: Bash: npm test\n")
    );
}

#[test]
fn the_published_schema_is_the_validators_own() {
    let published = include_str!("../../docs/message.schema.json");
    assert_eq!(
        output(env!("CARGO_BIN_EXE_schema")),
        published,
        "run: cargo run --bin schema > docs/message.schema.json"
    );
}
