use clap::Subcommand;
use mow_core::{
    MessageType, Timestamp,
    json::Json,
    message::{self, ENVELOPE, MessageError, Strictness},
};

use crate::{
    Context,
    args::{self, free_fields, options},
    failure::{Failure, Outcome},
};

/// Make or check a worker's JSON message
#[derive(Subcommand)]
#[command(
    subcommand_required = true,
    after_help = "\
Examples:
  mow message format plan_started --phase 7 --plan 07-03 --raw
  mow message parse '{\"v\":2,\"type\":\"plan_started\",\"phase\":\"7\",\"plan\":\"07-03\"}'"
)]
pub(crate) enum Message {
    /// Make a schema v2 message
    #[command(after_help = types_help())]
    Format {
        /// One of the types below
        #[arg(value_name = "TYPE")]
        kind: String,
        /// Add a one-line summary
        #[arg(long)]
        summary: bool,
        /// Each --a-b VALUE becomes the string field a_b
        #[arg(value_name = "--FIELD VALUE", trailing_var_arg = true, allow_hyphen_values = true)]
        fields: Vec<String>,
    },
    /// Check a message; an invalid one still exits 0
    Parse {
        /// The message's text
        #[arg(allow_hyphen_values = true)]
        json: String,
    },
}

fn types_help() -> String {
    let rows =
        MessageType::ALL.iter().map(|kind| format!("  {:<18}{}\n", kind.name(), options(kind.required_fields())));
    let example = "mow message format error --phase 8 --plan 08-01 --error 'tests failed' --summary";
    format!("Types and their required options:\n{}\nExample:\n  {example}", rows.collect::<String>())
}

/// Tries strictly first, so that a complete message costs no file read.
fn strictness(context: &mut Context, strict: Result<impl Sized, MessageError>) -> Strictness {
    match strict {
        Err(MessageError::MissingFields(..)) => context.project().config(&mut context.warnings).strictness(),
        _ => Strictness::Strict,
    }
}

impl Message {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Format { kind, summary, fields } => format(context, &kind, summary, &fields),
            Self::Parse { json } => {
                let strictness = strictness(context, message::validate(&json, Strictness::Strict).kind());
                context.print_json(&message::report(&json, strictness))
            }
        }
    }
}

fn format(context: &mut Context, kind: &str, mut summary: bool, words: &[String]) -> Outcome {
    let kind: MessageType = kind.parse().map_err(|error| {
        let names: Vec<_> = MessageType::ALL.iter().map(|kind| kind.name()).collect();
        Failure::new(format!("{error}. The types are {}", names.join(", ")))
    })?;
    let mut fields = Vec::new();
    for (name, value) in free_fields(words, &["summary", "help"])? {
        match value {
            None if name == "help" => return args::parse_and_run(["message", "format", "--help"], context),
            None => summary = true,
            Some(_) if ENVELOPE.contains(&&*name) => {
                context.warn(format!("--{name} is ignored: it is part of the envelope"))
            }
            Some(value) => fields.push((name, Json::from(value))),
        }
    }
    let compose = |strictness| mow_core::Message::compose(kind, Timestamp::now(), fields.clone(), strictness);
    let composed = compose(Strictness::Strict).or_else(|error| compose(strictness(context, Err::<(), _>(error))));
    let mut message = composed.map_err(|error| match &error {
        MessageError::MissingFields(_, missing) => Failure::new(format!("{error} (add {})", options(missing))),
        _ => error.into(),
    })?;
    if summary {
        let summary = message.summary();
        message = message.with("summary", summary);
    }
    message.warnings().iter().for_each(|warning| context.warn(warning));

    let text = message.to_string();
    if context.raw {
        return context.print_json(&Json::parse(&text)?);
    }
    let size = text.len();
    let mut reply = Json::object([("message", text.into()), ("size", size.into()), ("type", kind.name().into())]);
    reply.set("summary", message.get("summary").cloned());
    context.print_json(&reply)
}
