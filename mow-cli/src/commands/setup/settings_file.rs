//! A host's settings file, changed in one step or not at all.

use std::{fs, path::PathBuf};

use mow_core::Problem;
use mow_store::file;

use crate::failure::{Failure, Outcome};

pub(crate) struct SettingsFile {
    pub(crate) path: PathBuf,
    /// Empty if there is no file.
    pub(crate) text: String,
}

impl SettingsFile {
    /// Malformed bytes could not be written back, so they are refused.
    pub(crate) fn read(path: PathBuf) -> Outcome<Self> {
        let mut warnings = Vec::new();
        let text = file::read_checked(&path, &mut warnings)?.unwrap_or_default();
        let file = Self { path, text };
        warnings.first().map_or(Ok(()), |warning| Err(file.malformed(warning.problem())))?;
        Ok(file)
    }

    pub(super) fn malformed(&self, problem: &Problem) -> Failure {
        Failure::new(format!("{}: {problem}; it was left as it is", self.path.display()))
    }

    /// Saves what `change` makes of its text, with the file's own line endings, and says whether that is new.
    /// A file with nothing left in it is removed.
    pub(super) fn change(&self, change: impl FnOnce(&str) -> Result<String, Problem>) -> Outcome<bool> {
        let text = change(&self.text).map_err(|problem| self.malformed(&problem))?;
        if text == self.text {
            return Ok(false);
        }
        if text.is_empty() && !self.path.is_symlink() {
            fs::remove_file(&self.path)
                .map_err(|error| Failure::new(format!("cannot remove {}: {error}", self.path.display())))?;
            return Ok(true);
        }
        let text = if text.is_empty() { "{}\n".to_owned() } else { text };
        let has_crlf = fs::read(&self.path).is_ok_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
        file::replace(&self.path, &if has_crlf { text.replace('\n', "\r\n") } else { text })?;
        Ok(true)
    }
}
