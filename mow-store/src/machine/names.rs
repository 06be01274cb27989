//! Who holds each number of a name, so that `shop-2` stays `shop-2` while its process lives.
//!
//! Each name has a file of lines of one length. The holder on its second line is `shop-2`.

use std::path::{Path, PathBuf};

use mow_core::{
    Timestamp,
    fleet::{Process, Session},
    text::stable_hash,
};
use serde::{Deserialize, Serialize};

use super::{
    Machine,
    locked::{Locked, PATIENCE},
    process::{self, Liveness},
};
use crate::{Error, file};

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
    /// What a line starts with. It is the same for each session of one process.
    fn key(&self) -> String {
        let key = self.process.map_or(self.session, |process| stable_hash(file::json(&process).as_bytes()));
        format!("{key:016x} ")
    }
}

impl Machine {
    pub(super) fn names_folder(&self) -> PathBuf {
        self.state.join("names")
    }

    /// Gives `session` its number, if it wants one: that of its process, else one that is free.
    pub(super) fn claim_name(&self, session: &mut Session, now: Timestamp) -> Result<(), Error> {
        let Some(name) = session.name_to_claim() else { return Ok(()) };
        let path = self.names_folder().join(format!("{:016x}", stable_hash(name.as_bytes())));
        let mut file = Locked::open(&path, PATIENCE)?;
        let process = session.process().filter(|_| !session.has_shared_process());
        let holder = Holder { process, session: stable_hash(session.id().as_bytes()) };
        let key = holder.key();

        let lines: Vec<_> = file.bytes.chunks_exact(LINE_BYTES).collect();
        let own = lines.iter().position(|line| line.starts_with(key.as_bytes()));
        let elsewhere = now.subsec_microsecond() as usize % lines.len().max(1);
        let mut checked = (0..CHECKED).chain(elsewhere..elsewhere + CHECKED).filter(|index| *index < lines.len());
        let index = own.or_else(|| checked.find(|index| self.is_free(lines[*index]))).unwrap_or(lines.len());

        let line = key + &file::json(&holder);
        file.write_at(index * LINE_BYTES, &format!("{line:0$}\n", LINE_BYTES - 1))?;
        session.claim_name(index + 1);
        Ok(())
    }

    /// A number is free once its process is dead. Where that cannot be known, it is free once its session is gone.
    fn is_free(&self, line: &[u8]) -> bool {
        let json = line.splitn(2, |byte| *byte == b' ').nth(1).unwrap_or_default();
        let Ok(holder) = serde_json::from_slice::<Holder>(json) else { return true };
        match holder.process.map_or(Liveness::Unknown, process::liveness) {
            Liveness::Dead => true,
            Liveness::Unknown => !self.sessions.path_of_hash(holder.session).exists(),
            Liveness::Running | Liveness::Stopped => false,
        }
    }

    /// Removes a name's file if nobody holds any of its numbers.
    pub(super) fn forget_name_if_unused(&self, path: &Path) -> Result<(), Error> {
        let file = Locked::open(path, std::time::Duration::ZERO)?;
        if file.bytes.chunks_exact(LINE_BYTES).all(|line| self.is_free(line)) { file.remove() } else { Ok(()) }
    }
}
