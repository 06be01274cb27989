//! Codex: hooks in Claude Code's shape, and the title of its pane.

mod names;
mod transcript;
mod trust;

use serde::Deserialize;
use transcript::{names_an_approver, read_plan, read_transcript, read_usage, side_chat_of};

use crate::{
    Problem,
    hosts::{
        adapter::{Adapter, Folder, Integration, Launch, ProcessLookup, Processes, Setup, Viewers},
        payload::Payload,
        sources::{Approver, OtherSources, Title},
        tool_use::{files_of_patch, inside},
    },
    json::Text,
    reports::{Answer, Ask, Call, Host, Reply, Report, Signal, TitleSign},
    system::Role,
    text::stable_hash,
};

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

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Codex",
    setup: Setup {
        obstacles: |settings| trust::obstacles(settings, EVENTS),
        ..Setup::new(
            Folder { in_home: ".codex", variable: "CODEX_HOME", in_variable: "" },
            "hooks.json",
            Integration::Hooks { events: EVENTS, timeout: 3, has_comments: false },
            "Restart Codex, and trust the new hooks when it asks; until then they do not run",
            // This brought the event `PermissionRequest`.
            "0.122.0",
        )
    },
    report,
    process: Processes {
        resume: &["resume"],
        viewers: Some(Viewers {
            is_viewer: |launch| role(launch) == Role::Interactive,
            are_not_alone: false,
            attach: None,
        }),
        ..Processes::new(ProcessLookup::Ancestor, role)
    },
    other_sources: OtherSources {
        transcript: Some(read_transcript),
        usage: Some(read_usage),
        turn_start: Some(r#""task_started""#),
        closing_request: Some(read_plan),
        side_chat_of: Some(side_chat_of),
        title: Some(Title { tools: "mcp__", read: read_title }),
        approver: Some(Approver { mark: r#""turn_context""#, decides: names_an_approver }),
        yes_by_children: true,
        session_variable: Some("CODEX_THREAD_ID"),
        name: Some(names::NAME_FILE),
        ..OtherSources::NONE
    },
    // Its rules match the start of a command.
    exact_rule: None,
};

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
    // A patch that does not apply ends like any other call.
    let has_failed = |response: Text| response.starts_with("Exit code: ") && !response.starts_with("Exit code: 0");
    report.work.take_if(|_| has_failed(payload.read::<AfterTool>().tool_response));
    // A review runs in a thread of its own, but only the session's transcript tells of its end.
    report.transcript.take_if(|path| report.signal == Signal::Prompted && !path.contains(&*payload.common.session_id));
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

/// The title starts with a spinner of Braille dots while Codex works.
fn read_title(title: &str) -> Option<TitleSign> {
    if title.contains("Action Required") {
        return Some(TitleSign::Asks);
    }
    title.contains(|c| ('\u{2800}'..='\u{28ff}').contains(&c)).then_some(TitleSign::Works)
}
