//! Text that is cut says so, and a request keeps its start and its end.

use mow_core::{
    Fleet,
    fleet::{Agent, Host, Report, State},
    machines::Remote,
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{at, fleet::hook, seeded};

fn script(lines: usize) -> String {
    format!("set -e\n{}TOKEN=qzxwvutsrq git push --force", "echo one more step\n".repeat(lines))
}

fn agent_after(report: &Report) -> Agent {
    Fleet::from_reports([(report, at(0))], at(0)).agents()[0].clone()
}

fn agent_of(host: Host, mut payload: Value) -> Agent {
    payload[if host == Host::Copilot { "sessionId" } else { "session_id" }] = json!("s");
    agent_after(&host.report(&payload.to_string()).unwrap().unwrap())
}

#[track_caller]
fn assert_keeps_both_ends(shown: &str) {
    assert!(
        shown.contains("set -e") && shown.contains(" … ") && shown.ends_with("TOKEN=*** git push --force"),
        "{shown}"
    );
    assert!(shown.chars().count() <= 300, "{shown}");
}

#[test]
fn a_long_script_keeps_its_start_and_its_masked_end_however_long_it_is() {
    for lines in [20, 200, 5000, 100_000] {
        assert_keeps_both_ends(agent_after(&hook("s", "PermissionRequest", &script(lines))).detail());
    }
}

#[test]
fn so_does_each_other_way_to_ask() {
    let script = script(40);
    for (host, payload) in [
        (
            Host::Claude,
            json!({"hook_event_name": "PermissionRequest", "tool_name": "PowerShell", "tool_input": {"command": script}}),
        ),
        (
            Host::Gemini,
            json!({"hook_event_name": "Notification", "notification_type": "ToolPermission", "details": {"command": script}}),
        ),
        (Host::Copilot, json!({"notification_type": "permission_prompt", "message": format!("Run command: {script}")})),
        (
            Host::OpenCode,
            json!({"type": "permission.asked", "properties": {"permission": "bash", "metadata": {"command": script}}}),
        ),
        (Host::Pi, json!({"type": "ui_prompt_start", "title": script})),
    ] {
        assert_keeps_both_ends(agent_of(host, payload).detail());
    }
    assert_keeps_both_ends(agent_after(&Report::custom("job", State::Waiting).with_detail(&script)).detail());
}

#[test]
fn a_request_crosses_a_link_as_it_is() {
    for command in [script(40), format!("echo {} --force", "x".repeat(287))] {
        let far = Fleet::from_reports([(&hook("s", "PermissionRequest", &command), at(0))], at(0));
        let mut remote = Remote::new("box");
        remote.read_list(&serde_json::to_string(&far).unwrap(), at(0));
        let near = Fleet::new([], at(0)).with_remotes([&remote]);
        assert_eq!(near.agents()[0].requests()[0].detail(), far.agents()[0].detail());
    }
}

#[test]
fn a_reply_a_cause_a_task_and_a_name_end_in_a_mark_when_they_are_cut() {
    // The second is short once its spaces are joined, but its end was never read.
    for text in ["word ".repeat(100), format!("word{}end", " ".repeat(40_000))] {
        let said =
            |event: &str| agent_of(Host::Claude, json!({"hook_event_name": event, "last_assistant_message": text}));
        let prompted = agent_of(Host::Claude, json!({"hook_event_name": "UserPromptSubmit", "prompt": text}));
        let named = agent_after(&Report::custom("job", State::Working).with_name(&text));
        for shown in [said("Stop").detail(), said("StopFailure").detail(), prompted.task().unwrap(), named.name()] {
            assert!(shown.ends_with('…'), "{shown}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_command_is_whole_or_marked(words in prop::collection::vec("[a-zé状]{1,12}", 1..90)) {
        let command = format!("echo {}", words.join(" "));
        let agent = agent_after(&hook("s", "PermissionRequest", &command));
        let shown = agent.detail().strip_prefix("Bash: ").unwrap();
        match shown.split_once(" … ") {
            Some((start, end)) => prop_assert!(command.chars().count() > 300 && command.starts_with(start) && command.ends_with(end)),
            None => prop_assert_eq!(shown, command),
        }
    }
}
