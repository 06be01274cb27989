//! The names in Codex's `session_index.jsonl`. It writes a title of its own there too, and does not say which is which.

use std::time::Duration;

use serde::Deserialize;

use crate::{
    agents::hosts::{
        files::{NameFile, NamedSession},
        payload,
    },
    json::Text,
    time,
};

/// Codex gives a session its title within this time of the first prompt.
const TITLED_WITHIN: Duration = Duration::from_secs(30);
/// The hook that opens a session may run a moment after that.
const HOOK_LAG: Duration = Duration::from_secs(2);

pub(super) const NAME_FILE: NameFile = NameFile {
    path: |transcript| {
        Some(transcript.ancestors().find(|it| it.ends_with("sessions"))?.with_file_name("session_index.jsonl"))
    },
    mark: None,
    read: read_name,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    thread_name: Text,
    updated_at: Text,
}

/// A session's second entry is the person's. So is its only one, unless that came with the first prompt.
fn read_name(tail: &str, session: &NamedSession) -> Option<String> {
    let marks = [session.id];
    let mut entries = payload::last_lines::<Entry>(tail, &marks);
    let last = entries.next()?;
    let at = payload::time(&last.updated_at)?;
    let is_from_before = time::since(at, session.opened) > HOOK_LAG && !session.was_resumed;
    let is_the_persons = entries.next().is_some() || is_from_before || time::since(session.opened, at) > TITLED_WITHIN;
    last.thread_name.get().filter(|_| is_the_persons).map(str::to_owned)
}
