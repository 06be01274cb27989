//! `mow watch` and `mow jump`, in a pseudo-terminal and a tmux server of their own.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use rustix::process::Signal;

use crate::{
    hosts::asks,
    sandbox::{EVENTS, STATE, Sandbox, eventually, finish, words},
    terminal::Terminal,
};

fn watch(sandbox: &Sandbox, line: &str) -> Terminal {
    let terminal = Terminal::start(&sandbox.command(line), 100, 24);
    terminal.shows("q quit");
    terminal
}

#[test]
fn a_pin_appears_and_goes_by_notice_and_by_polling() {
    for line in ["watch", "watch --poll"] {
        let sandbox = Sandbox::sample();
        let terminal = watch(&sandbox, line);
        let drawn = terminal.bytes().len();
        sandbox.add("input_needed", "7", "Which port?");
        terminal.shows("Which port? — Switch to Phase 7 terminal");
        sandbox.add("commit_made", "7", "abc");
        terminal.hides("Switch to Phase 7");
        assert!(terminal.screen().alternate_screen() && !terminal.bytes()[drawn..].contains("\x1b[2J"));
    }
}

#[test]
fn the_clock_ticks_and_only_changed_lines_are_drawn() {
    let sandbox = Sandbox::sample();
    sandbox.add("plan_started", "7", "07-06");
    let terminal = watch(&sandbox, "watch");
    let row = |text: &str| text.lines().find(|line| line.contains("State Coherence")).unwrap().to_owned();
    let (first, drawn) = (row(&terminal.text()), terminal.bytes().len());
    terminal.until(|text| row(text) != first);
    assert!(!terminal.bytes()[drawn..].contains("AUTO-ADVANCE"));
}

#[test]
fn it_follows_a_resize_and_a_short_screen_keeps_the_pins() {
    let sandbox = Sandbox::sample();
    sandbox.add("error", "7", "Build failed");
    let terminal = watch(&sandbox, "watch");
    terminal.resize(44, 12);
    terminal.shows("Phase 7: 80% ✗ Error");
    terminal.resize(100, 2);
    terminal.until(|text| {
        text.lines().count() == 2
            && text.contains("INPUT NEEDED: Bash: npm test")
            && text.contains("ERROR: Build failed")
    });
}

#[test]
fn it_survives_files_that_are_half_written_replaced_or_deleted() {
    let sandbox = Sandbox::sample();
    let terminal = watch(&sandbox, "watch");
    sandbox.append(EVENTS, "{\"type\":\"error\",\"phase\":7,");
    sandbox.write(".planning/config.json", "{\"feedb");
    terminal.shows("Warning: .planning/config.json:1");
    sandbox.append(EVENTS, "\"detail\":\"in two writes\"}\n");
    terminal.shows("ERROR: in two writes");
    fs::remove_dir_all(sandbox.path(".planning")).unwrap();
    terminal.shows("No active phases");
    sandbox.add("error", "3", "from a new folder");
    terminal.shows("ERROR: from a new folder");
}

#[test]
fn each_key() {
    let sandbox = Sandbox::sample();
    sandbox.run("dashboard event add --type blocker --detail nobody's").ok();
    let mut terminal = watch(&sandbox, "watch");
    terminal.shows("› Phase 10");
    for (key, selected) in [
        ("k", "› Phase 9"),
        ("\x1b[A", "› Phase 8"),
        ("j", "› Phase 9"),
        ("\x1b[B", "› Phase 10"),
        ("G", "› ✓ Phase 6"),
        ("g", "› ✗ BLOCKER"),
    ] {
        terminal.press(key).shows(selected);
    }
    terminal.press("d").hides("BLOCKER: nobody's");
    assert_eq!(sandbox.pins(), ["Bash: npm test"]);

    terminal.press("g\r").shows("Plans: 4 of 5 complete, worker phase-07");
    terminal.until(|text| {
        text.contains("· 07-05  in progress") && text.contains("Committed (a1b2c3d)") && !text.contains("[Phase 9]")
    });
    terminal.press("d").shows("No pin to dismiss here");
    terminal.press("t").shows("No tmux pane is known");
    terminal.press("b").shows("› Phase 7");
    terminal.press("?").shows("jump to its tmux pane");
    terminal.press("\x1b").shows("› Phase 7");
    terminal.press("jjjd").hides("INPUT NEEDED");
    terminal.press("q");
    assert_eq!((terminal.ends(), sandbox.pins().len()), (0, 0));
}

#[test]
fn the_terminal_is_restored_on_ctrl_c_and_on_signals() {
    let sandbox = Sandbox::sample();
    let mut terminal = watch(&sandbox, "watch");
    terminal.press("\x03");
    assert_eq!((terminal.ends(), &*terminal.text()), (0, ""));
    for (signal, code) in [(Signal::TERM, 143), (Signal::INT, 130), (Signal::HUP, 129)] {
        let mut terminal = watch(&sandbox, "watch");
        terminal.signal(signal);
        assert_eq!((terminal.ends(), &*terminal.text()), (code, ""));
    }
}

#[test]
fn each_new_pin_alerts_once_and_its_text_never_runs() {
    let sandbox = Sandbox::sample();
    sandbox.write(
        ".planning/config.json",
        r#"{"feedback":{"terminal_bell":true,"desktop_notification":"osc9","exec":"touch hacked"}}"#,
    );
    let terminal = watch(&sandbox, "watch --exec echo~\"$MOW_PIN_PHASE~$MOW_PIN_DETAIL\"~>>pushed");
    let hostile = "$(touch hacked)'\"; touch hacked";
    sandbox.add("input_needed", "7", hostile);
    terminal.shows("Switch to Phase 7");
    sandbox.add("input_needed", "7", "a repeat");
    terminal.shows("INPUT NEEDED: a repeat");

    // The pins vanish and come back, as in a change of branch.
    let files = [EVENTS, STATE].map(|path| (path, sandbox.read(path)));
    files.iter().for_each(|(path, _)| fs::remove_file(sandbox.path(path)).unwrap());
    terminal.hides("INPUT NEEDED");
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.add("error", "9", "last");
    let pushed = || fs::read_to_string(sandbox.path("pushed")).unwrap_or_default();
    eventually(|| {
        if pushed().contains("last") && terminal.bytes().contains("has an error: last\x1b\\") {
            Ok(())
        } else {
            Err(pushed())
        }
    });

    assert_eq!(pushed(), format!("7 {hostile}\n9 last\n"));
    let bytes = terminal.bytes();
    assert_eq!((bytes.matches('\x07').count(), bytes.matches("\x1b]9;").count()), (2, 2));
    assert!(bytes.contains("\x1b]2;⚠ Phase 10 needs input (+1) - mow\x1b\\") && !sandbox.path("hacked").exists());
}

#[test]
fn with_no_terminal_each_new_event_is_one_plain_line_across_prunes() {
    let sandbox = Sandbox::sample();
    sandbox.write(".planning/config.json", "oops");
    let mut child = sandbox.command("watch").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Its warning shows that it has started to follow.
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for burst in 0..4 {
        let numbers = burst * 45..(burst + 1) * 45;
        numbers.clone().for_each(|number| sandbox.add("commit_made", "7", &format!("c{number}")));
        for number in numbers {
            assert_eq!(lines.next().unwrap().unwrap()[5..], format!(" [Phase 7]  ✓ Committed (c{number})"));
        }
    }
    drop(lines);
    sandbox.add("note", "7", "to a closed pipe");
    assert!(child.wait().unwrap().success());
}

/// A tmux server whose socket is in the sandbox.
struct Tmux<'a>(&'a Sandbox);

impl Tmux<'_> {
    fn run(&self, line: &str) -> String {
        finish(self.0.program("tmux").args(["-f", "/dev/null"]).args(words(line)), "").out.trim().to_owned()
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.run("kill-server");
    }
}

#[test]
fn jump_goes_to_the_pane_that_has_waited_longest() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("jump").ok(), "No agent is waiting\n");
    sandbox.run("dashboard event add --type error --phase 1").ok();
    sandbox.run("jump").fails_with("no tmux pane is known");

    let tmux = Tmux(&sandbox);
    tmux.run("new-session -d cat");
    let panes = ["7", "8"].map(|phase| {
        let pane = tmux.run("new-window -d -P -F #{pane_id} cat");
        finish(sandbox.command("hook").env("MOW_PHASE", phase).env("TMUX_PANE", &pane), asks(&sandbox, phase)).ok();
        pane
    });
    let active = || tmux.run("display-message -p #{pane_id}");
    assert_eq!(active(), "%0");
    sandbox.run("jump").ok();
    assert_eq!(active(), panes[0]);

    watch(&sandbox, "watch").press("Gt").until(|_| active() == panes[1]);
}
