//! The event log and the saved board.
//!
//! The board is always the saved state with the whole log replayed over it, so a crash between two writes
//! heals itself. A writer appends, saves the state, and only then prunes. A checkpoint from before each
//! prune stands in for a state that is damaged.

use std::{fs, io::ErrorKind, path::PathBuf, thread, time::Duration};

use mow_core::{
    Board, Event, Message, PhaseId, PinKind, Problem, Timestamp,
    board::{Log, prune},
    fleet::Agent,
    json::Json,
    limits::MESSAGE_BYTES,
};
use serde::Serialize;

use super::{
    lock::{Lock, TIMEOUT},
    oversized,
};
use crate::{
    Error, Project, Warning,
    error::{FewProblems, or_warn},
    file::{self, Durability},
};

/// A longer log is not read, until it is pruned.
pub(crate) const MOST_LINES: usize = 200_000;

#[derive(Serialize)]
struct Checkpoint<'a> {
    last_line: Option<&'a str>,
    board: &'a Board,
}

/// How many lines a log had, and has now.
///
/// ```
/// use mow_core::Event;
///
/// # let folder = tempfile::tempdir()?;
/// # std::fs::create_dir(folder.path().join(".planning"))?;
/// let project = mow_store::Project::find(folder.path());
/// # let project = project.with_machine(mow_store::Machine::in_home(folder.path()));
/// project.add_event(|now| Event::new("blocker", now).with_phase(Some(8.into())), &mut Vec::new())?;
/// for _ in 0..4 {
///     project.add_event(|now| Event::new("commit_made", now).with_phase(Some(7.into())), &mut Vec::new())?;
/// }
///
/// let pruned = project.prune_events(2, &mut Vec::new())?.unwrap();
/// assert_eq!((pruned.before, pruned.after), (5, 2));
/// // The pin outlasts the event that raised it.
/// assert_eq!(project.board(&mut Vec::new()).0.pins().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Pruned {
    /// Lines before.
    pub before: usize,
    /// Lines after.
    pub after: usize,
}

/// Which files [`Project::clear`] removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Cleared {
    /// The event log.
    pub events: bool,
    /// The saved board.
    pub state: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Save {
    StateAlone,
    WithCheckpoint,
    BeforePrune,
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
    /// Returns the event log, `dashboard-events.ndjson`.
    #[doc(hidden)]
    pub fn events_file(&self) -> PathBuf {
        self.planning().join("dashboard-events.ndjson")
    }

    /// Returns the saved board, `dashboard-state.json`.
    pub(crate) fn state_file(&self) -> PathBuf {
        self.planning().join("dashboard-state.json")
    }

    /// Returns the board, with a pin for each open request of the project's agents, and the log's events.
    /// This never waits for a writer, and works in a read-only folder.
    #[doc(hidden)]
    pub fn board(&self, warnings: &mut Vec<Warning>) -> (Board, Vec<Event>) {
        let (mut board, events) = self.logged_board(warnings);
        if board.pins().iter().any(|pin| pin.kind() == PinKind::Blocker) {
            // Only the planning files can tell that a blocker is stale.
            return (self.dashboard(Timestamp::now(), &mut Vec::new()).board().clone(), events);
        }
        board.show_requests(self.fleet(Timestamp::now(), warnings).agents().iter().flat_map(Agent::pins));
        (board, events)
    }

    pub(super) fn logged_board(&self, warnings: &mut Vec<Warning>) -> (Board, Vec<Event>) {
        let log = or_warn(self.read_log(warnings), warnings);
        let loaded = self.load(log, warnings);
        if let Some(damage) = &loaded.damage
            && self.writer(Duration::ZERO, warnings).is_err()
        {
            warnings.push(self.damage_warning(damage, "showing it rebuilt from the log"));
        }
        (loaded.board, loaded.events)
    }

    /// Logs the event that `make` gives for the present time, and returns it once its line is on the disk.
    /// The time is taken under the lock, so the log is in order. A `dismiss` also clears agents' requests.
    ///
    /// # Errors
    ///
    /// When a file cannot be changed, a limit is passed, or the lock stays held.
    pub fn add_event(
        &self,
        make: impl FnOnce(Timestamp) -> Event,
        warnings: &mut Vec<Warning>,
    ) -> Result<Event, Error> {
        let event = self.log(make, warnings)?;
        if event.kind() == Event::DISMISS {
            self.dismiss_requests(event.phase())?;
        }
        Ok(event)
    }

    pub(super) fn log(
        &self,
        make: impl FnOnce(Timestamp) -> Event,
        warnings: &mut Vec<Warning>,
    ) -> Result<Event, Error> {
        let mut writer = self.writer(TIMEOUT, warnings)?;
        let event = make(Timestamp::now());
        writer.add(std::slice::from_ref(&event))?;
        Ok(event)
    }

    /// Logs the events of these messages with one write, and returns them once their lines are on the disk.
    ///
    /// # Errors
    ///
    /// When a file cannot be changed, a limit is passed, or the lock stays held.
    #[doc(hidden)]
    pub fn add_messages(&self, messages: &[Message], warnings: &mut Vec<Warning>) -> Result<Vec<Event>, Error> {
        let mut writer = self.writer(TIMEOUT, warnings)?;
        let now = Timestamp::now();
        let events: Vec<_> = messages.iter().map(|message| message.to_event(now)).collect();
        writer.add(&events)?;
        Ok(events)
    }

    /// Keeps the log's last `keep` lines, and every pin. `None` when there is no log.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`add_event`](Self::add_event).
    #[doc(hidden)]
    pub fn prune_events(&self, keep: usize, warnings: &mut Vec<Warning>) -> Result<Option<Pruned>, Error> {
        let prune = || match self.writer(TIMEOUT, warnings) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => self.prune_oversized(keep.min(MOST_LINES)),
            writer => writer?.save(keep),
        };
        self.events_file().exists().then(prune).transpose()
    }

    /// Prunes a log that is past a limit, without holding it all.
    fn prune_oversized(&self, keep: usize) -> Result<Pruned, Error> {
        let lock = self.lock(TIMEOUT)?;
        let mut board = self.saved_board().ok().flatten().or_else(|| Some(self.checkpoint()?.0)).unwrap_or_default();
        let resolve = self.resolver();
        let (before, kept) = oversized::fold(&self.events_file(), &mut board, keep, |event| resolved(event, &resolve))?;
        let kept: Vec<_> = kept.iter().map(String::as_str).collect();
        self.save_board(&lock, &board, kept.last().copied(), Save::BeforePrune)?;
        lock.replace_lines(&self.events_file(), &kept)?;
        Ok(Pruned { before, after: kept.len() })
    }

    fn save_board(&self, lock: &Lock, board: &Board, last_line: Option<&str>, save: Save) -> Result<(), Error> {
        if save != Save::StateAlone {
            lock.replace(&self.checkpoint_file(), &file::json(&Checkpoint { last_line, board }), Durability::PowerCut)?;
        }
        // While the log holds every event since the checkpoint, the state can be rebuilt and need not be synced.
        let durability = if save == Save::BeforePrune { Durability::PowerCut } else { Durability::Crash };
        lock.replace(&self.state_file(), &serde_json::to_string_pretty(board).unwrap_or_default(), durability)
    }

    fn read_log(&self, warnings: &mut Vec<Warning>) -> Result<String, Error> {
        let path = self.events_file();
        let read = file::read_checked(&path, warnings).map(Option::unwrap_or_default);
        let read =
            read.and_then(|log| file::check_lines(&log, MOST_LINES).map(|()| log).map_err(Error::to("read", &path)));
        read.map_err(|error| error.advise_if_too_large("run `mow dashboard event prune`"))
    }

    /// Removes the log, the saved board and the heartbeats, and clears the agents' requests.
    ///
    /// # Errors
    ///
    /// When a file cannot be removed, or the lock stays held.
    #[doc(hidden)]
    pub fn clear(&self) -> Result<Cleared, Error> {
        self.dismiss_requests(None)?;
        if !self.exists() {
            return Ok(Cleared::default());
        }
        let _lock = self.lock(TIMEOUT)?;
        let events = file::remove(&self.events_file())?;
        let state = file::remove(&self.state_file())?;
        file::remove(&self.checkpoint_file())?;
        file::remove(&self.heartbeats_file())?;
        Ok(Cleared { events, state })
    }

    /// Notes a frame's height, so that the next can overwrite it. It gives up at once if a writer is busy.
    ///
    /// # Errors
    ///
    /// When the state cannot be saved, or the lock is held.
    #[doc(hidden)]
    pub fn note_render(&self, lines: usize, now: Timestamp) -> Result<(), Error> {
        let mut writer = self.writer(Duration::ZERO, &mut Vec::new())?;
        writer.loaded.board.set_last_render(lines, now);
        writer.save(usize::MAX).map(drop)
    }

    pub(crate) fn writer(&self, timeout: Duration, warnings: &mut Vec<Warning>) -> Result<Writer<'_>, Error> {
        let lock = self.lock(timeout)?;
        // Bad lines are for readers to report: an agent that logs an event can do nothing about them.
        let loaded = self.load(self.read_log(&mut Vec::new())?, &mut Vec::new());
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
        let (mut problems, resolve) = (FewProblems::default(), self.resolver());
        // A log is pruned at this length, so the list need not grow, which would touch twice the pages.
        let mut events = Vec::with_capacity(Log::PRUNE_PAST + 1);
        let entries = Log::new(&log).entries(Event::parse);
        events.extend(entries.filter_map(|event| Some(resolved(problems.sift(event)?, &resolve))));
        warnings.extend(problems.into_warnings(&self.events_file()));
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
            text.map(|text| Board::from_json_with(&Json::parse(&text)?, self.resolver())).transpose()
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
        Some((
            Board::from_json_with(saved.get("board")?, self.resolver()).ok()?,
            saved.text("last_line").unwrap_or_default(),
        ))
    }
}

fn resolved(event: Event, resolve: &impl Fn(PhaseId) -> PhaseId) -> Event {
    match event.phase().filter(|phase| phase.may_name_a_milestone()).cloned() {
        Some(phase) => event.with_phase(Some(resolve(phase))),
        None => event,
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

    pub(super) fn add(&mut self, events: &[Event]) -> Result<(), Error> {
        if let Some(size) = events.iter().map(|event| event.detail().len()).find(|size| *size > MESSAGE_BYTES) {
            let cause = file::too_large("the detail", size as u64, MESSAGE_BYTES as u64);
            return Err(Error::to("write", &self.project.events_file())(cause));
        }
        let lines = events.iter().map(Event::to_string).collect::<Vec<_>>().join("\n");
        self.lock.append(&self.project.events_file(), &lines)?;
        self.loaded.log.extend(["\n", &lines]);
        let resolve = self.project.resolver();
        for event in events {
            self.loaded.board.apply(&resolved(event.clone(), &resolve));
        }
        let is_long = Log::new(&self.loaded.log).lines().len() > Log::PRUNE_PAST;
        self.save(if is_long { Log::PRUNE_TO } else { usize::MAX }).map(drop)
    }

    /// Saves the board, then keeps the log's last `keep` lines.
    fn save(&self, keep: usize) -> Result<Pruned, Error> {
        let Self { project, lock, loaded } = self;
        let lines = Log::new(&loaded.log).lines();
        let kept = prune(&lines, keep);
        let prunes = kept.len() < lines.len();
        let save = match project.checkpoint() {
            _ if prunes => Save::BeforePrune,
            Some((_, anchor)) if is_anchored(&loaded.log, &anchor) => Save::StateAlone,
            _ => Save::WithCheckpoint,
        };
        project.save_board(lock, &loaded.board, lines.last().copied(), save)?;
        if prunes {
            lock.replace_lines(&project.events_file(), kept)?;
        }
        Ok(Pruned { before: lines.len(), after: kept.len() })
    }
}
