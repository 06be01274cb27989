//! Grok Build: hooks in Claude Code's shape, whose requests name no call, and files that alone tell of a Yes and an early Ctrl-C.

use std::path::Path;

use serde::Deserialize;

use crate::{
    Percent, Problem,
    hosts::{
        adapter::{Adapter, Folder, Integration, Launch, ProcessLookup, Processes, Setup},
        payload::{self, Payload},
        sources::{ActivityFile, ContextFiles, NameFile, NamedSession, OtherSources},
        tool_use::ToolUse,
    },
    json::{Json, Nested, Number, Part, Text},
    reports::{Answer, Ask, Call, Host, Reply, Report, RequestKind, ShownState, Signal, Status},
    system::Role,
};

const EVENTS: &[&str] = &[
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "Notification",
    "PermissionDenied",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
    "SubagentStop",
    "Stop",
    "StopCancelled",
    "StopFailure",
    "SessionEnd",
];
/// The file beside a session's updates that is written as things happen. It is mow's transcript of the session.
const EVENTS_FILE: &str = "events.jsonl";
/// The log of all sessions, from the folder of one.
const LOG: &str = "../../../logs/unified.jsonl";
/// A permission that was decided sooner than this opened no dialog.
const WITHOUT_DIALOG_MS: f64 = 100.0;

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Grok Build",
    setup: Setup::new(
        Folder { in_home: ".grok", variable: "GROK_HOME", in_variable: "" },
        "hooks/mow.json",
        Integration::Hooks { events: EVENTS, timeout: 5, has_comments: false },
        "Restart Grok Build",
        // The earliest that was tried.
        "1.0.41",
    ),
    report,
    process: Processes::new(ProcessLookup::Ancestor, role),
    other_sources: OtherSources {
        transcript: Some(read_events),
        activity_file: Some(ActivityFile { path: LOG, read: read_cancel }),
        // The tokens in `signals.json` are a turn behind.
        context: Some(ContextFiles { paths: [LOG, "signals.json"], read: read_context }),
        subagent_transcript: Some(|own, id| Some(own.parent()?.with_file_name(id).join(EVENTS_FILE))),
        name: Some(NameFile {
            path: |events| Some(events.with_file_name("summary.json")),
            mark: None,
            read: read_name,
        }),
        asks_without_input: true,
        ..OtherSources::NONE
    },
    exact_rule: None,
};

fn role(launch: &Launch) -> Role {
    if launch.starts_with(&["agent"]) {
        Role::Server
    } else if launch.has(&["-p", "--single", "--prompt-file", "--prompt-json"]) {
        Role::Headless
    } else {
        Role::Interactive
    }
}

/// The keys that it has only in its own spelling.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    notification_type: Text,
    message: Text,
    reason: Text,
    last_assistant_message: Text,
    error: Text,
    error_details: Text,
    subagent_id: Text,
    /// Each event of a subagent has this.
    subagent_type: Text,
    tool_result: Nested<ToolResult>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolResult {
    exit_code: Number,
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let (event, common): (Event, _) = (payload.read(), &payload.common);
    let signal = match (payload.event()?, &*common.tool_name) {
        ("SessionStart", _) if &*common.source == "compact" => return Ok(None),
        ("SessionStart", _) => Signal::Opened,
        ("UserPromptSubmit", _) => Signal::Prompted,
        ("PreToolUse", "ask_user_question") => Signal::Asked(Ask::question(payload.call())),
        ("PreToolUse", _) => Signal::ToolStarted(payload.call()),
        ("PermissionDenied", _) => Signal::CallsOver(vec![payload.call()]),
        ("PostToolUse", _) => {
            payload.finished(payload.call(), event.tool_result.exit_code.0.is_some_and(|it| it != 0.0))
        }
        // Its terminal was closed in a question. The model would go on unseen until the session ends.
        ("PostToolUseFailure", _) if event.error.contains("xaiAcpChannelFailure") => Signal::Ended,
        ("PostToolUseFailure", _) => payload.finished(payload.call(), true),
        ("Notification", _) => match notification(&event) {
            Some(signal) => signal,
            None => return Ok(None),
        },
        ("SubagentStart", _) => Signal::SubagentStarted,
        ("SubagentStop", _) => Signal::SubagentEnded,
        // One more of these follows the end of a session.
        ("Stop", _) if &*event.reason != "end_turn" => return Ok(None),
        ("Stop", _) => Signal::TurnEnded(Reply::new(&event.last_assistant_message), None),
        ("StopCancelled", _) if matches!(&*event.reason, "max_turns" | "no_progress") => {
            Signal::Failed(format!("Grok Build stopped the turn: {}", event.reason.replace('_', " ")))
        }
        ("StopCancelled", _) if event.reason.starts_with("permission") => Signal::Interrupted(Answer::Refused),
        ("StopCancelled", _) => Signal::Interrupted(Answer::Unknown),
        ("StopFailure", _) => Signal::Failed(payload::cause(event.error_details.get().unwrap_or(&event.error))),
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let mut report = payload.report(Host::Grok, signal);
    report.has_history |= &*common.source == "load";
    if event.subagent_type.get().is_some() {
        let id = if event.subagent_id.get().is_some() { &event.subagent_id } else { &common.session_id };
        let subagent = payload::subagent(id, &event.subagent_type);
        return Ok(Some(Report { subagent, transcript: None, prompt: None, cwd: None, has_history: false, ..report }));
    }
    let events = report.transcript.take().map(|updates| Path::new(&updates).with_file_name(EVENTS_FILE));
    report.transcript = events.and_then(|path| path.to_str().map(str::to_owned));
    if common.prompt.starts_with("<system-reminder>") {
        report = report.into_wakeup();
    }
    Ok(Some(with_todos(report, payload)))
}

fn notification(event: &Event) -> Option<Signal> {
    Some(match &*event.notification_type {
        "permission_prompt" if event.message.starts_with("Plan") => Signal::Asked(Ask::plan(Call::default())),
        "permission_prompt" => Signal::Asked(Ask::new(RequestKind::Permission, &event.message, Call::default())),
        "elicitation_dialog" => Signal::Notified(Ask::new(RequestKind::Question, &event.message, Call::default())),
        "idle_prompt" => Signal::Reminded,
        _ => return None,
    })
}

/// Its task list is merged unless the call says otherwise.
fn with_todos(report: Report, payload: &Payload) -> Report {
    let input = &payload.common.tool_input;
    let Some(todos) = input.get("todos").filter(|_| input.get("merge").is_none()) else { return report };
    let merging = Json::object([("todos", todos.clone()), ("merge", Json::Bool(true))]);
    ToolUse::new(&payload.common.tool_name, &merging, payload.cwd()).add_to(report)
}

/// A line of the events file, or of the log.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    ts: Text,
    wait_ms: Number,
    ctx: Part,
}

/// It shows one dialog at a time, so the last answer ends every request before it.
fn read_events(tail: &str) -> Option<Status> {
    let mut decisions = payload::last_lines::<Line>(tail, &[r#""permission_resolved""#]);
    let answer = decisions.find(|line| line.wait_ms.0.is_some_and(|waited| waited >= WITHOUT_DIALOG_MS))?;
    Some(Status::of_transcript(ShownState::Answered, payload::time(&answer.ts)?))
}

/// The last line of the log with this message about this session.
fn logged(log: &str, session: &str, message: &str) -> Option<Line> {
    let (session, message) = (format!(r#""sid":"{session}""#), format!(r#""msg":"{message}""#));
    log.lines().rev().find(|line| line.contains(&message) && line.contains(&session)).map(payload::read)
}

/// A Ctrl-C before the model's first word takes the prompt back, and no hook tells.
fn read_cancel(log: &str, session: &str) -> Option<Status> {
    let time_of = |message| payload::time(&logged(log, session, message)?.ts);
    let cancelled = time_of("cancel.acp_send.start")?;
    (Some(cancelled) > time_of("shell.handle_prompt.start")).then(|| Status::of_transcript(ShownState::Idle, cancelled))
}

fn read_context([log, signals]: [&str; 2], session: &str) -> Option<Percent> {
    let number = |object: &Json, key| object.text(key)?.parse::<f64>().ok();
    let call = logged(log, session, "shell.turn.inference_done")?.ctx;
    let used = number(&call, "prompt_tokens")? + number(&call, "completion_tokens")?;
    Percent::of_tokens(used, number(&Json::parse(signals).ok()?, "contextWindowTokens")?)
}

fn read_name(summary: &str, _: &NamedSession) -> Option<String> {
    let summary = Json::parse(summary).ok()?;
    summary.text("generated_title").filter(|_| summary.get("title_is_manual") == Some(&Json::Bool(true)))
}
