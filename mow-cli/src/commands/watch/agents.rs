//! The machine's agents, read again when their files change.

use std::time::{Duration, Instant};

use mow_store::{Machine, Survey, Warning};

use crate::live::{Changes, Waker};

/// How often the state folder is tried.
const CHECK_GAP: Duration = Duration::from_secs(10);

pub(super) struct Agents {
    pub(super) machine: Machine,
    pub(super) survey: Survey,
    pub(super) changes: Changes,
    pub(super) warnings: Vec<Warning>,
    /// Why agents cannot report.
    pub(super) trouble: Option<Warning>,
    checked: Option<Instant>,
}

impl Agents {
    pub(super) fn new(waker: &Waker, poll: bool) -> Self {
        let machine = Machine::from_env();
        Self {
            survey: machine.survey(&mut Vec::new()),
            changes: Changes::new(waker, poll),
            warnings: Vec::new(),
            trouble: None,
            checked: None,
            machine,
        }
    }

    /// Reads the files if they may have changed, and says whether it did.
    pub(super) fn reload(&mut self) -> bool {
        let is_due = self.changes.take();
        if is_due {
            self.warnings.clear();
            self.survey = self.machine.survey(&mut self.warnings);
            self.changes.watch(self.survey.folders().iter().cloned());
        }
        // A hook that cannot write changes no file, so this goes by the clock.
        if self.checked.is_none_or(|checked| checked.elapsed() >= CHECK_GAP) {
            self.trouble = self.machine.check_state_folder();
            self.checked = Some(Instant::now());
        }
        is_due
    }
}
