//! A machine whose clock and processes come from a recording. Its files are real ones, in a temporary home.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap, VecDeque},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    TimeZone, Timestamp,
    fleet::{Pane, Place},
    system::{Domain, ProcessInfo, System},
};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    local::system::Local,
    machine::{Machine, UserSettings},
};

/// The id of the hook's own process, which no recorded one has.
const OWN_PID: u32 = u32::MAX;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct RecordedProcess {
    pub(super) pid: u32,
    pub(super) parent: u32,
    pub(super) started: u64,
    pub(super) started_at: i64,
    pub(super) terminal: Option<u64>,
    pub(super) stopped: bool,
    pub(super) name: String,
    pub(super) arguments: Vec<String>,
    pub(super) variables: HashMap<String, String>,
    pub(super) folder: PathBuf,
    pub(super) typed: Option<i64>,
    pub(super) piped: bool,
}

impl RecordedProcess {
    fn info(&self) -> ProcessInfo {
        ProcessInfo {
            pid: self.pid,
            parent: self.parent,
            started: self.started,
            terminal: self.terminal,
            is_stopped: self.stopped,
        }
    }
}

#[derive(Default)]
struct World {
    home: PathBuf,
    now: i64,
    domain: Option<Domain>,
    processes: BTreeMap<u32, RecordedProcess>,
    own_variables: HashMap<String, String>,
    /// The changes to processes and files that have yet to happen.
    changes: VecDeque<Value>,
}

thread_local! {
    static WORLD: RefCell<World> = RefCell::default();
}

pub(super) fn time_of(line: &Value) -> i64 {
    line["t"].as_i64().unwrap()
}

/// What a file gained, unless it is gone.
fn text_of(change: &Value) -> Option<String> {
    match change["lines"].as_array() {
        Some(lines) => Some(lines.iter().map(|line| format!("{line}\n")).collect()),
        None => change["text"].as_str().map(str::to_owned),
    }
}

fn timestamp(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap()
}

impl World {
    fn change(&mut self, line: &Value) {
        if let Some(process) = line.get("process") {
            let process = RecordedProcess::deserialize(process).unwrap();
            self.processes.insert(process.pid, process);
        } else if let Some(pid) = line["exit"].as_u64() {
            self.processes.remove(&(pid as u32));
        } else if let Some(text) = text_of(line) {
            let path = self.home.join(line["file"].as_str().unwrap());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let appends = line["appends"] == true;
            let mut file =
                File::options().create(true).write(true).append(appends).truncate(!appends).open(path).unwrap();
            file.write_all(text.as_bytes()).unwrap();
            file.set_modified(std::time::UNIX_EPOCH + Duration::from_millis(time_of(line) as u64)).unwrap();
        } else {
            fs::remove_file(self.home.join(line["file"].as_str().unwrap())).unwrap();
        }
    }
}

#[derive(Debug)]
pub(super) struct Recorded;

impl Recorded {
    /// Begins a recording on this thread, and gives the machine that it plays on.
    pub(super) fn start(home: &Path, domain: Option<Domain>, changes: VecDeque<Value>) -> Machine {
        WORLD.set(World { home: home.to_owned(), domain, changes, ..World::default() });
        let settings = UserSettings { home: home.to_owned(), variable: |name| Self.own_variable(name).map(Into::into) };
        Machine::new(settings, &Self, &Local)
    }

    /// Moves the clock on to this millisecond, and makes each change until then.
    pub(super) fn advance_to(time: i64) {
        WORLD.with_borrow_mut(|world| {
            world.now = world.now.max(time);
            while world.changes.front().is_some_and(|line| time_of(line) <= world.now) {
                let line = world.changes.pop_front().unwrap();
                world.change(&line);
            }
        });
    }

    pub(super) fn add(process: RecordedProcess) {
        WORLD.with_borrow_mut(|world| world.processes.insert(process.pid, process));
    }

    /// Runs `work` as a process with these variables, below these two. Its parent may be a shell that was too short-lived to be seen.
    pub(super) fn as_hook<T>(
        [parent, grandparent]: [u32; 2],
        variables: HashMap<String, String>,
        work: impl FnOnce() -> T,
    ) -> T {
        let is_unseen = Self.process(parent).is_none();
        if is_unseen {
            Self::add(RecordedProcess {
                pid: parent,
                parent: grandparent,
                arguments: vec!["sh".to_owned()],
                ..Default::default()
            });
        }
        Self::add(RecordedProcess { pid: OWN_PID, parent, arguments: vec!["mow".to_owned()], ..Default::default() });
        WORLD.with_borrow_mut(|world| world.own_variables = variables);
        let result = work();
        WORLD.with_borrow_mut(|world| {
            world.own_variables.clear();
            world.processes.retain(|pid, _| *pid != OWN_PID && !(is_unseen && *pid == parent));
        });
        result
    }

    fn read<T>(pid: u32, take: impl FnOnce(&RecordedProcess) -> Option<T>) -> Option<T> {
        WORLD.with_borrow(|world| take(world.processes.get(&pid)?))
    }

    fn all(is_wanted: impl Fn(&&RecordedProcess) -> bool) -> Vec<ProcessInfo> {
        WORLD.with_borrow(|world| world.processes.values().filter(is_wanted).map(RecordedProcess::info).collect())
    }
}

impl System for Recorded {
    fn now(&self) -> Timestamp {
        timestamp(WORLD.with_borrow(|world| world.now))
    }

    fn sleep(&self, length: Duration) {
        Self::advance_to((self.now() + length).as_millisecond());
    }

    fn zone(&self) -> TimeZone {
        TimeZone::UTC
    }

    fn own_pid(&self) -> u32 {
        OWN_PID
    }

    fn own_variable(&self, name: &str) -> Option<String> {
        WORLD.with_borrow(|world| world.own_variables.get(name).cloned())
    }

    fn domain(&self) -> Option<Domain> {
        WORLD.with_borrow(|world| world.domain)
    }

    fn process(&self, pid: u32) -> Option<ProcessInfo> {
        Self::read(pid, |process| Some(process.info()))
    }

    fn is_hidden(&self, _: u32) -> bool {
        false
    }

    fn children(&self, pid: u32) -> Vec<ProcessInfo> {
        Self::all(|process| process.parent == pid)
    }

    fn all_named(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
        Self::all(|process| is_wanted(&process.name))
    }

    fn own_named(&self, is_due: &mut dyn FnMut(u32) -> bool, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
        self.all_named(is_wanted).into_iter().filter(|process| is_due(process.pid)).collect()
    }

    fn started_at(&self, process: ProcessInfo) -> Option<Timestamp> {
        Self::read(process.pid, |process| Some(timestamp(process.started_at)))
    }

    fn arguments(&self, pid: u32) -> Vec<String> {
        Self::read(pid, |process| Some(process.arguments.clone())).unwrap_or_default()
    }

    fn variable(&self, pid: u32, name: &str) -> Option<String> {
        Self::read(pid, |process| process.variables.get(name).cloned())
    }

    fn folder(&self, pid: u32) -> Option<PathBuf> {
        Self::read(pid, |process| Some(process.folder.clone()))
    }

    fn has_terminal(&self, process: ProcessInfo) -> bool {
        process.terminal.is_some()
    }

    fn terminal(&self, _: u32) -> Option<PathBuf> {
        None
    }

    fn is_piped(&self, pid: u32) -> bool {
        Self::read(pid, |process| Some(process.piped)) == Some(true)
    }

    fn last_input(&self, pid: u32) -> Option<Timestamp> {
        Self::read(pid, |process| process.typed.map(timestamp))
    }

    fn last_output(&self, _: u32) -> Option<Timestamp> {
        None
    }

    fn place(&self, folder: &Path) -> Place {
        Local.place(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Local.real_path(path)
    }

    fn size_and_time(&self, path: &Path) -> Option<(u64, Option<Timestamp>)> {
        Local.size_and_time(path)
    }

    fn read_end(&self, path: &Path, bytes: u64) -> Option<String> {
        Local.read_end(path, bytes)
    }

    fn first_line(&self, path: &Path) -> Option<String> {
        Local.first_line(path)
    }

    fn pane_title(&self, _: &Pane) -> Option<String> {
        None
    }

    fn last_line_with(&self, path: &Path, mark: &str) -> Option<String> {
        Local.last_line_with(path, mark)
    }
}
