//! One watcher for all the streams. Each stream takes the latest board when its reader is ready, so a slow one costs nothing.

use std::{sync::Arc, thread, time::Duration};

use mow_core::{
    Fleet, Timestamp,
    alerts::{Alert, Alerts},
};
use mow_store::{Machine, WatchOptions};
use tokio::sync::watch;

/// With no change, the board is sent again this often, so that a page can tell a quiet stream from a dead one.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// A storm of changes is sent at most this often.
const SHORTEST_GAP: Duration = Duration::from_millis(50);
const MOST_ALERTS: usize = 1000;
/// An alert whose cause has passed stays for this many boards, for a stream that is a little behind.
const LINGERING: u64 = 20;

/// The board at one moment.
#[derive(Default)]
pub(super) struct Board {
    /// It counts from 1. The board before the first look has 0.
    pub(super) number: u64,
    /// The list as JSON.
    list: String,
    /// Each with the number of the board that it came with.
    alerts: Vec<(u64, Arc<Alert>)>,
    /// Which of those are still open.
    open: Vec<Arc<Alert>>,
}

impl Board {
    fn after(&self, fleet: &Fleet, fresh: Vec<Alert>) -> Self {
        let number = self.number + 1;
        let mut alerts = self.alerts.clone();
        alerts.extend(fresh.into_iter().map(|alert| (number, Arc::new(alert))));
        alerts.drain(..alerts.len().saturating_sub(MOST_ALERTS));
        let mut open = Vec::new();
        alerts.retain(|(came, alert)| {
            let is_open = alert.agent().is_some() && alert.is_still_open(fleet.agents());
            open.extend(is_open.then(|| alert.clone()));
            is_open || came + LINGERING > number
        });
        let list = serde_json::to_string(&fleet.clone().at(Timestamp::now())).unwrap_or_default();
        Self { number, list, alerts, open }
    }

    /// The event for a stream that last sent board number `sent`: the list, with the `alerts` since then.
    /// A stream's first event has the `open_alerts` too, from which a page that was away picks what it missed.
    pub(super) fn event(&self, sent: u64) -> String {
        let json = |alerts: Vec<&Alert>| serde_json::to_string(&alerts).unwrap_or_default();
        let is_news = |(came, alert): &&(u64, Arc<Alert>)| sent > 0 && *came > sent && alert.overdue_since().is_none();
        let alerts = json(self.alerts.iter().filter(is_news).map(|(_, alert)| &**alert).collect());
        let open = json(self.open.iter().filter(|_| sent == 0).map(|alert| &**alert).collect());
        let keys = self.list.strip_suffix('}').unwrap_or_default();
        format!("data: {keys},\"alerts\":{alerts},\"open_alerts\":{open}}}\n\n")
    }
}

/// Starts the watcher. The channel closes if that cannot start.
pub(super) fn start(machine: &Machine) -> watch::Receiver<Arc<Board>> {
    let (sender, boards) = watch::channel(Arc::<Board>::default());
    let watcher = machine.watch_with(WatchOptions::new().with_alerts(Alerts::new().catching_up().with_limits()));
    let _ = thread::Builder::new().spawn(move || {
        let mut watcher = watcher.ok()?;
        let mut latest = watcher.next()?;
        let mut fresh = latest.alerts().to_vec();
        loop {
            let board = sender.borrow().after(latest.fleet(), std::mem::take(&mut fresh));
            if sender.send(Arc::new(board)).is_err() {
                return Some(());
            }
            thread::sleep(SHORTEST_GAP);
            if let Some(update) = watcher.next_timeout(HEARTBEAT) {
                fresh = update.alerts().to_vec();
                latest = update;
            }
        }
    });
    boards
}
