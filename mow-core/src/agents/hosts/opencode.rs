//! OpenCode: the events of its bus, which `integrations/opencode.js` forwards. The two plugins for version 2 send the same shapes.

use serde::Deserialize;

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder},
            payload::{self, Payload},
            process::{Launch, ProcessLookup, Processes, Viewers},
            screen::{Pattern, ScreenPatterns},
            tool_use::ToolUse,
        },
        reports::{Answer, Ask, COMPACTED, Call, HookFacts, Host, HostActivity, Reply, Report, Signal, excerpt},
        system::Role,
    },
    json::{Flag, Json, Nested, Number, Part, Text},
};

pub(super) const PROCESS: Processes = Processes {
    resume: &["--session"],
    viewers: Some(Viewers {
        is_viewer: |launch| launch.starts_with(&["attach"]),
        are_not_alone: true,
        are_needed_for_work: false,
        attach: Some(|id, url| vec!["attach", url, "--session", id]),
    }),
    ..Processes::new(ProcessLookup::Payload, role)
};

/// At 40 columns its footer breaks into columns, so its work is known by the bar that runs beside that.
pub(super) static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^╹▀.*(\n[^┃].*){0,7}\z"),
    works: Pattern::new(r"(?m)^╹▀.*\n.{0,2}[⬝■]"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?m)^┃.*(select|confirm|dismiss).*(\n┃.*){0,2}\z"),
    asks: Pattern::new(r"Allow once|Type your own answer|Reject permission"),
    asks_to_start: Pattern::none(),
    title_asks: Pattern::none(),
    title_works: Pattern::none(),
};

pub(super) struct OpenCode;

impl Adapter for OpenCode {
    fn title(&self) -> &'static str {
        "OpenCode"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".config/opencode", variable: "XDG_CONFIG_HOME", in_variable: "opencode" }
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
        report_as(Host::OpenCode, payload)
    }

    fn rule_to_allow(&self, command: &str) -> Option<String> {
        Some(format!(r#""{command}": "allow" under permission.bash in opencode.json"#))
    }

    fn asks_without_input(&self) -> bool {
        true
    }
}

fn role(launch: &Launch) -> Role {
    if launch.starts_with(&["serve", "web"]) {
        Role::Daemon
    } else if launch.starts_with(&["acp"]) {
        Role::Server
    } else if launch.has(&["run"]) && !launch.has(&["-i", "--interactive"]) {
        Role::Headless
    } else if launch.has(&["--auto"]) {
        Role::SelfApproving
    } else {
        Role::Interactive
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    properties: Nested<Properties>,
    /// The plugin adds the last reply to `session.idle`.
    last_text: Text,
    /// It also says whether the person only had the context compacted.
    is_compaction: Flag,
    /// The model has finished no step since the last message, as after an early interrupt or a `!` command.
    is_unanswered: Flag,
    /// With a prompt, it tells where its server listens.
    server_url: Text,
    /// Of the plugin's own event `usage`.
    usage: Nested<Usage>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    tokens: Number,
    window: Number,
    cost: Number,
}

impl Usage {
    /// A model whose price OpenCode does not know costs nothing there, which is no figure to show.
    fn add_to(&self, report: Report) -> Report {
        let context = self.tokens.0.zip(self.window.0).and_then(|(used, most)| crate::Percent::of_tokens(used, most));
        report.with_usage(context, self.cost.0.filter(|cost| *cost > 0.0))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    /// Of `session.status`.
    status: Nested<SessionStatus>,
    /// Of `session.updated`.
    info: Nested<Info>,
    /// Of `session.error`.
    error: Nested<Failure>,
    /// Of `permission.asked` and `question.asked`.
    id: Text,
    tool: Nested<ToolPart>,
    permission: Text,
    metadata: Part,
    patterns: Part,
    questions: Part,
    /// Of their answers.
    #[serde(rename = "requestID")]
    request_id: Text,
    reply: Text,
    /// Of `message.part.updated`.
    part: Nested<ToolPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SessionStatus {
    #[serde(rename = "type")]
    kind: Text,
    message: Text,
    /// When the next attempt comes, in milliseconds since 1970.
    next: Number,
    action: Nested<Action>,
}

/// What the person could do about a retry.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Action {
    reason: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Info {
    title: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Failure {
    name: Text,
    data: Nested<FailureData>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FailureData {
    message: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolPart {
    tool: Text,
    #[serde(rename = "callID")]
    call_id: Text,
    state: Nested<ToolState>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolState {
    status: Text,
    input: Part,
    /// The plugin adds a command's exit code.
    exit: Number,
}

/// Returns the report of `host`, which is this one or a fork of it.
pub(super) fn report_as(host: Host, payload: &Payload) -> Result<Option<Report>, Problem> {
    if payload.plugin_event()? == "usage" {
        let note = payload.report(host, Signal::FactsOnly).with_process(payload.plugins_process());
        return Ok(Some(payload.read::<Event>().usage.add_to(note)));
    }
    if payload.plugin_event()? == "viewed" {
        let mut note = payload.report(host, Signal::FactsOnly).with_process(payload.plugins_process());
        note.hook.is_from_viewer = true;
        return Ok(Some(note));
    }
    let event: Event = payload.read();
    let properties = &event.properties;
    let asked = |ask: Ask| {
        let call = ask.call.clone().with_id(properties.tool.call_id.get());
        Signal::Asked(Ask { id: properties.id.get().map(excerpt::id), call, ..ask })
    };
    let answered = |answer| Signal::Answered { id: Some(excerpt::id(&properties.request_id)), answer };
    let signal = match (payload.plugin_event()?, &*properties.status.kind) {
        ("session.created", _) if payload.is_subagents() => Signal::SubagentStarted,
        ("session.created", _) => Signal::Opened,
        ("session.status", "busy") => Signal::Working,
        ("session.status", "retry" | "offline") => retry(&properties.status),
        // The plugin sends this with the text of the person's message.
        ("prompted", _) => Signal::Working,
        ("session.updated", _) => Signal::FactsOnly,
        ("session.idle", _) if event.is_compaction.0 => Signal::WentIdle(Reply::new(COMPACTED)),
        ("session.idle", _) if event.is_unanswered.0 => Signal::Rested(Reply::new(&event.last_text)),
        ("session.idle", _) => Signal::WentIdle(Reply::new(&event.last_text)),
        ("session.error", _) => failure(&properties.error),
        ("session.deleted", _) => Signal::Closed,
        ("disposed", _) => Signal::Ended,
        ("permission.asked", _) => asked(Ask::permission(permission(properties, payload.cwd()))),
        ("question.asked", _) => {
            let question = properties.questions.items().first().and_then(|first| first.str_at(&["question"]));
            asked(Ask::question(Call::new("question", question)))
        }
        ("permission.replied", _) if &*properties.reply == "reject" => answered(Answer::Refused),
        ("permission.replied" | "question.replied", _) => answered(Answer::Approved),
        ("question.rejected", _) => answered(Answer::Refused),
        ("message.part.updated", _) => {
            let ToolPart { tool, call_id, state } = &*properties.part;
            let call = payload::tool_call(tool, &state.input, payload.cwd()).with_id(call_id.get());
            match &*state.status {
                // A fork offers a next step with this tool, which runs on after the turn has ended.
                _ if &**tool == "suggest" => return Ok(None),
                "running" => Signal::ToolStarted(call),
                "completed" => payload.finished(call, state.exit.0.is_some_and(|code| code != 0.0)),
                "error" => payload.finished(call, true),
                _ => return Ok(None),
            }
        }
        _ => return Ok(None),
    };
    // A session has a title of this form until the model has given it one.
    let title = properties.info.title.get().filter(|title| !title.starts_with("New session - ")).unwrap_or_default();
    let report = payload.report(host, signal).with_title(title).with_process(payload.plugins_process());
    Ok(Some(with_input(
        Report { hook: HookFacts { address: event.server_url.get().map(excerpt::id), ..report.hook }, ..report },
        properties,
        payload.cwd(),
    )))
}

fn with_input(report: Report, properties: &Properties, cwd: Option<&str>) -> Report {
    let questions = Json::object([("questions", (*properties.questions).clone())]);
    let (name, input) = match (properties.part.tool.get(), properties.permission.get()) {
        (Some(tool), _) => (tool, &*properties.part.state.input),
        (_, Some(permission)) => (permission, &*properties.metadata),
        _ => ("question", &questions),
    };
    // An MCP server's tool has that server's name and an underscore before its own.
    let is_mcp = name.contains('_') && !matches!(name, "apply_patch" | "external_directory" | "doom_loop");
    ToolUse { is_mcp, ..ToolUse::new(name, input, cwd) }.add_to(report)
}

/// At a usage limit it waits for hours, which is no longer work.
fn retry(status: &SessionStatus) -> Signal {
    let cause = payload::cause(&status.message);
    if status.action.reason.contains("limit") {
        Signal::Limited(cause, status.next.0.and_then(crate::time::from_epoch))
    } else {
        Signal::HostActivityBegan(HostActivity::Retrying(cause))
    }
}

fn failure(error: &Failure) -> Signal {
    let cause = payload::whole_cause(error.data.message.get().unwrap_or(&error.name));
    match &*error.name {
        "MessageAbortedError" => Signal::Interrupted(Answer::Unknown),
        "ContextOverflowError" => Signal::HostActivityBegan(HostActivity::Overflowed(cause)),
        _ => Signal::Failed(cause),
    }
}

/// What is asked for: by the request's metadata, else by its patterns.
fn permission(properties: &Properties, cwd: Option<&str>) -> Call {
    let call = payload::tool_call(&properties.permission, &properties.metadata, cwd);
    if !call.subject.is_empty() {
        return call;
    }
    let patterns: Vec<_> = properties.patterns.items().iter().filter_map(Json::as_str).collect();
    Call::new(&call.tool, Some(&patterns.join("; ")))
}

/// How OpenCode is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::setup::{Integration, Setup};

    pub(super) const SETUP: Setup = Setup {
        // Version 1 ignores this folder, so an upgrade needs no new set-up.
        further_files: &[
            ("plugins/mow/index.js", Integration::Script(include_str!("../../../integrations/opencode-service.js"))),
            ("plugins/mow/tui.js", Integration::Script(include_str!("../../../integrations/opencode-terminal.js"))),
        ],
        newest_major: Some(2),
        whole_script_from: Some("1.15.13"),
        ..Setup::new(
            "plugins/mow.js",
            Integration::Script(include_str!("../../../integrations/opencode.js")),
            // This brought the event `permission.asked`.
            "1.1.1",
        )
    };
}
