mod actions;
mod agents;
mod board;
mod list;
mod machine;
mod project;

use std::time::Duration;

use agents::Agents;
use board::{Board, News};
use clap::Args;
use machine::MachineBoard;
use mow_core::alerts::{AlertKind, Alerts};
use mow_store::{Machine, Project, WatchOptions, routes::Exec};
use project::ProjectBoard;

use crate::{
    Context,
    alerting::Routes,
    failure::{Failure, Outcome},
    live::{self, Inbox},
    options::{Local, alert_kind, length},
};

#[derive(Args)]
#[command(after_help = "\
In a project it shows that project's dashboard, in a repository with no .planning/ its agents, and outside any every agent.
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
    /// Which changes alert: waiting, question, failed, idle, stalled [default: all but stalled; in a project, pins and verifications]
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = alert_kind, action = clap::ArgAction::Set, allow_hyphen_values = true)]
    on: Option<Vec<AlertKind>>,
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
    #[command(flatten)]
    local: Local,
}

impl Watch {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        if self.pick && !live::has_screen() {
            return Err(Failure::new("--pick needs a terminal; `mow jump --all` needs none"));
        }
        let inbox = Inbox::new();
        let waker = inbox.waker.clone();
        let project = context.enclosing_project().filter(|_| !self.all && !self.pick);
        // A project is a folder of this machine.
        let machine = if project.is_some() { Machine::from_env().local() } else { self.local.machine() };
        let mut kinds = self.on.clone();
        kinds.iter_mut().for_each(|kinds| kinds.sort());
        let after = self.after.unwrap_or_default();
        let (chosen, root) = (format!("{kinds:?} {after:?}"), project.as_ref().map(Project::root));
        // The routes are opened before the first look, so that no alert falls between the two.
        let routes = if self.pick {
            None
        } else {
            let exec = self.exec.map(|script| Exec::new(script, root));
            Some(Routes::new(&machine, exec.map(|exec| (exec.options(&chosen), exec)), waker.clone())?)
        };
        let alerts = self.on.into_iter().fold(Alerts::new(), Alerts::on).after(after).catching_up().with_limits();
        let options = WatchOptions::new().with_alerts(alerts).with_polling(self.poll);
        let mut board: Box<dyn Board> = match (project, routes) {
            (Some(project), Some(routes)) => Box::new(ProjectBoard::new(project, &machine, options, routes, waker)?),
            (_, routes) => Box::new(MachineBoard::new(Agents::start(&machine, options, waker.clone())?, routes, waker)),
        };
        if live::has_screen() {
            live::show(&mut *board, inbox, context)
        } else {
            board::follow(&mut *board, inbox, context)
        }
    }
}
