//! Linux's `/proc`.

use std::{
    fs::{self, File},
    io::Read,
    path::PathBuf,
    time::Duration,
};

use mow_core::Timestamp;

use super::Entry;

/// The unit of a start time. Linux fixes it for programs, whatever its own clock is.
const TICK: Duration = Duration::from_millis(10);

/// None for a process that has ended, even if nobody has yet collected it.
pub fn look(pid: u32) -> Option<Entry> {
    let mut buffer = [0; 1024];
    let length = File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut buffer).ok()?;
    // The name, in brackets, may hold anything.
    let after_name = buffer[..length].rsplit(|byte| *byte == b')').next()?;
    let mut fields = std::str::from_utf8(after_name).ok()?.split_ascii_whitespace();
    fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
    let (parent, has_terminal) = (fields.next()?.parse().ok()?, Some(fields.nth(2)? != "0"));
    Some(Entry { pid, parent, has_terminal, started: fields.nth(14)?.parse().ok()? })
}

fn strings(pid: u32, file: &str) -> Vec<String> {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect()
}

pub fn arguments(pid: u32) -> Vec<String> {
    strings(pid, "cmdline")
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

pub fn children(pid: u32) -> Vec<Entry> {
    let listed = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    listed.split_ascii_whitespace().filter_map(|child| look(child.parse().ok()?)).collect()
}

pub fn started_at(entry: Entry) -> Option<Timestamp> {
    let uptime = fs::read_to_string("/proc/uptime").ok()?;
    let uptime = Duration::try_from_secs_f64(uptime.split(' ').next()?.parse().ok()?).ok()?;
    Timestamp::now().checked_sub(uptime.saturating_sub(TICK.mul_f64(entry.started as f64))).ok()
}

/// Every process of this name. This scans them all, so it is never on a hook's path.
pub fn all_named(name: &str) -> Vec<Entry> {
    let pids =
        fs::read_dir("/proc").into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    pids.filter(|pid| fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|own| own.trim_end() == name))
        .filter_map(look)
        .collect()
}
