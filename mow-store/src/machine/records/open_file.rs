//! A private file that is its own lock.
//!
//! While its text fits in one page it is overwritten with one call, which a kill cannot tear.
//! A rename would make ext4 start a write to the disk on every tool call.

use std::{
    fs::{File, TryLockError},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant, SystemTime},
};

use super::private;
use crate::{Error, file, replace::replace_private};

const PAGE: usize = 4096;
/// How long a writer waits for a lock. Hosts end a hook after three seconds or more.
pub(crate) const LOCK_TIMEOUT: Duration = Duration::from_millis(2500);

#[derive(Debug)]
pub(crate) struct OpenFile {
    file: File,
    path: PathBuf,
    /// How many bytes it had when it was last read to its end.
    length: usize,
}

impl OpenFile {
    /// Locks the file, which is made if it is missing.
    pub(crate) fn lock(path: &Path, timeout: Duration) -> Result<Self, Error> {
        let file = lock(path, timeout).map_err(Error::to("write", path))?;
        Ok(Self { file, path: path.to_owned(), length: 0 })
    }

    /// Opens the file with no lock, only to read it. It is `None` if there is none.
    pub(super) fn read_only(path: &Path) -> Result<Option<Self>, Error> {
        let file = file::optional(File::open(path)).map_err(Error::to("read", path))?;
        Ok(file.map(|file| Self { file, path: path.to_owned(), length: 0 }))
    }

    /// Its bytes from `offset` to its end.
    pub(crate) fn read_from(&mut self, offset: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let read = self.file.seek(SeekFrom::Start(offset as u64)).and_then(|_| private::read(&self.file, &mut bytes));
        let length = read.map_err(Error::to("read", &self.path))?.len();
        bytes.truncate(length);
        self.length = offset + length;
        Ok(bytes)
    }

    /// Its first line, or the start of that.
    pub(super) fn first_line(&mut self) -> Result<String, Error> {
        let mut start = [0; 64];
        let length =
            self.file.rewind().and_then(|()| self.file.read(&mut start)).map_err(Error::to("read", &self.path))?;
        Ok(String::from_utf8_lossy(&start[..length]).lines().next().unwrap_or_default().to_owned())
    }

    /// Replaces the text that was read, which must allow spaces at its end.
    pub(crate) fn save(mut self, mut text: String) -> Result<(), Error> {
        if cfg!(windows) || text.len().max(self.length) <= PAGE {
            text.extend(std::iter::repeat_n(' ', self.length.saturating_sub(text.len())));
            self.write_at(0, &text)
        } else {
            replace_private(&self.path, &text)
        }
    }

    pub(crate) fn write_at(&mut self, offset: usize, text: &str) -> Result<(), Error> {
        self.write(SeekFrom::Start(offset as u64), text).map(drop)
    }

    /// Adds to its end, and returns where that was.
    pub(crate) fn append(&mut self, text: &str) -> Result<u64, Error> {
        self.write(SeekFrom::End(0), text)
    }

    fn write(&mut self, place: SeekFrom, text: &str) -> Result<u64, Error> {
        let written = self.file.seek(place).and_then(|start| self.file.write_all(text.as_bytes()).map(|()| start));
        written.map_err(Error::to("write", &self.path))
    }

    /// Sets the time of its last change to now, as far as that can be done.
    pub(crate) fn touch(&self) {
        let _ = self.file.set_modified(SystemTime::now());
    }

    pub(crate) fn clear(&mut self) -> Result<(), Error> {
        self.set_length(0)
    }

    pub(crate) fn set_length(&mut self, length: u64) -> Result<(), Error> {
        self.file.set_len(length).map_err(Error::to("write", &self.path))
    }

    /// Returns the same open file. Whoever has it holds the lock too.
    pub(crate) fn share(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// Returns whether it has been neither removed nor replaced.
    pub(crate) fn is_linked(&self) -> bool {
        is_linked(&self.file).unwrap_or(true) && self.path.exists()
    }

    /// Removes it, unless another file has taken its place.
    pub(crate) fn remove_if_own(self) -> Result<(), Error> {
        if self.is_linked() { self.remove() } else { Ok(()) }
    }

    pub(crate) fn remove(self) -> Result<(), Error> {
        file::remove(&self.path).map(drop)
    }
}

fn lock(path: &Path, timeout: Duration) -> io::Result<File> {
    let started = Instant::now();
    let open = || private::create(path, File::options().read(true).write(true));
    let mut file = open()?;
    loop {
        match file.try_lock() {
            Ok(()) if is_linked(&file)? => return Ok(file),
            // The holder before us replaced or removed it.
            Ok(()) => file = open()?,
            Err(TryLockError::WouldBlock) if started.elapsed() < timeout => thread::sleep(Duration::from_micros(500)),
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
