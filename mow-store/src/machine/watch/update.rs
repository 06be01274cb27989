//! One step of a watch.

use std::sync::Arc;

use mow_core::{
    Config, Fleet,
    alerts::{Alert, OpenAlerts},
    fleet::MachineStatus,
    time,
};

use crate::Warning;

const HEARD_GAP: std::time::Duration = std::time::Duration::from_secs(5);

/// The board after a change, and what is worth telling the person of it. A [`Watcher`](crate::Watcher) gives them.
/// It serializes as `{fleet, alerts}`.
///
/// ```
/// use mow_core::fleet::{Report, State};
///
/// # let home = tempfile::tempdir()?;
/// # let machine = mow_store::Machine::in_home(home.path());
/// let mut watcher = machine.watch()?;
/// watcher.next();
/// machine.report(Report::custom("backup", State::Failed).with_detail("The disk is full"))?;
///
/// let update = watcher.next().unwrap();
/// assert_eq!(update.fleet().count(State::Failed), 1);
/// assert_eq!(update.alerts()[0].detail(), "The disk is full");
/// assert!(update.warnings().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Update {
    pub(super) fleet: Arc<Fleet>,
    pub(super) alerts: Vec<Alert>,
    /// The further alerts that a dispatcher takes, so that it misses nothing whichever watcher feeds it.
    pub(crate) for_routes: Vec<Alert>,
    pub(crate) open: OpenAlerts,
    pub(super) warnings: Vec<Warning>,
    pub(super) config: Config,
}

impl serde::Serialize for Update {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;

        let mut update = serializer.serialize_struct("Update", 2)?;
        update.serialize_field("fleet", self.fleet())?;
        update.serialize_field("alerts", self.alerts())?;
        update.end()
    }
}

impl Update {
    /// Returns every agent, the most urgent first.
    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    /// Returns the alerts that have fallen due since the last update. Each comes once.
    pub fn alerts(&self) -> &[Alert] {
        &self.alerts
    }

    /// Returns whether the cause of an alert from this watcher is still open. A finished turn is open until the person has seen it.
    #[doc(hidden)]
    pub fn is_open(&self, alert: &Alert) -> bool {
        self.open.has(alert.id())
    }

    /// Returns what cannot be read or written at present.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Returns the user's own settings as they stand.
    #[doc(hidden)]
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Returns the fleet, to keep without a copy.
    #[doc(hidden)]
    pub fn shared_fleet(&self) -> Arc<Fleet> {
        self.fleet.clone()
    }

    pub(super) fn without_alerts(&self) -> Self {
        let Self { fleet, open, warnings, config, .. } = self;
        Self {
            fleet: fleet.clone(),
            alerts: Vec::new(),
            for_routes: Vec::new(),
            open: open.clone(),
            warnings: warnings.clone(),
            config: config.clone(),
        }
    }

    /// Returns whether it tells anything that `last` did not.
    pub(super) fn is_news_after(&self, last: &Self) -> bool {
        // A machine's mere heartbeat is news only now and then.
        let outline = |it: &MachineStatus| (it.name().to_owned(), it.state(), it.detail().map(str::to_owned));
        let latest = |update: &Self| update.fleet.machines().iter().filter_map(MachineStatus::heard).max();
        !self.alerts.is_empty()
            || !self.for_routes.is_empty()
            || self.fleet.machines().iter().map(outline).ne(last.fleet.machines().iter().map(outline))
            || latest(last).zip(latest(self)).is_some_and(|(then, now)| time::since(then, now) >= HEARD_GAP)
            || self.fleet.agents() != last.fleet.agents()
            || self.fleet.limits() != last.fleet.limits()
            || self.fleet.health() != last.fleet.health()
            || self.warnings != last.warnings
            || self.config != last.config
    }

    /// Returns the warnings that no problem of the fleet's tells of already.
    #[doc(hidden)]
    pub fn other_warnings(&self) -> impl Iterator<Item = &Warning> {
        let is_told = |warning: &Warning| {
            self.fleet.problems().iter().any(|problem| problem.text().contains(warning.problem().reason()))
        };
        self.warnings.iter().filter(move |warning| !is_told(warning))
    }
}
