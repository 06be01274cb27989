//! The command line's top level, and the values that several commands take.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand, error::ErrorKind};
use mow_render::MAX_WIDTH;

use crate::{
    Context, commands, default_width,
    failure::{Failure, Outcome},
};

/// A command's name, its options, and what runs it.
struct Entry {
    name: &'static str,
    define: fn(Command) -> Command,
    run: fn(&mut ArgMatches, &mut Context) -> Outcome,
}

macro_rules! entries {
    ($($(#[$condition:meta])* $name:literal => $define:ident($command:ty),)*) => {
        &[$($(#[$condition])* Entry {
            name: $name,
            define: <$command>::$define,
            run: |matches, context| <$command>::from_arg_matches_mut(matches)?.run(context),
        },)*]
    };
}

const COMMANDS: &[Entry] = entries! {
    #[cfg(feature = "screen")]
    "watch" => augment_args(commands::watch::Watch),
    #[cfg(feature = "screen")]
    "team" => augment_args(commands::team::TeamCommand),
    "reviews" => augment_args(commands::reviews::ReviewsCommand),
    #[cfg(feature = "server")]
    "serve" => augment_args(commands::serve::Serve),
    "jump" => augment_args(commands::jump::Jump),
    "setup" => augment_args(commands::setup::Setup),
    "statusline" => augment_args(commands::statusline::Statusline),
    "hook" => augment_args(commands::hook::Hook),
    "dashboard" => augment_subcommands(commands::dashboard::Dashboard),
    "message" => augment_subcommands(commands::message::Message),
    "chat-log" => augment_subcommands(commands::chat::ChatLog),
    "format" => augment_subcommands(commands::format::Format),
    #[cfg(feature = "screen")]
    "completions" => augment_args(commands::completions::Completions),
};

const EXAMPLES: &str = "\
Examples:
  mow setup --write        Let Claude Code's hooks report to mow
  mow watch                Show the live dashboard
  mow dashboard render     Print it once
  mow help COMMAND         Show a command's options and examples";

/// The command line. Defining every command takes longer than running one, so one that is `named` is defined alone.
pub(crate) fn definition(named: Option<&str>) -> Command {
    let only = COMMANDS.iter().find(|entry| Some(entry.name) == named).map(std::slice::from_ref);
    // `run` takes this option out before the parse; it is defined for help and completions.
    let raw = Arg::new("raw")
        .long("raw")
        .action(ArgAction::SetTrue)
        .global(true)
        .help("Print compact JSON; may stand anywhere");
    Command::new("mow")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Live feedback for teams of coding agents: which one needs you now?")
        .after_help(EXAMPLES)
        .arg(raw)
        .subcommand_required(true)
        .subcommands(only.unwrap_or(COMMANDS).iter().map(|entry| (entry.define)(Command::new(entry.name))))
}

/// On the path that `words` take: lets a value start with a hyphen, makes a missing subcommand a plain error,
/// and gives a subcommand that has no examples its group's.
fn loosen(command: Command, words: &[&str]) -> Command {
    let takes_text = |arg: &Arg| !arg.is_positional() && arg.get_action().takes_values();
    let command = command.arg_required_else_help(false).args_override_self(true);
    let command = command.mut_args(|arg| if takes_text(&arg) { arg.allow_hyphen_values(true) } else { arg });
    let Some((word, rest)) = words.split_first().filter(|(word, _)| command.find_subcommand(word).is_some()) else {
        return command;
    };
    let examples = command.get_after_help().cloned().unwrap_or_default();
    command.mut_subcommands(|next| match next.get_after_help() {
        _ if next.get_name() != *word => next,
        Some(_) => loosen(next, rest),
        None => loosen(next.after_help(examples.clone()), rest),
    })
}

pub(crate) fn parse_and_run<'a>(words: impl IntoIterator<Item = &'a str>, context: &mut Context) -> Outcome {
    let mut words: Vec<_> = words.into_iter().collect();
    if words.is_empty() {
        words.push("--help");
    }
    match loosen(definition(words.first().copied()), &words).try_get_matches_from(["mow"].iter().chain(&words)) {
        Ok(mut matches) => {
            let (name, mut matches) = matches.remove_subcommand().unwrap_or_default();
            COMMANDS.iter().filter(|entry| entry.name == name).try_for_each(|entry| (entry.run)(&mut matches, context))
        }
        Err(error) if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
            context.print(&error.to_string())
        }
        Err(error) => Err(Failure::new(one_line(&error.to_string()))),
    }
}

/// clap's message without its usage and its advice on `--`.
fn one_line(message: &str) -> String {
    let lines = message.trim_start_matches("error: ").lines().map(str::trim);
    let cause = lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more information"));
    cause
        .filter(|line| !line.is_empty() && !line.starts_with("tip: to pass"))
        .collect::<Vec<_>>()
        .join(" ")
        .replace(" tip: ", "; ")
}

/// The `--width` option.
#[derive(Args)]
pub(crate) struct Width {
    /// Width in terminal cells [default: the terminal's, else COLUMNS, else 80]
    #[arg(long, value_parser = cells)]
    pub(crate) width: Option<usize>,
}

impl Width {
    pub(crate) fn get(&self) -> usize {
        self.width.unwrap_or_else(default_width)
    }
}

pub(crate) fn cells(text: &str) -> Result<usize, String> {
    let width = text.parse().ok().filter(|width| (1..=MAX_WIDTH).contains(width));
    width.ok_or_else(|| format!("it must be a whole number from 1 to {MAX_WIDTH}"))
}

pub(crate) fn not_empty(text: &str) -> Result<String, &'static str> {
    if text.is_empty() { Err("it must not be empty") } else { Ok(text.to_owned()) }
}

/// The options that give these fields.
pub(crate) fn options(fields: &[&str]) -> String {
    fields.iter().map(|field| format!("--{}", field.replace('_', "-"))).collect::<Vec<_>>().join(" ")
}

/// Reads `--a-b VALUE` and `--a-b=VALUE` as the field `a_b`. An option in `flags` takes no value, and gives `None`.
pub(crate) fn free_fields(words: &[String], flags: &[&str]) -> Outcome<Vec<(String, Option<String>)>> {
    let mut fields = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let option = word.strip_prefix("--").filter(|option| !option.is_empty() && !option.starts_with('='));
        let option = option
            .ok_or_else(|| Failure::new(format!("unexpected argument '{word}'; give each field as --name VALUE")))?;
        let (name, value) = match option.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None if flags.contains(&option) => (option, None),
            None => (
                option,
                Some(&**words.next().ok_or_else(|| Failure::new(format!("a value is required for '{word}'")))?),
            ),
        };
        fields.push((name.replace('-', "_"), value.map(str::to_owned)));
    }
    Ok(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        definition(None).debug_assert();
        for command in definition(None).get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("mow {}", command.get_name())), "{} has no example", command.get_name());
        }
    }
}
