//! Looks at one session's process, children and transcript.

use jiff::Timestamp;

use super::transcript::TranscriptCache;
use crate::agents::{
    reports::{ShownState, Status},
    rules::Probe,
    sessions::Session,
    system::{Liveness, System, Viewer},
};

/// All that can be seen of `session` now. `status` is what its status file says.
pub(crate) fn probe_session(
    system: &dyn System,
    session: &Session,
    status: Option<&Status>,
    transcript: &TranscriptCache,
    now: Timestamp,
) -> Probe {
    let mut probe = probe_processes(system, session).with_status(status.cloned());
    let Some(adapter) = session.host().adapter() else { return probe };
    let reader = adapter.transcript();
    // A status file tells of the end of a turn, so beside one the transcript adds something only while the turn runs.
    // A lead's status file stays busy for as long as it has a team.
    let is_all_in_the_status = status.is_some() && session.turn.finished().is_some() && session.team.is_none();
    let may_tell_state = reader.is_some() && session.transcript().is_some() && !is_all_in_the_status;
    let tells_usage = reader.is_some_and(|reader| reader.read_usage.is_some());
    if let Some(path) = session.client.transcript().filter(|_| may_tell_state || tells_usage)
        && let Some((status, usage)) = transcript.read(system, session, path)
    {
        let status = status.filter(|_| may_tell_state).and_then(|status| adapter.news_in(status, session));
        probe = probe.with_status(status).with_usage(usage);
    }
    if !probe.transcript.as_ref().is_some_and(|status| shows_this_turn(status, session)) {
        probe = probe.with_status(adapter.read_activity(system, session));
    }
    // The end of each turn stores the context use, but the file with the context's size may be written only after the first.
    if session.spending.context().is_none() && session.turn.finished().is_some() && probe.usage.context.is_none() {
        probe.usage.context = session.client.transcript().and_then(|path| adapter.read_context(system, session, path));
    }
    // If no hook has told of the turn's end, none has told of the subagents that outlive it.
    let has_unreported_end = matches!(probe.transcript, Some(Status { seen: ShownState::Finished(_), .. }));
    if let Some(path) = session.client.transcript().filter(|_| session.subagents.are_at_work() || has_unreported_end)
        && let Some(shown) = adapter.read_subagents(system, session, path)
    {
        probe.subagents_work = Some(!shown.living.is_empty());
        probe.last_subagent_end = shown.last_end;
    }
    if status.is_some_and(|status| status.seen == ShownState::InOwnDialog) {
        probe.typed = session.process().and_then(|process| system.last_input(system.find(process)?.pid));
    }
    adapter.probe(system, session, &mut probe, now);
    probe
}

/// Returns whether a transcript's `status` tells how the latest turn of `session` stands.
pub(super) fn shows_this_turn(status: &Status, session: &Session) -> bool {
    status.at >= session.times.worked && status.seen != ShownState::Answered
}

/// Returns whether the session lives, and whether it still has its viewer.
pub(super) fn probe_processes(system: &dyn System, session: &Session) -> Probe {
    let client = &session.client;
    let liveness = session.process().map_or(Liveness::Unknown, |it| system.liveness(it));
    let (is_in_a_daemon, is_dead) = (client.viewer().is_some(), liveness == Liveness::Dead);
    // A viewer at rest reconnects to a new daemon, so the old one's death matters only to its work.
    let has_lost_daemon = is_in_a_daemon
        && (is_dead || !session.has_stopped())
        && client.server().is_some_and(|daemon| system.is_dead(daemon));
    if has_lost_daemon || (is_in_a_daemon && is_dead && session.ends_with_its_viewer()) {
        Probe::new().with_alive(Some(false))
    } else if is_in_a_daemon && is_dead {
        Probe::new().with_viewer(Viewer::Detached)
    } else {
        Probe::new()
            .with_alive(liveness.is_alive(session.has_shared_process()))
            .with_suspended(liveness == Liveness::Stopped && client.runner() == session.process())
            .with_viewer(if client.is_detached() { Viewer::Detached } else { Viewer::AsReported })
    }
}

/// Returns when a command of the session's running calls last printed. The host's own terminal does not count, since its spinner never stops.
pub(super) fn last_output_of_commands(system: &dyn System, session: &Session) -> Option<Timestamp> {
    const MOST_PROCESSES: usize = 64;
    let host = system.find(session.client.runner().filter(|_| !session.requests.running.is_empty())?)?;
    let mut commands = system.children(host.pid);
    // A server that was started in an earlier turn says nothing of this one.
    commands.retain(|child| system.started_at(*child).is_some_and(|started| started >= session.times.attended));
    let mut next = 0;
    while let Some(parent) = commands.get(next).filter(|_| commands.len() < MOST_PROCESSES) {
        commands.extend(system.children(parent.pid));
        next += 1;
    }
    let hosts_terminal = system.terminal(host.pid);
    commands.retain(|command| hosts_terminal.is_none() || system.terminal(command.pid) != hosts_terminal);
    commands.iter().filter_map(|command| system.last_output(command.pid)).max()
}
