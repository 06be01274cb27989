//! Which sessions are over, and what each left undone.

use std::collections::HashSet;

use jiff::Timestamp;

use super::{observed::Observed, probing::probe_session, transcript::TranscriptCache};
use crate::agents::{
    list::{EndedAgent, EndedAgents, Fleet, LeftOver},
    reports::{Ending, Host, Reason, Report, Signal},
    sessions::{Circumstance, Session},
    system::System,
};

/// Returns the entry for a session that `report` has just ended. It `was_unread` before.
pub(super) fn reported_end(session: &Session, report: &Report, was_unread: bool, now: Timestamp) -> Option<EndedAgent> {
    let was_quit = report.signal == Signal::Closed || report.found.ending != Ending::Unattended;
    let left_over = if session.turn.was(Circumstance::Closed) {
        LeftOver::OpenTurn
    } else if was_unread && !was_quit {
        LeftOver::UnreadTurn
    } else {
        LeftOver::Nothing
    };
    EndedAgent::new(session, now, left_over)
}

/// Returns the entry for a session that is over, unless a hook has told of its end. A death and a restart of the machine send none.
pub fn unreported_end(system: &dyn System, session: &Session, now: Timestamp) -> Option<EndedAgent> {
    let reported = session.last_report().filter(|_| !session.is_over() && !session.is_found_by_process())?;
    let probe = probe_session(system, session, None, &TranscriptCache::default(), now).with_alive(Some(false));
    let left_over = match session.resolve(&probe, None, reported) {
        Some(agent) if agent.reason() == Some(Reason::Died) => LeftOver::OpenTurn,
        _ if session.has_unread_turn() => LeftOver::UnreadTurn,
        _ => LeftOver::Nothing,
    };
    EndedAgent::new(session, reported, left_over)
}

/// Returns the `recorded` ends, and those of the `sessions` that no longer run by `fleet`. One that runs again is left out.
pub fn ended_agents(
    system: &dyn System,
    mut recorded: Vec<EndedAgent>,
    sessions: &[Observed],
    fleet: &Fleet,
) -> EndedAgents {
    let running: HashSet<_> =
        fleet.agents().iter().filter(|agent| agent.is_running()).map(|agent| agent.id()).collect();
    let mut native_ids = HashSet::new();
    for session in sessions.iter().map(Observed::session) {
        if running.contains(session.id().as_str()) {
            native_ids.insert(session.identity.native_id().to_owned());
        } else {
            recorded.extend(unreported_end(system, session, fleet.now()));
        }
    }
    // Codex tells of a resumed session only with its next prompt. Until then, a client with no session names it.
    let with_sessions = fleet.agents().iter().filter_map(|agent| system.find(agent.process()?));
    // A launcher has the same arguments as its client.
    let with_sessions: HashSet<_> = with_sessions.flat_map(|client| [client.pid, client.parent]).collect();
    for process in
        system.all_named(&|_| true).into_iter().filter(|it| it.terminal.is_some() && !with_sessions.contains(&it.pid))
    {
        let command_line = system.arguments(process.pid);
        native_ids.extend(
            Host::HOOKABLE.iter().find_map(|host| host.arguments_of(&command_line)).unwrap_or_default().iter().cloned(),
        );
    }
    recorded.retain(|end| end.id().split_once(':').is_some_and(|(_, id)| !native_ids.contains(id)));
    EndedAgents::new(recorded, fleet.now())
}
