mod served;
mod sources;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use mow_core::{
    Timestamp,
    json::{Json, Object},
    reviews::{Calendar, Drift, EVENTS, new_record_in},
};
#[cfg(feature = "server")]
pub(super) use served::{Served, is_held};
pub(super) use sources::Sources;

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
  mow reviews --member me=$HOME/.claude/projects --member ci=/shared/ci --only ci
  mow reviews record verdict --reviewer lead --verdict REVISE
  mow reviews drift --agents ./agents")]
pub(crate) struct ReviewsCommand {
    /// The window, today included; it is compared with as many days before it
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=36_500), allow_hyphen_values = true)]
    days: u32,
    /// Print the reply of the server's /api/metrics
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sources: Sources,
    /// Read the folders that the `mow serve` on this port shows
    #[arg(long, value_name = "PORT", allow_hyphen_values = true)]
    served_on: Option<u16>,
    /// Count one member's records alone
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    only: Option<String>,
    #[command(flatten)]
    width: Width,
    #[command(subcommand)]
    action: Option<Action>,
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
    /// Compare a squad's agents with its reference texts; exit 1 if any has drifted, and 2 on an error
    Drift {
        /// The squad's folder [default: ./agents if it has a _shared, else agents under CLAUDE_CONFIG_DIR or ~/.claude]
        #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
        agents: Option<PathBuf>,
        /// A section less alike than this, in percent, has drifted
        #[arg(long, default_value_t = Drift::THRESHOLD, value_parser = clap::value_parser!(u8).range(..=100), allow_hyphen_values = true)]
        threshold: u8,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
}

fn events_help() -> String {
    let rows: String = EVENTS.iter().map(|(event, fields)| format!("  {event:<22}{}\n", flags(fields))).collect();
    format!(
        "Events and their required options:\n{rows}\nExample:\n  mow reviews record auto-fix-applied --agent fixer --success true"
    )
}

impl ReviewsCommand {
    pub(crate) fn run(mut self, context: &mut Context) -> Outcome {
        match self.action {
            Some(Action::Record { event, fields }) => return record(context, &event, &fields, self.sources.root),
            Some(Action::Drift { agents, threshold, json }) => {
                let folder = agents.or(self.sources.agents).unwrap_or_else(|| mow_store::agents_folder(&context.cwd));
                return drift(context, &folder, threshold, json || self.json, self.width.get());
            }
            None => {}
        }
        if let Some(port) = self.served_on {
            self.sources.root.extend(served::roots(port)?);
        }
        let calendar = Calendar::new(Timestamp::now(), mow_store::system_zone()).with_window(self.days);
        // The settings join and part projects, so a fault in them must not pass in silence.
        mow_store::Machine::from_env().config(&mut context.warnings);
        let mut reviews = self.sources.reviews(&context.cwd)?;
        let report = match &self.only {
            Some(member) => reviews
                .refresh_member(member, &calendar)
                .ok_or_else(|| Failure::new(format!("no --member is named '{member}'")))?,
            None => reviews.refresh(&calendar),
        };
        if self.json {
            return context.print_json_line(report.to_json_text());
        }
        // The page sends its reader here for a file's path, so each file is named at least once.
        let (mut named, mut shown) = (std::collections::HashSet::new(), 0);
        for warning in reviews.warnings() {
            if named.insert(warning.path().to_owned()) || shown < SHOWN_WARNINGS {
                shown += 1;
                context.warn(warning);
            }
        }
        if let Some(more @ 1..) = report.parse_warnings().checked_sub(shown) {
            context.warn(format!("{more} more lines or files cannot be read"));
        }
        context.print_lines(&mow_render::review_table(&report, self.days, self.width.get()))
    }
}

fn drift(context: &mut Context, folder: &Path, threshold: u8, json: bool, width: usize) -> Outcome {
    let drift = mow_store::read_drift(folder, threshold, &mut context.warnings)
        .map_err(|error| Failure::new(format!("{error}; name the squad's folder with --agents")))?;
    if json {
        context.print_json_line(serde_json::to_string(&drift)?)
    } else {
        context.print_lines(&mow_render::drift(&drift, width))
    }?;
    if drift.is_behind() { Err(Failure::Exit(1)) } else { Ok(()) }
}

fn record(context: &mut Context, event: &str, words: &[String], mut roots: Vec<PathBuf>) -> Outcome {
    let mut fields = Object::new();
    for (name, value) in free_fields(words, &["help"])? {
        match value {
            None => return Err(Failure::HelpWanted(&["reviews", "record"])),
            Some(root) if name == "root" => roots.push(root.into()),
            Some(port) if name == "served_on" => roots.push(served::root(&port)?),
            Some(value) => drop(fields.insert(name, Json::from(value))),
        }
    }
    if roots.len() > 1 {
        return Err(Failure::new("a record goes to one place, so give --root only once"));
    }
    let record = new_record_in(
        event,
        &context.cwd.to_string_lossy(),
        mow_store::repository_of(&context.cwd).as_ref(),
        Timestamp::now(),
        fields,
    )?;
    if !EVENTS.iter().any(|(known, _)| known.eq_ignore_ascii_case(event)) {
        context.warn(format!("'{event}' is recorded, but it is not an event that this release counts"));
    }
    mow_store::append_review(roots.first().map(PathBuf::as_path), &record)?;
    mow_store::Machine::from_env().remember_checkout(&context.cwd);
    context.print_json_line(record.to_string())
}
