//! A host's settings file, changed in one step or not at all.

use std::{fs, io::ErrorKind, path::PathBuf};

use mow_core::{Problem, text};
use mow_store::file;

use crate::failure::{Failure, Outcome};

const BOM: &str = "\u{feff}";
/// How often a change starts again because the host wrote the file meanwhile.
const TRIES: usize = 20;

pub(crate) struct SettingsFile {
    pub(crate) path: PathBuf,
    /// The text after any byte order mark, with its own line endings. It is empty if there is no file.
    pub(crate) text: String,
    /// What is on the disk, if anything.
    bytes: Option<Vec<u8>>,
}

impl SettingsFile {
    /// Text that is not UTF-8 could not be written back as it is, so it is refused.
    pub(crate) fn read(path: PathBuf) -> Outcome<Self> {
        let mut file = Self { bytes: file::read_bytes(&path)?, text: String::new(), path };
        let bytes = file.bytes.as_deref().unwrap_or_default();
        let Ok(whole) = std::str::from_utf8(bytes) else {
            let problem =
                text::decode_checked(bytes).1.unwrap_or_else(|| Problem::new("it is UTF-16; save it as UTF-8"));
            return Err(file.refusal(&problem));
        };
        file.text = whole.strip_prefix(BOM).unwrap_or(whole).to_owned();
        Ok(file)
    }

    pub(super) fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    pub(super) fn refusal(&self, problem: &Problem) -> Failure {
        Failure::new(format!("{}: {problem}; it was left as it is", self.path.display()))
    }

    /// Saves the text that `change` makes of the file, or removes the file for `None`, and says whether that changed it.
    /// If the host writes the file meanwhile, it starts again from what the host wrote.
    pub(super) fn change(mut self, mut change: impl FnMut(&Self) -> Outcome<Option<String>>) -> Outcome<bool> {
        for _ in 0..TRIES {
            let text = change(&self)?;
            if text.as_ref() == self.exists().then_some(&self.text) {
                return Ok(false);
            }
            if self.save(text)? {
                return Ok(true);
            }
            self = Self::read(self.path)?;
        }
        Err(self.refusal(&Problem::new("another program keeps writing it")))
    }

    /// Says whether the file was still as it was read, and so was changed.
    fn save(&self, text: Option<String>) -> Outcome<bool> {
        if self.path.is_symlink() && !self.exists() {
            return Err(self.refusal(&Problem::new("it is a link to a file that does not exist")));
        }
        let is_unchanged = || file::read_bytes(&self.path).is_ok_and(|bytes| bytes == self.bytes);
        let Some(text) = text else {
            return match is_unchanged().then(|| fs::remove_file(&self.path)) {
                Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                    Err(Failure::new(format!("cannot remove {}: {error}", self.path.display())))
                }
                removed => Ok(removed.is_some()),
            };
        };
        let has_bom = self.bytes.as_ref().is_some_and(|bytes| bytes.starts_with(BOM.as_bytes()));
        Ok(mow_store::replace::replace_if(&self.path, &[if has_bom { BOM } else { "" }, &text].concat(), is_unchanged)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_the_host_makes_meanwhile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        fs::write(&path, "first").unwrap();
        let changed = SettingsFile::read(path.clone()).unwrap().change(|file| {
            if file.text == "first" {
                fs::write(&path, "the host's").unwrap();
            }
            Ok(Some(format!("{} and mow's", file.text)))
        });
        assert_eq!((changed.unwrap(), &*fs::read_to_string(&path).unwrap()), (true, "the host's and mow's"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
