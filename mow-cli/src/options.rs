//! The options and values that several commands take.

use std::time::Duration;

use clap::Args;
use mow_core::{
    Fleet,
    alerts::AlertKind,
    fleet::{Agent, Host, State},
};
use mow_render::MAX_WIDTH;
use mow_store::Machine;

use crate::{
    context::default_width,
    failure::{Failure, Outcome},
};

// The `--local` option.
#[derive(Args)]
pub(crate) struct Local {
    /// Leave out the other machines
    #[arg(long, global = true)]
    local: bool,
}

impl Local {
    pub(crate) fn machine(&self) -> Machine {
        if self.local { Machine::from_env().local() } else { Machine::from_env() }
    }
}

// The options that choose among the agents.
#[derive(Args)]
pub(crate) struct Chosen {
    /// Only the agents of this project
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    project: Option<String>,
    /// Only the agents in these states: waiting, failed, idle, stalled, working
    #[arg(long, value_name = "STATE,…", value_delimiter = ',', allow_hyphen_values = true)]
    state: Vec<State>,
}

impl Chosen {
    pub(crate) fn has(&self, agent: &Agent) -> bool {
        let is_its_project = |name: &String| name.to_lowercase() == agent.place().project().to_lowercase();
        self.project.as_ref().is_none_or(is_its_project)
            && (self.state.is_empty() || self.state.contains(&agent.state()))
    }

    pub(crate) fn of(&self, fleet: Fleet) -> Fleet {
        fleet.filtered(|agent| self.has(agent))
    }
}

// The `--width` option.
#[derive(Args)]
pub(crate) struct Width {
    /// Width in terminal cells [default: the terminal's, else COLUMNS, else 80]
    #[arg(long, value_parser = cells, allow_hyphen_values = true)]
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

pub(crate) fn length(text: &str) -> Result<Duration, &'static str> {
    let days = || text.strip_suffix('d')?.parse::<u32>().ok().map(|days| Duration::from_secs(86_400) * days);
    days().or_else(|| mow_core::time::parse_duration(text)).ok_or("it must be a length of time, such as 30s, 2m or 1h")
}

/// A state that can raise an alert.
#[cfg_attr(not(feature = "screen"), allow(dead_code))]
pub(crate) fn alert_kind(text: &str) -> Result<AlertKind, &'static str> {
    text.parse().map_err(|_| "it must be waiting, question, failed, idle or stalled")
}

/// The hosts that can be hooked, for a line of help.
pub(crate) fn host_names() -> String {
    let names: Vec<_> = Host::HOOKABLE.iter().map(|host| host.name()).collect();
    format!("One of {}", names.join(", "))
}

pub(crate) fn not_empty(text: &str) -> Result<String, &'static str> {
    if text.is_empty() { Err("it must not be empty") } else { Ok(text.to_owned()) }
}

/// The options that give these fields.
pub(crate) fn flags(fields: &[&str]) -> String {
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
