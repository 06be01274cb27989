//! What is kept beside each session: its whole texts, its edited files and its task list. Each session has a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mow_core::Timestamp;

use super::records::{LOCK_TIMEOUT, OpenFile};
use crate::{Error, file};

/// Returns the folder that goes with the session's file at `session`.
pub(super) fn folder_of(session: &Path) -> PathBuf {
    let state = session.ancestors().nth(2).unwrap_or(session);
    state.join("texts").join(session.file_stem().unwrap_or_default())
}

pub(super) fn keep(session: &Path, name: &str, text: &str) -> Result<(), Error> {
    let mut file = OpenFile::lock(&folder_of(session).join(name), LOCK_TIMEOUT)?;
    if file.read_from(0)?.is_empty() {
        return file.write_at(0, text);
    }
    // A reader must not meet a half-written file, and spaces at the end mean nothing to it.
    file.save(text.to_owned())
}

pub(super) fn kept(session: &Path, name: &str) -> Option<String> {
    file::read(&folder_of(session).join(name)).ok()?
}

/// Looks at a few folders, and removes each whose session has no file, as an earlier release leaves them.
pub(super) fn sweep(sessions: &Path, now: Timestamp) {
    let folders: Vec<_> = fs::read_dir(sessions.with_file_name("texts")).into_iter().flatten().flatten().collect();
    let start = now.subsec_microsecond() as usize % folders.len().max(1);
    for folder in folders.iter().cycle().skip(start).take(folders.len().min(4)) {
        if !sessions.join(folder.file_name()).with_extension("json").exists() {
            let _ = fs::remove_dir_all(folder.path());
        }
    }
}
