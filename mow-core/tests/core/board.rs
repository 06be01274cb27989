use mow_core::{Board, Event, board::prune, json::Json};
use proptest::prelude::*;

use crate::{at, id, seeded};

fn event(kind: &str, phase: &str, detail: &str, minute: i64) -> Event {
    Event::new(kind, at(minute)).with_phase(phase.parse().ok()).with_detail(detail)
}

fn fold(events: &[Event]) -> Board {
    let mut board = Board::new();
    events.iter().for_each(|event| board.apply(event));
    board
}

fn details(board: &Board) -> Vec<&str> {
    board.pins().iter().map(|pin| pin.detail()).collect()
}

fn three_pins() -> Vec<Event> {
    ["input_needed", "error", "blocker"].map(|kind| event(kind, "7", kind, 0)).to_vec()
}

#[test]
fn what_dismisses_what() {
    for (later, left) in [
        (event("ack", "7", "", 1), &["input_needed", "error", "blocker"][..]),
        (event("commit_made", "7.1", "", 1), &["input_needed", "error", "blocker"]),
        (event("note", "", "", 1), &["input_needed", "error", "blocker"]),
        (event("agent_working", "7", "", 1).with_agent("a"), &["input_needed", "error", "blocker"]),
        (event("dismiss_unphased", "", "", 1), &["input_needed", "error", "blocker"]),
        (event("anything", "phase-07", "", 1), &["blocker"]),
        (event("commit_made", "7", "the clock went back", -5), &["blocker"]),
        (event("phase_complete", "7", "", 1), &[]),
        (event("dismiss", "07", "", 1), &[]),
        (event("dismiss", "", "", 1), &[]),
    ] {
        assert_eq!(details(&fold(&[three_pins(), vec![later.clone()]].concat())), left, "{later:?}");
    }
}

#[test]
fn a_repeat_updates_its_pin_and_keeps_the_first_time() {
    let board = fold(&[
        event("input_needed", "7", "a", 0),
        event("input_needed", "07", "b", 5),
        event("input_needed", "7", "c", 6).with_agent("x"),
    ]);
    assert_eq!(details(&board), ["b", "c"]);
    assert_eq!((board.pins()[0].ts(), board.pins()[0].input_type()), (Some(at(0)), Some("b")));
}

#[test]
fn an_old_log_never_dismisses_a_newer_saved_pin() {
    let log = [event("input_needed", "7", "old", 0), event("commit_made", "7", "", 1)];
    let mut saved = fold(&[&log[..], &[event("input_needed", "7", "new", 2)]].concat());
    saved.replay(&log);
    assert_eq!(details(&saved), ["new"]);
}

#[test]
fn all_that_mow_tools_wrote_is_read_and_kept() {
    let saved = r#"{"pinned":[{"phase":7,"type":"input_needed","input_type":"x","ts":"soon","detail":{"a":"\ud83d"}},
        {"phase":"8","type":"error","ts":"2026-02-20T10:00:00.000Z","detail":"one"},
        {"phase":"8","type":"error","ts":"2026-02-20T10:09:00.000Z","detail":"two"}],"last_line_count":9,"theirs":[1]}"#;
    let board = Board::from_json(&Json::parse(saved).unwrap()).unwrap();
    assert_eq!(details(&board), ["{\"a\":\"\u{fffd}\"}", "two"]);
    assert_eq!(board.pins()[1].ts(), Some(at(0)));
    assert!(board.to_json().to_string().ends_with(r#""last_line_count":9,"last_render_ts":null,"theirs":[1]}"#));
}

#[test]
fn a_detail_loses_only_its_own_phase() {
    assert_eq!(event("note", "07", "Phase 7: ready", 0).short_detail(), "ready");
    assert_eq!(event("note", "7", "Phase 8: ready", 0).short_detail(), "Phase 8: ready");
}

fn any_log() -> impl Strategy<Value = Vec<Event>> {
    let kinds =
        ["input_needed", "error", "blocker", "ack", "commit_made", "phase_complete", "dismiss", "agent_idle", "note"];
    let pick = |items: &[&'static str]| prop::sample::select(items.to_vec());
    prop::collection::vec((pick(&kinds), pick(&["", "7", "07", "8"]), pick(&["", "a", "b"]), "[a-c]", 0..2_i64), 0..40)
        .prop_map(|picks| {
            let mut minute = 0;
            let next = |(kind, phase, agent, detail, step): (&str, &str, &str, String, i64)| {
                minute += step;
                event(kind, phase, &detail, minute).with_agent(agent)
            };
            picks.into_iter().map(next).collect()
        })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn pruning_never_changes_the_pins_or_a_phases_activity(log in any_log(), keep in 0..40_usize) {
        for event in &log {
            prop_assert_eq!(&Event::parse(&event.to_json().to_string()).unwrap(), event);
        }
        let whole = fold(&log);
        let mut reopened = Board::from_json(&whole.to_json()).unwrap();
        reopened.replay(prune(&log, keep));
        prop_assert_eq!(reopened.to_json(), whole.to_json());
        prop_assert_eq!(reopened.news(&id("7")), whole.news(&id("7")));
    }

    #[test]
    fn a_state_that_fell_behind_the_log_heals(log in any_log(), saved in 0..40_usize) {
        let mut healed = fold(&log[..saved.min(log.len())]);
        healed.replay(&log);
        let pins = |board: &Board| board.pins().iter().map(|pin| pin.to_json().to_string()).collect::<std::collections::BTreeSet<_>>();
        prop_assert_eq!(pins(&healed), pins(&fold(&log)));
    }
}
