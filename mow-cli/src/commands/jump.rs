use std::{io::IsTerminal, path::PathBuf, process::Command, time::Duration};

use clap::Args;
use mow_core::{Dashboard, Timestamp, dashboard::Destination, fleet::Agent, time};
use mow_store::{Arrival, Machine, background::Background, file, panes::tmux, replace::replace_private};

use crate::{
    Context,
    context::{env, is_terminal},
    failure::{Failure, Outcome},
    options::Local,
};

/// A jump within this time of the last belongs to the same walk through the queue.
const SAME_WALK: Duration = Duration::from_secs(30);

#[derive(Args)]
#[command(after_help = "\
In a project it goes to the most urgent agent there, and outside any to the most urgent on the machine.
From that agent's own pane it goes on to the next, so one key walks the queue. `mow setup --tmux` prints that key.
On a terminal outside tmux, it attaches to the agent's pane.

Examples:
  mow jump --all
  mow jump fix-login")]
pub(crate) struct Jump {
    /// An agent's name, or its id or the start of that
    id: Option<String>,
    /// Choose among every agent on the machine
    #[arg(long, conflicts_with = "id")]
    all: bool,
    /// This is the click on a notification, whose jump the background process makes if it runs
    #[arg(long, hide = true, requires = "id")]
    clicked: bool,
    #[command(flatten)]
    local: Local,
}

impl Jump {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let background = Background::of(&Machine::from_env());
        if let Some(id) = self.id.as_deref().filter(|_| self.clicked && background.is_running()) {
            return Ok(background.ask_for_jump(id)?);
        }
        let from = mow_store::current_pane();
        if let Some(project) = context.enclosing_project().filter(|_| !self.all && self.id.is_none()) {
            let dashboard: Dashboard = project.dashboard(Timestamp::now(), &mut Vec::new());
            return go(dashboard.jump_order(from.as_ref()), context);
        }
        let fleet = context.fleet(&self.local.machine(), self.id.as_deref());
        let agents: Vec<&Agent> = match &self.id {
            Some(id) => vec![fleet.find(id)?],
            None => match last_miss().filter(|id| fleet.find(id).is_ok_and(Agent::needs_person)) {
                Some(missed) => fleet.jump_order_from(|agent| agent.id() == missed),
                None if from.is_some() => fleet.jump_order(from.as_ref()),
                // An editor's key runs this in no pane, so the person is wherever they look.
                None => {
                    let mut focus = Machine::from_env().focus();
                    fleet.jump_order_from(|agent| focus.is_on(agent, fleet.agents()))
                }
            },
        };
        go(agents.into_iter().map(Destination::Agent).collect(), context)
    }
}

fn miss_file() -> PathBuf {
    Machine::from_env().state_folder().join("missed-jump")
}

/// Returns the id of the agent at which the last jump stopped short, if that was just now. The next jump goes on past it.
fn last_miss() -> Option<String> {
    file::modified(&miss_file()).filter(|at| time::since(*at, Timestamp::now()) < SAME_WALK)?;
    file::read(&miss_file()).ok()?
}

/// Returns whether the person has typed this in a terminal that no multiplexer runs.
fn is_in_a_plain_terminal() -> bool {
    cfg!(unix) && is_terminal() && std::io::stdin().is_terminal() && env("TMUX").is_none() && env("ZELLIJ").is_none()
}

/// Runs the command that shows the agent in this terminal.
fn attach(command: &str, agent: Option<&Agent>) -> Outcome {
    if let Some(agent) = agent {
        Machine::from_env().mark_seen(agent)?;
    }
    let status = Command::new("/bin/sh").args(["-c", command]).status()?;
    if status.success() { Ok(()) } else { Err(Failure::new(format!("this has failed: {command}"))) }
}

/// Goes to the first that can be reached, and says which could not.
fn go(order: Vec<Destination<'_>>, context: &mut Context) -> Outcome {
    if order.is_empty() {
        return context.print("No agent is waiting\n");
    }
    let (mut gone, mut notes) = (Vec::new(), Vec::new());
    let mut stop = None;
    for destination in order {
        let (who, agent, outcome) = match destination {
            Destination::Agent(agent) => {
                let outcome = Machine::from_env().jump(agent).map_err(|cause| cause.to_string());
                (agent.label().into_owned(), Some(agent), outcome)
            }
            Destination::Row(row, Some(pane)) => {
                (row.map_or("An agent".to_owned(), |row| row.label()), None, tmux::show_id(pane))
            }
            _ => continue,
        };
        match outcome {
            Ok(Arrival::Elsewhere(whereabouts)) => notes.push(whereabouts),
            Err(cause) => gone.push(format!("{who}: {cause}")),
            Ok(arrival) => {
                stop = Some((who, agent, arrival));
                break;
            }
        }
    }
    if stop.is_none() && notes.is_empty() {
        let unknown = "no tmux pane is known for a waiting agent; `mow setup` adds the hooks that note it";
        return Err(Failure::new(if gone.is_empty() { unknown.to_owned() } else { gone.join("; ") }));
    }
    gone.iter().for_each(|cause| context.warn(cause));
    let missed = match stop {
        Some((_, agent, Arrival::ByHand(command))) if is_in_a_plain_terminal() => {
            context.print_notes(&notes)?;
            return attach(&command, agent);
        }
        Some((who, agent, Arrival::ByHand(command))) => {
            notes.push(format!("To get to {who}, run: {command}"));
            agent
        }
        // A further jump would cover the terminal that was just raised.
        Some((_, agent, Arrival::Near(whereabouts))) => {
            notes.push(whereabouts);
            agent
        }
        _ => None,
    };
    // Without this file the next jump only starts at the top again.
    let _ = match missed {
        Some(agent) => replace_private(&miss_file(), agent.id()),
        None => file::remove(&miss_file()).map(drop),
    };
    context.print_notes(&notes)
}
