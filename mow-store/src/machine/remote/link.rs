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
    machines::{LineKind, Remote},
};

use super::{
    call::{Call, Output},
    connection::Connection,
    error::LinkError,
    ssh::Purpose,
};
use crate::{file, machine::records::Record};

/// The arguments of the far end of a link.
pub(super) const FOLLOW: &[&str] = &["agents", "--follow", "--json", "--local"];
/// The stream has a line at least every 5 seconds, so this long without one is a dead link.
const SILENCE: Duration = Duration::from_secs(11);
/// A first connection may have to wake a machine, or pass a slow jump host.
const CONNECTING: Duration = Duration::from_secs(60);
/// The file of what was heard is written at most once in this time for each agent in it.
const SAVING_PER_AGENT: Duration = Duration::from_millis(1);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How often the thread looks whether it is still wanted.
const STEP: Duration = Duration::from_secs(1);
/// The file of what was heard is renewed this often, which shows the status line that a watcher runs.
const RENEWAL: Duration = Duration::from_secs(5);

struct Shared {
    remote: Mutex<Remote>,
    is_dropped: AtomicBool,
    /// This machine has just woken, so a link that is down is tried again at once.
    has_woken: AtomicBool,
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
    pub(in crate::machine) fn start(
        connection: Connection,
        remote: Remote,
        record: Record,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let is_saved = remote.agent_count() == 0;
        let shared = Arc::new(Shared { remote: Mutex::new(remote), is_dropped: false.into(), has_woken: false.into() });
        let worker = Worker {
            connection: connection.clone(),
            shared: shared.clone(),
            record,
            wake,
            is_saved,
            renewed: Instant::now(),
        };
        if let Err(error) = thread::Builder::new().spawn(move || worker.run()) {
            shared.remote().lose(&error.to_string());
        }
        Self { connection, shared }
    }

    /// Notes that this machine has slept until `now`.
    pub(in crate::machine) fn note_sleep(&self, now: Timestamp) {
        self.remote().note_sleep(now);
        self.shared.has_woken.store(true, Ordering::SeqCst);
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
                if self.shared.has_woken.swap(false, Ordering::SeqCst) {
                    pause = FIRST_PAUSE / 2;
                    break;
                }
                thread::sleep(STEP.min(retry.saturating_duration_since(Instant::now())));
            }
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// Connects and listens. It returns why the link was lost, or `None` once it is no longer wanted.
    fn listen(&mut self) -> Option<LinkError> {
        self.goes_on().then_some(())?;
        let mut call = match Call::start(&self.connection, Purpose::Link, FOLLOW) {
            Ok(call) => call,
            Err(cause) => return Some(cause),
        };
        let (started, mut heard) = (Instant::now(), None);
        while self.goes_on() {
            // An action on the page looks its agent up in the file, so a write that was put off must not wait for the next line.
            let next_step = Instant::now() + STEP;
            match call.next(self.next_save().map_or(next_step, |due| due.min(next_step))) {
                Output::Line(line) => {
                    let kind = self.shared.remote().read_line(&line, Timestamp::now());
                    match kind {
                        LineKind::Junk => {}
                        LineKind::AfterAGap => return Some(LinkError::LineLost),
                        LineKind::FromAnOldRelease => return Some(LinkError::MowIsTooOld),
                        LineKind::Heartbeat | LineKind::News => heard = Some(Instant::now()),
                    }
                    if kind == LineKind::News {
                        self.tell();
                    }
                }
                Output::End(cause) => return Some(cause),
                Output::Silence => {}
            }
            match heard {
                Some(heard) if heard.elapsed() > SILENCE => return Some(LinkError::Silent(SILENCE)),
                None if started.elapsed() > CONNECTING => return Some(LinkError::NoAnswer(CONNECTING)),
                _ => {}
            }
        }
        None
    }

    fn tell(&mut self) {
        self.is_saved = false;
        (self.wake)();
    }

    /// Returns when the file may be written again, if it lacks the latest news.
    fn next_save(&self) -> Option<Instant> {
        let agents = u32::try_from(self.shared.remote().agent_count()).unwrap_or(u32::MAX);
        (!self.is_saved).then(|| self.renewed + SAVING_PER_AGENT * agents)
    }

    /// Keeps the file up to date, and says whether the link is still wanted.
    ///
    /// The link goes on if the file cannot be written. Only those who read the file, such as the status line, then lack the news.
    fn goes_on(&mut self) -> bool {
        if self.shared.is_dropped.load(Ordering::SeqCst) {
            return false;
        }
        if self.next_save().is_some_and(|due| due <= Instant::now()) {
            let latest = file::json(&*self.shared.remote());
            let _ = self.record.replace(&latest);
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
