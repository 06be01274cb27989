//! Looks at one session's process, children and transcript.

use jiff::Timestamp;

use super::{
    attribution::{answers_to_subagents, beside_own_stops},
    transcript::{TranscriptCache, living_subagents, read_activity, read_context},
};
use crate::{
    hosts::HookMark,
    reports::{ShownState, Status},
    rules::Probe,
    sessions::Session,
    system::{Liveness, ProcessInfo, System, Viewer},
};

/// All that can be seen of `session` now. `status` is what its status file says.
pub(crate) fn probe_session(
    system: &'static dyn System,
    session: &Session,
    status: Option<&Status>,
    transcript: &TranscriptCache,
    now: Timestamp,
) -> Probe {
    let mut probe = probe_processes(system, session).with_status(status.cloned());
    let Some(other_sources) = session.host().adapter().map(|adapter| &adapter.other_sources) else { return probe };
    // A status file tells of the end of a turn, so beside one the transcript adds something only while the turn runs.
    // A lead's status file stays busy for as long as it has a team.
    let is_all_in_the_status = status.is_some() && session.turn.finished().is_some() && session.team.is_none();
    let may_tell_state = other_sources.transcript.is_some() && session.transcript().is_some() && !is_all_in_the_status;
    if let Some(path) = session.client.transcript().filter(|_| may_tell_state || other_sources.usage.is_some())
        && let Some((status, usage)) = transcript.read(system, session, path)
    {
        let status = status.filter(|_| may_tell_state).and_then(|it| beside_own_stops(other_sources, it, session));
        probe = probe.with_status(status).with_usage(usage);
    }
    if probe
        .transcript
        .as_ref()
        .is_none_or(|status| status.at < session.times.worked || status.seen == ShownState::Answered)
    {
        probe = probe.with_status(read_activity(system, session));
    }
    probe.subagent_answers = answers_to_subagents(system, session);
    // The end of each turn stores the context use, but a host may write the size of its context only after the first.
    if session.spending.context().is_none() && session.turn.finished().is_some() && probe.usage.context.is_none() {
        probe.usage.context = session.client.transcript().and_then(|path| read_context(system, session, path));
    }
    probe.subagents_work = living_subagents(system, session).map(|living| !living.is_empty());
    if other_sources.yes_by_children && session.has_requests() {
        let is_for_session = |child: &ProcessInfo| {
            let thread = other_sources.session_variable.and_then(|name| system.variable(child.pid, name));
            thread.is_none_or(|thread| session.has_thread(&thread))
        };
        probe = probe.with_commands(children(system, session, |_, child| is_for_session(child)));
    }
    if let Some((title, pane)) = other_sources.title.as_ref().zip(session.client.pane())
        && probe.alive == Some(true)
        && session.requests.running.iter().any(|running| running.call.tool.starts_with(title.tools))
    {
        probe.title = system.pane_title(pane).and_then(|text| (title.read)(&text));
    }
    if status.is_some_and(|status| status.seen == ShownState::InOwnDialog) {
        probe.typed = session.process().and_then(|process| system.last_input(system.find(process)?.pid));
    }
    if let Some(mark) = other_sources.hooks_by_children.filter(|_| session.turn.may_be_closing(now)) {
        let hooks = children(system, session, |host, child| match mark {
            HookMark::HostsTerminal => child.terminal == host.terminal,
            HookMark::Variable(name) => system.variable(child.pid, name).is_some(),
        });
        probe = probe.with_hooks_started(hooks.into_iter().map(|(started, _)| started).collect());
    }
    probe
}

/// Whether the session lives, and whether it still has its viewer.
pub(super) fn probe_processes(system: &'static dyn System, session: &Session) -> Probe {
    let client = &session.client;
    let liveness = session.process().map_or(Liveness::Unknown, |it| system.liveness(it));
    let (is_in_a_daemon, is_dead) = (client.viewer().is_some(), liveness == Liveness::Dead);
    // A viewer at rest reconnects to a new daemon, so the old one's death matters only to its work.
    let has_lost_daemon = is_in_a_daemon
        && (is_dead || !session.has_stopped())
        && client.server().is_some_and(|daemon| system.is_dead(daemon));
    if has_lost_daemon {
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

/// The start and the command line of each `wanted` child of the session's host, leaving out mow's own hooks.
fn children(
    system: &'static dyn System,
    session: &Session,
    wanted: impl Fn(&ProcessInfo, &ProcessInfo) -> bool,
) -> Vec<(Timestamp, String)> {
    let Some(host) = session.client.runner().and_then(|it| system.find(it)) else { return Vec::new() };
    let describe = |child: ProcessInfo| Some((system.started_at(child)?, system.arguments(child.pid).join(" ")));
    let own_hook = format!("hook --host {}", session.host());
    let children = system.children(host.pid).into_iter().filter(|child| wanted(&host, child));
    children.filter_map(describe).filter(|(_, line)| !line.contains(&own_hook)).collect()
}
