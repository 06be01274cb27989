//! The event log and the saved board.
//!
//! The board is always the saved state with the whole log replayed over it, so a crash between two writes
//! heals itself. A writer appends, saves the state, and only then prunes. A checkpoint from before each
//! prune stands in for a state that is damaged.

use std::{fs, path::PathBuf, thread, time::Duration};

use mow_core::{
    Board, Event, Problem, Timestamp,
    board::{Log, prune},
    json::Json,
};

use crate::{
    Error, Project, Warning,
    error::or_warn,
    file::{self, Sync},
    lock::{Lock, PATIENCE},
};

/// How many lines a log had, and has now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pruned {
    /// Lines before.
    pub before: usize,
    /// Lines after.
    pub after: usize,
}

/// Which files [`Project::clear`] removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cleared {
    /// The event log.
    pub events: bool,
    /// The saved board.
    pub state: bool,
}

/// The files as they were read.
struct Loaded {
    log: String,
    events: Vec<Event>,
    board: Board,
    /// Why the saved state could not be used.
    damage: Option<Problem>,
}

/// The board, open for changes.
pub(crate) struct Writer<'a> {
    project: &'a Project,
    pub(crate) lock: Lock,
    loaded: Loaded,
}

impl Project {
    /// The event log, `dashboard-events.ndjson`.
    pub fn events_file(&self) -> PathBuf {
        self.planning().join("dashboard-events.ndjson")
    }

    /// The saved board, `dashboard-state.json`.
    pub fn state_file(&self) -> PathBuf {
        self.planning().join("dashboard-state.json")
    }

    /// The board and the log's events. This never waits for a writer, and works in a read-only folder.
    pub fn board(&self, warnings: &mut Vec<Warning>) -> (Board, Vec<Event>) {
        let log = or_warn(file::read(&self.events_file()), warnings);
        let loaded = self.load(log.unwrap_or_default(), warnings);
        if let Some(damage) = &loaded.damage
            && self.writer(Duration::ZERO, warnings).is_err()
        {
            warnings.push(self.damage_warning(damage, "showing it rebuilt from the log"));
        }
        (loaded.board, loaded.events)
    }

    /// Logs the event that `make` gives for the present time, and returns it once its line is on the disk.
    /// The time is taken under the lock, so the log is in order.
    ///
    /// # Errors
    ///
    /// When a file cannot be changed, a limit is passed, or the lock stays held.
    pub fn add_event(
        &self,
        make: impl FnOnce(Timestamp) -> Event,
        warnings: &mut Vec<Warning>,
    ) -> Result<Event, Error> {
        let mut writer = self.writer(PATIENCE, warnings)?;
        let event = make(Timestamp::now());
        writer.add(&event)?;
        Ok(event)
    }

    /// Keeps the log's last `keep` lines, and every pin. `None` when there is no log.
    ///
    /// # Errors
    ///
    /// As [`add_event`](Self::add_event).
    pub fn prune_events(&self, keep: usize, warnings: &mut Vec<Warning>) -> Result<Option<Pruned>, Error> {
        self.events_file().exists().then(|| self.writer(PATIENCE, warnings)?.save(keep)).transpose()
    }

    /// Removes the log, the saved board and the agents' heartbeats.
    ///
    /// # Errors
    ///
    /// When a file cannot be removed, or the lock stays held.
    pub fn clear(&self) -> Result<Cleared, Error> {
        if !self.exists() {
            return Ok(Cleared::default());
        }
        let _lock = self.lock(PATIENCE)?;
        let events = file::remove(&self.events_file())?;
        let state = file::remove(&self.state_file())?;
        file::remove(&self.checkpoint_file())?;
        file::remove(&self.roster_file())?;
        Ok(Cleared { events, state })
    }

    /// Notes a frame's height, so that the next can overwrite it. It gives up at once if a writer is busy.
    ///
    /// # Errors
    ///
    /// When the state cannot be saved, or the lock is held.
    pub fn note_render(&self, lines: usize, now: Timestamp) -> Result<(), Error> {
        let mut writer = self.writer(Duration::ZERO, &mut Vec::new())?;
        writer.loaded.board.set_last_render(lines, now);
        writer.save(usize::MAX).map(drop)
    }

    pub(crate) fn writer(&self, patience: Duration, warnings: &mut Vec<Warning>) -> Result<Writer<'_>, Error> {
        let lock = self.lock(patience)?;
        // Bad lines are for readers to report: an agent that logs an event can do nothing about them.
        let loaded = self.load(file::read(&self.events_file())?.unwrap_or_default(), &mut Vec::new());
        let writer = Writer { project: self, lock, loaded };
        if let Some(damage) = &writer.loaded.damage {
            let (state, aside) = (
                self.state_file(),
                self.private(&format!("dashboard-state.damaged-{}.json", Timestamp::now().as_millisecond())),
            );
            // With a link, there is no moment without a state file.
            fs::hard_link(&state, &aside)
                .or_else(|_| fs::rename(&state, &aside))
                .map_err(Error::to("set aside", &state))?;
            writer.save(usize::MAX).inspect_err(|_| drop(state.exists().then(|| fs::remove_file(&aside))))?;
            warnings
                .push(self.damage_warning(damage, &format!("rebuilt it, and kept the old one as {}", aside.display())));
        }
        Ok(writer)
    }

    fn damage_warning(&self, damage: &Problem, outcome: &str) -> Warning {
        Warning::new(&self.state_file(), Problem::new(format!("damaged ({damage}); {outcome}")))
    }

    /// The log must be read before the state: a prune in between then costs nothing.
    fn load(&self, log: String, warnings: &mut Vec<Warning>) -> Loaded {
        let (events, problems) = Log::new(&log).read(Event::parse);
        warnings.extend(Warning::all(&self.events_file(), problems));
        let (saved, damage) = match self.saved_board() {
            Ok(Some(board)) => (Some(board), None),
            // `mow-tools.cjs` clears the board without knowing of the checkpoint.
            Ok(None) => {
                (self.checkpoint().filter(|(_, anchor)| is_anchored(&log, anchor)).map(|(board, _)| board), None)
            }
            Err(damage) => (self.checkpoint().map(|(board, _)| board), Some(damage)),
        };
        let mut board = saved.unwrap_or_default();
        board.replay(&events);
        Loaded { log, events, board, damage }
    }

    fn saved_board(&self) -> Result<Option<Board>, Problem> {
        let read = || {
            let text = file::read(&self.state_file()).map_err(|error| Warning::from(error).problem().clone())?;
            text.map(|text| Board::from_json(&Json::parse(&text)?)).transpose()
        };
        // `mow-tools.cjs` rewrites the file in place, so it may only be half written.
        let again = |_| {
            thread::sleep(Duration::from_millis(10));
            read()
        };
        read().or_else(again).or_else(again)
    }

    fn checkpoint_file(&self) -> PathBuf {
        self.private("checkpoint.json")
    }

    /// The checkpoint's board, and the line that was last in the log when it was taken.
    fn checkpoint(&self) -> Option<(Board, String)> {
        let saved = Json::parse(&file::read(&self.checkpoint_file()).ok()??).ok()?;
        Some((Board::from_json(saved.get("board")?).ok()?, saved.text("last_line").unwrap_or_default()))
    }
}

/// Whether the log still goes back as far as the checkpoint.
fn is_anchored(log: &str, anchor: &str) -> bool {
    !anchor.is_empty() && log.contains(anchor)
}

impl Writer<'_> {
    pub(crate) fn board(&self) -> &Board {
        &self.loaded.board
    }

    pub(crate) fn add(&mut self, event: &Event) -> Result<(), Error> {
        let line = event.to_json().to_string();
        self.lock.append(&self.project.events_file(), &line)?;
        self.loaded.log.extend(["\n", &line]);
        self.loaded.board.apply(event);
        let is_long = Log::new(&self.loaded.log).lines().len() > Log::PRUNE_PAST;
        self.save(if is_long { Log::PRUNE_TO } else { usize::MAX }).map(drop)
    }

    /// Saves the board, then keeps the log's last `keep` lines.
    fn save(&self, keep: usize) -> Result<Pruned, Error> {
        let Self { project, lock, loaded } = self;
        let lines = Log::new(&loaded.log).lines();
        let kept = prune(&lines, keep);
        let prunes = kept.len() < lines.len();
        let board = loaded.board.to_json();
        // While the log holds every event since the checkpoint, the state can be rebuilt and need not be synced.
        let state = format!("{board:#}");
        if prunes || !project.checkpoint().is_some_and(|(_, anchor)| is_anchored(&loaded.log, &anchor)) {
            let checkpoint = Json::object([("last_line", lines.last().copied().into()), ("board", board)]);
            lock.replace(&project.checkpoint_file(), &checkpoint.to_string(), Sync::ToDisk)?;
        }
        lock.replace(&project.state_file(), &state, if prunes { Sync::ToDisk } else { Sync::No })?;
        if prunes {
            lock.replace_lines(&project.events_file(), kept)?;
        }
        Ok(Pruned { before: lines.len(), after: kept.len() })
    }
}
