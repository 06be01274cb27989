//! What the list adds to the log: the outcomes that no hook told of, and the agents' current names.

use super::agent::Agent;
use crate::{
    agents::{
        log::{Entry, Event, Log},
        reports::State,
        rules::Basis,
    },
    time,
};

impl Entry {
    /// Returns the entry for an agent's failure, if it has failed. No hook tells of a death, or of a failure in Codex or Gemini CLI.
    pub(crate) fn of_failure(agent: &Agent) -> Option<Self> {
        (agent.state() == State::Failed).then(|| Self::of_row(agent, Event::Failed))
    }

    /// Works like [`of_failure`](Self::of_failure), and also returns the entry for a finished turn that no hook has told of.
    #[doc(hidden)]
    pub fn of_outcome(agent: &Agent) -> Option<Self> {
        Self::of_failure(agent)
            .or_else(|| (agent.alerting.basis == Basis::TranscriptOnly).then(|| Self::of_row(agent, Event::Finished)))
    }

    fn of_row(agent: &Agent, event: Event) -> Self {
        Self {
            at: time::to_millisecond(agent.since()),
            agent: agent.id().to_owned(),
            name: agent.name().to_owned(),
            project: Some(agent.place().project().to_owned()).filter(|project| !project.is_empty()),
            event,
            detail: Some(agent.detail().to_owned()).filter(|detail| !detail.is_empty()),
        }
    }
}

impl Log {
    /// Gives each entry the name that its agent has now, if that is one of `agents`.
    #[doc(hidden)]
    pub fn with_current_names(mut self, agents: &[Agent]) -> Log {
        let names: std::collections::HashMap<_, _> = agents.iter().map(|agent| (agent.id(), agent.name())).collect();
        for entry in &mut self.entries {
            if let Some(name) = names.get(&*entry.agent).filter(|name| **name != entry.name) {
                entry.name = (*name).to_owned();
            }
        }
        self
    }
}
