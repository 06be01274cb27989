//! Which process and which pane an agent really has. None is better than a wrong one.

use std::path::Path;

use mow_core::fleet::{Host, Pane, Process, Report, Session};

use super::process::{self, Entry};

/// A hook is at most a shell or two below its host.
const HOOK_DEPTH: usize = 4;
/// The argument with which Codex runs as a daemon for all its sessions.
const DAEMON: &str = "app-server";

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// Whether a process is `host`, run by itself or by Node.
fn is_host(arguments: &[String], host: Host) -> bool {
    let mut names =
        arguments.iter().filter(|word| !word.starts_with('-')).take(2).filter_map(|word| Path::new(word).file_stem());
    names.any(|name| name == host.name())
}

/// Adds the process, the pane and the phase of the agent whose hook this process is.
pub(super) fn of_hook(report: Report) -> Report {
    let host = report.host();
    let report = report.with_phase(variable("MOW_PHASE").and_then(|phase| phase.parse().ok()));
    // Other hosts inherit this variable when Claude Code starts them.
    let told = if host == Host::Claude {
        variable("CLAUDE_PID").and_then(|pid| pid.parse().ok())
    } else {
        report.process().map(Process::pid)
    };
    let entry = match told {
        Some(pid) => process::look(pid),
        None if host == Host::Claude => None,
        None => process::ancestors(std::process::id())
            .take(HOOK_DEPTH)
            .find(|entry| is_host(&process::arguments(entry.pid), host)),
    };
    if host == Host::Codex {
        match entry {
            // The daemon's variables are those of whichever session started it.
            Some(entry) if is_daemon(entry) => return report.with_phase(None).with_shared_process(entry.process()),
            Some(_) => {}
            None => return report,
        }
    }
    let is_a_server = host != Host::Claude && entry.is_some_and(|entry| entry.has_terminal == Some(false));
    let pane = Pane::from_env(variable).filter(|pane| !is_a_server && entry.is_none_or(|entry| may_be_in(entry, pane)));
    report.with_process(entry.map(Entry::process).or(told.map(|pid| Process::new(pid, None)))).with_pane(pane)
}

fn is_daemon(entry: Entry) -> bool {
    process::arguments(entry.pid).iter().any(|word| word == DAEMON)
}

/// An editor that was started from tmux hands that pane's variables to its own terminals, which are not below the server.
fn may_be_in(entry: Entry, pane: &Pane) -> bool {
    let server =
        pane.server_pid().filter(|server| entry.has_terminal == Some(true) && process::look(*server).is_some());
    server.is_none_or(|server| process::ancestors(entry.pid).any(|above| above.pid == server))
}

/// The pane that a living process is in, by its own variables.
pub(super) fn pane_of(entry: Entry) -> Option<Pane> {
    Pane::from_env(|name| process::variable(entry.pid, name)).filter(|pane| may_be_in(entry, pane))
}

/// The terminal clients of a host whose sessions run in a daemon.
pub(super) fn clients(host: Host) -> Vec<Entry> {
    let named = process::all_named(host.name()).into_iter();
    named.filter(|entry| entry.has_terminal != Some(false) && !is_daemon(*entry)).collect()
}

/// What there is to note of the only one of `clients` that can be showing `session`.
pub(super) fn adopt(session: &Session, clients: &[Entry]) -> Option<Report> {
    let place = session.place()?;
    let is_here = |entry: &&Entry| {
        process::folder(entry.pid).is_some_and(|folder| crate::Project::find(&folder).place() == *place)
    };
    let mut fitting = clients
        .iter()
        .filter(is_here)
        .filter(|entry| process::started_at(**entry).is_some_and(|at| at <= session.opened()));
    let only = *fitting.next().filter(|_| fitting.next().is_none())?;
    let phase = process::variable(only.pid, "MOW_PHASE").and_then(|phase| phase.parse().ok());
    let note = Report::note(session.host(), session.host_id());
    Some(note.with_process(Some(only.process())).with_pane(pane_of(only)).with_phase(phase))
}
