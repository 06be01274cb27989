//! Which panes the person is looking at.

use std::collections::HashMap;

use mow_core::fleet::{Agent, Multiplexer, Pane};

use super::{editors::Windows, kitty, terminals::Terminals, tmux};

/// Which panes the person is looking at. It asks each editor and each multiplexer's server once, so [take](crate::Machine::focus) a new one for each moment.
///
/// ```
/// use mow_core::{Timestamp, fleet::{Report, State}};
///
/// # let home = tempfile::tempdir()?;
/// # let machine = mow_store::Machine::in_home(home.path());
/// machine.report(Report::custom("deploy", State::Waiting))?;
/// let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
///
/// // The person needs no notification for the pane in front. An agent with no pane is never there.
/// let mut focus = machine.focus();
/// assert_eq!(fleet.agents().iter().filter(|agent| !focus.is_on(agent)).count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[doc(hidden)]
pub struct Focus {
    terminals: Terminals,
    /// The panes in front on each server.
    servers: HashMap<String, Vec<Pane>>,
    windows: Option<Windows>,
}

impl Focus {
    pub(crate) fn new(terminals: Terminals) -> Self {
        Self { terminals, servers: HashMap::new(), windows: None }
    }

    /// Returns whether the agent's pane is in front, in a terminal that has the focus. Where that cannot be known, it is not.
    pub fn is_on(&mut self, agent: &Agent) -> bool {
        let windows = self.windows.get_or_insert_with(|| self.terminals.editors.windows());
        let viewer = if windows.is_empty() { None } else { self.terminals.viewer_of(agent) };
        if let Some(is_in_front) = viewer.and_then(|pid| windows.is_in_front(pid)) {
            return is_in_front;
        }
        let Some(pane) = self.terminals.pane_of(agent) else { return false };
        let Some(server) = pane.server() else { return false };
        let in_front = self.servers.entry(server.to_owned()).or_insert_with(|| match pane.multiplexer() {
            Multiplexer::Tmux => {
                let is_looked_at = |client: &tmux::Client| windows.is_in_front(client.pid).unwrap_or(client.is_focused);
                tmux::clients(server).into_iter().filter(is_looked_at).map(|client| client.pane).collect()
            }
            Multiplexer::Kitty => kitty::in_front(server),
            _ => Vec::new(),
        });
        in_front
            .iter()
            .any(|front| front.id() == pane.id() && pane.server_pid().is_none_or(|pid| front.server_pid() == Some(pid)))
    }
}
