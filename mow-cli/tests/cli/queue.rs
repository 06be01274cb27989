//! Working through the queue: what a row and an alert say, and how the queue is cleared.

use serde_json::{Value, json};

use crate::{
    jump::Tmux,
    sandbox::{Sandbox, finish, reaches},
    terminal::Terminal,
};

fn hook(sandbox: &Sandbox, session: &str, event: &str, mut more: Value) {
    (more["session_id"], more["hook_event_name"], more["cwd"]) = (json!(session), json!(event), json!(sandbox.root));
    finish(&mut sandbox.command("hook"), more.to_string()).ok();
}

fn first(sandbox: &Sandbox) -> Value {
    sandbox.run("agents --json").json()["agents"][0].clone()
}

#[test]
fn a_request_says_why_and_the_board_keeps_its_task() {
    let sandbox = Sandbox::bare();
    hook(&sandbox, "s", "UserPromptSubmit", json!({"prompt": "Move the orders to the new table"}));
    let input = json!({"command": "cargo fetch ".repeat(20), "description": "Get the crates", "dangerouslyDisableSandbox": true});
    hook(&sandbox, "s", "PermissionRequest", json!({"tool_name": "Bash", "tool_input": input}));
    let request = &first(&sandbox)["requests"][0];
    assert_eq!((&request["why"], &request["leaves_sandbox"]), (&json!("Get the crates"), &json!(true)));
    assert!(sandbox.run("agents show shop").ok().contains("Outside the sandbox: Get the crates"));
    for width in [100, 130] {
        let board = sandbox.run(&format!("agents --width {width}")).ok();
        assert!(board.contains("Move the orders") && board.contains("No sandbox"), "{board}");
    }
}

#[test]
fn a_failure_comes_first_and_whole_and_an_older_reply_has_its_age() {
    let sandbox = Sandbox::bare();
    hook(&sandbox, "s", "Stop", json!({"last_assistant_message": "All tests pass"}));
    hook(&sandbox, "s", "UserPromptSubmit", json!({"prompt": "Deploy"}));
    hook(
        &sandbox,
        "s",
        "StopFailure",
        json!({"error": format!("{}\nThe real cause, TOKEN=hunter2secret", "It broke. ".repeat(60))}),
    );
    let shown = sandbox.run("agents show shop").ok();
    let place = |text| shown.find(text).unwrap_or_else(|| panic!("{shown}"));
    assert!(place("The real cause, TOKEN=***") < place("its last reply, "));
    assert!(place("s ago") < place("All tests pass"));
    assert_eq!(first(&sandbox)["detail"].as_str().unwrap().chars().count(), 300);
}

#[test]
fn subagents_and_a_workflow_are_named() {
    let sandbox = Sandbox::bare();
    for name in ["alpha", "beta", "gamma"] {
        hook(&sandbox, "s", "SubagentStart", json!({"agent_id": name, "agent_type": "general-purpose"}));
        let response = json!({"status": "async_launched", "agentId": name});
        hook(
            &sandbox,
            "s",
            "PostToolUse",
            json!({"tool_name": "Agent", "tool_input": {"name": name}, "tool_response": response}),
        );
    }
    assert_eq!(first(&sandbox)["detail"], "3 subagents are at work (alpha, beta, gamma)");

    let call = json!({"tool_name": "Workflow", "tool_input": {"script": "export const meta = { name: 'audit', phases: [] }"},
        "tool_response": {"status": "async_launched", "taskId": "w", "workflowName": "audit"}});
    hook(&sandbox, "s", "PermissionRequest", call.clone());
    assert_eq!(first(&sandbox)["detail"], "Workflow: audit");
    hook(&sandbox, "s", "PostToolUse", call);
    let agent = |id| json!({"agent_id": id, "agent_type": "workflow-subagent"});
    hook(&sandbox, "s", "SubagentStart", agent("one"));
    hook(&sandbox, "s", "Stop", json!({"background_tasks": [{"id": "w", "type": "workflow"}]}));
    hook(&sandbox, "s", "SubagentStart", agent("two"));
    hook(&sandbox, "s", "SubagentStop", agent("two"));
    assert_eq!(first(&sandbox)["detail"], "Workflow audit: 1 of 2 agents done");
}

#[test]
fn a_conflict_lasts_until_its_own_file_is_committed_and_the_status_line_counts_the_others() {
    let sandbox = Sandbox::bare().in_git();
    let edit = |session| {
        sandbox.write("cart.ts", session);
        hook(
            &sandbox,
            session,
            "PostToolUse",
            json!({"tool_name": "Write", "tool_input": {"file_path": "cart.ts", "content": ""}}),
        );
    };
    let conflicts_after_commit = |file: &str| {
        sandbox.git(&format!("add {file}"));
        sandbox.git("-c user.name=test -c user.email=test@example.invalid commit -q -m next");
        first(&sandbox)["conflicts"].as_array().unwrap().len()
    };
    edit("a");
    edit("b");
    sandbox.write("other.ts", "");
    assert_eq!(conflicts_after_commit("other.ts"), 1);
    assert_eq!(conflicts_after_commit("cart.ts"), 0);
    edit("a");
    assert_eq!(first(&sandbox)["conflicts"], json!([]));
    for line in ["statusline", "statusline --all"] {
        assert_eq!(finish(&mut sandbox.command(line), r#"{"session_id": "a"}"#).ok(), "1 working\n");
    }
    hook(&sandbox, "b", "Stop", json!({}));
    sandbox.run("agents dismiss --finished").ok();
    hook(&sandbox, "b", "SessionEnd", json!({}));
    for (line, alone) in [("statusline", ""), ("statusline --all", "No other agents\n")] {
        assert_eq!(finish(&mut sandbox.command(line), r#"{"session_id": "a"}"#).ok(), alone);
    }
}

#[test]
fn the_cursor_follows_the_top_and_one_key_clears_all_that_have_finished() {
    let sandbox = Sandbox::bare();
    for line in ["rests --state idle", "done --state working", "done --state idle", "asks --state working"] {
        sandbox.run(&format!("agents report --id {line}")).ok();
    }
    let mut board = Terminal::start(&sandbox.command("watch --all"), 100, 20);
    board.shows("1 unread");
    sandbox.run("agents report --id asks --state waiting").ok();
    board.shows("1 waiting");
    board.press("D").hides("unread");
    assert_eq!(first(&sandbox)["state"], "waiting");
    board.press("d").hides("waiting");
}

#[test]
fn one_key_reaches_every_agent_whatever_its_state() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let _client = tmux.attach();
    let panes = ["a", "b", "c"].map(|name| tmux.agent(name));
    for (name, pane) in ["b", "c"].iter().zip(&panes[1..]) {
        finish(&mut tmux.mow(pane, &format!("agents report --id {name} --state failed")), "").ok();
    }
    for pane in panes.iter().chain(&panes) {
        finish(&mut tmux.mow(&tmux.active(), "jump --all"), "").ok();
        assert_eq!(&tmux.active(), pane);
    }
}

#[test]
fn outside_tmux_a_jump_attaches_on_a_terminal_and_elsewhere_goes_on_to_the_next() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let [a, _] = ["a", "b"].map(|name| tmux.agent(name));
    for name in ["a", "b", "a"] {
        assert!(sandbox.run("jump --all").ok().starts_with(&format!("To get to {name}, run: ")));
    }
    let terminal = Terminal::start(&sandbox.command("jump a"), 80, 24);
    terminal.shows("[0]");
    assert_eq!(tmux.run("list-clients -F #{pane_id}"), a);
}

#[test]
fn a_window_is_marked_until_its_cause_goes_or_mow_does() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let marks = || tmux.run("list-windows -F #I#{@mow}");
    let [_, _] = ["a", "b"].map(|name| tmux.agent(name));
    let mut watcher = sandbox.command("watch --all").stdout(std::process::Stdio::null()).spawn().unwrap();
    reaches(marks, "0\n1●\n2●");
    sandbox.run("agents dismiss a").ok();
    reaches(marks, "0\n1\n2●");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    reaches(marks, "0\n1\n2");
}

#[test]
fn the_background_process_makes_the_jump_of_a_click() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let pane = tmux.agent("a");
    sandbox.run("alerts on");
    assert_eq!(sandbox.run("jump --clicked -- custom:a").ok(), "");
    reaches(|| tmux.active(), pane);
    sandbox.run("alerts off").ok();
}
