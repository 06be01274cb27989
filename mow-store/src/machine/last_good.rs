//! A copy of a settings file from when it could last be read, which stays in force while the file cannot be.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{Timestamp, time};

use crate::{Error, file, replace::replace_private};

/// A file that an editor saves in place is empty for less than this time.
const SAVE: Duration = Duration::from_secs(1);

/// A file of the person's, and mow's private copy of it.
#[derive(Clone, Debug)]
pub(crate) struct LastGood {
    pub(crate) path: PathBuf,
    copy: PathBuf,
}

impl LastGood {
    pub(crate) fn new(path: PathBuf, state: &Path) -> Self {
        Self { copy: state.join("last-good").join(path.file_name().unwrap_or_default()), path }
    }

    /// Returns what `parse` makes of the file as it is now. A file that is missing has no text.
    pub(crate) fn read<T>(&self, parse: impl Fn(&str) -> Result<T, Error>) -> Result<T, Error> {
        let text = file::read(&self.path)?;
        // A save that fails on a full disk leaves an empty file, which must not turn the alerts off in silence.
        if text.as_ref().is_some_and(|text| text.trim().is_empty()) && self.copy.exists() {
            if self.is_being_saved() {
                return parse(&file::read(&self.copy)?.unwrap_or_default());
            }
            return Err(Error::to("read", &self.path)(std::io::Error::other("it is empty; remove it to start afresh")));
        }
        parse(&text.unwrap_or_default())
    }

    fn is_being_saved(&self) -> bool {
        let (modified, now) = (file::modified(&self.path), Timestamp::now());
        modified.is_some_and(|at| at <= now && time::since(at, now) < SAVE)
    }

    /// Works like [`read`](Self::read), but takes the copy if the file cannot be read.
    pub(crate) fn in_force<T>(&self, parse: impl Fn(&str) -> Result<T, Error>) -> Result<T, Error> {
        self.read(&parse)
            .or_else(|error| file::read(&self.copy).ok().flatten().and_then(|text| parse(&text).ok()).ok_or(error))
    }

    /// Brings the copy up to date, if the file can be read. If the copy cannot be written, the one before it stays.
    pub(crate) fn keep<T>(&self, parse: impl Fn(&str) -> Result<T, Error>) {
        let is_new = |text: &String| file::read(&self.copy).ok().flatten().as_ref() != Some(text);
        match file::read(&self.path) {
            // The copy may hold secrets, so it goes when the person removes the file.
            Ok(None) => drop(file::remove(&self.copy)),
            // A file is empty for a moment while an editor saves it in place.
            Ok(Some(text)) if !text.trim().is_empty() && is_new(&text) && parse(&text).is_ok() => {
                drop(replace_private(&self.copy, &text))
            }
            _ => {}
        }
    }
}
