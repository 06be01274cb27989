use clap::{Args, Subcommand};
use serde::Serialize;

use super::PruneReply;
use crate::{Context, failure::Outcome, options::not_empty};

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  mow chat-log append --from phase-07 --to phase-08 --msg 'The schema is merged'
  mow chat-log read --from phase-08 --to phase-07
  mow chat-log prune --from phase-07 --to phase-08 --keep 50")]
pub(crate) enum ChatLog {
    /// Add a message
    Append {
        #[command(flatten)]
        pair: Pair,
        /// The message; its first 500 characters are kept
        #[arg(long, value_parser = not_empty, allow_hyphen_values = true)]
        msg: String,
    },
    /// Print the pair's messages, oldest first
    Read(Pair),
    /// Drop all but the latest messages
    Prune {
        #[command(flatten)]
        pair: Pair,
        /// How many stay
        #[arg(long, default_value_t = 200, allow_hyphen_values = true)]
        keep: usize,
    },
}

#[derive(Args)]
pub(crate) struct Pair {
    /// The sender
    #[arg(long, value_parser = not_empty, allow_hyphen_values = true)]
    from: String,
    /// The receiver
    #[arg(long, value_parser = not_empty, allow_hyphen_values = true)]
    to: String,
}

impl ChatLog {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let project = context.project();
        let (Self::Append { pair, .. } | Self::Read(pair) | Self::Prune { pair, .. }) = &self;
        let log = project.chat_log(&pair.from, &pair.to);
        match &self {
            Self::Append { msg, .. } => {
                let entry_size = log.append(msg)?.bytes;
                context.print_json(&Appended { appended: true, path: log.path().display().to_string(), entry_size })
            }
            Self::Read(_) => {
                let entries = log.read(&mut context.warnings)?;
                context.print_json(&entries)
            }
            Self::Prune { keep, .. } => context.print_json(&PruneReply::from(log.prune(*keep)?)),
        }
    }
}

#[derive(Serialize)]
struct Appended {
    appended: bool,
    path: String,
    entry_size: usize,
}
