//! Other systems, through `sysinfo`.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::Command,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use mow_core::{
    Timestamp,
    system::{Domain, ProcessInfo},
};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::program::output;

fn read<T>(pid: u32, wanted: ProcessRefreshKind, take: impl FnOnce(&Process) -> Option<T>) -> Option<T> {
    let (mut system, pid) = (System::new(), Pid::from_u32(pid));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    take(system.process(pid)?)
}

fn entry(process: &Process) -> Option<ProcessInfo> {
    (process.status() != ProcessStatus::Zombie).then(|| ProcessInfo {
        pid: process.pid().as_u32(),
        parent: process.parent().map_or(0, Pid::as_u32),
        started: process.start_time(),
        // `sysinfo` does not tell the terminal. A session leader stands in for it, since each terminal has its own.
        terminal: Some(process.session_id().map_or(0, |leader| leader.as_u32().into())),
        is_stopped: process.status() == ProcessStatus::Stop,
    })
}

/// One list of all processes serves every agent of a tick.
fn all(wanted: impl Fn(&Process) -> bool) -> Vec<ProcessInfo> {
    const FRESH: Duration = Duration::from_millis(200);
    static LISTED: Mutex<Option<(Instant, System)>> = Mutex::new(None);
    let mut listed = LISTED.lock().unwrap_or_else(PoisonError::into_inner);
    listed.take_if(|(at, _)| at.elapsed() > FRESH);
    let (_, system) = listed.get_or_insert_with(|| {
        let mut system = System::new();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().without_tasks());
        (Instant::now(), system)
    });
    system.processes().values().filter(|process| wanted(process)).filter_map(entry).collect()
}

pub fn own_domain() -> Option<Domain> {
    Some(Domain::WHOLE_SYSTEM)
}

pub fn is_hidden(_: u32) -> bool {
    false
}

pub fn look(pid: u32) -> Option<ProcessInfo> {
    read(pid, ProcessRefreshKind::nothing(), entry)
}

pub fn arguments(pid: u32) -> Vec<String> {
    let words =
        |process: &Process| Some(process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect());
    read(pid, ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always), words).unwrap_or_default()
}

pub fn variable(pid: u32, name: &str) -> Option<String> {
    read(pid, ProcessRefreshKind::nothing().with_environ(UpdateKind::Always), |process| {
        process
            .environ()
            .iter()
            .find_map(|entry| Some(entry.to_str()?.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
    })
}

pub fn folder(pid: u32) -> Option<PathBuf> {
    read(pid, ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always), |process| process.cwd().map(Path::to_owned))
}

/// Reads the lines of `ps -o pid=,tty=`, which has `?`, `??` or `-` for a process with no terminal.
fn terminals_in(listing: &str) -> HashMap<u32, Option<PathBuf>> {
    let read = |line: &str| {
        let (pid, name) = line.trim().split_once(' ')?;
        let name = Some(name.trim()).filter(|name| !name.starts_with(['?', '-']));
        Some((pid.parse().ok()?, name.map(|name| Path::new("/dev").join(name))))
    };
    listing.lines().filter_map(read).collect()
}

/// `sysinfo` does not tell, so this asks `ps`. One listing answers for every process, until it is old or lacks one that runs.
pub fn terminal(pid: u32) -> Option<PathBuf> {
    const FRESH: Duration = Duration::from_secs(10);
    type Listing = (Instant, HashMap<u32, Option<PathBuf>>);
    static LISTED: Mutex<Option<Listing>> = Mutex::new(None);
    look(pid)?;
    let mut listed = LISTED.lock().unwrap_or_else(PoisonError::into_inner);
    listed.take_if(|(at, terminals)| at.elapsed() > FRESH || !terminals.contains_key(&pid));
    if listed.is_none() {
        let listing = output(Command::new("/bin/ps").args(["-A", "-o", "pid=", "-o", "tty="])).ok()?;
        *listed = Some((Instant::now(), terminals_in(&listing)));
    }
    listed.as_ref()?.1.get(&pid)?.clone()
}

pub fn children(pid: u32) -> Vec<ProcessInfo> {
    all(|process| process.parent() == Some(Pid::from_u32(pid)))
}

pub fn started_at(entry: ProcessInfo) -> Option<Timestamp> {
    // The start is cut to the second. Its latest possible moment keeps a command from seeming older than its request.
    Some(Timestamp::from_second(i64::try_from(entry.started).ok()? + 1).ok()?.min(Timestamp::now()))
}

pub fn all_named(is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
    all(|process| is_wanted(&process.name().to_string_lossy()))
}

/// `sysinfo` does not tell, so this asks `lsof` for the type of the input. A terminal and `/dev/null` are of the type `CHR`.
pub fn is_piped(pid: u32) -> bool {
    let mut lsof = Command::new(if cfg!(target_os = "macos") { "/usr/sbin/lsof" } else { "lsof" });
    lsof.args(["-n", "-P", "-w", "-a", "-p", &pid.to_string(), "-d", "0", "-F", "t"]);
    output(&mut lsof).is_ok_and(|fields| fields.lines().any(|field| field.starts_with('t') && field != "tCHR"))
}

/// Windows has no terminal devices, so there each client is taken to be in view.
pub fn has_terminal(entry: ProcessInfo) -> bool {
    cfg!(windows) || terminal(entry.pid).is_some()
}

pub fn last_output(_: u32) -> Option<Timestamp> {
    None
}

/// The variables of another user's process cannot be read, so its `HOME` rules it out later. Windows has no `HOME`, and so no clients.
pub fn own_named(is_due: &mut dyn FnMut(u32) -> bool, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
    all_named(is_wanted).into_iter().filter(|process| is_due(process.pid)).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Stdio;

    use super::*;

    #[test]
    fn a_listing_gives_each_terminal() {
        let terminals = terminals_in("    1 ??\n  512 ttys003 \n70001 pts/4\n");
        assert_eq!(
            [&terminals[&1], &terminals[&512], &terminals[&70001]].map(Option::as_deref),
            [None, Some(Path::new("/dev/ttys003")), Some(Path::new("/dev/pts/4"))]
        );
    }

    #[test]
    fn a_pipe_is_told_from_a_device() {
        let piped = [Stdio::piped(), Stdio::null()].map(|input| {
            let mut child = Command::new("sleep").arg("30").stdin(input).spawn().unwrap();
            let piped = is_piped(child.id());
            child.kill().and_then(|()| child.wait()).unwrap();
            piped
        });
        assert_eq!(piped, [true, false]);
    }
}
