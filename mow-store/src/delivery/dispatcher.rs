//! Takes a watcher's updates, and feeds the routes.

use std::{
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
};

use mow_core::{
    Config,
    alerts::{Alert, Alerts, OpenAlerts},
    fleet::State,
};

use super::{
    attempt::Courier,
    board::Board,
    fortune::{Fortune, OnFailure},
    ledger::Ledger,
    options::{Manner, RouteOptions},
    presence::Presence,
    queue::{Message, Queue},
    route::Deliver,
    status::RouteStatus,
};
use crate::{
    Error,
    machine::{Machine, Update, WatchOptions, Watcher},
};

/// Delivers each alert once by each of its routes, across restarts and beside other programs.
///
/// A route that fails is tried again for as long as the cause is open. When the cause ends, a route that can withdraw
/// its alert does so. Dropping the dispatcher ends that, and what it has not sent is left for the next one.
///
/// ```
/// use std::{sync::mpsc, time::Duration};
///
/// use mow_core::fleet::{OwnAgent, State};
/// use mow_store::{Delivery, Dispatcher, Machine, Notice, RouteOptions};
///
/// # let home = tempfile::tempdir()?;
/// let machine = Machine::in_home(home.path());
/// let (pager, pages) = mpsc::channel();
/// let mut dispatcher = Dispatcher::new(&machine);
/// dispatcher.add(RouteOptions::new("pager"), move |notice: &Notice| match pager.send(notice.headline()) {
///     Ok(()) => Delivery::Delivered,
///     Err(error) => Delivery::Retry(error.to_string()),
/// })?;
/// let watcher = dispatcher.watch()?;
/// std::thread::spawn(move || watcher.for_each(|update| dispatcher.take(&update)));
///
/// # std::thread::sleep(Duration::from_millis(5));
/// machine.report(OwnAgent::new("ci", "deploy")?.is(State::Failed, "No space left"))?;
/// assert_eq!(pages.recv_timeout(Duration::from_secs(20))?, "deploy has failed");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Dispatcher {
    machine: Machine,
    routes: Vec<RouteHandle>,
    presence: Option<Presence>,
    on_failure: OnFailure,
}

struct RouteHandle {
    queue: mpsc::Sender<Message>,
    status: Arc<Mutex<RouteStatus>>,
}

impl std::fmt::Debug for Dispatcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Dispatcher").field("routes", &self.statuses()).finish_non_exhaustive()
    }
}

impl Dispatcher {
    /// Returns a dispatcher with no routes.
    pub fn new(machine: &Machine) -> Self {
        Self { machine: machine.clone(), routes: Vec::new(), presence: None, on_failure: Arc::new(|_| {}) }
    }

    /// Calls `tell` when a route that is added after this begins to fail, fails in another way, or gives an alert up.
    #[must_use]
    #[doc(hidden)]
    pub fn on_failure(mut self, tell: impl Fn(&RouteStatus) + Send + Sync + 'static) -> Self {
        self.on_failure = Arc::new(tell);
        self
    }

    /// Adds a route. One that has never run owes only the alerts that fall due from now on,
    /// so add the routes before the watcher's first update.
    ///
    /// # Errors
    ///
    /// When the system starts no thread for it.
    pub fn add(&mut self, options: RouteOptions, route: impl Deliver) -> std::io::Result<()> {
        if options.manner != Manner::Plain && self.presence.is_none() {
            self.presence = Some(Presence::start(&self.machine)?);
        }
        let (sender, inbox) = mpsc::channel();
        let status = Arc::new(Mutex::new(RouteStatus::new(options.name())));
        let courier = Courier { route: Box::new(route), ledger: Ledger::open(&self.machine, &options) };
        let fortune = Fortune::new(&self.machine, &options, status.clone(), self.on_failure.clone());
        let queue = Queue::new(&self.machine, options, courier, fortune, sender.clone());
        thread::Builder::new().spawn(move || queue.run(&inbox))?;
        self.routes.push(RouteHandle { queue: sender, status });
        Ok(())
    }

    /// Returns a watcher that has every alert that a route may want, and those that were missed while none ran.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`Machine::watch`].
    pub fn watch(&self) -> Result<Watcher, Error> {
        let kinds = [State::Waiting, State::Failed, State::Idle, State::Stalled];
        self.machine.watch_with(WatchOptions::new().with_alerts(Alerts::new().on(kinds).catching_up().with_limits()))
    }

    /// Takes in an update from any watcher of the same machine. This never waits for a route.
    pub fn take(&self, update: &Update) {
        let board = Board { fleet: update.shared_fleet(), open: update.open.clone(), config: update.config().clone() };
        self.hand_out(&board, [&update.for_routes, update.alerts()].concat());
    }

    fn hand_out(&self, board: &Board, mut alerts: Vec<Alert>) {
        if let Some(presence) = &self.presence {
            presence.take(board.fleet.clone(), &mut alerts);
        }
        for route in &self.routes {
            // A queue ends only when it is told to.
            let _ = route.queue.send(Message::News(board.clone(), alerts.clone()));
        }
    }

    /// Tries at once what has failed. Call it when a route is known to work again.
    #[doc(hidden)]
    pub fn retry_now(&self) {
        for route in &self.routes {
            // A queue ends only when it is told to.
            let _ = route.queue.send(Message::RetryNow);
        }
    }

    /// Returns how each route has fared, in the order in which they were added.
    #[doc(hidden)]
    pub fn statuses(&self) -> Vec<RouteStatus> {
        self.routes.iter().map(|route| route.status.lock().unwrap_or_else(PoisonError::into_inner).clone()).collect()
    }

    /// Works like [`Dispatcher::take`], but for a board with alerts, causes and settings of its own. `alerts` stand in place of the update's.
    #[doc(hidden)]
    pub fn take_with(&self, update: &Update, alerts: Vec<Alert>, open: &OpenAlerts, config: Config) {
        self.hand_out(&Board { fleet: update.shared_fleet(), open: update.open.and(open), config }, alerts);
    }

    /// Notes that a trial has gone through the route with this name, which ends its problem and its back-off.
    #[doc(hidden)]
    pub fn note_that_it_works(&self, name: &str) {
        for (route, _) in self.routes.iter().zip(self.statuses()).filter(|(_, status)| status.name() == name) {
            // A queue ends only when it is told to.
            let _ = route.queue.send(Message::Works);
        }
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        for route in &self.routes {
            let _ = route.queue.send(Message::Stop);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use mow_core::fleet::Report;

    use super::*;
    use crate::{Delivery, Notice};

    #[test]
    fn a_plain_watcher_gives_a_route_what_arose_while_none_ran() {
        let home = tempfile::tempdir().unwrap();
        let machine = Machine::in_home(home.path());
        // An earlier run has opened the route's record.
        machine.route("pager").unwrap();
        thread::sleep(Duration::from_millis(2));
        machine.report(Report::custom("deploy", State::Waiting)).unwrap();

        let (pager, pages) = mpsc::channel();
        let mut dispatcher = Dispatcher::new(&machine);
        let route = move |notice: &Notice| {
            pager.send(notice.headline()).map_or(Delivery::Retry(String::new()), |()| Delivery::Delivered)
        };
        dispatcher.add(RouteOptions::new("pager"), route).unwrap();
        let first = machine.watch().unwrap().next().unwrap();
        assert!(first.alerts().is_empty());
        dispatcher.take(&first);
        assert_eq!(pages.recv_timeout(Duration::from_secs(30)).unwrap(), "deploy needs input");
    }
}
