//! All that one user has stored. Each part owns its files, and this hands them to the core's writer.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use log::debug;
use mow_core::{
    Timestamp,
    fleet::{EndedAgent, Host, Process, Report, Wait},
    intake::{SessionLock, Store, StoredSessions, Writer, is_over, unreported_end, unreported_outcome},
    log::Entry,
    sessions::Session,
    system::System,
    time,
};

use super::{
    ended::EndedSessions,
    log::LogFiles,
    mutes::MuteList,
    names::Names,
    projects::Projects,
    renames::RenameList,
    resumable::ResumableFiles,
    sessions::{LockedSession, Sessions, read_session},
    settings::UserSettings,
    status_files::StatusFolder,
    texts,
    waits::WaitFiles,
};
use crate::{
    Error, file,
    machine::records::{LOCK_TIMEOUT, private},
};

#[derive(Clone, Debug)]
pub(crate) struct StateFolder {
    pub(super) path: PathBuf,
    pub(super) settings: UserSettings,
    pub(super) sessions: Sessions,
    pub(super) names: Names,
    pub(super) ended: EndedSessions,
    pub(super) resumable: ResumableFiles,
    pub(super) mutes: MuteList,
    pub(super) renames: RenameList,
    pub(super) log: LogFiles,
    pub(super) waits: WaitFiles,
    pub(super) system: &'static dyn System,
    pub(super) projects: &'static dyn Projects,
    /// Readers look for clients among the person's processes.
    pub(super) discovers: bool,
}

/// How many files one sweep looks at. Each new session sweeps once, so files are looked at faster than they are made.
const SWEPT_AT_ONCE: usize = 12;
/// A file that is no session is left for this long, in case it is still being written.
const DAY: Duration = Duration::from_secs(24 * 3600);

impl StateFolder {
    pub(super) fn new(settings: UserSettings, system: &'static dyn System, projects: &'static dyn Projects) -> Self {
        let path = settings.state_folder();
        Self {
            sessions: Sessions::new(&path),
            names: Names::new(&path, system),
            ended: EndedSessions::new(&path),
            resumable: ResumableFiles::new(&path),
            mutes: MuteList::new(&path),
            renames: RenameList::new(&path),
            log: LogFiles::new(&path),
            waits: WaitFiles::new(&path),
            path,
            settings,
            system,
            projects,
            discovers: false,
        }
    }

    pub(super) fn writer(&self) -> Writer<'_, Self> {
        Writer { store: self, system: self.system }
    }

    /// Returns the writer, for a report that passes its check.
    pub(super) fn writer_for(&self, report: &Report) -> Result<Writer<'_, Self>, Error> {
        let refused = |problem| io::Error::new(io::ErrorKind::InvalidInput, problem);
        report.check().map_err(refused).map_err(Error::to("add a report to", &self.sessions.folder))?;
        Ok(self.writer())
    }

    pub(super) fn last_report(&self, host: Host) -> Option<Timestamp> {
        let sessions = self.sessions.all(&mut Vec::new());
        let own = sessions
            .iter()
            .filter(|session| session.host() == host && !session.is_found_by_process())
            .filter_map(Session::last_report);
        own.chain(self.ended.latest(host)).max()
    }

    /// Removes the files of a few sessions that are over. One that is locked or cannot be removed is left for a later sweep.
    fn sweep(&self, now: Timestamp) {
        for path in private::some_files(&self.sessions.folder, SWEPT_AT_ONCE, now) {
            let _ = self.remove_if_over(&path, now);
        }
        self.names.sweep(now);
        texts::sweep(&self.sessions.folder, now);
    }

    fn remove_if_over(&self, path: &Path, now: Timestamp) -> Result<(), Error> {
        // Most sessions live. Reading one first spares its lock, for which its own hooks would have to wait.
        if !self.may_remove(read_session(path, &mut Vec::new()).ok().flatten(), path, now) {
            return Ok(());
        }
        let lock = LockedSession::open(path, Duration::ZERO)?;
        if !self.may_remove(lock.session().cloned(), path, now) {
            return Ok(());
        }
        debug!("The session in {} is over, so its file is removed.", path.display());
        let failure = lock.session().and_then(|session| unreported_outcome(self.system, session, now));
        self.log.add(failure.as_slice(), now)?;
        if let Some(end) = lock.session().and_then(|session| unreported_end(self.system, session, now)) {
            self.resumable.add(&end, now)?;
        }
        lock.remove()
    }

    fn may_remove(&self, session: Option<Session>, path: &Path, now: Timestamp) -> bool {
        let Some(session) = session else { return file::modified(path).is_some_and(|at| time::since(at, now) > DAY) };
        let status_file = StatusFolder::file_of(&session, &self.settings, self.system);
        is_over(self.system, session, status_file.as_ref(), &self.ended.lookup(), now)
    }
}

impl StoredSessions for StateFolder {
    fn has(&self, id: &str) -> bool {
        self.sessions.path(id).exists()
    }

    fn get(&self, id: &str) -> Option<Session> {
        self.sessions.get(id)
    }

    fn all(&self) -> Vec<Session> {
        self.sessions.all(&mut Vec::new())
    }

    fn settings_folder(&self, host: Host) -> Option<PathBuf> {
        self.settings.host_folder(host)
    }
}

impl Store for StateFolder {
    type Error = Error;
    type Lock = LockedSession;

    fn lock(&self, id: &str) -> Result<LockedSession, Error> {
        LockedSession::open(&self.sessions.path(id), LOCK_TIMEOUT)
    }

    fn keep(&self, id: &str, name: &str, text: &str) -> Result<(), Error> {
        texts::keep(&self.sessions.path(id), name, text)
    }

    fn kept(&self, id: &str, name: &str) -> Option<String> {
        texts::kept(&self.sessions.path(id), name)
    }

    fn discard(&self, id: &str, name: &str) {
        let _ = std::fs::remove_file(texts::folder_of(&self.sessions.path(id)).join(name));
    }

    fn ended(&self, id: &str) -> Option<Timestamp> {
        self.ended.lookup()(id)
    }

    fn note_end(&self, host: Host, id: &str, now: Timestamp) -> Result<(), Error> {
        self.ended.add(host, id, now)
    }

    fn claim_number(&self, name: &str, process: Option<Process>, id: &str, now: Timestamp) -> Result<usize, Error> {
        self.names.claim(name, process, id, now)
    }

    fn pass_on(&self, old: &Session, new: &Session, number: Option<(&str, usize)>) -> Result<(), Error> {
        let [from, to] = [old, new].map(|session| texts::folder_of(&self.sessions.path(&session.id())));
        // Most sessions have no texts yet.
        let _ = std::fs::rename(from, to);
        if self.renames.path().exists() {
            self.renames.change(|names| names.pass_on(old, new))?;
        }
        if self.mutes.path().exists() {
            self.mutes.change(self.system, |mutes| mutes.pass_on(old, new))?;
        }
        number.map_or(Ok(()), |(name, number)| self.names.give(name, number, new.process(), &new.id()))
    }

    fn record_waits(&self, waits: &[Wait], now: Timestamp) -> Result<(), Error> {
        self.waits.add(waits, now)
    }

    fn record_end(&self, end: &EndedAgent, now: Timestamp) -> Result<(), Error> {
        self.resumable.add(end, now)
    }

    fn add_to_log(&self, entries: &[Entry], now: Timestamp) -> Result<(), Error> {
        self.log.add(entries, now)
    }

    /// Some old files are removed, and so is what release 0.1 noted of the session in its project.
    fn note_first_report(&self, session: &Session, now: Timestamp) -> Result<(), Error> {
        self.sweep(now);
        let has_project_hooks = session.host().setup().is_some_and(|setup| setup.project_file.is_some());
        match session
            .place()
            .filter(|place| has_project_hooks && !session.is_found_by_process() && place.root().exists())
        {
            Some(place) => self.projects.hand_over(place.root(), session.host_id()),
            None => Ok(()),
        }
    }
}
