//! A standing link to another machine, on a thread of its own, so that one which hangs holds up nothing.

use std::{
    fs::File,
    io,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use log::debug;
use mow_core::{
    Timestamp,
    fleet::LinkState,
    internal::{LineKind, Remote},
};

use super::{
    call::{Call, Output},
    connection::Connection,
    error::LinkError,
    ssh::Purpose,
};
use crate::machine::records::Record;

/// The stream has a line at least every 5 seconds, so this long without one is a dead link.
const SILENCE: Duration = Duration::from_secs(11);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How often the thread looks whether it is still wanted.
const STEP: Duration = Duration::from_secs(1);
/// The file of what was heard is renewed this often, which shows the status line that a watcher runs.
const RENEWAL: Duration = Duration::from_secs(5);

struct Shared {
    remote: Mutex<Remote>,
    is_dropped: AtomicBool,
}

impl Shared {
    fn remote(&self) -> MutexGuard<'_, Remote> {
        self.remote.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping it ends the link within a second.
pub(in crate::machine) struct Link {
    pub(in crate::machine) connection: Connection,
    shared: Arc<Shared>,
}

impl Link {
    /// `wake` is called on each piece of news, which is also written to `record`.
    pub(in crate::machine) fn start(connection: Connection, record: Record, wake: impl Fn() + Send + 'static) -> Self {
        let shared = Arc::new(Shared { remote: Mutex::new(Remote::new(connection.name())), is_dropped: false.into() });
        let worker = Worker {
            connection: connection.clone(),
            shared: shared.clone(),
            record,
            wake,
            is_saved: true,
            renewed: Instant::now(),
        };
        if let Err(error) = thread::Builder::new().spawn(move || worker.run()) {
            shared.remote().lose(&error.to_string());
        }
        Self { connection, shared }
    }

    pub(in crate::machine) fn remote(&self) -> MutexGuard<'_, Remote> {
        self.shared.remote()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.shared.is_dropped.store(true, Ordering::SeqCst);
    }
}

struct Worker<W> {
    connection: Connection,
    shared: Arc<Shared>,
    record: Record,
    wake: W,
    /// The file has the latest news.
    is_saved: bool,
    renewed: Instant,
}

impl<W: Fn()> Worker<W> {
    fn run(mut self) {
        let mut pause = FIRST_PAUSE;
        while let Some(cause) = self.listen() {
            let mut remote = self.shared.remote();
            if remote.status().state() == LinkState::Connected {
                pause = FIRST_PAUSE;
            }
            debug!("The link to {} is lost, and is tried again in {pause:?}: {cause}", self.connection.name());
            remote.lose(&cause.to_string());
            drop(remote);
            self.tell();
            let retry = Instant::now() + pause;
            while Instant::now() < retry && self.goes_on() {
                thread::sleep(STEP.min(retry.saturating_duration_since(Instant::now())));
            }
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// Connects and listens. It returns why the link was lost, or `None` once it is no longer wanted.
    fn listen(&mut self) -> Option<LinkError> {
        self.goes_on().then_some(())?;
        let mut call = match Call::start(&self.connection, Purpose::Link, &["agents", "--follow", "--json", "--local"])
        {
            Ok(call) => call,
            Err(cause) => return Some(cause),
        };
        let mut heard = Instant::now();
        while self.goes_on() {
            match call.next(Instant::now() + STEP) {
                Output::Line(line) => {
                    let kind = self.shared.remote().read_line(&line, Timestamp::now());
                    if kind != LineKind::Junk {
                        heard = Instant::now();
                    }
                    if kind == LineKind::News {
                        self.tell();
                    }
                }
                Output::End(cause) => return Some(cause),
                Output::Silence => {}
            }
            if heard.elapsed() > SILENCE {
                return Some(LinkError::Silent(SILENCE));
            }
        }
        None
    }

    fn tell(&mut self) {
        self.is_saved = false;
        (self.wake)();
    }

    /// Keeps the file up to date, and says whether the link is still wanted. A file that cannot be written costs only the status line's count.
    fn goes_on(&mut self) -> bool {
        if self.shared.is_dropped.load(Ordering::SeqCst) {
            return false;
        }
        if !self.is_saved {
            let latest = self.shared.remote().clone();
            let _ = self.record.replace_json(&latest);
            (self.is_saved, self.renewed) = (true, Instant::now());
        } else if self.renewed.elapsed() >= RENEWAL {
            let _: io::Result<()> = File::options()
                .write(true)
                .open(self.record.path())
                .and_then(|file| file.set_modified(SystemTime::now()));
            self.renewed = Instant::now();
        }
        true
    }
}
