//! The identity of a process.

use serde::{Deserialize, Serialize};

use crate::text::stable_hash;

/// A process. Its id counts with its start time, since ids are reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Process {
    pid: u32,
    started: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    domain: Option<Domain>,
}

impl Process {
    /// `started` is in the system's own unit.
    pub fn new(pid: u32, started: Option<u64>) -> Self {
        Self { pid, started, domain: None }
    }

    /// Returns the process's id.
    #[doc(hidden)]
    pub fn pid(self) -> u32 {
        self.pid
    }

    /// Returns the process's start time, in the system's own unit.
    #[doc(hidden)]
    pub fn started(self) -> Option<u64> {
        self.started
    }

    /// Returns whether nothing shows that `other` is another process.
    pub(crate) fn may_be(self, other: Self) -> bool {
        let starts_differ = self.started.zip(other.started).is_some_and(|(own, others)| own != others);
        self.pid == other.pid && !starts_differ && other.domain.is_none_or(|domain| self.may_be_in(domain))
    }

    /// Says where its id is valid.
    #[must_use]
    pub(crate) fn in_domain(self, domain: Option<Domain>) -> Self {
        Self { domain, ..self }
    }

    /// Returns whether its id can be looked up in `domain`. Older files name no domain, and were only ever read in their own.
    pub(crate) fn may_be_in(self, domain: Domain) -> bool {
        self.domain.is_none_or(|own| own.may_be(domain))
    }

    /// Returns a hash that tells it from other processes. It leaves out the start time, which not every source gives.
    pub(crate) fn short_key(self) -> u64 {
        let namespace = self.domain.map_or(0, |domain| domain.namespace);
        stable_hash(format!("{} {namespace}", self.pid).as_bytes())
    }
}

/// The machine and the PID namespace in which a process id means something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Domain {
    /// A hash of the machine's id, where it has one.
    machine: Option<u32>,
    /// The inode of Linux's PID namespace. It is zero on other systems.
    namespace: u64,
}

impl Domain {
    /// The domain of a system that has no PID namespaces.
    pub const WHOLE_SYSTEM: Self = Self { machine: None, namespace: 0 };

    /// Reads the text of `/etc/machine-id`, and the target of `/proc/self/ns/pid`, such as `pid:[4026531836]`.
    pub fn of_linux(machine_id: &str, namespace: &str) -> Option<Self> {
        let machine_id = machine_id.trim();
        let has_id = machine_id.bytes().any(|digit| digit != b'0');
        Some(Self {
            machine: has_id.then(|| stable_hash(machine_id.as_bytes()) as u32),
            namespace: namespace.strip_prefix("pid:[")?.strip_suffix(']')?.parse().ok()?,
        })
    }

    fn may_be(self, other: Self) -> bool {
        self.namespace == other.namespace && self.machine.zip(other.machine).is_none_or(|(own, others)| own == others)
    }
}
