//! `mow dashboard` on real folders.

use std::fs;

use serde_json::json;

use crate::{
    sandbox::{EVENTS, STATE, Sandbox, finish, saved_forms},
    terminal::Terminal,
};

/// The sample project, with each event the same number of days old whenever the test runs.
fn aged_sample() -> Sandbox {
    let sandbox = Sandbox::sample();
    let then = mow_core::Timestamp::now() - std::time::Duration::from_secs(3 * 86_400 + 3600);
    let aged =
        |text: String, day: &str| text.lines().map(|line| line.replace("2026-12-24", day) + "\n").collect::<String>();
    // The events are at about 10:00, so the day is chosen by the time ten hours earlier.
    let day = mow_core::time::format(then - std::time::Duration::from_secs(10 * 3600));
    for path in [EVENTS, ".planning/STATE.md"] {
        sandbox.write(path, aged(sandbox.read(path), &day[..10]));
    }
    sandbox
}

fn without_ages(text: &str) -> String {
    // Close to 11:00 UTC, three days can round to four.
    text.replace(" 4d", " 3d")
}

#[test]
fn the_sample_in_a_terminal_at_four_widths() {
    let sandbox = aged_sample();
    for width in [40, 60, 80, 120] {
        let mut terminal = Terminal::start(&sandbox.command("dashboard render"), width, 24);
        assert_eq!(terminal.ends(), 0);
        assert!(!terminal.bytes().contains("1049") && (0..24).all(|row| !terminal.screen().row_wrapped(row)));
        insta::assert_snapshot!(format!("sample_at_{width}"), without_ages(&terminal.text()));
    }
}

#[test]
fn a_phases_colour_marks_only_its_label_and_bar() {
    let sandbox = Sandbox::sample();
    let mut terminal = Terminal::start(sandbox.command("dashboard render").env("COLUMNS", "50"), 80, 24);
    terminal.ends();
    let screen = terminal.screen();
    let [label, bar, activity] = [0, 27, 46].map(|column| screen.cell(1, column).unwrap().fgcolor());
    assert_eq!([label, bar, activity], [vt100::Color::Idx(172), vt100::Color::Idx(172), vt100::Color::Default]);
    assert_eq!(screen.cell(0, 79).unwrap().bgcolor(), vt100::Color::Idx(27));
}

#[test]
fn every_file_reads_the_same_however_it_was_saved() {
    let sandbox = aged_sample();
    let clean = without_ages(&sandbox.run("dashboard render").ok());
    for file in
        ["STATE.md", "ROADMAP.md", "config.json", "dashboard-events.ndjson", "phases/07-state-coherence/07-STATUS.md"]
    {
        let path = format!(".planning/{file}");
        let text = sandbox.read(&path);
        for (form, bytes) in saved_forms(&text).into_iter().chain([("empty rows", text.replace('\n', "\n\n").into())]) {
            sandbox.write(&path, bytes);
            assert_eq!(without_ages(&sandbox.run("dashboard render").ok()), clean, "{file} with {form}");
        }
        fs::remove_file(sandbox.path(&path)).unwrap();
        assert_ne!(without_ages(&sandbox.run("dashboard render").ok()), clean, "{file} makes no difference");
        sandbox.write(&path, text);
    }
    fs::rename(sandbox.path(".planning/STATE.md"), sandbox.path(".planning/State.md")).unwrap();
    assert_eq!(without_ages(&sandbox.run("dashboard render").ok()), clean);
}

#[test]
fn an_event_can_be_added_to_a_log_however_it_was_saved() {
    for (form, bytes) in saved_forms("{\"type\":\"error\",\"phase\":8,\"detail\":\"検索\"}\n") {
        let sandbox = Sandbox::new();
        sandbox.write(EVENTS, bytes);
        sandbox.add("error", "9", "new");
        assert_eq!(sandbox.run("dashboard render --raw").json()["events"], 2, "{form}");
        assert_eq!(sandbox.pins(), ["検索", "new"], "{form}");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_a_warning_and_the_rest_renders() {
    let sandbox = Sandbox::sample();
    sandbox.write(".planning/config.json", "{\n  \"feedback\": oops");
    sandbox.append(EVENTS, "not JSON\n");
    fs::remove_file(sandbox.path(".planning/ROADMAP.md")).unwrap();
    finish(sandbox.program("mkfifo").arg(".planning/ROADMAP.md"), "").ok();
    let ran = sandbox.run("dashboard render");
    assert_eq!(ran.code, Some(0));
    for named in ["config.json:2: Invalid JSON", "dashboard-events.ndjson:7: Invalid JSON", "ROADMAP.md: cannot read"] {
        assert!(ran.err.contains(named), "{ran:?}");
    }
    assert!(ran.out.contains("Phase 7: State Coherence") && ran.out.contains("Switch to Phase 10 terminal"));
}

#[test]
fn the_project_is_found_from_below_but_never_above_the_repository() {
    let sandbox = Sandbox::sample();
    let phases = |folder: &str| {
        finish(sandbox.command("dashboard render --raw").current_dir(sandbox.path(folder)), "").json()["phases"].take()
    };
    sandbox.write("src/deep/a", "");
    sandbox.write(".planning/.planning/STATE.md", "");
    sandbox.write("vendor/lib/a", "");
    sandbox.git("init -q vendor");
    assert_eq!(
        [phases("src/deep"), phases(".planning"), phases(".planning/.planning"), phases("vendor/lib")],
        [5, 5, 5, 0]
    );
    assert!(!sandbox.path("vendor/.planning").exists());
}

#[test]
fn a_workstream_is_read_in_place_of_the_root() {
    let sandbox = Sandbox::sample();
    sandbox.write(".planning/workstreams/api/phases/03-auth/03-01-PLAN.md", "");
    sandbox.write(".planning/active-workstream", "api\r\n");
    assert_eq!(sandbox.run("dashboard state --full").json()["phases"][0]["name"], "Auth");
    sandbox.write(".planning/active-workstream", "../..");
    let ran = sandbox.run("dashboard render");
    assert!(ran.err.contains("active-workstream:1") && ran.out.contains("State Coherence"), "{ran:?}");
}

#[test]
fn an_archived_phase_is_neither_a_row_nor_in_the_milestone() {
    let sandbox = Sandbox::new();
    sandbox.write(".planning/config.json", r#"{"workflow":{"auto_advance":true}}"#);
    sandbox.write(".planning/ROADMAP.md", "- [x] Phase 1: Old\n- [ ] Phase 2: New\n");
    sandbox.write(".planning/milestones/v1.0-phases/01-old/01-01-PLAN.md", "");
    let counts = sandbox.run("dashboard render --raw").json();
    assert_eq!([&counts["phases"], &counts["auto_advance"]["total_phases"]], [0, 1]);
}

#[test]
fn pins_and_activity_outlive_the_log_until_dismissed() {
    let sandbox = Sandbox::sample();
    sandbox.add("blocker", "7", "no keys");
    sandbox.add("task_claimed", "7", "3");
    assert_eq!(sandbox.run("dashboard event prune --keep 0").json()["after"], 0);
    assert_eq!(sandbox.read(EVENTS), "");
    assert_eq!(sandbox.run("dashboard state --full").json()["phases"][1]["activity"], "Task 3");
    assert_eq!(sandbox.run("dashboard dismiss --phase 07").json(), json!({"dismissed": 1}));
    assert_eq!(sandbox.pins(), ["Bash: npm test"]);
    sandbox.run("dashboard dismiss").ok();
    assert_eq!(sandbox.pins(), [""; 0]);
}

#[test]
fn events_show_in_local_time() {
    let sandbox = Sandbox::sample();
    for zone in ["Asia/Tokyo", ":Asia/Tokyo", "JST-9"] {
        assert!(
            finish(sandbox.command("dashboard render").env("TZ", zone), "").ok().contains("19:05 [Phase 7]"),
            "{zone}"
        );
    }
}

#[test]
fn redraw_overwrites_a_recent_frame_and_the_bell_rings_for_a_pin() {
    let sandbox = Sandbox::sample();
    let twice = |between: &str| {
        let script = format!("\"$0\" dashboard render; {between} \"$0\" dashboard render");
        let mut terminal = Terminal::start(sandbox.program("sh").args(["-c", &script, crate::sandbox::MOW]), 80, 50);
        terminal.ends();
        (terminal.text().matches("State Coherence").count(), terminal.bytes().matches('\x07').count())
    };
    assert_eq!(twice(""), (2, 0));
    sandbox.write(".planning/config.json", r#"{"feedback":{"dashboard_redraw":true,"terminal_bell":true}}"#);
    assert_eq!(twice(""), (1, 2));
    let age =
        r#"echo '{"last_line_count":9,"last_render_ts":"2026-01-01T00:00:00Z"}' > .planning/dashboard-state.json;"#;
    assert_eq!(twice(age), (2, 2));
}

#[test]
fn no_way_in_leaves_a_secret_in_a_file_that_git_may_commit() {
    let sandbox = Sandbox::new();
    let message = r#"{"type":"error","phase":7,"plan":"1","error":"API_TOKEN=s3cr3tV4lue","activity":"Cloning~the~repo~https://me:s3cr3tV4lue@example.org"}"#;
    for line in [
        "dashboard event add --type input_needed --phase 8 --detail API_TOKEN=s3cr3tV4lue --input-type PASSWORD=s3cr3tV4lue",
        "dashboard event add --type note --phase 9 --activity Cloning~the~repo~https://me:s3cr3tV4lue@example.org",
        &format!("dashboard ingest {message}"),
        &format!("chat-log append --from a --to b --msg {}~https://me:s3cr3tV4lue@example.org", "x".repeat(480)),
    ] {
        let ran = sandbox.run(line);
        assert_eq!(ran.code, Some(0));
        assert!(!ran.out.contains("s3cr3t"), "{ran:?}");
    }
    assert_eq!(finish(&mut sandbox.command("dashboard ingest -"), message.replace('~', " ")).code, Some(0));
    assert_eq!(finish(sandbox.program("grep").args(["-rl", "s3cr3t", "."]), "").out, "");

    // mow never rewrites a line that `mow-tools.cjs` has logged, but it copies none of its secrets.
    sandbox.append(EVENTS, "{\"type\":\"error\",\"phase\":\"3\",\"detail\":\"API_TOKEN=s3cr3tV4lue\"}\n");
    sandbox.add("note", "4", "");
    assert_eq!(sandbox.pins(), ["API_TOKEN=***"; 3]);
    assert!(!sandbox.read(STATE).contains("s3cr3t"));
}

#[test]
fn a_blocker_that_was_answered_goes_when_its_phase_moves_on_and_one_that_may_have_been_skipped_stays() {
    let sandbox = Sandbox::new();
    let ingest = |message: serde_json::Value| {
        assert_eq!(finish(sandbox.command("dashboard ingest").arg(message.to_string()), "").code, Some(0));
    };
    ingest(json!({"type": "blocker", "phase": 1, "blocker": "skipped", "action": "skip"}));
    ingest(json!({"type": "blocker", "phase": 1, "blocker": "paused", "action": "Pause"}));
    ingest(json!({"type": "blocker", "phase": 2, "detail": "no action"}));
    sandbox.add("blocker", "3", "retyped by the lead");
    sandbox.run("dashboard event add --type blocker --phase 4 --detail paused~by~hand --action pause").ok();
    let all = ["skipped", "paused", "no action", "retyped by the lead", "paused by hand"];

    // The saved board has to know each action once the log no longer does.
    sandbox.run("dashboard event prune --keep 0").ok();
    sandbox.add("state_change", "1", "01-01 blocked");
    sandbox.add("note", "2", "Still waiting");
    assert_eq!(sandbox.pins(), all);

    for (kind, phase) in [("commit_made", "1"), ("plan_complete", "2"), ("commit_made", "3"), ("task_claimed", "4")] {
        sandbox.add(kind, phase, "");
    }
    assert_eq!(sandbox.pins(), ["skipped", "retyped by the lead"]);
}
