//! The record of sessions that are over and can be resumed: a file for each day, to which each end adds a line.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use mow_core::{
    Timestamp,
    fleet::{EndedAgent, EndedAgents},
    log::KEPT,
    text::stable_hash,
};

use crate::{Error, Warning, error::or_warn, file, machine::records::private, replace::replace_private};

const ENDING: &str = ".ndjson";

/// `2026-12-25.ndjson`, so that names sort by time.
fn name(time: Timestamp) -> String {
    format!("{}{ENDING}", time.strftime("%Y-%m-%d"))
}

#[derive(Clone, Debug)]
pub(super) struct ResumableFiles {
    folder: PathBuf,
    /// The ends that the person has cleared. A session that died is also known from its own file, and would come back.
    cleared: PathBuf,
}

impl ResumableFiles {
    pub(super) fn new(state: &Path) -> Self {
        Self { folder: state.join("resumable"), cleared: state.join("resumable-cleared") }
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

    /// `ended` without the ends that the person has cleared.
    pub(super) fn without_cleared(
        &self,
        ended: EndedAgents,
        now: Timestamp,
        warnings: &mut Vec<Warning>,
    ) -> EndedAgents {
        let Some(text) = or_warn(file::read(&self.cleared), warnings) else { return ended };
        let cleared: HashSet<_> = text.lines().collect();
        EndedAgents::new(ended.agents().iter().filter(|end| !cleared.contains(&*key_of(end))).cloned(), now)
    }

    /// Removes the record, and notes that all of `ended` are cleared.
    pub(super) fn clear(&self, ended: &EndedAgents) -> Result<(), Error> {
        replace_private(&self.cleared, &ended.agents().iter().map(|end| key_of(end) + "\n").collect::<String>())?;
        file::remove_folder(&self.folder).map(drop)
    }
}

/// What stands for one end of one session. It tells nothing of that session.
fn key_of(end: &EndedAgent) -> String {
    format!("{:016x} {}", stable_hash(end.id().as_bytes()), end.ended().as_millisecond())
}
