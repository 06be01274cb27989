//! What a dispatcher is told about a route.

use std::time::Duration;

use crate::machine::problem_id;
use mow_core::{
    Timestamp,
    alerts::{Alert, AlertKind},
    fleet::{Reason, State},
};

/// How a route treats a person who sits at this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    /// It sends every alert.
    Plain,
    /// It delays the alerts of the pane in front.
    Quiet,
    /// It delays the alerts of the pane in front, and sums up a burst.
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
    kinds: Option<Vec<AlertKind>>,
    pub(super) after: Duration,
    pub(super) at_once: usize,
    pub(super) manner: Manner,
    pub(super) sharing: Sharing,
    /// A route that has never run owes what fell due from this time on.
    pub(super) owes_since: Option<Timestamp>,
    /// The causes of failure that are no problem for this route, since the person does not count on it then.
    pub(super) expected_failures: Vec<String>,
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
            expected_failures: Vec::new(),
        }
    }

    /// Returns the route's name.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives it these kinds of alert instead.
    #[must_use]
    pub fn on(self, kinds: impl IntoIterator<Item = impl Into<AlertKind>>) -> Self {
        Self { kinds: Some(kinds.into_iter().map(Into::into).collect()), ..self }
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

    /// Makes it a route to a person who sits at this machine. It delays the alerts of the pane in front, and sums up a burst.
    ///
    /// While a dispatcher has such a route, a sign of the person in an agent's terminal marks its finished turn as read.
    #[must_use]
    #[doc(hidden)]
    pub fn at_the_desk(self) -> Self {
        Self { manner: Manner::QuietAndSumming, ..self }
    }

    pub(super) fn takes(&self, alert: &Alert) -> bool {
        let is_a_loop = || alert.agent().is_some_and(|agent| agent.reason() == Some(Reason::Looping));
        match &self.kinds {
            _ if alert.limit().is_some() => true,
            // A route is not told of its own failure.
            _ if alert.problem().is_some() => alert.problem() != Some(&problem_id(&self.name)),
            Some(kinds) => alert.kind().is_among(kinds),
            None => alert.state() != State::Stalled || is_a_loop(),
        }
    }

    /// Returns the same route, which shares the record named `record` in this way.
    #[doc(hidden)]
    pub fn shared_as(self, record: &str, sharing: Sharing) -> Self {
        Self { record: record.to_owned(), sharing, ..self }
    }

    /// Returns the same route, which delays the alerts of the pane in front and gets each other alert by itself.
    #[doc(hidden)]
    pub fn one_by_one(self) -> Self {
        Self { manner: Manner::Quiet, ..self }
    }

    /// Returns the same route, which owes what fell due from `time` on even if it has never run.
    #[doc(hidden)]
    pub fn owing_since(self, time: Timestamp) -> Self {
        Self { owes_since: Some(time), ..self }
    }

    /// Returns the same route, for which a failure with this cause is no problem, as a missing desktop is none on a server.
    #[doc(hidden)]
    #[must_use]
    pub fn expecting(mut self, cause: &str) -> Self {
        self.expected_failures.push(cause.to_owned());
        self
    }
}
