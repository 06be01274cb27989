//! The record of the names that the person has given agents.

use std::path::Path;

use mow_core::fleet::Renames;

use crate::{Error, machine::records::Record};

#[derive(Clone, Debug)]
pub(super) struct RenameList(Record);

impl RenameList {
    pub(super) fn new(state: &Path) -> Self {
        Self(Record::new(state.join("renames.json")))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn read(&self) -> Renames {
        self.0.json().unwrap_or_default()
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut Renames)) -> Result<(), Error> {
        self.0.change_json(change)
    }
}
