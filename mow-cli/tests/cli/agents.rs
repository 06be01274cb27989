//! `mow agents` and `mow waits`, and what is stored for them.

use std::{fs, os::unix::fs::PermissionsExt, process::Command, thread};

use serde_json::{Value, json};

use crate::{
    sandbox::{EVENTS, MOW, Sandbox, eventually, finish},
    server::Owned,
};

pub fn payload(event: &str, session: &str, command: &str) -> Value {
    json!({"hook_event_name": event, "session_id": session, "tool_name": "Bash", "tool_input": {"command": command}})
}

pub fn hook(sandbox: &Sandbox, folder: &str, mut payload: Value) {
    payload["cwd"] = json!(sandbox.path(folder));
    finish(&mut sandbox.command("hook"), payload.to_string()).ok();
}

/// These keys of each agent.
#[track_caller]
pub fn listed(sandbox: &Sandbox, keys: &str) -> Vec<String> {
    let spell = |agent: &Value| {
        keys.split(' ').map(|key| agent[key].to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
    };
    sandbox.run("agents --json").json()["agents"].as_array().unwrap().iter().map(spell).collect()
}

#[test]
fn a_workers_late_message_leaves_the_hooks_request_and_its_end_takes_it_from_every_view() {
    let sandbox = Sandbox::new().in_git();
    sandbox.git("worktree add -q ../phase-07");
    hook(&sandbox, "../phase-07", payload("PermissionRequest", "s", "npm test"));
    sandbox.add("commit_made", "7", "abc");
    let shown =
        || ["dashboard render", "dashboard state", "agents"].map(|line| sandbox.run(line).ok().contains("npm test"));
    assert_eq!((shown(), sandbox.run("statusline").ok().contains("1 awaiting")), ([true; 3], true));
    sandbox.git("clean -fdxq");
    assert_eq!(shown(), [true; 3]);
    sandbox.git("worktree remove --force ../phase-07");
    hook(&sandbox, "../phase-07", payload("Interrupt", "s", ""));
    assert_eq!((shown(), sandbox.path("../phase-07").exists()), ([false; 3], false));
}

#[test]
fn fifty_agents_and_one_agents_fifty_requests_at_once_lose_none() {
    let sandbox = &Sandbox::new();
    thread::scope(|scope| {
        for index in 0..50 {
            scope.spawn(move || hook(sandbox, ".", payload("PermissionRequest", &format!("s{index}"), "ls")));
            scope.spawn(move || hook(sandbox, ".", payload("PermissionRequest", "one", &format!("job {index}"))));
        }
    });
    assert_eq!((listed(sandbox, "state"), sandbox.pins().len()), (vec!["waiting".to_owned(); 51], 100));
    thread::scope(|scope| {
        (0..50).for_each(|index| {
            drop(scope.spawn(move || hook(sandbox, ".", payload("PostToolUse", &format!("s{index}"), "ls"))))
        })
    });
    assert_eq!(sandbox.run("waits --json").json()["requests"][0]["approved"], 50);
    assert!(sandbox.run("waits").ok().contains("Bash: ls"));
    sandbox.run("waits --clear").ok();
    assert_eq!(sandbox.run("waits --json").json()["count"], 0);
}

#[test]
fn an_agent_keeps_its_project_and_a_ticket_is_a_name_and_no_phase() {
    let sandbox = Sandbox::sample().in_git();
    for line in [
        "init -q vendor/lib",
        "worktree add -q ../JIRA-7-login",
        "worktree add -q ../ABC-7-search",
        "worktree add -q ../07-state",
    ] {
        sandbox.git(line);
    }
    sandbox.git("clone -q --bare . ../blog.git");
    sandbox.git("-C ../blog.git worktree add -q ../draft");
    for folder in [".planning", "../JIRA-7-login", "../ABC-7-search", "../07-state", "../draft"] {
        hook(&sandbox, folder, payload("UserPromptSubmit", folder, ""));
    }
    hook(&sandbox, "vendor/lib", payload("PermissionRequest", ".planning", "ls"));
    let wanted =
        ["shop shop null", "JIRA-7-login shop null", "ABC-7-search shop null", "07-state shop 7", "draft blog null"];
    assert_eq!(listed(&sandbox, "name project phase"), wanted);
    assert_eq!(listed(&sandbox, "branch")[4], "draft");
}

#[test]
fn what_is_stored_is_masked_private_and_outside_the_repository() {
    let sandbox = Sandbox::bare().in_git();
    for event in ["PermissionRequest", "PostToolUse", "PermissionRequest"] {
        hook(&sandbox, ".", payload(event, "../../s", "API_TOKEN=hunter2 deploy"));
    }
    assert_eq!(listed(&sandbox, "detail"), ["Bash: API_TOKEN=*** deploy"]);
    assert_eq!(sandbox.git("status --porcelain --ignored"), "");
    let found = finish(sandbox.program("find").arg(sandbox.home.join(".local/state/mow")), "").ok();
    for path in found.lines().map(std::path::Path::new) {
        let mode = fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!(mode, if path.is_dir() { 0o700 } else { 0o600 }, "{path:?}");
        assert!(path.is_dir() || !fs::read_to_string(path).unwrap().contains("hunter2"));
    }
    assert!(found.contains("waits/") && found.contains("sessions/"));
}

#[test]
#[cfg(target_os = "linux")]
fn huge_input_under_a_memory_cap_works_or_is_refused() {
    let sandbox = Sandbox::new();
    let capped = |line: &str, input: &str| {
        finish(sandbox.program("sh").args(["-c", &format!("ulimit -v 1000000; exec \"$0\" {line}"), MOW]), input)
    };
    let many = "0,".repeat(30_000_000);
    let text = format!(
        r#"{{"hook_event_name":"PermissionRequest","session_id":"s","tool_name":"Bash","tool_input":{{"command":"ls","x":[{many}0]}}}}"#
    );
    let ran = capped("hook", &text);
    assert!(ran.code == Some(0) && (listed(&sandbox, "detail") == ["Bash: ls"]), "{ran:?}");

    sandbox.write(EVENTS, "x\n".repeat(32_000_000));
    let ran = capped("dashboard render", "");
    assert!(ran.code == Some(0) && ran.err.contains("limit") && ran.err.contains("prune"), "{ran:?}");
}

#[test]
fn a_message_at_its_limit_passes_and_a_log_past_its_own_can_be_pruned() {
    let sandbox = Sandbox::new();
    let message = |size: usize| {
        let start = r#"{"v":2,"type":"error","phase":7,"plan":"p","error":""#;
        format!("{start}{}\"}}\n", "x".repeat(size - start.len() - 2))
    };
    assert_eq!(finish(&mut sandbox.command("dashboard ingest -"), message(256 << 10)).code, Some(0));
    assert_eq!(finish(&mut sandbox.command("dashboard ingest -"), message((256 << 10) + 1)).code, Some(1));

    let line = format!("{{\"type\":\"commit_made\",\"phase\":8,\"detail\":\"{}\"}}\n", "x".repeat(100_000));
    sandbox.append(EVENTS, line.repeat(700));
    assert_eq!(sandbox.run("dashboard event prune --keep 5").code, Some(0));
    assert_eq!((sandbox.read(EVENTS).lines().count(), sandbox.pins().len()), (5, 1));
}

#[test]
fn any_program_gets_a_row_that_ends_with_its_process_and_is_dismissed_alone() {
    let sandbox = Sandbox::bare();
    assert!(sandbox.run("agents").ok().starts_with("No agents are running"));
    let child = Owned(Command::new("sleep").arg("600").spawn().unwrap());
    sandbox.run(&format!("agents report --id build --state working --detail make --pid {}", child.0.id())).ok();
    for id in ["deploy", "deliver"] {
        sandbox.run(&format!("agents report --id {id} --state waiting --detail Go~on?")).ok();
    }
    sandbox.run("agents report --id x --state bored").fails_with("waiting");
    sandbox.run("agents dismiss de").fails_with("de");
    sandbox.run("agents dismiss dep").ok();
    drop(child);
    assert_eq!(
        listed(&sandbox, "id host state"),
        ["custom:deliver custom waiting", "custom:build custom failed", "custom:deploy custom idle"]
    );
    sandbox.run("agents report --id deploy --state gone").ok();
    sandbox.run("agents dismiss").ok();
    assert_eq!(listed(&sandbox, "id state"), ["custom:deliver idle"]);
}

#[test]
fn a_broken_payload_of_any_host_disturbs_nothing() {
    let sandbox = Sandbox::bare();
    for host in ["claude", "codex", "gemini", "opencode", "pi", "novel"] {
        let ran = finish(&mut sandbox.command(&format!("hook --host {host}")), "{\"session_id\": [}");
        assert!(ran.code == Some(0) && ran.out.is_empty() && ran.err.is_empty() == (host == "gemini"), "{ran:?}");
    }
    assert_eq!(listed(&sandbox, "id"), [""; 0]);
}

#[test]
fn an_agents_words_stay_text_in_tmuxs_status_bar() {
    let sandbox = Sandbox::bare();
    sandbox.run("agents report --id a --state waiting --name #[fg=red]#(touch~x)#{pid}").ok();
    let line = sandbox.run("statusline --all --tmux").ok();
    let tmux = crate::jump::Tmux::start(&sandbox, "one");
    let shown = finish(tmux.command().args(["display-message", "-p", line.trim_end()]), "").ok();
    assert!(
        shown.contains("#[fg=red]#(touch x)#{pid}") && line.contains("##[fg=red]##(touch x)##{pid}"),
        "{line} {shown}"
    );
}

#[test]
fn bytes_that_are_no_utf8_get_a_warning_that_names_the_file() {
    let sandbox = Sandbox::sample();
    sandbox.append(".planning/ROADMAP.md", b"caf\xe9\n");
    let ran = sandbox.run("dashboard render");
    assert!(ran.out.contains("Phase 7") && ran.err.contains("ROADMAP.md") && ran.err.contains("UTF-8"), "{ran:?}");
}

#[test]
fn a_gemini_session_that_changes_its_id_keeps_its_row() {
    let sandbox = Sandbox::bare();
    for (event, id) in [("SessionStart", "27de3a76-a"), ("BeforeAgent", "a4c61f60-b"), ("AfterAgent", "5774eeec-c")] {
        let transcript = "/chats/session-2026-12-25T17-17-27de3a76.jsonl";
        let payload = json!({"hook_event_name": event, "session_id": id, "transcript_path": transcript, "prompt_response": "Done."});
        finish(&mut sandbox.command("hook --host gemini"), payload.to_string()).ok();
    }
    assert_eq!(listed(&sandbox, "id state detail"), ["gemini:27de3a76-a idle Done."]);
}

#[test]
fn each_view_of_a_long_command_shows_its_end_and_marks_the_cut() {
    let sandbox = Sandbox::bare().in_git();
    let script = format!("set -e\n{}git push --force", "echo one more step\n".repeat(40));
    hook(&sandbox, ".", payload("PermissionRequest", "s", &script));
    let keeps_ends = |line: &str| line.contains("Bash: set") && line.contains('…') && line.contains("push --force");
    for view in ["agents --width 80", "agents --width 60", "log --width 80", "dashboard render --width 100"] {
        let shown = sandbox.run(view).ok();
        assert!(shown.lines().any(keeps_ends), "{view}: {shown}");
    }
    let (_, body) = mow_render::alert::notification("shop needs input", &listed(&sandbox, "detail")[0]);
    assert!(keeps_ends(&body), "{body}");

    let mut board = crate::terminal::Terminal::start(&sandbox.command("watch --all"), 40, 10);
    board.shows("shop");
    board.press("\r").shows("more lines");
    board.shows("echo one more step");
    eventually(|| Some(board.press("\x1b[B").text()).filter(|text| !text.contains("--force")).map_or(Ok(()), Err));
}
