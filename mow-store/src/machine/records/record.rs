//! The one way in which a small record is kept: the mutes, the names, the ended sessions, what was sent and the machines' lists.
//!
//! A record is a private file that is its own lock. A later format starts with the line `mow record VERSION`, and one without
//! that line is of version 1. A record of a later version is neither read nor changed.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use log::debug;
use serde::{Serialize, de::DeserializeOwned};

use super::open_file::{LOCK_TIMEOUT, OpenFile};
use crate::{Error, file, replace::replace_private};

const VERSION: u32 = 1;
const VERSION_MARK: &str = "mow record ";

#[derive(Clone, Debug)]
pub(crate) struct Record {
    path: PathBuf,
}

/// A record of a version that this release knows.
pub(crate) struct OpenRecord {
    pub(crate) file: OpenFile,
    pub(crate) first_line: String,
}

impl Record {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Locks it, to change it. It is made if it is missing.
    pub(crate) fn lock(&self, timeout: Duration) -> Result<OpenRecord, Error> {
        self.check_version(OpenFile::lock(&self.path, timeout)?)
    }

    /// Opens it only to read. It is `None` if it is missing.
    pub(crate) fn open(&self) -> Result<Option<OpenRecord>, Error> {
        OpenFile::read_only(&self.path)?.map(|file| self.check_version(file)).transpose()
    }

    fn check_version(&self, mut file: OpenFile) -> Result<OpenRecord, Error> {
        let first_line = file.first_line()?;
        match first_line.strip_prefix(VERSION_MARK).and_then(|version| version.trim().parse::<u32>().ok()) {
            Some(version) if version > VERSION => {
                let cause = io::Error::other(format!("this mow is too old for format version {version}; update mow"));
                Err(Error::to("read", &self.path)(cause))
            }
            _ => Ok(OpenRecord { file, first_line }),
        }
    }

    /// Its text, which is empty if it is missing or cannot be read.
    pub(crate) fn text(&self) -> String {
        let text = self.open().and_then(|record| record.map(|mut record| record.text_from(0)).transpose());
        text.inspect_err(|error| debug!("{error}")).ok().flatten().unwrap_or_default()
    }

    /// Its value, if it holds JSON of that type.
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(&self.text()).ok()
    }

    /// Changes its value under its lock. One that is missing or damaged starts from the default.
    pub(crate) fn change_json<T: Default + Serialize + DeserializeOwned>(
        &self,
        change: impl FnOnce(&mut T),
    ) -> Result<(), Error> {
        let mut record = self.lock(LOCK_TIMEOUT)?;
        let mut value = serde_json::from_str(&record.text_from(0)?).unwrap_or_default();
        change(&mut value);
        record.file.save(file::json(&value))
    }

    /// Replaces its text in one step, whatever that was.
    pub(crate) fn replace(&self, text: &str) -> Result<(), Error> {
        self.open()?;
        replace_private(&self.path, text)
    }
}

impl OpenRecord {
    pub(crate) fn text_from(&mut self, offset: usize) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.file.read_from(offset)?).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_versions_record_is_neither_read_nor_changed() {
        let folder = tempfile::tempdir().unwrap();
        let record = Record::new(folder.path().join("numbers"));
        record.change_json(|numbers: &mut Vec<u8>| numbers.push(7)).unwrap();
        assert_eq!(record.json(), Some(vec![7]));

        std::fs::write(record.path(), "mow record 2\n[7]").unwrap();
        let refusals = [record.change_json(|_: &mut Vec<u8>| {}), record.replace("[8]")];
        assert!(
            refusals
                .into_iter()
                .all(|refusal| refusal.unwrap_err().to_string().contains("too old for format version 2"))
        );
        assert_eq!((&*record.text(), &*std::fs::read_to_string(record.path()).unwrap()), ("", "mow record 2\n[7]"));
    }
}
