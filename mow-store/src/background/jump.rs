//! Hands a jump to the background process. macOS lets no command of a clicked notification control a terminal.

use std::path::{Path, PathBuf};

use mow_core::{Timestamp, time};

use crate::{Error, file, replace::replace_private};

/// A jump that comes later than this would take the person by surprise.
const MOST_AGE: std::time::Duration = std::time::Duration::from_secs(10);

fn path(state: &Path) -> PathBuf {
    state.join("jump")
}

pub(super) fn ask(state: &Path, id: &str) -> Result<(), Error> {
    replace_private(&path(state), id)
}

/// Takes the id of the agent that was asked for, if any was just now.
pub(super) fn take(state: &Path) -> Option<String> {
    let asked = file::modified(&path(state))?;
    let id = file::read(&path(state)).ok()??;
    file::remove(&path(state)).ok()?;
    (time::since(asked, Timestamp::now()) < MOST_AGE).then_some(id)
}
