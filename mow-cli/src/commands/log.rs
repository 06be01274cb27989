use std::time::Duration;

use clap::Args;
use mow_core::{Timestamp, log::KEPT};
use mow_store::Machine;

use crate::{
    Context,
    failure::Outcome,
    options::{Width, length, not_empty},
};

#[derive(Args)]
#[command(after_help = "Examples:\n  mow log --since 1h\n  mow log --agent fix-login --json")]
pub(crate) struct Log {
    /// How far back to go, such as 30m or 2d; seven days are kept
    #[arg(long, value_name = "TIME", default_value = "24h", value_parser = length, allow_hyphen_values = true)]
    since: Duration,
    /// Only this agent: its name, or its id or the start of that
    #[arg(long, value_name = "ID", value_parser = not_empty, allow_hyphen_values = true)]
    agent: Option<String>,
    /// Print the entries as JSON
    #[arg(long)]
    json: bool,
    /// Remove the log
    #[arg(long, conflicts_with_all = ["json", "agent", "since"])]
    clear: bool,
    #[command(flatten)]
    width: Width,
}

impl Log {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        if self.clear {
            return context.print(if machine.clear_log()? { "Removed the log\n" } else { "There is no log\n" });
        }
        let now = Timestamp::now();
        let mut log = machine.log(now - self.since.min(KEPT), &mut context.warnings);
        if let Some(agent) = &self.agent {
            log = log.of_agent(agent);
        }
        if self.json {
            return context.print_json_line(serde_json::to_string(&log)?);
        }
        context.print_lines(&mow_render::log(&log, now, &mow_store::system_zone(), self.width.get()))
    }
}
