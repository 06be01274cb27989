//! What the routes know of the board.

use std::{sync::Arc, time::Duration};

use mow_core::{
    Config, Fleet,
    alerts::{Alert, OpenAlerts},
    fleet::{Host, LinkState, State},
};

/// A script's failure or finished turn is over at once, so its alert is tried for this long all the same.
const SCRIPT_PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub(super) struct Board {
    pub(super) fleet: Arc<Fleet>,
    pub(super) open: OpenAlerts,
    pub(super) config: Config,
}

/// Returns whether the alert is for a script's failure or finished turn. Nobody need have seen that for it to end.
pub(super) fn is_a_scripts_outcome(alert: &Alert) -> bool {
    matches!(alert.state(), State::Failed | State::Idle) && alert.agent().is_some_and(|it| it.host() == Host::Custom)
}

impl Board {
    pub(super) fn is_paused(&self) -> bool {
        self.fleet.health().paused.is_some()
    }

    pub(super) fn is_open(&self, alert: &Alert) -> bool {
        self.open.has(alert.id())
    }

    /// Returns whether an alert that has been in a queue for `age`, and has failed `failures` times, is still worth a try.
    pub(super) fn is_worth_a_try(&self, alert: &Alert, failures: u32, age: Duration) -> bool {
        let is_news_all_the_same = failures == 0 || (is_a_scripts_outcome(alert) && age < SCRIPT_PATIENCE);
        self.is_open(alert) || (alert.state() != State::Waiting && alert.problem().is_none() && is_news_all_the_same)
    }

    /// Returns whether it has the current agents of this machine. `None` is its own.
    pub(super) fn knows(&self, machine: Option<&str>) -> bool {
        let is_connected = |name| {
            self.fleet.machines().iter().any(|status| status.name() == name && status.state() == LinkState::Connected)
        };
        machine.is_none_or(is_connected)
    }
}
