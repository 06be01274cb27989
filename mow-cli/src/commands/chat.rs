use clap::{Args, Subcommand};
use mow_core::json::Json;

use super::pruned_json;
use crate::{Context, args::not_empty, failure::Outcome};

/// Keep a log of what two workers said to each other
#[derive(Subcommand)]
#[command(
    subcommand_required = true,
    after_help = "\
Examples:
  mow chat-log append --from phase-07 --to phase-08 --msg 'The schema is merged'
  mow chat-log read --from phase-08 --to phase-07
  mow chat-log prune --from phase-07 --to phase-08 --keep 50"
)]
pub(crate) enum ChatLog {
    /// Add a message
    Append {
        #[command(flatten)]
        pair: Pair,
        /// The message; its first 500 characters are kept
        #[arg(long, value_parser = not_empty)]
        msg: String,
    },
    /// Print the pair's messages, oldest first
    Read(Pair),
    /// Drop all but the latest messages
    Prune {
        #[command(flatten)]
        pair: Pair,
        /// How many stay
        #[arg(long, default_value_t = 200)]
        keep: usize,
    },
}

#[derive(Args)]
pub(crate) struct Pair {
    /// The sender
    #[arg(long, value_parser = not_empty)]
    from: String,
    /// The receiver
    #[arg(long, value_parser = not_empty)]
    to: String,
}

impl ChatLog {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let project = context.project();
        let (Self::Append { pair, .. } | Self::Read(pair) | Self::Prune { pair, .. }) = &self;
        let log = project.chat_log(&pair.from, &pair.to);
        let reply = match &self {
            Self::Append { msg, .. } => {
                let size = log.append(msg)?.bytes;
                let path = log.path().display().to_string();
                Json::object([("appended", true.into()), ("path", path.into()), ("entry_size", size.into())])
            }
            Self::Read(_) => Json::Array(log.read(&mut context.warnings)?),
            Self::Prune { keep, .. } => pruned_json(log.prune(*keep)?),
        };
        context.print_json(&reply)
    }
}
