//! Enough to decide: whole requests, files, conflicts, tasks, names, filters and waiting.
#![cfg(target_os = "linux")]

use std::{fs, os::unix::fs::PermissionsExt, thread, time::Duration};

use serde_json::{Value, json};

use crate::{
    agents::{listed, payload},
    delivery::stand_in,
    real_day::{client, hook_of},
    sandbox::{MOW, Sandbox, finish},
    terminal::Terminal,
};

fn tool(event: &str, session: &str, name: &str, input: Value) -> Value {
    json!({"hook_event_name": event, "session_id": session, "tool_name": name, "tool_input": input})
}

fn shown(sandbox: &Sandbox, id: &str) -> Value {
    sandbox.run(&format!("agents show {id} --json")).json()
}

fn kept(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let folders = fs::read_dir(sandbox.home.join(".local/state/mow/texts")).into_iter().flatten();
    folders.flat_map(|folder| fs::read_dir(folder.unwrap().path()).unwrap().map(|file| file.unwrap().path())).collect()
}

#[test]
fn each_kind_of_request_has_its_line_and_its_whole_text_which_goes_with_its_answer() {
    let (sandbox, claude) = (Sandbox::bare().in_git(), client());
    sandbox.write("old.txt", "keep\nlose\n");
    let options = json!([{"label": "Red", "description": "Warm"}, {"label": "Blue"}]);
    for (name, input, line, text) in [
        (
            "Bash",
            json!({"command": "set -e\n  API_TOKEN=abc123def make"}),
            "Bash: set -e ⏎ API_TOKEN=*** make",
            "set -e\n  API_TOKEN=*** make",
        ),
        (
            "Edit",
            json!({"file_path": "a.js", "old_string": "a\nb", "new_string": "a\nc\nd"}),
            "Edit: a.js +2 -1",
            " a\n-b\n+c\n+d",
        ),
        ("Write", json!({"file_path": "old.txt", "content": "keep\n"}), "Write: old.txt +0 -1", " keep\n-lose"),
        (
            "ExitPlanMode",
            json!({"plan": "# Move to **Redis**\n\n1. Drop it"}),
            "Plan: Move to Redis",
            "# Move to **Redis**\n\n1. Drop it",
        ),
        (
            "AskUserQuestion",
            json!({"questions": [{"question": "Which colour?", "options": options}, {"question": "Ship?"}]}),
            "Which colour? (+1 more)",
            "Which colour?\n  - Red: Warm\n  - Blue\n\nShip?",
        ),
        (
            "mcp__ops__sql",
            json!({"db": "prod", "sql": "DROP TABLE users"}),
            "mcp__ops__sql: db: prod sql: DROP TABLE users",
            "db: prod\nsql: DROP TABLE users",
        ),
    ] {
        hook_of(&sandbox, &claude, tool("PermissionRequest", "s", name, input.clone()));
        let all = shown(&sandbox, "sh");
        assert_eq!([&all["agent"]["detail"], &all["requests"][0]["text"]], [line, text]);
        assert_eq!(fs::metadata(&kept(&sandbox)[0]).unwrap().permissions().mode() & 0o777, 0o600);
        hook_of(&sandbox, &claude, tool("PostToolUseFailure", "s", name, input));
        assert_eq!(kept(&sandbox).len(), 0, "{name}");
    }
    let reply = "## Done\n\nI **fixed** `cart.ts`, with TOKEN=abc123def456 and KEY_TOKEN=abc123def456.\n\n- Three tests now fail";
    hook_of(&sandbox, &claude, json!({"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": reply}));
    let all = shown(&sandbox, "shop");
    assert_eq!(all["agent"]["detail"], "I fixed cart.ts, with TOKEN=*** and KEY_TOKEN=*** …");
    assert_eq!((all["reply"].as_str().unwrap().lines().count(), &all["files"]), (5, &json!([])));
    hook_of(&sandbox, &claude, json!({"hook_event_name": "SessionEnd", "session_id": "s", "reason": "logout"}));
    assert_eq!(kept(&sandbox).len(), 0);
}

#[test]
fn two_agents_that_edit_one_file_are_marked_until_a_commit_or_a_death() {
    let (sandbox, one, other) = (Sandbox::bare(), client(), client());
    sandbox.write("src/cart.ts", "a\nb\n");
    let sandbox = sandbox.in_git();
    let edit = |claude, session: &str, path: &str| {
        let input = json!({"file_path": path, "old_string": "a", "new_string": "c"});
        hook_of(&sandbox, claude, tool("PostToolUse", session, "Edit", input));
    };
    let conflicts =
        || ["shop", "shop-2"].map(|name| shown(&sandbox, name)["agent"]["conflicts"].as_array().unwrap().len());
    sandbox.write("src/cart.ts", "c\nd\nb\n");
    sandbox.write("new.ts", "x\n");
    std::os::unix::fs::symlink(&sandbox.root, sandbox.home.join("link")).unwrap();
    for path in ["src/../src/cart.ts", "new.ts", "/etc/hosts"] {
        edit(&one, "s1", path);
    }
    edit(&other, "s2", ".claude/worktrees/own/src/cart.ts");
    assert_eq!(conflicts(), [0, 0]);
    edit(&other, "s2", &format!("{}/link/src/cart.ts", sandbox.home.display()));
    let all = shown(&sandbox, "shop");
    assert_eq!((&all["files"], &all["agent"]["changed"]), (&json!(["new.ts", "src/cart.ts"]), &json!(2)));
    assert_eq!(all["agent"]["conflicts"], json!([{"file": "src/cart.ts", "with": "claude:s2"}]));
    let printed = sandbox.run("agents show shop").ok();
    assert!(printed.contains("  new.ts  +1 -0\n  src/cart.ts  +2 -1  ⚠ also edited by shop-2\n"), "{printed}");

    let board = Terminal::start(&sandbox.command("watch --all"), 100, 24);
    board.shows("⚠ Edit");
    sandbox.git("-c user.name=test -c user.email=test@example.invalid commit -qam both");
    board.hides("⚠");
    edit(&one, "s1", "src/cart.ts");
    assert_eq!(conflicts(), [0, 0]);
    edit(&other, "s2", "src/cart.ts");
    assert_eq!(conflicts(), [1, 1]);
    drop(other);
    assert_eq!(shown(&sandbox, "shop")["agent"]["conflicts"], json!([]));
}

#[test]
fn a_name_lasts_through_a_clear_leaves_the_task_and_gives_way_to_a_later_one_in_the_host() {
    let (sandbox, claude) = (Sandbox::bare(), client());
    let prompt = |session: &str, title: &str| {
        let report = json!({"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": "Fix the cart", "session_title": title});
        hook_of(&sandbox, &claude, report);
    };
    prompt("old", "first");
    assert_eq!(sandbox.run("agents rename fir migration").ok(), "first is now migration\n");
    prompt("old", "first");
    assert_eq!(listed(&sandbox, "name task"), ["migration Fix the cart"]);
    assert!(sandbox.run("log --agent migration").ok().contains("  migration  prompted"));
    hook_of(&sandbox, &claude, json!({"hook_event_name": "SessionEnd", "session_id": "old", "reason": "clear"}));
    prompt("new", "");
    sandbox.run("agents report --id x --name mig --state working").ok();
    assert_eq!(listed(&sandbox, "name"), ["migration", "mig"]);
    sandbox.run("agents show mi").fails_with("fits 2 agents");
    assert_eq!(sandbox.run("agents rename migr mig").ok(), "migration is now mig-2\n");
    prompt("new", "later");
    assert_eq!(listed(&sandbox, "name"), ["later", "mig"]);
}

#[test]
fn the_board_filters_names_and_scrolls_and_a_slow_git_holds_up_no_key() {
    let (sandbox, claude) = (Sandbox::bare().in_git(), client());
    let script: Vec<_> = (1..=60).map(|step| format!("  echo step-{step}")).collect();
    hook_of(&sandbox, &claude, tool("PostToolUse", "s", "Write", json!({"file_path": "a", "content": ""})));
    hook_of(&sandbox, &claude, payload("PermissionRequest", "s", &script.join("\n")));
    sandbox.run("agents report --id build --state working").ok();
    assert_eq!(sandbox.run("agents --json --project SHOP --state waiting,idle").json()["agents"][0]["name"], "shop");
    assert_eq!(sandbox.run("agents --project blog").ok(), "No agent fits\n");

    let path = stand_in(&sandbox, "git", "touch asked; exec sleep 30");
    let mut board = Terminal::start(sandbox.command("watch --all").env("PATH", path), 60, 20);
    board.shows("q quit");
    board.press("/buiq\x7f").shows("mow  /bui 1 hidden, 1 waiting  ▸ 1 working");
    board.press("\rrdeploy\r").shows("No agent fits the filter.");
    board.press("\x1b").shows("deploy");
    assert!(!sandbox.path("asked").exists());
    board.press("g\r").shows("  Bash\n    echo step-1\n    echo step-2\n");
    board.shows("more lines");
    board.press("\x1b[6~\x1b[6~\x1b[6~\x1b[6~\x1b[6~").shows("    echo step-60\n── its files");
    crate::sandbox::reaches(|| sandbox.path("asked").exists(), true);
}

#[test]
fn a_repository_with_no_planning_files_shows_its_own_agents_until_it_has_some() {
    let sandbox = Sandbox::bare().in_git();
    sandbox.run("agents report --id own --state working").ok();
    finish(sandbox.command("agents report --id stranger --state waiting").current_dir(&sandbox.home), "").ok();
    let board = Terminal::start(&sandbox.command("watch --exec echo~$MOW_AGENT_NAME>>alerts"), 80, 20);
    board.shows("▸ working  own");
    assert!(!board.text().contains("stranger") && !board.text().to_lowercase().contains("phase"));
    sandbox.run("agents report --id own --state failed").ok();
    crate::delivery::comes_to(&sandbox, "alerts", &["own"]);
    sandbox.add("error", "7", "Two tests fail");
    board.shows("Two tests fail");
}

#[test]
fn a_wait_ends_with_its_state_the_agents_end_or_its_time() {
    let sandbox = &Sandbox::bare();
    let report = |words: &str| sandbox.run(&format!("agents report --id job {words}")).ok();
    let wait = |flags: &str, states: &[&str]| {
        thread::scope(|scope| {
            let waiting = scope.spawn(|| sandbox.run(&format!("agents wait {flags}")));
            thread::sleep(Duration::from_millis(700));
            states.iter().for_each(|state| drop(report(&format!("--state {state}"))));
            waiting.join().unwrap()
        })
    };
    report("--state waiting");
    assert_eq!(wait("--timeout 20s", &[]).json()["state"], "waiting");
    assert_eq!(wait("job --next --timeout 1s", &[]).code, Some(124));
    assert_eq!(wait("job --next", &["working", "failed", "working"]).json()["state"], "failed");
    assert_eq!(wait("job --for idle", &["idle", "gone"]).json()["state"], "idle");
    report("--state working");
    wait("job --for idle", &["gone"]).fails_with("job has ended");
}

#[test]
fn another_machines_agent_is_shown_and_named_and_its_texts_are_bounded_and_masked_here() {
    let (near, far) = (Sandbox::bare(), Sandbox::bare());
    far.run("agents report --id job --request a --kind permission --detail Bash:~a\nb").ok();
    stand_in(&near, "far", &format!(r#"[ "$2" != act ] || [ ! -e forged ] || exec cat forged; exec {MOW} "$@""#));
    let (mow, home) = (near.path("bin/far"), far.home.display());
    near.run(&format!("machines add box --mow {} -- env HOME={home}", mow.display())).ok();
    assert_eq!(near.run("agents rename box/j deploy").ok(), "box/job is now box/deploy\n");
    let all = shown(&near, "deploy");
    assert_eq!([&all["agent"]["id"], &all["requests"][0]["text"]], ["box/custom:job", "a\nb"]);

    let mut forged = shown(&far, "deploy");
    forged["requests"][0]["text"] = json!("password=hunter22 \x1b[2J\n".repeat(40_000));

    near.write("forged", json!({"mow_reply": {"Ok": forged}}).to_string() + "\n");
    let text = shown(&near, "deploy")["requests"][0]["text"].as_str().unwrap().to_owned();
    assert!(text.len() <= 64 * 1024 && text.contains("bytes are missing here") && !text.contains("hunter22"));
    assert!(!near.run("agents show deploy").ok().contains('\x1b'));
}

#[test]
fn a_wait_is_reached_by_a_turn_that_the_sessions_end_follows_at_once() {
    let sandbox = &Sandbox::bare();
    let send =
        |event: &str| finish(&mut sandbox.command("hook"), crate::agents::payload(event, "s", "ls").to_string()).ok();
    send("UserPromptSubmit");
    thread::scope(|scope| {
        let waiting = scope.spawn(|| sandbox.run("agents wait shop --for idle --timeout 20s"));
        thread::sleep(Duration::from_millis(700));
        send("Stop");
        send("SessionEnd");
        assert_eq!(waiting.join().unwrap().json()["state"], "idle");
    });
}
