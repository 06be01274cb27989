//! The record of sessions that are over and can be resumed: a file for each day, to which each end adds a line.

use std::path::{Path, PathBuf};

use mow_core::{Timestamp, fleet::EndedAgent, log::KEPT};

use crate::{Error, Warning, error::or_warn, file, machine::records::private};

const ENDING: &str = ".ndjson";

/// `2026-12-25.ndjson`, so that names sort by time.
fn name(time: Timestamp) -> String {
    format!("{}{ENDING}", time.strftime("%Y-%m-%d"))
}

#[derive(Clone, Debug)]
pub(super) struct ResumableFiles {
    folder: PathBuf,
}

impl ResumableFiles {
    pub(super) fn new(state: &Path) -> Self {
        Self { folder: state.join("resumable") }
    }

    pub(super) fn add(&self, end: &EndedAgent, now: Timestamp) -> Result<(), Error> {
        let path = self.folder.join(name(now));
        if !path.exists() {
            let first_kept = now.checked_sub(KEPT).unwrap_or(Timestamp::UNIX_EPOCH);
            private::remove_before(&self.folder.join(name(first_kept)), ENDING);
        }
        private::append(&path, std::iter::once(file::json(end))).map_err(Error::to("write", &path))
    }

    /// A line that a kill has torn is skipped.
    pub(super) fn read(&self, warnings: &mut Vec<Warning>) -> Vec<EndedAgent> {
        let mut ends = Vec::new();
        for path in private::files(&self.folder, ENDING) {
            let text = or_warn(file::read(&path), warnings).unwrap_or_default();
            ends.extend(text.lines().filter_map(|line| serde_json::from_str::<EndedAgent>(line).ok()));
        }
        ends
    }

    pub(super) fn clear(&self) -> Result<(), Error> {
        file::remove_folder(&self.folder).map(drop)
    }
}
