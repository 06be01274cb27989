//! The process that delivers alerts with no terminal open.

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant, SystemTime},
};

use mow_core::Timestamp;
use mow_store::{
    Desktop, Dispatcher, Machine, RouteStatus, Warning, Watcher,
    background::{Background, BackgroundLock},
    program::{on_path, output},
    routes::{SavedRoute, SavedRoutes, Sound},
};

use super::start::Stage;
use crate::{
    Context,
    failure::{Failure, Outcome},
};

/// How often it looks at its lock, its settings and its own program.
const TICK: Duration = Duration::from_secs(1);
/// The hook that has started it wrote its report a moment before.
const HEAD_START: Duration = Duration::from_secs(2);

/// A file's size and time, which change when it is replaced.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// The file that this process was started from.
struct Program {
    path: PathBuf,
    stamp: Stamp,
}

impl Program {
    /// The program that has taken its place, once that can run the alerts.
    fn successor(&mut self) -> Option<PathBuf> {
        let current = stamp(&self.path);
        if current == self.stamp {
            return None;
        }
        // A package manager may put each version in a folder of its own, and remove the old one.
        let path = if current.is_some() { self.path.clone() } else { on_path("mow")? };
        match output(Command::new(&path).args(["alerts", "--help"])) {
            Ok(_) => Some(path),
            // The file is still being written.
            Err(cause) if cause.starts_with("cannot run") && current.is_some() => None,
            Err(_) => {
                self.stamp = current;
                None
            }
        }
    }
}

/// Why one set of routes is done with.
enum Change {
    Routes(Vec<SavedRoute>),
    Program(PathBuf),
    End,
}

struct Process<'a> {
    machine: &'a Machine,
    context: &'a mut Context,
    background: Background,
    lock: BackgroundLock,
    program: Program,
    /// It is kept when the routes change, since it knows where a click on each notification leads.
    desktop: Desktop,
    /// Whether the setting was on at the last look. The process ends when it is turned off.
    was_on: bool,
    /// What has been complained of, and is still so.
    warnings: Vec<Warning>,
}

pub(super) fn run(machine: &Machine, stage: Option<Stage>, context: &mut Context) -> Outcome {
    #[cfg(unix)]
    if stage.is_some() {
        // This fails only where the process has replaced its program, and leads a session already.
        let _ = rustix::process::setsid();
    }
    let background = Background::of(machine);
    let Some(lock) = background.lock()? else {
        let pid = background.pid().map_or(String::new(), |pid| format!(", as process {pid}"));
        return Err(Failure::new(format!("alerts run already{pid}; `mow alerts off` ends that")));
    };
    let path = std::env::current_exe()?;
    let mut routes = SavedRoutes::of(machine).read().inspect_err(|error| context.warn(error)).unwrap_or_default();
    let program = Program { stamp: stamp(&path), path };
    let (desktop, was_on) = (Desktop::new(machine), stage.is_some());
    let mut process = Process { machine, context, background, lock, program, desktop, was_on, warnings: Vec::new() };
    loop {
        match process.deliver(&routes)? {
            Change::Routes(changed) => routes = changed,
            Change::Program(path) => return Err(become_program(&path)),
            Change::End => return Ok(()),
        }
    }
}

/// Goes on as another program, under the same process id. It returns only if that fails.
fn become_program(path: &Path) -> Failure {
    let mut command = Command::new(path);
    command.args(std::env::args_os().skip(1));
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let Err(error) = command.spawn() else { return Failure::Exit(0) };
    Failure::new(format!("cannot run {}: {error}", path.display()))
}

impl Process<'_> {
    fn dispatcher(&self, routes: &[SavedRoute]) -> Outcome<Dispatcher> {
        let mut dispatcher = Dispatcher::new(self.machine);
        // A route may have no record, as after months with no use. It then owes the report that has started this process.
        let since = Timestamp::now() - if self.was_on { HEAD_START } else { Duration::ZERO };
        dispatcher.add(Desktop::options().owing_since(since), self.desktop.clone())?;
        dispatcher.add(Sound::options().owing_since(since), Sound)?;
        for route in routes {
            dispatcher.add(route.options().owing_since(since), route.clone())?;
        }
        Ok(dispatcher)
    }

    fn deliver(&mut self, routes: &[SavedRoute]) -> Outcome<Change> {
        let dispatcher = self.dispatcher(routes)?;
        let mut watcher = dispatcher.watch()?;
        let mut statuses = Vec::new();
        self.take_update(&mut watcher, &dispatcher, TICK);
        self.lock.note_ready()?;
        loop {
            let next_tick = Instant::now() + TICK;
            while let Some(rest) = next_tick.checked_duration_since(Instant::now()) {
                self.take_update(&mut watcher, &dispatcher, rest);
            }
            if let Some(change) = self.change(routes) {
                return Ok(change);
            }
            self.note_statuses(&mut statuses, dispatcher.statuses());
        }
    }

    fn take_update(&mut self, watcher: &mut Watcher, dispatcher: &Dispatcher, timeout: Duration) {
        let Some(update) = watcher.next_timeout(timeout) else { return };
        dispatcher.take(&update);
        update.warnings().iter().filter(|it| !self.warnings.contains(it)).for_each(|it| self.context.warn(it));
        self.warnings = update.warnings().to_vec();
    }

    fn note_statuses(&self, noted: &mut Vec<RouteStatus>, current: Vec<RouteStatus>) {
        if *noted == current {
            return;
        }
        for status in current.iter().filter(|status| !noted.contains(status)) {
            status.failure().inspect(|cause| self.context.warn(format!("{} failed: {cause}", status.name())));
        }
        // The watcher warns of a folder that cannot be written.
        let _ = self.background.note_statuses(&current);
        *noted = current;
    }

    /// What has changed. Settings that cannot be read, as in the middle of an edit, change nothing.
    fn change(&mut self, routes: &[SavedRoute]) -> Option<Change> {
        let is_on = self.background.is_on().unwrap_or(self.was_on);
        if self.lock.is_withdrawn() || (self.was_on && !is_on) {
            return Some(Change::End);
        }
        self.was_on = is_on;
        let changed = SavedRoutes::of(self.machine).read().ok().filter(|saved| saved != routes);
        changed.map(Change::Routes).or_else(|| self.program.successor().map(Change::Program))
    }
}
