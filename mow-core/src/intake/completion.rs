//! Adds to a report what its hook left out and the host's files tell. A routine report needs none of it.

use std::path::Path;

use super::{
    attribution::{beside_own_stops, with_latest_call, with_own_stop_only},
    keeping::with_overwritten_text,
    store::Store,
    teams::{with_assignment, with_teammates_call},
    transcript::{living_subagents, read_activity, read_context, read_reply, read_tail, read_transcript},
};
use crate::{
    hosts::{OtherSources, Processes},
    reports::{Background, Ending, Report, ShownState, Signal},
    sessions::Session,
    system::{System, TYPING_LAG},
    time,
};

pub(super) fn complete(
    system: &'static dyn System,
    store: &impl Store,
    mut report: Report,
    session: &Session,
) -> Report {
    if let Some(cwd) = report.cwd().filter(|_| session.identity.takes_place_of(&report) && report.place().is_none()) {
        let place = system.place(Path::new(cwd));
        report = report.with_place(place);
    }
    let Some(adapter) = report.host().adapter() else { return report };
    report = with_overwritten_text(system, report, session);
    report = with_teammates_call(store, report, session);
    report = with_assignment(system, report, session);
    let sources = &adapter.other_sources;
    if let Some(path) = unnamed_transcript(system, store, sources, session) {
        report.transcript = Some(path);
    }
    report = with_latest_call(sources, report, session);
    report = with_own_stop_only(system, sources, report, session);
    if is_for_an_approver(system, sources, &report) {
        report = report.for_approver();
    }
    if matches!(report.signal, Signal::TurnEnded(..)) && report.subagent.is_none() {
        report = with_end_of_turn(system, sources, report, session);
    }
    if report.may_follow_a_failure() {
        let shown = read_transcript(system, session).and_then(|status| beside_own_stops(sources, status, session));
        let status = shown.or_else(|| read_activity(system, session));
        // The person may have stopped the turn and spared its subagents, so that the session is not at rest.
        let has_subagents = || living_subagents(system, session).is_some_and(|living| !living.is_empty());
        report.last_status = status.filter(|status| status.seen != ShownState::Idle || !has_subagents());
    }
    if report.signal == Signal::Ended {
        report.ending = ending(system, &adapter.process, session);
    }
    report
}

/// A side chat has a session id of its own, but is shown by the client of the session that it was opened from.
pub(super) fn with_main_session(system: &'static dyn System, store: &impl Store, report: Report) -> Report {
    let read = report.host().adapter().and_then(|adapter| adapter.other_sources.side_chat_of);
    let Some((read, path)) = read.filter(|_| !store.has(&report.id())).zip(report.transcript.as_deref()) else {
        return report;
    };
    match system.first_line(Path::new(path)).and_then(|line| read(&line)) {
        Some(session) => report.of_side_chat(session),
        None => report,
    }
}

/// Most hosts give the same reason for a quit as for a closed terminal. Only after a quit is the terminal still there.
fn ending(system: &'static dyn System, processes: &Processes, session: &Session) -> Ending {
    let client = session.client.own_process().and_then(|process| system.find(process));
    let typed = client.filter(|client| system.has_terminal(*client)).and_then(|client| system.last_input(client.pid));
    if processes.tells_of_quitting || typed.is_none_or(|at| time::since(at, system.now()) >= TYPING_LAG) {
        Ending::Unattended
    } else if processes.outlives_its_session {
        Ending::QuitOrCleared
    } else {
        Ending::Quit
    }
}

/// The transcript of a host whose hooks do not name it.
fn unnamed_transcript(
    system: &'static dyn System,
    store: &impl Store,
    sources: &OtherSources,
    session: &Session,
) -> Option<String> {
    let id = session.identity.native_id();
    if (sources.transcript_place.is_none() && sources.transcript_index.is_none()) || id.contains(['/', '\\']) {
        return None;
    }
    if let Some(known) = session.client.transcript() {
        return Some(known.to_owned());
    }
    let folder = store.settings_folder(session.host())?;
    match &sources.transcript_index {
        Some(index) => (index.read)(&system.last_line_with(&folder.join(index.file), id)?),
        None => Some(folder.join(sources.transcript_place?(id)).to_str()?.to_owned()),
    }
}

fn is_for_an_approver(system: &'static dyn System, sources: &OtherSources, report: &Report) -> bool {
    let Some((approver, transcript)) = sources.approver.as_ref().zip(report.transcript_of_permission()) else {
        return false;
    };
    system.last_line_with(Path::new(transcript), approver.mark).is_some_and(|line| (approver.decides)(&line))
}

/// Adds the turn's reply, the subagents that outlive it, and any dialog that it ends in.
/// The usage limits are stored too, since a later turn may not tell of each again.
fn with_end_of_turn(
    system: &'static dyn System,
    sources: &OtherSources,
    mut report: Report,
    session: &Session,
) -> Report {
    let Some(path) = report.transcript.clone() else { return report };
    if let Some(subagents) = living_subagents(system, session)
        && let Signal::TurnEnded(_, background) = &mut report.signal
    {
        *background = Some(Background { subagents, ..Background::default() });
    }
    if let Some(read) = sources.reply {
        // A host may write the reply a moment after it has run its hook. That is worth a wait only if the hook has none.
        let tries = if report.lacks_reply() { 20 } else { 1 };
        // Where the transcript has just shown this stop, its last reply is this turn's.
        let after = if sources.own_stop.is_some() { jiff::Timestamp::MIN } else { session.times.worked };
        if let Some(reply) = read_reply(system, &path, read, after, tries) {
            report = report.with_reply(&reply);
        }
    }
    if let Some(context) = read_context(system, session, &path) {
        report = report.with_usage(Some(context), None);
    }
    if let Some(read_usage) = sources.usage {
        let tail = read_tail(system, &path).unwrap_or_default();
        if let Some((ask, description)) = sources.closing_request.and_then(|read| read(&tail)) {
            report.closing_request = Some(ask);
            report = description.into_iter().fold(report, Report::with_description);
        }
        let usage = read_usage(&tail);
        // A goal becomes the task, which then lasts when the transcript has grown past it.
        report.prompt = usage.goal;
        report = report.with_limits(usage.limits);
    }
    report
}
