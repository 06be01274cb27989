//! Cline: a script for each event, which tell of its turns and its calls. Only its screen tells that it waits.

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
        reports::{Answer, Call, Host, Reply, Report, SHELL, Signal},
        system::Role,
    },
    json::{Json, Nested, Part, Text},
};

/// The first client runs its sessions itself, and starts a hub. Each later client's sessions run in that hub.
const PROCESS: Processes = Processes {
    resume: &["--id"],
    viewers: Some(Viewers {
        is_viewer: |launch| role(launch) == Role::Interactive,
        are_not_alone: false,
        are_needed_for_work: true,
        attach: None,
    }),
    ..Processes::new(ProcessLookup::Ancestor, role)
};

/// A spinner stands above its prompt while it works, and a dialog takes the prompt's place.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^─\n❯.*(\n.*){0,3}\n─(\n.*){1,5}\z"),
    works: Pattern::new(r"(?m)^[\x{2800}-\x{28ff}].*(\n[^❯*].*){0,12}\n─\n❯.*(\n.*){0,3}\n─(\n.*){1,5}\z"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?i)(\[y\] Approve|to (select|navigate)|type (a|your)).*(\n.*){1,7}\z"),
    asks: Pattern::new(r"\[y\] Approve|Cline is asking"),
    asks_to_start: Pattern::none(),
    title_asks: Pattern::none(),
    title_works: Pattern::none(),
};

pub(super) struct Cline;

impl Adapter for Cline {
    fn title(&self) -> &'static str {
        "Cline"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".cline", variable: "CLINE_DIR", in_variable: "" }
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

    fn is_silent_when_interrupted(&self) -> bool {
        true
    }

    fn leaves_permissions_to_the_screen(&self) -> bool {
        true
    }

    fn asks_without_input(&self) -> bool {
        true
    }
}

fn role(launch: &Launch) -> Role {
    if launch.has(&["--cline-hub-daemon"]) {
        Role::Daemon
    } else if launch.has(&["--acp"]) {
        Role::Server
    } else if launch.has(&["--json"]) || (launch.has_prompt() && !launch.has(&["-i", "--tui"])) {
        Role::Headless
    } else {
        Role::Interactive
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    #[serde(rename = "hookName")]
    name: Text,
    #[serde(rename = "sessionContext")]
    context: Part,
    #[serde(rename = "workspaceRoots")]
    folders: Part,
    parent_agent_id: Text,
    tool_call: Nested<Tool>,
    tool_result: Nested<Tool>,
    turn: Part,
    error: Part,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tool {
    id: Text,
    name: Text,
    input: Part,
    output: Part,
    error: Text,
}

impl Tool {
    /// Its shell tool takes a list of commands, which are shown as one script.
    fn name_and_input(&self) -> (&str, Json) {
        match self.input.get("commands") {
            Some(commands) if &*self.name == "run_commands" => {
                let lines: Vec<_> = commands.items().iter().map(Json::to_text).collect();
                (SHELL, Json::object([("command", lines.join("\n").as_str().into())]))
            }
            _ => (&self.name, (*self.input).clone()),
        }
    }

    fn was_refused(&self) -> bool {
        self.output.str_at(&["error"]).is_some_and(|error| error.contains("rejected by the user"))
    }
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let event: Event = payload.read();
    if event.name.get().is_none() {
        return payload.event().map(|_| None).map_err(|_| payload::lacks("hookName"));
    }
    let folder = event.folders.items().first().and_then(Json::as_str);
    let tool = if event.tool_call.is_present { &*event.tool_call } else { &*event.tool_result };
    let (name, input) = tool.name_and_input();
    let call = || -> Call { payload::tool_call(name, &input, folder).with_id(tool.id.get()) };
    let signal = match &*event.name {
        "agent_start" | "agent_resume" => Signal::Prompted,
        "tool_call" => Signal::ToolStarted(call()),
        "tool_result" if tool.was_refused() => Signal::CallsOver(vec![call()]),
        "tool_result" => payload.finished(call(), tool.error.get().is_some()),
        "agent_end" if event.parent_agent_id.get().is_some() => Signal::SubagentEnded,
        "agent_end" => Signal::TurnEnded(Reply::new(event.turn.str_at(&["outputText"]).unwrap_or_default()), None),
        "agent_abort" => Signal::Interrupted(Answer::Unknown),
        "agent_error" => Signal::Failed(payload::whole_cause(event.error.str_at(&["message"]).unwrap_or_default())),
        _ => return Ok(None),
    };
    let mut report =
        payload.report_of(Host::Cline, event.context.str_at(&["rootSessionId"]).unwrap_or_default(), signal);
    // The session's own agent has an id too.
    report.hook.subagent.take_if(|_| event.parent_agent_id.get().is_none());
    report.cwd = folder.map(str::to_owned);
    Ok(Some(ToolUse::new(name, &input, folder).add_to(report)))
}

/// How Cline is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::setup::{Integration, Setup};

    /// Cline runs each file that is named as an event, whatever its ending. This ending leaves the usual names to the person.
    pub(super) const SETUP: Setup = Setup {
        further_files: &[
            ("hooks/TaskResume.bash", Integration::ShellScript),
            ("hooks/PreToolUse.bash", Integration::ShellScript),
            ("hooks/PostToolUse.bash", Integration::ShellScript),
            ("hooks/TaskComplete.bash", Integration::ShellScript),
            ("hooks/TaskCancel.bash", Integration::ShellScript),
            ("hooks/TaskError.bash", Integration::ShellScript),
        ],
        // The version is the earliest that was tried.
        ..Setup::new("hooks/TaskStart.bash", Integration::ShellScript, "3.0.76")
    };
}
