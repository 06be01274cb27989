//! The examples run, and show what they say that they do.
#![allow(clippy::unwrap_used)]

use std::{path::Path, process::Command};

use mow_core::fleet::{Report, State};

fn output(program: &str) -> String {
    output_in(program, tempfile::tempdir().unwrap().path())
}

fn output_in(program: &str, home: &Path) -> String {
    let output = Command::new(program).env_clear().env("MOW_DISCOVER", "0").env("HOME", home).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_workers_end_with_one_waiting() {
    let shown = output(env!("CARGO_BIN_EXE_workers"));
    let board = shown.split("One project's").next().unwrap().trim_end().rsplit("2 waiting").next().unwrap();
    let order = ["cargo add governor", "Keep the index", "429", "is rewritten", "fix-login"]
        .map(|text| board.find(text).unwrap());
    assert!(order.is_sorted(), "{board}");
    assert_eq!(shown.matches("ERROR: 2 tests failed").count(), 2);
    assert!(shown.ends_with("\n\n⚠ [Phase 10] INPUT NEEDED: Bash: npm test — Switch to Phase 10 terminal\n"));
}

#[test]
fn the_fleet_is_listed_with_the_most_urgent_first() {
    let home = tempfile::tempdir().unwrap();
    for (id, state) in [("build", State::Working), ("deploy", State::Waiting)] {
        mow_store::Machine::in_home(home.path()).report(Report::custom(id, state).with_detail("Go on?")).unwrap();
    }
    assert_eq!(
        output_in(env!("CARGO_BIN_EXE_fleet"), home.path()),
        "deploy is waiting: Go on?\nbuild is working: Go on?\n"
    );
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

#[test]
fn the_own_host_leaves_its_waits_and_its_log() {
    let home = tempfile::tempdir().unwrap();
    assert!(output_in(env!("CARGO_BIN_EXE_own_host"), home.path()).contains("Roll out to all?"));
    let log = mow_store::Machine::in_home(home.path()).log(mow_core::Timestamp::UNIX_EPOCH, &mut Vec::new());
    let events: Vec<_> = log.entries().iter().map(|entry| entry.event().name()).collect();
    assert_eq!(events, ["prompted", "asked", "asked", "answered", "answered", "finished", "ended"]);
}

#[test]
fn the_library_warns_draws_and_keeps_an_open_pin() {
    let shown = output(env!("CARGO_BIN_EXE_library"));
    assert!(shown.starts_with("plan_complete: duration_min should be a whole number, not \"soon\"\n"), "{shown}");
    assert!(shown.ends_with("2 events kept, and pinned: 2 tests failed\n"), "{shown}");
}

#[test]
fn the_guide_and_the_front_page_open_with_the_library_example() {
    let (_, program) = include_str!("../src/bin/library.rs").split_once("\n\n").unwrap();
    assert!(include_str!("../../docs/rust.md").contains(program));
    assert!(include_str!("../../mow-render/README.md").contains(program));
    let (_, program) = include_str!("../src/bin/async_board.rs").split_once("\n\n").unwrap();
    assert!(include_str!("../../docs/rust.md").contains(program));
}

#[test]
fn the_async_program_ends_by_itself() {
    let home = tempfile::tempdir().unwrap();
    mow_store::Machine::in_home(home.path()).report(Report::custom("deploy", State::Waiting)).unwrap();
    assert_eq!(output_in(env!("CARGO_BIN_EXE_async_board"), home.path()), "deploy needs input\n");
}
