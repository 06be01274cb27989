//! An agent's log as another machine has sent it.

use crate::agents::{list::Agent, log::Log, reports::excerpt};

impl Log {
    /// Returns what another machine has sent of `agent`'s log, under this machine's id and clock.
    #[must_use]
    #[doc(hidden)]
    pub fn of_remote(mut self, agent: &Agent) -> Self {
        for entry in &mut self.entries {
            (entry.at, entry.agent) = (agent.on_this_clock(entry.at), agent.id().to_owned());
            entry.detail = entry.detail.as_deref().map(excerpt::relayed);
        }
        self
    }
}
