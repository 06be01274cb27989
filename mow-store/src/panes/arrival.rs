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
}

pub(super) const RAISED: &str = "Its terminal is raised, which is as near as mow can get";

impl Arrival {
    /// Whether the jump has put something in front, which a further jump would cover.
    pub fn has_moved_the_person(&self) -> bool {
        match self {
            Self::There => true,
            Self::ByHand(_) => false,
            Self::Elsewhere(whereabouts) => whereabouts.contains(RAISED),
        }
    }
}

/// An agent's pane is gone, or its multiplexer does not answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PaneError(pub(crate) String);
