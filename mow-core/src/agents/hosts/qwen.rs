//! Qwen Code: hooks in Claude Code's shape, in another order. It asks first, and announces a call only once that is allowed.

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
            files::{NameFile, NamedSession},
            payload::{self, Payload},
            process::{Launch, ProcessLookup, Processes},
            screen::{Pattern, ScreenPatterns},
        },
        reports::{Answer, Ask, Call, Host, Reply, Report, RequestKind, Signal},
        rules::Probe,
        sessions::Session,
        system::{Role, System},
    },
    json::{Flag, List, Number, Part, Text},
};

const PROCESS: Processes = Processes::new(ProcessLookup::Ancestor, role);

/// Its title starts with one mark while it works, and with another while it asks.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^─\n[>!*].*(\n.*){0,3}\n─(\n[^╰│].*){0,3}\z"),
    works: Pattern::new(r"esc\sto\scancel\)\n─\n|Enter to steer.*\z"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?m)Waiting for user confirmation.*\z|^╰─╯\z"),
    asks: Pattern::new(r"Waiting for user confirmation"),
    asks_to_start: Pattern::new(r"trust"),
    title_asks: Pattern::new(r"^✳"),
    title_works: Pattern::new(r"^◐"),
};

pub(super) struct Qwen;

impl Adapter for Qwen {
    fn title(&self) -> &'static str {
        "Qwen Code"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".qwen", variable: "QWEN_HOME", in_variable: "" }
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

    /// Qwen Code is a fork of Gemini CLI, which asks for the background colour every minute.
    fn polls_its_terminal(&self) -> bool {
        true
    }

    fn report(&self, payload: &Payload) -> Result<Option<Report>, Problem> {
        report(payload)
    }

    /// Qwen Code gives this variable to its hooks, and not to the model's commands.
    fn probe(&self, system: &dyn System, session: &Session, probe: &mut Probe, now: Timestamp) {
        children::note_hooks(system, session, probe, now, |_, child| {
            system.variable(child.pid, "QWEN_PROJECT_DIR").is_some()
        });
    }

    fn name_file(&self) -> Option<NameFile> {
        Some(NameFile { path: |transcript| Some(transcript.to_owned()), mark: Some(TITLE_MARK), read: read_name })
    }
}

const TITLE_MARK: &str = r#""subtype":"custom_title""#;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TranscriptLine {
    system_payload: Part,
}

fn read_name(tail: &str, _: &NamedSession) -> Option<String> {
    let title = payload::last_lines::<TranscriptLine>(tail, &[TITLE_MARK]).next()?.system_payload;
    title.text("customTitle").filter(|_| title.str_at(&["titleSource"]) != Some("auto"))
}

fn role(launch: &Launch) -> Role {
    if launch.has(&["--acp", "--experimental-acp"]) {
        Role::Server
    } else if launch.has(&["--input-format", "-i", "--prompt-interactive"]) {
        Role::Interactive
    } else if launch.has(&["-p", "--prompt"]) || has_a_bare_prompt(launch.arguments) || (launch.is_piped)() {
        Role::Headless
    } else {
        Role::Interactive
    }
}

/// Whether an argument belongs to no option. One that is not known may take any number of values.
fn has_a_bare_prompt(arguments: &[String]) -> bool {
    let mut values_to_come = 0;
    for argument in arguments {
        values_to_come = match argument.as_str() {
            "-y" | "--yolo" | "-d" | "--debug" | "-c" | "--continue" | "--" => 0,
            "-m" | "--model" | "-o" | "--output-format" | "-r" | "--resume" | "--approval-mode" | "--auth-type" => 1,
            option if option.starts_with('-') => usize::MAX,
            _ if values_to_come == 0 => return true,
            _ => values_to_come - 1,
        };
    }
    false
}

/// The keys that only some events have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    /// Of `Stop` and `StopFailure`.
    last_assistant_message: Text,
    error: Text,
    /// Of `Stop`, from 0 to 1.
    context_usage: Number,
    /// Of `PostToolUseFailure`.
    is_interrupt: Flag,
    /// Of `PostToolBatch`.
    tool_calls: List<BatchedCall>,
    /// Of `Notification`.
    notification_type: Text,
    message: Text,
    /// Of `SessionEnd`.
    reason: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BatchedCall {
    tool_name: Text,
    tool_input: Part,
    status: Text,
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let event: Event = payload.read();
    let signal = match (payload.event()?, &*payload.common.tool_name) {
        ("SessionStart", _) if &*payload.common.source == "compact" => Signal::Compacted,
        ("SessionStart", _) => Signal::Opened,
        // It sends an empty prompt each time that the model goes on after a tool.
        ("UserPromptSubmit", _) if payload.common.prompt.trim().is_empty() => Signal::Working,
        ("UserPromptSubmit", _) => Signal::Prompted,
        ("PermissionRequest", "ask_user_question") => Signal::Asked(Ask::question(payload.call())),
        ("PermissionRequest", "exit_plan_mode") => Signal::Asked(Ask::plan(payload.call())),
        ("PermissionRequest", _) => Signal::Asked(Ask::permission(payload.call())),
        ("PreToolUse", _) => Signal::ToolAllowed(payload.call()),
        ("PostToolUse", _) => payload.finished(payload.call(), false),
        ("PostToolUseFailure", _) => payload.finished(payload.call(), !event.is_interrupt.0),
        ("PostToolBatch", _) => end_of_batch(&event, payload),
        ("Notification", _) => match &*event.notification_type {
            "idle_prompt" => Signal::Reminded,
            "permission_prompt" => Signal::Notified(Ask::new(RequestKind::Permission, &event.message, Call::default())),
            _ => return Ok(None),
        },
        ("SubagentStart", _) if payload.is_subagents() => Signal::SubagentStarted,
        ("SubagentStop", _) if payload.is_subagents() => Signal::SubagentEnded,
        ("Stop", _) => Signal::TurnEnded(Reply::new(&event.last_assistant_message), None),
        ("StopFailure", _) => {
            Signal::Failed(payload::whole_cause(event.last_assistant_message.get().unwrap_or(&event.error)))
        }
        ("SessionEnd", _) if matches!(&*event.reason, "clear" | "logout") => Signal::Closed,
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let context = event.context_usage.0.map(|share| Percent::clamped((share * 100.0).round()));
    Ok(Some(payload.report(Host::Qwen, signal).with_usage(context, None)))
}

/// The turn goes on unless the person has cancelled every call.
fn end_of_batch(event: &Event, payload: &Payload) -> Signal {
    let calls: Vec<_> = event.tool_calls.iter().collect();
    if !calls.is_empty() && !payload.is_subagents() && calls.iter().all(|call| &*call.status == "cancelled") {
        return Signal::Interrupted(Answer::Refused);
    }
    Signal::CallsOver(
        calls.iter().map(|call| payload::tool_call(&call.tool_name, &call.tool_input, payload.cwd())).collect(),
    )
}

/// How Qwen Code is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::{
        obstacles::{Obstacle, Settings},
        setup::{Integration, Setup},
    };

    const EVENTS: &[&str] = &[
        "SessionStart",
        "UserPromptSubmit",
        "PermissionRequest",
        "Notification",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "PostToolBatch",
        "SubagentStart",
        "SubagentStop",
        "Stop",
        "StopFailure",
        "SessionEnd",
    ];

    pub(super) const SETUP: Setup = Setup {
        obstacles,
        ..Setup::new(
            "settings.json",
            // Its versions differ in whether that is seconds or milliseconds, and all read a figure this large as the latter.
            Integration::Hooks { events: EVENTS, timeout: 5000, has_comments: true },
            // The earliest that was tried.
            "0.24.4",
        )
    };

    fn obstacles(settings: &Settings) -> Vec<Obstacle> {
        settings.disable_all_hooks(&[".qwen/settings.json"], &["settings.json"])
    }
}
