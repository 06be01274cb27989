//! The agents board as a fold of reports, and its alerts.

use std::{collections::BTreeSet, time::Duration};

use mow_core::{
    Fleet, Timestamp,
    alerts::Alerts,
    fleet::{Host, Report, State, mask},
    intake::Probe,
    sessions::Session,
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{at, seeded};

/// What a real host has sent to its hooks.
fn recorded_payloads(host: Host) -> Vec<Value> {
    let path = format!("{}/../host-tests/recordings/a-day-of-{host}.ndjson", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let calls = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["call"].take());
    calls
        .filter(|call| call["words"].as_str().is_some_and(|words| words.starts_with("hook")))
        .map(|mut call| call["input"].take())
        .collect()
}

#[test]
fn an_unknown_event_is_no_report_and_a_broken_payload_is_an_error() {
    for host in Host::HOOKABLE {
        assert_eq!(host.report(r#"{"hook_event_name": "Novel", "type": "novel", "session_id": "s"}"#), Ok(None));
        assert!(["", "[]", "{oops"].iter().all(|broken| host.report(broken).is_err()));
    }
}

pub fn hook(session: &str, event: &str, command: &str) -> Report {
    let payload = json!({"hook_event_name": event, "session_id": session, "tool_name": "Bash", "tool_input": {"command": command}});
    Host::Claude.report(&payload.to_string()).unwrap().unwrap()
}

/// The reports come a minute apart.
fn fleet(reports: &[Report], minute: i64) -> Fleet {
    Fleet::from_reports(reports.iter().zip((0..).map(at)), at(minute))
}

fn second(count: usize) -> Timestamp {
    at(0) + Duration::from_secs(count as u64)
}

#[test]
fn the_most_urgent_come_first_and_no_two_names_are_alike() {
    let reports = [
        hook("a", "PreToolUse", "ls"),
        hook("b", "Stop", ""),
        hook("c", "PermissionRequest", "x"),
        hook("d", "StopFailure", ""),
        hook("e", "PermissionRequest", "x"),
        hook("c", "PermissionRequest", "x"),
    ];
    let fleet = fleet(&reports, 6);
    assert_eq!(fleet.agents().iter().map(|agent| agent.host_id()).collect::<String>(), "cedba");
    assert_eq!((fleet.agents()[0].since(), fleet.agents()[0].requests().len()), (at(2), 1));
    assert_eq!(fleet.agents().iter().map(|agent| agent.name()).collect::<BTreeSet<_>>().len(), 5);
    assert!(fleet.find("claude:").is_err() && fleet.find("claude:d").is_ok());
}

#[test]
fn time_stalls_work_and_ends_a_failure_and_a_silent_session() {
    let state = |event, alive, minute| {
        let report = hook("s", event, "ls");
        let mut session = Session::new(&report, at(0));
        session.apply(&report, at(0));
        session
            .resolve(&Probe::new().with_alive(alive), Some(Duration::from_secs(600)), at(minute))
            .map(|agent| agent.state())
    };
    assert_eq!(
        [10, 11].map(|minute| state("PreToolUse", Some(true), minute)),
        [Some(State::Working), Some(State::Stalled)]
    );
    assert_eq!(
        [1439, 1440].map(|minute| state("StopFailure", Some(true), minute)),
        [Some(State::Failed), Some(State::Idle)]
    );
    assert_eq!([None, Some(true)].map(|alive| state("PermissionRequest", alive, 1440)), [None, Some(State::Waiting)]);
    assert_eq!(["PreToolUse", "Stop"].map(|event| state(event, Some(false), 1)), [Some(State::Failed), None]);
}

#[test]
fn each_request_alerts_once_even_in_the_same_words() {
    let reports = [
        hook("a", "SessionStart", ""),
        hook("a", "PermissionRequest", "ls"),
        hook("b", "PermissionRequest", "ls"),
        hook("a", "PermissionRequest", "ls"),
        hook("a", "Interrupt", ""),
        hook("a", "PermissionRequest", "ls"),
        hook("a", "Stop", ""),
    ];
    let mut alerts = Alerts::new();
    let counts: Vec<_> = (0..=reports.len()).map(|count| alerts.of_fleet(&fleet(&reports[..count], 9)).len()).collect();
    assert_eq!(counts, [0, 0, 1, 1, 0, 0, 1, 1]);
}

#[test]
fn a_delayed_alert_is_only_for_what_is_still_open_and_comes_once() {
    let reports =
        [hook("a", "PermissionRequest", "ls"), hook("b", "PermissionRequest", "ls"), hook("a", "PostToolUse", "ls")];
    let mut alerts = Alerts::new().after(Duration::from_secs(180));
    let mut alerted = |count: usize, minute| {
        alerts
            .of_fleet(&fleet(&reports[..count], minute))
            .iter()
            .map(|alert| alert.agent().unwrap().host_id().to_owned())
            .collect::<String>()
    };
    assert_eq!([alerted(0, 0), alerted(2, 1), alerted(3, 3), alerted(3, 4), alerted(3, 9)], ["", "", "", "b", ""]);
}

#[test]
fn secrets_are_masked_and_other_words_are_not() {
    for text in [
        "curl -H 'Authorization: Bearer hunter2' x",
        "curl -H \"x-api-key: hunter2\"",
        "export GITHUB_TOKEN='hunter2 too'",
        "psql --password hunter2",
        "psql --password=hunter2",
        "mysql -phunter2",
        "curl -u me:hunter2 x",
        "https://example.org/?access_token=hunter2&page=2",
        "postgres://me:hunter2@db/shop",
        "{\"client_secret\": \"hunter2\"}",
        "echo ghp_hunter2hunter2hunter2",
    ] {
        assert!(!mask(text).contains("hunter2") && mask(text).contains("***"), "{}", mask(text));
    }
    for text in [
        "npm test -- --watch",
        "git push git@example.org:me/x",
        "mkdir -p tokens",
        "cat src/token.rs",
        "pip install sk-learn",
    ] {
        assert_eq!(mask(text), text);
    }
}

proptest! {
    #![proptest_config(seeded())]

    /// Any order of any part of these, with repeats, is a shuffle of a real turn with drops.
    #[test]
    fn no_open_request_is_lost_and_none_outlives_its_session(signals in prop::collection::vec((0..9_usize, 0..3_usize), 0..30)) {
        const EVENTS: [&str; 9] = [
            "PermissionRequest", "PermissionRequest", "PreToolUse", "PostToolUse", "Notification", "SubagentStart", "SubagentStop", "Stop", "Interrupt",
        ];
        let mut session = Session::new(&hook("s", "SessionStart", ""), at(0));
        let mut open = BTreeSet::new();
        for (index, (event, call)) in signals.iter().map(|(event, call)| (EVENTS[*event], format!("job-{call}"))).enumerate() {
            let mut payload = json!({"hook_event_name": event, "session_id": "s", "tool_name": "Bash", "tool_input": {"command": call}, "notification_type": "permission_prompt"});
            if event.starts_with("Subagent") {
                payload["agent_id"] = call.clone().into();
            }
            session.apply(&Host::Claude.report(&payload.to_string()).unwrap().unwrap(), second(index));
            match event {
                "PermissionRequest" => drop(open.insert(format!("Bash: {call}"))),
                "PostToolUse" => drop(open.remove(&format!("Bash: {call}"))),
                "Stop" | "Interrupt" => open.clear(),
                _ => {}
            }
            let agent = session.resolve(&Probe::new(), None, second(index)).unwrap();
            let shown: BTreeSet<_> = agent.requests().iter().map(|request| request.detail().to_owned()).collect();
            prop_assert!(shown.is_superset(&open) && (open.is_empty() || agent.state() == State::Waiting), "{open:?} {agent:?}");
            prop_assert!(shown.is_empty() || !["Stop", "Interrupt"].contains(&event));
        }
        let dead = session.resolve(&Probe::new().with_alive(Some(false)), None, second(99));
        prop_assert!(dead.is_none_or(|agent| agent.requests().is_empty()));
    }

    #[test]
    fn nothing_that_comes_late_revives_an_ended_session(host in 0..Host::HOOKABLE.len(), picks in prop::collection::vec(any::<prop::sample::Index>(), 1..30), end in 0..30_usize) {
        static PAYLOADS: std::sync::LazyLock<Vec<Vec<Value>>> = std::sync::LazyLock::new(|| {
            Host::HOOKABLE.iter().map(|host| recorded_payloads(*host)).collect()
        });
        let (payloads, host) = (&PAYLOADS[host], Host::HOOKABLE[host]);
        let ended = Report::ended(host, "s");
        let mut session = Session::new(&ended, at(0));
        for (index, report) in picks.iter().filter_map(|pick| host.report(&pick.get(payloads).to_string()).unwrap()).enumerate() {
            if index == end {
                session.apply(&ended, second(index));
            }
            if index < end || !report.is_a_start() {
                session.apply(&report, second(index));
            }
            prop_assert!(index < end || session.resolve(&Probe::new(), None, second(index)).is_none());
        }
    }
}
