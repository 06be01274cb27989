//! Where the servers in the foreground listen, so that `mow serve --link` can name them. Each locks a note of its own.

use std::fs::{self, File};

use crate::{commands::reviews::is_held, context::runtime_folder, failure::Outcome};

const ENDING: &str = "page";

/// Notes a server's port for as long as the returned file is open.
pub(super) fn note(port: u16) -> Outcome<File> {
    let note = File::create(runtime_folder()?.join(format!("{port}.{ENDING}")))?;
    note.lock_shared()?;
    Ok(note)
}

/// The URL of each server that runs.
pub(super) fn urls() -> Outcome<Vec<String>> {
    let notes = fs::read_dir(runtime_folder()?)?.flatten().map(|entry| entry.path());
    let mut ports: Vec<u16> = Vec::new();
    for note in notes.filter(|path| path.extension().is_some_and(|ending| ending == ENDING) && is_held(path)) {
        ports.extend(note.file_stem().and_then(|port| port.to_str()?.parse::<u16>().ok()));
    }
    ports.sort_unstable();
    Ok(ports.into_iter().map(|port| format!("http://127.0.0.1:{port}/")).collect())
}
