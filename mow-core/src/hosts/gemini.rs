//! Gemini CLI: hooks with names of its own, and a transcript that alone tells of a No or a failure.

use serde::Deserialize;

use crate::{
    Percent, Problem,
    fleet::{Ask, Call, Host, Reply, Report, RequestKind, Role, SHELL, Seen, Signal, Status, internal::Usage},
    hosts::{
        adapter::{Adapter, Finding, Folder, HookMark, Hookup, Launch, Processes, Setup, Witnesses},
        obstacles::{Obstacle, Settings},
        payload::{self, Payload},
    },
    json::{Json, Nested, Number, Text},
};

const EVENTS: &[&str] =
    &["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"];

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Gemini CLI",
    setup: Setup {
        shows_hook_output: true,
        obstacles,
        ..Setup::new(
            Folder { in_home: ".gemini", variable: "GEMINI_CLI_HOME", in_variable: ".gemini" },
            "settings.json",
            Hookup::Hooks { events: EVENTS, timeout: 5000, has_comments: true },
            "Restart Gemini CLI",
            // From this on, hooks are on by default.
            "0.26.0",
        )
    },
    report,
    process: Processes { finding: Finding::Ancestor, has_launcher: true, role },
    witnesses: Witnesses {
        transcript: Some(read_transcript),
        usage: Some(read_usage),
        yes_by_children: true,
        hooks_by_children: Some(HookMark::HostsTerminal),
        ..Witnesses::NONE
    },
    // Its rules match the start of a command, even those that are regular expressions.
    exact_rule: None,
};

fn obstacles(settings: &Settings) -> Vec<Obstacle> {
    let own = settings.in_folder("settings.json");
    let files: Vec<_> = settings
        .in_project(".gemini/settings.json")
        .into_iter()
        .chain([own])
        .map(|path| (settings.json(&path), path))
        .collect();
    // The project's file overrides the user's.
    let deciding = |key: &[&str]| files.iter().find_map(|(json, path)| Some((json.at(key)?, path)));
    let mut obstacles = Vec::new();
    if let Some((Json::Bool(false), path)) = deciding(&["hooksConfig", "enabled"]) {
        obstacles.push(Obstacle::setting("hooksConfig.enabled", "false", path));
    }
    for (json, path) in &files {
        let disabled = json.at(&["hooksConfig", "disabled"]).map_or(&[][..], Json::items);
        if disabled.iter().filter_map(Json::as_str).any(|hook| hook.contains("mow hook")) {
            let problem = format!("hooksConfig.disabled in {} lists mow's hook", path.display());
            obstacles.push(Obstacle::new(problem, "take it out of that list"));
        }
    }
    if !matches!(deciding(&["security", "folderTrust", "enabled"]), Some((Json::Bool(false), _))) {
        obstacles.push(Obstacle::caution(
            "folder trust is on, so it runs no hooks in an untrusted folder; trust a folder when it asks",
        ));
    }
    obstacles
}

fn role(launch: &Launch) -> Role {
    if launch.has(&["--acp", "--experimental-acp"]) {
        Role::Server
    } else if launch.has(&["-p", "--prompt"]) {
        Role::Headless
    } else {
        Role::Interactive
    }
}

/// The keys that only some events have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    /// Of `Notification`.
    notification_type: Text,
    message: Text,
    details: Nested<Dialog>,
    /// Of `AfterTool`.
    tool_response: Nested<Response>,
    /// Of `AfterAgent`.
    prompt_response: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Dialog {
    #[serde(rename = "type")]
    kind: Text,
    title: Text,
    command: Text,
    file_path: Text,
    file_name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    llm_content: Text,
    error: Nested<AnyObject>,
}

#[derive(Default, Deserialize)]
struct AnyObject {}

impl Response {
    /// A command's exit code is only in the text for the model, and only if it is not zero.
    fn has_failed(&self, call: &Call) -> bool {
        let has_exit_code = || self.llm_content.lines().rev().take(5).any(|line| line.starts_with("Exit Code: "));
        self.error.is_present || (call.tool == SHELL && has_exit_code())
    }
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let event: Event = payload.read();
    let signal = match (payload.event()?, &*payload.common.tool_name) {
        ("SessionStart", _) => Signal::Opened,
        ("BeforeAgent", _) => Signal::Prompted,
        ("BeforeTool", "ask_user") => Signal::Asked(Ask::question(payload.call())),
        ("BeforeTool", "exit_plan_mode") => Signal::Asked(Ask::plan(payload.call())),
        ("BeforeTool", _) => Signal::ToolStarted(payload.call()),
        ("Notification", _) if &*event.notification_type == "ToolPermission" => permission(&event, payload.cwd()),
        ("AfterTool", _) => {
            let call = payload.call();
            let has_failed = event.tool_response.has_failed(&call);
            payload.finished(call, has_failed)
        }
        // A turn that failed before it said anything ends so too.
        ("AfterAgent", _) if &*event.prompt_response == "[no response text]" => Signal::TurnEndedInDoubt,
        ("AfterAgent", _) => Signal::TurnEnded(Reply::new(&event.prompt_response), None),
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let mut report = payload.report(Host::Gemini, signal);
    if let Some(start) = start_of_first_id(&payload.common.transcript_path).filter(|it| !report.session.starts_with(it))
    {
        report.session = start.to_owned();
        report.has_short_id = true;
    }
    Ok(Some(report))
}

/// A session may change its id as it goes, as when it falls back to another model. Its transcript keeps its name,
/// `session-TIME-START.jsonl`.
fn start_of_first_id(transcript: &str) -> Option<&str> {
    let name = transcript.rsplit(['/', '\\']).next()?.strip_prefix("session-")?;
    let start = name.rsplit_once('.')?.0.rsplit('-').next()?;
    (start.len() == 8 && start.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(start)
}

/// The notification names no tool, so its call takes the name of the running one that it fits.
fn permission(event: &Event, cwd: Option<&str>) -> Signal {
    let dialog = &event.details;
    let title = dialog.title.get().or(event.message.get()).unwrap_or("Permission");
    let path = dialog.file_path.get().or(dialog.file_name.get()).map(|path| payload::inside(cwd, path));
    match (&*dialog.kind, dialog.command.get(), path) {
        ("ask_user", ..) => Signal::Notified(Ask::new(RequestKind::Question, title, Call::default())),
        ("exit_plan_mode", ..) => Signal::Notified(Ask::new(RequestKind::Plan, title, Call::default())),
        (_, Some(command), _) => Signal::Asked(Ask::permission(Call::new(SHELL, Some(command)))),
        (_, _, Some(path)) => {
            Signal::Asked(Ask::new(RequestKind::Permission, &format!("Edit: {path}"), Call::new("", Some(path))))
        }
        _ => Signal::Asked(Ask::new(RequestKind::Permission, title, Call::default())),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TranscriptLine {
    #[serde(rename = "type")]
    kind: Text,
    timestamp: Text,
    content: Text,
    model: Text,
    tokens: Nested<Tokens>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input: Number,
}

/// The transcript does not give the size of the context. This is what Gemini CLI takes it to be for every Gemini model.
const CONTEXT_TOKENS: f64 = 1_048_576.0;

fn read_usage(tail: &str) -> Usage {
    let last =
        payload::last_lines(tail, &[r#""tokens":{"#]).find(|line: &TranscriptLine| line.tokens.input.0.is_some());
    let known = last.filter(|line| line.model.starts_with("gemini"));
    Usage {
        context: known.and_then(|line| Percent::of_tokens(line.tokens.input.0?, CONTEXT_TOKENS)),
        ..Usage::default()
    }
}

fn read_transcript(tail: &str) -> Option<Status> {
    let line: TranscriptLine = payload::last_lines(tail, &[r#""error""#, r#""Request cancelled."#])
        .find(|line: &TranscriptLine| matches!(&*line.kind, "error" | "info"))?;
    let seen = match &*line.kind {
        "error" if line.content.contains("API Error") => Seen::Failed(payload::cause(&line.content)),
        "info" if line.content.starts_with("Request cancelled.") => Seen::Idle,
        _ => return None,
    };
    Some(Status::of_transcript(seen, payload::time(&line.timestamp)?))
}
