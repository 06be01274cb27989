//! Reads the end of a session's transcript, for what its hooks leave out.

use std::{
    borrow::Cow,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use jiff::Timestamp;

use crate::agents::{
    hosts::files::{TAIL_BYTES, is_as_far_back_as_possible, read_tail},
    reports::{Status, Usage},
    sessions::Session,
    system::System,
};

/// Returns what a session's transcript shows that its hooks do not.
pub(super) fn read_transcript(system: &dyn System, session: &Session) -> Option<Status> {
    let path = session.transcript()?;
    read_status(system, session, path, &read_tail(system, path)?)
}

/// Returns what the transcript at `path`, which ends with `tail`, shows of the session.
///
/// The host may have written much since the line that shows it, as in a compaction. So the search goes back as far as the session's last work.
fn read_status(system: &dyn System, session: &Session, path: &str, tail: &str) -> Option<Status> {
    let transcript = session.host().adapter()?.transcript()?;
    let (mut text, mut window) = (Cow::Borrowed(tail), TAIL_BYTES);
    loop {
        let status = (transcript.read_status)(&text);
        if status.is_some() || is_as_far_back_as_possible(&text, window) || session.turn.finished().is_some() {
            return status;
        }
        if (transcript.first_time)(&text).is_some_and(|at| at <= session.times.worked) {
            return None;
        }
        window *= 4;
        text = system.read_end(Path::new(path), window)?.into();
    }
}

/// Returns what the transcript showed before it began a turn that no hook has told of yet.
pub(super) fn read_turn_before(system: &dyn System, session: &Session) -> Option<Status> {
    session.host().adapter()?.status_before_turn(&read_tail(system, session.transcript()?)?)
}

/// Returns when a session's transcript last grew, which is a sign of life.
pub(super) fn transcript_time(system: &dyn System, session: &Session) -> Option<Timestamp> {
    system.size_and_time(Path::new(session.client.transcript()?))?.1
}

/// What a transcript said, kept for as long as the file stays the same.
#[derive(Clone, Debug, Default)]
pub(super) struct TranscriptCache(Arc<Mutex<Option<Reading>>>);

#[derive(Debug)]
struct Reading {
    size_and_time: (u64, Option<Timestamp>),
    status: Option<Status>,
    usage: Usage,
}

impl TranscriptCache {
    pub(super) fn read(&self, system: &dyn System, session: &Session, path: &str) -> Option<(Option<Status>, Usage)> {
        let size_and_time = system.size_and_time(Path::new(path))?;
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|reading| reading.size_and_time != size_and_time);
        let reading = last.get_or_insert_with(|| {
            let tail = read_tail(system, path).unwrap_or_default();
            let usage =
                session.host().adapter().and_then(|adapter| adapter.transcript()?.read_usage).map(|read| read(&tail));
            Reading {
                size_and_time,
                status: read_status(system, session, path, &tail),
                usage: usage.unwrap_or_default(),
            }
        });
        Some((reading.status.clone(), reading.usage.clone()))
    }
}
