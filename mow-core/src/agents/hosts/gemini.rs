//! Gemini CLI: hooks with names of its own, and a transcript that alone tells of a No or a failure.

use jiff::Timestamp;
use serde::Deserialize;

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Percent, Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder},
            children,
            files::{self, Transcript},
            payload::{self, Payload},
            process::{Launch, ProcessLookup, Processes},
            screen::{Pattern, ScreenPatterns},
            tool_use::inside,
        },
        reports::{
            Ask, Call, Change, Description, Host, Reply, Report, RequestKind, SHELL, ShownState, Signal, Status, Usage,
        },
        rules::Probe,
        sessions::Session,
        system::{Role, System},
    },
    json::{Nested, Number, Text},
};

const PROCESS: Processes = Processes::new(ProcessLookup::Ancestor, role);

/// A last line that starts with `╰` shows that a box has replaced its prompt.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^[▄─]\n[>!*].*(\n.*){0,3}\n[▀─](\n[^╰│].*){0,3}\z"),
    works: Pattern::new(r"\(esc\sto\scancel.*(\n.*){3,10}\z"),
    retries: Pattern::new(r"Trying to reach \S+|This is taking a bit longer"),
    starts: Pattern::none(),
    command_asks: Pattern::new(r"(?im)^│.*[\[(]y(es)?/no?[\])][:?]? │(\n│ │)*\n╰─╯(\n[^>✦╭].*){1,5}\n[▄─]\n"),
    dialog: Pattern::new(r"(?m)^╰─╯\z"),
    asks: Pattern::new(r"Allow once|Keep trying|loop was detected|loop detection"),
    asks_to_start: Pattern::new(r"trust the files|Trust folder|authenticate"),
    title_asks: Pattern::new(r"^✋"),
    title_works: Pattern::new(r"^[✦⏲]"),
};

pub(super) struct Gemini;

impl Adapter for Gemini {
    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".gemini", variable: "GEMINI_CLI_HOME", in_variable: ".gemini" }
    }

    #[cfg(feature = "setup")]
    fn setup(&self) -> &'static Setup {
        &setup::SETUP
    }

    fn process(&self) -> &'static Processes {
        &PROCESS
    }

    fn screen(&self) -> &'static ScreenPatterns {
        &SCREEN
    }

    /// Gemini CLI asks for the background colour every minute.
    fn polls_its_terminal(&self) -> bool {
        true
    }

    fn stops_at_a_no(&self) -> bool {
        true
    }

    fn report(&self, payload: &Payload) -> Result<Option<Report>, Problem> {
        report(payload)
    }

    // No rule is suggested, since Gemini CLI's rules match the start of a command, even those that are regular expressions.

    fn asks_without_input(&self) -> bool {
        true
    }

    fn complete_turn(&self, system: &dyn System, report: Report, session: &Session, transcript: &str) -> Report {
        let report = files::with_reply(system, report, transcript, session.times.worked, read_reply);
        files::with_usage(report, read_usage(&files::read_tail(system, transcript).unwrap_or_default()))
    }

    fn transcript(&self) -> Option<Transcript> {
        Some(Transcript::new(read_transcript).with_usage(read_usage))
    }

    fn probe(&self, system: &dyn System, session: &Session, probe: &mut Probe, now: Timestamp) {
        children::note_commands(system, session, probe, |host, child| !children::shares_terminal(host, child));
        children::note_hooks(system, session, probe, now, children::shares_terminal);
    }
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
    file_diff: Text,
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
        ("AfterAgent", _) if &*event.prompt_response == "[no response text]" => Signal::TurnEndedOrFailed,
        ("AfterAgent", _) => Signal::TurnEnded(Reply::new(&event.prompt_response), None),
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let mut report = payload.report(Host::Gemini, signal);
    if let Some((path, diff)) = event.details.file_path.get().zip(event.details.file_diff.get()) {
        report =
            report.with_description(Description::of_change(inside(payload.cwd(), path), &Change::of_patch(path, diff)));
    }
    if let Some(start) = start_of_first_id(&payload.common.transcript_path).filter(|it| !report.session.starts_with(it))
    {
        report.session = start.to_owned();
        report.hook.has_short_id = true;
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
    let path = dialog.file_path.get().or(dialog.file_name.get()).map(|path| inside(cwd, path));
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

/// The hook joins all that the model has said in the turn, such as what it was about to do.
fn read_reply(tail: &str) -> Option<(Timestamp, String)> {
    let last = payload::last_lines(tail, &[r#""gemini""#]).find(|line: &TranscriptLine| &*line.kind == "gemini")?;
    Some((payload::time(&last.timestamp)?, last.content.get()?.to_owned()))
}

/// Slash commands write errors of their own, which say nothing of the turn.
fn read_transcript(tail: &str) -> Option<Status> {
    let shown = |line: TranscriptLine| match &*line.kind {
        "error" if line.content.contains("API Error") => {
            Some((ShownState::Failed(payload::whole_cause(&line.content)), line))
        }
        "info" if line.content.starts_with("Request cancelled.") => Some((ShownState::Idle, line)),
        _ => None,
    };
    let (seen, line) = payload::last_lines(tail, &[r#""error""#, r#""Request cancelled."#]).find_map(shown)?;
    Some(Status::of_transcript(seen, payload::time(&line.timestamp)?))
}

/// How Gemini CLI is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::{
        agents::hosts::{
            obstacles::{Obstacle, Settings},
            setup::{Integration, Setup, Shell},
        },
        json::Json,
    };

    const EVENTS: &[&str] =
        &["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"];

    const SANDBOX_CURE: &str = "if it runs with a sandbox on a Mac, give mow's state folder to --include-directories";

    pub(super) const SETUP: Setup = Setup {
        shows_hook_output: true,
        names_hooks: true,
        cure_for_silence: Some(SANDBOX_CURE),
        windows_shell: Shell::PowerShell,
        obstacles,
        ..Setup::new(
            "settings.json",
            Integration::Hooks { events: EVENTS, timeout: 5000, has_comments: true },
            // From this on, hooks are on by default.
            "0.26.0",
        )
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
            if disabled.iter().filter_map(Json::as_str).any(|hook| hook == "mow" || hook.contains("mow hook")) {
                let problem = format!("hooksConfig.disabled in {} lists mow's hook", path.display());
                obstacles.push(Obstacle::new(problem, "take it out of that list"));
            }
        }
        if let Some((_, path)) = deciding(&["tools", "sandbox"]).filter(|(sandbox, _)| is_a_container(sandbox)) {
            let problem =
                format!("tools.sandbox in {} runs it in a container, where no hook reaches mow", path.display());
            obstacles.push(Obstacle::new(problem, "turn that off, or follow such a session in its own terminal"));
        }
        if !matches!(deciding(&["security", "folderTrust", "enabled"]), Some((Json::Bool(false), _))) {
            obstacles.push(Obstacle::caution(
                "folder trust is on, so it runs no hooks in an untrusted folder; trust a folder when it asks",
            ));
        }
        obstacles
    }

    /// The setting is a switch, a command, or an object with both. On a Mac, the switch means a sandbox that is no container.
    fn is_a_container(sandbox: &Json) -> bool {
        match sandbox {
            Json::Bool(is_on) => *is_on && !cfg!(target_os = "macos"),
            Json::Object(_) if sandbox.get("enabled") == Some(&Json::Bool(true)) => {
                is_a_container(sandbox.get("command").unwrap_or(&Json::Bool(true)))
            }
            _ => matches!(sandbox.as_str(), Some("docker" | "podman" | "runsc" | "lxc")),
        }
    }
}
