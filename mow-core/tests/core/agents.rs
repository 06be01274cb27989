#![allow(deprecated)]

use mow_core::{
    Board, Dashboard, Event,
    agents::{HookPayload, Post, Roster},
    dashboard::Sources,
};

use crate::{at, id};

const ASK: &str = r#""PermissionRequest","tool_name":"Bash","tool_input":{"command":"npm test"}"#;
const RAN: &str = r#""PostToolUse","tool_name":"Bash","tool_input":{"command":"npm test"}"#;
const NOTIFY: &str =
    r#""Notification","notification_type":"permission_prompt","message":"Claude needs your permission""#;

/// Plays payloads a second apart, and gives the row's activity, the pins and the number of events.
fn play(payloads: &[&str]) -> String {
    let (mut board, mut roster, mut log) = (Board::new(), Roster::default(), Vec::<Event>::new());
    for (second, payload) in (0..).zip(payloads) {
        let now = at(0) + std::time::Duration::from_secs(second);
        let text = format!(r#"{{"session_id":"s","cwd":"/shop","hook_event_name":{payload}}}"#);
        let Some(payload) = HookPayload::parse(&text).unwrap() else { continue };
        log.extend(roster.observe(&payload, Post::new(&id("phase-07")), &board, now));
        board.replay(&log);
        roster = Roster::from_json(&roster.to_json(), now);
    }
    let dashboard = Dashboard::new(Sources::new(board, log).with_roster(roster), at(1));
    let pins: Vec<_> = dashboard.board().pins().iter().map(|pin| pin.detail()).collect();
    format!("{} {pins:?} {}", dashboard.rows().first().map_or("no row", |row| row.activity()), dashboard.events().len())
}

#[test]
fn a_prompt_pins_what_is_asked() {
    assert_eq!(play(&[ASK]), r#"Awaiting input ["Bash: npm test"] 1"#);
    let edit = r#""PermissionRequest","tool_name":"Edit","tool_input":{"file_path":"/shop/src/a.rs"}"#;
    assert_eq!(play(&[edit]), r#"Awaiting input ["Edit: src/a.rs"] 1"#);
    let question =
        r#""PreToolUse","tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Which port?"}]}"#;
    assert_eq!(
        play(&[question, &question.replace("PreToolUse", "PermissionRequest")]),
        r#"Awaiting input ["Which port?"] 1"#
    );
    assert_eq!(play(&[r#""PreToolUse","tool_name":"ExitPlanMode""#]), r#"Awaiting input ["Approve the plan"] 1"#);
}

#[test]
fn one_prompt_never_pins_twice() {
    assert_eq!(play(&[ASK, NOTIFY, NOTIFY]), r#"Awaiting input ["Bash: npm test"] 1"#);
    assert_eq!(play(&[&format!(r#"{ASK},"agent_id":"a""#), NOTIFY]), r#"Awaiting input ["Bash: npm test"] 1"#);
    assert_eq!(play(&[NOTIFY, ASK]), r#"Awaiting input ["Bash: npm test"] 2"#);
    assert_eq!(play(&[ASK, RAN, NOTIFY]), "working: Bash [] 2");
}

#[test]
fn a_notification_alone_pins() {
    let pinned = r#"Awaiting input ["Claude needs your permission"]"#;
    assert_eq!(play(&[NOTIFY]), format!("{pinned} 1"));
    assert_eq!(play(&[r#""Notification","message":"Claude needs your permission""#]), format!("{pinned} 1"));
    assert_eq!(play(&[ASK, NOTIFY, RAN, NOTIFY]), format!("{pinned} 3"));
    assert_eq!(play(&[NOTIFY, RAN]), "working: Bash [] 2");
}

#[test]
fn another_call_or_another_agent_leaves_the_pin() {
    let others = [
        RAN.replace("npm test", "ls"),
        RAN.replace("Bash", "Read"),
        format!(r#"{RAN},"agent_id":"a""#),
        RAN.replace("Post", "Pre"),
    ];
    for other in others.iter().map(String::as_str).chain([r#""SubagentStop","agent_id":"a""#]) {
        assert_eq!(play(&[ASK, other]), r#"Awaiting input ["Bash: npm test"] 1"#, "{other}");
    }
}

#[test]
fn each_way_that_a_wait_ends() {
    for (payload, activity) in [
        (&*RAN.replace("PostToolUse", "PostToolUseFailure"), "working: Bash"),
        (r#""UserPromptSubmit""#, "working"),
        (r#""ElicitationResult""#, "working"),
        (r#""Stop","background_tasks":[{"id":"1"}]"#, "working"),
        (r#""Stop","background_tasks":[]"#, "idle, your turn"),
        (r#""Interrupt""#, "idle, your turn"),
        (r#""StopFailure""#, "idle, your turn"),
        (r#""Notification","notification_type":"idle_prompt""#, "idle, your turn"),
        (r#""SessionEnd""#, "no row"),
    ] {
        assert_eq!(play(&[ASK, payload]), format!("{activity} [] 2"), "{payload}");
    }
    assert_eq!(play(&[&format!(r#"{ASK},"agent_id":"a""#), r#""SessionEnd""#]), "no row [] 2");
}

#[test]
fn routine_calls_and_unknown_events_log_nothing() {
    assert_eq!(play(&[&RAN.replace("Post", "Pre"), RAN, RAN]), "working: Bash [] 0");
    assert_eq!(play(&[r#""Novel""#, r#""Notification","notification_type":"auth_success""#]), "no row [] 0");
}

#[test]
fn a_silent_subagent_does_not_hide_that_it_is_your_turn() {
    assert_eq!(play(&[&format!(r#"{RAN},"agent_id":"a""#), r#""Interrupt""#]), "idle, your turn [] 1");
    assert_eq!(play(&[&format!(r#"{ASK},"agent_id":"a""#), r#""Stop""#]), r#"Awaiting input ["Bash: npm test"] 2"#);
}
