use mow_core::{
    Message, MessageType,
    json::Json,
    limits,
    message::{MessageError, Strictness, report, validate},
};
use proptest::prelude::*;

use crate::{at, id, seeded};

fn reply(text: &str) -> String {
    report(text, Strictness::Strict).to_string()
}

#[test]
fn a_messages_own_fields_never_change_the_verdict() {
    assert_eq!(
        reply(r#"{"v":2,"type":"error","phase":8,"plan":"p","error":"x","valid":false,"warnings":["no"]}"#),
        r#"{"valid":true,"v":2,"type":"error","phase":8,"plan":"p","error":"x"}"#
    );
    assert_eq!(reply(r#"{"v":2,"valid":true}"#), r#"{"valid":false,"error":"Missing type field","warnings":[]}"#);
}

#[test]
fn json_that_is_not_an_object_is_invalid() {
    for text in ["null", "7", "\"x\"", "[]", r#"[{"type":"ack"}]"#] {
        assert_eq!(Message::parse(text), Err(MessageError::NotAnObject), "{text}");
    }
    for text in ["", "{oops", "[1,", "{} {}"] {
        assert!(Message::parse(text).unwrap_err().to_string().starts_with("Invalid JSON"), "{text}");
    }
}

#[test]
fn lenient_checking_turns_a_missing_field_into_a_warning() {
    let verdict = validate(r#"{"v":2,"type":"error","phase":0,"plan":null}"#, Strictness::Lenient);
    assert_eq!(verdict.kind(), Ok(MessageType::Error));
    assert_eq!(verdict.warnings()[0].to_string(), "Missing required fields for error: plan, error");
}

#[test]
fn the_envelope_cannot_be_overwritten_and_activity_is_cut_between_characters() {
    let message = Message::plan_started(at(0), &id("7"), "p")
        .with("type", "error")
        .with("v", 9_u32)
        .with("activity", "😀".repeat(41));
    assert!(message.to_string().starts_with(r#"{"v":2,"type":"plan_started","#));
    assert_eq!(message.activity(), "😀".repeat(40));
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested =
        |depth| format!(r#"{{"type":"ack","ref_type":"[[","ref_plan":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
    assert!(Message::parse(&nested(limits::NESTING - 1)).is_ok());
    assert!(Message::parse(&nested(limits::NESTING)).unwrap_err().to_string().contains("limit of 64"));
    assert!(matches!(Message::parse(&" ".repeat(limits::MESSAGE_BYTES + 1)), Err(MessageError::TooLarge(_))));
}

#[test]
fn each_message_becomes_an_event_with_the_right_detail_and_activity() {
    let (now, phase) = (at(0), &id("7"));
    for (message, detail, activity) in [
        (Message::plan_started(now, phase, "07-03"), "07-03", "Executing 07-03"),
        (Message::plan_created(now, phase, "07-03"), "07-03", "Planned 07-03"),
        (Message::plan_complete(now, phase, "07-03", "abc", 4), "07-03", "Plan 07-03 complete"),
        (Message::phase_complete(now, phase, 3, 12), "12m", "Complete (12m)"),
        (Message::task_claimed(now, phase, "07-03", "2"), "2", "Task 2"),
        (Message::task_complete(now, phase, "07-03", "2"), "2", "Task 2 complete"),
        (Message::commit_made(now, phase, "07-03", "abc"), "abc", "Committed (abc)"),
        (Message::stage_transition(now, phase, "planning", "executing"), "executing", "Executing"),
        (Message::state_change(now, phase, "07-03", "queued", "running"), "07-03 running", "07-03 running"),
        (Message::input_needed(now, phase, "stage_gate", "Go on?"), "Go on?", "Awaiting input"),
        (Message::error(now, phase, "07-03", "tests failed"), "tests failed", "Error"),
        (Message::blocker(now, phase, "07-03", "no schema", "skip"), "no schema", "Blocked"),
        (Message::plan_started(now, phase, "07-03").with("activity", "Reading"), "07-03", "Reading"),
    ] {
        let event = message.to_event(now);
        assert_eq!((event.detail(), &*event.activity(), event.phase()), (detail, activity, Some(phase)));
        assert_eq!(message.warnings(), []);
    }
}

fn any_value() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Json::from),
        any::<u64>().prop_map(Json::from),
        (-1e300..1e300).prop_map(Json::from),
        any::<String>().prop_map(Json::from)
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::Array),
            prop::collection::vec((any::<String>(), inner), 0..4)
                .prop_map(|members| Json::Object(members.into_iter().collect())),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_message_round_trips_in_order(
        kind in prop::sample::select(MessageType::ALL),
        required in prop::collection::vec(any_value(), 4),
        extra in prop::collection::vec((any::<String>(), any_value()), 0..4),
    ) {
        let fields = kind.required_fields().iter().map(|name| (*name).to_owned()).zip(required).chain(extra);
        let message = Message::compose(kind, at(0), fields, Strictness::Strict).unwrap();
        let read = Message::parse(&message.to_string()).unwrap();
        prop_assert_eq!(read.to_string(), message.to_string());
        prop_assert_eq!(read, message);
    }
}

#[test]
fn a_field_of_the_wrong_type_draws_a_warning_that_names_it() {
    use mow_core::message::MessageWarning;

    let text =
        r#"{"v":2,"type":"plan_complete","ts":"junk","phase":{},"plan":"07-03","commit":[],"duration_min":"soon"}"#;
    let verdict = validate(text, Strictness::Strict);
    assert!(verdict.kind().is_ok());
    assert_eq!(
        verdict.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "phase should be a phase id, not {}",
            "commit should be text, not []",
            r#"duration_min should be a whole number, not "soon""#,
            r#"ts should be a time, not "junk""#
        ]
    );
    assert!(matches!(
        verdict.warnings()[2],
        MessageWarning::InvalidField { field: "duration_min", wanted: "a whole number", .. }
    ));
}

#[test]
fn a_field_draws_a_warning_exactly_when_the_body_refuses_it() {
    let values = ["7", r#""07""#, r#"" 5 ""#, "-1", "1.5", r#""""#, r#""NaN""#, "true", "[]", "{}", "1e12"];
    for (phase, count) in values.iter().flat_map(|phase| values.map(|count| (phase, count))) {
        let text = format!(
            r#"{{"v":2,"type":"phase_complete","phase":{phase},"plans_completed":{count},"total_duration_min":1}}"#
        );
        let has_body = Message::parse(&text).unwrap().body().is_ok();
        assert_eq!(validate(&text, Strictness::Strict).warnings().is_empty(), has_body, "{text}");
    }
}
