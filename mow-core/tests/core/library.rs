//! What a Rust program expects of the types: serde, parsing, typed bodies, and a dashboard of its own events.

use mow_core::{
    Board, Config, Dashboard, Event, Message, MessageType, Percent, PhaseId, Pin, Timestamp, dashboard::Sources,
    json::Json, message::Body,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{at, id};

#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: &T, printed: Value) {
    assert_eq!((json!(value), &serde_json::from_value::<T>(printed.clone()).unwrap()), (printed, value));
}

#[test]
fn serde_gives_what_the_commands_print_and_reads_it_back() {
    let message = Message::input_needed(at(0), &id("7"), "question", "Which port?");
    let event = message.to_event(at(0)).with_pane("%3");
    let board: Board = [event.clone()].into_iter().collect();
    round_trip(&message, serde_json::from_str(&message.to_string()).unwrap());
    round_trip(&event, event.to_json().into());
    round_trip(&board, board.to_json().into());
    round_trip::<Pin>(board.pins()[0], json!(board)["pinned"][0].take());
    round_trip(&MessageType::PlanComplete, json!("plan_complete"));
    round_trip(&Percent::of(1, 4), json!(25));
    round_trip::<Timestamp>(&at(0), json!("2026-02-20T10:00:00Z"));
    let config = Config::default().with_terminal_bell(true).with_stall_after(None);
    assert_eq!(Config::parse(&json!(config).to_string()), (config.clone(), Vec::new()));
    round_trip(&config, json!(config));
    assert_eq!(event.to_json().to_string().parse::<Event>().unwrap(), event);
    assert_eq!((event.pane(), event.input_type()), (Some("%3"), Some("question")));
    assert_eq!(Value::from(Json::from(json!({"a": [1, 2.5, null]}))), json!({"a": [1, 2.5, null]}));
}

#[test]
fn deserializing_validates() {
    assert!(
        serde_json::from_value::<Message>(json!({"type": "commit_made", "phase": 7}))
            .unwrap_err()
            .to_string()
            .contains("commit_hash")
    );
    assert!(
        serde_json::from_value::<Percent>(json!(101)).is_err() && serde_json::from_value::<PhaseId>(json!("")).is_err()
    );
    assert!(
        serde_json::from_value::<MessageType>(json!("novel")).is_err()
            && serde_json::from_value::<Event>(json!([])).is_err()
    );
}

#[test]
fn a_body_is_typed_or_names_the_field_that_is_not() {
    let body = |phase: Value, minutes: Value| {
        let text =
            json!({"type": "plan_complete", "phase": phase, "plan": "07-03", "commit": "a", "duration_min": minutes});
        text.to_string().parse::<Message>().unwrap().body().map_err(|error| error.to_string())
    };
    for minutes in [json!(5), json!("5")] {
        assert!(
            matches!(body(json!("07"), minutes), Ok(Body::PlanComplete { phase, duration_min: 5, .. }) if phase == id("7"))
        );
    }
    assert!(body(json!(7), json!("soon")).unwrap_err().contains("duration_min"));
    assert!(body(json!([]), json!(5)).unwrap_err().contains("phase"));
}

#[test]
fn a_programs_own_events_give_rows_with_no_planning_files() {
    let events = [Message::plan_started(at(0), &id("7"), "07-03"), Message::error(at(0), &id("8"), "08-01", "No disk")];
    let sources = Sources::from_events(events.map(|message| message.to_event(at(0))));
    let dashboard = json!(Dashboard::new(sources.with_name(id("7"), "Cart").with_progress(id("7"), 1, 4), at(1)));
    let rows: Vec<_> = dashboard["phases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["phase"], row["state"], row["percent"]]))
        .collect();
    assert_eq!(
        (json!(rows), &dashboard["phases"][0]["name"]),
        (json!([["7", "running", 25], ["8", "failed", 0]]), &json!("Cart"))
    );
}
