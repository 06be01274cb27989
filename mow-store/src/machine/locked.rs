//! A private file that is its own lock.
//!
//! While its text fits in one page it is overwritten with one call, which a kill cannot tear.
//! A rename would make ext4 start a write to the disk on every tool call.

use std::{
    fs::{File, TryLockError},
    io::{self, ErrorKind, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use super::private;
use crate::{Error, file};

const PAGE: usize = 4096;
/// Hosts end a hook after three seconds or more.
pub(super) const PATIENCE: Duration = Duration::from_millis(2500);

pub(super) struct Locked {
    file: File,
    path: PathBuf,
    /// What the file held when it was locked. It is empty if the file is new.
    pub(super) bytes: Vec<u8>,
}

impl Locked {
    /// Locks and reads the file, which is made if it is missing.
    pub(super) fn open(path: &Path, patience: Duration) -> Result<Self, Error> {
        let open = || {
            let file = lock(path, patience)?;
            let mut bytes = Vec::new();
            let length = private::read(&file, &mut bytes)?.len();
            bytes.truncate(length);
            Ok(Self { file, path: path.to_owned(), bytes })
        };
        open().map_err(Error::to("write", path))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file's text, which must allow spaces at its end.
    pub(super) fn save(mut self, mut text: String) -> Result<(), Error> {
        if cfg!(windows) || text.len().max(self.bytes.len()) <= PAGE {
            text.extend(std::iter::repeat_n(' ', self.bytes.len().saturating_sub(text.len())));
            self.write_at(0, &text)
        } else {
            file::replace_private(&self.path, &text)
        }
    }

    pub(super) fn write_at(&mut self, offset: usize, text: &str) -> Result<(), Error> {
        let written = self.file.seek(SeekFrom::Start(offset as u64)).and_then(|_| self.file.write_all(text.as_bytes()));
        written.map_err(Error::to("write", &self.path))
    }

    /// Sets the time of its last change, as far as that can be done.
    pub(super) fn touch(&self, time: std::time::SystemTime) {
        let _ = self.file.set_modified(time);
    }

    pub(super) fn remove(self) -> Result<(), Error> {
        file::remove(&self.path).map(drop)
    }
}

fn lock(path: &Path, patience: Duration) -> io::Result<File> {
    let started = Instant::now();
    let open = || private::create(path, File::options().read(true).write(true));
    let mut file = open()?;
    loop {
        match file.try_lock() {
            Ok(()) if is_linked(&file)? => return Ok(file),
            // The holder before us replaced or removed it.
            Ok(()) => file = open()?,
            Err(TryLockError::WouldBlock) if started.elapsed() < patience => thread::sleep(Duration::from_micros(500)),
            Err(TryLockError::WouldBlock) => {
                return Err(io::Error::new(ErrorKind::TimedOut, "another process holds it"));
            }
            Err(TryLockError::Error(cause)) => return Err(cause),
        }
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
