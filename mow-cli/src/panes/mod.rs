//! Going to an agent's terminal, and looking into it. Nothing here can type.

pub(crate) mod tmux;

use std::process::Command;

use mow_core::fleet::{Agent, Multiplexer, Pane};
use mow_store::Machine;

use crate::{context::env, program::output};

/// How a jump ended.
pub(crate) enum Arrival {
    There,
    /// The person's own client cannot be moved there, but this command gets there.
    ByHand(String),
}

/// The pane that the person is in.
pub(crate) fn current() -> Option<Pane> {
    tmux::current().or_else(|| Pane::from_env(env))
}

fn kitty(pane: &Pane, action: &str) -> Result<String, String> {
    let mut command = Command::new("kitty");
    command.args(["@", "--to", pane.server().unwrap_or_default(), action, "--match", &format!("id:{}", pane.id())]);
    output(&mut command).map_err(|cause| format!("its pane {pane} is gone or cannot be reached ({cause})"))
}

fn terminal(agent: &Agent) -> Option<std::path::PathBuf> {
    Machine::from_env().terminal_of(agent.process()?)
}

/// Goes to a pane that only an event named.
pub(crate) fn show_id(id: &str) -> Result<Arrival, String> {
    tmux::show(&Pane::tmux(id, None).ok_or_else(|| format!("'{id}' is not a tmux pane id"))?, None)
}

/// Goes to an agent's pane. `None` if it has none.
pub(crate) fn show(agent: &Agent) -> Option<Result<Arrival, String>> {
    let pane = Machine::from_env().pane_of(agent)?;
    Some(match pane.multiplexer() {
        Multiplexer::Kitty => kitty(&pane, "focus-window").map(|_| Arrival::There),
        _ => tmux::show(&pane, terminal(agent).as_deref()),
    })
}

/// The text of an agent's pane.
#[cfg(feature = "screen")]
pub(crate) fn peek(agent: &Agent) -> Option<Result<String, String>> {
    let pane = Machine::from_env().pane_of(agent)?;
    Some(match pane.multiplexer() {
        Multiplexer::Kitty => kitty(&pane, "get-text"),
        _ => tmux::peek(&pane, terminal(agent).as_deref()),
    })
}

/// Where to find an agent that has no pane.
pub(crate) fn whereabouts(agent: &Agent) -> String {
    let folder = Some(agent.place().folder()).filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.map(|folder| format!("in {}", folder.display()));
    let parts: Vec<_> =
        folder.into_iter().chain(terminal(agent).map(|device| format!("on {}", device.display()))).collect();
    if parts.is_empty() {
        format!("no terminal or folder is known for {}", agent.name())
    } else {
        format!("{} is {}", agent.name(), parts.join(", "))
    }
}

/// What to tell the person of a jump to `agent`; `None` if they are there.
#[cfg(feature = "screen")]
pub(crate) fn go_to(agent: &Agent) -> Option<String> {
    match show(agent) {
        Some(Ok(Arrival::There)) => None,
        Some(Ok(Arrival::ByHand(command))) => Some(format!("To get there, run: {command}")),
        Some(Err(cause)) => Some(format!("{}: {cause}", agent.name())),
        None => Some(whereabouts(agent)),
    }
}
