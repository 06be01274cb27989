//! Which panes are in front, and what shows that the person is there.

use std::collections::HashMap;

use mow_core::{
    Timestamp,
    fleet::{Agent, Multiplexer, Pane},
};

use super::{editors::Windows, kitty, terminals::Terminals, tmux};

/// What the terminals show of the person and one agent's pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sighting {
    pub(crate) view: View,
    /// When the person last gave input in that pane's terminal, to the second.
    pub(crate) input: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum View {
    /// Nothing shows the pane, or nothing tells.
    #[default]
    Unknown,
    /// The pane is in front, in a terminal that says that it has the focus.
    InFront,
    /// The pane is the current one in an editor's focused window, which cannot tell whether it shows.
    ProbablyInFront,
    /// A client of tmux shows the pane, in a terminal that does not tell whether it has the focus.
    Shown,
    /// A client of tmux shows the pane, in a terminal that has lost the focus.
    Unfocused,
    /// The person's terminal shows another pane.
    Behind,
}

/// Which panes are in front. It asks each editor and each multiplexer's server once, so [take](crate::Machine::focus) a new one for each moment.
#[derive(Debug)]
#[doc(hidden)]
pub struct Focus {
    terminals: Terminals,
    /// The clients of each tmux server, and the pane in front in each kitty.
    tmux_clients: HashMap<String, Vec<tmux::Client>>,
    kitty_panes: HashMap<String, Vec<Pane>>,
    windows: Option<Windows>,
}

fn is_the_pane(shown: &Pane, pane: &Pane) -> bool {
    shown.id() == pane.id() && pane.server_pid().is_none_or(|pid| shown.server_pid() == Some(pid))
}

impl Focus {
    pub(crate) fn new(terminals: Terminals) -> Self {
        Self { terminals, tmux_clients: HashMap::new(), kitty_panes: HashMap::new(), windows: None }
    }

    /// Returns whether the agent's pane is or may be in front, in a terminal that has the focus. `agents` is the whole board.
    pub fn is_on(&mut self, agent: &Agent, agents: &[Agent]) -> bool {
        matches!(self.sighting(agent, agents).view, View::InFront | View::ProbablyInFront)
    }

    /// Returns what shows of the person and `agent`. A session that another in its pane covers is never in view.
    pub(crate) fn sighting(&mut self, agent: &Agent, agents: &[Agent]) -> Sighting {
        let sighting = self.sighting_of_pane(agent);
        let is_in_view = !matches!(sighting.view, View::Unknown | View::Behind);
        if is_in_view && !self.terminals.is_on_show(agent, agents) { Sighting::default() } else { sighting }
    }

    fn sighting_of_pane(&mut self, agent: &Agent) -> Sighting {
        let terminals = &self.terminals;
        let typed = || {
            let viewer = terminals.viewer_of(agent).filter(|_| !agent.host().polls_its_terminal())?;
            terminals.system.last_input(viewer)
        };
        let windows = self.windows.get_or_insert_with(|| terminals.editors.windows());
        let viewer = if windows.is_empty() { None } else { terminals.viewer_of(agent) };
        match viewer.and_then(|pid| windows.is_in_front(pid)) {
            Some(true) => return Sighting { view: View::ProbablyInFront, input: typed() },
            Some(false) => return Sighting::default(),
            None => {}
        }
        let Some(pane) = terminals.pane_of(agent) else { return Sighting::default() };
        let Some(server) = pane.server() else { return Sighting::default() };
        match pane.multiplexer() {
            Multiplexer::Tmux => {
                let clients = self.tmux_clients.entry(server.to_owned()).or_insert_with(|| tmux::clients(server));
                sighting_in_tmux(&pane, clients, windows)
            }
            Multiplexer::Kitty => {
                match &self.kitty_panes.entry(server.to_owned()).or_insert_with(|| kitty::in_front(server))[..] {
                    [] => Sighting::default(),
                    [front, ..] if is_the_pane(front, &pane) => Sighting { view: View::InFront, input: typed() },
                    _ => Sighting { view: View::Behind, input: None },
                }
            }
            _ => Sighting::default(),
        }
    }
}

fn sighting_in_tmux(pane: &Pane, clients: &[tmux::Client], windows: &mut Windows) -> Sighting {
    let mut view_of = |client: &tmux::Client| match windows.is_in_front(client.pid) {
        Some(true) => View::ProbablyInFront,
        Some(false) => View::Unknown,
        None if client.is_focused => View::InFront,
        None if client.tells_focus => View::Unfocused,
        None => View::Shown,
    };
    let showing = clients.iter().filter(|client| is_the_pane(&client.pane, pane));
    let sightings = showing.map(|client| Sighting { view: view_of(client), input: client.activity });
    let best = sightings.max_by_key(|it| (matches!(it.view, View::InFront | View::ProbablyInFront), it.input));
    let is_elsewhere = clients.iter().any(|client| client.is_focused);
    best.unwrap_or(Sighting { view: if is_elsewhere { View::Behind } else { View::Unknown }, input: None })
}
