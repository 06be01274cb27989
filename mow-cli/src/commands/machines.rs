use std::time::Duration;

use clap::{Args, Subcommand};
use mow_core::Timestamp;
use mow_store::{Connection, Machine};

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::not_empty,
};

/// A first connection may have to wake a machine or start a container.
const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Args)]
#[command(after_help = "\
mow must be installed there too. A command must pass standard input on, as `-i` makes docker and kubectl do.

Examples:
  mow machines add build-server
  mow machines add dev -- docker exec -i dev
  mow machines
  mow machines remove dev")]
pub(crate) struct Machines {
    /// Print the machines as JSON
    #[arg(long)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Try a machine, and put its agents on the board if that works
    Add {
        /// Its name, which is also what ssh gets
        name: String,
        /// The path of mow over there [default: wherever a hook looks for it]
        #[arg(long, value_name = "PATH", value_parser = not_empty, allow_hyphen_values = true)]
        mow: Option<String>,
        /// A command that runs a program there [default: ssh NAME]
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// Take a machine off the board
    Remove {
        /// Its name
        name: String,
    },
}

impl Machines {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        match self.action {
            Some(Action::Add { name, mow, command }) => {
                let connection = Connection::new(&name)?.with_command(command).with_mow(mow.as_deref());
                let fleet = machine.reach(&connection, TIMEOUT);
                if let Some(cause) = fleet.machines().iter().find_map(|status| status.detail()) {
                    return Err(Failure::new(format!("{name} was not added: {cause}")));
                }
                machine.add_connection(&connection)?;
                let count = fleet.agents().len();
                context.print_notes(&[format!(
                    "Added {name}, which has {count} agent{}",
                    if count == 1 { "" } else { "s" }
                )])
            }
            Some(Action::Remove { name }) if machine.remove_connection(&name)? => {
                context.print_notes(&[format!("Removed {name}")])
            }
            Some(Action::Remove { name }) => {
                Err(Failure::new(format!("no machine is named '{name}'; `mow machines` lists them")))
            }
            None => {
                let fleet = machine.fleet(Timestamp::now(), &mut context.warnings);
                if self.json {
                    return context.print_json_line(serde_json::to_string(fleet.machines())?);
                }
                context.print_lines(&mow_render::machines(&fleet))
            }
        }
    }
}
