//! The teammates that a session leads. Its host lists them as running even while they rest.

use std::time::Duration;

use jiff::Timestamp;

use crate::{agents::reports::Subagent, time};

/// A new teammate starts within this time, and a lead wakes within it when a teammate has finished.
pub(crate) const TEAM_LAG: Duration = Duration::from_secs(5);
/// Further teammates are taken for plain subagents.
const MOST_NAMES: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Team {
    pub(super) names: Vec<String>,
    /// When the current turn last started a teammate.
    pub(super) spawned: Option<Timestamp>,
    /// The lead's finished turn is not the person's before this time, since a teammate is about to start or to wake it.
    pub(super) awaited_until: Option<Timestamp>,
}

impl Team {
    pub(super) fn add(&mut self, name: &str, now: Timestamp) {
        self.spawned = Some(now);
        if self.names.len() < MOST_NAMES && !self.names.iter().any(|known| known == name) {
            self.names.push(name.to_owned());
        }
    }

    /// A teammate that runs in the lead's process reports as a subagent of its own name.
    pub(super) fn has(&self, subagent: &Subagent) -> bool {
        self.names.contains(&subagent.name)
    }

    pub(super) fn note_end_of_leads_turn(&mut self) {
        self.awaited_until = self.spawned.take().map(|at| time::after(at, TEAM_LAG));
    }

    pub(super) fn note_end_of_teammates_turn(&mut self, now: Timestamp) {
        self.awaited_until = Some(time::after(now, TEAM_LAG));
    }

    pub(crate) fn is_awaited(&self, now: Timestamp) -> bool {
        self.awaited_until.is_some_and(|until| now < until && time::since(now, until) <= TEAM_LAG)
    }
}
