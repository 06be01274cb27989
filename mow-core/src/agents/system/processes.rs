//! What the process table says of a process that a session has named.

use super::{
    outside::{ProcessInfo, System},
    process::Process,
};

/// Whether a process lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    /// It runs.
    Running,
    /// It is stopped, as by Ctrl-Z.
    Stopped,
    /// It has ended, or its id is now another's.
    Dead,
    /// Its id belongs to another machine or PID namespace, or the table hides it.
    Unknown,
}

impl Liveness {
    /// Returns whether a session lives, by its process. A process that `is_shared` outlives its sessions, so only its death tells.
    pub(crate) fn is_alive(self, is_shared: bool) -> Option<bool> {
        match self {
            Self::Dead => Some(false),
            Self::Running | Self::Stopped if !is_shared => Some(true),
            _ => None,
        }
    }
}

impl dyn System + '_ {
    /// Returns the process with this id here, if the table can be trusted.
    pub fn look(&self, pid: u32) -> Option<ProcessInfo> {
        self.domain().and_then(|_| self.process(pid))
    }

    /// Returns a living process as a session names it: by its id, its start and its domain.
    pub fn identity_of(&self, process: ProcessInfo) -> Process {
        Process::new(process.pid, Some(process.started)).in_domain(self.domain())
    }

    pub(crate) fn can_look_up(&self, process: Process) -> bool {
        self.domain().is_some_and(|domain| process.may_be_in(domain))
    }

    /// This very process, if it lives and can be looked up.
    pub fn find(&self, process: Process) -> Option<ProcessInfo> {
        if !self.can_look_up(process) {
            return None;
        }
        self.look(process.pid()).filter(|found| self.identity_of(*found).may_be(process))
    }

    /// Returns whether `process` lives, as far as that can be known from here.
    pub fn liveness(&self, process: Process) -> Liveness {
        if !self.can_look_up(process) {
            return Liveness::Unknown;
        }
        match self.look(process.pid()) {
            Some(found) if !self.identity_of(found).may_be(process) => Liveness::Dead,
            Some(found) if found.is_stopped => Liveness::Stopped,
            Some(_) => Liveness::Running,
            None if self.is_hidden(process.pid()) => Liveness::Unknown,
            None => Liveness::Dead,
        }
    }

    /// Returns whether `process` is known to have ended.
    pub fn is_dead(&self, process: Process) -> bool {
        self.liveness(process) == Liveness::Dead
    }

    /// Returns a process that a caller has named, with its start time and its domain.
    pub fn identify(&self, process: Process) -> Process {
        match self.find(process) {
            Some(found) => self.identity_of(found),
            None if self.can_look_up(process) => process.in_domain(self.domain()),
            None => process,
        }
    }

    /// Returns the processes above `pid`, the nearest first.
    pub fn ancestors(&self, pid: u32) -> impl Iterator<Item = ProcessInfo> {
        std::iter::successors(self.look(pid), |process| self.look(process.parent)).skip(1).take(64)
    }
}
