//! What waiting cost.

use mow_core::{
    TimeZone,
    fleet::{Host, Place, Report, Session},
    waits::{Ledger, Summary},
};
use serde_json::json;

use crate::{at, fleet::hook};

/// The record that one session's reports make, each at its minute.
fn record(reports: impl IntoIterator<Item = (i64, Report)>) -> String {
    let mut session = Session::new(&hook("s", "SessionStart", ""), at(0));
    reports
        .into_iter()
        .flat_map(|(minute, report)| {
            session.apply(&report.with_place(Place::new("shop", "/shop".as_ref())), at(minute))
        })
        .map(|wait| format!("{wait}\n"))
        .collect()
}

fn summary(record: &str) -> Summary {
    let mut ledger = Ledger::new(7, at(600), &TimeZone::UTC);
    ledger.read(record);
    ledger.summary()
}

#[test]
fn a_wait_ends_with_the_answer_and_overlaps_count_once() {
    let ran = json!({"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "npm test -- a"}, "duration_ms": 420_000});
    let record = record([
        (0, hook("s", "PermissionRequest", "npm test -- a")),
        (1, hook("s", "PermissionRequest", "cargo build")),
        (5, hook("s", "PostToolUse", "cargo build")),
        (10, Host::Claude.report(&ran.to_string()).unwrap().unwrap()),
    ]);
    let wanted = json!({
        "version": 1, "days": 7, "count": 2, "total_seconds": 300, "median_seconds": 210,
        "projects": [{"project": "shop", "count": 2, "seconds": 300}],
        "requests": [
            {"request": "Bash: cargo build", "count": 1, "seconds": 240, "approved": 1, "refused": 0},
            {"request": "Bash: npm test", "count": 1, "seconds": 180, "approved": 1, "refused": 0},
        ],
    });
    assert_eq!(json!(summary(&record)), wanted);
    // A kill may repeat a line, or cut one short.
    assert_eq!(json!(summary(&format!("{}\n{record}{record}", &record[..20]))), wanted);
}

#[test]
fn a_rule_is_offered_only_for_a_plain_command_that_was_always_approved() {
    let rules = |command: &str, answers: &[&str]| {
        let refusal = || {
            Host::Claude
                .report(r#"{"hook_event_name": "Interrupt", "session_id": "s", "reason": "permission_denied"}"#)
                .unwrap()
                .unwrap()
        };
        let reports = answers.iter().flat_map(|answer| {
            [
                hook("s", "PermissionRequest", command),
                if *answer == "yes" { hook("s", "PostToolUse", command) } else { refusal() },
            ]
        });
        summary(&record((0..).zip(reports))).requests()[0].allow_rules().join(" ")
    };
    assert!(rules("npm test -- cart", &["yes"; 5]).contains("Bash(npm test"));
    assert_eq!(
        [rules("npm test", &["yes"; 4]), rules("npm test", &["yes", "yes", "no", "yes", "yes", "yes"])],
        ["", ""]
    );
    for command in [
        "npm test && x",
        "npm test | tee",
        "echo $(id)",
        "python3 x.py",
        "/bin/sh x",
        "node -e 1",
        "rm -r build",
        "sudo make",
        "git push",
        "git -C x push",
    ] {
        assert_eq!(rules(command, &["yes"; 9]), "", "{command}");
    }
}
