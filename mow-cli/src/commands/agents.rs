use std::time::Duration;

use clap::{Args, Subcommand};
use mow_core::{
    Timestamp,
    fleet::{Agent, Explanation},
    time,
};

use super::{follow::follow, report::Statement, wait::Wait};
use crate::{
    Context,
    failure::{Failure, Outcome},
    options::{Chosen, Local, Width, length},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow agents
  mow agents --follow --json
  mow agents --project shop --state waiting
  mow agents show fix-login
  mow agents rename shop-2 migration
  mow agents wait migration --for idle,failed --timeout 10m
  mow agents ended
  mow agents explain fix-login
  mow agents dismiss fix-login
  mow agents mute fix-login --for 1h
  mow agents report --id deploy --state waiting --detail 'Promote to production?' --pid $$
  mow agents report --host bot --id 7 --request db --kind permission --detail 'Bash: make migrate'
  mow agents report --host bot --id 7 --request db --answer yes")]
pub(crate) struct Agents {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    /// With --json, print the list again on each change, and at least every 5 seconds
    #[arg(long, requires = "json")]
    follow: bool,
    #[command(flatten)]
    chosen: Chosen,
    #[command(flatten)]
    width: Width,
    #[command(flatten)]
    local: Local,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Show all that an agent asks for, its last reply, its files and its tasks
    Show {
        /// Its name or its id, or the start of either
        id: String,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        width: Width,
    },
    /// Give an agent a name
    Rename {
        /// Its name or its id, or the start of either
        id: String,
        /// The new name; an empty one takes it back
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    /// Wait until an agent, or any, is in some state, and print it as JSON
    Wait(Wait),
    /// Clear an agent's requests, failure or unread turn, or everyone's
    Dismiss {
        /// Its name or its id, or the start of either [default: all]
        id: Option<String>,
        /// Dismiss only the agents that have finished a turn and ask nothing
        #[arg(long, conflicts_with = "id")]
        finished: bool,
    },
    /// Mark an agent's finished turn as read
    Read {
        /// Its name or its id, or the start of either
        id: String,
    },
    /// Keep an agent's row, but let it raise no alert
    Mute {
        /// Its name or its id, or the start of either
        id: String,
        /// For how long, such as 30m or 1h [default: until it is unmuted]
        #[arg(long = "for", value_name = "TIME", value_parser = length, allow_hyphen_values = true)]
        length: Option<Duration>,
    },
    /// Let a muted agent alert again
    Unmute {
        /// Its name or its id, or the start of either
        id: String,
    },
    /// List the sessions of the last 7 days that are over, each with the command that resumes it
    Ended {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
        /// Forget them, with their resume commands
        #[arg(long, conflicts_with = "json")]
        clear: bool,
    },
    /// Say which rule decided an agent's row, and on what evidence. A bug report should hold this
    Explain {
        /// Its name or its id, or the start of either
        id: String,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Give a program of your own a row
    Report(Box<Statement>),
    /// Do what mow on another machine asks about an agent here
    #[command(hide = true)]
    Act { id: String, act: String },
}

impl Agents {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = self.local.machine();
        match self.action {
            Some(Action::Report(statement)) => {
                let reported = machine.report(statement.report(&context.cwd.to_string_lossy()).map_err(Failure::new)?);
                super::start_alerts_if_missing(&machine);
                Ok(reported?)
            }
            Some(Action::Show { id, json, width }) => {
                let fleet = context.fleet(&machine, Some(&id));
                let details = machine.show(fleet.find(&id)?)?;
                if json || self.json {
                    return context.print_json_line(serde_json::to_string(&details)?);
                }
                context.print_lines(&mow_render::details(&details, &fleet, width.width.unwrap_or(self.width.get())))
            }
            Some(Action::Rename { id, name }) => {
                let fleet = context.fleet(&machine, Some(&id));
                let agent = fleet.find(&id)?;
                machine.rename(agent, &name)?;
                let renamed = context.fleet(&machine, Some(agent.id()));
                context.print_notes(&[format!("{} is now {}", agent.label(), renamed.find(agent.id())?.label())])
            }
            Some(Action::Wait(wait)) => wait.run(&machine, &self.chosen, context),
            Some(Action::Dismiss { id, finished }) => {
                let fleet = context.fleet(&machine, id.as_deref());
                let agents = id.map_or(Ok(fleet.agents()), |id| fleet.find(&id).map(std::slice::from_ref))?;
                let mut notes = Vec::new();
                let is_meant = if finished { Agent::has_only_finished } else { Agent::can_be_dismissed };
                for agent in agents.iter().filter(|agent| is_meant(agent)) {
                    machine.dismiss(agent)?;
                    notes.push(format!("Dismissed {}", agent.label()));
                }
                notes.extend(notes.is_empty().then(|| "Nothing to dismiss".to_owned()));
                context.print_notes(&notes)
            }
            Some(Action::Read { id }) => Ok(machine.mark_seen(context.fleet(&machine, Some(&id)).find(&id)?)?),
            Some(Action::Mute { id, length }) => {
                let fleet = context.fleet(&machine, Some(&id));
                let agent = fleet.find(&id)?;
                machine.mute(agent, length)?;
                let length = length.map(|length| format!(" for {}", mow_render::duration(length)));
                context.print_notes(&[format!("Muted {}{}", agent.label(), length.unwrap_or_default())])
            }
            Some(Action::Unmute { id }) => {
                let fleet = context.fleet(&machine, Some(&id));
                let agent = fleet.find(&id)?;
                machine.unmute(agent)?;
                context.print_notes(&[format!("Unmuted {}", agent.label())])
            }
            Some(Action::Ended { clear: true, .. }) => context.print_notes(&[match machine.clear_ended()? {
                0 => "There are no ended sessions".to_owned(),
                1 => "Removed 1 ended session".to_owned(),
                count => format!("Removed {count} ended sessions"),
            }]),
            Some(Action::Ended { json, .. }) => {
                let now = Timestamp::now();
                let ended = machine.ended(now, &mut context.warnings);
                if json || self.json {
                    return context.print_json_line(serde_json::to_string(&ended)?);
                }
                context.print_lines(&mow_render::ended(&ended, now, self.width.get()))
            }
            Some(Action::Explain { id, json }) => {
                let fleet = context.fleet(&machine, Some(&id));
                let explanation = machine.explain(fleet.find(&id)?)?;
                if json || self.json {
                    return context.print_json_line(serde_json::to_string(&explanation)?);
                }
                context.print_notes(&explained(&explanation))
            }
            Some(Action::Act { id, act }) => context.print_json_line(machine.act_for_peer(&id, &act)),
            None if self.follow => follow(&machine, &self.chosen, context),
            None if self.json => {
                let fleet = self.chosen.of(context.fleet(&machine, None));
                context.print_json_line(serde_json::to_string(&fleet)?)
            }
            None => {
                let fleet = machine.fleet_with_progress(Timestamp::now(), &mut context.warnings);
                let (had_agents, fleet) = (!fleet.agents().is_empty(), self.chosen.of(fleet));
                if had_agents && fleet.agents().is_empty() {
                    return context.print("No agent fits\n");
                }
                context.print_lines(&mow_render::fleet(&fleet, self.width.get()))
            }
        }
    }
}

fn explained(why: &Explanation) -> Vec<String> {
    let mut lines =
        vec![format!("{} is {}, by the rule {}.", why.id(), why.state(), why.rule()), "Evidence:".to_owned()];
    lines.extend(why.evidence().iter().map(|sentence| format!("  {sentence}")));
    lines.extend(why.signals().next().map(|_| "Its last signals:".to_owned()));
    lines.extend(why.signals().map(|(at, words)| format!("  {}  {words}", time::format(at))));
    lines
}
