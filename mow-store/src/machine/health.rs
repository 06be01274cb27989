//! Whether agents can report at all.

use std::io::Write;

use mow_core::Problem;

use super::Machine;
use crate::Warning;

impl Machine {
    /// Says why agents cannot report, if the state folder is full, read-only or no folder. A hook has nowhere to say so.
    ///
    /// It writes to a file that has no name, so it leaves nothing behind.
    pub fn check_state_folder(&self) -> Option<Warning> {
        let nearest = self.sessions.folder.ancestors().find(|folder| folder.exists())?;
        let cause = tempfile::tempfile_in(nearest).and_then(|mut file| file.write_all(&[b' '; 4096])).err()?;
        // The error names the trial file, which would only confuse.
        let cause = cause.to_string();
        let cause = cause.split(" at path ").next().unwrap_or_default();
        Some(Warning::new(
            &self.state,
            Problem::new(format!("agents cannot report, since this folder cannot be written: {cause}")),
        ))
    }
}
