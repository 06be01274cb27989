//! Kimi Code: hooks in TOML that do not say which agent they are of, and a transcript that has the reply and tells a subagent's end apart.

use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    Percent, Problem,
    hosts::{
        adapter::{Adapter, Folder, Integration, ProcessLookup, Processes, Setup},
        obstacles::{Obstacle, Settings},
        payload::{self, Payload},
        sources::{ContextFiles, NameFile, NamedSession, OtherSources, TranscriptIndex},
        tables,
    },
    json::{Flag, Json, Nested, Number, Part, Text},
    reports::{Answer, Ask, Description, Host, Reply, Report, ShownState, Signal, Status, Subagent, excerpt},
    system::{Origin, Role},
    time,
};

const SETTINGS: &str = "config.toml";
/// `SubagentStart` is left out. If a subagent's request fails while that hook runs, Kimi Code exits.
const EVENTS: &[&str] = &[
    "SessionStart",
    "TurnStarted",
    "PreToolUse",
    "PermissionRequest",
    "PermissionResult",
    "PostToolUse",
    "PostToolUseFailure",
    "Interrupt",
    "Stop",
    "StopFailure",
    "SessionEnd",
];
/// The other events that the oldest version has.
const OTHER_EVENTS: &[&str] = &[
    "UserPromptSubmit",
    "UserPromptQueued",
    "SessionHeartbeat",
    "SubagentStart",
    "SubagentStop",
    "TaskStarted",
    "PreCompact",
    "PostCompact",
    "Notification",
];
const TURN_END: &str = r#""type":"turn.ended""#;
const TURN_START: &str = r#""type":"turn.prompt""#;
const STEP_START: &str = r#""type":"step.begin""#;

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Kimi Code",
    setup: Setup {
        obstacles,
        refuses_unknown_events: true,
        ..Setup::new(
            Folder { in_home: ".kimi-code", variable: "KIMI_CODE_HOME", in_variable: "" },
            SETTINGS,
            Integration::Tables { events: EVENTS, timeout: 5 },
            "Restart Kimi Code",
            // The earliest that was tried.
            "2.1.0",
        )
    },
    report,
    // It overwrites its command line, so its arguments cannot be seen.
    process: Processes {
        resume: &["--session"],
        has_launcher: false,
        ..Processes::new(ProcessLookup::Ancestor, |_| Role::Interactive)
    },
    other_sources: OtherSources {
        transcript: Some(read_transcript),
        transcript_index: Some(TranscriptIndex { file: "session_index.jsonl", read: read_index }),
        reply: Some(read_reply),
        own_stop: Some(read_stop),
        context: Some(ContextFiles { paths: ["wire.jsonl", "../../../../../config.toml"], read: read_context }),
        name: Some(NameFile {
            path: |wire| Some(wire.ancestors().nth(3)?.join("state.json")),
            mark: None,
            read: read_name,
        }),
        ..OtherSources::NONE
    },
    exact_rule: None,
};

fn obstacles(settings: &Settings) -> Vec<Obstacle> {
    let is_known = |event: &String| EVENTS.iter().chain(OTHER_EVENTS).any(|known| known == event);
    let events = tables::values(&settings.text(&settings.in_folder(SETTINGS)), "event");
    let caution = |event| format!("its settings hook the event '{event}'; if this version lacks that, no hook runs");
    events.into_iter().filter(|event| !is_known(event)).map(|event| Obstacle::caution(&caution(event))).collect()
}

/// The keys that only some events have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    tool_call_id: Text,
    /// Of `TurnStarted`.
    origin_kind: Text,
    origin_name: Text,
    /// Of a request and its answer.
    id: Text,
    decision: Text,
    display: Part,
    error_message: Text,
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let (event, common): (Event, _) = (payload.read(), &payload.common);
    let call = || payload.call().with_id(event.tool_call_id.get());
    let id = event.id.get().map(excerpt::id);
    let signal = match (payload.event()?, &*common.tool_name) {
        ("SessionStart", _) => Signal::Opened,
        ("TurnStarted", _) if &*event.origin_name == "subagent" => return Ok(None),
        ("TurnStarted", _) => Signal::Prompted,
        ("PreToolUse", "AskUserQuestion") => Signal::Asked(Ask::question(call())),
        ("PreToolUse", _) => Signal::ToolStarted(call()),
        ("PermissionRequest", "ExitPlanMode") => Signal::Asked(Ask { id, ..Ask::plan(call()) }),
        ("PermissionRequest", _) => Signal::Asked(Ask { id, ..Ask::permission(call()) }),
        ("PermissionResult", _) if &*event.decision == "approved" => Signal::Answered { id, answer: Answer::Approved },
        ("PermissionResult", _) => Signal::Answered { id, answer: Answer::Refused },
        ("PostToolUse", _) => payload.finished(call(), false),
        ("PostToolUseFailure", _) => payload.finished(call(), true),
        ("Interrupt", _) => Signal::Interrupted(Answer::Unknown),
        ("Stop", _) => Signal::TurnEnded(Reply::default(), None),
        ("StopFailure", _) => Signal::Failed(payload::cause(&event.error_message)),
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let ends_a_turn = matches!(signal, Signal::TurnEnded(..) | Signal::Failed(_));
    let is_a_wakeup = signal == Signal::Prompted && !matches!(&*event.origin_kind, "user" | "skill_activation");
    let mut report = payload.report(Host::Kimi, signal);
    // Its title is the first prompt, unless the person has given one.
    report.name = None;
    // Only requests name their agent, so a subagent's calls count as the session's own.
    report.subagent = report.subagent.filter(|it| it.id != "main").map(|it| Subagent { is_apart: true, ..it });
    if let Some(plan) = event.display.str_at(&["plan"]).filter(|_| matches!(report.signal, Signal::Asked(_))) {
        report = report.with_description(Description::of_plan(plan));
    }
    // Only a run with `-p` still has no title when its turn ends.
    if ends_a_turn && common.session_title.get().is_none() {
        report = report.with_origin(Origin { role: Role::Headless, ..Origin::default() });
    }
    Ok(Some(if is_a_wakeup { report.into_wakeup() } else { report }))
}

/// A line of the transcript, which holds the session's own agent alone.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    #[serde(rename = "type")]
    kind: Text,
    time: Number,
    reason: Text,
    error: Part,
    event: Nested<LoopEvent>,
    tokens: Number,
    #[serde(rename = "modelAlias")]
    model_alias: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LoopEvent {
    #[serde(rename = "type")]
    kind: Text,
    finish_reason: Text,
    part: Part,
}

impl Line {
    fn at(&self) -> Option<Timestamp> {
        time::from_epoch(self.time.0?)
    }
}

fn read_index(line: &str) -> Option<String> {
    Some(format!("{}/agents/main/wire.jsonl", Json::parse(line).ok()?.str_at(&["sessionDir"])?))
}

/// The end of a turn, in case its hook was taken for a subagent's.
fn read_transcript(tail: &str) -> Option<Status> {
    let last = payload::last_lines::<Line>(tail, &[TURN_END, TURN_START, STEP_START]).next()?;
    let seen = match (&*last.kind, &*last.reason) {
        ("turn.ended", "completed") => ShownState::Finished(read_reply(tail).map(|it| it.1).unwrap_or_default()),
        ("turn.ended", "failed") => {
            ShownState::Failed(payload::cause(last.error.str_at(&["message"]).unwrap_or_default()))
        }
        ("turn.ended", _) => ShownState::Idle,
        _ => return None,
    };
    Some(Status::of_transcript(seen, last.at()?))
}

fn read_stop(tail: &str) -> Option<Timestamp> {
    let last = payload::last_lines::<Line>(tail, &[TURN_END, TURN_START, STEP_START, r#""type":"step.end""#]).next()?;
    let is_last_step = &*last.event.kind == "step.end" && &*last.event.finish_reason != "tool_use";
    last.at().filter(|_| is_last_step || &*last.kind == "turn.ended")
}

/// The text of the last step.
fn read_reply(tail: &str) -> Option<(Timestamp, String)> {
    let lines = payload::last_lines::<Line>(tail, &[STEP_START, r#""type":"content.part""#]);
    let parts: Vec<_> = lines.take_while(|line| &*line.event.kind != "step.begin").collect();
    let text = parts.iter().rev().filter_map(|line| line.event.part.str_at(&["text"])).collect();
    Some((parts.first()?.at()?, text))
}

/// Its own display rounds up.
fn read_context([tail, settings]: [&str; 2], _: &str) -> Option<Percent> {
    let used = payload::last_lines::<Line>(tail, &[r#""type":"token_counting."#]).find_map(|line| line.tokens.0)?;
    let request = payload::last_lines::<Line>(tail, &[r#""type":"llm.request""#]).next()?;
    let settings: toml_edit::DocumentMut = settings.parse().ok()?;
    let most = settings.get("models")?.get(&*request.model_alias)?.get("max_context_size")?.as_integer()?;
    (most > 0).then(|| Percent::clamped((100.0 * used / most as f64).ceil()))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SessionState {
    title: Text,
    is_custom_title: Flag,
}

fn read_name(text: &str, _: &NamedSession) -> Option<String> {
    let state: SessionState = payload::read(text);
    state.is_custom_title.0.then(|| state.title.to_string())
}
