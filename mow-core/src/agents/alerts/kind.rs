//! The kinds of alert, among which a watcher or a route chooses.

use serde::{Deserialize, Serialize};

use crate::{agents::reports::State, words::parse_as_word};

/// What an alert is for. A [`State`] converts to the kind of the same name.
///
/// ```
/// use mow_core::alerts::{AlertKind, Alerts};
///
/// // For a phone: all that cannot go on without the person.
/// let alerts = Alerts::new().on([AlertKind::Waiting, AlertKind::Question, AlertKind::Failed]);
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum AlertKind {
    /// An agent has an open request.
    Waiting,
    /// An agent has ended its turn with a question in words.
    Question,
    /// An agent has failed.
    Failed,
    /// An agent has ended its turn. Choosing this kind includes the questions.
    Idle,
    /// An agent is silent, suspended or in a loop.
    Stalled,
}

parse_as_word!(AlertKind, "the kind");

impl AlertKind {
    /// Returns whether an alert of this kind is one of those that were `chosen`.
    #[doc(hidden)]
    pub fn is_among(self, chosen: &[Self]) -> bool {
        chosen.contains(&self) || (self == Self::Question && chosen.contains(&Self::Idle))
    }

    /// Returns whether the agent cannot go on without the person, so that its notification must stay.
    #[doc(hidden)]
    pub fn blocks_the_agent(self) -> bool {
        matches!(self, Self::Waiting | Self::Question | Self::Failed)
    }
}

/// Work raises no alert, unless it stalls.
impl From<State> for AlertKind {
    fn from(state: State) -> Self {
        match state {
            State::Waiting => Self::Waiting,
            State::Failed => Self::Failed,
            State::Idle => Self::Idle,
            State::Stalled | State::Working => Self::Stalled,
        }
    }
}
