//! The list of sessions that have just ended. It keeps late news, or a status file, from bringing one back.

use std::{cell::OnceCell, collections::HashMap, path::Path};

use mow_core::{Timestamp, fleet::Host, text::stable_hash};

use crate::{
    Error,
    machine::records::{LOCK_TIMEOUT, Record},
};

/// When the record is larger, its older half is dropped.
const MOST_BYTES: u64 = 32 * 1024;

/// A line for each session: its host, a hash of its id, and when it ended.
#[derive(Clone, Debug)]
pub(super) struct EndedSessions(Record);

impl EndedSessions {
    pub(super) fn new(state: &Path) -> Self {
        Self(Record::new(state.join("ended")))
    }

    pub(super) fn add(&self, host: Host, id: &str, now: Timestamp) -> Result<(), Error> {
        let mut record = self.0.lock(LOCK_TIMEOUT)?;
        let line = format!("\n{host} {:016x} {}", stable_hash(id.as_bytes()), now.as_millisecond());
        if record.file.append(&line)? <= MOST_BYTES {
            return Ok(());
        }
        let text = record.text_from(0)?;
        let lines: Vec<_> = text.lines().collect();
        record.file.save(lines[lines.len() / 2..].join("\n"))
    }

    /// The sessions that ended last, by a hash of their ids.
    fn read(&self) -> HashMap<u64, (Host, Timestamp)> {
        let entry = |line: &str| {
            let mut fields = line.split_whitespace();
            let host = fields.next()?.parse().ok()?;
            let hash = u64::from_str_radix(fields.next()?, 16).ok()?;
            Some((hash, (host, Timestamp::from_millisecond(fields.next()?.parse().ok()?).ok()?)))
        };
        self.0.text().lines().filter_map(entry).collect()
    }

    /// Returns a function that says when the session with an id ended. It reads the record once, when it is first asked.
    pub(super) fn lookup(&self) -> impl Fn(&str) -> Option<Timestamp> {
        let all = OnceCell::new();
        move |id| all.get_or_init(|| self.read()).get(&stable_hash(id.as_bytes())).map(|(_, at)| *at)
    }

    pub(super) fn latest(&self, host: Host) -> Option<Timestamp> {
        self.read().into_values().filter(|(of, _)| *of == host).map(|(_, at)| at).max()
    }
}
