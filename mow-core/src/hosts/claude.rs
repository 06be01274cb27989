//! Claude Code: its hooks, its status line's input, its transcript, and the status file that it keeps for each process.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    Percent, Problem,
    fleet::{
        Answer, Ask, Background, Call, Host, Limit, Pane, Process, Reply, Report, RequestKind, Role, Seen, Signal,
        StartTime, Status, StatusFile, excerpt, internal::Domain,
    },
    hosts::{
        adapter::{Adapter, Finding, Folder, Hookup, Launch, Processes, Setup, StatusFiles, Witnesses},
        obstacles::{Obstacle, Settings},
        payload::{self, Payload},
    },
    json::{self, Flag, List, Nested, Number, Part, Text},
    text::capitalize,
};

const EVENTS: &[&str] = &[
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
];

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Claude Code",
    setup: Setup {
        project_file: Some(".claude/settings.local.json"),
        has_status_line: true,
        tells_reviews: true,
        obstacles,
        ..Setup::new(
            Folder { in_home: ".claude", variable: "CLAUDE_CONFIG_DIR", in_variable: "" },
            "settings.json",
            Hookup::Hooks { events: EVENTS, timeout: 5, has_comments: false },
            "Restart Claude Code",
            // Before this, an event that it did not know made it ignore the whole file.
            "2.1.101",
        )
    },
    report,
    process: Processes { finding: Finding::Variable("CLAUDE_PID"), has_launcher: false, role },
    witnesses: Witnesses {
        status_files: Some(StatusFiles { folder: "sessions", parse: StatusFile::parse, transcript: transcript_path }),
        transcript: Some(read_transcript),
        ..Witnesses::NONE
    },
    exact_rule: Some(|command| format!(r#""Bash({command})" under permissions.allow in Claude Code's settings"#)),
};

/// The project's files override the user's, and the most local one that has the key decides.
fn obstacles(settings: &Settings) -> Vec<Obstacle> {
    let local = [".claude/settings.local.json", ".claude/settings.json"]
        .into_iter()
        .filter_map(|name| settings.in_project(name));
    let mut files = local.chain([settings.in_folder("settings.json")]);
    let decider = files.find_map(|path| Some((settings.json(&path).get("disableAllHooks")?.clone(), path)));
    match decider {
        Some((json::Json::Bool(true), path)) => vec![Obstacle::setting("disableAllHooks", "true", &path)],
        _ => Vec::new(),
    }
}

/// Editors and programs on the SDK also run it with `--print`, but give it a way to ask a person.
fn role(launch: &Launch) -> Role {
    let is = |name, value| (launch.variable)(name).as_deref() == Some(value);
    let is_unattended = is("CLAUDE_CODE_ENTRYPOINT", "sdk-cli") && is("CLAUDE_CODE_SESSION_ATTENDED", "0");
    let prints = launch.has(&["-p", "--print"]) || is_unattended;
    let can_ask = launch.has(&["--permission-prompt-tool", "--input-format"]);
    if prints && !can_ask { Role::Headless } else { Role::Interactive }
}

/// The keys that only some events have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    /// Of `Stop` and `StopFailure`.
    last_assistant_message: Text,
    background_tasks: List<Task>,
    error: Text,
    /// Of `PostToolUseFailure`.
    is_interrupt: Flag,
    /// Of `PostToolBatch`.
    tool_calls: List<BatchedCall>,
    /// Of `Notification`.
    notification_type: Text,
    message: Text,
    /// Of `ElicitationResult`.
    action: Text,
    /// Of `Interrupt` and `SessionEnd`.
    reason: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Task {
    id: Text,
    #[serde(rename = "type")]
    kind: Text,
    status: Text,
    agent_type: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BatchedCall {
    tool_name: Text,
    tool_input: Part,
    tool_use_id: Text,
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let signal = match (payload.event()?, &*payload.common.tool_name) {
        ("SessionStart", _) if &*payload.common.source == "compact" => None,
        ("SessionStart", _) => Some(Signal::Opened),
        ("UserPromptSubmit", _) => Some(Signal::Prompted),
        ("PreToolUse" | "PermissionRequest", "AskUserQuestion") => Some(Signal::Asked(Ask::question(payload.call()))),
        ("PreToolUse" | "PermissionRequest", "ExitPlanMode") => Some(Signal::Asked(Ask::plan(payload.call()))),
        ("PreToolUse", _) => Some(Signal::ToolStarted(payload.call())),
        ("PermissionRequest", _) => Some(Signal::Asked(Ask::permission(payload.call()))),
        ("PostToolUse", _) => Some(payload.finished(payload.call(), false)),
        ("SubagentStart", _) => payload.is_subagents().then_some(Signal::SubagentStarted),
        ("SubagentStop", _) => payload.is_subagents().then_some(Signal::SubagentEnded),
        (name, _) => other_signal(name, &payload.read(), payload),
    };
    Ok(signal.map(|signal| payload.report(Host::Claude, signal)))
}

fn other_signal(name: &str, event: &Event, payload: &Payload) -> Option<Signal> {
    Some(match name {
        "PostToolUseFailure" => payload.finished(payload.call(), !event.is_interrupt.0),
        "PostToolBatch" => {
            let call = |call: &BatchedCall| {
                payload::tool_call(&call.tool_name, &call.tool_input, payload.cwd()).with_id(call.tool_use_id.get())
            };
            Signal::CallsSettled(event.tool_calls.iter().map(call).collect())
        }
        "ElicitationResult" => {
            let answer = match &*event.action {
                "" => Answer::Unknown,
                "accept" => Answer::Approved,
                _ => Answer::Refused,
            };
            Signal::Answered { id: None, answer }
        }
        "Notification" => notification(event)?,
        "Stop" => Signal::TurnEnded(Reply::new(&event.last_assistant_message), background(event)),
        "StopFailure" => {
            let cause = payload::cause(event.last_assistant_message.get().unwrap_or(&event.error));
            if is_a_usage_limit(&cause) { Signal::Limited(cause, None) } else { Signal::Failed(cause) }
        }
        "Interrupt" if &*event.reason == "permission_denied" => Signal::Interrupted(Answer::Refused),
        "Interrupt" => Signal::Interrupted(Answer::Unknown),
        "SessionEnd" if matches!(&*event.reason, "clear" | "resume" | "logout" | "prompt_input_exit") => Signal::Closed,
        "SessionEnd" => Signal::Ended,
        _ => return None,
    })
}

/// A passing 429 has the same `error`, so only the words tell: `You've hit your 5-hour limit · resets 8:51am`.
fn is_a_usage_limit(message: &str) -> bool {
    let message = message.to_lowercase();
    let is_reached = ["hit your", "usage limit", "limit reached"].iter().any(|words| message.contains(words));
    is_reached && message.contains("limit") && !message.starts_with("api error") && !message.contains("context")
}

fn notification(event: &Event) -> Option<Signal> {
    let kind = match &*event.notification_type {
        "idle_prompt" => return Some(Signal::Reminded),
        "" if event.message.to_lowercase().contains("waiting for your input") => return Some(Signal::Reminded),
        "permission_prompt" | "worker_permission_prompt" | "" => RequestKind::Permission,
        "elicitation_dialog" | "elicitation_url_dialog" | "agent_needs_input" => RequestKind::Other,
        _ => return None,
    };
    Some(Signal::Notified(Ask::new(kind, &event.message, Call::default())))
}

fn background(event: &Event) -> Option<Background> {
    let tasks = event.background_tasks.0.as_ref()?.iter();
    let running = tasks.filter(|task| matches!(&*task.status, "" | "running" | "pending"));
    let (shells, others): (Vec<_>, Vec<_>) = running.partition(|task| matches!(&*task.kind, "shell" | "monitor"));
    let subagents = others.into_iter().filter_map(|task| payload::subagent(&task.id, &task.agent_type)).collect();
    Some(Background { subagents, shells: shells.len() })
}

/// Claude Code names a project's folder of transcripts after the folder that the session started in.
fn transcript_path(session: &str, cwd: &str) -> String {
    let letter = |unit| char::from_u32(u32::from(unit)).filter(char::is_ascii_alphanumeric).unwrap_or('-');
    format!("projects/{}/{session}.jsonl", cwd.encode_utf16().map(letter).collect::<String>())
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TranscriptLine {
    #[serde(rename = "type")]
    kind: Text,
    subtype: Text,
    timestamp: Text,
    query_source: Text,
    is_api_error_message: Flag,
    message: Nested<Message>,
    error: Nested<ApiError>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    content: List<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    text: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiError {
    status: Number,
}

/// No hook tells of a retry, and a headless run may exit before its `StopFailure` hook has run.
fn read_transcript(tail: &str) -> Option<Status> {
    let marks = [r#""assistant""#, r#""user""#, r#""api-request""#, r#""api_error""#];
    let is_of_the_turn = |line: &TranscriptLine| match &*line.kind {
        "api-request" => line.query_source.starts_with("repl_main_thread") || &*line.query_source == "sdk",
        "system" => &*line.subtype == "api_error",
        kind => matches!(kind, "assistant" | "user"),
    };
    let mut lines = payload::last_lines(tail, &marks).filter(is_of_the_turn);
    let last = lines.next()?;
    let seen = match &*last.kind {
        "assistant" if last.is_api_error_message.0 => {
            let cause = payload::cause(last.message.content.iter().next().map_or("", |block| &block.text));
            if is_a_usage_limit(&cause) { Seen::Limited(cause) } else { Seen::Failed(cause) }
        }
        "system" => {
            Seen::Retrying(last.error.status.0.map_or("API error".to_owned(), |code| format!("API error {code}")))
        }
        // Each attempt is noted, though not what went wrong with the one before.
        "api-request" => match lines.take_while(|line| &*line.kind == "api-request").count() {
            0 => return None,
            failures => Seen::Retrying(format!("The API did not answer, attempt {}", failures + 1)),
        },
        _ => return None,
    };
    Some(Status::of_transcript(seen, payload::time(&last.timestamp)?))
}

/// What Claude Code gives its status line's command.
#[derive(Clone, Debug)]
pub struct StatusLine(StatusLineFields);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct StatusLineFields {
    session_id: Text,
    session_name: Text,
    cwd: Text,
    workspace: Nested<Workspace>,
    context_window: Nested<Window>,
    cost: Nested<Cost>,
    rate_limits: Nested<BTreeMap<String, Nested<Window>>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Workspace {
    current_dir: Text,
    project_dir: Text,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Window {
    used_percentage: Number,
    resets_at: Number,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Cost {
    total_cost_usd: Number,
}

impl StatusLine {
    /// Reads the command's input.
    ///
    /// # Errors
    ///
    /// When it is not a JSON object.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let text = json::repair(text);
        let fields: Nested<StatusLineFields> =
            serde_json::from_str(&text).map_err(|error| json::problem(&error, &text))?;
        if fields.is_present { Ok(Self(fields.into_inner())) } else { Err(Problem::new("not a JSON object")) }
    }

    /// The folder that the agent is in.
    pub fn folder(&self) -> Option<&str> {
        self.0.workspace.current_dir.get().or(self.0.cwd.get())
    }

    /// The session's name, context use, cost and usage limits.
    pub fn report(&self) -> Option<Report> {
        let fields = &self.0;
        let context = fields.context_window.used_percentage.0.map(|percent| Percent::clamped(percent.round()));
        let report = Report::note(Host::Claude, fields.session_id.get()?).with_name(&fields.session_name);
        let cwd = fields.workspace.project_dir.get().or(self.folder()).map(str::to_owned);
        let limits = fields
            .rate_limits
            .iter()
            .filter_map(|(name, it)| Limit::from_numbers(Host::Claude, name, it.used_percentage.0, it.resets_at.0));
        Some(Report { cwd, ..report.with_usage(context, fields.cost.total_cost_usd.0).with_limits(limits) })
    }
}

/// `sessions/PID.json` in Claude Code's folder.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StatusFields {
    session_id: Text,
    pid: Number,
    /// Clock ticks on Linux, the text of `ps -o lstart=` on macOS, and a FILETIME on Windows.
    proc_start: Part,
    /// `linux:MACHINE-ID:pid:[INODE]`.
    pid_domain: Text,
    entrypoint: Text,
    cwd: Text,
    name: Text,
    name_source: Text,
    /// `SESSION:@WINDOW.%PANE`.
    tmux: Text,
    status: Text,
    waiting_for: Text,
    started_at: Number,
    status_updated_at: Number,
    prompted_at: Number,
}

impl StatusFields {
    fn seen(&self) -> Option<Seen> {
        let waiting_for = self.waiting_for.get().unwrap_or("input needed");
        let kind = match waiting_for {
            "permission prompt" => RequestKind::Permission,
            "input needed" => RequestKind::Question,
            _ => RequestKind::Other,
        };
        match &*self.status {
            "busy" => Some(Seen::Busy),
            "idle" => Some(Seen::Idle),
            "shell" => Some(Seen::Shells),
            "waiting" if waiting_for != "dialog open" => {
                Some(Seen::Waiting(kind, capitalize(&excerpt::detail(waiting_for))))
            }
            "waiting" | "" => Some(Seen::Attended),
            _ => None,
        }
    }

    fn process(&self) -> Option<Process> {
        let domain = self.pid_domain.get().and_then(|domain| match domain.strip_prefix("linux:") {
            Some(rest) => rest.split_once(':').and_then(|(machine, namespace)| Domain::of_linux(machine, namespace)),
            None => Some(Domain::WHOLE_SYSTEM),
        });
        let pid = u32::try_from(self.pid.0? as u64).ok()?;
        let ticks = self.start_number().filter(|_| self.start().is_none());
        Some(Process::new(pid, ticks.map(|ticks| ticks as u64)).in_domain(domain))
    }

    fn start_number(&self) -> Option<f64> {
        self.proc_start.to_text().trim().parse().ok()
    }

    fn start(&self) -> Option<StartTime> {
        /// A FILETIME counts tenths of a microsecond from 1601, which was this many milliseconds before 1970.
        const FILETIME_EPOCH: f64 = 11_644_473_600_000.0;
        let Some(number) = self.start_number() else {
            let words = self.proc_start.as_str()?.split_whitespace().skip(1).collect::<Vec<_>>().join(" ");
            return jiff::civil::DateTime::strptime("%b %d %H:%M:%S %Y", words).ok().map(StartTime::Printed);
        };
        let milliseconds = Some(number / 1e4 - FILETIME_EPOCH).filter(|since_1970| *since_1970 > 0.0)?;
        Timestamp::from_millisecond(milliseconds as i64).ok().map(StartTime::At)
    }
}

impl StatusFile {
    /// Reads the text of Claude Code's status file. `None` if it is of another shape, or half written.
    pub fn parse(text: &str) -> Option<Self> {
        let fields: StatusFields = payload::read(text);
        let time = |count: Number| Timestamp::from_millisecond(count.0? as i64).ok();
        let at = time(fields.status_updated_at).or(time(fields.started_at));
        // A name that Claude Code derived is not the person's.
        let name = if &*fields.name_source == "derived" { "" } else { &fields.name };
        let pane = fields.tmux.rsplit('.').next().and_then(|id| Pane::tmux(id, None));
        let report = Report::note(Host::Claude, fields.session_id.get()?).with_name(name).with_pane(pane);
        Some(Self {
            report: Report { cwd: fields.cwd.get().map(str::to_owned), ..report.with_process(Some(fields.process()?)) },
            status: fields
                .seen()
                .zip(at)
                .map(|(seen, at)| Status { prompted: time(fields.prompted_at), ..Status::of_file(seen, at) }),
            start: fields.start(),
            may_be_headless: fields.entrypoint.starts_with("sdk"),
        })
    }
}
