//! One writer at a time. The system drops the lock when its holder dies, so none is ever left held.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant, SystemTime},
};

use crate::{
    Error, Project,
    file::{self, Access, Durability},
};

/// How long a writer waits while no other makes progress. Hooks are ended after five seconds.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(4);
/// A queue that keeps moving is waited for this many times as long.
const BUSY_FACTOR: u32 = 8;

/// The right to change the project's files.
pub(crate) struct Lock {
    _held: File,
    temporary: PathBuf,
}

impl Project {
    /// Returns a file in `.planning/.mow/`, which ignores itself in git.
    pub(crate) fn private(&self, name: &str) -> PathBuf {
        self.planning().join(".mow").join(name)
    }

    pub(crate) fn lock(&self, timeout: Duration) -> Result<Lock, Error> {
        let (path, ignore) = (self.private("lock"), self.private(".gitignore"));
        let folder = self.planning().join(".mow");
        if !fs::symlink_metadata(&ignore).is_ok_and(|metadata| metadata.len() > 0) {
            fs::create_dir_all(&folder).map_err(Error::to("create", &folder))?;
            fs::write(&ignore, "*\n").map_err(Error::to("write", &ignore))?;
        }
        let failed = Error::to("lock", &path);
        let held = File::options().write(true).create(true).truncate(false).open(&path).map_err(&failed)?;

        let started = Instant::now();
        let mut progress = (None, started);
        loop {
            match held.try_lock() {
                Ok(()) => {
                    // Without this, those who wait only give up sooner.
                    let _ = held.set_modified(SystemTime::now());
                    return Ok(Lock { _held: held, temporary: folder.join("replace.tmp") });
                }
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) => {}
            }
            // Each holder sets the file's time, which so shows whether the queue moves.
            let changed = held.metadata().and_then(|metadata| metadata.modified()).ok();
            if changed != progress.0 {
                progress = (changed, Instant::now());
            }
            if progress.1.elapsed() >= timeout || started.elapsed() >= timeout * BUSY_FACTOR {
                let cause = format!(
                    "another process has held it for {} s; end that process and try again",
                    started.elapsed().as_secs()
                );
                return Err(failed(io::Error::new(ErrorKind::TimedOut, cause)));
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Lock {
    pub(crate) fn replace(&self, path: &Path, text: &str, durability: Durability) -> Result<(), Error> {
        file::replace_through(&self.temporary, path, text, durability)
    }

    /// Writes JSON that need not outlive a power cut over the old, in one call, padded to the old length.
    /// A rename over a file makes ext4 start a write to the disk, which would be a tenth of a hook's time.
    pub(crate) fn overwrite(&self, path: &Path, json: &str) -> Result<(), Error> {
        let old = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len() as usize);
        let Some(old) = old.filter(|old| *old < json.len() + 4096) else {
            return self.replace(path, json, Durability::Crash);
        };
        let padded = json.to_owned() + &" ".repeat(old.saturating_sub(json.len()));
        File::options()
            .write(true)
            .open(path)
            .and_then(|mut file| file.write_all(padded.as_bytes()))
            .map_err(Error::to("write", path))
    }

    pub(crate) fn replace_lines(&self, path: &Path, lines: &[&str]) -> Result<(), Error> {
        // Malformed bytes do not survive being read, so the file that has them is kept.
        if lines.iter().any(|line| line.contains('\u{fffd}'))
            && matches!(file::read_start(path, u64::MAX), Ok(Some((_, Some(_)))))
        {
            let name = format!("malformed-{}.ndjson", mow_core::Timestamp::now().as_millisecond());
            fs::copy(path, self.temporary.with_file_name(name)).map_err(Error::to("set aside", path))?;
        }
        self.replace(path, &lines.iter().flat_map(|line| [line, "\n"]).collect::<String>(), Durability::PowerCut)
    }

    pub(crate) fn append(&self, path: &Path, line: &str) -> Result<(), Error> {
        // A cloned repository could link its log to a shell's start-up file.
        if path.is_symlink() {
            return Err(Error::to("write", path)(io::Error::other(
                "it is a symbolic link, which mow does not write through",
            )));
        }
        file::append_line(path, line, file::MAX_BYTES, Access::Exclusive(&self.temporary))
    }
}
