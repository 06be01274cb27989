//! How one route fares, and when its failure becomes a problem that every front end shows.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use mow_core::{Timestamp, text::stable_hash};

use super::{options::RouteOptions, status::RouteStatus};
use crate::machine::{Failure, Failures, Machine};

/// A route that has failed for this long is a problem.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) type OnFailure = Arc<dyn Fn(&RouteStatus) + Send + Sync>;

/// Whether a failure may pass by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlook {
    MayPass,
    Lasts,
}

pub(super) struct Fortune {
    status: Arc<Mutex<RouteStatus>>,
    on_failure: OnFailure,
    failures: Failures,
    key: u64,
    expected: Vec<String>,
    /// The failure that is not yet a problem, and when it becomes one.
    pending: Option<(Failure, Instant)>,
    /// This route's failure is written down as a problem.
    is_a_problem: bool,
}

impl Fortune {
    pub(super) fn new(
        machine: &Machine,
        options: &RouteOptions,
        status: Arc<Mutex<RouteStatus>>,
        on_failure: OnFailure,
    ) -> Self {
        Self {
            status,
            on_failure,
            failures: Failures::new(machine.state_folder(), machine.system()),
            key: stable_hash(options.record.as_bytes()),
            expected: options.expected_failures.clone(),
            pending: None,
            is_a_problem: false,
        }
    }

    pub(super) fn status(&self) -> MutexGuard<'_, RouteStatus> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that the route works, and returns whether it had failed before.
    pub(super) fn note_delivery(&mut self) -> bool {
        self.pending = None;
        self.is_a_problem = false;
        self.failures.clear(self.key);
        let mut status = self.status();
        status.delivered = Some(Timestamp::now());
        status.failure.take().is_some()
    }

    /// Notes that the alert with this headline has not arrived.
    pub(super) fn note_failure(&mut self, alert: &str, cause: String, outlook: Outlook) {
        if !self.expected.contains(&cause) {
            let known = self.pending.take();
            let since = known.as_ref().map_or_else(Timestamp::now, |(failure, _)| failure.since);
            let due = match known {
                _ if outlook == Outlook::Lasts || self.is_a_problem => Instant::now(),
                Some((_, due)) => due,
                None => Instant::now() + PATIENCE,
            };
            let route = self.status().name().to_owned();
            self.pending = Some((Failure { route, alert: alert.to_owned(), cause: cause.clone(), since }, due));
        }
        self.tell(cause);
    }

    /// Puts a cause of failure into the route's status, and tells the dispatcher's owner if it is new.
    pub(super) fn tell(&self, cause: String) {
        let mut status = self.status();
        if status.failure.as_ref() != Some(&cause) {
            status.failure = Some(cause);
            let changed = status.clone();
            drop(status);
            (self.on_failure)(&changed);
        }
    }

    pub(super) fn next_due(&self) -> Option<Instant> {
        self.pending.as_ref().map(|(_, due)| *due)
    }

    /// Makes a failure a problem once it is due.
    pub(super) fn raise_if_due(&mut self) {
        if let Some((failure, _)) = self.pending.take_if(|(_, due)| *due <= Instant::now()) {
            self.failures.note(self.key, failure);
            self.is_a_problem = true;
        }
    }

    /// Forgets a failure that is not yet a problem, since no alert waits behind it any more.
    pub(super) fn forget_pending(&mut self) {
        self.pending = None;
    }
}

impl Drop for Fortune {
    /// A route that the person has removed is no problem any more.
    fn drop(&mut self) {
        if self.is_a_problem {
            self.failures.clear(self.key);
        }
    }
}
