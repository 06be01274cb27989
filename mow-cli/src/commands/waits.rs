use clap::Args;
use mow_core::{Timestamp, waits::KEPT_DAYS};
use mow_store::Machine;

use crate::{Context, failure::Outcome, options::Width};

#[derive(Args)]
#[command(after_help = "Examples:\n  mow waits\n  mow waits --days 30 --json")]
pub(crate) struct Waits {
    /// How many days to count, today included; at most 90 are kept
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=i64::from(KEPT_DAYS)), allow_hyphen_values = true)]
    days: u32,
    /// Print the sums as JSON
    #[arg(long)]
    json: bool,
    /// Remove the record
    #[arg(long, conflicts_with = "json")]
    clear: bool,
    #[command(flatten)]
    width: Width,
}

impl Waits {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        if self.clear {
            return context.print(if machine.clear_waits()? {
                "Removed the record of waits\n"
            } else {
                "There is no record of waits\n"
            });
        }
        let summary = machine.waits(self.days, Timestamp::now(), &mow_store::system_zone(), &mut context.warnings);
        if self.json {
            return context.print_json_line(serde_json::to_string(&summary)?);
        }
        context.print_lines(&mow_render::waits(&summary, self.width.get()))
    }
}
