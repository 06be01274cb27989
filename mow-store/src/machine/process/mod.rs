//! The process table.

#[cfg_attr(all(target_os = "linux", not(feature = "portable-processes")), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "portable-processes"), path = "portable.rs")]
mod system;
#[cfg(test)]
#[cfg(target_os = "linux")]
pub(super) mod testing;

use std::sync::LazyLock;

use mow_core::fleet::{Process, internal::Domain};
pub(super) use system::{all_named, arguments, children, folder, has_terminal, started_at, terminal, variable};

/// Where the ids in the process table are valid. It is `None` if the table is missing, or is another namespace's.
static OWN_DOMAIN: LazyLock<Option<Domain>> = LazyLock::new(system::own_domain);

/// A living process.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) pid: u32,
    pub(super) parent: u32,
    pub(super) started: u64,
    /// The device number of its controlling terminal.
    pub(super) terminal: Option<u64>,
    /// It is stopped, as by Ctrl-Z.
    pub(super) is_stopped: bool,
}

impl Entry {
    pub(super) fn process(self) -> Process {
        Process::new(self.pid, Some(self.started)).in_domain(*OWN_DOMAIN)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Liveness {
    Running,
    Stopped,
    Dead,
    /// Its id belongs to another machine or PID namespace, or the table hides it.
    Unknown,
}

impl Liveness {
    /// Whether a session lives, by its process. A process that `is_shared` outlives its sessions, so only its death tells.
    pub(super) fn is_alive(self, is_shared: bool) -> Option<bool> {
        match self {
            Self::Dead => Some(false),
            Self::Running | Self::Stopped if !is_shared => Some(true),
            _ => None,
        }
    }
}

/// The process with this id here. It is `None` for one that has ended, even if nobody has yet collected it.
pub(super) fn look(pid: u32) -> Option<Entry> {
    OWN_DOMAIN.and_then(|_| system::look(pid))
}

fn is_in_own_domain(process: Process) -> bool {
    OWN_DOMAIN.is_some_and(|domain| process.may_be_in(domain))
}

/// This very process, if it lives and can be looked up.
pub(super) fn find(process: Process) -> Option<Entry> {
    is_in_own_domain(process).then(|| look(process.pid()))?.filter(|entry| entry.process().may_be(process))
}

pub(super) fn liveness(process: Process) -> Liveness {
    if !is_in_own_domain(process) {
        return Liveness::Unknown;
    }
    match look(process.pid()) {
        Some(entry) if !entry.process().may_be(process) => Liveness::Dead,
        Some(entry) if entry.is_stopped => Liveness::Stopped,
        Some(_) => Liveness::Running,
        None if system::is_hidden(process.pid()) => Liveness::Unknown,
        None => Liveness::Dead,
    }
}

pub(super) fn is_dead(process: Process) -> bool {
    liveness(process) == Liveness::Dead
}

/// A process that a caller named, with its start time and its domain.
pub(super) fn identify(process: Process) -> Process {
    match find(process) {
        Some(entry) => entry.process(),
        None if is_in_own_domain(process) => process.in_domain(*OWN_DOMAIN),
        None => process,
    }
}

/// The processes above `pid`, the nearest first.
pub(super) fn ancestors(pid: u32) -> impl Iterator<Item = Entry> {
    std::iter::successors(look(pid), |entry| look(entry.parent)).skip(1).take(64)
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use rustix::process::{Pid, Signal, kill_process};

    use super::{testing::*, *};

    #[test]
    fn a_process_is_running_then_stopped_then_dead() {
        let tree = Tree::start(&["claude (a) b"]);
        let process = tree.entries[0].process();
        assert_eq!(liveness(process), Liveness::Running);
        kill_process(Pid::from_raw(process.pid() as i32).unwrap(), Signal::STOP).unwrap();
        wait_for(|| (liveness(process) == Liveness::Stopped).then_some(()));
        drop(tree);
        assert_eq!(liveness(process), Liveness::Dead);
    }

    #[test]
    fn a_reused_id_is_dead_and_one_from_another_namespace_is_unknown() {
        let own = look(std::process::id()).unwrap();
        assert_eq!(liveness(Process::new(own.pid, Some(own.started + 1))), Liveness::Dead);
        let foreign = own.process().in_domain(Domain::of_linux("", "pid:[1]"));
        assert_eq!((liveness(foreign), identify(foreign)), (Liveness::Unknown, foreign));
    }

    #[test]
    fn children_and_ancestors_are_found() {
        let tree = Tree::start(&["a", "b", "c"]);
        let pids: Vec<_> = tree.entries.iter().map(|entry| entry.pid).collect();
        assert_eq!(ancestors(pids[2]).take(2).map(|entry| entry.pid).collect::<Vec<_>>(), [pids[1], pids[0]]);
        assert_eq!(children(pids[0]).iter().map(|entry| arguments(entry.pid)).collect::<Vec<_>>(), [["b"]]);
    }
}
