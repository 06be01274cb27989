//! Real processes with chosen command lines, for tests.

use std::{
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process_group};

use mow_core::system::{ProcessInfo, System};

pub(super) const SYSTEM: &dyn System = &crate::local::system::Local;

/// Each process starts the next as its child, and then becomes `echo` with its own command line.
/// That takes any arguments, and waits for ever on a pipe that is full. 1032 is `F_GETPIPE_SZ`.
const SCRIPT: &str = r#"
    while (@ARGV > 1 && !fork) { shift }
    $^F = 100;
    pipe my $unread, my $full;
    syswrite $full, "x" x fcntl($full, 1032, 0);
    open STDOUT, ">&", $full;
    exec { "/bin/echo" } split / /, $ARGV[0];
"#;

/// The deadline only keeps a failure from hanging.
pub(super) fn wait_for<T>(found: impl Fn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match found() {
            Some(value) => return value,
            None => assert!(started.elapsed() < Duration::from_secs(20)),
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A line of processes, each the child of the one before. They end when it is dropped.
pub(super) struct Tree {
    top: Child,
    pub(super) entries: Vec<ProcessInfo>,
}

impl Tree {
    pub(super) fn start(command_lines: &[&str]) -> Self {
        let mut command = Command::new("perl");
        let top =
            command.args(["-e", SCRIPT]).args(command_lines).stdin(Stdio::null()).process_group(0).spawn().unwrap();
        let mut entries = vec![SYSTEM.look(top.id()).unwrap()];
        while entries.len() < command_lines.len() {
            entries.push(wait_for(|| SYSTEM.children(entries[entries.len() - 1].pid).pop()));
        }
        for (entry, line) in entries.iter().zip(command_lines) {
            wait_for(|| (SYSTEM.arguments(entry.pid).join(" ") == *line).then_some(()));
        }
        Self { top, entries }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        kill_process_group(Pid::from_child(&self.top), Signal::KILL).unwrap();
        self.top.wait().unwrap();
    }
}
