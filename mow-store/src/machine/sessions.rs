//! A small file for each session, and a list of those that have just ended.
//!
//! A session's file is its own lock. While it fits in one page it is overwritten with one call, which a kill
//! cannot tear; a rename would make ext4 start a write to the disk on every tool call.

use std::{
    collections::HashMap,
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Seek, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use mow_core::{
    Problem, Timestamp,
    fleet::{Report, Session},
    text::stable_hash,
};

use super::private;
use crate::{Error, Warning, file};

const PAGE: usize = 4096;
/// Hosts end a hook after three seconds or more.
const PATIENCE: Duration = Duration::from_millis(2500);
/// When the list of ended sessions is larger, its older half is dropped.
const ENDED_BYTES: u64 = 32 * 1024;

#[derive(Clone, Debug)]
pub(super) struct Sessions {
    pub(super) folder: PathBuf,
    ended: PathBuf,
}

/// A session's file, locked.
pub(super) struct Held {
    file: File,
    path: PathBuf,
    length: usize,
    /// What it holds; none if it is new or damaged.
    pub(super) session: Option<Session>,
}

impl Sessions {
    pub(super) fn new(state: &Path) -> Self {
        Self { folder: state.join("sessions"), ended: state.join("ended") }
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{:016x}.json", stable_hash(id.as_bytes())))
    }

    pub(super) fn hold(&self, id: &str) -> Result<Held, Error> {
        let path = self.path(id);
        Held::open(&path, PATIENCE).map_err(Error::to("write", &path))
    }

    /// Every session. One that cannot be read is a warning, until it is a day old and is removed.
    pub(super) fn all(&self, warnings: &mut Vec<Warning>) -> Vec<Session> {
        let mut buffer = Vec::new();
        let mut read = |path: &Path| match File::open(path).and_then(|file| private::read(&file, &mut buffer)) {
            Ok([]) => Ok(None),
            Ok(bytes) => parse(bytes).map(Some),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        };
        let mut sessions = Vec::new();
        for path in private::files(&self.folder, "") {
            let is_session = path.extension().is_some_and(|extension| extension == "json");
            // A read may, rarely, meet a write.
            let found = if is_session { read(&path).or_else(|_| read(&path)) } else { Ok(None) };
            let is_old = || {
                fs::metadata(&path)
                    .and_then(|it| it.modified())
                    .is_ok_and(|at| at.elapsed().is_ok_and(|age| age.as_secs() > 86_400))
            };
            match found {
                Ok(Some(session)) => sessions.push(session),
                _ if is_old() => drop(fs::remove_file(&path)),
                Ok(None) => {}
                Err(cause) => warnings.push(Warning::new(
                    &path,
                    Problem::new(format!("an agent's state is damaged, until it next reports: {cause}")),
                )),
            }
        }
        sessions
    }

    /// Changes a session that a reader found, unless it has changed since or is being changed.
    pub(super) fn amend(&self, seen: &Session, change: impl FnOnce(Held) -> Result<(), Error>) {
        let held = Held::open(&self.path(&seen.id()), Duration::ZERO);
        // A reader in a read-only folder has still read the truth.
        let _ = held.map(|held| match &held.session {
            Some(stored) if stored == seen => change(held),
            None => held.remove(),
            Some(_) => Ok(()),
        });
    }

    /// Notes that a session has ended, so that late news of it, or its status file, does not bring it back.
    pub(super) fn note_end(&self, report: &Report, now: Timestamp) -> Result<(), Error> {
        let line = format!("{} {:016x} {}", report.host(), stable_hash(report.id().as_bytes()), now.as_millisecond());
        let note = || {
            if fs::metadata(&self.ended).is_ok_and(|metadata| metadata.len() > ENDED_BYTES) {
                private::replace(&self.ended, &file::read_end(&self.ended, ENDED_BYTES / 2).unwrap_or_default())?;
            }
            private::append(&self.ended, [line])
        };
        note().map_err(Error::to("write", &self.ended))
    }

    pub(super) fn ended(&self) -> Ended {
        let text = file::read_end(&self.ended, 2 * ENDED_BYTES).unwrap_or_default();
        let entry = |line: &str| {
            let mut fields = line.split(' ');
            let (host, hash) = (fields.next()?.parse().ok()?, u64::from_str_radix(fields.next()?, 16).ok()?);
            Some((hash, (host, Timestamp::from_millisecond(fields.next()?.parse().ok()?).ok()?)))
        };
        Ended(text.lines().filter_map(entry).collect())
    }
}

fn parse(bytes: &[u8]) -> Result<Session, String> {
    serde_json::from_str(&mow_core::text::decode(bytes)).map_err(|error| error.to_string())
}

/// The sessions that ended last, by a hash of their ids.
pub(super) struct Ended(HashMap<u64, (mow_core::fleet::Host, Timestamp)>);

impl Ended {
    pub(super) fn at(&self, id: &str) -> Option<Timestamp> {
        self.0.get(&stable_hash(id.as_bytes())).map(|(_, at)| *at)
    }

    pub(super) fn latest(&self, host: mow_core::fleet::Host) -> Option<Timestamp> {
        self.0.values().filter(|(of, _)| *of == host).map(|(_, at)| *at).max()
    }
}

impl Held {
    fn open(path: &Path, patience: Duration) -> io::Result<Self> {
        let started = Instant::now();
        let mut file = private::create(path, File::options().read(true).write(true))?;
        loop {
            match file.try_lock() {
                Ok(()) if is_linked(&file)? => break,
                // The holder before us replaced or removed it.
                Ok(()) => file = private::create(path, File::options().read(true).write(true))?,
                Err(TryLockError::WouldBlock) if started.elapsed() < patience => {
                    thread::sleep(Duration::from_micros(500))
                }
                Err(TryLockError::WouldBlock) => {
                    return Err(io::Error::new(ErrorKind::TimedOut, "another process holds it"));
                }
                Err(TryLockError::Error(cause)) => return Err(cause),
            }
        }
        let mut buffer = Vec::new();
        let bytes = private::read(&file, &mut buffer)?;
        Ok(Self { length: bytes.len(), session: parse(bytes).ok(), path: path.to_owned(), file })
    }

    pub(super) fn save(mut self, session: &Session) -> Result<(), Error> {
        let mut text = file::json(session);
        let saved = if cfg!(windows) || text.len().max(self.length) <= PAGE {
            text.extend(std::iter::repeat_n(' ', self.length.saturating_sub(text.len())));
            self.file.rewind().and_then(|()| self.file.write_all(text.as_bytes()))
        } else {
            private::replace(&self.path, &text)
        };
        saved.map_err(Error::to("write", &self.path))
    }

    pub(super) fn remove(self) -> Result<(), Error> {
        file::remove(&self.path).map(drop)
    }
}

#[cfg(unix)]
fn is_linked(file: &File) -> io::Result<bool> {
    file.metadata().map(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) > 0)
}

#[cfg(not(unix))]
fn is_linked(_: &File) -> io::Result<bool> {
    Ok(true)
}
