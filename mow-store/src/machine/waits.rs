//! The record of waits: a file for each day, to which each wait adds a line.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    TimeZone, Timestamp,
    fleet::Wait,
    waits::{KEPT_DAYS, Ledger, Summary},
};

use crate::{Error, Warning, error::or_warn, file, machine::records::private};

const ENDING: &str = ".tsv";

/// `2026-12-25.tsv`, so that names sort by time.
fn name(time: Timestamp) -> String {
    format!("{}{ENDING}", TimeZone::UTC.to_datetime(time).date())
}

#[derive(Clone, Debug)]
pub(super) struct WaitFiles {
    folder: PathBuf,
}

impl WaitFiles {
    pub(super) fn new(state: &Path) -> Self {
        Self { folder: state.join("waits") }
    }

    pub(super) fn add(&self, waits: &[Wait], now: Timestamp) -> Result<(), Error> {
        if waits.is_empty() {
            return Ok(());
        }
        let path = self.folder.join(name(now));
        if !path.exists() {
            self.forget_old_waits(now);
        }
        private::append(&path, waits.iter().map(Wait::to_string)).map_err(Error::to("write", &path))
    }

    fn forget_old_waits(&self, now: Timestamp) {
        let first =
            now.checked_sub(Duration::from_secs(u64::from(KEPT_DAYS) * 24 * 3600)).unwrap_or(Timestamp::UNIX_EPOCH);
        private::remove_before(&self.folder.join(name(first)), ENDING);
    }

    pub(super) fn summary(&self, days: u32, now: Timestamp, zone: &TimeZone, warnings: &mut Vec<Warning>) -> Summary {
        let mut ledger = Ledger::new(days, now, zone);
        let oldest = self.folder.join(name(ledger.start()));
        for path in private::files(&self.folder, ENDING).filter(|path| *path >= oldest) {
            ledger.read(&or_warn(file::read(&path), warnings).unwrap_or_default());
        }
        ledger.summary()
    }

    pub(super) fn clear(&self) -> Result<bool, Error> {
        file::remove_folder(&self.folder)
    }
}
