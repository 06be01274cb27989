//! Gemini CLI: hooks with names of its own, and a transcript that alone tells of a No or a failure.

use super::{
    adapter::{Adapter, Folder, Hookup},
    payload,
};
use crate::{
    Problem,
    fleet::{Ask, Call, Host, Report, RequestKind, SHELL, Seen, Signal, Status},
    json::Json,
};

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Gemini CLI",
    folder: Folder { in_home: ".gemini", variable: "GEMINI_CLI_HOME", in_variable: ".gemini" },
    file: "settings.json",
    hookup: Hookup::Hooks {
        events: &["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"],
        timeout: 5000,
        has_comments: true,
    },
    next_step: "Restart Gemini CLI",
    report,
    transcript: Some(witness),
    allow_rule: |tool, command| match command {
        Some(words) => Some(format!(r#""run_shell_command({words})" under tools.allowed in Gemini CLI's settings"#)),
        None => Some(format!(r#""{tool}" under tools.allowed in Gemini CLI's settings"#)),
    },
};

fn report(payload: &Json) -> Result<Option<Report>, Problem> {
    let text = |key| payload.str_at(&[key]);
    let call = || payload::hook_call(payload, text("cwd"));
    let signal = match (payload::event(payload, "hook_event_name")?, text("tool_name")) {
        ("SessionStart", _) => Signal::Opened,
        ("BeforeAgent", _) => Signal::Prompted,
        ("BeforeTool", Some("ask_user")) => Signal::Asked(Ask::question(call())),
        ("BeforeTool", Some("exit_plan_mode")) => Signal::Asked(Ask::plan(call())),
        ("BeforeTool", _) => Signal::ToolStarted(call()),
        ("Notification", _) if text("notification_type") == Some("ToolPermission") => permission(payload),
        ("AfterTool", _) => Signal::ToolFinished(call(), None),
        // A turn that failed ends so too.
        ("AfterAgent", _) if text("prompt_response") == Some("[no response text]") => Signal::TurnEndedInDoubt,
        ("AfterAgent", _) => Signal::TurnEnded(payload::detail(payload, &["prompt_response"]), None),
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let report = payload::report(Host::Gemini, payload, signal);
    let first = text("transcript_path").and_then(start_of_first_id).filter(|start| !report.session.starts_with(start));
    Ok(Some(match first {
        Some(start) => Report { session: start.to_owned(), has_short_id: true, ..report },
        None => report,
    }))
}

/// A session may change its id as it goes, as when it falls back to another model. Its transcript keeps its name,
/// `session-TIME-START.jsonl`.
fn start_of_first_id(transcript: &str) -> Option<&str> {
    let name = transcript.rsplit(['/', '\\']).next()?.strip_prefix("session-")?;
    let start = name.rsplit_once('.')?.0.rsplit('-').next()?;
    (start.len() == 8 && start.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(start)
}

/// The notification names no tool, so its call takes the name of the running one that it fits.
fn permission(payload: &Json) -> Signal {
    let detail = |key| payload.str_at(&["details", key]);
    let title = detail("title").or_else(|| payload.str_at(&["message"])).unwrap_or("Permission");
    let path =
        detail("filePath").or_else(|| detail("fileName")).map(|path| payload::inside(payload.str_at(&["cwd"]), path));
    match (detail("type"), detail("command"), path) {
        (Some("ask_user"), ..) => Signal::Notified(Ask::new(RequestKind::Question, title, Call::default())),
        (Some("exit_plan_mode"), ..) => Signal::Notified(Ask::new(RequestKind::Plan, title, Call::default())),
        (_, command @ Some(_), _) => Signal::Asked(Ask::permission(Call::new(SHELL, command))),
        (_, _, Some(path)) => {
            Signal::Asked(Ask::new(RequestKind::Permission, &format!("Edit: {path}"), Call::new("", Some(path))))
        }
        _ => Signal::Asked(Ask::new(RequestKind::Permission, title, Call::default())),
    }
}

fn witness(tail: &str) -> Option<Status> {
    let line = payload::last_line(tail, &[r#""type":"error""#, r#""content":"Request cancelled."#])?;
    let seen = match (line.str_at(&["type"])?, line.str_at(&["content"])?) {
        ("error", text) if text.contains("API Error") => Seen::Failed(payload::cause(text)),
        ("info", _) => Seen::Idle,
        _ => return None,
    };
    Some(Status { seen, at: line.get("timestamp")?.to_time()? })
}
