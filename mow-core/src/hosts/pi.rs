//! pi: the events of its extension API, which `integrations/pi.js` forwards.

use super::{
    adapter::{Adapter, Folder, Hookup},
    payload,
};
use crate::{
    Percent, Problem,
    fleet::{Ask, Call, Host, Process, Report, RequestKind, Signal, call},
    json::Json,
};

pub(super) const ADAPTER: Adapter = Adapter {
    title: "pi",
    folder: Folder { in_home: ".pi/agent", variable: "PI_CODING_AGENT_DIR", in_variable: "" },
    file: "extensions/mow.js",
    hookup: Hookup::Script(include_str!("../../integrations/pi.js")),
    next_step: "Restart pi, or type /reload in it",
    report,
    transcript: None,
    // pi asks no permissions of its own.
    allow_rule: |_, _| None,
};

/// pi shows one dialog at a time, and gives it no id.
const DIALOG: &str = "dialog";

fn report(payload: &Json) -> Result<Option<Report>, Problem> {
    let text = |key| payload.str_at(&[key]);
    let call = || {
        payload::tool_call(text("toolName").unwrap_or_default(), payload.get("args"), text("cwd"))
            .with_id(text("toolCallId"))
    };
    let is_idle = payload.get("idle") == Some(&Json::Bool(true));
    let signal = match payload::event(payload, "type")? {
        "session_start" => Signal::Opened,
        "session_info_changed" => Signal::Noted,
        "agent_start" => Signal::Prompted,
        "tool_execution_start" => Signal::ToolStarted(call()),
        "tool_execution_end" => Signal::ToolFinished(call(), None),
        // A dialog with no turn running is one that the person opened.
        "ui_prompt_start" if !is_idle => {
            let kind = if text("kind") == Some("confirm") { RequestKind::Permission } else { RequestKind::Question };
            let ask = Ask::new(kind, text("title").unwrap_or("An extension asks"), Call::new("Dialog", text("title")));
            Signal::Asked(Ask { id: Some(DIALOG.to_owned()), ..ask })
        }
        "ui_prompt_end" => Signal::Answered { id: Some(DIALOG.to_owned()), approved: None },
        // While pi is not idle, it will try again.
        "agent_end" | "agent_settled" if is_idle => ending(payload),
        "session_shutdown" => Signal::Ended,
        _ => return Ok(None),
    };
    let number = |key| payload.get(key).and_then(Json::to_f64);
    let report =
        payload::report(Host::Pi, payload, signal).with_usage(number("context_percent").map(Percent::clamped), None);
    Ok(Some(report.with_process(number("pid").map(|pid| Process::new(pid as u32, None)))))
}

fn ending(payload: &Json) -> Signal {
    let parts = payload.at(&["message", "content"]).map_or(&[][..], Json::items);
    match payload.str_at(&["message", "stopReason"]) {
        _ if payload.get("aborted") == Some(&Json::Bool(true)) => Signal::Interrupted { refused: false },
        Some("aborted") => Signal::Interrupted { refused: false },
        Some("error") => {
            Signal::Failed(payload::cause(payload.str_at(&["message", "errorMessage"]).unwrap_or_default()))
        }
        _ => Signal::Rested(call::detail(parts.iter().find_map(|part| part.str_at(&["text"])).unwrap_or_default())),
    }
}
