use std::{
    collections::HashMap,
    fs,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Waker;

/// Clocks move, and a change that the system did not report is found, within this time.
const TICK: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(250);

/// Wakes a command when files change. Where the system cannot report that, the command polls.
pub(crate) struct Changes {
    watcher: Option<RecommendedWatcher>,
    /// Each watched path with its time of creation, which tells when it has been replaced.
    watched: HashMap<PathBuf, Option<SystemTime>>,
    complete: bool,
}

impl Changes {
    pub(crate) fn new(waker: &Waker, poll: bool) -> Self {
        let waker = waker.clone();
        // Our own reads are reported too, and must not wake us.
        let handler = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                waker.refresh();
            }
        };
        let watcher = (!poll).then(|| notify::recommended_watcher(handler).ok()).flatten();
        Self { watcher, watched: HashMap::new(), complete: false }
    }

    /// Watches `paths` and all below them. Call it before each read, since any may have come or been replaced.
    pub(crate) fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        let mut before = std::mem::take(&mut self.watched);
        self.complete = true;
        for path in paths {
            let Ok(created) = fs::metadata(&path).map(|metadata| metadata.created().ok()) else { continue };
            if before.remove(&path) == Some(created) || watcher.watch(&path, RecursiveMode::Recursive).is_ok() {
                self.watched.insert(path, created);
            } else {
                self.complete = false;
            }
        }
        before.keys().for_each(|gone| drop(watcher.unwatch(gone)));
    }

    /// How long the command may sleep.
    pub(crate) fn tick(&self) -> Duration {
        if self.complete && !self.watched.is_empty() { TICK } else { POLL }
    }
}
