use clap::Args;
use mow_core::{Dashboard, Timestamp, dashboard::Destination, fleet::Agent};
use mow_store::{Arrival, Machine, panes::tmux};

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::Local,
};

#[derive(Args)]
#[command(after_help = "\
In a project it goes to the most urgent agent there, and outside any to the most urgent on the machine.
From that agent's own pane it goes on to the next, so one key walks the queue. `mow setup --tmux` prints that key.

Examples:
  mow jump --all
  mow jump fix-login")]
pub(crate) struct Jump {
    /// An agent's name, or its id or the start of that
    id: Option<String>,
    /// Choose among every agent on the machine
    #[arg(long, conflicts_with = "id")]
    all: bool,
    #[command(flatten)]
    local: Local,
}

impl Jump {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let from = mow_store::current_pane();
        if let Some(project) = context.enclosing_project().filter(|_| !self.all && self.id.is_none()) {
            let dashboard: Dashboard = project.dashboard(Timestamp::now(), &mut Vec::new());
            return go(dashboard.jump_order(from.as_ref()), context);
        }
        let fleet = context.fleet(&self.local.machine(), self.id.as_deref());
        let agents: Vec<&Agent> = match &self.id {
            Some(id) => vec![fleet.find(id)?],
            None if from.is_some() => fleet.jump_order(from.as_ref()),
            // An editor's key runs this in no pane, so the person is wherever they look.
            None => {
                let mut focus = Machine::from_env().focus();
                fleet.jump_order_from(|agent| focus.is_on(agent, fleet.agents()))
            }
        };
        go(agents.into_iter().map(Destination::Agent).collect(), context)
    }
}

/// Goes to the first that can be reached, and says which could not.
fn go(order: Vec<Destination<'_>>, context: &mut Context) -> Outcome {
    if order.is_empty() {
        return context.print("No agent is waiting\n");
    }
    let (mut gone, mut notes) = (Vec::new(), Vec::new());
    let mut arrival = None;
    for destination in order {
        let (who, outcome) = match destination {
            Destination::Agent(agent) => match Machine::from_env().jump(agent) {
                Ok(Arrival::Elsewhere(whereabouts)) => {
                    notes.push(whereabouts);
                    continue;
                }
                // A further jump would cover the terminal that was just raised.
                Ok(Arrival::Near(whereabouts)) => {
                    notes.push(whereabouts);
                    break;
                }
                outcome => (agent.label().into_owned(), outcome.map_err(|cause| cause.to_string())),
            },
            Destination::Row(row, Some(pane)) => {
                (row.map_or("An agent".to_owned(), |row| row.label()), tmux::show_id(pane))
            }
            _ => continue,
        };
        match outcome {
            Ok(how) => {
                arrival = Some((who, how));
                break;
            }
            Err(cause) => gone.push(format!("{who}: {cause}")),
        }
    }
    if arrival.is_none() && notes.is_empty() {
        let unknown = "no tmux pane is known for a waiting agent; `mow setup` adds the hooks that note it";
        return Err(Failure::new(if gone.is_empty() { unknown.to_owned() } else { gone.join("; ") }));
    }
    gone.iter().for_each(|cause| context.warn(cause));
    if let Some((who, Arrival::ByHand(command))) = arrival {
        notes.push(format!("To get to {who}, run: {command}"));
    }
    context.print_notes(&notes)
}
