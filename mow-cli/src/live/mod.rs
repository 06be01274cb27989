//! What the live commands share: the full screen, and waking when files change.

mod output;
mod screen;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use mow_render::Key;
use mow_store::changes::Changes;
pub(crate) use output::Output;
pub(crate) use screen::{App, show};

/// A storm of changes is taken in at most this often.
const SHORTEST_GAP: Duration = Duration::from_millis(8);

/// Whether standard output can show a full screen.
pub(crate) fn has_screen() -> bool {
    crate::context::is_terminal() && crate::context::env("TERM").as_deref() != Some("dumb")
}

/// Why a live command wakes.
pub(crate) enum Wake {
    /// The data may have changed, or time has passed.
    Refresh,
    Key(Key),
    Resize,
    /// The terminal has taken all that was written.
    Draw,
    /// Give the terminal back, and stop until continued.
    Suspend {
        whole_job: bool,
    },
    /// Take the terminal again, after a stop.
    #[cfg_attr(not(unix), allow(dead_code))]
    Resume,
    /// End with this code.
    Exit(u8),
}

/// Wakes a live command from another thread.
#[derive(Clone)]
pub(crate) struct Waker {
    sender: mpsc::Sender<Wake>,
    /// A refresh is queued already, so the queue stays short however many changes come.
    queued: Arc<AtomicBool>,
}

impl Waker {
    pub(crate) fn refresh(&self) {
        if !self.queued.swap(true, Ordering::SeqCst) {
            self.send(Wake::Refresh);
        }
    }

    /// Watches files, and asks for a refresh when they change.
    pub(crate) fn on_changes(&self, poll: bool) -> Changes {
        let waker = self.clone();
        Changes::new(move || waker.refresh(), poll)
    }

    fn send(&self, wake: Wake) {
        // The receiver is gone only when the command is ending.
        let _ = self.sender.send(wake);
    }
}

/// Where a live command sleeps.
pub(crate) struct Inbox {
    pub(crate) waker: Waker,
    receiver: mpsc::Receiver<Wake>,
    refreshed: Instant,
}

impl Inbox {
    pub(crate) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { waker: Waker { sender, queued: Arc::default() }, receiver, refreshed: Instant::now() }
    }

    /// The next reason to wake. A refresh comes at least once a `tick`.
    pub(crate) fn wait(&mut self, tick: Duration) -> Wake {
        let wake = self.receiver.recv_timeout(tick.saturating_sub(self.refreshed.elapsed())).unwrap_or(Wake::Refresh);
        if let Wake::Refresh = wake {
            thread::sleep(SHORTEST_GAP.saturating_sub(self.refreshed.elapsed()));
            self.waker.queued.store(false, Ordering::SeqCst);
            self.refreshed = Instant::now();
        }
        wake
    }
}
