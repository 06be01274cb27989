//! What the real hosts sent in `scripts/test-hosts`, replayed. Each `board` line is what the test expected then.

use std::{collections::BTreeMap, time::Duration};

use mow_core::{
    Timestamp,
    fleet::{Host, Probe, Session, State, Status},
    hosts::StatusFile,
};
use serde_json::{Value, json};

pub fn recording(host: Host) -> Vec<Value> {
    let text =
        std::fs::read_to_string(format!("{}/tests/recordings/{host}.ndjson", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each `board` line beside what the replay gives for it.
fn replay(host: Host, reads_status: bool, change: impl Fn(&mut Value)) -> Vec<(Value, Value)> {
    let (mut sessions, mut statuses) = (BTreeMap::<String, Session>::new(), BTreeMap::<String, Status>::new());
    let mut pairs = Vec::new();
    for mut line in recording(host) {
        let now = Timestamp::from_millisecond(line["t"].as_i64().unwrap()).unwrap();
        if let Some(payload) = line.get_mut("hook") {
            change(payload);
            let Some(report) = host.report(&payload.to_string()).unwrap() else { continue };
            let report = report.with_whole_id(|| sessions.values());
            let session = sessions.entry(report.id()).or_insert_with(|| Session::new(&report, now));
            session.apply(&report, now);
            // As between two hooks.
            *session = serde_json::from_value(json!(session)).unwrap();
        } else if let Some(file) = line.get("status_file").filter(|_| reads_status) {
            let file = StatusFile::parse(&file.to_string()).unwrap();
            sessions.entry(file.report().id()).or_insert_with(|| Session::new(file.report(), now));
            statuses.extend(file.status().map(|status| (file.report().id(), status.clone())));
        } else if let Some(wanted) = line.get("board") {
            let id = wanted["id"].as_str().unwrap();
            let probe = Probe::new().with_status(statuses.get(id).cloned());
            // A payload is noted a moment before its hook takes the time.
            let agent = json!(sessions.get(id).and_then(|session| session.settle(
                &probe,
                None,
                now + Duration::from_millis(50)
            )));
            let requests = agent["requests"].as_array().map(Vec::len);
            let mut found = json!({"id": id, "state": agent["state"], "detail": agent["detail"], "requests": requests});
            found.as_object_mut().unwrap().retain(|key, _| wanted.get(key).is_some());
            pairs.push((wanted.clone(), found));
        }
    }
    pairs
}

#[test]
fn each_host_gives_the_board_that_was_true() {
    for host in Host::HOOKABLE {
        let pairs = replay(*host, true, |_| {});
        assert!(pairs.len() >= 8, "{host}");
        pairs.iter().for_each(|(wanted, found)| assert_eq!(found, wanted));
    }
}

#[test]
fn without_the_status_file_only_a_yes_is_late() {
    let wrong: Vec<_> = replay(Host::Claude, false, |_| {})
        .into_iter()
        .filter(|(wanted, found)| found["state"] != wanted["state"] && !found["state"].is_null())
        .collect();
    let [(wanted, found)] = &wrong[..] else { panic!("{wrong:?}") };
    assert_eq!([&wanted["state"], &found["state"]], [State::Working.name(), State::Waiting.name()]);
    assert_eq!(found["detail"], "Bash: sh hold.sh gate-1");
}

#[test]
fn unknown_fields_and_events_change_nothing() {
    for host in Host::HOOKABLE {
        assert_eq!(replay(*host, true, |payload| payload["novel"] = json!([{"a": null}])), replay(*host, true, |_| {}));
        assert_eq!(host.report(r#"{"hook_event_name": "Novel", "type": "novel", "session_id": "s"}"#), Ok(None));
        assert!(["", "[]", "{oops"].iter().all(|broken| host.report(broken).is_err()));
    }
}
