//! A survey that is kept up to date. It rereads only the files that changed, and settles only their sessions again.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Instant,
};

use mow_core::{
    Timestamp,
    fleet::{
        Agent, Session,
        internal::{Merged, merge},
    },
    hosts::StatusFile,
};

use crate::{
    Machine, Warning,
    machine::{
        checkouts::Checkouts,
        private, sessions,
        status_files::{Lookups, StatusFolder},
        survey::{self, Found, Silence},
    },
};

/// A session, with where it last stood.
struct Tracked {
    found: Found,
    agent: Option<Agent>,
    /// When its files last changed.
    changed: Instant,
}

#[derive(Default)]
pub(super) struct LiveSurvey {
    stored: HashMap<PathBuf, Session>,
    unreadable: HashMap<PathBuf, Warning>,
    status_folders: Vec<StatusFolder>,
    status_files: HashMap<PathBuf, StatusFile>,
    tracked: Vec<Tracked>,
    /// The place in `tracked` of each session's id, and of each process id that has one session alone.
    by_id: HashMap<String, usize>,
    by_pid: HashMap<u32, Option<usize>>,
    buffer: Vec<u8>,
}

impl LiveSurvey {
    pub(super) fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.unreadable.values()
    }

    pub(super) fn status_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.status_folders.iter().map(|folder| folder.path.clone())
    }

    pub(super) fn read_everything(&mut self, machine: &Machine) {
        self.stored.clear();
        self.unreadable.clear();
        for path in private::files(&machine.sessions.folder, ".json") {
            self.read_session(&path);
        }
        self.status_folders.clear();
        self.merge_everything(machine);
    }

    /// Rereads the files among `paths`. Sessions are merged anew only if one has come, gone or changed its process.
    pub(super) fn read_changes(&mut self, machine: &Machine, paths: &[PathBuf]) {
        let mut is_whole = true;
        for path in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "json")) {
            if path.parent() == Some(&machine.sessions.folder) {
                is_whole &= self.renew_session(machine, path).is_some();
            } else if let Some(folder) =
                self.status_folders.iter().find(|folder| path.parent() == Some(&folder.path)).cloned()
            {
                is_whole &= self.renew_status_file(machine, &folder, path).is_some();
            }
        }
        if !is_whole {
            self.merge_everything(machine);
        }
    }

    /// Reads one session's file, and returns what it held before.
    fn read_session(&mut self, path: &Path) -> Option<Session> {
        self.unreadable.remove(path);
        match sessions::read(path, &mut self.buffer) {
            Ok(Some(session)) => return self.stored.insert(path.to_owned(), session),
            Ok(None) => {}
            Err(warning) => drop(self.unreadable.insert(path.to_owned(), warning)),
        }
        self.stored.remove(path)
    }

    /// It is `None` if the change bears on other sessions too.
    fn renew_session(&mut self, machine: &Machine, path: &Path) -> Option<()> {
        let before = self.read_session(path);
        let Some(session) = self.stored.get(path) else { return before.is_none().then_some(()) };
        let is_the_same_client =
            before.is_some_and(|it| it.process() == session.process() && it.origin() == session.origin());
        let index = *self.by_id.get(&session.id()).filter(|_| is_the_same_client && !session.lacks_client())?;
        self.merge_one(machine, index)
    }

    fn renew_status_file(&mut self, machine: &Machine, folder: &StatusFolder, path: &Path) -> Option<()> {
        let Some(file) = folder.read(path, &mut self.buffer) else {
            // A file that is being written is empty for a moment. Its next change follows at once.
            return (path.exists() || self.status_files.remove(path).is_none()).then_some(());
        };
        let identity = |file: &StatusFile| (file.report().id(), file.report().process());
        let (id, process) = identity(&file);
        self.status_files.insert(path.to_owned(), file).filter(|before| identity(before) == (id, process))?;
        self.merge_one(machine, (*self.by_pid.get(&process?.pid())?)?)
    }

    /// Merges the files of one tracked session again.
    fn merge_one(&mut self, machine: &Machine, index: usize) -> Option<()> {
        let before = &self.tracked[index].found.merged.session;
        let (id, pid) = (before.id(), before.process().map(|process| process.pid()));
        let stored = Vec::from_iter(self.stored.get(&machine.sessions.path(&id)).cloned());
        let paths = self.status_folders.iter().filter_map(|folder| Some(folder.path.join(format!("{}.json", pid?))));
        let files: Vec<_> = paths.filter_map(|path| self.status_files.get(&path)).collect();
        let [merged] = <[Merged; 1]>::try_from(merge(stored, &files, &Lookups::new(machine))).ok()?;
        if merged.is_replaced || merged.session.id() != id {
            return None;
        }
        let mut found = [Found::new(merged, &mut Checkouts::default())];
        survey::read_progress(&mut found);
        let [found] = found;
        self.tracked[index] = Tracked { found, agent: None, changed: Instant::now() };
        Some(())
    }

    fn merge_everything(&mut self, machine: &Machine) {
        let stored: Vec<_> = self.stored.values().cloned().collect();
        let folders = machine.status_folders(&stored);
        if folders != self.status_folders {
            self.status_files = folders.iter().flat_map(StatusFolder::read_all).collect();
            self.status_folders = folders;
        }
        let mut all = merge(stored, &Vec::from_iter(self.status_files.values()), &Lookups::new(machine));
        all.retain(|merged| !merged.is_replaced);
        let mut found = survey::complete(all);
        survey::read_progress(&mut found);

        // A session that is as it was keeps where it stood, and what its transcript said.
        let mut before: Vec<_> = self.tracked.drain(..).map(Some).collect();
        let mut track = |found: Found| {
            let old = self.by_id.get(&found.merged.session.id()).and_then(|index| before[*index].take());
            old.filter(|old| old.found.is_like(&found)).unwrap_or(Tracked {
                found,
                agent: None,
                changed: Instant::now(),
            })
        };
        self.tracked = found.into_iter().map(&mut track).collect();
        self.by_id.clear();
        self.by_pid.clear();
        for (index, tracked) in self.tracked.iter().enumerate() {
            let session = &tracked.found.merged.session;
            self.by_id.insert(session.id(), index);
            if let Some(process) = session.process() {
                self.by_pid.entry(process.pid()).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
    }

    /// Settles the sessions whose files have changed since `changed_since`, or all, and returns where each stands.
    pub(super) fn settle(&mut self, changed_since: Option<Instant>, silence: Silence, now: Timestamp) -> Vec<Agent> {
        for tracked in
            self.tracked.iter_mut().filter(|tracked| changed_since.is_none_or(|since| tracked.changed >= since))
        {
            tracked.agent = tracked.found.settle(silence, now);
        }
        let mut agents = Vec::with_capacity(self.tracked.len());
        agents.extend(self.tracked.iter().filter_map(|tracked| tracked.agent.clone()));
        agents
    }

    /// The agents as they were in each failure or finished turn that fell due after `looked`.
    pub(super) fn outcomes_since(&self, looked: Timestamp) -> Vec<Agent> {
        let of_one =
            |tracked: &Tracked| tracked.found.merged.session.outcomes_since(looked, || tracked.agent.is_none());
        self.tracked.iter().flat_map(of_one).collect()
    }
}
