//! The record of the agents that the person has muted.

use std::path::Path;

use mow_core::{fleet::Mutes, system::System};

use crate::{Error, machine::records::Record};

#[derive(Clone, Debug)]
pub(super) struct MuteList(Record);

impl MuteList {
    pub(super) fn new(state: &Path) -> Self {
        Self(Record::new(state.join("mutes.json")))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    /// A list that cannot be read mutes nobody, since a needless alert costs less than a lost one.
    pub(super) fn read(&self) -> Mutes {
        self.0.json().unwrap_or_default()
    }

    pub(super) fn change(&self, system: &'static dyn System, change: impl FnOnce(&mut Mutes)) -> Result<(), Error> {
        self.0.change_json(|mutes: &mut Mutes| {
            mutes.forget_old(system.now(), |process| system.is_dead(process));
            change(mutes);
        })
    }
}
