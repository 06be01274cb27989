//! Looks at a sandbox's processes in a way that works on Linux and macOS.

use std::path::PathBuf;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::sandbox::Sandbox;

pub struct Process {
    pub command: String,
    pub variables: String,
    pub folder: Option<PathBuf>,
}

/// Each process whose home folder is the sandbox's.
pub fn running_in(sandbox: &Sandbox) -> Vec<Process> {
    let home = format!("HOME={}", sandbox.home.display());
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::everything().without_tasks());
    let join = |words: &[std::ffi::OsString]| words.join(" ".as_ref()).to_string_lossy().into_owned();
    let own = system.processes().values().filter(|process| process.environ().iter().any(|entry| *entry == *home));
    own.map(|process| Process {
        command: join(process.cmd()),
        variables: join(process.environ()),
        folder: process.cwd().map(PathBuf::from),
    })
    .collect()
}

pub fn processes_of(sandbox: &Sandbox) -> Vec<String> {
    running_in(sandbox).into_iter().map(|process| process.command).collect()
}
