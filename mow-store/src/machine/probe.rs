//! Looks at one session's process, children and transcript.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use mow_core::{
    Timestamp,
    fleet::{Probe, Session, Status, internal::Usage},
    hosts::internal::{HookMark, ReplyReader},
};

use super::process::{self, Entry, Liveness};
use crate::file;

/// How much of a transcript's end is read.
const TRANSCRIPT_BYTES: u64 = 64 * 1024;

/// What a session's transcript tells that its hooks do not.
pub(super) fn read_transcript(session: &Session) -> Option<Status> {
    session.host().witness(&file::read_end(Path::new(session.transcript()?), TRANSCRIPT_BYTES)?)
}

/// The reply that a transcript has from `after` on. A host may write that a moment after it has run its hook.
pub(super) fn read_reply(path: &Path, read: ReplyReader, after: Option<Timestamp>) -> Option<String> {
    const STEP: std::time::Duration = std::time::Duration::from_millis(20);
    (0..20).find_map(|attempt| {
        std::thread::sleep(STEP * attempt.min(1));
        let (at, reply) = read(&file::read_end(path, TRANSCRIPT_BYTES)?)?;
        (Some(at) >= after).then_some(reply)
    })
}

/// When a session's transcript last grew, which is a sign of life.
pub(super) fn transcript_time(session: &Session) -> Option<Timestamp> {
    file::modified(Path::new(session.transcript_path()?))
}

/// What a transcript said, kept for as long as the file stays the same.
#[derive(Clone, Debug, Default)]
pub(super) struct TranscriptCache(Arc<Mutex<Option<Reading>>>);

#[derive(Debug)]
struct Reading {
    size_and_time: (u64, Option<SystemTime>),
    status: Option<Status>,
    usage: Usage,
}

impl TranscriptCache {
    fn read(&self, session: &Session, path: &str) -> Option<(Option<Status>, Usage)> {
        let metadata = Path::new(path).metadata().ok()?;
        let size_and_time = (metadata.len(), metadata.modified().ok());
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|reading| reading.size_and_time != size_and_time);
        let reading = last.get_or_insert_with(|| {
            let tail = file::read_end(Path::new(path), TRANSCRIPT_BYTES).unwrap_or_default();
            let usage = session.host().adapter().and_then(|adapter| adapter.witnesses.usage).map(|read| read(&tail));
            Reading { size_and_time, status: session.host().witness(&tail), usage: usage.unwrap_or_default() }
        });
        Some((reading.status.clone(), reading.usage.clone()))
    }
}

/// All that can be seen of `session` now. `status` is what its status file says.
pub(super) fn probe(session: &Session, status: Option<&Status>, transcript: &TranscriptCache, now: Timestamp) -> Probe {
    let liveness = session.process().map_or(Liveness::Unknown, process::liveness);
    let mut probe = Probe::new()
        .with_alive(liveness.is_alive(session.has_shared_process()))
        .with_suspended(liveness == Liveness::Stopped && session.runner() == session.process())
        .with_status(status.cloned());
    let Some(witnesses) = session.host().adapter().map(|adapter| &adapter.witnesses) else { return probe };
    // A status file tells of the end of a turn, so beside one the transcript adds something only while the turn runs.
    let may_tell_state = session.transcript().is_some() && (status.is_none() || session.finished().is_none());
    if let Some(path) = session.transcript_path().filter(|_| may_tell_state || witnesses.usage.is_some())
        && let Some((status, usage)) = transcript.read(session, path)
    {
        probe = probe.with_status(status.filter(|_| may_tell_state)).with_usage(usage);
    }
    if witnesses.yes_by_children && session.has_requests() {
        let is_for_session = |child: &Entry| {
            let thread = witnesses.session_variable.and_then(|name| process::variable(child.pid, name));
            thread.is_none_or(|thread| session.has_thread(&thread))
        };
        probe = probe.with_commands(children(session, |_, child| is_for_session(child)));
    }
    if let Some(mark) = witnesses.hooks_by_children.filter(|_| session.may_be_closing(now)) {
        let hooks = children(session, |host, child| match mark {
            HookMark::HostsTerminal => child.terminal == host.terminal,
            HookMark::Variable(name) => process::variable(child.pid, name).is_some(),
        });
        probe = probe.with_hooks_started(hooks.into_iter().map(|(started, _)| started).collect());
    }
    probe
}

/// The start and the command line of each `wanted` child of the session's host, leaving out mow's own hooks.
fn children(session: &Session, wanted: impl Fn(&Entry, &Entry) -> bool) -> Vec<(Timestamp, String)> {
    let Some(host) = session.runner().and_then(process::find) else { return Vec::new() };
    let describe = |child: Entry| Some((process::started_at(child)?, process::arguments(child.pid).join(" ")));
    let own_hook = format!("hook --host {}", session.host());
    let children = process::children(host.pid).into_iter().filter(|child| wanted(&host, child));
    children.filter_map(describe).filter(|(_, line)| !line.contains(&own_hook)).collect()
}
