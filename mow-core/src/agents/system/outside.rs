//! All that the core asks of the machine that it runs on.

use std::{
    panic::RefUnwindSafe,
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::Timestamp;

use super::{pane::Pane, place::Place, process::Domain};

/// How far [`System::last_input`] may be behind. Linux notes a terminal's input only every eight seconds.
pub(crate) const TYPING_LAG: Duration = Duration::from_secs(10);

/// A living process, as the process table has it.
#[derive(Clone, Copy, Debug)]
pub struct ProcessInfo {
    /// Its id.
    pub pid: u32,
    /// Its parent's id.
    pub parent: u32,
    /// When it started, in the system's own unit.
    pub started: u64,
    /// The device number of its controlling terminal.
    pub terminal: Option<u64>,
    /// Whether it is stopped, as by Ctrl-Z.
    pub is_stopped: bool,
}

/// The clock, the processes and the hosts' files. It only answers, and the core decides what the answers mean.
/// `mow-store` has the real one, and one that replays recordings.
pub trait System: std::fmt::Debug + Send + Sync + RefUnwindSafe {
    /// The time.
    fn now(&self) -> Timestamp;
    /// Lets this much time pass.
    fn sleep(&self, length: Duration);
    /// The machine's time zone.
    fn zone(&self) -> jiff::tz::TimeZone;

    /// The id of this very process.
    fn own_pid(&self) -> u32;
    /// A variable of this very process, unless it is blank.
    fn own_variable(&self, name: &str) -> Option<String>;

    /// Where the ids in the process table are valid. It is `None` if the table is missing, or is another namespace's.
    fn domain(&self) -> Option<Domain>;
    /// The process with this id. It is `None` for one that has ended, even if nobody has yet collected it.
    fn process(&self, pid: u32) -> Option<ProcessInfo>;
    /// Whether a process exists that the table does not show.
    fn is_hidden(&self, pid: u32) -> bool;
    /// The processes that this one has started.
    fn children(&self, pid: u32) -> Vec<ProcessInfo>;
    /// Every process whose name is wanted. It takes a scan of them all, so a hook never asks.
    fn all_named(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo>;
    /// Each of this user's processes whose name is wanted, among those that are `due`. That is asked once of every process id.
    fn own_named(&self, is_due: &mut dyn FnMut(u32) -> bool, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo>;
    /// When a process started.
    fn started_at(&self, process: ProcessInfo) -> Option<Timestamp>;
    /// A process's command line.
    fn arguments(&self, pid: u32) -> Vec<String>;
    /// A variable that a process was started with.
    fn variable(&self, pid: u32, name: &str) -> Option<String>;
    /// The folder that a process is in.
    fn folder(&self, pid: u32) -> Option<PathBuf>;
    /// Whether a process runs in a terminal.
    fn has_terminal(&self, process: ProcessInfo) -> bool;
    /// The device of that terminal.
    fn terminal(&self, pid: u32) -> Option<PathBuf>;
    /// Whether a process is known to read a pipe or a file as its standard input.
    fn is_piped(&self, pid: u32) -> bool;
    /// When its terminal last had input.
    fn last_input(&self, pid: u32) -> Option<Timestamp>;

    /// When the file, pipe or terminal that is its standard output was last written, where the system tells.
    fn last_output(&self, pid: u32) -> Option<Timestamp>;
    /// The project and the checkout that a folder is in.
    fn place(&self, folder: &Path) -> Place;
    /// A path with every link in it followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// A file's size, and when it last changed.
    fn size_and_time(&self, path: &Path) -> Option<(u64, Option<Timestamp>)>;
    /// The text of a file's last `bytes`.
    fn read_end(&self, path: &Path, bytes: u64) -> Option<String>;
    /// A file's first line.
    fn first_line(&self, path: &Path) -> Option<String>;
    /// The title of a pane, where its terminal tells.
    fn pane_title(&self, pane: &Pane) -> Option<String>;
    /// A file's last line that holds `mark`.
    fn last_line_with(&self, path: &Path, mark: &str) -> Option<String>;
}
