//! What is stored about alerts in the background: whether they are on, which process runs them, and how its routes fare.
//!
//! The process holds a lock on `alerts.lock`, and ends when that file is removed. So no process is ever signalled,
//! whose id might be another's by now, or belong to a container.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use mow_core::text::switch;

use crate::{
    Error,
    delivery::RouteStatus,
    file,
    machine::{Machine, OpenFile, Record},
};

const SETTING: &str = "alerts";
/// A reader holds the lock for a moment to see whether it is free, so a process that starts tries for this long.
const START_TIMEOUT: Duration = Duration::from_millis(200);
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

/// The files of the background process.
#[derive(Debug)]
pub struct Background {
    machine: Machine,
    lock: PathBuf,
}

/// The right to be the one background process.
#[derive(Debug)]
pub struct BackgroundLock(OpenFile);

impl BackgroundLock {
    /// Returns whether the process has been asked to end.
    pub fn is_withdrawn(&self) -> bool {
        !self.0.is_linked()
    }

    /// Writes down that this process now watches the agents.
    pub fn note_ready(&mut self) -> Result<(), Error> {
        self.0.write_at(0, &format!("{}\n", std::process::id()))
    }
}

fn is_held(lock: &File) -> bool {
    matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))
}

impl Background {
    /// Those of this machine's user.
    pub fn of(machine: &Machine) -> Self {
        Self { machine: machine.clone(), lock: machine.state_folder().join("alerts.lock") }
    }

    /// Returns whether the person has turned it on.
    pub fn is_on(&self) -> Result<bool, Error> {
        let setting = self.machine.all_settings()?.get(SETTING).map(|value| value.to_text().to_lowercase());
        Ok(setting.is_some_and(|text| switch(text.trim()) == Some(true)))
    }

    /// Changes the setting.
    pub fn set_on(&self, is_on: bool) -> Result<(), Error> {
        self.machine.change_settings(|settings| settings.set(SETTING, Some(is_on)))
    }

    /// Returns whether a process runs or is starting.
    pub fn is_running(&self) -> bool {
        File::open(&self.lock).is_ok_and(|lock| is_held(&lock))
    }

    /// Returns the id of the process, once it watches the agents.
    pub fn pid(&self) -> Option<u32> {
        io::read_to_string(File::open(&self.lock).ok().filter(is_held)?).ok()?.trim().parse().ok()
    }

    /// Makes this the one process. It is `None` if another is.
    pub fn lock(&self) -> Result<Option<BackgroundLock>, Error> {
        match OpenFile::lock(&self.lock, START_TIMEOUT) {
            Ok(mut file) => file.clear().map(|()| Some(BackgroundLock(file))),
            Err(error) if error.kind() == ErrorKind::TimedOut => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Asks the process to end, and says whether it has in time.
    pub fn stop(&self) -> Result<bool, Error> {
        let Ok(lock) = File::open(&self.lock) else { return Ok(true) };
        fs::remove_file(&self.lock).map_err(Error::to("remove", &self.lock))?;
        let began = Instant::now();
        while is_held(&lock) {
            if began.elapsed() > STOP_TIMEOUT {
                return Ok(false);
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(true)
    }

    fn record(&self) -> Record {
        Record::new(self.machine.state_folder().join("alerts.json"))
    }

    /// Returns how each of the routes with these names has last fared, in this process or an earlier one.
    pub fn statuses<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<RouteStatus> {
        let stored: Vec<RouteStatus> = self.record().json().unwrap_or_default();
        let find = |name| stored.iter().find(|status| status.name() == name).cloned();
        names.into_iter().map(|name| find(name).unwrap_or_else(|| RouteStatus::new(name))).collect()
    }

    /// Writes down how the routes fare. One that has not yet delivered keeps the time at which it last did.
    pub fn note_statuses(&self, current: &[RouteStatus]) -> Result<(), Error> {
        let mut statuses = self.statuses(current.iter().map(RouteStatus::name));
        for (stored, current) in statuses.iter_mut().zip(current) {
            stored.delivered = current.delivered.or(stored.delivered);
            stored.failure.clone_from(&current.failure);
        }
        self.record().replace(&file::json(&statuses))
    }
}
