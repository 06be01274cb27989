//! The process that delivers alerts with no terminal open.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use mow_core::Timestamp;
use mow_store::{
    Desktop, Dispatcher, Machine, RouteStatus, Warning, Watcher, WindowMarks,
    background::{Background, BackgroundLock, DesktopVariables, TrialResult},
    notify,
    program::{on_path, output},
    routes::{NO_DESKTOP, SavedRoute, SavedRoutes, Sound},
};

use super::{start::Stage, trial};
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
    Desktop(DesktopVariables),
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
    marks: WindowMarks,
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
    if let Some(desktop) = background.better_desktop() {
        return Err(become_program(&path, Some(&desktop)));
    }
    let mut routes = SavedRoutes::of(machine).in_force().inspect_err(|error| context.warn(error)).unwrap_or_default();
    let program = Program { stamp: stamp(&path), path };
    let (desktop, was_on) = (Desktop::new(machine), stage.is_some());
    let marks = WindowMarks::start(machine)?;
    let mut process =
        Process { machine, marks, context, background, lock, program, desktop, was_on, warnings: Vec::new() };
    loop {
        match process.deliver(&routes)? {
            Change::Routes(changed) => routes = changed,
            Change::Program(path) => return Err(become_program(&path, None)),
            Change::Desktop(desktop) => return Err(become_program(&process.program.path, Some(&desktop))),
            Change::End => return Ok(()),
        }
    }
}

/// Goes on as another program or on another desktop, under the same process id. It returns only if that fails.
fn become_program(path: &Path, desktop: Option<&DesktopVariables>) -> Failure {
    let mut command = Command::new(path);
    command.args(std::env::args_os().skip(1));
    if let Some(desktop) = desktop {
        for name in DesktopVariables::names() {
            match desktop.get(name) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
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
        // A server that reaches a phone needs no desktop. With no other route, its alerts reach nobody.
        let desktop = if routes.is_empty() { Desktop::options() } else { Desktop::options().expecting(NO_DESKTOP) };
        dispatcher.add(desktop.owing_since(since), self.desktop.clone())?;
        dispatcher.add(Sound::options().owing_since(since), Sound)?;
        for route in routes {
            dispatcher.add(route.options().owing_since(since), route.clone())?;
        }
        Ok(dispatcher)
    }

    fn deliver(&mut self, routes: &[SavedRoute]) -> Outcome<Change> {
        let dispatcher = Arc::new(self.dispatcher(routes)?);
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
            self.answer_trial(&dispatcher, routes);
            self.make_jump();
            self.note_statuses(&mut statuses, dispatcher.statuses());
        }
    }

    /// Tries each route on a thread, if `mow alerts test` has asked for that.
    fn answer_trial(&self, dispatcher: &Arc<Dispatcher>, routes: &[SavedRoute]) {
        let Some(request) = self.background.take_trial() else { return };
        let (machine, desktop, routes) = (self.machine.clone(), self.desktop.clone(), routes.to_vec());
        // A trial that hangs must not keep routes alive which the person has since changed.
        let dispatcher = Arc::downgrade(dispatcher);
        // If no thread starts, the command says that no answer came.
        let _ = std::thread::Builder::new().spawn(move || {
            let results = trial::try_all(&machine, &desktop, &routes);
            if let Some(dispatcher) = dispatcher.upgrade() {
                for (name, _) in results.iter().filter(|(_, result)| *result == TrialResult::Sent) {
                    dispatcher.note_that_it_works(name);
                }
            }
            request.answer(&results);
        });
    }

    /// Jumps on a thread, if a click on a notification has asked for that.
    fn make_jump(&self) {
        let Some(id) = self.background.take_jump() else { return };
        let machine = self.machine.clone();
        let jump = move || {
            let fleet = machine.fleet_as_heard(Timestamp::now(), &mut Vec::new());
            if let Some(way) = fleet.find(&id).ok().and_then(|agent| machine.go_to(agent)) {
                // There is no other place to say that this has failed too.
                let _ = notify("a jump has not arrived", &way);
            }
        };
        std::thread::Builder::new().spawn(jump).err().inspect(|error| self.context.warn(error));
    }

    fn take_update(&mut self, watcher: &mut Watcher, dispatcher: &Dispatcher, timeout: Duration) {
        let Some(update) = watcher.next_timeout(timeout) else { return };
        dispatcher.take(&update);
        self.marks.show(update.fleet());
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
        let is_on = self.background.is_on();
        if self.lock.is_withdrawn() || (self.was_on && !is_on) {
            return Some(Change::End);
        }
        self.was_on = is_on;
        let changed = SavedRoutes::of(self.machine).in_force().ok().filter(|saved| saved != routes);
        let successor = || self.program.successor().map(Change::Program);
        changed.map(Change::Routes).or_else(successor).or_else(|| self.background.better_desktop().map(Change::Desktop))
    }
}
