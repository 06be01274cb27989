//! Learning that files have changed. Where the system cannot report that, the caller polls.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// Clocks move within this time.
const TICK: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(250);
/// A change that the system did not report is found within this time.
const RECHECK: Duration = Duration::from_secs(30);
/// Past this many changed paths, it is as quick to read everything.
const MOST_PATHS: usize = 4096;

/// What must be read again.
#[derive(Debug, PartialEq, Eq)]
pub enum Changed {
    /// Nothing.
    Nothing,
    /// These files and folders.
    Paths(Vec<PathBuf>),
    /// Everything, since it is not known what has changed.
    Everything,
}

#[derive(Default)]
struct Pending {
    paths: HashSet<PathBuf>,
    is_everything: bool,
}

/// Calls back when files change.
pub struct Changes {
    watcher: Option<RecommendedWatcher>,
    /// Each watched path with its time of creation, which tells when it has been replaced.
    watched: HashMap<PathBuf, Option<SystemTime>>,
    is_complete: bool,
    pending: Arc<Mutex<Pending>>,
    taken: Instant,
    rechecked: Instant,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl std::fmt::Debug for Changes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Changes").field("watched", &self.watched).finish_non_exhaustive()
    }
}

fn lock(pending: &Mutex<Pending>) -> MutexGuard<'_, Pending> {
    pending.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Changes {
    /// Watches nothing yet. With `poll`, it never asks the system.
    pub fn new(wake: impl Fn() + Send + Sync + 'static, poll: bool) -> Self {
        let pending = Arc::new(Mutex::new(Pending { is_everything: true, ..Pending::default() }));
        let wake: Arc<dyn Fn() + Send + Sync> = Arc::new(wake);
        let (own_wake, own_pending) = (wake.clone(), pending.clone());
        let handler = move |event: notify::Result<notify::Event>| {
            let mut pending = lock(&own_pending);
            match event {
                // Our own reads are reported too, and must not wake us.
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if !event.need_rescan() && pending.paths.len() < MOST_PATHS => {
                    pending.paths.extend(event.paths)
                }
                _ => pending.is_everything = true,
            }
            drop(pending);
            own_wake();
        };
        let config = notify::Config::default().with_event_kinds(notify::EventKindMask::CORE);
        let watcher = (!poll).then(|| RecommendedWatcher::new(handler, config).ok()).flatten();
        Self {
            watcher,
            watched: HashMap::new(),
            is_complete: false,
            pending,
            taken: Instant::now(),
            rechecked: Instant::now(),
            wake,
        }
    }

    /// Watches these files, and what is right inside these folders. For one that is missing, it watches the nearest
    /// folder above. A path that is new may have changed since it was read, so it counts as changed.
    pub fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        let mut before = std::mem::take(&mut self.watched);
        self.is_complete = true;
        for path in paths {
            let nearest =
                path.ancestors().find_map(|path| Some((path.to_owned(), fs::metadata(path).ok()?.created().ok())));
            let Some((path, created)) = nearest.filter(|(path, _)| !self.watched.contains_key(path)) else { continue };
            if before.remove(&path) != Some(created) {
                if watcher.watch(&path, RecursiveMode::NonRecursive).is_err() {
                    self.is_complete = false;
                    continue;
                }
                lock(&self.pending).is_everything = true;
                (self.wake)();
            }
            self.watched.insert(path, created);
        }
        before.keys().for_each(|gone| drop(watcher.unwatch(gone)));
    }

    /// Whether the system reports every change.
    fn is_told(&self) -> bool {
        self.is_complete && !self.watched.is_empty()
    }

    /// Returns what has changed since the last call.
    pub fn take(&mut self) -> Changed {
        let pending = std::mem::take(&mut *lock(&self.pending));
        let changed = if pending.is_everything || !self.is_told() || self.rechecked.elapsed() >= RECHECK {
            self.rechecked = Instant::now();
            Changed::Everything
        } else if pending.paths.is_empty() {
            return Changed::Nothing;
        } else {
            Changed::Paths(pending.paths.into_iter().map(|path| self.as_watched(path)).collect())
        };
        self.taken = Instant::now();
        changed
    }

    /// Some systems report a path with its links resolved. This spells it as it was given.
    fn as_watched(&self, path: PathBuf) -> PathBuf {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return path };
        if self.watched.contains_key(folder) || self.watched.contains_key(&path) {
            return path;
        }
        let given = self.watched.keys().find(|given| given.canonicalize().is_ok_and(|real| real == folder));
        given.map_or_else(|| path.clone(), |given| given.join(name))
    }

    /// Returns how long the caller may sleep. What a change began can take a moment to settle, so one more look comes soon after.
    pub fn tick(&self) -> Duration {
        if self.is_told() && self.taken.elapsed() > POLL { TICK } else { POLL + Duration::from_millis(10) }
    }
}
