//! The command line's top level.

use clap::{Args, CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::{
    commands::{self, hook::Hook},
    context::Context,
    failure::{Failure, Outcome},
};

/// Which of my coding agents needs me now?
#[derive(Parser)]
#[command(
    name = "mow",
    version,
    args_override_self = true,
    arg_required_else_help = false,
    after_help = "\
Examples:
  mow                         Show every agent, live, as `mow watch --all` does
  mow setup --write --user    Let the agents' hosts report the detail
  mow alerts on               Be told when one needs you, with no terminal open
  mow dashboard render        Print this project's dashboard once
  mow help COMMAND            Show a command's options and examples"
)]
struct Cli {
    /// Print compact JSON; may stand anywhere
    // `run` takes this out before the parse; it is defined for help and completions.
    #[arg(long, global = true)]
    raw: bool,
    #[command(subcommand)]
    command: Command,
}

// Defining every command's options would take longer than running one, so that is deferred.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Show agents live, and alert when one needs you
    #[cfg(feature = "screen")]
    Watch(commands::watch::Watch),
    /// List every agent on this machine, the most urgent first
    Agents(commands::agents::Agents),
    /// Go to the terminal of the agent that needs you most
    Jump(commands::jump::Jump),
    /// Get alerts with no terminal open, on the desktop or a phone
    #[cfg(feature = "screen")]
    Alerts(commands::alerts::Alerts),
    /// Talk to an editor's extension, in lines of JSON
    #[command(after_help = "An extension runs this for each window. To see its lines:\n  mow editor")]
    #[cfg(feature = "screen")]
    Editor,
    /// List, add or remove the other machines on the board
    Machines(commands::machines::Machines),
    /// Tell what happened while you were away
    Log(commands::log::Log),
    /// Say how long your agents waited for you, and for what
    Waits(commands::waits::Waits),
    /// Print who needs you as one line, for Claude Code, tmux or a shell prompt
    Statusline(commands::statusline::Statusline),
    /// Print the settings that have agents report to mow, or write them
    Setup(commands::setup::Setup),
    /// Check the hosts, the hooks and the terminal, and say what fixes each problem
    Doctor(commands::doctor::Doctor),
    /// Take out every hook that mow wrote, and end its processes
    Uninstall(commands::uninstall::Uninstall),
    /// Take one payload from an agent's host, on standard input
    Hook(Hook),
    /// Show a team's discussion: who answers whom, what is agreed, what is disputed
    #[cfg(feature = "screen")]
    Team(commands::team::TeamCommand),
    /// Answer "has my REVISE rate dropped?", or record a review
    Reviews(commands::reviews::ReviewsCommand),
    /// Serve the agents page and the review trends on 127.0.0.1
    #[cfg(feature = "server")]
    Serve(commands::serve::Serve),
    /// Log events, and print the dashboard
    Dashboard(Group<commands::dashboard::Dashboard>),
    /// Make or check a worker's JSON message
    Message(Group<commands::message::Message>),
    /// Keep a log of what two workers said to each other
    ChatLog(Group<commands::chat::ChatLog>),
    /// Print a banner, a progress bar, an event line or a worker's notice
    Format(Group<commands::format::Format>),
    /// Print a shell's completion script
    #[cfg(feature = "screen")]
    Completions(commands::completions::Completions),
}

// clap defers the arguments of a command, but not subcommands that stand in their place.
#[derive(Args)]
#[command(arg_required_else_help = false)]
struct Group<T: Subcommand> {
    #[command(subcommand)]
    command: T,
}

impl Command {
    fn run(self, context: &mut Context) -> Outcome {
        match self {
            #[cfg(feature = "screen")]
            Self::Watch(command) => command.run(context),
            Self::Agents(command) => command.run(context),
            #[cfg(feature = "screen")]
            Self::Alerts(command) => command.run(context),
            #[cfg(feature = "screen")]
            Self::Editor => commands::editor::run(),
            Self::Machines(command) => command.run(context),
            Self::Log(command) => command.run(context),
            Self::Waits(command) => command.run(context),
            Self::Doctor(command) => command.run(context),
            Self::Jump(command) => command.run(context),
            Self::Statusline(command) => command.run(context),
            Self::Setup(command) => command.run(context),
            Self::Uninstall(command) => command.run(context),
            Self::Hook(command) => command.run(context),
            #[cfg(feature = "screen")]
            Self::Team(command) => command.run(context),
            Self::Reviews(command) => command.run(context),
            #[cfg(feature = "server")]
            Self::Serve(command) => command.run(context),
            Self::Dashboard(group) => group.command.run(context),
            Self::Message(group) => group.command.run(context),
            Self::ChatLog(group) => group.command.run(context),
            Self::Format(group) => group.command.run(context),
            #[cfg(feature = "screen")]
            Self::Completions(command) => command.run(Cli::command(), context),
        }
    }
}

pub(crate) fn parse_and_run(words: &[&str], context: &mut Context) -> Outcome {
    let words = if words.is_empty() { words_for_no_command(context)? } else { words };
    // A hook runs for every call of every agent, and building the parser would take a good part of its time.
    if let Some(hook) = words.strip_prefix(&["hook"]).and_then(Hook::as_installed) {
        return hook.run(context);
    }
    let argv = || ["mow"].iter().chain(words);
    match Cli::try_parse_from(argv()) {
        Ok(cli) => match cli.command.run(context) {
            Err(Failure::HelpWanted(command)) => parse_and_run(&[command, &["--help"]].concat(), context),
            outcome => outcome,
        },
        Err(error) if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
            let mut whole = Cli::command();
            whole.build();
            inherit_examples(&mut whole);
            context.print(&whole.try_get_matches_from(argv()).err().unwrap_or(error).to_string())
        }
        Err(error) => Err(Failure::new(one_line(&error.to_string()))),
    }
}

/// `mow` alone opens the board in a terminal, and prints its help anywhere else.
#[cfg_attr(not(feature = "screen"), allow(unused_variables))]
fn words_for_no_command(context: &mut Context) -> Outcome<&'static [&'static str]> {
    #[cfg(feature = "screen")]
    if crate::live::has_screen() {
        commands::welcome::offer(context)?;
        return Ok(&["watch", "--all"]);
    }
    Ok(&["--help"])
}

/// Gives each subcommand that has no examples those of its group.
fn inherit_examples(group: &mut clap::Command) {
    let examples = group.get_after_help().cloned().unwrap_or_default();
    for command in group.get_subcommands_mut() {
        if command.get_after_help().is_none() {
            *command = std::mem::take(command).after_help(examples.clone());
        }
        inherit_examples(command);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn check_options(command: &clap::Command) {
        for option in command.get_opts() {
            assert!(option.is_allow_hyphen_values_set(), "{option} of {command} refuses a value such as -x");
        }
        command.get_subcommands().for_each(check_options);
    }

    #[test]
    fn an_installed_hook_is_read_as_the_parser_would_and_any_other_is_left_to_it() {
        let words = |line: &'static str| line.split_whitespace().collect::<Vec<_>>();
        for line in ["", "--reviews", "--host codex", "--host claude --reviews"] {
            let parsed = Cli::try_parse_from(["mow", "hook"].into_iter().chain(words(line))).unwrap();
            let Command::Hook(parsed) = parsed.command else { panic!("{line} is no hook") };
            assert_eq!(Hook::as_installed(&words(line)), Some(parsed), "{line}");
        }
        for line in ["--help", "--host", "--host nobody", "--host --reviews", "--find-client a"] {
            assert_eq!(Hook::as_installed(&words(line)), None, "{line}");
        }
    }

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        let mut whole = Cli::command();
        whole.build();
        check_options(&whole);
        for command in whole.get_subcommands().filter(|command| command.get_name() != "help") {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("mow {}", command.get_name())), "{} has no example", command.get_name());
        }
    }
}
