//! Finds mow's own problems. Every front end, every route and the doctor get them from here.

use std::{
    io::{self, ErrorKind, Write},
    path::Path,
    time::{Duration, Instant},
};

use mow_core::{
    Problem, Timestamp,
    fleet::{Health, Trouble},
    intake::DescribedHost,
    machines::CANNOT_REPORT,
};

use super::{
    failures::Failures,
    pause,
    process_file::{ProcessFile, read_switch},
    routes_file::RoutesFile,
    state::StateFolder,
};
use crate::{Error, Warning, file};

const PROCESS: &str = "process";
/// A watcher sees the background process missing for a moment while that starts, or takes up a new binary.
const RESTART: Duration = Duration::from_secs(3);

/// Returns why no file can be written in the folder of the sessions.
fn try_to_write(state: &StateFolder) -> Option<io::Error> {
    let nearest = state.sessions.folder.ancestors().find(|folder| folder.exists())?;
    tempfile::tempfile_in(nearest).and_then(|mut file| file.write_all(&[b' '; 4096])).err()
}

fn write_warning(state: &StateFolder, cause: &io::Error) -> Warning {
    // The error names the trial file, which would only confuse.
    let cause = cause.to_string();
    let cause = cause.split(" at path ").next().unwrap_or_default();
    Warning::new(
        &state.path,
        Problem::new(format!("agents cannot report, since this folder cannot be written: {cause}")),
    )
}

/// Says why agents cannot report, if they cannot.
pub(super) fn check_folder(state: &StateFolder) -> Option<Warning> {
    try_to_write(state).map(|cause| write_warning(state, &cause))
}

/// Nothing can record when this arose, so it is dated from the hour. Watchers that meet it within one hour then send it once.
fn cannot_report(warning: &Warning, now: Timestamp) -> Trouble {
    let hour = Timestamp::from_second(now.as_second() / 3600 * 3600).unwrap_or(now);
    let fix = "Make room there or make it writable, and then look at each agent's terminal";
    Trouble::new(CANNOT_REPORT, "mow may be missing requests", &warning.to_string(), fix, hour)
}

fn unreadable(id: &str, headline: &str, path: &Path, cause: &dyn std::fmt::Display) -> Trouble {
    let fix = "Mend that file. Until then, the last good one that mow has read stays in force";
    Trouble::new(id, headline, &cause.to_string(), fix, file::modified(path).unwrap_or_default())
}

/// Returns every problem but that of the state folder, which takes a trial write.
fn other_problems(state: &StateFolder) -> Vec<Trouble> {
    let (mut problems, config_file) = (Vec::new(), state.settings.config_file());
    let settings: Result<_, Error> = state.settings.json_as_it_is();
    let settings_fault = match &settings {
        Err(error) => Some(error.to_string()),
        Ok(settings) => read_switch(settings).err().map(|cause| format!("{}: {cause}", config_file.display())),
    };
    if let Some(cause) = settings_fault {
        problems.push(unreadable("settings", "The settings cannot be read", &config_file, &cause));
    }
    for (name, host) in settings.iter().flat_map(DescribedHost::all_in) {
        let (headline, since) =
            (format!("The host {name} cannot be followed"), file::modified(&config_file).unwrap_or_default());
        let fix = format!("Mend its description in {}", config_file.display());
        problems.extend(host.err().map(|cause| Trouble::new(&format!("hosts:{name}"), &headline, &cause, &fix, since)));
    }
    let routes = RoutesFile::beside(&config_file, &state.path);
    if let Err(error) = routes.read() {
        problems.push(unreadable("routes", "The routes cannot be read", routes.path(), &error));
    }
    let process = ProcessFile::in_folder(&state.path);
    if process.is_wanted(settings.or_else(|_| state.settings.json()).ok().as_ref())
        && let Some(headline) = process.trouble(state.system)
    {
        problems.push(Trouble::new(PROCESS, headline, "", "Run `mow alerts on`", process.since()));
    }
    problems.extend(Failures::new(&state.path, state.system).problems());
    problems
}

/// Returns how mow stands, for one list. Such a reader may be in a sandbox, so only a full disk counts as a folder that cannot be written.
pub(super) fn look_once(state: &StateFolder, now: Timestamp) -> Health {
    let is_full = |cause: &io::Error| matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
    let full = try_to_write(state).filter(is_full).map(|cause| cannot_report(&write_warning(state, &cause), now));
    Health { problems: full.into_iter().chain(other_problems(state)).collect(), paused: pause::read(&state.path, now) }
}

/// Returns every problem, for the doctor.
pub(super) fn examine(state: &StateFolder, now: Timestamp) -> Health {
    let unwritable = check_folder(state).map(|warning| cannot_report(&warning, now));
    Health {
        problems: unwritable.into_iter().chain(other_problems(state)).collect(),
        paused: pause::read(&state.path, now),
    }
}

/// How mow stands, kept up to date for a watcher.
#[derive(Debug, Default)]
pub(super) struct LiveHealth {
    pub(super) health: Health,
    /// Why agents cannot report, as a warning and as the problem that it was when it arose.
    unwritable: Option<(Warning, Trouble)>,
    process_missing_since: Option<Instant>,
}

impl LiveHealth {
    pub(super) fn warning(&self) -> Option<&Warning> {
        self.unwritable.as_ref().map(|(warning, _)| warning)
    }

    pub(super) fn try_folder(&mut self, state: &StateFolder, now: Timestamp) {
        let known = self.unwritable.take();
        self.unwritable = check_folder(state).map(|warning| {
            let problem = known.map_or_else(|| cannot_report(&warning, now), |(_, problem)| problem);
            (warning, problem)
        });
    }

    pub(super) fn refresh(&mut self, state: &StateFolder, now: Timestamp) {
        let mut problems = other_problems(state);
        if problems.iter().any(|problem| problem.id() == PROCESS) {
            let has_lasted = self.process_missing_since.get_or_insert_with(Instant::now).elapsed() >= RESTART;
            problems.retain(|problem| problem.id() != PROCESS || has_lasted);
        } else {
            self.process_missing_since = None;
        }
        let unwritable = self.unwritable.iter().map(|(_, problem)| problem.clone());
        self.health = Health { problems: unwritable.chain(problems).collect(), paused: pause::read(&state.path, now) };
    }

    /// Returns whether a pause has run out since the last refresh.
    pub(super) fn has_pause_ended(&self, now: Timestamp) -> bool {
        self.health.paused.and_then(|pause| pause.until).is_some_and(|until| until <= now)
    }
}

/// Keeps a copy of the settings and of the routes, for when the person next spoils them.
pub(super) fn keep_copies(state: &StateFolder) {
    state.settings.keep_copy();
    RoutesFile::beside(&state.settings.config_file(), &state.path).keep_copy();
}
