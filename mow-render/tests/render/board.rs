use mow_core::{
    Board, Dashboard, DesktopNotification, Event, Pin, TimeZone, Timestamp, dashboard::Sources, planning::Planning,
};
use mow_render::{alert::Notifier, event_line, pin_line, status_line};

fn event(kind: &str, phase: &str, detail: &str) -> Event {
    Event::new(kind, Timestamp::UNIX_EPOCH).with_phase(phase.parse().ok()).with_detail(detail)
}

fn pin(event: &Event, width: usize) -> String {
    pin_line(&Pin::from_event(event).unwrap(), width).to_string()
}

fn dashboard(statuses: &[&str], events: &[Event]) -> Dashboard {
    let rows: String = (1..).zip(statuses).map(|(phase, status)| format!("|{phase}|{status}|\n")).collect();
    let (mut planning, mut board) = (Planning::new(), Board::new());
    planning.read_state(&format!("## Active Phases\n|Phase|Status|\n{rows}"));
    board.replay(events);
    Dashboard::new(Sources::new(board, Vec::new()).with_planning(planning), Timestamp::from_second(720).unwrap())
}

fn text(dashboard: &Dashboard) -> Vec<String> {
    mow_render::dashboard(dashboard, &TimeZone::UTC, 100).iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_of_event_line() {
    let tokyo = TimeZone::posix("JST-9").unwrap();
    for (event, line) in [
        (event("commit_made", "7", "Phase 7: a1b2c3d"), "09:00 [Phase 7]  ✓ Committed (a1b2c3d)"),
        (event("plan_complete", "10", "10-01"), "09:00 [Phase 10] ✓ Plan 10-01 complete"),
        (event("input_needed", "login", "Port?"), "09:00 [login]    ⚠ Input needed: Port?"),
        (event("blocker", "7", "no keys"), "09:00 [Phase 7]  ✗ Blocked: no keys"),
        (event("note", "", "lunch"), "09:00            · note: lunch"),
        (event("phase_started", "8", ""), "━━━ Phase 8: Started ━━━"),
        (event("phase_complete", "8", "5m"), "━━━ Phase 8: Complete (5m) ━━━"),
        (event("error", "8", "Build failed"), "━━━ Phase 8: ✗ Error (Build failed) ━━━"),
    ] {
        assert_eq!(event_line(&event, &tokyo, 80).to_string(), line);
    }
}

#[test]
fn each_kind_of_pin() {
    let switch = "— Switch to Phase 8 terminal";
    assert_eq!(
        pin(&event("input_needed", "8", "permission_prompt"), 80),
        format!("⚠ [Phase 8] INPUT NEEDED: permission_prompt {switch}")
    );
    assert_eq!(
        pin(&event("input_needed", "8", "worker_failed"), 80),
        format!("⚠ [Phase 8] INPUT NEEDED: Worker failed {switch}")
    );
    let resolve = event("input_needed", "8", "fix it").with_input_type("error_resolution");
    assert_eq!(pin(&resolve, 80), format!("⚠ [Phase 8] INPUT NEEDED: Action needed (fix it) {switch}"));
    assert_eq!(pin(&event("error", "8", "Phase 8: Build failed"), 80), "✗ [Phase 8] ERROR: Build failed");
    assert_eq!(pin(&event("input_needed", "", "Who?"), 80), "⚠ INPUT NEEDED: Who?");
}

#[test]
fn where_to_answer_is_never_cut_while_it_fits() {
    let long = event("input_needed", "10", &"長い質問".repeat(40));
    assert!((27..200).all(|width| pin(&long, width).ends_with("Switch to Phase 10 terminal")));
}

#[test]
fn pins_with_one_detail_are_one_line_and_the_oldest_is_first() {
    let later = event("error", "9", "other").with_ts(Timestamp::from_second(5).unwrap());
    let lines = text(&dashboard(&[], &[later, event("error", "8", "same"), event("input_needed", "08", "same")]));
    assert_eq!(
        lines,
        [
            "No active phases",
            "",
            "⚠ [Phase 08] INPUT NEEDED: same — Switch to Phase 08 terminal",
            "✗ [Phase 9] ERROR: other"
        ]
    );
}

#[test]
fn many_complete_phases_fold_into_one_line() {
    assert_eq!(text(&dashboard(&["complete"; 2], &[])), ["✓ Phase 1", "✓ Phase 2"]);
    assert_eq!(text(&dashboard(&["complete"; 5], &[])), ["✓ 5 phases complete: 1, 2, 3, 4, 5"]);
}

#[test]
fn the_status_line_counts_and_names_the_longest_wait() {
    let line = |statuses: &[&str], events: &[Event]| status_line(&dashboard(statuses, events)).to_string();
    assert_eq!(
        line(&["executing"; 3], &[event("input_needed", "3", "?")]),
        "3 phases active, 1 awaiting input (Phase 3, 12m)"
    );
    assert_eq!(line(&["executing", "complete"], &[event("note", "1", "")]), "1 phase active, 1 stalled");
    assert_eq!(line(&[], &[event("error", "4", "!")]), "No active phases, 1 error (Phase 4, 12m)");
}

#[test]
fn notifications_are_one_kind_with_no_control() {
    let pin = Pin::from_event(&event("input_needed", "7", "4;a\x07\x1b\\b")).unwrap();
    let sent = |kind, variable: &'static str| {
        Notifier::new(kind, |name| (name == variable).then(|| "1".into())).announce(&pin, 3)
    };
    assert_eq!(sent(DesktopNotification::Osc9, ""), "\x1b]9;mow: Phase 7 needs input: 4;a⟨U+0007⟩⟨U+001B⟩\\b\x1b\\");
    assert_eq!(
        sent(DesktopNotification::Osc777, ""),
        "\x1b]777;notify;mow: Phase 7 needs input;4,a⟨U+0007⟩⟨U+001B⟩\\b\x1b\\"
    );
    assert_eq!(
        sent(DesktopNotification::Auto, "KITTY_WINDOW_ID"),
        "\x1b]99;i=mow-3:d=0;mow: Phase 7 needs input\x1b\\\x1b]99;i=mow-3:d=1:p=body;4;a⟨U+0007⟩⟨U+001B⟩\\b\x1b\\"
    );
    assert_eq!(sent(DesktopNotification::Auto, "") + &sent(DesktopNotification::Off, "KITTY_WINDOW_ID"), "");
}
