//! Codex: hooks in Claude Code's shape, and a transcript that alone tells of a failure.

use super::{
    adapter::{Adapter, Folder, Hookup},
    payload,
};
use crate::{
    Problem,
    fleet::{Ask, Call, Host, Report, Seen, Signal, Status},
    json::Json,
};

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Codex",
    folder: Folder { in_home: ".codex", variable: "CODEX_HOME", in_variable: "" },
    file: "hooks.json",
    hookup: Hookup::Hooks {
        events: &[
            "SessionStart",
            "UserPromptSubmit",
            "PreToolUse",
            "PermissionRequest",
            "PostToolUse",
            "Stop",
            "Interrupt",
            "SubagentStart",
            "SubagentStop",
            "SessionEnd",
        ],
        timeout: 3,
        has_comments: false,
    },
    next_step: "Restart Codex, and trust the new hooks when it asks; until then they do not run",
    report,
    transcript: Some(witness),
    allow_rule: |_, command| {
        let pattern: Json = command?.split(' ').collect();
        Some(format!(r#"prefix_rule(pattern = {pattern}, decision = "allow") in Codex's rules/default.rules"#))
    },
};

fn report(payload: &Json) -> Result<Option<Report>, Problem> {
    let text = |key| payload.str_at(&[key]);
    let call = || call(payload);
    let signal = match (payload::event(payload, "hook_event_name")?, text("tool_name")) {
        ("SessionStart", _) if text("source") == Some("compact") => return Ok(None),
        ("SessionStart", _) => Signal::Opened,
        ("UserPromptSubmit", _) => Signal::Prompted,
        ("PreToolUse", Some("request_user_input")) => Signal::Asked(Ask::question(call())),
        ("PreToolUse", Some("request_user_input_async")) => {
            Signal::Asked(Ask { lingers: true, ..Ask::question(call()) })
        }
        ("PreToolUse", _) => Signal::ToolStarted(call()),
        ("PermissionRequest", _) => Signal::Asked(Ask::permission(call())),
        ("PostToolUse", _) => Signal::ToolFinished(call(), payload::milliseconds(payload, "duration_ms")),
        ("Stop", _) => Signal::TurnEnded(payload::detail(payload, &["last_assistant_message"]), None),
        // No and Esc look the same.
        ("Interrupt", _) => Signal::Interrupted { refused: true },
        ("SubagentStart", _) if text("agent_id").is_some() => Signal::SubagentStarted,
        ("SubagentStop", _) if text("agent_id").is_some() => Signal::SubagentEnded,
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    Ok(Some(payload::report(Host::Codex, payload, signal)))
}

/// A patch is known by its files.
fn call(payload: &Json) -> Call {
    let cwd = payload.str_at(&["cwd"]);
    if payload.str_at(&["tool_name"]) != Some("apply_patch") {
        return payload::hook_call(payload, cwd);
    }
    let file = |line| {
        ["*** Update File: ", "*** Add File: ", "*** Delete File: "]
            .iter()
            .find_map(|mark| str::strip_prefix(line, mark))
    };
    let lines = payload.str_at(&["tool_input", "command"]).unwrap_or_default().lines();
    let files: Vec<_> = lines.filter_map(file).map(|path| payload::inside(cwd, path.trim())).collect();
    Call::new("Edit", Some(&files.join(", "))).with_id(payload.str_at(&["tool_use_id"]))
}

fn witness(tail: &str) -> Option<Status> {
    let line = payload::last_line(tail, &[r#""task_complete""#, r#""task_started""#])?;
    let cause = payload::cause(line.str_at(&["payload", "error", "message"])?);
    Some(Status { seen: Seen::Failed(cause), at: line.get("timestamp")?.to_time()? })
}
