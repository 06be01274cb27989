//! `mow hook`, `mow statusline`, `mow setup` and git worktrees.

use std::{fs, io::Write, process::Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, finish};

/// What each command starts with, so that a host with a short `PATH` finds mow.
pub const FOLDERS: &str =
    r#"PATH="$PATH:$HOME/.local/state/mow/bin:$HOME/.cargo/bin:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin""#;
const LOCAL: &str = ".claude/settings.local.json";

pub fn asks(sandbox: &Sandbox, folder: &str) -> String {
    let input = json!({"command": "rm -r build"});
    json!({"hook_event_name": "PermissionRequest", "session_id": folder, "cwd": sandbox.path(folder), "tool_name": "Bash", "tool_input": input}).to_string()
}

fn row(sandbox: &Sandbox, phase: &str) -> Value {
    let board = sandbox.run("dashboard state --full").json();
    board["phases"].as_array().unwrap().iter().find(|row| row["phase"] == phase).cloned().unwrap_or_default()
}

#[test]
fn a_real_worktree_shows_its_live_progress_and_writes_to_the_main_board() {
    let sandbox = Sandbox::sample().in_git();
    sandbox.git("worktree add -q .claude/worktrees/phase-10");
    sandbox.git("worktree add -q ../phase-11");
    let copy = |path: &str| format!(".claude/worktrees/phase-10/.planning/{path}");
    assert_eq!((row(&sandbox, "10")["percent"].take(), row(&sandbox, "11")), (json!(33), Value::Null));

    sandbox.write(&copy("phases/10-live-feedback/10-02-SUMMARY.md"), "");
    sandbox.write(&copy(".planning/phases/10-live-feedback/10-09-PLAN.md"), "");
    sandbox.write(&copy("phases/09-search/09-01-PLAN.md"), "");
    sandbox.write("../phase-11/.planning/phases/11-launch/11-01-PLAN.md", "");
    sandbox.append(&copy("dashboard-events.ndjson"), "{\"type\":\"error\",\"phase\":7,\"detail\":\"stale\"}\n");
    assert_eq!(
        [&row(&sandbox, "10")["percent"], &row(&sandbox, "11")["plans_total"], &row(&sandbox, "9")["plans_total"]],
        [67, 1, 0]
    );

    let inside = |line: &str| finish(sandbox.command(line).current_dir(sandbox.path(&copy("phases"))), "").ok();
    inside("dashboard event add --type error --phase 10 --detail inside");
    inside("chat-log append --from a --to b --msg hello");
    assert_eq!(sandbox.pins(), ["Bash: npm test", "inside"]);
    assert!(sandbox.read(".planning/chat-logs/a-to-b.ndjson").contains("hello"));
    assert!(inside("dashboard render").contains(" 67% ") && !inside("dashboard render").contains("stale"));

    // After a merge, the main checkout may be the one that is ahead.
    for plan in ["02", "03"] {
        sandbox.write(&format!(".planning/phases/10-live-feedback/10-{plan}-SUMMARY.md"), "");
    }
    assert_eq!(row(&sandbox, "10")["percent"], 100);
}

#[test]
fn any_agent_in_any_worktree_gets_a_row_without_mowism() {
    let sandbox = Sandbox::bare().in_git();
    sandbox.git("worktree add -q ../fix-login");
    assert_eq!(finish(sandbox.command("hook").env("TMUX_PANE", "%4"), asks(&sandbox, "../fix-login")).ok(), "");
    assert_eq!([&row(&sandbox, "fix-login")["state"], &row(&sandbox, "fix-login")["pane"]], ["waiting", "%4"]);
    assert!(sandbox.run("dashboard render").ok().contains("Bash: rm -r build — Switch to fix-login terminal"));

    finish(sandbox.command("hook").env("MOW_PHASE", "07"), r#"{"hook_event_name":"Stop","session_id":"other"}"#).ok();
    assert_eq!(row(&sandbox, "7")["activity"], "idle, your turn");
    assert_eq!(sandbox.run("statusline").ok().split('(').next().unwrap(), "1 waiting ");
}

#[test]
fn the_hook_never_disturbs_the_agent() {
    let sandbox = Sandbox::new();
    for (line, payload) in [("hook", "{oops"), ("hook", "[]"), ("hook", ""), ("hook", "{}"), ("hook --odd", "{}")] {
        let ran = finish(&mut sandbox.command(line), payload);
        assert_eq!((ran.code, &*ran.out, ran.err.lines().count()), (Some(0), "", 1), "{payload}");
    }
    finish(&mut sandbox.command("hook"), r#"{"hook_event_name":"Novel"}"#).ok();
    assert_eq!(fs::read_dir(sandbox.path(".planning")).unwrap().count(), 0);

    sandbox.write("../.local/state/mow", "a file where the folder belongs");
    let ran = finish(&mut sandbox.command("hook"), asks(&sandbox, "."));
    assert!(ran.code == Some(0) && ran.out.is_empty() && ran.err.contains("state/mow"), "{ran:?}");

    let elsewhere = Sandbox::bare();
    finish(&mut elsewhere.command("hook"), asks(&elsewhere, ".")).ok();
    assert!(!elsewhere.path(".planning").exists());
}

#[test]
fn neither_command_waits_for_the_end_of_its_input() {
    let sandbox = Sandbox::sample();
    for (line, input, output) in [
        ("hook", asks(&sandbox, "."), ""),
        ("hook", String::new(), ""),
        ("statusline", "{}{".into(), "active"),
        ("statusline", String::new(), "active"),
    ] {
        let mut child =
            sandbox.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut open = child.stdin.take().unwrap();
        open.write_all(input.as_bytes()).unwrap();
        crate::sandbox::eventually(|| child.try_wait().unwrap().map(drop).ok_or_else(|| format!("{line} waits")));
        assert!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().contains(output));
    }
    assert_eq!(sandbox.pins().len(), 2);
}

#[test]
fn the_status_line_takes_its_folder_from_the_payload() {
    let (sandbox, elsewhere) = (Sandbox::sample(), Sandbox::bare());
    let line = |payload: Value| finish(&mut elsewhere.command("statusline"), payload.to_string()).ok();
    let wanted = "3 phases active, 1 awaiting input (Phase 10, ";
    assert!(line(json!({"cwd": elsewhere.root, "workspace": {"current_dir": sandbox.root}})).starts_with(wanted));
    assert!(line(json!({"cwd": sandbox.path(".planning/phases")})).starts_with(wanted));
    assert_eq!(line(json!({})), "");
    let malformed = finish(&mut sandbox.command("statusline"), "oops\n");
    assert!(malformed.code == Some(0) && malformed.out.starts_with(wanted) && malformed.err.lines().count() == 1);
}

#[test]
fn setup_merges_keeps_what_is_there_and_can_be_repeated_and_undone() {
    let sandbox = Sandbox::new().in_git();
    let own = "{\n\t\"z\": 1,\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\n\t\t\t\t\"hooks\": [\n\t\t\t\t\t{\n\t\t\t\t\t\t\"command\": \"say done\"\n\t\t\t\t\t}\n\t\t\t\t]\n\t\t\t}\n\t\t]\n\t},\n\t\"a\": {}\n}\n";
    sandbox.write(LOCAL, own);
    let exclude = sandbox.read(".git/info/exclude");
    sandbox.git("worktree add -q ../phase-07");
    finish(sandbox.command("setup --write").current_dir(sandbox.path("../phase-07")), "").ok();

    let written = sandbox.read(LOCAL);
    let (merged, printed): (Value, _) = (serde_json::from_str(&written).unwrap(), sandbox.run("setup").json());
    assert_eq!(
        merged["statusLine"],
        json!({"type": "command", "command": format!("{FOLDERS} mow statusline"), "refreshInterval": 5})
    );
    assert_eq!(
        merged["hooks"]["PermissionRequest"],
        json!([{"hooks": [{"type": "command", "command": format!("{FOLDERS} mow hook >/dev/null 2>&1 || cat >/dev/null"), "timeout": 5}]}])
    );
    assert_eq!(merged["hooks"]["Stop"], json!([{"hooks": [{"command": "say done"}]}, printed["hooks"]["Stop"][0]]));
    sandbox.add("error", "7", "x");
    assert_eq!(sandbox.git("status --porcelain"), "");

    sandbox.run("setup --write").ok();
    assert_eq!(sandbox.read(LOCAL), written);
    sandbox.run("setup --undo").ok();
    assert_eq!([sandbox.read(LOCAL), sandbox.read(".git/info/exclude")], [own, &exclude]);
}

#[test]
fn setup_keeps_a_status_line_from_any_of_the_three_files() {
    for path in [LOCAL, ".claude/settings.json", "../.claude/settings.json"] {
        let sandbox = Sandbox::new();
        sandbox.write(path, "\u{feff}{\"statusLine\": {\"command\": \"mine\"}}\r\n");
        assert!(sandbox.run("setup --write").ok().contains("Kept the status line"));
        assert!(sandbox.read(LOCAL).contains("mow hook") && !sandbox.read(LOCAL).contains("mow statusline"));
        sandbox.run("setup --undo").ok();
        assert!(sandbox.read(path).contains("mine") && sandbox.path(LOCAL).exists() == (path == LOCAL));
    }
}

#[test]
fn setup_changes_nothing_when_a_settings_file_is_malformed_and_tells_of_tracked_pins() {
    let sandbox = Sandbox::sample().in_git();
    let exclude = sandbox.read(".git/info/exclude");
    for text in ["{\"a\": 1,}", "[]", "{\"hooks\": []}", "{\"hooks\": {\"Stop\": 1}}"] {
        sandbox.write(LOCAL, text);
        sandbox.run("setup --write").fails_with("settings.local.json");
        assert_eq!([sandbox.read(LOCAL), sandbox.read(".git/info/exclude")], [text, &exclude]);
    }
    sandbox.write(LOCAL, "");
    assert!(sandbox.run("setup --write").ok().contains("git rm --cached .planning/dashboard-events.ndjson"));
}

#[test]
fn a_worktree_whose_git_link_is_broken_is_known_by_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/worktrees/phase-07/.git", "gitdir: /moved/.git/worktrees/phase-07\n");
    sandbox.write(".claude/worktrees/phase-07/.planning/phases/07-cart/07-01-PLAN.md", "");
    finish(&mut sandbox.command("hook"), asks(&sandbox, ".claude/worktrees/phase-07")).ok();
    assert_eq!([&row(&sandbox, "07")["state"], &row(&sandbox, "07")["name"]], ["waiting", "Cart"]);
}

#[test]
fn the_subagent_of_groks_loop_does_not_hold_back_the_turn_whichever_hook_comes_first() {
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Check it hourly"});
    let start =
        json!({"hook_event_name": "SubagentStart", "session_id": "s", "subagentId": "loop", "subagentType": "general"});
    let stop = json!({
        "hook_event_name": "Stop", "session_id": "s", "reason": "end_turn", "lastAssistantMessage": "Scheduled.",
        "backgroundTasks": [], "sessionCrons": [{"prompt": "Check it"}],
    });
    for order in [[&prompt, &start, &stop], [&prompt, &stop, &start]] {
        let sandbox = Sandbox::bare();
        for payload in order {
            finish(&mut sandbox.command("hook --host grok"), payload.to_string()).ok();
        }
        let agent = &sandbox.run("agents --json").json()["agents"][0];
        assert_eq!(json!([agent["state"], agent["reason"], agent["unread"]]), json!(["idle", "scheduled", true]));
    }
}
