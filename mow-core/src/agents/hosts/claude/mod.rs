//! Claude Code's hooks. Its transcript, status line, status files, teams and background jobs each have a module below.

mod handover;
mod jobs;
mod launches;
mod lost_hooks;
mod status_file;
mod status_line;
mod teams;
mod transcript;

use serde::Deserialize;
pub use status_line::StatusLine;
use transcript::{is_a_usage_limit, read_transcript, transcript_path};

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder, Outside},
            children,
            files::{StatusFiles, Transcript},
            payload::{self, Payload},
            process::{Launch, ProcessLookup, Processes, Viewers},
            screen::{Pattern, ScreenPatterns},
            tool_use::fields_of_form,
        },
        reports::{
            Answer, Ask, Background, Call, Description, Host, OverdueCommand, Reply, Report, RequestKind, Schedule,
            ShownState, Signal, StatusFile, Subagent, TeamNews, TodoNews, WORKFLOW, WholeText, WorkNews, excerpt,
        },
        rules::Probe,
        sessions::{Merged, Session},
        system::{Role, System},
    },
    json::{Flag, List, Nested, Number, Part, Text},
};
use jiff::Timestamp;

const PROCESS: Processes = Processes {
    has_launcher: false,
    tells_of_quitting: true,
    teammate,
    viewers: Some(Viewers {
        is_viewer: |launch| launch.starts_with(&["attach", "agents"]),
        are_not_alone: false,
        are_needed_for_work: false,
        attach: Some(|_, job| vec!["attach", job]),
    }),
    ..Processes::new(ProcessLookup::Variable("CLAUDE_PID"), role)
};

/// Its status file tells more, so its screen is read only before that exists.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^─.*\n[❯!].*(\n.*){0,3}\n─(\n.*){1,4}\z"),
    works: Pattern::new(r"esc to interrupt.*\z"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?i)esc\sto\s(cancel|exit).*(\n.*)?\z|Select login method|Choose the text style"),
    asks: Pattern::new(r"Do you want to|tab to amend|Type something|Would you like to proceed"),
    asks_to_start: Pattern::new(r"trust this folder"),
    title_asks: Pattern::none(),
    title_works: Pattern::none(),
};

pub(super) struct Claude;

impl Adapter for Claude {
    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".claude", variable: "CLAUDE_CONFIG_DIR", in_variable: "" }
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

    fn rule_to_allow(&self, command: &str) -> Option<String> {
        Some(format!(r#""Bash({command})" under permissions.allow in Claude Code's settings"#))
    }

    fn predecessor(&self, outside: Outside, report: &Report) -> Option<String> {
        handover::predecessor(outside, report)
    }

    fn report_for_another(&self, outside: Outside, report: &Report, session: &Session) -> Option<Report> {
        teams::news_for_lead(outside.sessions, report, session)
    }

    fn complete(&self, outside: Outside, report: Report, session: &Session) -> Report {
        let report = teams::with_teammates_call(outside.sessions, report, session);
        teams::with_assignment(outside.system, report, session)
    }

    fn transcript(&self) -> Option<Transcript> {
        Some(Transcript::new(read_transcript))
    }

    /// Its status file stays busy while a hook runs, but also while a workflow is paused.
    fn probe(&self, system: &dyn System, session: &Session, probe: &mut Probe, now: Timestamp) {
        if probe.status().is_some_and(|status| status.seen == ShownState::Busy) {
            children::note_hooks(system, session, probe, now, |_, _| true);
        }
    }

    fn has_lost_its_hooks(&self, system: &dyn System, session: &Session) -> bool {
        lost_hooks::have_left_the_settings(system, session)
    }

    fn status_files(&self) -> Option<StatusFiles> {
        Some(StatusFiles { folder: "sessions", parse: StatusFile::parse, transcript: transcript_path })
    }

    fn add_viewers(&self, system: &dyn System, all: &mut [Merged], files: &[&StatusFile]) {
        jobs::add_viewers(system, all, files);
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

fn teammate(launch: &Launch) -> Option<(String, String)> {
    Some((launch.value("--agent-name")?.to_owned(), excerpt::id(launch.value("--parent-session-id")?)))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AgentCall {
    tool_response: Nested<Spawn>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spawn {
    status: Text,
    name: Text,
}

fn team_news(payload: &Payload) -> Option<TeamNews> {
    match (&*payload.common.event, &*payload.common.tool_name) {
        ("PostToolUse", "Agent") => {
            let spawn = payload.read::<AgentCall>().tool_response;
            (&*spawn.status == "teammate_spawned").then(|| TeamNews::Spawned(excerpt::name(&spawn.name)))
        }
        ("Notification", _) => {
            let event: Event = payload.read();
            let (name, _) = event.message.split_once(" needs permission")?;
            (&*event.notification_type == "worker_permission_prompt").then(|| TeamNews::Asks(excerpt::name(name)))
        }
        _ => None,
    }
}

/// The keys that only some events have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    /// Of `Stop` and `StopFailure`.
    last_assistant_message: Text,
    background_tasks: List<Task>,
    session_crons: List<Cron>,
    error: Text,
    /// Of `PostToolUseFailure`.
    is_interrupt: Flag,
    /// Of `PostToolBatch`.
    tool_calls: List<BatchedCall>,
    /// Of `Notification`.
    notification_type: Text,
    message: Text,
    /// Of `Elicitation`, beside its `message`.
    requested_schema: Part,
    url: Text,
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
struct Cron {
    prompt: Text,
    /// In milliseconds since 1970.
    next_fire_at: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BatchedCall {
    tool_name: Text,
    tool_input: Part,
    tool_use_id: Text,
}

/// Several other programs run the hooks in Claude Code's settings, each with a key of its own in the payload.
/// A transcript in Claude Code's own place outweighs those, so that no alert is lost if it ever adds such a key itself.
fn is_from_another_program(payload: &Payload) -> bool {
    let common = &payload.common;
    let has_foreign_key = common.timestamp.0 || common.second_event_name.0 || common.cursor_version.0;
    let has_own_transcript = || {
        let mut parts = common.transcript_path.rsplit(['/', '\\']);
        parts.next().and_then(|file| file.strip_suffix(".jsonl")) == Some(&common.session_id)
            && parts.nth(1) == Some("projects")
    };
    has_foreign_key && !has_own_transcript()
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    if is_from_another_program(payload) {
        return Ok(None);
    }
    let signal = match (payload.event()?, &*payload.common.tool_name) {
        ("SessionStart", _) if &*payload.common.source == "compact" => Some(Signal::Compacted),
        // A process that is kept ready for the next job starts so. A job's prompt gives it its row.
        ("SessionStart", _) if (&*payload.common.agent_type, &*payload.common.source) == ("claude", "startup") => None,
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
    let has_moved = payload.event()? == "PostToolUse"
        && matches!(&*payload.common.tool_name, "EnterWorktree" | "ExitWorktree")
        && !payload.is_subagents();
    let Some(signal) = signal else { return Ok(None) };
    let mut report = payload.report(Host::Claude, signal);
    report.hook.has_moved = has_moved;
    report.hook.team = team_news(payload);
    report.hook.subagent_label = launches::label(payload);
    report = launches::with_workflow(report, payload);
    report.hook.overdue = overdue_command(payload);
    report.hook.work = task_news(payload).or(report.hook.work);
    if payload.event()? == "Elicitation" {
        let event: Event = payload.read();
        let form = format!("{}\n{}{}", &*event.message, fields_of_form(&event.requested_schema), &*event.url);
        report = report.with_description(Description::new(WholeText::prose(&form)));
    }
    Ok(Some(report))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TaskCall {
    tool_response: Part,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShellCall {
    tool_response: Nested<ShellResult>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ShellResult {
    background_task_id: Text,
    timed_out_after_ms: Number,
}

fn overdue_command(payload: &Payload) -> Option<OverdueCommand> {
    if (&*payload.common.event, &*payload.common.tool_name) != ("PostToolUse", "Bash") {
        return None;
    }
    let result = payload.read::<ShellCall>().tool_response;
    let id = result.background_task_id.get().filter(|_| result.timed_out_after_ms.0.is_some())?;
    Some(OverdueCommand { id: excerpt::id(id), command: payload.call().subject })
}

/// Its task list changes one item at a time, and its subagents share it.
fn task_news(payload: &Payload) -> Option<WorkNews> {
    let input = &payload.common.tool_input;
    let id = match (&*payload.common.event, &*payload.common.tool_name) {
        ("PostToolUse", "TaskCreate") => payload.read::<TaskCall>().tool_response.get("task")?.text("id")?,
        ("PostToolUse", "TaskUpdate") => input.text("taskId")?,
        _ => return None,
    };
    Some(WorkNews::SomeTodos(vec![TodoNews::new(Some(&id), input.str_at(&["subject"]), input.str_at(&["status"]))]))
}

fn other_signal(name: &str, event: &Event, payload: &Payload) -> Option<Signal> {
    Some(match name {
        "PostToolUseFailure" => payload.finished(payload.call(), !event.is_interrupt.0),
        "PostToolBatch" => {
            let call = |call: &BatchedCall| {
                payload::tool_call(&call.tool_name, &call.tool_input, payload.cwd()).with_id(call.tool_use_id.get())
            };
            Signal::CallsOver(event.tool_calls.iter().map(call).collect())
        }
        "Elicitation" => Signal::Notified(Ask::new(RequestKind::Other, &event.message, Call::default())),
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
            let cause = payload::whole_cause(event.last_assistant_message.get().unwrap_or(&event.error));
            if is_a_usage_limit(&cause) { Signal::Limited(cause, None) } else { Signal::Failed(cause) }
        }
        "Interrupt" if &*event.reason == "permission_denied" => Signal::Interrupted(Answer::Refused),
        "Interrupt" => Signal::Interrupted(Answer::Unknown),
        "SessionEnd" if matches!(&*event.reason, "clear" | "resume" | "logout" | "prompt_input_exit") => Signal::Closed,
        "SessionEnd" => Signal::Ended,
        _ => return None,
    })
}

fn notification(event: &Event) -> Option<Signal> {
    let kind = match &*event.notification_type {
        "idle_prompt" => return Some(Signal::Reminded),
        "" if event.message.to_lowercase().contains("waiting for your input") => return Some(Signal::Reminded),
        // A viewer passes on what a job asks, and the job has told of that itself.
        "agent_needs_input" if event.message.contains(" needs your input") => return None,
        "permission_prompt" | "worker_permission_prompt" | "" => RequestKind::Permission,
        "elicitation_dialog" | "elicitation_url_dialog" | "agent_needs_input" => RequestKind::Other,
        _ => return None,
    };
    Some(Signal::Notified(Ask::new(kind, &event.message, Call::default())))
}

fn background(event: &Event) -> Option<Background> {
    let tasks = event.background_tasks.0.as_ref()?.iter();
    let mut background = Background::default();
    for task in tasks.filter(|task| matches!(&*task.status, "" | "running" | "pending")) {
        match &*task.kind {
            // A shell is no schedule, since a development server never ends.
            "shell" => background.shells.push(excerpt::id(&task.id)),
            "workflow" => background.subagents.push(Subagent {
                id: excerpt::id(&task.id),
                name: WORKFLOW.to_owned(),
                is_apart: false,
            }),
            "teammate" => background.has_team = true,
            "monitor" => background.schedule = Some(Schedule::default()),
            _ => background.subagents.extend(payload::subagent(&task.id, &task.agent_type)),
        }
    }
    for cron in event.session_crons.iter() {
        let fires_at = cron.next_fire_at.0.and_then(crate::time::from_epoch);
        background.schedule.get_or_insert_default().add_job(&cron.prompt, fires_at);
    }
    Some(background)
}

/// How Claude Code is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::{
        agents::hosts::{
            obstacles::{Obstacle, Settings},
            setup::{Integration, Setup, Shell},
        },
        json::Json,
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
        "Elicitation",
    ];

    /// Where an administrator's settings are, below the root of the file system.
    const MANAGED_FILES: &[&str] = &[
        "etc/claude-code/managed-settings.json",
        "Library/Application Support/ClaudeCode/managed-settings.json",
        "Program Files/ClaudeCode/managed-settings.json",
    ];

    const MANAGED_CURE: &str = "if your organisation sets allowManagedHooksOnly, ask for the hooks that `mow setup` prints in its managed settings";

    pub(super) const SETUP: Setup = Setup {
        project_file: Some(".claude/settings.local.json"),
        has_status_line: true,
        tells_reviews: true,
        cure_for_silence: Some(MANAGED_CURE),
        windows_shell: Shell::BashOrPowerShell,
        obstacles,
        ..Setup::new(
            "settings.json",
            Integration::Hooks { events: EVENTS, timeout: 5, has_comments: false },
            // Before this, an event that it did not know made it ignore the whole file.
            "2.1.101",
        )
    };

    fn obstacles(settings: &Settings) -> Vec<Obstacle> {
        for path in MANAGED_FILES.iter().map(|name| settings.system_root.join(name)) {
            let managed = settings.json(&path);
            let is_set = |key: &&str| managed.get(key) == Some(&Json::Bool(true));
            let has_own_hooks = settings.text(&path).contains("mow hook");
            let keys =
                if has_own_hooks { &["disableAllHooks"][..] } else { &["disableAllHooks", "allowManagedHooksOnly"] };
            if let Some(key) = keys.iter().copied().find(is_set) {
                let problem = format!("{key} is true in {}, so mow's hooks do not run", path.display());
                return vec![Obstacle::new(
                    problem,
                    "ask your administrator to allow the hooks that `mow setup` prints",
                )];
            }
        }
        settings.disable_all_hooks(&[".claude/settings.local.json", ".claude/settings.json"], &["settings.json"])
    }
}
