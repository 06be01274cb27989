//! The file `alerts.lock`, by which any program knows whether the background process runs.
//!
//! The process holds a lock on that file, and ends when the file is removed. So no process is ever signalled,
//! whose id might be another's by now, or belong to a container.
//! The file's length is the process's id. A length can be set on a full disk, and Windows lets it be read under a lock.

use std::{
    fs::{self, File, TryLockError},
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use mow_core::{
    Problem, Timestamp,
    fleet::Process,
    json::Json,
    system::{Liveness, System},
    text::switch,
};

use crate::{Error, file, machine::records::OpenFile};

pub(crate) const SETTING: &str = "alerts";
/// A reader holds the lock for a moment to see whether it is free, so a process that starts tries for this long.
const START_TIMEOUT: Duration = Duration::from_millis(200);
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

/// Returns whether the settings turn the alerts on.
pub(crate) fn read_switch(settings: &Json) -> Result<bool, Problem> {
    let Some(value) = settings.get(SETTING) else { return Ok(false) };
    switch(value.to_text().to_lowercase().trim()).ok_or_else(|| Problem::new("alerts must be true or false"))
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
        self.0.set_length(std::process::id().into())
    }
}

fn is_held(lock: &File) -> bool {
    matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))
}

#[derive(Debug)]
pub(crate) struct ProcessFile(PathBuf);

impl ProcessFile {
    pub(crate) fn in_folder(state: &Path) -> Self {
        Self(state.join("alerts.lock"))
    }

    /// Returns whether a process should run. Where the settings cannot tell, it should if one has run and was never turned off.
    pub(crate) fn is_wanted(&self, settings: Option<&Json>) -> bool {
        settings.and_then(|settings| read_switch(settings).ok()).unwrap_or_else(|| self.0.exists())
    }

    pub(crate) fn is_running(&self) -> bool {
        File::open(&self.0).is_ok_and(|lock| is_held(&lock))
    }

    pub(crate) fn pid(&self) -> Option<u32> {
        let lock = File::open(&self.0).ok().filter(is_held)?;
        // The process of an earlier release has written its id as text.
        let written = std::io::read_to_string((&lock).take(16)).ok().and_then(|text| text.trim().parse().ok());
        written.or_else(|| lock.metadata().ok()?.len().try_into().ok()).filter(|pid| *pid > 0)
    }

    /// Returns, as the headline of a problem, why no process delivers.
    pub(crate) fn trouble(&self, system: &'static dyn System) -> Option<&'static str> {
        if !self.is_running() {
            return Some("Alerts are on, but nothing runs them");
        }
        let liveness = system.liveness(system.identify(Process::new(self.pid()?, None)));
        (liveness == Liveness::Stopped).then_some("The process that runs the alerts is suspended")
    }

    /// Returns when the last process started.
    pub(crate) fn since(&self) -> Timestamp {
        file::modified(&self.0).unwrap_or_default()
    }

    pub(crate) fn lock(&self) -> Result<Option<BackgroundLock>, Error> {
        match OpenFile::lock(&self.0, START_TIMEOUT) {
            Ok(mut file) => file.clear().map(|()| Some(BackgroundLock(file))),
            Err(error) if error.kind() == ErrorKind::TimedOut => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn stop(&self) -> Result<bool, Error> {
        let Ok(lock) = File::open(&self.0) else { return Ok(true) };
        self.withdraw()?;
        let began = Instant::now();
        while is_held(&lock) {
            if began.elapsed() > STOP_TIMEOUT {
                return Ok(false);
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(true)
    }

    /// Takes the lock away from its holder, which ends as soon as it goes on.
    pub(crate) fn withdraw(&self) -> Result<(), Error> {
        fs::remove_file(&self.0).map_err(Error::to("remove", &self.0))
    }
}
