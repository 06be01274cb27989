//! Adds to a report what its hook left out and the host's files tell. A routine report needs none of it.

use std::path::Path;

use super::{keeping::with_overwritten_text, transcript::read_transcript};
use crate::{
    agents::{
        hosts::{Adapter, Outside, Processes},
        reports::{Background, Ending, Report, ShownState, Signal, Status},
        rules::Probe,
        sessions::Session,
        system::{System, TYPING_LAG},
    },
    time,
};

pub(super) fn complete(outside: Outside, mut report: Report, session: &Session) -> Report {
    let system = outside.system;
    if let Some(cwd) = report.cwd().filter(|_| session.identity.takes_place_of(&report) && report.place().is_none()) {
        let place = system.place(Path::new(cwd));
        report = report.with_place(place);
    }
    let Some(adapter) = report.host().adapter() else { return report };
    report = with_overwritten_text(system, report, session);
    if let Some(path) = adapter.find_transcript(outside, session) {
        report.hook.transcript = Some(path);
    }
    report = adapter.complete(outside, report, session);
    if matches!(report.signal, Signal::TurnEnded(..)) && report.hook.subagent.is_none() {
        report = with_end_of_turn(adapter, system, report, session);
    }
    if matches!(report.signal, Signal::TurnEnded(..) | Signal::Interrupted(_)) && session.has_requests() {
        // A command may outlive its turn, and then no hook tells that it was allowed.
        let mut probe = Probe::new();
        adapter.probe(system, session, &mut probe, system.now());
        let allowed = |open| session.requests.time_of_yes(open, &probe.commands).map(|at| (open.serial, at));
        report.found.allowed = session.requests.open.iter().filter_map(allowed).collect();
    }
    if report.may_follow_a_failure() {
        report.found.last_status = last_status(adapter, system, session);
    }
    if report.signal == Signal::Ended {
        report.found.ending = ending(system, adapter.process(), session);
    }
    report
}

/// Adds the subagents that outlive the turn, the context use, and whatever else the host's transcript tells.
fn with_end_of_turn(adapter: &dyn Adapter, system: &dyn System, mut report: Report, session: &Session) -> Report {
    let Some(transcript) = report.hook.transcript.clone() else { return report };
    if let Some(shown) = adapter.read_subagents(system, session, &transcript)
        && let Signal::TurnEnded(_, background) = &mut report.signal
    {
        *background = Some(Background { subagents: shown.living, ..Background::default() });
    }
    report = adapter.complete_turn(system, report, session, &transcript);
    match adapter.read_context(system, session, &transcript) {
        Some(context) => report.with_usage(Some(context), None),
        None => report,
    }
}

/// Returns how the turn before ended, as the host's files show it.
fn last_status(adapter: &dyn Adapter, system: &dyn System, session: &Session) -> Option<Status> {
    let in_transcript = read_transcript(system, session).and_then(|status| adapter.news_in(status, session));
    let status = in_transcript.or_else(|| adapter.read_activity(system, session))?;
    // The person may have stopped the turn and spared its subagents. Then the session is not at rest.
    let read_subagents = || adapter.read_subagents(system, session, session.client.transcript()?);
    let has_subagents = || read_subagents().is_some_and(|shown| !shown.living.is_empty());
    if status.seen == ShownState::Idle && has_subagents() { None } else { Some(status) }
}

/// Every host but Claude Code gives the same reason for a quit as for a closed terminal. Only after a quit is the terminal still there.
fn ending(system: &dyn System, processes: &Processes, session: &Session) -> Ending {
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
