//! Whether the person has paused the alerts.

use std::path::Path;

use mow_core::{Timestamp, fleet::Pause};

use super::records::Record;
use crate::{Error, file};

fn record(state: &Path) -> Record {
    Record::new(state.join("pause.json"))
}

/// Returns the pause that holds at `now`. A file that cannot be read pauses nothing, since a lost alert costs more.
pub(super) fn read(state: &Path, now: Timestamp) -> Option<Pause> {
    record(state).json().filter(|pause: &Pause| pause.until.is_none_or(|until| now < until))
}

pub(super) fn write(state: &Path, pause: Option<Pause>) -> Result<(), Error> {
    match pause {
        Some(pause) => record(state).replace(&file::json(&pause)),
        None => file::remove(record(state).path()).map(drop),
    }
}
