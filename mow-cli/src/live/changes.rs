use std::{
    collections::HashMap,
    fs,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Waker;

/// Clocks move within this time.
const TICK: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(250);
/// A change that the system did not report is found within this time.
const RECHECK: Duration = Duration::from_secs(30);

/// Wakes a command when files change. Where the system cannot report that, the command polls.
pub(crate) struct Changes {
    watcher: Option<RecommendedWatcher>,
    /// Each watched path with its time of creation, which tells when it has been replaced.
    watched: HashMap<PathBuf, Option<SystemTime>>,
    complete: bool,
    changed: Arc<AtomicBool>,
    taken: Instant,
    waker: Waker,
}

impl Changes {
    pub(crate) fn new(waker: &Waker, poll: bool) -> Self {
        let changed = Arc::new(AtomicBool::new(true));
        let (own_waker, own_changed) = (waker.clone(), changed.clone());
        // Our own reads are reported too, and must not wake us.
        let handler = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                own_changed.store(true, Ordering::SeqCst);
                own_waker.refresh();
            }
        };
        let watcher = (!poll).then(|| notify::recommended_watcher(handler).ok()).flatten();
        Self { watcher, watched: HashMap::new(), complete: false, changed, taken: Instant::now(), waker: waker.clone() }
    }

    /// Watches these files, and what is right inside these folders. For one that is missing, it watches the nearest
    /// folder above. A path that is new may have changed since it was read, so it counts as changed.
    pub(crate) fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        let mut before = std::mem::take(&mut self.watched);
        self.complete = true;
        for path in paths {
            let nearest =
                path.ancestors().find_map(|path| Some((path.to_owned(), fs::metadata(path).ok()?.created().ok())));
            let Some((path, created)) = nearest.filter(|(path, _)| !self.watched.contains_key(path)) else { continue };
            if before.remove(&path) != Some(created) {
                if watcher.watch(&path, RecursiveMode::NonRecursive).is_err() {
                    self.complete = false;
                    continue;
                }
                self.changed.store(true, Ordering::SeqCst);
                self.waker.refresh();
            }
            self.watched.insert(path, created);
        }
        before.keys().for_each(|gone| drop(watcher.unwatch(gone)));
    }

    fn is_told(&self) -> bool {
        self.complete && !self.watched.is_empty()
    }

    /// Whether the files must be read again.
    pub(crate) fn take(&mut self) -> bool {
        let is_due = self.changed.swap(false, Ordering::SeqCst) || !self.is_told() || self.taken.elapsed() >= RECHECK;
        if is_due {
            self.taken = Instant::now();
        }
        is_due
    }

    /// How long the command may sleep. What a change began can take a moment to settle, so one more look comes soon after.
    pub(crate) fn tick(&self) -> Duration {
        if self.is_told() && self.taken.elapsed() > POLL { TICK } else { POLL + Duration::from_millis(10) }
    }
}
