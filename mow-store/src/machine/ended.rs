//! The list of sessions that have just ended. It keeps late news, or a status file, from bringing one back.

use std::{collections::HashMap, fs, path::PathBuf};

use mow_core::{Timestamp, fleet::Host, text::stable_hash};

use super::{Machine, private};
use crate::{Error, file};

/// When the list is larger, its older half is dropped.
const MOST_BYTES: u64 = 32 * 1024;

/// The sessions that ended last, by a hash of their ids.
pub(super) struct Ended(HashMap<u64, (Host, Timestamp)>);

impl Machine {
    fn ended_file(&self) -> PathBuf {
        self.state.join("ended")
    }

    pub(super) fn note_end(&self, host: Host, id: &str, now: Timestamp) -> Result<(), Error> {
        let path = self.ended_file();
        let line = format!("{host} {:016x} {}", stable_hash(id.as_bytes()), now.as_millisecond());
        if fs::metadata(&path).is_ok_and(|metadata| metadata.len() > MOST_BYTES) {
            file::replace_private(&path, &file::read_end(&path, MOST_BYTES / 2).unwrap_or_default())?;
        }
        private::append(&path, [line]).map_err(Error::to("write", &path))
    }

    pub(super) fn ended(&self) -> Ended {
        let text = file::read_end(&self.ended_file(), 2 * MOST_BYTES).unwrap_or_default();
        let entry = |line: &str| {
            let mut fields = line.split(' ');
            let host = fields.next()?.parse().ok()?;
            let hash = u64::from_str_radix(fields.next()?, 16).ok()?;
            Some((hash, (host, Timestamp::from_millisecond(fields.next()?.parse().ok()?).ok()?)))
        };
        Ended(text.lines().filter_map(entry).collect())
    }
}

impl Ended {
    pub(super) fn at(&self, id: &str) -> Option<Timestamp> {
        self.0.get(&stable_hash(id.as_bytes())).map(|(_, at)| *at)
    }

    pub(super) fn latest(&self, host: Host) -> Option<Timestamp> {
        self.0.values().filter(|(of, _)| *of == host).map(|(_, at)| *at).max()
    }
}
