//! The record of waits: a file for each day, to which each wait adds a line.

use std::{fs, path::PathBuf, time::Duration};

use mow_core::{
    TimeZone, Timestamp,
    fleet::Wait,
    waits::{KEPT_DAYS, Ledger, Summary},
};

use super::{Machine, private};
use crate::{Error, Warning, error::or_warn, file};

const ENDING: &str = ".tsv";

/// `2026-12-25.tsv`, so that names sort by time.
fn name(time: Timestamp) -> String {
    format!("{}{ENDING}", TimeZone::UTC.to_datetime(time).date())
}

impl Machine {
    fn waits_folder(&self) -> PathBuf {
        self.state.join("waits")
    }

    pub(super) fn record(&self, waits: &[Wait], now: Timestamp) -> Result<(), Error> {
        if waits.is_empty() {
            return Ok(());
        }
        let path = self.waits_folder().join(name(now));
        if !path.exists() {
            self.forget_old_waits(now);
        }
        private::append(&path, waits.iter().map(Wait::to_string)).map_err(Error::to("write", &path))
    }

    fn forget_old_waits(&self, now: Timestamp) {
        let first =
            now.checked_sub(Duration::from_secs(u64::from(KEPT_DAYS) * 24 * 3600)).unwrap_or(Timestamp::UNIX_EPOCH);
        private::remove_before(&self.waits_folder().join(name(first)), ENDING);
    }

    /// What waiting cost in the last `days` days of `zone`, today included.
    pub fn waits(&self, days: u32, now: Timestamp, zone: &TimeZone, warnings: &mut Vec<Warning>) -> Summary {
        let mut ledger = Ledger::new(days, now, zone);
        let oldest = self.waits_folder().join(name(ledger.start()));
        for path in private::files(&self.waits_folder(), ENDING).filter(|path| *path >= oldest) {
            ledger.read(&or_warn(file::read(&path), warnings).unwrap_or_default());
        }
        ledger.summary()
    }

    /// Removes the record of waits, and says whether there was one.
    ///
    /// # Errors
    ///
    /// When it cannot be removed.
    pub fn clear_waits(&self) -> Result<bool, Error> {
        let folder = self.waits_folder();
        file::optional(fs::remove_dir_all(&folder))
            .map(|removed| removed.is_some())
            .map_err(Error::to("remove", &folder))
    }
}
