//! One watcher for all the streams. Each stream takes the latest board when its reader is ready, so a slow one costs nothing.

use std::{
    io,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use mow_core::{
    Config,
    alerts::{Alert, Alerts},
};
use mow_store::{Deliver, Delivery, Dispatcher, Machine, Notice, RouteOptions, Update, WatchOptions, routes::Sharing};
use tokio::sync::watch;

use super::board::{Board, Given};

/// With no change, the board is sent again this often, so that a page can tell a quiet stream from a dead one.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// A storm of changes is sent at most this often.
const SHORTEST_GAP: Duration = Duration::from_millis(50);

enum News {
    Update(Update),
    Alert(Box<Alert>),
}

/// The route to the streams. Each browser remembers for itself what it has shown.
struct Page(mpsc::Sender<News>);

impl Deliver for Page {
    fn deliver(&self, notice: &Notice) -> Delivery {
        let sent = self.0.send(News::Alert(Box::new(notice.alert().clone())));
        sent.map_or_else(|error| Delivery::GiveUp(error.to_string()), |()| Delivery::Delivered)
    }

    fn wants(&self, _: &Alert, _: &Config) -> bool {
        true
    }
}

/// Starts the watcher. The channel closes if that cannot start.
pub(super) fn start(machine: &Machine) -> watch::Receiver<Arc<Board>> {
    let (boards, receiver) = watch::channel(Arc::<Board>::default());
    let (sender, news) = mpsc::channel();
    let _ = follow(machine, sender).and_then(|()| thread::Builder::new().spawn(move || publish(&news, &boards)));
    receiver
}

fn follow(machine: &Machine, sender: mpsc::Sender<News>) -> io::Result<()> {
    let mut dispatcher = Dispatcher::new(machine);
    dispatcher.add(RouteOptions::new("page").shared_as("page", Sharing::Unrecorded), Page(sender.clone()))?;
    let options = WatchOptions::new().with_alerts(Alerts::new().catching_up().with_limits());
    let watcher = machine.watch_with(options).map_err(io::Error::other)?;
    let follow = move || {
        for update in watcher {
            // The update goes first, so that a board knows that the cause of each of its alerts is open.
            if sender.send(News::Update(update.clone())).is_err() {
                return;
            }
            dispatcher.take(&update);
        }
    };
    thread::Builder::new().spawn(follow).map(drop)
}

fn publish(news: &mpsc::Receiver<News>, boards: &watch::Sender<Arc<Board>>) {
    let Ok(News::Update(mut latest)) = news.recv() else { return };
    // The first board has the alerts that are open at the start, so it waits for them.
    let awaited = std::iter::from_fn(|| news.recv_timeout(HEARTBEAT).ok())
        .take(if latest.fleet().health().paused.is_some() { 0 } else { latest.alerts().len() });
    let mut batch: Vec<_> = awaited.collect();
    loop {
        let (before, mut fresh) = (boards.borrow().clone(), Vec::new());
        for item in batch.drain(..).chain(news.try_iter()) {
            match item {
                News::Update(update) => latest = update,
                News::Alert(alert) => fresh.push(Given::new(*alert, before.number + 1)),
            }
        }
        if boards.send(Arc::new(before.after(&latest, fresh))).is_err() {
            return;
        }
        thread::sleep(SHORTEST_GAP);
        match news.recv_timeout(HEARTBEAT) {
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
            item => batch.extend(item),
        }
    }
}
