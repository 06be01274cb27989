//! `mow agents wait`, for scripts.

use std::time::Duration;

use clap::Args;
use mow_core::fleet::State;
use mow_store::{Machine, WaitOptions, Waited};

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::{Chosen, length},
};

/// The exit code of `timeout`.
const TIMED_OUT: u8 = 124;

#[derive(Args)]
#[command(after_help = "\
It exits 0 when the state has come, 1 if that agent has ended, and 124 at the timeout.

Examples:
  mow agents wait
  mow agents wait migration --for idle,failed --next --timeout 10m")]
pub(crate) struct Wait {
    /// Its name or its id, or the start of either [default: any that is not muted]
    id: Option<String>,
    /// The states to wait for [default: any but working]
    #[arg(long = "for", value_name = "STATE,…", value_delimiter = ',', allow_hyphen_values = true)]
    states: Vec<State>,
    /// Ignore where it stands now
    #[arg(long)]
    next: bool,
    /// Give up after this long, such as 10m
    #[arg(long, value_name = "TIME", value_parser = length, allow_hyphen_values = true)]
    timeout: Option<Duration>,
}

impl Wait {
    pub(crate) fn run(self, machine: &Machine, chosen: &Chosen, context: &mut Context) -> Outcome {
        let mut options = WaitOptions::new().with_timeout(self.timeout).only_next(self.next);
        if !self.states.is_empty() {
            options = options.for_states(self.states);
        }
        if let Some(id) = &self.id {
            options = options.for_agent(context.fleet(machine, Some(id)).find(id)?);
        }
        match options.wait(machine, |agent| chosen.has(agent))? {
            Waited::Reached(agent) => context.print_json_line(serde_json::to_string(&agent)?),
            Waited::Ended => Err(Failure::new(format!("{} has ended", self.id.unwrap_or_default()))),
            _ => Err(Failure::Exit(TIMED_OUT)),
        }
    }
}
