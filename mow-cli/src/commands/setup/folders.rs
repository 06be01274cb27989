//! The folders that set-up makes for a settings file, which undo removes again.
//!
//! Undo removes each folder that it leaves empty. So set-up notes a folder only if that was there and empty before.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mow_core::{setup::LINK_FOLDER, text::stable_hash};
use mow_store::Machine;

use crate::failure::Outcome;

/// Where set-up keeps what undo must know.
pub(super) fn receipts() -> PathBuf {
    Machine::from_env().state_folder().join("setup")
}

/// The file there that holds one kind of fact about `subject`. The kind is its extension.
pub(super) fn receipt(subject: &Path, kind: &str) -> PathBuf {
    receipts().join(format!("{:016x}.{kind}", stable_hash(subject.as_os_str().as_encoded_bytes())))
}

/// The file whose presence says that `folder` is the person's own.
fn note_of(folder: &Path) -> PathBuf {
    receipt(folder, "folder")
}

/// Notes the nearest folder above `settings` that exists, if it is empty.
pub(super) fn note_before_writing(settings: &Path) -> Outcome {
    let is_empty = |folder: &&Path| fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    let is_home = |folder: &&Path| std::env::home_dir().is_some_and(|home| home == **folder);
    match settings
        .ancestors()
        .skip(1)
        .find(|folder| folder.is_dir())
        .filter(|folder| is_empty(folder) && !is_home(folder))
    {
        Some(folder) => Ok(mow_store::replace::replace_private(&note_of(folder), "")?),
        None => Ok(()),
    }
}

/// Removes the empty folders above `path`, up to the home folder or one that was there before.
pub(super) fn remove_those_made_for(path: &Path) {
    let home = std::env::home_dir().unwrap_or_default();
    for folder in path.ancestors().skip(1).take_while(|folder| !home.starts_with(folder)) {
        let was_there_before = fs::remove_file(note_of(folder)).is_ok();
        if was_there_before || (fs::remove_dir(folder).is_err() && folder.exists()) {
            return;
        }
    }
}

/// Removes the folders of the receipts and of the link to the program, if nothing is left in them.
pub(crate) fn remove_own() {
    let _ = fs::remove_dir(receipts());
    let _ = fs::remove_dir(Machine::from_env().state_folder());
    if let Some(home) = std::env::home_dir() {
        remove_those_made_for(&home.join(LINK_FOLDER).join("mow"));
    }
}
