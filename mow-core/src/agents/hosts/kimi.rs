//! Kimi Code: hooks in TOML that do not say which agent they are of, and a transcript that has the reply and tells a subagent's end apart.

use std::{collections::HashSet, path::Path, time::Duration};

use jiff::Timestamp;
use serde::Deserialize;

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Percent, Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder, Outside},
            files::{self, NameFile, NamedSession, ShownSubagents, Transcript},
            payload::{self, Payload},
            process::{ProcessLookup, Processes},
            screen::{Pattern, ScreenPatterns},
        },
        reports::{Answer, Ask, Description, Host, Reply, Report, ShownState, Signal, Status, Subagent, excerpt},
        sessions::{ALERT_HOLD, Session},
        system::{Origin, Role, System},
    },
    json::{Flag, Json, Nested, Number, Part, Text},
    time,
};

const TURN_END: &str = r#""type":"turn.ended""#;
const TURN_START: &str = r#""type":"turn.prompt""#;
const STEP_START: &str = r#""type":"step.begin""#;
const TASK_START: &str = r#""type":"task.started""#;
const TASK_END: &str = r#""type":"task.terminated""#;

/// Kimi Code does not wait for the hook of a turn's start, so a quick turn may have ended this long before that hook.
const START_LAG: Duration = Duration::from_secs(1);
/// How often a `Stop` hook looks for the turn's end in the transcript.
const STOP_TRIES: u32 = 6;

/// Kimi Code overwrites its command line, so its arguments cannot be seen.
const PROCESS: Processes = Processes {
    resume: &["--session"],
    has_launcher: false,
    ..Processes::new(ProcessLookup::Ancestor, |_| Role::Interactive)
};

/// A moon or a spinner stands above its prompt while it works.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^╭─.*(\n│.*){1,4}\n╰─╯(\n.*){1,2}\z"),
    works: Pattern::new(r"(?m)^[🌑-🌘\x{2800}-\x{28ff}].*(\n.*){0,2}\n╭─.*(\n│.*){1,4}\n╰─╯(\n.*){1,2}\z"),
    retries: Pattern::new(r"(?i)retrying.*"),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?m)↑/?↓ (select|navigate).*\n─(\n.*){0,2}\z|next\slaunch\.\n─\z"),
    asks: Pattern::new(r"Approve once|\] Other"),
    asks_to_start: Pattern::new(r"Don't trust"),
    title_asks: Pattern::none(),
    title_works: Pattern::none(),
};

pub(super) struct Kimi;

impl Adapter for Kimi {
    fn title(&self) -> &'static str {
        "Kimi Code"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".kimi-code", variable: "KIMI_CODE_HOME", in_variable: "" }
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

    fn report(&self, payload: &Payload) -> Result<Option<Report>, Problem> {
        report(payload)
    }

    fn find_transcript(&self, outside: Outside, session: &Session) -> Option<String> {
        files::known_or_found(session, |id| {
            let index = outside.sessions.settings_folder(Host::Kimi)?.join("session_index.jsonl");
            read_index(&outside.system.last_line_with(&index, id)?)
        })
    }

    fn complete(&self, outside: Outside, report: Report, session: &Session) -> Report {
        drop_subagent_stop(outside.system, report, session)
    }

    /// The transcript has just shown this stop, so its last reply is this turn's, whatever its time.
    fn complete_turn(&self, system: &dyn System, report: Report, _: &Session, transcript: &str) -> Report {
        files::with_reply(system, report, transcript, Timestamp::MIN, read_reply)
    }

    /// The session may have written much since it started a subagent, so the tail is not enough.
    fn read_subagents(&self, system: &dyn System, session: &Session, transcript: &str) -> Option<ShownSubagents> {
        let text = system.read_end(Path::new(transcript), files::MOST_TRANSCRIPT_BYTES)?;
        Some(read_background_subagents(&text, session.opened()))
    }

    fn transcript(&self) -> Option<Transcript> {
        Some(Transcript { first_time, ..Transcript::new(read_transcript) })
    }

    /// The transcript shows the end of every turn, which is news only if no hook has told of it.
    fn news_in(&self, status: Status, session: &Session) -> Option<Status> {
        // The hook of the next turn may come before the transcript has begun that turn, and its own may come after its end.
        let was_told = session.outcomes.passed().last().is_some_and(|outcome| outcome.since >= status.at);
        let is_of_this_turn = match (status.turn_id, session.turn.id) {
            (Some(ended), Some(current)) if ended == current => true,
            _ => !was_told && time::after(status.at, START_LAG) >= session.times.worked,
        };
        if !is_of_this_turn || session.has_stopped() {
            return None;
        }
        Some(Status { at: status.at.max(session.times.worked), ..status })
    }

    /// Kimi Code writes its transcript a moment late, so a failure there may be that of the turn before.
    fn hold_of_unreported_failure(&self) -> Duration {
        ALERT_HOLD
    }

    fn read_context(&self, system: &dyn System, _: &Session, transcript: &str) -> Option<Percent> {
        let settings = files::read_beside(system, transcript, "../../../../../config.toml")?;
        read_context(&files::read_beside(system, transcript, "wire.jsonl")?, &settings)
    }

    fn name_file(&self) -> Option<NameFile> {
        Some(NameFile { path: |wire| Some(wire.ancestors().nth(3)?.join("state.json")), mark: None, read: read_name })
    }
}

/// The keys that only some events have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    tool_call_id: Text,
    /// Of `TurnStarted`.
    turn_id: Number,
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
        // A question in the background returns at once, and its answer begins a turn.
        ("PreToolUse", "AskUserQuestion") => Signal::Asked(Ask {
            outlasts_turn: common.tool_input.get("background") == Some(&Json::Bool(true)),
            ..Ask::question(call())
        }),
        ("PreToolUse", _) => Signal::ToolStarted(call()),
        ("PermissionRequest", "ExitPlanMode") => Signal::Asked(Ask { id, ..Ask::plan(call()) }),
        ("PermissionRequest", _) => Signal::Asked(Ask { id, ..Ask::permission(call()) }),
        ("PermissionResult", _) if &*event.decision == "approved" => Signal::Answered { id, answer: Answer::Approved },
        ("PermissionResult", _) => Signal::Answered { id, answer: Answer::Refused },
        ("PostToolUse", _) => payload.finished(call(), false),
        ("PostToolUseFailure", _) => payload.finished(call(), true),
        ("Interrupt", _) => Signal::Interrupted(Answer::Unknown),
        ("Stop", _) => Signal::TurnEnded(Reply::default(), None),
        ("StopFailure", _) => Signal::Failed(payload::whole_cause(&event.error_message)),
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let ends_a_turn = matches!(signal, Signal::TurnEnded(..) | Signal::Failed(_));
    let is_a_wakeup = signal == Signal::Prompted && !matches!(&*event.origin_kind, "user" | "skill_activation");
    let mut report = payload.report(Host::Kimi, signal);
    report.hook.turn_id = event.turn_id.0.map(f64::to_bits);
    // Its title is the first prompt, unless the person has given one.
    report.name = None;
    // Only requests name their agent, so a subagent's calls count as the session's own.
    report.hook.subagent =
        report.hook.subagent.filter(|it| it.id != "main").map(|it| Subagent { is_apart: true, ..it });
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
    #[serde(rename = "turnId")]
    turn_id: Number,
    /// Of `task.started` and `task.terminated`.
    info: Nested<BackgroundTask>,
    /// Of `usage.record`.
    usage: Part,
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

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BackgroundTask {
    kind: Text,
    detached: Flag,
    agent_id: Text,
    subagent_type: Text,
}

impl Line {
    fn at(&self) -> Option<Timestamp> {
        time::from_epoch(self.time.0?)
    }

    fn ends_a_turn(&self) -> bool {
        let is_last_step = &*self.event.kind == "step.end" && &*self.event.finish_reason != "tool_use";
        is_last_step || &*self.kind == "turn.ended"
    }
}

/// The first line of the text may be cut, and then has no time.
fn first_time(text: &str) -> Option<Timestamp> {
    text.lines().find_map(|line| payload::read::<Line>(line).at())
}

/// Kimi Code sends `Stop` for subagents too. Ignore it unless the main transcript shows the turn ending.
/// If this ignores a real stop, a reader still finds the end of the turn in the transcript.
fn drop_subagent_stop(system: &dyn System, report: Report, session: &Session) -> Report {
    let ends_a_turn = matches!(report.signal, Signal::TurnEnded(..) | Signal::Failed(_));
    let Some(path) = report.hook.transcript.as_deref().filter(|_| ends_a_turn) else { return report };
    let shows_stop = |last: Line| {
        last.ends_a_turn() && last.at().is_some_and(|at| time::after(at, START_LAG) >= session.times.attended)
    };
    let is_own = (0..STOP_TRIES).any(|attempt| {
        if attempt > 0 {
            system.sleep(files::WRITE_LAG);
        }
        let is_missing = system.size_and_time(Path::new(path)).is_none();
        is_missing || files::search(system, path, read_last_boundary).is_some_and(shows_stop)
    });
    if is_own && !session.has_stopped() { report } else { Report { signal: Signal::FactsOnly, ..report } }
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
            ShownState::Failed(payload::whole_cause(last.error.str_at(&["message"]).unwrap_or_default()))
        }
        ("turn.ended", _) => ShownState::Idle,
        _ => return None,
    };
    Some(Status { turn_id: last.turn_id.0.map(f64::to_bits), ..Status::of_transcript(seen, last.at()?) })
}

/// Reads the subagents that have been started in the background. No hook that mow can use tells of them.
///
/// One that was started before the session was `opened` is gone, whether or not its end was written.
fn read_background_subagents(text: &str, opened: Timestamp) -> ShownSubagents {
    let mut seen = HashSet::new();
    let mut shown = ShownSubagents::default();
    for line in payload::last_lines::<Line>(text, &[TASK_START, TASK_END]) {
        let task = &line.info;
        if &*task.kind != "agent" || !task.detached.0 || !seen.insert(task.agent_id.to_string()) {
            continue;
        }
        if &*line.kind == "task.terminated" {
            shown.last_end = shown.last_end.max(line.at());
        } else if line.at() >= Some(opened) {
            shown.living.extend(payload::subagent(&task.agent_id, &task.subagent_type));
        }
    }
    shown
}

/// Returns the last line that begins or ends a turn or a step. A copy of all the turn's messages follows its last step.
fn read_last_boundary(text: &str) -> Option<Line> {
    let last = payload::last_lines::<Line>(text, &[TURN_END, TURN_START, STEP_START, r#""type":"step.end""#]).next();
    last.filter(|line| line.at().is_some())
}

/// The text of the last step.
fn read_reply(tail: &str) -> Option<(Timestamp, String)> {
    let lines = payload::last_lines::<Line>(tail, &[STEP_START, r#""type":"content.part""#]);
    let parts: Vec<_> = lines.take_while(|line| &*line.event.kind != "step.begin").collect();
    let text = parts.iter().rev().filter_map(|line| line.event.part.str_at(&["text"])).collect();
    Some((parts.first()?.at()?, text))
}

/// Its own display rounds up.
fn read_context(tail: &str, settings: &str) -> Option<Percent> {
    let usage = payload::last_lines::<Line>(tail, &[r#""type":"usage.record""#]).next()?.usage;
    let counts = ["inputOther", "inputCacheRead", "inputCacheCreation", "output"].map(|key| usage.get(key)?.to_f64());
    let used: f64 = counts.into_iter().flatten().sum();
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

/// How Kimi Code is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::{
        obstacles::{Obstacle, Settings},
        setup::{Integration, Setup},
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

    pub(super) const SETUP: Setup = Setup {
        obstacles,
        refuses_unknown_events: true,
        ..Setup::new(
            SETTINGS,
            Integration::Tables { events: EVENTS, timeout: 5 },
            // The earliest that was tried.
            "2.1.0",
        )
    };

    fn obstacles(settings: &Settings) -> Vec<Obstacle> {
        let is_known = |event: &&str| EVENTS.iter().chain(OTHER_EVENTS).any(|known| known == event);
        let config = settings.toml(&settings.in_folder(SETTINGS));
        let Some(crate::json::Json::Array(hooks)) = config.get("hooks") else { return Vec::new() };
        let events = hooks.iter().map(|hook| hook.get("event").and_then(|event| event.as_str()).unwrap_or_default());
        let caution =
            |event| format!("its settings hook the event '{event}'; if this version lacks that, no hook runs");
        events.filter(|event| !is_known(event)).map(|event| Obstacle::caution(&caution(event))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_of_the_transcript_knows_how_far_back_it_is() {
        let text = "e\":5}\n{\"type\":\"step.begin\",\"args\":{\"time\":7},\"time\":1790000000000}\n{\"time\":1790000009000}\n";
        let first_time = Kimi.transcript().unwrap().first_time;
        assert_eq!(first_time(text), Timestamp::from_second(1_790_000_000).ok());
    }
}
