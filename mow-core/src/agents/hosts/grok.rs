//! Grok Build: hooks in Claude Code's shape, whose requests name no call, and files that alone tell of a Yes and an early Ctrl-C.

use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Percent, Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder, Outside},
            files::{self, NameFile, NamedSession, Transcript},
            payload::{self, Payload},
            process::{Launch, ProcessLookup, Processes},
            screen::{Pattern, ScreenPatterns},
            tool_use::ToolUse,
        },
        reports::{
            Answer, Ask, Background, Call, HookFacts, Host, Reply, Report, RequestKind, Schedule, ShownState, Signal,
            Status, excerpt,
        },
        rules::Probe,
        sessions::Session,
        system::{Role, System},
    },
    json::{Json, List, Nested, Number, Part, Text},
    text::stable_hash,
};

/// The file beside a session's updates that is written as things happen. It is mow's transcript of the session.
const EVENTS_FILE: &str = "events.jsonl";
/// The log of all sessions, from the folder of one.
const LOG: &str = "../../../logs/unified.jsonl";
/// A permission that was decided sooner than this opened no dialog.
const WITHOUT_DIALOG_MS: f64 = 100.0;

const PROCESS: Processes = Processes::new(ProcessLookup::Ancestor, role);

/// Its title names a permission, and else starts with a spinner of Braille dots while it works.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^╭─.*(\n│.*){1,4}\n╰─.*╯(\n.*){0,2}\z"),
    works: Pattern::new(r"\[stop\]\n╭─|Ctrl\+c:cancel.*\z"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?m)^┃.*\n.*(:select|:next|:nav|:submit|Esc:|:scrollback).*\z|(?i)do you trust"),
    asks: Pattern::new(r"No, reject"),
    asks_to_start: Pattern::new(r"[Tt]rust"),
    title_asks: Pattern::new(r"^⚠ Action Required"),
    title_works: Pattern::new(r"^[\x{2800}-\x{28ff}]"),
};

pub(super) struct Grok;

impl Adapter for Grok {
    fn title(&self) -> &'static str {
        "Grok Build"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".grok", variable: "GROK_HOME", in_variable: "" }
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

    /// A subagent in the foreground keeps its call open, and is stopped with that.
    fn spares_subagents(&self, session: &Session) -> bool {
        !session.requests.running.iter().any(|running| running.call.tool == "spawn_subagent")
    }

    fn report(&self, payload: &Payload) -> Result<Option<Report>, Problem> {
        report(payload)
    }

    fn asks_without_input(&self) -> bool {
        true
    }

    /// Grok Build's subagents report under session ids of their own. Each report goes to the session that started the subagent.
    fn attribute(&self, outside: Outside, report: Report) -> Option<Report> {
        let Some(subagent) = report.hook.subagent.as_ref().filter(|subagent| subagent.id == report.host_id()) else {
            return Some(report);
        };
        let mut sessions = outside.sessions.all();
        sessions.retain(|session| session.host() == Host::Grok);
        let lists_it = |session: &&Session| session.subagents.listed.iter().any(|listed| listed.id == subagent.id);
        // The subagent's first hook may overtake the hook that tells of its start.
        let in_its_process =
            || sessions.iter().filter(|it| it.process() == report.process()).max_by_key(|it| it.times.worked);
        let parent = sessions.iter().find(lists_it).or_else(in_its_process)?;
        Some(report.of_session(parent.identity.native_id()))
    }

    /// A request names neither its call nor its agent, so it is taken to be about the call that started last.
    fn complete(&self, _: Outside, mut report: Report, session: &Session) -> Report {
        // A subagent that has only just been started is missing from the turn's own list. The one that runs a loop is not waited for.
        if let Signal::TurnEnded(_, Some(background)) = &mut report.signal
            && background.schedule.is_none()
        {
            background.subagents.clone_from(&session.subagents.listed);
        }
        // Nobody waits for a subagent that starts after such a turn. It is a later run of the loop, or the first with a late hook.
        let runs_a_loop = report.signal == Signal::SubagentStarted
            && session.turn.finished().is_some()
            && session.turn.schedule().is_some();
        if let Some(subagent) = report.hook.subagent.as_mut().filter(|_| runs_a_loop) {
            subagent.is_apart = true;
        }
        let latest = session.requests.running.iter().rfind(|running| !running.was_asked);
        if let (Signal::Asked(ask), Some(running)) = (&mut report.signal, latest)
            && ask.call == Call::default()
        {
            let call = running.call.clone();
            *ask = if ask.is_permission() { Ask::permission(call) } else { Ask { call, ..ask.clone() } };
            let others = session.requests.running.iter().filter(|other| !other.was_asked && other.call != running.call);
            let others: Vec<_> =
                others.filter(|other| other.call.tool != "spawn_subagent").map(|other| other.call.describe()).collect();
            if ask.is_permission() && !others.is_empty() {
                ask.detail = excerpt::request(&format!("Probably {}, or else {}", ask.detail, others.join(", or ")));
            }
            report.hook.subagent.clone_from(&running.by);
        }
        report
    }

    fn transcript(&self) -> Option<Transcript> {
        Some(Transcript { first_time, ..Transcript::new(read_events) })
    }

    fn read_activity(&self, system: &dyn System, session: &Session) -> Option<Status> {
        files::read_rest(system, session, LOG, read_cancel)
    }

    /// The tokens come from the log, since those in `signals.json` are a turn behind.
    fn read_context(&self, system: &dyn System, session: &Session, transcript: &str) -> Option<Percent> {
        let signals = files::read_beside(system, transcript, "signals.json")?;
        read_context(&files::read_beside(system, transcript, LOG)?, &signals, session.identity.native_id())
    }

    /// Only a subagent's own events file shows that the person has answered that subagent.
    fn probe(&self, system: &dyn System, session: &Session, probe: &mut Probe, _: Timestamp) {
        let asking = session.requests.open.iter().filter_map(|open| open.by.as_ref());
        probe.subagent_answers = asking
            .filter_map(|subagent| Some((subagent.id.clone(), last_answer_to(system, session, &subagent.id)?)))
            .collect();
    }

    fn name_file(&self) -> Option<NameFile> {
        Some(NameFile { path: |events| Some(events.with_file_name("summary.json")), mark: None, read: read_name })
    }
}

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
    prompt_id: Text,
    background_tasks: List<Task>,
    session_crons: List<Cron>,
    last_assistant_message: Text,
    error: Text,
    error_details: Text,
    subagent_id: Text,
    /// Each event of a subagent has this.
    subagent_type: Text,
    tool_result: Nested<ToolResult>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Task {
    id: Text,
    #[serde(rename = "type")]
    kind: Text,
    agent_type: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cron {
    prompt: Text,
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
        ("Stop", _) => Signal::TurnEnded(Reply::new(&event.last_assistant_message), background(&event)),
        ("StopCancelled", _) if matches!(&*event.reason, "max_turns" | "no_progress") => {
            Signal::Failed(format!("Grok Build stopped the turn: {}", event.reason.replace('_', " ")))
        }
        ("StopCancelled", _) if event.reason.starts_with("permission") => Signal::Interrupted(Answer::Refused),
        ("StopCancelled", _) => Signal::Interrupted(Answer::Unknown),
        ("StopFailure", _) => {
            let words = event.error_details.get().or(event.last_assistant_message.get());
            Signal::Failed(payload::whole_cause(words.unwrap_or(&event.error)))
        }
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let mut report = payload.report(Host::Grok, signal);
    report.hook.turn_id = event.prompt_id.get().map(|id| stable_hash(id.as_bytes()));
    report.hook.has_history |= &*common.source == "load";
    if event.subagent_type.get().is_some() {
        let id = if event.subagent_id.get().is_some() { &event.subagent_id } else { &common.session_id };
        let subagent = payload::subagent(id, &event.subagent_type);
        let hook = HookFacts { subagent, transcript: None, has_history: false, ..report.hook };
        return Ok(Some(Report { prompt: None, cwd: None, hook, ..report }));
    }
    let events = report.hook.transcript.take().map(|updates| Path::new(&updates).with_file_name(EVENTS_FILE));
    report.hook.transcript = events.and_then(|path| path.to_str().map(str::to_owned));
    if common.prompt.starts_with("<system-reminder>") {
        report = report.into_wakeup();
    }
    Ok(Some(with_todos(report, payload)))
}

/// Returns what outlasts the turn. The subagent that runs a loop's prompt is not listed, and its result wakes the session.
fn background(event: &Event) -> Option<Background> {
    let mut background = Background::default();
    for task in event.background_tasks.0.as_ref()? {
        match &*task.kind {
            "shell" => background.shells.push(excerpt::id(&task.id)),
            "monitor" => background.schedule = Some(Schedule::default()),
            _ => background.subagents.extend(payload::subagent(&task.id, &task.agent_type)),
        }
    }
    for cron in event.session_crons.iter() {
        background.schedule.get_or_insert_default().add_job(&cron.prompt, None);
    }
    Some(background)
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

/// The first line of the text may be cut, and then has no time.
fn first_time(text: &str) -> Option<Timestamp> {
    text.lines().find_map(|line| payload::time(&payload::read::<Line>(line).ts))
}

/// Returns when the person last answered the subagent with this id, whose folder is beside that of its session.
fn last_answer_to(system: &dyn System, session: &Session, id: &str) -> Option<Timestamp> {
    if id.contains(['/', '\\']) {
        return None;
    }
    let path = Path::new(session.client.transcript()?).parent()?.with_file_name(id).join(EVENTS_FILE);
    Some(read_events(&files::read_tail(system, path.to_str()?)?)?.at)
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

fn read_context(log: &str, signals: &str, session: &str) -> Option<Percent> {
    let number = |object: &Json, key| object.text(key)?.parse::<f64>().ok();
    let call = logged(log, session, "shell.turn.inference_done")?.ctx;
    let used = number(&call, "prompt_tokens")? + number(&call, "completion_tokens")?;
    Percent::of_tokens(used, number(&Json::parse(signals).ok()?, "contextWindowTokens")?)
}

fn read_name(summary: &str, _: &NamedSession) -> Option<String> {
    let summary = Json::parse(summary).ok()?;
    summary.text("generated_title").filter(|_| summary.get("title_is_manual") == Some(&Json::Bool(true)))
}

/// How Grok Build is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::{
        obstacles::{Obstacle, Settings},
        setup::{Integration, Setup},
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

    const SANDBOX_CURE: &str =
        "if it runs with a sandbox, use a profile in its sandbox.toml that has mow's state folder under read_write";

    pub(super) const SETUP: Setup = Setup {
        obstacles,
        cure_for_silence: Some(SANDBOX_CURE),
        ..Setup::new(
            "hooks/mow.json",
            Integration::Hooks { events: EVENTS, timeout: 5, has_comments: false },
            // The earliest that was tried.
            "1.0.41",
        )
    };

    /// These built-in profiles let a hook write only to the project, to Grok Build's own folder and to temporary ones.
    fn obstacles(settings: &Settings) -> Vec<Obstacle> {
        let path = settings.in_folder("config.toml");
        let config = settings.toml(&path);
        match config.str_at(&["sandbox", "profile"]) {
            Some(profile @ ("workspace" | "read-only" | "strict")) => {
                let problem = format!("sandbox.profile is {profile} in {}, so no hook can report", path.display());
                vec![Obstacle::new(problem, SANDBOX_CURE)]
            }
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_of_the_events_knows_how_far_back_it_is() {
        let text = "ype\":\"cut\"}\n{\"ts\":\"2026-02-20T10:00:00.000Z\"}\n{\"ts\":\"2026-02-20T10:05:00.000Z\"}\n";
        let first_time = Grok.transcript().unwrap().first_time;
        assert_eq!(first_time(text), "2026-02-20T10:00:00Z".parse().ok());
    }
}
