//! The process table.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use mow_core::fleet::Process;
pub(super) use system::{all_named, arguments, children, folder, look, started_at, terminal, variable};

/// A living process.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) pid: u32,
    pub(super) parent: u32,
    pub(super) started: u64,
    /// Whether it has a controlling terminal, where the system tells.
    pub(super) has_terminal: Option<bool>,
}

impl Entry {
    pub(super) fn process(self) -> Process {
        Process::new(self.pid, Some(self.started))
    }
}

pub(super) fn is_alive(process: Process) -> bool {
    look(process.pid()).is_some_and(|entry| entry.process().may_be(process))
}

/// The processes above `pid`, the nearest first.
pub(super) fn ancestors(pid: u32) -> impl Iterator<Item = Entry> {
    std::iter::successors(look(pid), |entry| look(entry.parent)).skip(1).take(64)
}
