//! A small file for each session. Sessions share no lock.

use std::{
    fs::File,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    Problem,
    intake::SessionLock,
    sessions::{Session, Unreadable},
    text::{self, stable_hash},
};

use crate::{
    Error, Warning, file,
    machine::{
        records::{OpenFile, private},
        texts,
    },
};

#[derive(Clone, Debug)]
pub(super) struct Sessions {
    pub(super) folder: PathBuf,
}

/// A session's file, locked.
pub(crate) struct LockedSession {
    file: OpenFile,
    path: PathBuf,
    /// What it holds. It is `None` if the file is new or damaged.
    session: Option<Session>,
}

impl Sessions {
    pub(super) fn new(state: &Path) -> Self {
        Self { folder: state.join("sessions") }
    }

    pub(super) fn path(&self, id: &str) -> PathBuf {
        self.path_of_hash(stable_hash(id.as_bytes()))
    }

    pub(super) fn path_of_hash(&self, hash: u64) -> PathBuf {
        self.folder.join(format!("{hash:016x}.json"))
    }

    /// Returns the path of each session's file.
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        private::files(&self.folder, ".json")
    }

    /// Every session. One that cannot be read is a warning.
    pub(super) fn all(&self, warnings: &mut Vec<Warning>) -> Vec<Session> {
        let mut buffer = Vec::new();
        let mut sessions = Vec::new();
        for path in self.paths() {
            match read_session(&path, &mut buffer) {
                Ok(session) => sessions.extend(session),
                Err(warning) => warnings.push(warning),
            }
        }
        sessions
    }

    pub(super) fn get(&self, id: &str) -> Option<Session> {
        read_session(&self.path(id), &mut Vec::new()).ok()?
    }
}

/// Reads a session's file without its lock. It is `None` if the file is gone, or not yet written.
pub(super) fn read_session(path: &Path, buffer: &mut Vec<u8>) -> Result<Option<Session>, Warning> {
    let mut read_once = || match File::open(path).and_then(|file| private::read(&file, buffer)) {
        Ok([]) => Ok(None),
        Ok(bytes) => Session::from_stored(&text::decode(bytes)).map(Some).map_err(|cause| cause.to_string()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read an agent's state: {error}")),
    };
    // A read may, rarely, meet a write.
    read_once().or_else(|_| read_once()).map_err(|cause| Warning::new(path, Problem::new(cause)))
}

impl LockedSession {
    /// Locks a session's file. One that a later release wrote is an error, so that it is never overwritten.
    pub(super) fn open(path: &Path, timeout: Duration) -> Result<Self, Error> {
        let mut file = OpenFile::lock(path, timeout)?;
        let session = match Session::from_stored(&text::decode(&file.read_from(0)?)) {
            Ok(session) => Some(session),
            Err(Unreadable::Damaged(_)) => None,
            Err(too_new) => return Err(Error::to("write", path)(std::io::Error::other(too_new))),
        };
        Ok(Self { file, path: path.to_owned(), session })
    }
}

impl SessionLock for LockedSession {
    type Error = Error;

    fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    fn save(self, session: &Session) -> Result<(), Error> {
        self.file.save(file::json(session))
    }

    fn remove(self) -> Result<(), Error> {
        // What cannot be removed now is left for a sweep.
        let _ = std::fs::remove_dir_all(texts::folder_of(&self.path));
        self.file.remove()
    }
}
