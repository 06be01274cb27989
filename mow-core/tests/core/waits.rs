//! What waiting cost.

use mow_core::{
    TimeZone,
    fleet::{Host, Place, Report},
    sessions::Session,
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
    for command in [
        "npm test -- cart",
        "git log --oneline -20",
        "kubectl -n shop get pods",
        "cargo clippy --all-targets -- -D warnings",
        "npm run test:unit",
        "make -j4 build test",
        "npx tsc --noEmit",
        "uv run pytest -q tests/test_cart.py",
        "git branch -a",
        "ls -la src",
    ] {
        assert_eq!(
            rules(command, &["yes"; 5]),
            format!("\"Bash({command})\" under permissions.allow in Claude Code's settings")
        );
    }
    assert_eq!(
        [rules("npm test", &["yes"; 4]), rules("npm test", &["yes", "yes", "no", "yes", "yes", "yes"])],
        ["", ""]
    );
    for command in [
        "terraform destroy -auto-approve",
        "git reset --hard",
        "git reset --soft HEAD",
        "npm run db:reset",
        "npm run test:reset-db",
        "npm run build deploy",
        "npm install",
        "pnpm",
        "make",
        "make test deploy",
        "make test DB=production",
        "make -f other.mk test",
        "mvn verify deploy",
        "git branch -D main",
        "git tag v1",
        "git diff --output=src/main.rs",
        "git stash",
        "rg --pre ./run x",
        "go test -exec ./run",
        "cargo run",
        "npx ls",
        "npx rimraf build",
        "kubectl -n get delete pods",
        "kubectl delete pods --all",
        "docker compose down -v",
        "./ls",
        "lsblk",
        "catalog drop",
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
        "ls *.rs",
        "deploy --token abc",
        "make  all",
        &"make all ".repeat(50),
    ] {
        assert_eq!(rules(command, &["yes"; 9]), "", "{command}");
    }
}

/// Five approvals of each call in `host`, with these events for the request and for its end.
fn approved_five_times(host: Host, calls: &[(&str, &str)]) -> String {
    let mut session = Session::new(&Report::note(host, "s"), at(0));
    let events = calls.iter().flat_map(|call| [("PermissionRequest", call), ("PostToolUse", call)].repeat(5));
    let mut record = String::new();
    for ((event, (tool, command)), minute) in events.zip(0..) {
        let payload =
            json!({"hook_event_name": event, "session_id": "s", "tool_name": tool, "tool_input": {"command": command}});
        let waits = session.apply(&host.report(&payload.to_string()).unwrap().unwrap(), at(minute));
        record.extend(waits.iter().map(|wait| format!("{wait}\n")));
    }
    record
}

fn all_rules(record: &str) -> Vec<String> {
    summary(record).requests().iter().flat_map(|request| request.allow_rules().to_vec()).collect()
}

#[test]
fn no_rule_allows_a_whole_tool_or_the_start_of_a_command() {
    let tools = [("PowerShell", "dir"), ("Monitor", "make"), ("Write", "a")];
    assert_eq!(all_rules(&approved_five_times(Host::Claude, &tools)), [""; 0]);
    assert_eq!(all_rules(&approved_five_times(Host::Codex, &[("Bash", "make all")])), [""; 0]);
}

#[test]
fn a_change_of_folder_is_grouped_with_its_command_and_gets_no_rule() {
    let record =
        approved_five_times(Host::Claude, &[("Bash", "cd web && npm test"), ("Bash", "cd 'a b'; npm test -- x")]);
    let groups: Vec<_> = summary(&record).requests().iter().map(|it| (it.request().to_owned(), it.count())).collect();
    assert_eq!((groups, all_rules(&record)), (vec![("Bash: npm test".to_owned(), 10)], Vec::new()));
}

#[test]
fn the_releases_record_gives_no_rule_and_its_refusals_still_count() {
    let old = |answer: &str, serial| {
        format!("{}\t900\t{answer}\tab\t{serial}\tclaude\tshop\tBash: make all\tp\n", at(1).as_millisecond())
    };
    assert_eq!(all_rules(&(0..9).map(|serial| old("y", serial)).collect::<String>()), [""; 0]);
    let new = approved_five_times(Host::Claude, &[("Bash", "make all")]);
    assert_eq!([all_rules(&new).len(), all_rules(&(new + &old("n", 0))).len()], [1, 0]);
}
