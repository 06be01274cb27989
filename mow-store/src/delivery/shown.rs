//! The notices that a route has delivered and can still withdraw. Every program with that route shares them.

use std::time::Duration;

use mow_core::{Timestamp, alerts::Alert, time};
use serde::{Deserialize, Serialize};

use super::{
    board::{Board, is_a_scripts_outcome},
    route::Notice,
};

/// Beyond this many, the oldest are forgotten and stay with the person.
const MOST_SHOWN: usize = 1000;
/// A notice that has replaced many others stays for the causes of this many.
const MOST_CAUSES: usize = 200;
/// Nothing is withdrawn this soon, so that an agent's next request can take its place.
const GRACE: Duration = Duration::from_millis(300);
/// A script's outcome may be over at once, and the person needs this long to read of it.
const TIME_TO_READ: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shown {
    pub(super) receipt: String,
    /// The ids of the alerts that it stands for, the latest last. It is withdrawn when none is open.
    pub(super) alerts: Vec<String>,
    /// The id of the agent that it is about, unless it is a summary.
    pub(super) agent: Option<String>,
    /// The machines of its agents, with `None` for this one.
    machines: Vec<Option<String>>,
    /// Every program knows of a problem, so any can tell that it is over.
    #[serde(default)]
    is_about_a_problem: bool,
    at: Timestamp,
    pub(super) stays_until: Timestamp,
}

/// Returns the agent whose earlier notice this one may replace.
pub(super) fn agent_of(notice: &Notice) -> Option<&str> {
    match notice.alerts() {
        [only] => only.agent().map(|agent| agent.id()),
        _ => None,
    }
}

impl Shown {
    pub(super) fn new(receipt: String, notice: &Notice, now: Timestamp) -> Self {
        let agents = notice.alerts().iter().filter_map(Alert::agent);
        let mut machines: Vec<_> = agents.map(|agent| agent.machine().map(str::to_owned)).collect();
        machines.sort();
        machines.dedup();
        let stays = if notice.alerts().iter().any(is_a_scripts_outcome) { TIME_TO_READ } else { GRACE };
        Self {
            receipt,
            alerts: notice.alerts().iter().rev().map(|alert| alert.id().to_string()).collect(),
            agent: agent_of(notice).map(str::to_owned),
            machines,
            is_about_a_problem: notice.alerts().iter().all(|alert| alert.problem().is_some()),
            at: now,
            stays_until: now.checked_add(stays).unwrap_or(now),
        }
    }

    /// Adds it to `all`. If it has replaced another, it stays for the causes of that one too.
    pub(super) fn add_to(mut self, all: &mut Vec<Self>) {
        if let Some(place) = all.iter().position(|other| other.receipt == self.receipt) {
            self.alerts.splice(..0, all.remove(place).alerts);
        }
        self.alerts.drain(..self.alerts.len().saturating_sub(MOST_CAUSES));
        all.push(self);
        all.drain(..all.len().saturating_sub(MOST_SHOWN));
    }

    /// Returns whether its causes have ended. `is_own` says that this program was given one of its alerts.
    /// Another program's notice is judged only by a later board that has all its agents' machines.
    pub(super) fn has_ended(&self, board: &Board, is_own: bool) -> bool {
        let can_judge = || {
            (!self.machines.is_empty() || self.is_about_a_problem)
                && self.machines.iter().all(|machine| board.knows(machine.as_deref()))
                && !time::since(self.at, board.fleet.now()).is_zero()
        };
        !self.alerts.iter().any(|id| board.open.has_written(id)) && (is_own || can_judge())
    }
}
