//! Going to an agent's terminal, looking into it, and telling whether the person is looking at it. Nothing here can type.

mod kitty;
mod others;
pub mod tmux;

use std::{collections::HashMap, path::PathBuf};

use mow_core::fleet::{Agent, Multiplexer, Pane, mask};

use crate::{Machine, machine::Act};

/// How a [jump](Machine::jump) ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// The agent's pane is in front.
    There,
    /// The person's own client cannot be moved there, but this shell command gets there.
    ByHand(String),
    /// The agent is in no pane that mow can show. This sentence says where to find it.
    Elsewhere(String),
}

/// An agent's pane is gone, or its multiplexer does not answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PaneError(String);

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The pane that this process runs in, which is where the person is when they run a command.
pub fn current_pane() -> Option<Pane> {
    tmux::current().or_else(|| Pane::from_env(variable))
}

impl Machine {
    fn device_of(&self, agent: &Agent) -> Option<PathBuf> {
        self.terminal_of(agent.process()?)
    }

    /// Brings an agent's pane to the front, and marks its finished turn as seen.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{Report, State}};
    /// use mow_store::Arrival;
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// machine.report(Report::custom("deploy", State::Waiting))?;
    /// let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
    /// let arrival = machine.jump(fleet.jump_order(mow_store::current_pane().as_ref())[0])?;
    /// assert_eq!(arrival, Arrival::Elsewhere("no terminal or folder is known for deploy".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When its pane in tmux or kitty is gone, or that does not answer. Any other terminal that fails gives [`Arrival::Elsewhere`].
    pub fn jump(&self, agent: &Agent) -> Result<Arrival, PaneError> {
        if agent.machine().is_some() {
            return self.jump_to_remote(agent).map_err(PaneError);
        }
        let arrival = match self.pane_of(agent).map(|pane| (pane.multiplexer(), pane)) {
            Some((Multiplexer::Tmux, pane)) => {
                Some(tmux::show(&pane, self.device_of(agent).as_deref()).map_err(PaneError)?)
            }
            Some((Multiplexer::Kitty, pane)) => Some(kitty::show(&pane).map_err(PaneError)?),
            Some((Multiplexer::Zellij, pane)) => others::show_in_zellij(&pane).ok(),
            Some((_, pane)) => others::wezterm(&pane, "activate-pane").ok().map(|_| Arrival::There),
            None => self.show_device(agent),
        };
        let Some(arrival) = arrival else { return Ok(Arrival::Elsewhere(self.whereabouts(agent))) };
        // The person is there whether or not that can be written down.
        let _ = self.mark_seen(agent);
        Ok(arrival)
    }

    /// The text of an agent's pane, masked. It is `None` if the agent has no pane.
    ///
    /// # Errors
    ///
    /// As [`jump`](Self::jump).
    pub fn peek(&self, agent: &Agent) -> Result<Option<String>, PaneError> {
        if agent.machine().is_some() {
            let text: Option<String> = self.ask_remote(agent, &Act::Peek).map_err(PaneError)?;
            return Ok(text.map(|text| mask(&text).into_owned()));
        }
        let Some(pane) = self.pane_of(agent) else { return Ok(None) };
        let text = match pane.multiplexer() {
            Multiplexer::Kitty => kitty::peek(&pane),
            Multiplexer::Zellij => others::peek_in_zellij(&pane),
            Multiplexer::WezTerm => others::wezterm(&pane, "get-text"),
            _ => tmux::peek(&pane, self.device_of(agent).as_deref()),
        };
        Ok(Some(mask(&text.map_err(PaneError)?).into_owned()))
    }

    /// The agent's process names its terminal. Where its variables cannot be read, the person's own terminal is tried.
    fn show_device(&self, agent: &Agent) -> Option<Arrival> {
        let program = self.variable_of(agent.process()?, "TERM_PROGRAM").or_else(|| variable("TERM_PROGRAM"))?;
        others::show_device(&program, &self.device_of(agent)?).then_some(Arrival::There)
    }

    fn whereabouts(&self, agent: &Agent) -> String {
        let folder = Some(agent.place().folder()).filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.map(|folder| format!("in {}", folder.display()));
        let device = self.device_of(agent).map(|device| format!("on {}", device.display()));
        let parts: Vec<_> = folder.into_iter().chain(device).collect();
        if parts.is_empty() {
            format!("no terminal or folder is known for {}", agent.name())
        } else {
            format!("{} is {}", agent.name(), parts.join(", "))
        }
    }

    /// A look at which panes are in front now.
    pub fn focus(&self) -> Focus {
        Focus { machine: self.clone(), servers: HashMap::new() }
    }
}

/// Which panes the person is looking at. It asks each multiplexer's server once, so [take](Machine::focus) a new one for each moment.
#[derive(Debug)]
pub struct Focus {
    machine: Machine,
    /// The panes in front on each server.
    servers: HashMap<String, Vec<Pane>>,
}

impl Focus {
    /// Whether the agent's pane is in front, in a terminal that has the focus. Where that cannot be known, it is not.
    pub fn is_on(&mut self, agent: &Agent) -> bool {
        let Some(pane) = self.machine.pane_of(agent) else { return false };
        let Some(server) = pane.server() else { return false };
        let in_front = self.servers.entry(server.to_owned()).or_insert_with(|| match pane.multiplexer() {
            Multiplexer::Tmux => tmux::in_front(server),
            Multiplexer::Kitty => kitty::in_front(server),
            _ => Vec::new(),
        });
        in_front
            .iter()
            .any(|front| front.id() == pane.id() && pane.server_pid().is_none_or(|pid| front.server_pid() == Some(pid)))
    }
}
