//! Finds which agent a report is of, where a host's hooks do not tell a subagent from its session.

use std::{path::Path, time::Duration};

use jiff::Timestamp;

use super::{store::Store, transcript::read_tail};
use crate::{
    hosts::OtherSources,
    reports::{Ask, Call, Report, ShownState, Signal, Status},
    sessions::Session,
    system::System,
    time,
};

/// A host writes its transcript a moment after it has run a hook.
const TRIES: u32 = 6;
const PAUSE: Duration = Duration::from_millis(20);

/// Such a host does not wait for the hook of a turn's start, so a quick turn may have ended this long before it.
const START_LAG: Duration = Duration::from_secs(1);

/// Gives a subagent's report to the session that started it. It is `None` if no session knows that subagent any more.
pub(super) fn with_parent_session(store: &impl Store, report: Report) -> Option<Report> {
    let has_own_ids = report.host().adapter().is_some_and(|it| it.other_sources.subagent_transcript.is_some());
    let Some(subagent) = report.subagent.as_ref().filter(|it| has_own_ids && it.id == report.host_id()) else {
        return Some(report);
    };
    let of_host: Vec<_> = store.all().into_iter().filter(|session| session.host() == report.host()).collect();
    let lists_it = |session: &&Session| session.subagents.listed.iter().any(|listed| listed.id == subagent.id);
    // Its first hook may overtake the one that tells of its start.
    let in_its_process =
        || of_host.iter().filter(|it| it.process() == report.process()).max_by_key(|it| it.times.worked);
    let parent = of_host.iter().find(lists_it).or_else(in_its_process)?;
    Some(report.of_session(parent.identity.native_id()))
}

/// A request that names neither its call nor its agent is about the call that has started last.
pub(super) fn with_latest_call(sources: &OtherSources, mut report: Report, session: &Session) -> Report {
    let latest = session.requests.running.iter().rfind(|running| !running.was_asked);
    if let (Signal::Asked(ask), Some(running)) = (&mut report.signal, latest)
        && sources.subagent_transcript.is_some()
        && ask.call == Call::default()
    {
        let call = running.call.clone();
        *ask = if ask.is_permission() { Ask::permission(call) } else { Ask { call, ..ask.clone() } };
        report.subagent.clone_from(&running.by);
    }
    report
}

/// Takes the news out of the end of a turn that was only a subagent's. Should that be wrong, the transcript still shows the end.
pub(super) fn with_own_stop_only(
    system: &'static dyn System,
    sources: &OtherSources,
    report: Report,
    session: &Session,
) -> Report {
    let ends_a_turn = matches!(report.signal, Signal::TurnEnded(..) | Signal::Failed(_));
    let Some((read, path)) = sources.own_stop.zip(report.transcript.as_deref()).filter(|_| ends_a_turn) else {
        return report;
    };
    let is_own = (0..TRIES).any(|attempt| {
        if attempt > 0 {
            system.sleep(PAUSE);
        }
        read_tail(system, path)
            .is_none_or(|tail| read(&tail).is_some_and(|at| time::after(at, START_LAG) >= session.times.attended))
    });
    if is_own && !session.has_stopped() { report } else { Report { signal: Signal::FactsOnly, ..report } }
}

/// What a transcript that tells of every turn's end adds to the hooks.
pub(super) fn beside_own_stops(sources: &OtherSources, status: Status, session: &Session) -> Option<Status> {
    if sources.own_stop.is_none() {
        return Some(status);
    }
    // The hook of the next turn may come before the transcript has begun that turn.
    let was_told = session.outcomes.passed().last().is_some_and(|outcome| outcome.since >= status.at);
    let is_of_this_turn = !was_told && time::after(status.at, START_LAG) >= session.times.worked;
    (is_of_this_turn && !session.has_stopped()).then(|| Status { at: status.at.max(session.times.worked), ..status })
}

/// When the person last answered each subagent that asks, where only that one's own transcript tells.
pub(super) fn answers_to_subagents(system: &'static dyn System, session: &Session) -> Vec<(String, Timestamp)> {
    let answer = |id: &str| {
        let locate = session.host().adapter()?.other_sources.subagent_transcript?;
        let path = locate(Path::new(session.client.transcript()?), id).filter(|_| !id.contains(['/', '\\']))?;
        let status = session.host().witness(&read_tail(system, path.to_str()?)?)?;
        (status.seen == ShownState::Answered).then(|| (id.to_owned(), status.at))
    };
    session.requests.open.iter().filter_map(|open| answer(&open.by.as_ref()?.id)).collect()
}
