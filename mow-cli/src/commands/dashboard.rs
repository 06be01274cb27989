use std::time::Duration;

use clap::{Args, Subcommand};
use mow_core::{
    Event, Message, PhaseId, PinKind, Timestamp,
    board::Log,
    json::Json,
    limits::MESSAGE_BYTES,
    message::{Strictness, validate},
    time,
};
use mow_render::alert::BELL;
use mow_store::Project;

use super::pruned_json;
use crate::{
    Context,
    args::{Width, not_empty},
    context::is_terminal,
    failure::{Failure, Outcome},
    stdin,
};

/// A frame older than this has probably scrolled on, so it is not overwritten.
const REDRAW_WITHIN: Duration = Duration::from_secs(5);

/// Log events, and print the dashboard
#[derive(Subcommand)]
#[command(
    subcommand_required = true,
    after_help = "\
Examples:
  mow dashboard render --width 100
  mow dashboard event add --type input_needed --phase 7 --detail 'Bash: npm test'
  mow dashboard ingest \"$(mow message format plan_started --phase 7 --plan 07-03 --raw)\"
  mow dashboard dismiss --phase 7
  mow dashboard state --full"
)]
pub(crate) enum Dashboard {
    /// Print the dashboard once; with --raw, its counts
    Render(Width),
    /// Add to the event log, or prune it
    #[command(subcommand)]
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
        #[arg(long)]
        phase: Option<PhaseId>,
    },
    /// Print the pins as JSON
    State {
        /// Print the whole board: phases, pins, agents and events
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
        #[arg(long, default_value_t = Log::PRUNE_TO)]
        keep: usize,
    },
}

#[derive(Args)]
pub(crate) struct EventFields {
    /// Any word, usually a message type
    #[arg(long = "type", value_name = "TYPE", value_parser = not_empty)]
    kind: String,
    /// The phase, such as 7 or 7.1
    #[arg(long)]
    phase: Option<String>,
    /// What happened, or what is asked
    #[arg(long)]
    detail: Option<String>,
    /// What kind of input is needed [default: the detail]
    #[arg(long)]
    input_type: Option<String>,
    /// What the phase's row shows [default: derived from the type]
    #[arg(long)]
    activity: Option<String>,
    /// Which of the phase's agents it is about
    #[arg(long)]
    agent: Option<String>,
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
            .with_agent(&self.agent.unwrap_or_default()))
    }
}

impl Dashboard {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let project = context.project();
        let warnings = &mut context.warnings;
        let reply = match self {
            Self::Render(width) => return render(context, &project, width.get()),
            Self::Event(EventCommand::Add(fields)) => {
                let event = fields.build()?;
                project.add_event(|now| event.with_ts(now), warnings)?.to_json()
            }
            Self::Event(EventCommand::Prune { keep }) => pruned_json(project.prune_events(keep, warnings)?),
            Self::Ingest { json } if json == "-" => return ingest_lines(context, &project),
            Self::Ingest { json } => ingest(context, &project, &json, "")?,
            Self::Dismiss { phase } => {
                let (board, _) = project.board(warnings);
                let count = phase.as_ref().map_or(board.pins().len(), |phase| board.pins_of(phase).count());
                if count > 0 {
                    project.add_event(|now| Event::new(Event::DISMISS, now).with_phase(phase), warnings)?;
                }
                Json::object([("dismissed", count.into())])
            }
            Self::State { full: true } => project.dashboard(Timestamp::now(), warnings).to_json(),
            Self::State { full: false } => project.board(warnings).0.to_json(),
            Self::Clear => {
                let cleared = project.clear()?;
                let removed = [cleared.events.then_some("events"), cleared.state.then_some("state")];
                Json::object([("cleared", true.into()), ("removed", removed.into_iter().flatten().collect())])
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
        let mut counts = Json::object([
            ("lines", lines.len().into()),
            ("events", dashboard.recent_events().len().into()),
            ("pinned", pinned.into()),
            ("phases", dashboard.rows().len().into()),
        ]);
        counts.set("auto_advance", dashboard.milestone().map(|milestone| milestone.to_json()));
        return context.print_json(&counts);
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

/// Logs one message. An alert is never refused for a missing field.
fn ingest(context: &mut Context, project: &Project, text: &str, place: &str) -> Outcome<Json> {
    let verdict = validate(text, Strictness::Lenient);
    let is_alert = PinKind::of(verdict.kind()?).is_some();
    let strictness = if is_alert { Strictness::Lenient } else { project.config(&mut context.warnings).strictness() };
    let message = Message::parse_with(text, strictness)?;
    verdict.warnings().iter().for_each(|warning| context.warn(format!("{place}{warning}")));
    Ok(project.add_event(|now| message.to_event(now), &mut context.warnings)?.to_json())
}

/// A bad line is reported, and the others are still logged, even when nobody reads the output.
fn ingest_lines(context: &mut Context, project: &Project) -> Outcome {
    let mut outcome = Ok(());
    for (number, line) in stdin::lines(MESSAGE_BYTES) {
        let place = format!("line {number}: ");
        let logged = line.map_err(Failure::new).and_then(|line| ingest(context, project, &line, &place));
        if let Err(Failure::Message(cause)) = logged.and_then(|event| context.print_json_line(event.to_string())) {
            context.complain("Error", &(place + &cause));
            outcome = Err(Failure::Exit(1));
        }
    }
    outcome
}
