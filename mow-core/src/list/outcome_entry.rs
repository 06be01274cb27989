//! The log's entry for a failure or a finished turn that only the list shows.

use super::agent::Agent;
use crate::{
    log::{Entry, Event},
    reports::State,
    rules::Basis,
    time,
};

impl Entry {
    /// The entry for an agent's failure, if it has failed. No hook tells of a death, or of some hosts' failures.
    pub fn of_failure(agent: &Agent) -> Option<Self> {
        (agent.state() == State::Failed).then(|| Self::of_row(agent, Event::Failed))
    }

    /// [`of_failure`](Self::of_failure), or the entry for a finished turn that no hook has told of.
    pub(crate) fn of_outcome(agent: &Agent) -> Option<Self> {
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
