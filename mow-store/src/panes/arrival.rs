//! How a jump ends.

/// How a [jump](crate::Machine::jump) ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// The agent's pane is in front.
    There,
    /// The person's own client cannot be moved there, but this shell command gets there.
    ByHand(String),
    /// The agent is in no pane that mow can show. This sentence says where to find it.
    Elsewhere(String),
    /// The agent's terminal is raised, but mow cannot choose a tab in it. This sentence says where to find the agent.
    Near(String),
}

/// An agent's pane is gone, or its multiplexer does not answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PaneError(pub(crate) String);
