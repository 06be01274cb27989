//! What a dispatcher is told about a route.

use std::time::Duration;

use mow_core::{
    Timestamp,
    alerts::Alert,
    fleet::{Reason, State},
};

/// How a route treats a person who sits at this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    /// It sends every alert.
    Plain,
    /// It keeps quiet for the pane in front.
    Quiet,
    /// It keeps quiet for the pane in front, and sums up a burst.
    QuietAndSumming,
}

/// What happens when several programs have a route of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// One of them sends each alert.
    Once,
    /// Each sends a fresh alert, and only the first sends one that was missed.
    EachWatcher,
    /// Each sends every alert, and nothing is written down.
    Unrecorded,
}

/// A route's name, which alerts it gets, and when.
///
/// ```
/// use std::time::Duration;
///
/// use mow_core::fleet::State;
///
/// let pager = mow_store::RouteOptions::new("pager").on([State::Waiting]).after(Duration::from_secs(120));
/// assert_eq!(pager.name(), "pager");
/// ```
#[derive(Clone, Debug)]
pub struct RouteOptions {
    name: String,
    /// The name under which it is written down what was sent.
    pub(super) record: String,
    kinds: Option<Vec<State>>,
    pub(super) after: Duration,
    pub(super) at_once: usize,
    pub(super) manner: Manner,
    pub(super) sharing: Sharing,
    /// A route that has never run owes what fell due from this time on.
    pub(super) owes_since: Option<Timestamp>,
}

impl RouteOptions {
    /// Returns a route for what waits, fails, loops or finishes a turn. Programs that use the same name send each alert once between them.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            record: name.to_owned(),
            kinds: None,
            after: Duration::ZERO,
            at_once: 1,
            manner: Manner::Plain,
            sharing: Sharing::Once,
            owes_since: None,
        }
    }

    /// Returns the route's name.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives it these kinds of alert instead.
    #[must_use]
    pub fn on(self, kinds: impl IntoIterator<Item = State>) -> Self {
        Self { kinds: Some(kinds.into_iter().collect()), ..self }
    }

    /// Gives it only what is still open after this long.
    #[must_use]
    pub fn after(self, after: Duration) -> Self {
        Self { after, ..self }
    }

    /// Lets this many of its deliveries run at the same time. By default they run one after another.
    #[must_use]
    pub(crate) fn at_once(self, count: usize) -> Self {
        Self { at_once: count.max(1), ..self }
    }

    /// Makes it a route to a person who sits at this machine. It keeps quiet for the pane in front, and sums up a burst.
    ///
    /// While a dispatcher has such a route, a finished turn in the pane in front is marked as seen.
    #[must_use]
    #[doc(hidden)]
    pub fn at_the_desk(self) -> Self {
        Self { manner: Manner::QuietAndSumming, ..self }
    }

    pub(super) fn takes(&self, alert: &Alert) -> bool {
        let is_a_loop = || alert.agent().is_some_and(|agent| agent.reason() == Some(Reason::Looping));
        match &self.kinds {
            _ if alert.limit().is_some() => true,
            Some(kinds) => kinds.contains(&alert.state()),
            None => alert.state() != State::Stalled || is_a_loop(),
        }
    }

    /// Returns the same route, which shares the record named `record` in this way.
    #[doc(hidden)]
    pub fn shared_as(self, record: &str, sharing: Sharing) -> Self {
        Self { record: record.to_owned(), sharing, ..self }
    }

    /// Returns the same route, which keeps quiet for the pane in front and gets each other alert by itself.
    #[doc(hidden)]
    pub fn one_by_one(self) -> Self {
        Self { manner: Manner::Quiet, ..self }
    }

    /// Returns the same route, which owes what fell due from `time` on even if it has never run.
    #[doc(hidden)]
    pub fn owing_since(self, time: Timestamp) -> Self {
        Self { owes_since: Some(time), ..self }
    }
}
