//! Looks at a host's child processes, where only those show that a command was allowed or that a hook still runs.

use jiff::Timestamp;

use crate::agents::{
    rules::Probe,
    sessions::Session,
    system::{ProcessInfo, System},
};

/// Notes the commands that run for a session which has a request open. Codex and Gemini CLI tell of a Yes in no other way.
pub(super) fn note_commands(
    system: &dyn System,
    session: &Session,
    probe: &mut Probe,
    is_for_session: impl Fn(&ProcessInfo, &ProcessInfo) -> bool,
) {
    if session.has_requests() {
        *probe = std::mem::take(probe).with_commands(children(system, session, is_for_session));
    }
}

/// Notes the hooks of the person's own that still run as a turn closes. `is_a_hook` is given the host and a child.
pub(super) fn note_hooks(
    system: &dyn System,
    session: &Session,
    probe: &mut Probe,
    now: Timestamp,
    is_a_hook: impl Fn(&ProcessInfo, &ProcessInfo) -> bool,
) {
    if session.turn.may_be_closing(now) {
        let starts = children(system, session, is_a_hook).into_iter().map(|(started, _)| started).collect();
        *probe = std::mem::take(probe).with_hooks_started(starts);
    }
}

/// Copilot CLI and Gemini CLI run hooks in their own terminal, and the model's commands in another or in none.
pub(super) fn shares_terminal(host: &ProcessInfo, child: &ProcessInfo) -> bool {
    child.terminal == host.terminal
}

/// The start and the command line of each `wanted` child of the session's host, leaving out mow's own hooks.
fn children(
    system: &dyn System,
    session: &Session,
    wanted: impl Fn(&ProcessInfo, &ProcessInfo) -> bool,
) -> Vec<(Timestamp, String)> {
    let Some(host) = session.client.runner().and_then(|it| system.find(it)) else { return Vec::new() };
    let describe = |child: ProcessInfo| Some((system.started_at(child)?, system.arguments(child.pid).join(" ")));
    let own_hook = format!("hook --host {}", session.host());
    let children = system.children(host.pid).into_iter().filter(|child| wanted(&host, child));
    children.filter_map(describe).filter(|(_, line)| !line.contains(&own_hook)).collect()
}
