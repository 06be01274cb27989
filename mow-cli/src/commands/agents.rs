use std::time::Duration;

use clap::{Args, Subcommand};
use mow_core::{
    Timestamp,
    fleet::{Host, Pane, Process, Report, State},
};
use mow_store::Machine;

use crate::{
    Context,
    context::env,
    failure::{Failure, Outcome},
    options::{Width, length, not_empty},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow agents
  mow agents --json
  mow agents dismiss fix-login
  mow agents mute fix-login --for 1h
  mow agents report --id deploy --state waiting --detail 'Promote to production?' --pid $$")]
pub(crate) struct Agents {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    width: Width,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Clear an agent's requests, failure or unread turn, or everyone's
    Dismiss {
        /// Its name, or its id or the start of that [default: all]
        id: Option<String>,
    },
    /// Keep an agent's row, but let it raise no alert
    Mute {
        /// Its name, or its id or the start of that
        id: String,
        /// For how long, such as 30m or 1h [default: until it is unmuted]
        #[arg(long = "for", value_name = "TIME", value_parser = length, allow_hyphen_values = true)]
        length: Option<Duration>,
    },
    /// Let a muted agent alert again
    Unmute {
        /// Its name, or its id or the start of that
        id: String,
    },
    /// Give a program of your own a row
    Report {
        /// Any text that stays the same for it
        #[arg(long, value_parser = not_empty, allow_hyphen_values = true)]
        id: String,
        /// waiting, failed, idle, stalled or working; gone takes the row away
        #[arg(long, allow_hyphen_values = true)]
        state: String,
        /// Its name [default: its id]
        #[arg(long, allow_hyphen_values = true)]
        name: Option<String>,
        /// What it asks or does
        #[arg(long, allow_hyphen_values = true)]
        detail: Option<String>,
        /// Its process, so that the row ends with that
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..), allow_hyphen_values = true)]
        pid: Option<u32>,
    },
}

/// The report of a program that runs here, in `cwd`.
pub fn custom_report(
    id: &str,
    state: &str,
    name: &str,
    detail: &str,
    pid: Option<u32>,
    cwd: &str,
) -> Result<Report, String> {
    let id = id.strip_prefix("custom:").unwrap_or(id);
    if id.trim().is_empty() || id.chars().count() > 128 {
        return Err("the id must have 1 to 128 characters".to_owned());
    }
    if state.eq_ignore_ascii_case("gone") {
        return Ok(Report::ended(Host::Custom, id));
    }
    let state: State = state.parse().map_err(|problem| format!("{problem}; or gone"))?;
    let report =
        Report::custom(id, state).with_name(name).with_detail(detail).with_cwd(cwd).with_pane(Pane::from_env(env));
    Ok(report
        .with_process(pid.map(|pid| Process::new(pid, None)))
        .with_phase(env("MOW_PHASE").and_then(|phase| phase.parse().ok())))
}

impl Agents {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        match self.action {
            Some(Action::Report { id, state, name, detail, pid }) => {
                let [name, detail] = [name, detail].map(Option::unwrap_or_default);
                Ok(machine.report(
                    custom_report(&id, &state, &name, &detail, pid, &context.cwd.to_string_lossy())
                        .map_err(Failure::new)?,
                )?)
            }
            Some(Action::Dismiss { id }) => {
                let fleet = context.fleet();
                let agents = id.map_or(Ok(fleet.agents()), |id| fleet.find(&id).map(std::slice::from_ref))?;
                let mut notes = Vec::new();
                for agent in agents.iter().filter(|agent| agent.is_stuck() || agent.is_unread()) {
                    machine.dismiss(agent)?;
                    notes.push(format!("Dismissed {}", agent.name()));
                }
                notes.extend(notes.is_empty().then(|| "Nothing to dismiss".to_owned()));
                context.print_notes(&notes)
            }
            Some(Action::Mute { id, length }) => {
                let fleet = context.fleet();
                let agent = fleet.find(&id)?;
                machine.mute(agent, length)?;
                let length = length.map(|length| format!(" for {}", mow_render::duration(length)));
                context.print_notes(&[format!("Muted {}{}", agent.name(), length.unwrap_or_default())])
            }
            Some(Action::Unmute { id }) => {
                let fleet = context.fleet();
                let agent = fleet.find(&id)?;
                machine.unmute(agent)?;
                context.print_notes(&[format!("Unmuted {}", agent.name())])
            }
            None if self.json => {
                let fleet = context.fleet();
                context.print_json_line(serde_json::to_string(&fleet)?)
            }
            None => {
                let stall_after = machine.config(&mut context.warnings).stall_after();
                let mut survey = machine.survey(&mut context.warnings);
                survey.read_progress();
                let fleet = survey.fleet(stall_after, Timestamp::now());
                context.print_lines(&mow_render::fleet(&fleet, self.width.get()))
            }
        }
    }
}
