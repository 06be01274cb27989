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
        "run: cargo run -p mow-examples --bin schema > docs/message.schema.json"
    );
}

#[test]
fn the_replayed_discussion_ends_with_two_in_consensus() {
    let feed = Command::new(env!("CARGO_BIN_EXE_discussion")).arg("--fast").output().unwrap().stdout;
    let mut team = mow_core::discussion::Team::default();
    for line in String::from_utf8(feed).unwrap().lines() {
        team.feed(line, mow_core::Timestamp::UNIX_EPOCH).unwrap();
    }
    assert_eq!(mow_render::discussion(&team, 80)[1].to_string(), "2/3 reached consensus, 1 dispute");
}

#[test]
fn the_sample_records_are_labelled_and_show_a_drop() {
    let root = tempfile::tempdir().unwrap();
    assert!(Command::new(env!("CARGO_BIN_EXE_reviews")).arg("--write").arg(root.path()).status().unwrap().success());
    let calendar = mow_core::reviews::Calendar::new(mow_core::Timestamp::now(), mow_core::TimeZone::UTC);
    let report = mow_store::Reviews::new([root.path().to_owned()]).refresh(&calendar);
    assert_eq!(
        (report.projects().filter(|project| project.name().ends_with("(sample)")).count(), report.parse_warnings()),
        (4, 0)
    );
    assert!(report.overall().window(Some(30)).unwrap().answer().contains("down from"));
}

#[test]
fn the_manual_lists_each_message_type_with_its_fields() {
    for kind in mow_core::MessageType::ALL {
        let row = format!("| `{kind}` | {} |", kind.required_fields().join(", "));
        assert!(include_str!("../../docs/messages.md").contains(&row), "{row}");
    }
}
