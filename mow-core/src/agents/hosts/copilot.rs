//! GitHub Copilot CLI: hooks in a file of mow's own, and an events file that alone tells of a Yes, an Esc, a failure and the reply.

use std::{collections::HashSet, path::Path};

use jiff::Timestamp;
use serde::Deserialize;

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Percent, Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder, Outside},
            children,
            files::{self, NameFile, NamedSession, ShownSubagents, Transcript},
            payload::{self, Payload},
            process::{Launch, ProcessLookup, Processes},
            screen::{Pattern, ScreenPatterns},
            tool_use::{ToolUse, inside},
        },
        reports::{
            Ask, Call, Host, HostActivity, Reply, Report, RequestKind, SHELL, ShownState, Signal, Status, Usage,
        },
        rules::Probe,
        sessions::Session,
        system::{Role, System},
    },
    json::{Json, Nested, Number, Part, Text},
};

const PROCESS: Processes = Processes { outlives_its_session: true, ..Processes::new(ProcessLookup::Ancestor, role) };

/// Its status line, below the prompt, says when it works.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^─\n[❯!].*(\n.*){0,3}\n─(\n.*){1,2}\z"),
    works: Pattern::new(r"(?m)^─\n.{0,2}(Working|.*esc (interrupt|edit prompt)).*(\n.*)?\z"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?i)esc[\s│]+(to[\s│]+)?cancel.*\n[╰─].*\z"),
    asks: Pattern::new(r"Do you want|tell Copilot what|needs information"),
    asks_to_start: Pattern::new(r"Do you trust"),
    title_asks: Pattern::none(),
    title_works: Pattern::none(),
};

pub(super) struct Copilot;

impl Adapter for Copilot {
    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".copilot", variable: "COPILOT_HOME", in_variable: "" }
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

    fn asks_without_input(&self) -> bool {
        true
    }

    /// After an Esc before the model's first word, it may write none of its files.
    fn is_silent_when_interrupted(&self) -> bool {
        true
    }

    fn find_transcript(&self, outside: Outside, session: &Session) -> Option<String> {
        files::known_or_found(session, |id| {
            let path =
                outside.sessions.settings_folder(Host::Copilot)?.join(format!("session-state/{id}/events.jsonl"));
            Some(path.to_str()?.to_owned())
        })
    }

    fn complete_turn(&self, system: &dyn System, report: Report, session: &Session, transcript: &str) -> Report {
        let report = files::with_reply(system, report, transcript, session.times.worked, read_reply);
        files::with_usage(report, read_usage(&files::read_tail(system, transcript).unwrap_or_default()))
    }

    fn transcript(&self) -> Option<Transcript> {
        Some(Transcript::new(read_events).with_usage(read_usage))
    }

    fn read_activity(&self, system: &dyn System, session: &Session) -> Option<Status> {
        files::read_rest(system, session, "../../open-sessions-state.json", read_activity)
    }

    fn read_subagents(&self, system: &dyn System, session: &Session, transcript: &str) -> Option<ShownSubagents> {
        if !session.subagents.are_at_work() {
            return None;
        }
        let path = Path::new(transcript);
        let mut shown = ShownSubagents::default();
        for subagent in &session.subagents.listed {
            let last_line = system.last_line_with(path, &format!(r#""agentId":"{}""#, subagent.id));
            match last_line.map(|line| payload::read::<Event>(&line)).filter(ends_a_subagent) {
                Some(end) => shown.last_end = shown.last_end.max(payload::time(&end.timestamp)),
                None => shown.living.push(subagent.clone()),
            }
        }
        Some(shown)
    }

    fn probe(&self, system: &dyn System, session: &Session, probe: &mut Probe, now: Timestamp) {
        children::note_hooks(system, session, probe, now, children::shares_terminal);
    }

    fn name_file(&self) -> Option<NameFile> {
        Some(NameFile { path: |events| Some(events.with_file_name("workspace.yaml")), mark: None, read: read_name })
    }
}

fn role(launch: &Launch) -> Role {
    if launch.has(&["--acp", "--server", "--headless"]) {
        Role::Server
    } else if launch.has(&["-p", "--prompt"]) {
        Role::Headless
    } else {
        Role::Interactive
    }
}

/// Most payloads do not name their event, so each is known by a key that only it has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Hook {
    session_id: Text,
    /// A subagent has a session id of its own, and names its session here.
    parent_agent_id: Text,
    agent_type: Text,
    hook_name: Text,
    tool_name: Text,
    tool_args: Part,
    tool_result: Nested<ToolResult>,
    error: Part,
    error_context: Text,
    #[serde(rename = "notification_type")]
    notification_type: Text,
    message: Text,
    agent_name: Text,
    stop_reason: Text,
    reason: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolResult {
    result_type: Text,
    text_result_for_llm: Text,
}

impl ToolResult {
    /// A command's exit code is only in the text for the model.
    fn has_failed(&self) -> bool {
        let code = self.text_result_for_llm.trim_end().rsplit_once("with exit code ").map(|(_, code)| code);
        &*self.result_type == "failure" || code.is_some_and(|code| code != "0>" && code.ends_with('>'))
    }
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let (hook, common): (Hook, _) = (payload.read(), &payload.common);
    // VS Code runs these hooks too, with payloads in Claude Code's shape. Its chat never reports a request, an interrupt
    // or its end, so its row would often be wrong.
    if common.session_id.get().is_some() || common.second_event_name.0 {
        return Ok(None);
    }
    let session = hook.parent_agent_id.get().or(hook.session_id.get()).ok_or_else(|| payload::lacks("sessionId"))?;
    // Some versions give the arguments as JSON inside a string.
    let parsed = hook.tool_args.as_str().and_then(|text| Json::parse(text).ok());
    let arguments = parsed.as_ref().unwrap_or(&hook.tool_args);
    // A subagent's requests come as its session's, so its calls count as the session's too.
    let is_a_subagents_turn = hook.parent_agent_id.get().is_some()
        && hook.tool_name.get().is_none()
        && hook.notification_type.get().is_none();
    let signal = if hook.hook_name.get().is_some() || hook.agent_name.get().is_some() {
        None
    } else if is_a_subagents_turn {
        let ended = hook.stop_reason.get().map(|_| Signal::SubagentEnded);
        ended.or(common.prompt.get().map(|_| Signal::SubagentStarted))
    } else if hook.notification_type.get().is_some() {
        notification(&hook, payload.cwd())
    } else if hook.tool_name.get().is_some() {
        Some(tool_signal(&hook, arguments, payload))
    } else if hook.error_context.get().is_some() {
        // It calls every error recoverable. Only the events file tells whether it gave up.
        let cause = payload::cause(hook.error.str_at(&["message"]).unwrap_or_default());
        (&*hook.error_context == "model_call").then_some(Signal::HostActivityBegan(HostActivity::Retrying(cause)))
    } else if hook.stop_reason.get().is_some() {
        Some(Signal::TurnEnded(Reply::default(), None))
    } else if common.source.get().is_some() {
        // A session starts with its first prompt, and the two hooks come in either order.
        Some(Signal::Working)
    } else if common.prompt.get().is_some() {
        Some(Signal::Prompted)
    } else {
        // A closed terminal is a `user_exit` too.
        hook.reason.get().map(|reason| if reason == "complete" { Signal::RunCompleted } else { Signal::Ended })
    };
    let subagent = payload::subagent(&hook.session_id, &hook.agent_type).filter(|_| is_a_subagents_turn);
    // An MCP server's tool has that server's name and a hyphen before its own.
    let tool =
        ToolUse { is_mcp: hook.tool_name.contains('-'), ..ToolUse::new(&hook.tool_name, arguments, payload.cwd()) };
    Ok(signal.map(|signal| tool.add_to(payload.report_of(Host::Copilot, session, signal).of_subagent(subagent))))
}

fn notification(hook: &Hook, cwd: Option<&str>) -> Option<Signal> {
    let ask = match (&*hook.notification_type, hook.message.split_once(": ")) {
        ("permission_prompt", Some(("Run command", command))) => Ask::permission(Call::new(SHELL, Some(command))),
        ("permission_prompt", Some(("Edit file", path))) => {
            let path = inside(cwd, path);
            Ask::new(RequestKind::Permission, &format!("Edit: {path}"), Call::new("", Some(path)))
        }
        ("permission_prompt", _) => Ask::new(RequestKind::Permission, &hook.message, Call::default()),
        ("elicitation_dialog", _) => {
            return Some(Signal::Notified(Ask::new(RequestKind::Question, &hook.message, Call::default())));
        }
        _ => return None,
    };
    Some(Signal::Asked(ask))
}

fn tool_signal(hook: &Hook, arguments: &Json, payload: &Payload) -> Signal {
    let call = match &*hook.tool_name {
        "ask_user" => Call::new("ask_user", arguments.str_at(&["question"]).or_else(|| arguments.str_at(&["message"]))),
        tool => payload::tool_call(tool, arguments, payload.cwd()),
    };
    let has_failed = *hook.error != Json::Null || hook.tool_result.has_failed();
    match &*hook.tool_name {
        _ if hook.tool_result.is_present || has_failed => payload.finished(call, has_failed),
        "ask_user" => Signal::Asked(Ask::question(call)),
        "exit_plan_mode" => Signal::Asked(Ask::plan(call)),
        _ => Signal::ToolStarted(call),
    }
}

/// A line of the events file.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    #[serde(rename = "type")]
    kind: Text,
    timestamp: Text,
    data: Nested<Data>,
    /// It is set for a subagent.
    #[serde(rename = "agentId")]
    agent_id: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Data {
    request_id: Text,
    message: Text,
    content: Text,
    summary: Text,
    tool_requests: Part,
    usage: Nested<Tokens>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tokens {
    input_tokens: Number,
    max_prompt_tokens: Number,
    interaction_type: Text,
}

/// Once every permission of the turn has been decided, the agent is at work again.
fn read_events(tail: &str) -> Option<Status> {
    let marks = [r#""abort""#, r#""session.error""#, r#""permission."#, r#""user.message""#];
    let (mut decided, mut last_decision) = (HashSet::new(), None);
    for event in payload::last_lines::<Event>(tail, &marks) {
        let status = |seen| Some(Status::of_transcript(seen, payload::time(&event.timestamp)?));
        match &*event.kind {
            "abort" => return status(ShownState::Idle),
            "session.error" => return status(ShownState::Failed(payload::whole_cause(&event.data.message))),
            "permission.completed" => {
                decided.insert(event.data.request_id.to_string());
                last_decision = last_decision.or_else(|| status(ShownState::Answered));
            }
            "permission.requested" if !decided.contains(&*event.data.request_id) => return None,
            "user.message" => break,
            _ => {}
        }
    }
    last_decision
}

/// In autopilot the model ends with a summary in place of a message.
fn read_reply(tail: &str) -> Option<(Timestamp, String)> {
    let marks = [r#""type":"assistant.message""#, r#""type":"session.task_complete""#];
    // The last message may not be written yet, and one that calls a tool is never it.
    let may_be_last = |event: &Event| event.agent_id.get().is_none() && event.data.tool_requests.items().is_empty();
    let last = payload::last_lines(tail, &marks).find(may_be_last)?;
    Some((payload::time(&last.timestamp)?, last.data.summary.get().unwrap_or(&last.data.content).to_owned()))
}

/// `workspace.yaml` has a line for each key. A name with marks in it is in single quotes.
fn read_name(text: &str, _: &NamedSession) -> Option<String> {
    let name =
        text.lines().find_map(|line| line.strip_prefix("name: ")).filter(|_| text.contains("user_named: true"))?;
    let quoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
    Some(quoted.map_or_else(|| name.trim_matches('"').to_owned(), |name| name.replace("''", "'")))
}

fn ends_a_subagent(event: &Event) -> bool {
    matches!(&*event.kind, "subagent.completed" | "subagent.failed" | "abort")
}

/// An Esc before the model's first word leaves no event.
fn read_activity(text: &str, session: &str) -> Option<Status> {
    let all = Json::parse(text).ok()?;
    let own = all.get(session).filter(|own| own.get("working") == Some(&Json::Bool(false)))?;
    Some(Status::of_transcript(ShownState::Idle, crate::time::parse(own.str_at(&["refreshedAt"])?)?))
}

fn read_usage(tail: &str) -> Usage {
    let mut records = payload::last_lines::<Event>(tail, &[r#""session.usage_record""#]);
    let own = records.find(|event| &*event.data.usage.interaction_type == "conversation-agent");
    let context = own
        .and_then(|event| Percent::of_tokens(event.data.usage.input_tokens.0?, event.data.usage.max_prompt_tokens.0?));
    Usage { context, ..Usage::default() }
}

/// How Copilot CLI is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::{
        obstacles::{Obstacle, Settings},
        setup::{Integration, Setup},
    };

    /// `permissionRequest` is left out. It comes before any rule is applied, so it does not mean that a person is asked.
    const EVENTS: &[&str] = &[
        "sessionStart",
        "userPromptSubmitted",
        "preToolUse",
        "notification",
        "postToolUse",
        "postToolUseFailure",
        "errorOccurred",
        "agentStop",
        "sessionEnd",
    ];

    pub(super) const SETUP: Setup = Setup {
        obstacles,
        ..Setup::new(
            "hooks/mow.json",
            Integration::File(hooks_file),
            // The earliest that was tried.
            "1.0.102",
        )
    };

    fn hooks_file(bash: &str, powershell: &str) -> serde_json::Value {
        let hook = serde_json::json!([{"type": "command", "bash": bash, "powershell": powershell, "timeoutSec": 5}]);
        let hooks: serde_json::Map<_, _> = EVENTS.iter().map(|event| ((*event).to_owned(), hook.clone())).collect();
        serde_json::json!({"version": 1, "hooks": hooks})
    }

    /// In a repository it reads Claude Code's settings too.
    fn obstacles(settings: &Settings) -> Vec<Obstacle> {
        let in_project = [
            ".github/copilot/settings.local.json",
            ".github/copilot/settings.json",
            ".claude/settings.local.json",
            ".claude/settings.json",
        ];
        settings.disable_all_hooks(&in_project, &["settings.json", "config.json"])
    }
}
