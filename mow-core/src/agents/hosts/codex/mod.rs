//! Codex: hooks in Claude Code's shape, and a transcript.

mod names;
mod transcript;
#[cfg(feature = "setup")]
mod trust;

use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use transcript::{names_an_approver, read_plan, read_transcript, read_usage, side_chat_of};

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder, Outside},
            children,
            files::{self, NameFile, Transcript},
            payload::Payload,
            process::{Launch, ProcessLookup, Processes, Viewers},
            screen::{Pattern, ScreenPatterns},
            tool_use::{files_of_patch, inside},
        },
        reports::{Answer, Ask, Call, Host, Reply, Report, Signal, Status},
        rules::Probe,
        sessions::Session,
        system::{Role, System},
    },
    json::Text,
    text::stable_hash,
};

const PROCESS: Processes = Processes {
    resume: &["resume"],
    viewers: Some(Viewers {
        is_viewer: |launch| role(launch) == Role::Interactive,
        are_not_alone: false,
        are_needed_for_work: false,
        attach: None,
    }),
    ..Processes::new(ProcessLookup::Ancestor, role)
};

/// Its title starts with a spinner of Braille dots while it works, also while a reply streams.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^─\n[›!].*(\n.*){0,3}\n─(\n.*){0,4}\z"),
    works: Pattern::new(r"esc\sto\sinterrupt\).*(\n.*){3,10}\z"),
    retries: Pattern::new(r"Reconnecting\.\.\. ?\d+/\d+"),
    starts: Pattern::new(r"(Booting|Starting) MCP server"),
    command_asks: Pattern::none(),
    dialog: Pattern::new(
        r"(?i)(esc\s(to\s)?(cancel|go\sback|back|skip|quit|interrupt)|enter\s(to\s)?(continue|confirm)).*(\n.*)?\z",
    ),
    asks: Pattern::new(r"Yes, proceed|tell Codex what|Implement this plan"),
    asks_to_start: Pattern::new(r"[Tt]rust|Hooks need review|Sign in with"),
    title_asks: Pattern::new(r"^\[ . \] Action Required"),
    title_works: Pattern::new(r"^[\x{2800}-\x{28ff}]"),
};

pub(super) struct Codex;

impl Adapter for Codex {
    fn title(&self) -> &'static str {
        "Codex"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".codex", variable: "CODEX_HOME", in_variable: "" }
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

    fn stops_at_a_no(&self) -> bool {
        true
    }

    /// Its subagents always run in the background.
    fn spares_subagents(&self, _: &Session) -> bool {
        true
    }

    fn carries_out_a_plan(&self, prompt: &str) -> bool {
        prompt.starts_with("Read the approved plan at ")
    }

    fn report(&self, payload: &Payload) -> Result<Option<Report>, Problem> {
        report(payload)
    }

    // No rule is suggested, since Codex's rules match the start of a command.

    /// A side chat has a session id of its own, but the client of the session that it was opened from shows it.
    fn attribute(&self, outside: Outside, report: Report) -> Option<Report> {
        let Some(path) = report.hook.transcript.as_deref().filter(|_| !outside.sessions.has(&report.id())) else {
            return Some(report);
        };
        match outside.system.first_line(Path::new(path)).and_then(|line| side_chat_of(&line)) {
            Some(session) => Some(report.of_side_chat(session)),
            None => Some(report),
        }
    }

    /// Codex runs the hook for a permission even where an approver, and not the person, will decide it.
    fn complete(&self, outside: Outside, report: Report, _: &Session) -> Report {
        let Some(path) = report.transcript_of_permission() else { return report };
        let turn_context = outside.system.last_line_with(Path::new(path), r#""turn_context""#);
        if turn_context.is_some_and(|line| names_an_approver(&line)) { report.for_approver() } else { report }
    }

    /// A turn in plan mode ends in a dialog, which only the transcript shows.
    fn complete_turn(&self, system: &dyn System, mut report: Report, _: &Session, transcript: &str) -> Report {
        let tail = files::read_tail(system, transcript).unwrap_or_default();
        if let Some((ask, description)) = read_plan(&tail) {
            report.hook.closing_request = Some(ask);
            if let Some(description) = description {
                report = report.with_description(description);
            }
        }
        files::with_usage(report, read_usage(&tail))
    }

    fn transcript(&self) -> Option<Transcript> {
        Some(Transcript::new(read_transcript).with_usage(read_usage))
    }

    /// Codex begins a turn in its transcript before it runs the prompt's hook.
    fn status_before_turn(&self, tail: &str) -> Option<Status> {
        let start = tail.rfind(r#""task_started""#)?;
        read_transcript(&tail[..tail[..start].rfind('\n')?])
    }

    fn probe(&self, system: &dyn System, session: &Session, probe: &mut Probe, _: Timestamp) {
        // A daemon's children belong to many sessions, and only a command has this variable.
        children::note_commands(system, session, probe, |_, child| {
            system.variable(child.pid, "CODEX_THREAD_ID").is_some_and(|thread| session.has_thread(&thread))
        });
    }

    fn name_file(&self) -> Option<NameFile> {
        Some(names::NAME_FILE)
    }
}

/// Terminal clients reach their daemon through a socket. An editor runs a server of its own, on a pipe.
fn role(launch: &Launch) -> Role {
    let is_on_a_socket = launch.arguments.iter().any(|word| word.contains("unix:") || word.contains("daemon"));
    if launch.has(&["app-server", "mcp-server"]) {
        if is_on_a_socket { Role::Daemon } else { Role::Server }
    } else if launch.has(&["exec"]) || launch.starts_with(&["e", "review"]) {
        Role::Headless
    } else {
        Role::Interactive
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stop {
    last_assistant_message: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AfterTool {
    tool_response: Text,
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let call = || call(payload);
    let signal = match (payload.event()?, &*payload.common.tool_name) {
        ("SessionStart", _) if &*payload.common.source == "compact" => return Ok(None),
        ("SessionStart", _) => Signal::Opened,
        ("UserPromptSubmit", _) => Signal::Prompted,
        ("PreToolUse", "request_user_input") => Signal::Asked(Ask::question(call())),
        ("PreToolUse", "request_user_input_async") => {
            Signal::Asked(Ask { outlasts_turn: true, ..Ask::question(call()) })
        }
        ("PreToolUse", _) => Signal::ToolStarted(call()),
        ("PermissionRequest", _) => Signal::Asked(Ask::permission(call())),
        ("PostToolUse", _) => payload.finished(call(), false),
        ("Stop", _) => Signal::TurnEnded(Reply::new(&payload.read::<Stop>().last_assistant_message), None),
        // No and Esc look the same.
        ("Interrupt", _) => Signal::Interrupted(Answer::Refused),
        ("SubagentStart", _) if payload.is_subagents() => Signal::SubagentStarted,
        ("SubagentStop", _) if payload.is_subagents() => Signal::SubagentEnded,
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let mut report = payload.report(Host::Codex, signal);
    // Codex gives a reason only for a command that its sandbox would stop.
    if let Signal::Asked(ask) = &mut report.signal {
        ask.purpose.leaves_sandbox = ask.purpose.why.is_some();
    }
    // A patch that does not apply ends like any other call.
    let has_failed = |response: Text| response.starts_with("Exit code: ") && !response.starts_with("Exit code: 0");
    report.hook.work.take_if(|_| has_failed(payload.read::<AfterTool>().tool_response));
    // A review runs in a thread of its own, but only the session's transcript tells of its end.
    report
        .hook
        .transcript
        .take_if(|path| report.signal == Signal::Prompted && !path.contains(&*payload.common.session_id));
    Ok(Some(report))
}

/// A patch is known by its files.
fn call(payload: &Payload) -> Call {
    if &*payload.common.tool_name != "apply_patch" {
        return payload.call();
    }
    let patch = payload.common.tool_input.str_at(&["command"]).unwrap_or_default();
    let files: Vec<_> = files_of_patch(patch).map(|path| inside(payload.cwd(), path)).collect();
    let call = Call::new("Edit", Some(&files.join(", "))).with_id(payload.common.tool_use_id.get());
    Call { content_hash: Some(stable_hash(patch.as_bytes())), ..call }
}

/// How Codex is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::setup::{Integration, Setup};

    const EVENTS: &[&str] = &[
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
    ];

    pub(super) const SETUP: Setup = Setup {
        obstacles: |settings| super::trust::obstacles(settings, EVENTS),
        ..Setup::new(
            "hooks.json",
            Integration::Hooks { events: EVENTS, timeout: 3, has_comments: false },
            // This brought the event `PermissionRequest`.
            "0.122.0",
        )
    };
}
