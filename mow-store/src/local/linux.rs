//! Linux's `/proc`.

use std::{
    fs::{self, File},
    io::Read,
    path::PathBuf,
    time::Duration,
};

use mow_core::{
    Timestamp,
    system::{Domain, ProcessInfo},
};
use rustix::fs::{Mode, OFlags};

/// The unit of a start time. Linux fixes it for programs, whatever its own clock is.
const TICK: Duration = Duration::from_millis(10);

/// The table is this process's own only if it knows this process by its own id.
pub fn own_domain() -> Option<Domain> {
    let is_own_table = fs::read_link("/proc/self").ok()? == std::path::Path::new(&std::process::id().to_string());
    let namespace = fs::read_link("/proc/self/ns/pid").ok().filter(|_| is_own_table)?;
    Domain::of_linux(&fs::read_to_string("/etc/machine-id").unwrap_or_default(), namespace.to_str()?)
}

pub fn look(pid: u32) -> Option<ProcessInfo> {
    let mut buffer = [0; 1024];
    let length = File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut buffer).ok()?;
    // The name, in brackets, may hold anything.
    let after_name = buffer[..length].rsplit(|byte| *byte == b')').next()?;
    let mut fields = std::str::from_utf8(after_name).ok()?.split_ascii_whitespace();
    let state = fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
    let parent = fields.next()?.parse().ok()?;
    let terminal = fields.nth(2)?.parse().ok().filter(|device| *device != 0);
    Some(ProcessInfo { pid, parent, terminal, is_stopped: state == "T", started: fields.nth(14)?.parse().ok()? })
}

/// Returns whether a process exists that `/proc` does not show, as with `hidepid` for another user's.
pub fn is_hidden(pid: u32) -> bool {
    let pid = i32::try_from(pid).ok().and_then(rustix::process::Pid::from_raw);
    pid.is_some_and(|pid| rustix::process::test_kill_process(pid) == Err(rustix::io::Errno::PERM))
}

fn strings(pid: u32, file: &str) -> Vec<String> {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect()
}

pub fn arguments(pid: u32) -> Vec<String> {
    let mut words = strings(pid, "cmdline");
    // A program that sets its title pads it.
    while words.pop_if(|word| word.trim().is_empty()).is_some() {}
    words
}

pub fn variable(pid: u32, name: &str) -> Option<String> {
    strings(pid, "environ").iter().find_map(|entry| Some(entry.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

pub fn folder(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

pub fn terminal(pid: u32) -> Option<PathBuf> {
    let mut streams = (0..3).filter_map(|stream| fs::read_link(format!("/proc/{pid}/fd/{stream}")).ok());
    streams.find(|path| path.starts_with("/dev/pts") || path.to_string_lossy().starts_with("/dev/tty"))
}

/// Each thread lists the children that it started.
pub fn children(pid: u32) -> Vec<ProcessInfo> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let listed: String = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    listed.split_ascii_whitespace().filter_map(|child| look(child.parse().ok()?)).collect()
}

pub fn started_at(entry: ProcessInfo) -> Option<Timestamp> {
    let uptime = fs::read_to_string("/proc/uptime").ok()?;
    let uptime = Duration::try_from_secs_f64(uptime.split(' ').next()?.parse().ok()?).ok()?;
    Timestamp::now().checked_sub(uptime.saturating_sub(TICK.mul_f64(entry.started as f64))).ok()
}

/// Whatever is no device is a pipe, a socket or a file.
pub fn is_piped(pid: u32) -> bool {
    fs::read_link(format!("/proc/{pid}/fd/0")).is_ok_and(|input| !input.starts_with("/dev"))
}

/// Every process whose name is wanted. This scans them all, so it is never on a hook's path.
pub fn all_named(is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
    let pids =
        fs::read_dir("/proc").into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    pids.filter(|pid| fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|own| is_wanted(own.trim_end())))
        .filter_map(look)
        .collect()
}

pub fn has_terminal(entry: ProcessInfo) -> bool {
    entry.terminal.is_some()
}

pub fn last_output(pid: u32) -> Option<Timestamp> {
    fs::metadata(format!("/proc/{pid}/fd/1")).ok()?.modified().ok()?.try_into().ok()
}

/// A list waits for this, so each process costs as few calls as there can be.
pub fn own_named(is_due: &mut dyn FnMut(u32) -> bool, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
    let Ok(table) = File::open("/proc") else { return Vec::new() };
    let is_own_and_wanted = |pid: &u32| {
        let Ok(file) =
            rustix::fs::openat(&table, format!("{pid}/comm"), OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())
        else {
            return false;
        };
        let mut buffer = [0; 64];
        let length = rustix::io::read(&file, &mut buffer).unwrap_or_default();
        is_wanted(String::from_utf8_lossy(&buffer[..length]).trim_end())
            && rustix::fs::fstat(&file).is_ok_and(|about| about.st_uid == rustix::process::geteuid().as_raw())
    };
    let entries = rustix::fs::Dir::read_from(&table).into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str().ok()?.parse().ok());
    pids.filter(|pid| is_due(*pid)).filter(is_own_and_wanted).filter_map(look).collect()
}
