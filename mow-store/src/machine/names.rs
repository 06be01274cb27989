//! Who holds each number of a name, so that `shop-2` stays `shop-2` while its process lives.
//!
//! Each name has a file of lines of one length. The holder on its second line is `shop-2`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    Timestamp,
    fleet::Process,
    system::{Liveness, System},
    text::stable_hash,
};
use serde::{Deserialize, Serialize};

use super::sessions::Sessions;
use crate::{
    Error, file,
    machine::records::{LOCK_TIMEOUT, Record, private},
};

const LINE_BYTES: usize = 256;
/// A claim checks this many holders from the first on, and as many from elsewhere, so its cost does not grow with their number.
const CHECKED: usize = 8;

#[derive(Serialize, Deserialize)]
struct Holder {
    process: Option<Process>,
    /// A hash of the id of its latest session.
    session: u64,
}

impl Holder {
    fn line(&self) -> String {
        format!("{:1$}\n", self.key() + &file::json(self), LINE_BYTES - 1)
    }

    /// What a line starts with. It is the same for each session of one process.
    fn key(&self) -> String {
        let key = self.process.map_or(self.session, |process| stable_hash(file::json(&process).as_bytes()));
        format!("{key:016x} ")
    }
}

#[derive(Clone, Debug)]
pub(super) struct Names {
    folder: PathBuf,
    sessions: Sessions,
    system: &'static dyn System,
}

impl Names {
    pub(super) fn new(state: &Path, system: &'static dyn System) -> Self {
        Self { folder: state.join("names"), sessions: Sessions::new(state), system }
    }

    /// Returns the number of a session among the agents called `name`: that of its process, else its own, else one that is free.
    pub(super) fn claim(&self, name: &str, process: Option<Process>, id: &str, now: Timestamp) -> Result<usize, Error> {
        let mut file = self.record(name).lock(LOCK_TIMEOUT)?.file;
        let holder = Holder { process, session: stable_hash(id.as_bytes()) };
        let key = holder.key();

        let bytes = file.read_from(0)?;
        let lines: Vec<_> = bytes.chunks_exact(LINE_BYTES).collect();
        let of_process = lines.iter().position(|line| line.starts_with(key.as_bytes()));
        // A session may be resumed while the process that has just ended it is still shutting down.
        let ending = format!(r#""session":{}}}"#, holder.session);
        let own =
            of_process.or_else(|| lines.iter().position(|line| line.trim_ascii_end().ends_with(ending.as_bytes())));
        let elsewhere = now.subsec_microsecond() as usize % lines.len().max(1);
        let mut checked = (0..CHECKED).chain(elsewhere..elsewhere + CHECKED).filter(|index| *index < lines.len());
        let index = own.or_else(|| checked.find(|index| self.is_free(lines[*index]))).unwrap_or(lines.len());

        file.write_at(index * LINE_BYTES, &holder.line())?;
        Ok(index + 1)
    }

    /// Gives a number that is held to another process and session.
    pub(super) fn give(&self, name: &str, number: usize, process: Option<Process>, id: &str) -> Result<(), Error> {
        let holder = Holder { process, session: stable_hash(id.as_bytes()) };
        self.record(name).lock(LOCK_TIMEOUT)?.file.write_at(number.saturating_sub(1) * LINE_BYTES, &holder.line())
    }

    fn record(&self, name: &str) -> Record {
        Record::new(self.folder.join(format!("{:016x}", stable_hash(name.as_bytes()))))
    }

    /// A number is free once its process is dead. Where that cannot be known, it is free once its session is gone.
    fn is_free(&self, line: &[u8]) -> bool {
        let json = line.splitn(2, |byte| *byte == b' ').nth(1).unwrap_or_default();
        let Ok(holder) = serde_json::from_slice::<Holder>(json) else { return true };
        match holder.process.map_or(Liveness::Unknown, |process| self.system.liveness(process)) {
            Liveness::Dead => true,
            Liveness::Unknown => !self.sessions.path_of_hash(holder.session).exists(),
            Liveness::Running | Liveness::Stopped => false,
        }
    }

    /// Looks at a few names, and removes the file of each whose numbers nobody holds. What fails is left for a later sweep.
    pub(super) fn sweep(&self, now: Timestamp) {
        for path in private::some_files(&self.folder, 2, now) {
            let _ = self.forget_if_unused(&Record::new(path));
        }
    }

    fn forget_if_unused(&self, record: &Record) -> Result<(), Error> {
        let mut file = record.lock(Duration::ZERO)?.file;
        if file.read_from(0)?.chunks_exact(LINE_BYTES).all(|line| self.is_free(line)) { file.remove() } else { Ok(()) }
    }
}
