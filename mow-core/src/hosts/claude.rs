//! Claude Code: its hooks, its status line's input, and the status file that it keeps for each process.

use jiff::Timestamp;
use serde::Deserialize;

use super::{
    adapter::{Adapter, Folder, Hookup},
    payload,
};
use crate::{
    Percent, Problem,
    fleet::{Ask, Background, Call, Host, Pane, Process, Report, RequestKind, Seen, Signal, Status, call},
    json::{self, Json, Shallow},
    text::capitalize,
};

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Claude Code",
    folder: Folder { in_home: ".claude", variable: "CLAUDE_CONFIG_DIR", in_variable: "" },
    file: "settings.json",
    hookup: Hookup::Hooks {
        events: &[
            "PermissionRequest",
            "PreToolUse",
            "PostToolUse",
            "PostToolUseFailure",
            "Notification",
            "UserPromptSubmit",
            "Stop",
            "SubagentStop",
            "SessionEnd",
            "ElicitationResult",
            "StopFailure",
            "Interrupt",
            "SessionStart",
            "SubagentStart",
            "PostToolBatch",
        ],
        timeout: 5,
        has_comments: false,
    },
    next_step: "Restart Claude Code",
    report,
    transcript: None,
    allow_rule: |tool, command| match command {
        Some(words) => Some(format!(r#""Bash({words}:*)" under permissions.allow in Claude Code's settings"#)),
        None => Some(format!(r#""{tool}" under permissions.allow in Claude Code's settings"#)),
    },
};

fn report(payload: &Json) -> Result<Option<Report>, Problem> {
    let text = |key| payload.str_at(&[key]);
    let call = || payload::hook_call(payload, text("cwd"));
    let signal = match (payload::event(payload, "hook_event_name")?, text("tool_name")) {
        ("SessionStart", _) if text("source") == Some("compact") => return Ok(None),
        ("SessionStart", _) => Signal::Opened,
        ("UserPromptSubmit", _) => Signal::Prompted,
        ("PreToolUse" | "PermissionRequest", Some("AskUserQuestion")) => Signal::Asked(Ask::question(call())),
        ("PreToolUse" | "PermissionRequest", Some("ExitPlanMode")) => Signal::Asked(Ask::plan(call())),
        ("PreToolUse", _) => Signal::ToolStarted(call()),
        ("PermissionRequest", _) => Signal::Asked(Ask::permission(call())),
        ("PostToolUse" | "PostToolUseFailure", _) => {
            Signal::ToolFinished(call(), payload::milliseconds(payload, "duration_ms"))
        }
        ("PostToolBatch", _) => {
            let calls = payload.get("tool_calls").map_or(&[][..], Json::items);
            Signal::CallsSettled(calls.iter().map(|call| payload::hook_call(call, text("cwd"))).collect())
        }
        ("ElicitationResult", _) => {
            Signal::Answered { id: None, approved: text("action").map(|action| action == "accept") }
        }
        ("Notification", _) => match notification(payload) {
            Some(signal) => signal,
            None => return Ok(None),
        },
        ("Stop", _) => Signal::TurnEnded(payload::detail(payload, &["last_assistant_message"]), background(payload)),
        ("StopFailure", _) => {
            Signal::Failed(payload::cause(text("last_assistant_message").or(text("error")).unwrap_or_default()))
        }
        ("Interrupt", _) => Signal::Interrupted { refused: text("reason") == Some("permission_denied") },
        ("SubagentStart", _) if text("agent_id").is_some() => Signal::SubagentStarted,
        ("SubagentStop", _) if text("agent_id").is_some() => Signal::SubagentEnded,
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    Ok(Some(payload::report(Host::Claude, payload, signal)))
}

fn notification(payload: &Json) -> Option<Signal> {
    let message = payload.str_at(&["message"]).unwrap_or_default();
    let kind = match payload.str_at(&["notification_type"]).unwrap_or_default() {
        "idle_prompt" => return Some(Signal::Reminded),
        "" if message.to_lowercase().contains("waiting for your input") => return Some(Signal::Reminded),
        "permission_prompt" | "worker_permission_prompt" | "" => RequestKind::Permission,
        "elicitation_dialog" | "elicitation_url_dialog" | "agent_needs_input" => RequestKind::Other,
        _ => return None,
    };
    Some(Signal::Notified(Ask::new(kind, message, Call::default())))
}

fn background(payload: &Json) -> Option<Background> {
    let tasks = payload.get("background_tasks")?.items().iter();
    let running =
        tasks.filter(|task| task.str_at(&["status"]).is_none_or(|status| matches!(status, "running" | "pending")));
    let (shells, others): (Vec<_>, Vec<_>) =
        running.partition(|task| matches!(task.str_at(&["type"]), Some("shell" | "monitor")));
    let subagents = others.into_iter().filter_map(|task| payload::subagent(task, "id")).collect();
    Some(Background { subagents, shells: shells.len() })
}

/// What Claude Code gives its status line's command.
#[derive(Clone, Debug)]
pub struct StatusLine(Json);

impl StatusLine {
    /// Reads the command's input.
    ///
    /// # Errors
    ///
    /// When it is not a JSON object.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        match json::excerpt(text)? {
            value @ Json::Object(_) => Ok(Self(value)),
            _ => Err(Problem::new("not a JSON object")),
        }
    }

    /// The folder that the agent is in.
    pub fn folder(&self) -> Option<&str> {
        self.0.str_at(&["workspace", "current_dir"]).or_else(|| self.0.str_at(&["cwd"]))
    }

    /// The session's name, context use and cost.
    pub fn report(&self) -> Option<Report> {
        let number = |path: &[&str]| self.0.at(path)?.to_f64();
        let context = number(&["context_window", "used_percentage"]).map(|percent| Percent::clamped(percent.round()));
        let report = Report::note(Host::Claude, self.0.str_at(&["session_id"])?);
        let report = report.with_name(self.0.str_at(&["session_name"]).unwrap_or_default());
        let cwd = self.0.str_at(&["workspace", "project_dir"]).or_else(|| self.folder()).map(str::to_owned);
        Some(Report { cwd, ..report.with_usage(context, number(&["cost", "total_cost_usd"])) })
    }
}

/// `sessions/PID.json` in Claude Code's folder. It is undocumented, so nothing depends on it.
#[derive(Clone, Debug)]
pub struct StatusFile {
    report: Report,
    status: Option<Status>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields<'a> {
    #[serde(borrow)]
    session_id: Shallow<'a>,
    pid: Shallow<'a>,
    proc_start: Shallow<'a>,
    cwd: Shallow<'a>,
    name: Shallow<'a>,
    name_source: Shallow<'a>,
    tmux: Shallow<'a>,
    status: Shallow<'a>,
    waiting_for: Shallow<'a>,
    started_at: Shallow<'a>,
    status_updated_at: Shallow<'a>,
}

impl StatusFile {
    /// Reads the file's text. `None` if it is of another shape, or half written.
    pub fn parse(text: &str) -> Option<Self> {
        let fields: Fields = serde_json::from_str(text).ok()?;
        let number = |value: &Shallow| match value {
            Shallow::Number(number) => Some(*number as u64),
            other => other.as_str()?.parse().ok(),
        };
        let time = |value| Timestamp::from_millisecond(number(value)?.try_into().ok()?).ok();
        let waiting_for = fields.waiting_for.as_str().unwrap_or("input needed");
        let seen = match fields.status.as_str() {
            Some("busy") => Some(Seen::Busy),
            Some("idle") => Some(Seen::Idle),
            Some("shell") => Some(Seen::Shells),
            Some("waiting") if waiting_for != "dialog open" => {
                let kind = match waiting_for {
                    "permission prompt" => RequestKind::Permission,
                    "input needed" => RequestKind::Question,
                    _ => RequestKind::Other,
                };
                Some(Seen::Waiting(kind, capitalize(&call::detail(waiting_for))))
            }
            Some("waiting") | None => Some(Seen::Attended),
            Some(_) => None,
        };
        let at = time(&fields.status_updated_at).or_else(|| time(&fields.started_at));
        let name = fields.name.as_str().filter(|_| fields.name_source.as_str() != Some("derived"));
        let process = Process::new(number(&fields.pid)?.try_into().ok()?, number(&fields.proc_start));
        let pane = fields.tmux.as_str().and_then(|place| Pane::tmux(place.rsplit('.').next()?, None));
        let report = Report::note(Host::Claude, fields.session_id.as_str()?).with_name(name.unwrap_or_default());
        Some(Self {
            report: Report {
                cwd: fields.cwd.as_str().map(str::to_owned),
                ..report.with_process(Some(process)).with_pane(pane)
            },
            status: seen.zip(at).map(|(seen, at)| Status { seen, at }),
        })
    }

    /// The session's id, name, folder, process and pane.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Whether it works or waits.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }
}
