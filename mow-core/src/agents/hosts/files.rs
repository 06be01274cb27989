//! Reads the files that hosts keep beside their hooks. Several adapters share each of these helpers.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::Timestamp;

use crate::{
    agents::{
        reports::{Report, Status, StatusFile, Subagent, Usage},
        sessions::{Session, TurnState},
        system::{Role, System},
    },
    time,
};

/// How much of a transcript's end is read at first.
pub(crate) const TAIL_BYTES: u64 = 64 * 1024;
/// A search of a transcript goes back this far at most.
pub(super) const MOST_TRANSCRIPT_BYTES: u64 = 4 * 1024 * 1024;
/// How much is read of a file that tells of context use.
const CONTEXT_BYTES: u64 = 256 * 1024;
/// Copilot CLI, Gemini CLI and Kimi Code write a transcript a moment after they run a hook. This is the pause between two looks.
pub(super) const WRITE_LAG: Duration = Duration::from_millis(20);
/// Copilot CLI and Grok Build note within this time that a session has begun to work.
const ACTIVITY_LAG: Duration = Duration::from_secs(4);

/// How a host's transcript is read. Each function is given the end of the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transcript {
    /// Reads what the transcript shows of the session's state.
    pub read_status: fn(&str) -> Option<Status>,
    /// Reads the context use and the usage limits, if the transcript has them.
    pub read_usage: Option<fn(&str) -> Usage>,
    /// Reads the earliest time in the text, which tells a search that it has gone back far enough.
    pub first_time: fn(&str) -> Option<Timestamp>,
}

impl Transcript {
    /// Returns the readers of a transcript that has no usage, and whose lines give their time as `"timestamp"`.
    pub(super) fn new(read_status: fn(&str) -> Option<Status>) -> Self {
        let first_time = |text: &str| time::parse(text.split_once(r#""timestamp":""#)?.1.split_once('"')?.0);
        Self { read_status, read_usage: None, first_time }
    }

    pub(super) fn with_usage(self, read_usage: fn(&str) -> Usage) -> Self {
        Self { read_usage: Some(read_usage), ..self }
    }
}

/// The files, named `PID.json`, in which a host says what each of its processes does.
#[derive(Debug)]
pub(crate) struct StatusFiles {
    /// Their folder, in the host's settings folder.
    pub folder: &'static str,
    /// Reads one.
    pub parse: fn(&str) -> Option<StatusFile>,
    /// Returns the path of a transcript in the host's settings folder, from a session's id and the folder that it started in.
    pub transcript: fn(&str, &str) -> String,
}

/// Where a host notes that the person has renamed a session.
#[derive(Debug)]
pub(crate) struct NameFile {
    /// Returns the file's path, from that of the transcript.
    pub path: fn(&Path) -> Option<PathBuf>,
    /// A text that the line with the name holds, if that line may be far from the file's end.
    pub mark: Option<&'static str>,
    /// Reads the name in the file's end, or in that line.
    pub read: fn(&str, &NamedSession) -> Option<String>,
}

/// The session whose name is looked for.
#[derive(Debug)]
pub(crate) struct NamedSession<'a> {
    /// The host's id for the session.
    pub id: &'a str,
    /// When its hooks first told of it.
    pub opened: Timestamp,
    pub was_resumed: bool,
}

/// What a transcript shows of a session's subagents.
#[derive(Debug, Default)]
pub(crate) struct ShownSubagents {
    pub living: Vec<Subagent>,
    /// When a subagent last ended.
    pub last_end: Option<Timestamp>,
}

pub(crate) fn read_tail(system: &dyn System, path: &str) -> Option<String> {
    system.read_end(Path::new(path), TAIL_BYTES)
}

/// Returns what `read` finds at the end of the transcript at `path`. It goes further back for as long as `read` finds nothing.
pub(super) fn search<T>(system: &dyn System, path: &str, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    let mut window = TAIL_BYTES;
    loop {
        let text = system.read_end(Path::new(path), window)?;
        let found = read(&text);
        if found.is_some() || is_as_far_back_as_possible(&text, window) {
            return found;
        }
        window *= 4;
    }
}

/// Returns whether a search ends with `text`, which was read as the last `window` bytes of a transcript.
pub(crate) fn is_as_far_back_as_possible(text: &str, window: u64) -> bool {
    // A cut in the middle of a character may change the length a little.
    let is_whole = (text.len() as u64) < window / 2;
    is_whole || window >= MOST_TRANSCRIPT_BYTES
}

/// Returns the transcript that `session` is known to have, or else the one that `find` gives for the session's id.
pub(super) fn known_or_found(session: &Session, find: impl FnOnce(&str) -> Option<String>) -> Option<String> {
    let id = session.identity.native_id();
    if id.contains(['/', '\\']) {
        return None;
    }
    session.client.transcript().map(str::to_owned).or_else(|| find(id))
}

/// Reads the end of the file that is at `path` from the folder of `transcript`.
pub(super) fn read_beside(system: &dyn System, transcript: &str, path: &str) -> Option<String> {
    system.read_end(&Path::new(transcript).parent()?.join(path), CONTEXT_BYTES)
}

/// Adds to `report` the reply that `read` finds in `transcript`, if that was written from `earliest` on.
pub(super) fn with_reply(
    system: &dyn System,
    report: Report,
    transcript: &str,
    earliest: Timestamp,
    read: fn(&str) -> Option<(Timestamp, String)>,
) -> Report {
    // A reply that is written late is worth a wait only if the hook had none.
    let tries = if report.lacks_reply() { 20 } else { 1 };
    for attempt in 0..tries {
        if attempt > 0 {
            system.sleep(WRITE_LAG);
        }
        let last = search(system, transcript, read);
        if let Some((_, reply)) = last.filter(|(at, _)| *at >= earliest) {
            return report.with_reply(&reply);
        }
    }
    report
}

/// Adds the goal and the usage limits to `report`. They are stored, since a later turn may not tell of them again.
pub(super) fn with_usage(mut report: Report, usage: Usage) -> Report {
    report.prompt = usage.goal;
    report.with_limits(usage.limits)
}

/// Returns when the host last saw `session` at rest, although by its hooks it waits for the model.
///
/// `path` leads from the transcript's folder to a file about all sessions. `read` is given its end and the session's id.
pub(super) fn read_rest(
    system: &dyn System,
    session: &Session,
    path: &str,
    read: fn(&str, &str) -> Option<Status>,
) -> Option<Status> {
    let awaits_the_model =
        session.turn.is(TurnState::Working) && session.requests.running.is_empty() && !session.has_requests();
    if !awaits_the_model {
        return None;
    }
    let path = Path::new(session.client.transcript()?).parent()?.join(path);
    let status = read(&system.read_end(&path, TAIL_BYTES)?, session.identity.native_id())?;
    if status.at > session.times.worked {
        return Some(status);
    }
    // The file never shows a turn that was stopped before the host's next refresh of it.
    let refreshed = time::after(session.times.worked, ACTIVITY_LAG);
    if session.client.role() != Role::Interactive || system.now() < refreshed {
        return None;
    }
    Some(Status { at: refreshed, ..status })
}
