//! `mow watch --all`, and how its alerts reach the person.

use rustix::process::Signal;

use crate::{
    agents::{hook, payload},
    sandbox::{MOW, Sandbox},
    terminal::Terminal,
};

const NOTE: &str =
    "--exec echo~\"$MOW_AGENT_ID,$MOW_AGENT_NAME,$MOW_AGENT_STATE,$MOW_AGENT_PROJECT,$MOW_AGENT_DETAIL\">>alerts";

fn watch(sandbox: &Sandbox, flags: &str) -> Terminal {
    sandbox.write("alerts", "");
    let terminal = Terminal::start(&sandbox.command(&format!("watch {flags}")), 100, 24);
    terminal.shows("q quit");
    terminal
}

#[track_caller]
fn alerted(sandbox: &Sandbox, wanted: &str) {
    let told =
        || std::fs::read_to_string(sandbox.path("alerts")).unwrap_or_default().lines().map(str::to_owned).collect();
    crate::sandbox::is_told_only(sandbox, told, &Vec::from_iter(wanted.lines()));
}

#[test]
fn outside_a_project_it_shows_the_machine_and_a_key_acts_on_one_agent() {
    let sandbox = Sandbox::bare();
    sandbox.write("../.config/mow/config.json", r#"{"feedback": {"terminal_bell": true}}"#);
    let mut terminal = watch(&sandbox, &format!("--on waiting {NOTE}"));
    terminal.shows("No agents are running");
    hook(&sandbox, ".", payload("StopFailure", "c", ""));
    terminal.shows("1 failed");
    sandbox.run("agents report --id a --state waiting --detail $(touch~x)").ok();
    alerted(&sandbox, "custom:a,a,waiting,shop,$(touch x)\n");
    sandbox.run("agents report --id b --state waiting --detail Second?").ok();
    terminal.shows("2 waiting");
    // The marker rings too. A request that is dismissed before its bell has rung gets none.
    crate::sandbox::reaches(|| terminal.bytes().matches('\x07').count(), 3);
    terminal.press("gjd").shows("1 waiting");
    assert!(
        terminal.text().contains("$(touch x)") && !terminal.text().contains("Second?") && !sandbox.path("x").exists()
    );
    assert_eq!(terminal.bytes().matches('\x07').count(), 3);
    terminal.press("q");
    assert_eq!(terminal.ends(), 0);
}

#[test]
fn in_a_project_a_line_tells_of_a_wait_elsewhere_and_a_verification_alerts() {
    let sandbox = Sandbox::new();
    let terminal = watch(&sandbox, "--exec echo~$MOW_PIN_PHASE>>alerts");
    sandbox.write("../blog/README", "");
    hook(&sandbox, "../blog", payload("PermissionRequest", "s", "ls"));
    terminal.shows("elsewhere");
    for file in ["07-01-PLAN.md", "07-01-SUMMARY.md", "07-VERIFICATION.md"] {
        sandbox.write(&format!(".planning/phases/07-cart/{file}"), "---\nstatus: human_needed\n---\n");
    }
    alerted(&sandbox, "07\n");
    assert!(sandbox.run("statusline").ok().contains("1 awaiting"));
}

#[test]
fn with_after_only_what_stays_open_alerts() {
    let sandbox = Sandbox::bare();
    let terminal = watch(&sandbox, &format!("--all --after 3s {NOTE}"));
    sandbox.run("agents report --id a --state waiting").ok();
    terminal.shows("1 waiting");
    sandbox.run("agents report --id a --state working").ok();
    sandbox.run("agents report --id b --state waiting --detail Still?").ok();
    alerted(&sandbox, "custom:b,b,waiting,shop,Still?\n");
}

#[test]
fn a_frozen_terminal_holds_up_neither_a_command_nor_the_end() {
    let sandbox = Sandbox::bare();
    let mut terminal = watch(&sandbox, &format!("--all {NOTE}"));
    terminal.freeze();
    let mut wanted = String::new();
    for id in ["a", "b", "c"] {
        sandbox.run(&format!("agents report --id {id} --state waiting --detail Go?")).ok();
        wanted += &format!("custom:{id},{id},waiting,shop,Go?\n");
        alerted(&sandbox, &wanted);
    }
    assert!(!terminal.text().contains("Go?"));
    terminal.signal(Signal::TERM);
    terminal.exits();
}

#[test]
fn ctrl_z_gives_the_shell_back_and_fg_the_screen_and_keys() {
    let sandbox = Sandbox::bare();
    let mut shell = Terminal::start(sandbox.program("bash").args(["--norc", "-i"]).env("PS1", "ready> "), 100, 24);
    shell.shows("ready>");
    shell.press(&format!("'{MOW}' watch --all\r")).shows("q quit");
    shell.press("\x1a").shows("Stopped");
    assert!(!shell.screen().alternate_screen() && !shell.screen().hide_cursor());
    shell.press("fg\r").shows("No agents are running");
    shell.press("?").shows("this help");
    shell.press("q").hides("this help");
    shell.press("exit\r");
    assert_eq!(shell.ends(), 0);
}

#[test]
fn the_projects_folder_is_cleaned_like_the_other_variables() {
    let sandbox = Sandbox::bare();
    let _terminal = watch(&sandbox, "--all --exec basename~\"$MOW_PROJECT\">>alerts");
    sandbox.write("a\x1b[31mb/README", "");
    hook(&sandbox, "a\x1b[31mb", payload("StopFailure", "s", ""));
    crate::sandbox::settles_at(|| std::fs::read_to_string(sandbox.path("alerts")).unwrap_or_default(), "ab\n");
}
