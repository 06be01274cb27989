//! What is stored about alerts in the background: whether they are on, which process runs them, and how its routes fare.

mod desktop;
mod jump;
mod trial;

pub use crate::machine::process_file::BackgroundLock;
pub use desktop::DesktopVariables;
pub use trial::{TrialRequest, TrialResult, TrialResults};

use crate::{
    Error,
    delivery::RouteStatus,
    file,
    machine::{
        Machine, Record,
        process_file::{self, ProcessFile},
    },
};

/// The files of the background process.
#[derive(Debug)]
pub struct Background {
    machine: Machine,
    process: ProcessFile,
}

impl Background {
    /// Returns the files of this machine's user.
    pub fn of(machine: &Machine) -> Self {
        Self { machine: machine.clone(), process: ProcessFile::in_folder(machine.state_folder()) }
    }

    /// Returns whether the person has turned the alerts on. Settings that cannot be read turn nothing off.
    pub fn is_on(&self) -> bool {
        self.process.is_wanted(self.machine.all_settings().ok().as_ref())
    }

    /// Changes the setting.
    pub fn set_on(&self, is_on: bool) -> Result<(), Error> {
        self.machine.change_settings(|settings| settings.set(process_file::SETTING, Some(is_on)))
    }

    /// Returns whether a process runs or is starting.
    pub fn is_running(&self) -> bool {
        self.process.is_running()
    }

    /// Returns the id of the process, once it watches the agents.
    pub fn pid(&self) -> Option<u32> {
        self.process.pid()
    }

    /// Makes this the one process. It returns `None` if another is.
    pub fn lock(&self) -> Result<Option<BackgroundLock>, Error> {
        self.process.lock()
    }

    /// Asks the process to end, and says whether it has in time.
    pub fn stop(&self) -> Result<bool, Error> {
        self.process.stop()
    }

    /// Makes room for a new process, if the one that holds the lock is suspended.
    pub fn replace_if_suspended(&self) -> Result<(), Error> {
        let is_suspended = self.is_running() && self.process.trouble(self.machine.system()).is_some();
        if is_suspended { self.process.withdraw() } else { Ok(()) }
    }

    /// Offers this process's desktop to the background process.
    pub fn offer_desktop(&self) {
        desktop::offer(self.machine.state_folder());
    }

    /// Returns the desktop that was offered last, if that is better than this process's own.
    pub fn better_desktop(&self) -> Option<DesktopVariables> {
        desktop::better(self.machine.state_folder())
    }

    /// Has the process try each of its routes. It returns `None` if the process does not answer.
    pub fn ask_for_trial(&self) -> Result<Option<TrialResults>, Error> {
        trial::ask(self.machine.state_folder())
    }

    /// Takes the next request for a trial, if there is one.
    pub fn take_trial(&self) -> Option<TrialRequest> {
        trial::take(self.machine.state_folder())
    }

    /// Asks the process to jump to the agent with this id.
    pub fn ask_for_jump(&self, id: &str) -> Result<(), Error> {
        jump::ask(self.machine.state_folder(), id)
    }

    /// Takes the id of the agent to which a jump was asked for, if there is one.
    pub fn take_jump(&self) -> Option<String> {
        jump::take(self.machine.state_folder())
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
