//! Replays what the real hosts did in `scripts/test-hosts`: their hooks, status files, transcripts and processes.
//!
//! Each recording must give the rows and the alerts that the test saw then. `host-tests/support/record.mjs` has the format.

use std::{collections::BTreeSet, fs, path::PathBuf};

use mow_core::{
    alerts::Alerts,
    fleet::{Agent, Host},
    intake::StatusLine,
    system::{Domain, System},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::recorded::{Recorded, time_of};
use crate::Machine;

/// A call is noted a moment before mow has started.
const STARTUP_MS: i64 = 5;
/// The recorder notices a change this much later at most, so a row may be right that much earlier or later.
const LEEWAY_MS: i64 = 150;
/// After each line, the board is looked at again at these moments, by when any hold has ended.
const LOOKS_MS: [i64; 6] = [STARTUP_MS, 260, 420, 1010, 1520, 2010];

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../host-tests/recordings")
}

fn row(agent: &Agent) -> Value {
    let mut row = json!(agent);
    row["requests"] = agent.requests().iter().map(|request| request.detail()).collect();
    let keys = ["id", "name", "state", "reason", "detail", "task", "pane", "pid", "context_percent", "requests"];
    row.as_object_mut().unwrap().retain(|key, _| keys.contains(&key.as_str()));
    row
}

/// Two hooks that ran at once took the session's lock in an order that no recording has. The first gives the row its detail.
fn in_any_order(board: &Value) -> Value {
    let mut board = board.clone();
    for row in board.as_array_mut().unwrap() {
        let requests = row["requests"].as_array().unwrap();
        if requests.len() > 1 && requests[0] == row["detail"] {
            row["requests"].as_array_mut().unwrap().sort_by_key(Value::to_string);
            row["detail"] = row["requests"][0].clone();
        }
    }
    board
}

/// Does what the command in `call` did.
fn run(machine: &Machine, call: &Value) {
    let (words, input) = (Vec::from_iter(call["words"].as_str().unwrap().split(' ')), call["input"].to_string());
    let report = match words[..] {
        // A host that was being closed had started this hook, and never gave it its payload.
        ["hook", ..] if call["input"].is_null() => None,
        ["hook", "--host", host, ..] => host.parse::<Host>().unwrap().report(&input).unwrap(),
        ["hook", ..] => Host::DEFAULT.report(&input).unwrap(),
        ["statusline"] => StatusLine::parse(&input).unwrap().report(),
        _ => {
            return machine
                .fleet(Recorded.now(), &mut Vec::new())
                .agents()
                .iter()
                .for_each(|agent| machine.dismiss(agent).unwrap());
        }
    };
    let Some(report) = report else { return };
    let turned = report.begins_or_ends_a_turn().then(|| report.id());
    let (above, variables) =
        (Deserialize::deserialize(&call["above"]).unwrap(), Deserialize::deserialize(&call["variables"]).unwrap());
    Recorded::as_hook(above, variables, || machine.hook(report).unwrap());
    if let Some(id) = turned.filter(|id| machine.lacks_client(id)) {
        machine.find_client(&id).unwrap();
    }
}

/// How the replay of a recording differs from what was true, once `change` has been made to its lines.
fn differences(name: &str, change: impl Fn(&mut Vec<Value>)) -> Vec<String> {
    let temporary = tempfile::tempdir().unwrap();
    let home = temporary.path().canonicalize().unwrap().join("me");
    let text = fs::read_to_string(folder().join(name)).unwrap().replace("/home/me", home.to_str().unwrap());
    let text = text.replace("-home-me", &home.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    let mut lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    change(&mut lines);
    let having = |key: &'static str| lines.iter().filter(move |line| line.get(key).is_some());

    let domain = &lines[0]["domain"];
    let domain = Domain::of_linux(domain["machine"].as_str().unwrap(), domain["namespace"].as_str().unwrap());
    let changes = lines.iter().filter(|line| ["process", "exit", "file"].iter().any(|key| line.get(key).is_some()));
    let machine = Recorded::start(&home, domain, changes.cloned().collect());
    let end = time_of(lines.last().unwrap());
    let looks = lines.iter().flat_map(|line| LOOKS_MS.map(|later| time_of(line) + later));
    // Rounding spares the looks that would follow each other at once.
    let looks: BTreeSet<_> = looks.map(|time| time + 20 - time % 20).filter(|time| *time <= end + LEEWAY_MS).collect();

    let mut calls = having("call").peekable();
    let (mut alerts, mut told, mut boards) = (Alerts::new(), Vec::new(), Vec::new());
    for time in looks {
        while let Some(line) = calls.next_if(|line| time_of(line) + STARTUP_MS <= time) {
            Recorded::advance_to(time_of(line) + STARTUP_MS);
            run(&machine, &line["call"]);
        }
        Recorded::advance_to(time);
        let fleet = machine.fleet(Recorded.now(), &mut Vec::new());
        let said = |alert: mow_core::alerts::Alert| {
            format!("{} {} {}", alert.agent().unwrap().name(), alert.state(), alert.detail())
        };
        told.extend(alerts.of_fleet(&fleet).into_iter().map(said));
        boards.push((time, Value::from_iter(fleet.agents().iter().map(row))));
    }

    let mut differences = Vec::new();
    for line in having("board") {
        let first = boards.partition_point(|(time, _)| *time <= time_of(line) - LEEWAY_MS).saturating_sub(1);
        let last = boards.partition_point(|(time, _)| *time <= line["until"].as_i64().unwrap() + LEEWAY_MS);
        if !boards[first..last].iter().any(|(_, board)| in_any_order(board) == in_any_order(&line["board"])) {
            differences.push(format!("at {}: {} in place of {}", time_of(line), boards[last - 1].1, line["board"]));
        }
    }
    // Two alerts of one moment come in either order.
    let mut wanted = Vec::<String>::deserialize(&lines.last().unwrap()["alerts"]).unwrap();
    wanted.sort();
    told.sort();
    if told != wanted {
        differences.push(format!("the alerts {told:?} in place of {wanted:?}"));
    }
    differences
}

#[rstest::rstest]
fn a_recording_gives_the_rows_and_the_alerts_that_were_true(
    #[base_dir = "../host-tests/recordings"]
    #[files("*.ndjson")]
    recording: PathBuf,
) {
    let found = differences(recording.file_name().unwrap().to_str().unwrap(), |_| {});
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn each_host_has_a_recorded_day() {
    for host in Host::HOOKABLE {
        assert!(folder().join(format!("a-day-of-{host}.ndjson")).exists(), "{host}");
    }
}

#[test]
fn the_replay_needs_the_transcripts_and_the_processes() {
    for left_out in ["file", "exit"] {
        let found = differences("a-day-of-codex.ndjson", |lines| lines.retain(|line| line.get(left_out).is_none()));
        assert!(found.iter().any(|difference| difference.contains(r#""state":"failed""#)), "{left_out}");
    }
}

#[test]
fn without_claude_codes_status_file_a_yes_is_late_and_no_alert_changes() {
    let is_a_status_file = |line: &Value| line["file"].as_str().is_some_and(|file| file.ends_with(".json"));
    let found = differences("a-long-request-a-yes-and-a-finished-turn-in-claude.ndjson", |lines| {
        lines.retain(|line| !is_a_status_file(line))
    });
    let [only] = &found[..] else { panic!("{found:?}") };
    let (shown, true_row) = only.split_once(" in place of ").unwrap();
    assert!(shown.contains(r#""state":"waiting""#) && true_row.contains(r#""state":"working""#), "{only}");
}

#[test]
fn unknown_fields_in_a_payload_change_nothing() {
    let add_a_field = |lines: &mut Vec<Value>| {
        let inputs = lines.iter_mut().filter_map(|line| line.get_mut("call")?.get_mut("input")?.as_object_mut());
        inputs.for_each(|input| drop(input.insert("novel".to_owned(), json!([{"a": null}]))));
    };
    for host in Host::HOOKABLE {
        // Only Cline's screen tells of a request, so its short pass has no recording.
        let test = if *host == Host::Cline { "a-day-of" } else { "a-long-request-a-yes-and-a-finished-turn-in" };
        assert_eq!(differences(&format!("{test}-{host}.ndjson"), add_a_field), [""; 0]);
    }
}

/// Kimi Code writes a subagent's end to its transcript, and only then wakes the session with the result.
#[test]
fn a_late_wakeup_of_kimi_code_gives_no_alert_for_the_turn_before() {
    let delay = |lines: &mut Vec<Value>| {
        let is_the_end = |line: &Value| line["file"].is_string() && line.to_string().contains("task.terminated");
        let end = lines.iter().position(is_the_end).unwrap();
        for line in &mut lines[end + 1..] {
            line["t"] = json!(time_of(line) + 500);
        }
        lines.retain(|line| line.get("board").is_none());
    };
    let name = "kimi-codes-question-and-subagent-in-the-background-and-two-quick-failures-each-alert-once.ndjson";
    assert_eq!(differences(name, delay), [""; 0]);
}

/// Kimi Code does not wait for these hooks, and writes its transcript late, so either may tell first of a failure and of the next turn.
#[test]
fn a_quick_failure_of_kimi_code_alerts_once_whatever_comes_late() {
    for lags in [[0, 400, 0], [60, 100, 0], [60, 400, 0], [200, 0, 0], [0, 0, 400]] {
        let [start_lag, failure_lag, transcript_lag] = lags;
        let delay = |lines: &mut Vec<Value>| {
            let is = |line: &Value, event: &str| line["call"]["input"]["hook_event_name"] == event;
            let failure = lines.iter().position(|line| is(line, "StopFailure")).unwrap();
            let start = lines[..failure].iter().rposition(|line| is(line, "TurnStarted")).unwrap();
            let next_turn = time_of(&lines[failure]) + 400..time_of(&lines[failure]) + 1500;
            let postpone = |line: &mut Value, lag: i64| line["t"] = json!(time_of(line) + lag);
            postpone(&mut lines[start], start_lag);
            postpone(&mut lines[failure], failure_lag);
            for line in lines.iter_mut().filter(|line| line["file"].is_string() && next_turn.contains(&time_of(line))) {
                postpone(line, transcript_lag);
            }
            lines.sort_by_key(time_of);
        };
        let mut found = differences("a-day-of-kimi.ndjson", delay);
        found.retain(|difference| difference.starts_with("the alerts"));
        assert_eq!(found, [""; 0], "the start, the failure and the transcript were {lags:?} ms late");
    }
}
