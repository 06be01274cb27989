//! One project folder's `memory/squad-metrics.jsonl`.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use mow_core::{
    Problem, Timestamp,
    reviews::{Calendar, Memory, Tally},
};

use crate::{GrowingFile, Growth, file, growing::Stamp};

pub(super) const MAX_BYTES: u64 = 256 * 1024 * 1024;

pub(super) fn records_file(root: &Path, folder: &str) -> PathBuf {
    root.join(folder).join("memory").join("squad-metrics.jsonl")
}

/// What a look at the file's metadata found.
pub(super) type Look = Result<Stamp, ErrorKind>;

/// `None` when the folder has no records.
pub(super) fn look(path: &Path) -> Option<Look> {
    file::optional(fs::metadata(path))
        .transpose()
        .map(|found| found.map(|metadata| Stamp::of(&metadata)).map_err(|error| error.kind()))
}

#[derive(Debug)]
pub(super) struct Source {
    pub(super) look: Look,
    /// The file has changed since it was read.
    pub(super) is_stale: bool,
    pub(super) tally: Tally,
    /// Which read of any file its last one was.
    pub(super) read: usize,
    /// The times at which its folders changed hands.
    cuts: Vec<Timestamp>,
    file: Option<GrowingFile>,
}

impl Source {
    pub(super) fn new(look: Look, calendar: &Calendar) -> Self {
        Self { look, is_stale: true, tally: Tally::new(calendar), read: 0, cuts: Vec::new(), file: None }
    }

    /// Reads what has been added. A file that cannot be read counts for nothing but a warning.
    pub(super) fn catch_up(&mut self, root: &Path, folder: &str, calendar: &Calendar) {
        self.is_stale = false;
        // A bad line may have been repaired anywhere, which only reading it all again can tell.
        if self.tally.problems().1 > 0 {
            self.file = None;
        }
        if let Err(reason) = self.read_new(root, folder, calendar) {
            (self.tally, self.file) = (self.tally.emptied(calendar), None);
            self.tally.add_problem(Problem::new(reason));
        }
    }

    /// Has the file read again from its start, if it has counted together what `memory` tells apart.
    pub(super) fn follow(&mut self, memory: &Memory) {
        if let Some(cuts) = self.tally.cuts_needed(memory) {
            (self.cuts, self.file, self.is_stale) = (cuts, None, true);
        }
    }

    fn read_new(&mut self, root: &Path, folder: &str, calendar: &Calendar) -> Result<(), String> {
        // The cause alone, since a reply must hold no path.
        let unreadable = |cause: &io::Error| format!("the file cannot be read: {cause}");
        let resolve = |path: &Path| fs::canonicalize(path).map_err(|error| unreadable(&error));
        let path = resolve(&records_file(root, folder))?;
        if !path.starts_with(resolve(root)?) {
            return Err("the file is not read, since it resolves outside its root".to_owned());
        }
        if self.look.map_err(|kind| unreadable(&kind.into()))?.size > MAX_BYTES {
            return Err("the file is skipped, since it is over the limit of 256 MB".to_owned());
        }
        if self.file.as_ref().is_none_or(|file| file.path() != path) {
            (self.tally, self.file) = (Tally::new(calendar).with_cuts(self.cuts.clone()), None);
        }
        self.tally.follow(calendar);
        let file = self.file.get_or_insert_with(|| GrowingFile::new(path));
        let read = file.read(|growth| match growth {
            Growth::Text(text) => self.tally.push(text),
            Growth::Restart => self.tally = Tally::new(calendar).with_cuts(self.cuts.clone()),
        });
        self.tally.resolve();
        file.problem().into_iter().for_each(|problem| self.tally.add_encoding_problem(problem));
        read.map_err(|error| unreadable(&error.cause))
    }
}
