//! The machine's agents, read again when their files change.

use mow_store::{Machine, Survey, Warning};

use crate::live::{Changes, Waker};

pub(super) struct Agents {
    pub(super) machine: Machine,
    pub(super) survey: Survey,
    pub(super) changes: Changes,
    pub(super) warnings: Vec<Warning>,
}

impl Agents {
    pub(super) fn new(waker: &Waker, poll: bool) -> Self {
        let machine = Machine::from_env();
        Self {
            survey: machine.survey(&mut Vec::new()),
            changes: Changes::new(waker, poll),
            warnings: Vec::new(),
            machine,
        }
    }

    /// Reads the files if they may have changed, and says whether it did.
    pub(super) fn reload(&mut self) -> bool {
        let is_due = self.changes.take();
        if is_due {
            self.changes.watch(self.machine.folders());
            self.warnings.clear();
            self.survey = self.machine.survey(&mut self.warnings);
        }
        is_due
    }
}
