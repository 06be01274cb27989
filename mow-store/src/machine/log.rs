//! The log of what happened: a file for each hour, to which each entry adds a line.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mow_core::{
    Timestamp,
    fleet::Agent,
    log::{Entry, KEPT, Log},
};

use crate::{Error, Warning, error::or_warn, file, machine::records::private};

const ENDING: &str = ".ndjson";
/// An hour's further entries are dropped, so that the log stays bounded whatever a script reports.
const HOUR_BYTES: u64 = 2 * 1024 * 1024;

/// `2026-12-25T09.ndjson`, so that names sort by time.
fn name(time: Timestamp) -> String {
    format!("{}{ENDING}", time.strftime("%Y-%m-%dT%H"))
}

fn first_kept(now: Timestamp) -> Timestamp {
    now.checked_sub(KEPT).unwrap_or(Timestamp::UNIX_EPOCH)
}

#[derive(Clone, Debug)]
pub(super) struct LogFiles {
    folder: PathBuf,
    /// Its time says when the log was last cleared.
    cleared: PathBuf,
}

impl LogFiles {
    pub(super) fn new(state: &Path) -> Self {
        Self { folder: state.join("log"), cleared: state.join("log-cleared") }
    }

    pub(super) fn add(&self, entries: &[Entry], now: Timestamp) -> Result<(), Error> {
        if entries.is_empty() {
            return Ok(());
        }
        let path = self.folder.join(name(now));
        match fs::metadata(&path) {
            Ok(hour) if hour.len() >= HOUR_BYTES => return Ok(()),
            Ok(_) => {}
            Err(_) => private::remove_before(&self.folder.join(name(first_kept(now))), ENDING),
        }
        private::append(&path, entries.iter().map(file::json)).map_err(Error::to("write", &path))
    }

    /// Returns what has happened since `since`. `agents` tell of the failures and finished turns that no hook has.
    pub(super) fn read(&self, agents: &[Agent], since: Timestamp, warnings: &mut Vec<Warning>) -> Log {
        let since = since.max(first_kept(Timestamp::now()));
        let first = self.folder.join(name(since));
        let mut paths: Vec<_> = private::files(&self.folder, ENDING).filter(|path| *path >= first).collect();
        paths.sort();
        let mut entries = Vec::<Entry>::new();
        for path in paths {
            let text = or_warn(file::read(&path), warnings).unwrap_or_default();
            // A line that a kill has torn, or that a later release wrote for an event of its own, is skipped.
            entries.extend(text.lines().filter_map(|line| serde_json::from_str(line).ok()));
        }
        let cleared = file::modified(&self.cleared);
        entries.extend(agents.iter().filter_map(Entry::of_outcome).filter(|entry| Some(entry.at()) > cleared));
        Log::new(entries.into_iter().filter(|entry| entry.at() >= since))
    }

    pub(super) fn clear(&self) -> Result<bool, Error> {
        let removed = file::remove_folder(&self.folder)?;
        // A failure that is still on the board would otherwise come back into the log.
        let mark = || {
            private::create(&self.cleared, fs::File::options().write(true))?.set_modified(std::time::SystemTime::now())
        };
        mark().map_err(Error::to("write", &self.cleared))?;
        Ok(removed)
    }
}
