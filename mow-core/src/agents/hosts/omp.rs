//! oh-my-pi: a fork of pi with the same extension, which also has approvals and questions of its own.

use serde::Deserialize;

use super::pi;
#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder},
            payload::Payload,
            process::{ProcessLookup, Processes},
            screen::{Pattern, ScreenPatterns},
        },
        reports::{Answer, Ask, Call, Host, Report, Signal},
    },
    json::{Flag, Text},
};

const PROCESS: Processes = Processes { has_launcher: false, ..Processes::new(ProcessLookup::Payload, pi::role) };

/// Its status line stands above its prompt, and starts with a spinner while it works. Its title keeps its `!` after an answer, and so is not read.
static SCREEN: ScreenPatterns = ScreenPatterns {
    prompt: Pattern::new(r"(?m)^.*[>▶─].*\n╰─( [^╯]*)?\z"),
    works: Pattern::new(r"(?m)^[\x{2800}-\x{28ff}].*\n╰─.*\z"),
    retries: Pattern::none(),
    starts: Pattern::none(),
    command_asks: Pattern::none(),
    dialog: Pattern::new(r"(?i)(esc|enter\sselect).*(\n│.*){0,3}\n╰─╯\z"),
    asks: Pattern::new(r"Allow tool|Approve\s|Other \(type"),
    asks_to_start: Pattern::none(),
    title_asks: Pattern::none(),
    title_works: Pattern::none(),
};

pub(super) struct Omp;

impl Adapter for Omp {
    fn title(&self) -> &'static str {
        "oh-my-pi"
    }

    fn folder(&self) -> Folder {
        // The variable that moves it is pi's too, and one folder cannot hold the extension of both.
        Folder { in_home: ".omp/agent", variable: "", in_variable: "" }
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
        // Its model names each session, so that name is a title and not the person's.
        let with_title = |report: Report| Report { title: report.name.clone(), name: None, ..report };
        Ok(pi::report_as(Host::Omp, payload, own_signal)?.map(with_title))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    #[serde(rename = "type")]
    kind: Text,
    approved: Flag,
    will_continue: Flag,
}

fn own_signal(payload: &Payload, call: Call) -> Option<Signal> {
    let (event, id): (Event, _) = (payload.read(), call.id.clone());
    match &*event.kind {
        "tool_execution_start" if call.tool == "ask" => Some(Signal::Asked(Ask::question(call))),
        "tool_approval_requested" => Some(Signal::Asked(Ask { id, ..Ask::permission(call) })),
        "tool_approval_resolved" => {
            Some(Signal::Answered { id, answer: if event.approved.0 { Answer::Approved } else { Answer::Refused } })
        }
        // It is not yet idle then, and sends nothing later.
        "agent_end" if !event.will_continue.0 => match pi::ending(payload) {
            // Its model goes on after a No, so a reply always ends a turn that the person has yet to see.
            Signal::WentIdle(reply) => Some(Signal::TurnEnded(reply, None)),
            other => Some(other),
        },
        _ => None,
    }
}

/// How oh-my-pi is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::setup::{Integration, Setup};

    pub(super) const SETUP: Setup = Setup::new(
        "extensions/mow.js",
        Integration::Script(include_str!("../../../integrations/pi.js")),
        // The earliest that was tried.
        "18.2.3",
    );
}
