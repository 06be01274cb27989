use clap::Subcommand;
use mow_core::{
    MessageType, Timestamp,
    json::Json,
    message::{self, ENVELOPE, MessageError, Strictness},
};
use serde::Serialize;

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::{flags, free_fields},
};

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  mow message format plan_started --phase 7 --plan 07-03 --raw
  mow message parse '{\"v\":2,\"type\":\"plan_started\",\"phase\":\"7\",\"plan\":\"07-03\"}'")]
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
    let rows = MessageType::ALL.iter().map(|kind| format!("  {:<18}{}\n", kind.name(), flags(kind.required_fields())));
    let example = "mow message format error --phase 8 --plan 08-01 --error 'tests failed' --summary";
    let rule = "A message with --phase and a --detail or an --activity may lack the others, with a warning for each.";
    format!("Types and their required options:\n{}\n{rule}\n\nExample:\n  {example}", rows.collect::<String>())
}

/// The standard check comes first, so that a message which passes it costs no file read.
fn strictness(context: &mut Context, checked: Result<impl Sized, MessageError>) -> Strictness {
    match checked {
        Err(MessageError::MissingFields(..)) => context.project().config(&mut context.warnings).strictness(),
        _ => Strictness::Standard,
    }
}

impl Message {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Format { kind, summary, fields } => format(context, &kind, summary, &fields),
            Self::Parse { json } => {
                let strictness = strictness(context, message::validate(&json, Strictness::Standard).kind());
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
            None if name == "help" => return Err(Failure::HelpWanted(&["message", "format"])),
            None => summary = true,
            Some(_) if ENVELOPE.contains(&&*name) => {
                context.warn(format!("--{name} is ignored: it is part of the envelope"))
            }
            Some(value) => fields.push((name, Json::from(value))),
        }
    }
    let compose = |strictness| mow_core::Message::compose(kind, Timestamp::now(), fields.clone(), strictness);
    let composed = compose(Strictness::Standard).or_else(|error| compose(strictness(context, Err::<(), _>(error))));
    let mut message = composed.map_err(|error| match &error {
        MessageError::MissingFields(_, missing) => Failure::new(format!("{error} (add {})", flags(missing))),
        _ => error.into(),
    })?;
    if summary {
        let summary = message.summary();
        message = message.with("summary", summary);
    }
    message.warnings().iter().for_each(|warning| context.warn(warning));

    if context.raw {
        return context.print_json(&message);
    }
    let text = message.to_string();
    context.print_json(&Formatted { size: text.len(), message: text, r#type: kind, summary: message.get("summary") })
}

#[derive(Serialize)]
struct Formatted<'a> {
    message: String,
    size: usize,
    r#type: MessageType,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a Json>,
}
