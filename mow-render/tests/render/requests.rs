//! No part of a request is hidden from the person who decides on it.

use mow_core::{Event, Fleet, Pin, TimeZone, Timestamp, alerts::Alerts, fleet::Host};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;
const HIDDEN: &[char] = &[
    '\0',
    '\x07',
    '\x08',
    '\x0b',
    '\x0c',
    '\r',
    '\x1b',
    '\x7f',
    '\u{85}',
    '\u{90}',
    '\u{9b}',
    '\u{9d}',
    '\u{9e}',
    '\u{9f}',
    '\u{ad}',
    '\u{61c}',
    '\u{200b}',
    '\u{200d}',
    '\u{200e}',
    '\u{2028}',
    '\u{202e}',
    '\u{2066}',
    '\u{3164}',
    '\u{fe0f}',
    '\u{feff}',
    '\u{e0041}',
];

/// What the row, the alert's line and the notification show of a request to run `command`.
fn shown(command: &str) -> [String; 3] {
    let payload = json!({"hook_event_name": "PermissionRequest", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": command}});
    let report = Host::Claude.report(&payload.to_string()).unwrap().unwrap();
    let fleet = Fleet::from_reports([(&report, NOW)], NOW + std::time::Duration::from_secs(1));
    let alert = Alerts::new().catching_up().of_fleet(&fleet).remove(0);
    let notification = mow_render::alert::notification(alert.headline(), alert.detail()).1;
    [
        mow_render::agent_line(&fleet.agents()[0]).to_string(),
        mow_render::alert_line(&alert, 500).to_string(),
        notification,
    ]
}

#[test]
fn what_follows_the_start_of_an_escape_sequence_shows() {
    for (start, mark) in
        [("\u{9d}", "⟨U+009D⟩"), ("\x1b]", "⟨U+001B⟩]"), ("\x1bP", "⟨U+001B⟩P"), ("\u{a0}", "⟨U+00A0⟩")]
    {
        for line in shown(&format!("echo '{start}'; git push --force")) {
            assert!(line.ends_with(&format!("Bash: echo '{mark}'; git push --force")), "{line}");
        }
    }
}

#[test]
fn a_line_break_shows_unless_it_only_continues_the_command() {
    assert_eq!(shown("make \\\n  all\r\nls")[0], "Bash: make all ⏎ ls");
    assert_eq!(shown("# a note \\\nrm -r src")[0], "Bash: # a note \\ ⏎ rm -r src");
    assert_eq!(shown("echo a\\\\\nrm -r src")[0], "Bash: echo a\\\\ ⏎ rm -r src");
}

#[test]
fn emoji_and_the_joiners_of_a_script_get_no_mark() {
    assert_eq!(shown("echo ❤️‍🔥 می‌خواهم")[0], "Bash: echo ❤️‍🔥 می‌خواهم");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(36), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_character_of_a_request_shows_as_itself_or_as_its_mark(
        characters in prop::collection::vec(prop_oneof![select(HIDDEN), select(&['x', ']', '[', 'P', ';', '\\', 'm', '2'][..])], 1..16),
    ) {
        let command: String = characters.iter().collect();
        let marked = |c: &char| if HIDDEN.contains(c) { format!("⟨U+{:04X}⟩", u32::from(*c)) } else { c.to_string() };
        let wanted = format!("Bash: {}", characters.iter().map(marked).collect::<String>());

        let event = Event::new("input_needed", NOW).with_detail(&format!("Bash: {command}"));
        let pinned = [mow_render::pin_line(&Pin::from_event(&event).unwrap(), 500), mow_render::event_line(&event, &TimeZone::UTC, 500)];
        for line in shown(&command).into_iter().chain(pinned.map(|line| line.to_string())) {
            prop_assert!(line.ends_with(&wanted), "{:?} shows as {:?}", command, line);
        }
    }
}

#[test]
fn the_board_shows_no_text_of_an_answered_request_for_the_next_one_with_the_same_line() {
    let agent = mow_core::fleet::OwnAgent::new("bot", "7").unwrap();
    let asks = |id| agent.asks(id, mow_core::fleet::RequestKind::Permission, "Edit: a.js +1 -1").unwrap();
    let reports = [asks("1"), agent.answered("1", mow_core::fleet::Answer::Approved), asks("2")];
    let fleet_after = |count: usize| Fleet::from_reports(reports[..count].iter().map(|report| (report, NOW)), NOW);
    let (first, second) = (fleet_after(1), fleet_after(3));
    let whole = json!({"kind": "permission", "text": "+the first edit", "format": "diff"});
    let details =
        json!({"version": 1, "agent": first.agents()[0], "requests": [whole], "reply": null, "files": [], "todos": []});

    let mut view = mow_render::FleetView::new();
    view.lines(&first, &TimeZone::UTC, 80, 30);
    view.press(mow_render::Key::Enter, &first);
    view.show_details(serde_json::from_value(details).unwrap());
    let mut shows_it =
        |fleet| view.lines(fleet, &TimeZone::UTC, 80, 30).iter().any(|line| line.to_string().contains("first edit"));
    assert_eq!([shows_it(&first), shows_it(&second)], [true, false]);
}
