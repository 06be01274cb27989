//! Finds the pane that a process is in.

use super::{
    outside::{ProcessInfo, System},
    pane::Pane,
};

/// An editor that was started from tmux hands that pane's variables to its own terminals and extensions.
/// Those are not below tmux's server.
pub(crate) fn may_be_in(system: &dyn System, entry: ProcessInfo, pane: &Pane) -> bool {
    match pane.server_pid().filter(|server| system.look(*server).is_some()) {
        Some(server) => system.ancestors(entry.pid).any(|above| above.pid == server),
        None => true,
    }
}

/// Returns the pane that a living process is in, by its own variables.
pub(crate) fn pane_of(system: &dyn System, entry: ProcessInfo) -> Option<Pane> {
    Pane::from_env(|name| system.variable(entry.pid, name)).filter(|pane| may_be_in(system, entry, pane))
}
