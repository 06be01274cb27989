//! Marks a delivery as under way, so that another program with the same route leaves it alone.
//!
//! A claim is a locked file, which the system frees when its holder is killed. Its first line names the holder.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::Path,
    time::Duration,
};

use log::debug;
use mow_core::{
    Timestamp,
    fleet::Process,
    system::{Liveness, System},
    time,
};

use crate::{file, machine::OpenFile};

/// The line that a command adds to its claim when it has ended by itself.
pub(crate) const DONE: &str = "done";
/// A claim that is this old is taken from a holder that is stopped, as by Ctrl-Z.
const STOPPED_FOR: Duration = Duration::from_secs(5);

/// Another program is delivering it.
pub(super) struct Taken;

pub(super) struct Claim {
    /// It is `None` where the file cannot be written. The alert is then sent with no claim.
    file: Option<OpenFile>,
    /// A command that outlived the last holder has finished this delivery.
    pub(super) is_done: bool,
}

impl Claim {
    pub(super) const NONE: Self = Self { file: None, is_done: false };

    pub(super) fn take(path: &Path, system: &'static dyn System) -> Result<Self, Taken> {
        let mut file = match OpenFile::lock(path, Duration::ZERO) {
            Ok(file) => file,
            Err(error) if error.kind() == ErrorKind::TimedOut => {
                free_if_abandoned(path, system);
                return Err(Taken);
            }
            Err(error) => {
                debug!("{error}");
                return Ok(Self::NONE);
            }
        };
        let is_done = is_done(&String::from_utf8_lossy(&file.read_from(0).unwrap_or_default()));
        if !is_done {
            let holder = system.identify(Process::new(system.own_pid(), None));
            let _ = file.write_at(0, &(file::json(&holder) + "\n"));
        }
        Ok(Self { file: Some(file), is_done })
    }

    /// Returns the same open file, for a command to inherit.
    pub(super) fn share(&self) -> Option<File> {
        self.file.as_ref()?.share().ok()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // One that stays behind is not locked, and is swept later.
        let _ = self.file.take().map(OpenFile::remove_if_own);
    }
}

fn is_done(text: &str) -> bool {
    text.lines().any(|line| line == DONE)
}

fn free_if_abandoned(path: &Path, system: &'static dyn System) {
    let text = fs::read_to_string(path).unwrap_or_default();
    let holder: Option<Process> = text.lines().next().and_then(|line| serde_json::from_str(line).ok());
    let is_old = file::modified(path).is_some_and(|at| time::since(at, Timestamp::now()) > STOPPED_FOR);
    // A holder that was stopped before it could write its name has not begun to deliver.
    if is_old && !is_done(&text) && holder.is_none_or(|holder| system.liveness(holder) == Liveness::Stopped) {
        debug!("The holder of {} is stopped, so its claim is taken away.", path.display());
        let _ = fs::remove_file(path);
    }
}
