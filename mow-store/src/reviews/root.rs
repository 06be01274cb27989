//! One projects folder, and the files of records in it.

use std::{collections::BTreeMap, io::ErrorKind, path::PathBuf};

use mow_core::reviews::Calendar;

use super::source::{self, Source};
use crate::file;

#[derive(Debug)]
pub(super) struct Root {
    pub(super) path: PathBuf,
    /// What its projects' ids are made from. It is empty for the first, so that ids outlast a move.
    pub(super) name: String,
    pub(super) member: Option<String>,
    /// It was named, and is not the default one.
    pub(super) expected: bool,
    pub(super) failure: Option<ErrorKind>,
    /// By folder.
    pub(super) sources: BTreeMap<String, Source>,
}

impl Root {
    /// Notes which files are new, changed or gone, and says whether any is.
    pub(super) fn scan(&mut self, calendar: &Calendar) -> bool {
        let listed = file::list(&self.path).map_err(|error| error.kind());
        // A root that does not exist yet only has no records.
        let misplaced = (self.expected && self.path.is_file()).then_some(ErrorKind::NotADirectory);
        let failure = listed.as_ref().err().copied().or(misplaced);
        let mut changed = std::mem::replace(&mut self.failure, failure) != failure;

        let mut before = std::mem::take(&mut self.sources);
        for folder in listed.unwrap_or_default() {
            let Some(look) = source::look(&source::records_file(&self.path, &folder)) else { continue };
            let mut source = before.remove(&folder).unwrap_or_else(|| Source::new(look, calendar));
            source.is_stale |= std::mem::replace(&mut source.look, look) != look;
            changed |= source.is_stale;
            self.sources.insert(folder, source);
        }
        changed || !before.is_empty()
    }
}
