//! Unread turns, mutes, the width of a request, and the log.
#![cfg(target_os = "linux")]

use std::{fs, os::unix::fs::PermissionsExt, thread};

use serde_json::json;

use crate::{
    agents::{listed, payload},
    real_day::{client, hook_of},
    sandbox::Sandbox,
    terminal::Terminal,
};

fn logged(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let spell = |entry: &serde_json::Value| {
        format!("{} {} {}", entry["name"], entry["event"], entry["detail"]).replace('"', "")
    };
    sandbox.run(&format!("log --json {flags}")).json()["entries"].as_array().unwrap().iter().map(spell).collect()
}

#[test]
fn a_mute_lasts_through_a_clear_and_takes_the_agent_out_of_counts_and_jumps() {
    let (sandbox, claude) = (Sandbox::bare(), client());
    hook_of(&sandbox, &claude, payload("SessionStart", "old", ""));
    sandbox.run("agents report --id build --state working").ok();
    assert_eq!(sandbox.run("agents mute shop --for 1h").ok(), "Muted shop for 1h\n");
    for (event, session) in [("SessionEnd", "old"), ("SessionStart", "new"), ("PermissionRequest", "new")] {
        hook_of(&sandbox, &claude, payload(event, session, "ls"));
    }
    assert_eq!(listed(&sandbox, "name state muted"), ["build working false", "shop waiting true"]);
    assert_eq!(
        (&*sandbox.run("statusline --all").ok(), &*sandbox.run("jump --all").ok()),
        ("1 working\n", "No agent is waiting\n")
    );
    sandbox.run("agents unmute shop").ok();
    assert_eq!(listed(&sandbox, "name muted"), ["shop false", "build false"]);
    sandbox.run("agents mute nobody").fails_with("no agent has the id or name");
}

#[test]
fn opening_an_agent_shows_its_log_and_marks_its_turn_as_seen_and_m_mutes() {
    let sandbox = Sandbox::bare();
    sandbox.run("agents report --id docs --state working").ok();
    sandbox.run("agents report --id docs --state idle --detail Published.").ok();
    assert_eq!(sandbox.run("statusline --all").ok(), "1 idle (1 unread)\n");
    let mut terminal = Terminal::start(&sandbox.command("watch --all"), 80, 24);
    terminal.shows("✓ unread");
    terminal.press("\r").shows("finished  Published.");
    terminal.hides("unread");
    terminal.press("\rm").shows("Muted · Published.");
    assert_eq!(listed(&sandbox, "unread muted"), ["false true"]);
    terminal.press("m").hides("Muted");
}

#[test]
fn a_request_gets_the_width_first_and_the_cursors_agent_shows_all_of_it() {
    let (sandbox, claude) = (Sandbox::bare().in_git(), client());
    let command = "cd packages/services/orders-api && npm run db:migrate -- --env production";
    let mut prompt = payload("UserPromptSubmit", "s", "");
    prompt["prompt"] = json!("Move the orders to the new table");
    hook_of(&sandbox, &claude, prompt);
    hook_of(&sandbox, &claude, payload("PermissionRequest", "s", command));
    sandbox.run("agents report --id build --state working").ok();
    let list = sandbox.run("agents --width 80").ok();
    assert!(list.contains("Bash: … && npm run db:migrate -- --env production") && list.lines().count() == 3, "{list}");
    let terminal = Terminal::start(&sandbox.command("watch --all"), 50, 24);
    terminal.shows("--env production");
    terminal.shows("Task     Move the orders to the new table");
}

#[test]
fn the_log_needs_no_watcher_tells_of_a_death_and_is_private_and_masked() {
    let (sandbox, claude) = (Sandbox::bare(), client());
    hook_of(&sandbox, &claude, payload("PermissionRequest", "s", "API_TOKEN=abc123def456 make"));
    drop(claude);
    sandbox.run("agents report --id docs --state failed --detail Broken").ok();
    let all = logged(&sandbox, "--since 1h");
    assert_eq!((all.len(), &*all[0]), (3, "shop asked Bash: API_TOKEN=*** make"));
    assert!(all.iter().any(|entry| entry.starts_with("shop failed")), "{all:?}");
    assert_eq!(logged(&sandbox, "--agent docs"), ["docs failed Broken"]);
    assert!(sandbox.run("log").ok().contains("  docs  failed    Broken\n"));
    for file in fs::read_dir(sandbox.home.join(".local/state/mow/log")).unwrap() {
        assert_eq!(file.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert_eq!(sandbox.run("log --clear").ok(), "Removed the log\n");
    assert_eq!(sandbox.run("log").ok(), "Nothing has happened in that time.\n");
    sandbox.run("log --since soon").fails_with("a length of time");
}

#[test]
fn parallel_writers_and_a_torn_line_lose_no_entry() {
    let sandbox = &Sandbox::bare();
    sandbox.run("agents report --id first --state failed").ok();
    let hour = fs::read_dir(sandbox.home.join(".local/state/mow/log")).unwrap().next().unwrap().unwrap().path();
    fs::write(&hour, fs::read_to_string(&hour).unwrap() + "{\"at\":\"20").unwrap();
    thread::scope(|scope| {
        for id in 0..30 {
            scope.spawn(move || sandbox.run(&format!("agents report --id {id} --state waiting")).ok());
        }
    });
    assert_eq!(logged(sandbox, "--since 7d").len(), 31);
}
