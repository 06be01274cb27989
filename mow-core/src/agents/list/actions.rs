//! The reports by which the person acts on an agent's row.

use super::agent::Agent;
use crate::agents::reports::{Report, Signal};

impl Report {
    /// Clears an agent's requests and its failure, and marks its finished turn as seen.
    #[doc(hidden)]
    pub fn dismissal_of(agent: &Agent) -> Self {
        Self::about(agent, Signal::Dismissed)
    }

    /// Says that the person has seen the turn that `agent` shows as finished.
    #[doc(hidden)]
    pub fn seen(agent: &Agent) -> Self {
        Self::about(agent, Signal::Read(agent.since()))
    }

    fn about(agent: &Agent, signal: Signal) -> Self {
        // The id is taken whole, since a suffix may have made it longer than a host's.
        let report = Self::new(agent.host(), agent.host_id(), signal).of_host_named(agent.host_name());
        Self { session: agent.host_id().to_owned(), process: agent.process(), pane: agent.pane().cloned(), ..report }
    }
}
