//! The library's watcher on a thread of its own, so that keys and changes wake the same loop.

use std::{
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use mow_core::{Fleet, Timestamp, alerts::Alert, time};
use mow_store::{Machine, Stopper, Update, WatchOptions, WindowMarks};

use crate::{
    failure::{Failure, Outcome},
    live::Waker,
};

/// The ages on the screen may lag by this much.
const STALE: Duration = Duration::from_millis(250);

pub(super) struct Agents {
    pub(super) machine: Machine,
    pub(super) latest: Update,
    /// The latest fleet, as of about now.
    pub(super) fleet: Arc<Fleet>,
    alerts: Vec<Alert>,
    updates: mpsc::Receiver<Update>,
    stopper: Stopper,
}

impl Agents {
    pub(super) fn start(machine: &Machine, options: WatchOptions, waker: Waker) -> Outcome<Self> {
        let mut watcher = machine.watch_with(options)?;
        let stopper = watcher.stopper();
        let first = watcher.next().ok_or_else(|| Failure::new("the watcher ended before its first look"))?;
        let (sender, updates) = mpsc::channel();
        let mut marks = WindowMarks::start(machine)?;
        marks.show(first.fleet());
        thread::Builder::new().spawn(move || {
            for update in watcher {
                marks.show(update.fleet());
                // The receiver is gone only once the watcher has been stopped.
                let _ = sender.send(update);
                waker.refresh();
            }
        })?;
        let (fleet, alerts) = (first.shared_fleet(), first.alerts().to_vec());
        Ok(Self { machine: machine.clone(), latest: first, fleet, alerts, updates, stopper })
    }

    /// Takes in the updates that have come, and returns their alerts.
    pub(super) fn reload(&mut self) -> Vec<Alert> {
        for update in self.updates.try_iter() {
            self.alerts.extend_from_slice(update.alerts());
            self.fleet = update.shared_fleet();
            self.latest = update;
        }
        std::mem::take(&mut self.alerts)
    }

    /// Brings the fleet's moment up to now, for a screen.
    pub(super) fn keep_time(&mut self) {
        let now = Timestamp::now();
        if now < self.fleet.now() || time::since(self.fleet.now(), now) > STALE {
            let fleet = std::mem::replace(&mut self.fleet, self.latest.shared_fleet());
            self.fleet = Arc::new(Arc::unwrap_or_clone(fleet).at(now));
        }
    }
}

impl Drop for Agents {
    fn drop(&mut self) {
        self.stopper.stop();
    }
}
