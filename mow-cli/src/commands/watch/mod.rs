mod agents;
mod alerts;
mod board;
mod machine;
mod project;

use std::time::Duration;

use agents::Agents;
use alerts::Routes;
use board::{Board, News};
use clap::Args;
use machine::MachineBoard;
use mow_core::{alerts::Alerts, fleet::State};
use project::ProjectBoard;

use crate::{
    Context,
    failure::{Failure, Outcome},
    live::{self, Inbox},
};

#[derive(Args)]
#[command(after_help = "\
In a project it shows that project's dashboard, and outside any it shows every agent on the machine.
Press ? for the keys. With no terminal, it prints each new event or alert as a plain line.

Examples:
  mow watch --all
  mow watch --all --on waiting,failed
  mow watch --all --after 2m --exec 'my-pager \"$MOW_AGENT_NAME: $MOW_AGENT_DETAIL\"'
  mow watch")]
pub(crate) struct Watch {
    /// Show every agent on the machine
    #[arg(long)]
    all: bool,
    /// Which changes alert: waiting, failed, idle, stalled [default: the first three; in a project, pins and verifications]
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = kind, action = clap::ArgAction::Set, allow_hyphen_values = true)]
    on: Option<Vec<State>>,
    /// Alert only for what is still so after this long, such as 30s or 2m
    #[arg(long, value_name = "TIME", value_parser = length, allow_hyphen_values = true)]
    after: Option<Duration>,
    /// Run this shell command for each alert, which is in MOW_PIN_TEXT, MOW_AGENT_NAME, MOW_AGENT_DETAIL and more
    #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
    exec: Option<String>,
    /// Pick among every agent, and end after the jump, as for `tmux display-popup`
    #[arg(long, conflicts_with_all = ["on", "after", "exec"])]
    pick: bool,
    /// Look for changes four times a second, as on a network drive that does not report them
    #[arg(long)]
    poll: bool,
}

fn kind(text: &str) -> Result<State, &'static str> {
    text.parse().ok().filter(|state| *state != State::Working).ok_or("it must be waiting, failed, idle or stalled")
}

fn length(text: &str) -> Result<Duration, &'static str> {
    mow_core::time::parse_duration(text).ok_or("it must be a length of time, such as 30s, 2m or 1h")
}

impl Watch {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        if self.pick && !live::has_screen() {
            return Err(Failure::new("--pick needs a terminal; `mow jump --all` needs none"));
        }
        let inbox = Inbox::new();
        let waker = inbox.waker.clone();
        let alerts = self.on.into_iter().fold(Alerts::new(), Alerts::on).after(self.after.unwrap_or_default());
        let (agents, routes) = (Agents::new(&waker, self.poll), Routes::new(self.exec));
        let mut board: Box<dyn Board> = match context.enclosing_project().filter(|_| !self.all && !self.pick) {
            Some(project) => Box::new(ProjectBoard::new(project, agents, alerts, routes, waker, self.poll)),
            None => Box::new(MachineBoard::new(agents, alerts, routes, waker, self.pick)),
        };
        if live::has_screen() {
            live::show(&mut *board, inbox, context)
        } else {
            board::follow(&mut *board, inbox, context)
        }
    }
}
