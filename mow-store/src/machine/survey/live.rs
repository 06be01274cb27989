//! A survey that is kept up to date. It rereads only the files that changed, and looks again only at their sessions.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use mow_core::{
    Fleet, Timestamp,
    fleet::{Agent, Cursor, Process, Reason},
    intake::{Observed, SessionLock, Sleep, StatusFile, has_same_client},
    sessions::Session,
};

use super::{
    checkouts::{Checkouts, read_progress},
    first_look::Survey,
};
use crate::{
    Warning,
    machine::{
        lookout::{Lookout, News, silent_hooks},
        sessions::{LockedSession, read_session},
        state::StateFolder,
        status_files::StatusFolder,
    },
};

/// A client's first hook has come within this time of its first work, if its hooks run.
const FIRST_HOOK: Duration = Duration::from_secs(4);

/// A session's row when it was last looked at.
struct Row {
    agent: Option<Agent>,
    /// When its files last changed.
    changed: Instant,
    /// How far its outcomes have been read.
    cursor: Cursor,
}

impl Row {
    fn changed_now(cursor: Cursor) -> Self {
        Self { agent: None, changed: Instant::now(), cursor }
    }

    fn shows_a_death(&self) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.reason() == Some(Reason::Died))
    }
}

/// What must be merged again after a file has changed.
enum Reload {
    Nothing,
    /// The session at this place in the survey.
    One(usize),
    /// A session has come, gone or changed its process, which bears on the others too.
    All,
}

pub(crate) struct LiveSurvey {
    state: StateFolder,
    stored: HashMap<PathBuf, Session>,
    unreadable: HashMap<PathBuf, Warning>,
    status_folders: Vec<StatusFolder>,
    status_files: HashMap<PathBuf, StatusFile>,
    survey: Survey,
    /// One for each session of the survey.
    rows: Vec<Row>,
    /// The place in the survey of each session's id, and of each process id that has one session alone.
    by_id: HashMap<String, usize>,
    by_pid: HashMap<u32, Option<usize>>,
    /// The cursor in a session that it finds from now on.
    new_cursor: Cursor,
    has_met_an_empty_file: bool,
    lookout: Lookout,
    buffer: Vec<u8>,
}

impl LiveSurvey {
    /// One that has read nothing yet.
    pub(crate) fn new(state: StateFolder) -> Self {
        Self {
            survey: Survey::of(&state, Vec::new(), &[], &[], |_| true),
            state,
            stored: HashMap::new(),
            unreadable: HashMap::new(),
            status_folders: Vec::new(),
            status_files: HashMap::new(),
            rows: Vec::new(),
            by_id: HashMap::new(),
            by_pid: HashMap::new(),
            new_cursor: Cursor::Joining,
            has_met_an_empty_file: false,
            lookout: Lookout::default(),
            buffer: Vec::new(),
        }
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.unreadable.values()
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        self.survey.folders()
    }

    /// Returns whether a session's file has been empty since the last call.
    pub(crate) fn has_met_an_empty_file(&mut self) -> bool {
        std::mem::take(&mut self.has_met_an_empty_file)
    }

    /// Looks at the processes and the terminals, and writes down what is news, as a hook would have.
    pub(crate) fn look_out(&mut self, now: Timestamp) {
        let news = self.lookout.look(&self.state, &self.survey.sessions, &Vec::from_iter(self.status_files.values()));
        let mut changed = Vec::new();
        for News { report, .. } in news {
            changed.push(self.state.sessions.path(&report.id()));
            // A folder that cannot be written is a problem of its own.
            let _ = self.state.writer().report(report);
        }
        // A session that stood for a client must not come back with its old state when that client's own session ends.
        let is_superseded =
            |session: &Session| session.is_found_by_process() && !self.by_id.contains_key(&session.id());
        for (path, _) in self.stored.iter().filter(|(_, session)| is_superseded(session)) {
            let _ = LockedSession::open(path, Duration::ZERO).and_then(SessionLock::remove);
        }
        self.read_changes(&changed);
        self.survey.problems = silent_hooks(&self.state, &self.survey.sessions, now - FIRST_HOOK);
    }

    pub(crate) fn read_choices(&mut self) {
        self.survey.read_choices(&self.state);
    }

    pub(crate) fn note_sleep(&mut self, sleep: Sleep) {
        self.survey.sleep = Some(sleep);
    }

    pub(crate) fn read_everything(&mut self) {
        self.stored.clear();
        self.unreadable.clear();
        for path in Vec::from_iter(self.state.sessions.paths()) {
            self.reread(&path);
        }
        self.status_folders.clear();
        self.merge_all();
    }

    /// Rereads the files among `paths`.
    pub(crate) fn read_changes(&mut self, paths: &[PathBuf]) {
        let mut must_merge_all = false;
        for path in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "json")) {
            let status_folder = self.status_folders.iter().find(|folder| path.parent() == Some(&folder.path)).cloned();
            let reload = match status_folder {
                Some(folder) => self.read_status_file(&folder, path),
                None if path.parent() == Some(&self.state.sessions.folder) => self.read_stored_session(path),
                None => Reload::Nothing,
            };
            must_merge_all |= match reload {
                Reload::Nothing => false,
                Reload::One(index) => !self.merge_one(index),
                Reload::All => true,
            };
        }
        if must_merge_all {
            self.merge_all();
        }
    }

    /// Reads one session's file, and returns what it held before.
    fn reread(&mut self, path: &Path) -> Option<Session> {
        self.unreadable.remove(path);
        match read_session(path, &mut self.buffer) {
            Ok(Some(session)) => return self.stored.insert(path.to_owned(), session),
            Ok(None) => self.has_met_an_empty_file |= path.exists(),
            Err(warning) => drop(self.unreadable.insert(path.to_owned(), warning)),
        }
        self.stored.remove(path)
    }

    fn read_stored_session(&mut self, path: &Path) -> Reload {
        let before = self.reread(path);
        match (before, self.stored.get(path)) {
            (None, None) => Reload::Nothing,
            (Some(before), Some(after)) if has_same_client(&before, after) => {
                self.by_id.get(&after.id()).map_or(Reload::All, |index| Reload::One(*index))
            }
            _ => Reload::All,
        }
    }

    fn read_status_file(&mut self, folder: &StatusFolder, path: &Path) -> Reload {
        let Some(file) = folder.read(self.state.system, path, &mut self.buffer) else {
            // A file that is being written is empty for a moment. Its next change follows at once.
            let has_gone = !path.exists() && self.status_files.remove(path).is_some();
            return if has_gone { Reload::All } else { Reload::Nothing };
        };
        let (id, process) = (file.report().id(), file.report().process());
        let before = self.status_files.insert(path.to_owned(), file);
        let is_the_same_session = before.is_some_and(|it| it.report().id() == id && it.report().process() == process);
        match process.and_then(|process| self.by_pid.get(&process.pid())) {
            Some(Some(index)) if is_the_same_session => Reload::One(*index),
            _ => Reload::All,
        }
    }

    /// Merges the files of one session again, and says whether they still hold that session alone.
    fn merge_one(&mut self, index: usize) -> bool {
        let (state, before) = (&self.state, &self.survey.sessions[index]);
        let stored = self.stored.get(&state.sessions.path(&before.session().id())).cloned();
        let pid = before.session().process().map(Process::pid);
        let files: Vec<_> =
            self.status_folders.iter().filter_map(|folder| self.status_files.get(&folder.path_for(pid?))).collect();
        let Some(mut renewed) = before.renewed(state.system, stored, &files, &state.ended.lookup()) else {
            return false;
        };
        Checkouts::new(state.projects).describe(&mut renewed);
        read_progress(state.projects, std::slice::from_mut(&mut renewed));
        self.survey.sessions[index] = renewed;
        self.rows[index] = Row::changed_now(self.rows[index].cursor);
        true
    }

    /// Takes a new survey of the files that have been read.
    fn merge_all(&mut self) {
        let folders = StatusFolder::all(&self.state.settings, self.stored.values());
        if folders != self.status_folders {
            self.status_files = folders.iter().flat_map(|folder| folder.read_all(self.state.system)).collect();
            self.status_folders = folders;
        }
        let (stored, files) = (self.stored.values().cloned().collect(), Vec::from_iter(self.status_files.values()));
        let mut survey = Survey::of(&self.state, stored, &files, &self.status_folders, |_| true);
        survey.read_progress();
        survey.follow(&mut self.survey);
        let mut before = std::mem::replace(&mut self.survey, survey);

        // A session that is as it was keeps its row, and what its transcript said.
        let mut rows = Vec::with_capacity(self.survey.sessions.len());
        for session in &mut self.survey.sessions {
            let old = self.by_id.remove(&session.session().id());
            let mut row = Row::changed_now(old.map_or(self.new_cursor, |old| self.rows[old].cursor));
            if let Some(old) = old.filter(|old| before.sessions[*old].is_like(session)) {
                std::mem::swap(session, &mut before.sessions[old]);
                std::mem::swap(&mut row, &mut self.rows[old]);
            }
            rows.push(row);
        }
        self.rows = rows;
        self.index();
    }

    fn index(&mut self) {
        self.by_id.clear();
        self.by_pid.clear();
        for (index, session) in self.survey.sessions.iter().map(Observed::session).enumerate() {
            self.by_id.insert(session.id(), index);
            if let Some(process) = session.process() {
                self.by_pid.entry(process.pid()).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
    }

    /// Returns the agents at `now`, after a fresh look at the sessions whose files have changed since `changed_since`, or at all.
    pub(crate) fn fleet(
        &mut self,
        changed_since: Option<Instant>,
        stall_after: Option<Duration>,
        now: Timestamp,
    ) -> Fleet {
        let began = Instant::now();
        let newly_dead = self.look_again(changed_since, stall_after, now);
        // An agent may have ended its turn and exited since its files were read.
        if !newly_dead.is_empty() {
            self.read_changes(&newly_dead);
            self.look_again(Some(began), stall_after, now);
        }
        let mut agents = Vec::with_capacity(self.rows.len());
        agents.extend(self.rows.iter().filter_map(|row| row.agent.clone()));
        self.survey.fleet_of(agents, now)
    }

    /// Renews those rows, and returns the files of each agent that now seems to have died.
    fn look_again(
        &mut self,
        changed_since: Option<Instant>,
        stall_after: Option<Duration>,
        now: Timestamp,
    ) -> Vec<PathBuf> {
        let mut newly_dead = Vec::new();
        for (observed, row) in self.survey.sessions.iter().zip(&mut self.rows) {
            if changed_since.is_some_and(|since| row.changed < since) {
                continue;
            }
            let was_dead = row.shows_a_death();
            row.agent = self.survey.row(observed, stall_after, now);
            if row.shows_a_death() && !was_dead {
                let pid = observed.session().process().map(Process::pid);
                newly_dead.push(self.state.sessions.path(&observed.session().id()));
                newly_dead.extend(self.status_folders.iter().filter_map(|folder| Some(folder.path_for(pid?))));
            }
        }
        newly_dead
    }

    /// Returns the agents as they were in each failure or finished turn that is new since the last call, and that no row shows.
    pub(crate) fn missed_outcomes(&mut self, now: Timestamp) -> Vec<Agent> {
        self.new_cursor = Cursor::START;
        let mut outcomes = Vec::new();
        for (session, row) in self.survey.sessions.iter().zip(&mut self.rows) {
            outcomes.extend(session.missed_outcomes(&mut row.cursor, row.agent.as_ref(), now));
        }
        self.survey.apply_choices(&mut outcomes, now);
        outcomes
    }
}
