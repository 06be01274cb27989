//! OpenCode: the events of its bus, which `integrations/opencode.js` forwards.

use super::{
    adapter::{Adapter, Folder, Hookup},
    payload,
};
use crate::{
    Problem,
    fleet::{Ask, Call, Host, Process, Report, Signal, call},
    json::Json,
};

pub(super) const ADAPTER: Adapter = Adapter {
    title: "OpenCode",
    folder: Folder { in_home: ".config/opencode", variable: "XDG_CONFIG_HOME", in_variable: "opencode" },
    file: "plugins/mow.js",
    hookup: Hookup::Script(include_str!("../../integrations/opencode.js")),
    next_step: "Restart OpenCode",
    report,
    transcript: None,
    allow_rule: |tool, command| match command {
        Some(words) => Some(format!(r#""{words} *": "allow" under permission.bash in opencode.json"#)),
        None => Some(format!(r#""{tool}": "allow" under permission in opencode.json"#)),
    },
};

fn report(payload: &Json) -> Result<Option<Report>, Problem> {
    let text = |path: &[&str]| payload.get("properties")?.str_at(path);
    let cwd = payload.str_at(&["cwd"]);
    let asked = |ask: Ask| {
        let call = ask.call.clone().with_id(text(&["tool", "callID"]));
        Signal::Asked(Ask { id: text(&["id"]).map(call::name), call, ..ask })
    };
    let answered = |approved| Signal::Answered {
        id: Some(call::name(text(&["requestID"]).unwrap_or_default())),
        approved: Some(approved),
    };
    let signal = match payload::event(payload, "type")? {
        "session.created" if payload.get("agent_id").is_some() => Signal::SubagentStarted,
        "session.created" => Signal::Opened,
        "session.status" if matches!(text(&["status", "type"]), Some("busy" | "retry")) => Signal::Working,
        "session.idle" => Signal::Rested(payload::detail(payload, &["last_text"])),
        "session.error" if text(&["error", "name"]) == Some("MessageAbortedError") => {
            Signal::Interrupted { refused: false }
        }
        "session.error" => Signal::Failed(payload::cause(
            text(&["error", "data", "message"]).or(text(&["error", "name"])).unwrap_or_default(),
        )),
        "session.deleted" | "disposed" => Signal::Ended,
        "permission.asked" => asked(Ask::permission(permission(payload))),
        "question.asked" => asked(Ask::question(payload::tool_call("question", payload.get("properties"), cwd))),
        "permission.replied" => answered(text(&["reply"]) != Some("reject")),
        "question.replied" => answered(true),
        "question.rejected" => answered(false),
        "message.part.updated" => {
            let input = payload.at(&["properties", "part", "state", "input"]);
            let call = payload::tool_call(text(&["part", "tool"]).unwrap_or_default(), input, cwd)
                .with_id(text(&["part", "callID"]));
            match text(&["part", "state", "status"]) {
                Some("running") => Signal::ToolStarted(call),
                Some("completed" | "error") => Signal::ToolFinished(call, None),
                _ => return Ok(None),
            }
        }
        _ => return Ok(None),
    };
    let pid = payload.get("pid").and_then(Json::to_f64);
    Ok(Some(
        payload::report(Host::OpenCode, payload, signal).with_process(pid.map(|pid| Process::new(pid as u32, None))),
    ))
}

/// What is asked for: by the request's metadata, else by its patterns.
fn permission(payload: &Json) -> Call {
    let tool = payload.str_at(&["properties", "permission"]).unwrap_or_default();
    let call = payload::tool_call(tool, payload.at(&["properties", "metadata"]), payload.str_at(&["cwd"]));
    let patterns = payload.at(&["properties", "patterns"]).map_or(&[][..], Json::items).iter().filter_map(Json::as_str);
    if call.subject.is_empty() { Call::new(&call.tool, Some(&patterns.collect::<Vec<_>>().join("; "))) } else { call }
}
