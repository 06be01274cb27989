//! Reads the end of a session's transcript, for what its hooks leave out.

use std::{
    borrow::Cow,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use jiff::Timestamp;

use crate::{
    Percent,
    hosts::ReplyReader,
    reports::{Status, Subagent, Usage},
    sessions::{Session, TurnState},
    system::{Role, System},
    time,
};

/// How much of a transcript's end is read.
const TRANSCRIPT_BYTES: u64 = 64 * 1024;
const CONTEXT_BYTES: u64 = 256 * 1024;
const MOST_TRANSCRIPT_BYTES: u64 = 4 * 1024 * 1024;

/// A host notes within this time that a session has begun to work.
const ACTIVITY_LAG: Duration = Duration::from_secs(4);

pub(super) fn read_tail(system: &'static dyn System, path: &str) -> Option<String> {
    system.read_end(Path::new(path), TRANSCRIPT_BYTES)
}

/// What a session's transcript tells that its hooks do not.
pub(super) fn read_transcript(system: &'static dyn System, session: &Session) -> Option<Status> {
    let path = session.transcript()?;
    witness(system, session, path, &read_tail(system, path)?)
}

/// What a transcript that ends with `tail` says of the session. Much may have been written since the line that tells,
/// as by a compaction, so the search goes back as far as the session's last work.
fn witness(system: &'static dyn System, session: &Session, path: &str, tail: &str) -> Option<Status> {
    session.host().adapter()?.other_sources.transcript?;
    let (mut text, mut window) = (Cow::Borrowed(tail), TRANSCRIPT_BYTES);
    loop {
        let status = session.host().witness(&text);
        // A cut in the middle of a character may change the length a little.
        let is_whole = (text.len() as u64) < window / 2;
        let may_hold_more =
            !is_whole && window < MOST_TRANSCRIPT_BYTES && first_time(&text).is_none_or(|at| at > session.times.worked);
        if status.is_some() || !may_hold_more || session.turn.finished().is_some() {
            return status;
        }
        window *= 4;
        text = system.read_end(Path::new(path), window)?.into();
    }
}

/// Every host's transcript gives its times under the same key.
fn first_time(text: &str) -> Option<Timestamp> {
    time::parse(text.split_once(r#""timestamp":""#)?.1.split_once('"')?.0)
}

/// What the transcript told before it began a turn that no hook has told of yet.
pub(super) fn read_turn_before(system: &'static dyn System, session: &Session) -> Option<Status> {
    let mark = session.host().adapter()?.other_sources.turn_start?;
    let tail = read_tail(system, session.transcript()?)?;
    session.host().witness(&tail[..tail[..tail.rfind(mark)?].rfind('\n')?])
}

/// The session's subagents whose end its transcript does not show, if that tells of such ends.
pub(super) fn living_subagents(system: &'static dyn System, session: &Session) -> Option<Vec<Subagent>> {
    let end =
        session.host().adapter()?.other_sources.subagent_end.as_ref().filter(|_| session.subagents.are_at_work())?;
    let path = Path::new(session.client.transcript()?);
    let has_ended = |subagent: &Subagent| {
        system.last_line_with(path, &(end.mark)(&subagent.id)).is_some_and(|line| (end.is_end)(&line))
    };
    Some(session.subagents.listed.iter().filter(|subagent| !has_ended(subagent)).cloned().collect())
}

/// When the host last saw the session at rest, if by its hooks it only waits for the model.
pub(super) fn read_activity(system: &'static dyn System, session: &Session) -> Option<Status> {
    let awaits_the_model =
        session.turn.is(TurnState::Working) && session.requests.running.is_empty() && !session.has_requests();
    let file = session.host().adapter()?.other_sources.activity_file.as_ref().filter(|_| awaits_the_model)?;
    let path = Path::new(session.client.transcript()?).parent()?.join(file.path);
    let status = (file.read)(&system.read_end(&path, TRANSCRIPT_BYTES)?, session.identity.native_id())?;
    if status.at > session.times.worked {
        return Some(status);
    }
    // The file never shows a turn that was stopped before its next refresh.
    let refreshed = time::after(session.times.worked, ACTIVITY_LAG);
    (session.client.role() == Role::Interactive && system.now() >= refreshed)
        .then_some(Status { at: refreshed, ..status })
}

/// The context use of a session with this transcript, where other files tell of it.
pub(super) fn read_context(system: &'static dyn System, session: &Session, transcript: &str) -> Option<Percent> {
    let files = session.host().adapter()?.other_sources.context.as_ref()?;
    let read = |path| system.read_end(&Path::new(transcript).parent()?.join(path), CONTEXT_BYTES);
    let size = read(files.paths[1])?;
    (files.read)([&read(files.paths[0])?, &size], session.identity.native_id())
}

/// The reply that a transcript has from `after` on. It looks this many times, with a short pause between.
pub(super) fn read_reply(
    system: &'static dyn System,
    path: &str,
    read: ReplyReader,
    after: Timestamp,
    tries: u32,
) -> Option<String> {
    const PAUSE: Duration = Duration::from_millis(20);
    for attempt in 0..tries {
        if attempt > 0 {
            system.sleep(PAUSE);
        }
        let last = read_tail(system, path).and_then(|tail| read(&tail));
        if let Some((_, reply)) = last.filter(|(at, _)| *at >= after) {
            return Some(reply);
        }
    }
    None
}

/// When a session's transcript last grew, which is a sign of life.
pub(super) fn transcript_time(system: &'static dyn System, session: &Session) -> Option<Timestamp> {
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
    pub(super) fn read(
        &self,
        system: &'static dyn System,
        session: &Session,
        path: &str,
    ) -> Option<(Option<Status>, Usage)> {
        let size_and_time = system.size_and_time(Path::new(path))?;
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|reading| reading.size_and_time != size_and_time);
        let reading = last.get_or_insert_with(|| {
            let tail = read_tail(system, path).unwrap_or_default();
            let usage =
                session.host().adapter().and_then(|adapter| adapter.other_sources.usage).map(|read| read(&tail));
            Reading { size_and_time, status: witness(system, session, path, &tail), usage: usage.unwrap_or_default() }
        });
        Some((reading.status.clone(), reading.usage.clone()))
    }
}
