//! Whether agents can report at all.

use std::{io::Write, path::Path};

use mow_core::Problem;

use crate::Warning;

/// Says why no file can be written in the `sessions` folder under `state`.
pub(super) fn check_folder(state: &Path, sessions: &Path) -> Option<Warning> {
    let nearest = sessions.ancestors().find(|folder| folder.exists())?;
    let cause = tempfile::tempfile_in(nearest).and_then(|mut file| file.write_all(&[b' '; 4096])).err()?;
    // The error names the trial file, which would only confuse.
    let cause = cause.to_string();
    let cause = cause.split(" at path ").next().unwrap_or_default();
    Some(Warning::new(
        state,
        Problem::new(format!("agents cannot report, since this folder cannot be written: {cause}")),
    ))
}
