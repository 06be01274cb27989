//! Removing the files of sessions that are over. Only a writer does this, a few files at a time.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    Timestamp,
    fleet::{
        Probe,
        internal::{may_be_removed, merge},
    },
    time,
};

use super::{Machine, process, sessions::Held, status_files::Lookups};
use crate::{Error, file};

/// How many files one sweep looks at. Each new session sweeps once, so files are looked at faster than they are made.
const LOOKED_AT: usize = 12;
/// A file that is no session is left for this long, in case it is still being written.
const DAY: Duration = Duration::from_secs(24 * 3600);

/// A few of the files in a folder, from a place that changes with the time.
fn some_files(folder: &Path, count: usize, now: Timestamp) -> Vec<PathBuf> {
    let names: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    let start = now.subsec_microsecond() as usize % names.len().max(1);
    let chosen = names[start..].iter().chain(&names[..start]).take(count);
    chosen.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).map(fs::DirEntry::path).collect()
}

impl Machine {
    /// A file that is locked or cannot be removed is left for a later sweep.
    pub(super) fn sweep(&self, now: Timestamp) {
        for path in some_files(&self.sessions.folder, LOOKED_AT, now) {
            let _ = self.remove_if_over(&path, now);
        }
        for path in some_files(&self.names_folder(), 2, now) {
            let _ = self.forget_name_if_unused(&path);
        }
    }

    fn remove_if_over(&self, path: &Path, now: Timestamp) -> Result<(), Error> {
        // Most sessions live. Reading one first spares its lock, for which its own hooks would have to wait.
        if !self.is_over(super::sessions::read(path, &mut Vec::new()).ok().flatten(), path, now) {
            return Ok(());
        }
        let held = Held::open(path, Duration::ZERO)?;
        if !self.is_over(held.session.clone(), held.path(), now) {
            return Ok(());
        }
        if let Some(session) = &held.session {
            self.log_unreported_failure(session, now)?;
        }
        held.remove()
    }

    fn is_over(&self, session: Option<mow_core::fleet::Session>, path: &Path, now: Timestamp) -> bool {
        let Some(session) = session else {
            return file::modified(path).is_some_and(|at| time::since(at, now) > DAY);
        };
        let alive = session.process().and_then(|it| process::liveness(it).is_alive(session.has_shared_process()));
        let status_file = self.status_file_of(&session);
        let merged = merge(vec![session], &Vec::from_iter(&status_file), &Lookups::new(self)).swap_remove(0);
        let probe = Probe::new().with_alive(alive).with_status(merged.status.clone());
        // The transcript can show a failure that no hook told of, so it is read before a session is given up.
        may_be_removed(&merged, &probe, now)
            && may_be_removed(&merged, &probe.with_status(super::probe::read_transcript(&merged.session)), now)
    }
}
