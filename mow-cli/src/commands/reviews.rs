use std::path::PathBuf;

use clap::{Args, Subcommand};
use mow_core::{
    Timestamp,
    json::{Json, Object},
    reviews::{Calendar, EVENTS, new_record},
};
use mow_store::Reviews;

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::{Width, flags, free_fields},
};

const SHOWN_WARNINGS: usize = 10;

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow reviews
  mow reviews --days 7 --root ~/.claude/projects --root /shared/projects
  mow reviews record verdict --reviewer lead --verdict REVISE")]
pub(crate) struct ReviewsCommand {
    /// The window, today included; it is compared with as many days before it
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=36_500), allow_hyphen_values = true)]
    days: u32,
    /// Print the reply of the server's /api/metrics
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    roots: Roots,
    #[command(flatten)]
    width: Width,
    #[command(subcommand)]
    action: Option<Action>,
}

// The `--root` option.
#[derive(Args)]
pub(crate) struct Roots {
    /// A projects folder; may be repeated [default: projects under CLAUDE_CONFIG_DIR, else under ~/.claude]
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    pub(crate) root: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum Action {
    /// Append a record for the current folder
    #[command(after_help = events_help())]
    Record {
        /// One of the events below
        event: String,
        /// Each --a-b VALUE becomes the field a_b of detail; --session-id, --project, --command and --ts are the record's own
        #[arg(value_name = "--FIELD VALUE", trailing_var_arg = true, allow_hyphen_values = true)]
        fields: Vec<String>,
    },
}

fn events_help() -> String {
    let rows: String = EVENTS.iter().map(|(event, fields)| format!("  {event:<22}{}\n", flags(fields))).collect();
    format!(
        "Events and their required options:\n{rows}\nExample:\n  mow reviews record auto-fix-applied --agent fixer --success true"
    )
}

impl ReviewsCommand {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        if let Some(Action::Record { event, fields }) = self.action {
            return record(context, &event, &fields, self.roots.root);
        }
        let calendar = Calendar::new(Timestamp::now(), mow_store::system_zone()).with_window(self.days);
        let report = Reviews::new(self.roots.root).refresh(&calendar);
        if self.json {
            return context.print_json_line(report.to_json_text());
        }
        report
            .warnings()
            .take(SHOWN_WARNINGS)
            .for_each(|(project, problem)| context.warn(format!("{project}: {problem}")));
        if let Some(more @ 1..) = report.parse_warnings().checked_sub(SHOWN_WARNINGS) {
            context.warn(format!("{more} more lines or files cannot be read"));
        }
        context.print_lines(&mow_render::review_table(&report, self.days, self.width.get()))
    }
}

fn record(context: &mut Context, event: &str, words: &[String], mut roots: Vec<PathBuf>) -> Outcome {
    let mut fields = Object::new();
    for (name, value) in free_fields(words, &["help"])? {
        match value {
            None => return Err(Failure::HelpWanted(&["reviews", "record"])),
            Some(root) if name == "root" => roots.push(root.into()),
            Some(value) => drop(fields.insert(name, Json::from(value))),
        }
    }
    if roots.len() > 1 {
        return Err(Failure::new("a record goes to one place, so give --root only once"));
    }
    let record = new_record(event, &context.cwd.to_string_lossy(), Timestamp::now(), fields)?;
    if !EVENTS.iter().any(|(known, _)| known.eq_ignore_ascii_case(event)) {
        context.warn(format!("'{event}' is recorded, but it is not an event that this release counts"));
    }
    mow_store::append_review(roots.first().map(PathBuf::as_path), &record)?;
    context.print_json_line(record.to_string())
}
