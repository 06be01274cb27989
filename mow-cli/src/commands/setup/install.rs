//! Puts mow into one settings file, and takes it out again so that the bytes are as before.

use std::path::{Path, PathBuf};

use mow_core::{Problem, setup::Hooks, text::stable_hash};
use mow_store::file;
use serde::{Deserialize, Serialize};

use super::{SettingsFile, folders};
use crate::failure::Outcome;

/// What taking mow's entries out does not restore by itself, such as an empty `"hooks": {}` or a file that was `{}`.
/// It holds only the part that differs, since settings can hold keys.
#[derive(Serialize, Deserialize)]
struct Receipt {
    /// A hash of the text that is left when the entries are taken out.
    left: u64,
    /// So many bytes at its start and at its end are as they were.
    same_start: usize,
    same_end: usize,
    /// What stood between them.
    middle: String,
}

impl Receipt {
    fn path(settings: &Path) -> PathBuf {
        folders::receipt(settings, "json")
    }

    fn new(original: &str, left: &str) -> Self {
        let same = |pairs: &mut dyn Iterator<Item = (char, char)>| {
            pairs.take_while(|(one, other)| one == other).map(|(c, _)| c.len_utf8()).sum()
        };
        let same_start: usize = same(&mut original.chars().zip(left.chars()));
        let same_end: usize = same(&mut original[same_start..].chars().rev().zip(left[same_start..].chars().rev()));
        let middle = original[same_start..original.len() - same_end].to_owned();
        Self { left: stable_hash(left.as_bytes()), same_start, same_end, middle }
    }

    /// The original text, unless the person has changed the file since.
    fn restore(&self, left: &str) -> Option<String> {
        let end = left.get(left.len().checked_sub(self.same_end)?..)?;
        (self.left == stable_hash(left.as_bytes()))
            .then_some([left.get(..self.same_start)?, &self.middle, end].concat())
    }

    fn read(settings: &Path) -> Option<Self> {
        serde_json::from_str(&file::read(&Self::path(settings)).ok()??).ok()
    }
}

/// The text of `file` as it was before mow's entries, or `None` if there was no file.
fn without_mow(file: &SettingsFile, hooks: Hooks) -> Outcome<Option<String>> {
    let left = hooks.remove_from(&file.text).map_err(|problem| file.refusal(&problem))?;
    if left == file.text {
        return Ok(file.exists().then_some(left));
    }
    let restored = Receipt::read(&file.path).and_then(|receipt| receipt.restore(&left));
    Ok(restored.or(Some(left).filter(|left| !left.is_empty())))
}

/// Adds what is missing, and says whether anything was.
pub(super) fn add(file: SettingsFile, hooks: Hooks) -> Outcome<bool> {
    file.change(|file| {
        let hooked = hooks.add_to(&file.text).map_err(|problem| file.refusal(&problem))?;
        let left = hooks.remove_from(&hooked).map_err(|problem| file.refusal(&problem))?;
        match without_mow(file, hooks)?.filter(|original| original.is_empty() || *original != left) {
            Some(original) => mow_store::replace::replace_private(
                &Receipt::path(&file.path),
                &serde_json::to_string(&Receipt::new(&original, &left))?,
            )?,
            None => forget_receipt(&file.path),
        }
        Ok(Some(hooked))
    })
}

/// Takes out what [`add`] put in, and says whether there was anything.
pub(super) fn remove(file: SettingsFile, hooks: Hooks) -> Outcome<bool> {
    let path = file.path.clone();
    let changed = file.change(|file| match without_mow(file, hooks)? {
        // A link and its target belong to whoever keeps them, as in a repository of dotfiles.
        None if file.exists() && file.path.is_symlink() && hooks.is_a_script() => {
            Err(file.refusal(&Problem::new("it is a link, which is yours to remove")))
        }
        None if file.exists() && file.path.is_symlink() => {
            let is_json = file.path.extension().is_some_and(|ending| ending == "json");
            Ok(Some(if is_json { "{}\n" } else { "" }.to_owned()))
        }
        original => Ok(original),
    })?;
    forget_receipt(&path);
    Ok(changed)
}

/// One that stays behind does no harm, since it fits only the text that it was made for.
fn forget_receipt(settings: &Path) {
    let _ = std::fs::remove_file(Receipt::path(settings));
}
