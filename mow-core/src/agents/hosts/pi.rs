//! pi: the events of its extension API, which `integrations/pi.js` forwards.

use serde::Deserialize;

#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Percent, Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder},
            payload::{self, Payload},
            process::{Launch, ProcessLookup, Processes},
            screen::{Pattern, ScreenPatterns},
            tool_use::ToolUse,
        },
        reports::{Answer, Ask, Call, Host, HostActivity, Reply, Report, RequestKind, Signal},
        system::{Origin, Role},
    },
    json::{Flag, List, Nested, Number, Part, Text},
};

const PROCESS: Processes =
    Processes { has_launcher: false, resume: &["--session"], ..Processes::new(ProcessLookup::Payload, role) };

/// Its prompt stands between two rules, and the upper one says when it works.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^─.*(\n[^↑→].*){0,2}\n─\n[~/].*(\n.*){1,2}\z"),
    works: Pattern::new(r"(?m)^─ [\x{2800}-\x{28ff}].*(\n.*){0,2}\n─(\n.*){2,3}\z"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"escape/ctrl\+c\scancel\n─(\n.*){2,3}\z"),
    asks: Pattern::new(r"(?m)^(→ )?Yes\n(→ )?No$"),
    asks_to_start: Pattern::none(),
    title_asks: Pattern::none(),
    title_works: Pattern::none(),
};

pub(super) struct Pi;

impl Adapter for Pi {
    fn title(&self) -> &'static str {
        "pi"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".pi/agent", variable: "PI_CODING_AGENT_DIR", in_variable: "" }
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
        report_as(Host::Pi, payload, |_, _| None)
    }
}

/// pi shows one dialog at a time, and gives it no id.
const DIALOG: &str = "dialog";

/// pi overwrites its arguments with its name on Linux, so the extension tells its mode too.
pub(super) fn role(launch: &Launch) -> Role {
    if launch.has(&["-p", "--print"]) { Role::Headless } else { Role::Interactive }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    /// Of `tool_execution_start` and `tool_execution_end`.
    tool_name: Text,
    tool_call_id: Text,
    args: Part,
    is_error: Flag,
    /// Of `ui_prompt_start`.
    kind: Text,
    title: Text,
    /// Of `agent_settled`.
    aborted: Flag,
    /// The extension adds these to every event.
    message: Nested<Message>,
    idle: Flag,
    mode: Text,
    #[serde(rename = "context_percent")]
    context_percent: Number,
}

/// The last message of the last run.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    content: List<Block>,
    stop_reason: Text,
    error_message: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    text: Text,
}

/// Reads a payload of pi or of a fork of it. `own_signal` reads the events in which the fork differs, and is given their call.
pub(super) fn report_as(
    host: Host,
    payload: &Payload,
    own_signal: fn(&Payload, Call) -> Option<Signal>,
) -> Result<Option<Report>, Problem> {
    let event: Event = payload.read();
    let call = || payload::tool_call(&event.tool_name, &event.args, payload.cwd()).with_id(event.tool_call_id.get());
    let signal = match (payload.plugin_event()?, own_signal(payload, call())) {
        (_, Some(signal)) => signal,
        ("session_start", _) => Signal::Opened,
        ("session_info_changed", _) => Signal::FactsOnly,
        ("agent_start", _) => Signal::Prompted,
        ("tool_execution_start", _) => Signal::ToolStarted(call()),
        ("tool_execution_end", _) => payload.finished(call(), event.is_error.0),
        // A dialog with no turn running is one that the person opened.
        ("ui_prompt_start", _) if !event.idle.0 => dialog(&event),
        ("ui_prompt_end", _) => Signal::Answered { id: Some(DIALOG.to_owned()), answer: Answer::Unknown },
        ("session_before_compact", _) => Signal::HostActivityBegan(HostActivity::Compacting),
        ("session_compact", _) => Signal::Compacted,
        ("session_compact_failed", _) => Signal::HostActivityEnded,
        ("agent_end" | "agent_settled", _) if event.idle.0 => ending(payload),
        // While pi is not idle after an error, it may try again.
        ("agent_end", _) if &*event.message.stop_reason == "error" => {
            Signal::HostActivityBegan(HostActivity::Retrying(payload::cause(&event.message.error_message)))
        }
        ("session_shutdown", _) => Signal::Ended,
        _ => return Ok(None),
    };
    let report = payload.report(host, signal).with_process(payload.plugins_process());
    let mut report = ToolUse::new(&event.tool_name, &event.args, payload.cwd()).add_to(report);
    if matches!(&*event.mode, "print" | "json") {
        report = report.with_origin(Origin { role: Role::Headless, ..Origin::default() });
    }
    Ok(Some(report.with_usage(event.context_percent.0.map(Percent::clamped), None)))
}

fn dialog(event: &Event) -> Signal {
    let kind = if &*event.kind == "confirm" { RequestKind::Permission } else { RequestKind::Question };
    let ask = Ask::new(kind, event.title.get().unwrap_or("An extension asks"), Call::new("Dialog", event.title.get()));
    Signal::Asked(Ask { id: Some(DIALOG.to_owned()), ..ask })
}

pub(super) fn ending(payload: &Payload) -> Signal {
    let event: Event = payload.read();
    let message = &event.message;
    if event.aborted.0 || &*message.stop_reason == "aborted" {
        Signal::Interrupted(Answer::Unknown)
    } else if &*message.stop_reason == "error" {
        Signal::Failed(payload::whole_cause(&message.error_message))
    } else {
        let texts: Vec<_> = message.content.iter().filter_map(|block| block.text.get()).collect();
        Signal::WentIdle(Reply::new(&texts.join("\n")))
    }
}

/// How pi is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::setup::{Integration, Setup};

    pub(super) const SETUP: Setup = Setup {
        newest_major: Some(1),
        ..Setup::new(
            "extensions/mow.js",
            Integration::Script(include_str!("../../../integrations/pi.js")),
            // This brought the events for dialogs.
            "0.84.4",
        )
    };
}
