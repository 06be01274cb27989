//! A payload counts only for the host that sent it.

use serde_json::{Value, json};

use crate::{
    agents::listed,
    sandbox::{MOW, Sandbox, finish},
};

const EVENTS: [&str; 5] = ["SessionStart", "UserPromptSubmit", "PreToolUse", "Notification", "Stop"];

/// Sends a turn's events with these keys through a hook, and gives the ids on the board.
fn rows_after(hook: &str, keys: &Value) -> Vec<String> {
    let sandbox = Sandbox::bare();
    for event in EVENTS {
        let mut payload = keys.clone();
        payload["hook_event_name"] = json!(event);
        payload["notification_type"] = json!("permission_prompt");
        payload["prompt"] = json!("Fix it");
        assert_eq!(finish(&mut sandbox.command(hook), payload.to_string()).code, Some(0));
    }
    listed(&sandbox, "id")
}

#[test]
fn another_programs_payload_gives_claude_code_no_row() {
    let time = "2026-12-29T02:58:58.354Z";
    for (program, keys) in [
        (
            "Copilot CLI",
            json!({"session_id": "s", "timestamp": time, "transcript_path": "/h/.copilot/session-state/s/events.jsonl"}),
        ),
        ("its notification", json!({"sessionId": "s", "timestamp": 1_798_516_206_161_u64})),
        (
            "Grok Build",
            json!({"session_id": "s", "sessionId": "s", "hookEventName": "stop", "timestamp": time, "transcript_path": "/h/.grok/sessions/%2Fshop/s/updates.jsonl"}),
        ),
        (
            "VS Code",
            json!({"session_id": "s", "timestamp": time, "transcript_path": "/h/Code/GitHub.copilot-chat/transcripts/s.jsonl"}),
        ),
        (
            "Cursor",
            json!({"session_id": "s", "cursor_version": "2.4", "transcript_path": "/h/.cursor/projects/shop/agent-transcripts/s.jsonl"}),
        ),
    ] {
        assert_eq!(rows_after("hook", &keys), [""; 0], "{program}");
    }
    let own = json!({"session_id": "s", "timestamp": time, "transcript_path": "/h/.claude/projects/-shop/s.jsonl"});
    assert_eq!(rows_after("hook", &own), ["claude:s"]);
}

#[test]
fn a_chat_in_vs_code_gives_copilot_cli_no_row() {
    let time = "2026-12-29T02:58:58.354Z";
    for keys in [json!({"session_id": "s", "timestamp": time}), json!({"sessionId": "s", "hookEventName": "Stop"})] {
        assert_eq!(rows_after("hook --host copilot", &keys), [""; 0]);
    }
    assert_eq!(rows_after("hook --host copilot", &json!({"sessionId": "s"})), ["copilot:s"]);
}

#[test]
fn a_payload_with_no_session_gives_no_row_in_any_host() {
    for host in mow_core::fleet::Host::HOOKABLE {
        for session in [Value::Null, json!(""), json!(" ")] {
            let kind = if host.name() == "pi" { "session_start" } else { "session.created" };
            let keys = json!({"session_id": session, "type": kind});
            assert_eq!(rows_after(&format!("hook --host {host}"), &keys), [""; 0], "{host}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_host_that_runs_claude_codes_hook_with_its_very_payload_is_known_by_its_process() {
    for (caller, wanted) in [("codex", &[][..]), ("claude", &["claude:s"]), ("my-wrapper", &["claude:s"])] {
        let sandbox = Sandbox::bare();
        // The variable names this process, as it does for a host that Claude Code has started.
        let script = format!("exec -a {caller} bash -c \"sh -c '{MOW} hook || true'; true\"");
        let mut host = sandbox.program("bash");
        host.args(["-c", &script]).env("CLAUDE_PID", std::process::id().to_string());
        finish(&mut host, json!({"hook_event_name": "UserPromptSubmit", "session_id": "s"}).to_string()).ok();
        assert_eq!(listed(&sandbox, "id"), wanted, "{caller}");
    }
}
