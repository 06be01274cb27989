use std::{cell::OnceCell, time::Duration};

use clap::{Args, Subcommand};
use mow_core::{
    Event, Message, PhaseId, Timestamp,
    board::Log,
    limits::MESSAGE_BYTES,
    message::{Strictness, validate},
    planning::Milestone,
    time,
};
use mow_render::alert::BELL;
use mow_store::Project;
use serde::Serialize;

use super::PruneReply;
use crate::{
    Context,
    context::is_terminal,
    failure::{Failure, Outcome},
    options::{Width, not_empty},
    stdin,
};

/// A frame older than this has probably scrolled on, so it is not overwritten.
const REDRAW_WITHIN: Duration = Duration::from_secs(5);

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  mow dashboard render --width 100
  mow dashboard event add --type input_needed --phase 7 --detail 'Bash: npm test'
  mow dashboard ingest \"$(mow message format plan_started --phase 7 --plan 07-03 --raw)\"
  mow dashboard dismiss --phase 7
  mow dashboard state --full")]
pub(crate) enum Dashboard {
    /// Print the dashboard once; with --raw, its counts
    Render(Width),
    /// Add to the event log, or prune it
    #[command(subcommand, arg_required_else_help = false)]
    Event(EventCommand),
    /// Check a worker's message and log its event
    Ingest {
        /// The message, or - for one a line on standard input
        #[arg(allow_hyphen_values = true)]
        json: String,
    },
    /// Clear a phase's pins, or all of them
    Dismiss {
        /// The phase [default: all]
        #[arg(long, allow_hyphen_values = true)]
        phase: Option<PhaseId>,
    },
    /// Print the pins as JSON
    State {
        /// Print the whole dashboard: phases, pins, agents and events
        #[arg(long)]
        full: bool,
    },
    /// Remove the event log and the pins
    Clear,
}

#[derive(Subcommand)]
pub(crate) enum EventCommand {
    /// Log an event; input_needed, error and blocker also pin
    Add(EventFields),
    /// Drop all but the latest events; pins stay
    Prune {
        /// How many stay
        #[arg(long, default_value_t = Log::PRUNE_TO, allow_hyphen_values = true)]
        keep: usize,
    },
}

#[derive(Args)]
pub(crate) struct EventFields {
    /// Any word, usually a message type
    #[arg(long = "type", value_name = "TYPE", value_parser = not_empty, allow_hyphen_values = true)]
    kind: String,
    /// The phase, such as 7 or 7.1
    #[arg(long, allow_hyphen_values = true)]
    phase: Option<String>,
    /// What happened, or what is asked
    #[arg(long, allow_hyphen_values = true)]
    detail: Option<String>,
    /// What kind of input is needed [default: the detail]
    #[arg(long, allow_hyphen_values = true)]
    input_type: Option<String>,
    /// What the phase's row shows [default: derived from the type]
    #[arg(long, allow_hyphen_values = true)]
    activity: Option<String>,
    /// Which of the phase's agents it is about
    #[arg(long, allow_hyphen_values = true)]
    agent: Option<String>,
    /// What a blocker's worker does: with pause, the pin goes when the phase moves on
    #[arg(long, allow_hyphen_values = true)]
    action: Option<String>,
}

impl EventFields {
    /// The event, still without its time. An empty phase, as from an unset shell variable, is none.
    pub(super) fn build(self) -> Outcome<Event> {
        let phase = self.phase.filter(|phase| !phase.trim().is_empty()).map(|phase| phase.parse()).transpose();
        let phase = phase.map_err(|error| Failure::new(format!("invalid value for '--phase': {error}")))?;
        Ok(Event::new(&self.kind, Timestamp::UNIX_EPOCH)
            .with_phase(phase)
            .with_detail(&self.detail.unwrap_or_default())
            .with_input_type(&self.input_type.unwrap_or_default())
            .with_activity(&self.activity.unwrap_or_default())
            .with_agent(&self.agent.unwrap_or_default())
            .with_action(&self.action.unwrap_or_default()))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Logged(Event),
    Pruned(PruneReply),
    Dismissed { dismissed: usize },
    Board(mow_core::Board),
    Full(Box<mow_core::Dashboard>),
    Cleared { cleared: bool, removed: Vec<&'static str> },
}

#[derive(Serialize)]
struct Counts {
    lines: usize,
    events: usize,
    pinned: usize,
    phases: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    auto_advance: Option<Milestone>,
}

impl Dashboard {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let project = context.project();
        let warnings = &mut context.warnings;
        let reply = match self {
            Self::Render(width) => return render(context, &project, width.get()),
            Self::Event(EventCommand::Add(fields)) => {
                let event = fields.build()?;
                Reply::Logged(project.add_event(|now| event.with_ts(now), warnings)?)
            }
            Self::Event(EventCommand::Prune { keep }) => Reply::Pruned(project.prune_events(keep, warnings)?.into()),
            Self::Ingest { json } if json == "-" => return ingest_lines(context, &project),
            Self::Ingest { json } => {
                let message = read_message(context, &project, &OnceCell::new(), &json, "")?;
                Reply::Logged(project.add_event(|now| message.to_event(now), &mut context.warnings)?)
            }
            Self::Dismiss { phase } => Reply::Dismissed { dismissed: project.dismiss(phase, warnings)? },
            Self::State { full: true } => Reply::Full(project.dashboard(Timestamp::now(), warnings).into()),
            Self::State { full: false } => Reply::Board(project.board(warnings).0),
            Self::Clear => {
                let cleared = project.clear()?;
                let removed = [cleared.events.then_some("events"), cleared.state.then_some("state")];
                Reply::Cleared { cleared: true, removed: removed.into_iter().flatten().collect() }
            }
        };
        context.print_json(&reply)
    }
}

fn render(context: &mut Context, project: &Project, width: usize) -> Outcome {
    let now = Timestamp::now();
    let dashboard = project.dashboard(now, &mut context.warnings);
    let lines = mow_render::dashboard(&dashboard, &mow_store::system_zone(), width);
    let pinned = dashboard.board().pins().len();
    if context.raw {
        return context.print_json(&Counts {
            lines: lines.len(),
            events: dashboard.recent_events().len(),
            pinned,
            phases: dashboard.rows().len(),
            auto_advance: dashboard.milestone(),
        });
    }

    let redraws = dashboard.config().dashboard_redraw() && is_terminal();
    let previous =
        dashboard.board().last_render().filter(|(_, drawn)| *drawn <= now && time::since(*drawn, now) < REDRAW_WITHIN);
    if let Some((height @ 1.., _)) = previous.filter(|_| redraws && context.warnings.is_empty()) {
        context.print(&format!("\r\x1b[{height}A\x1b[J"))?;
    }
    context.print_lines(&lines)?;
    if redraws {
        // If this cannot be noted, the next frame is appended, which loses nothing.
        let _ = project.note_render(lines.len(), now);
    }
    if dashboard.config().terminal_bell() && pinned > 0 { context.print(BELL) } else { Ok(()) }
}

/// Checks a message and warns of what is odd about it. `strictness` keeps the project's setting once that has been read.
fn read_message(
    context: &mut Context,
    project: &Project,
    strictness: &OnceCell<Strictness>,
    text: &str,
    place: &str,
) -> Outcome<Message> {
    let message =
        Message::ingest(text, || *strictness.get_or_init(|| project.config(&mut context.warnings).strictness()))?;
    validate(text, Strictness::Lenient).warnings().iter().for_each(|warning| context.warn(format!("{place}{warning}")));
    Ok(message)
}

/// Logs the lines that have arrived together with one sync, and only then acknowledges them.
/// A bad line is reported, and the others are still logged, even when nobody reads the output.
fn ingest_lines(context: &mut Context, project: &Project) -> Outcome {
    let mut lines = stdin::lines(MESSAGE_BYTES);
    let mut outcome = Ok(());
    let mut report = |context: &mut Context, place: String, failure| {
        if let Failure::Message(cause) = failure {
            context.complain("Error", &(place + &cause));
            outcome = Err(Failure::Exit(1));
        }
    };
    loop {
        let (batch, strictness) = (lines.next_batch(), OnceCell::new());
        if batch.is_empty() {
            return outcome;
        }
        let (mut messages, mut numbers) = (Vec::new(), Vec::new());
        for (number, line) in batch {
            let place = format!("line {number}: ");
            match line.map_err(Failure::new).and_then(|line| read_message(context, project, &strictness, &line, &place))
            {
                Ok(message) => {
                    messages.push(message);
                    numbers.push(number);
                }
                Err(failure) => report(context, place, failure),
            }
        }
        let place = match numbers[..] {
            [] => continue,
            [only] => format!("line {only}: "),
            [first, .., last] => format!("lines {first} to {last}: "),
        };
        if let Err(failure) = log_and_acknowledge(context, project, &messages) {
            report(context, place, failure);
        }
    }
}

fn log_and_acknowledge(context: &mut Context, project: &Project, messages: &[Message]) -> Outcome {
    let events = project.add_messages(messages, &mut context.warnings)?;
    context.print_json_lines(events.iter().map(Event::to_string))
}
