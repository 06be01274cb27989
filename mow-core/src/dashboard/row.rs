//! One phase's row.

use std::time::Duration;

use crate::{
    Percent, PhaseId,
    agents::fleet::Agent,
    dashboard::planning::{Plan, Status},
};

/// Where a phase stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowState {
    /// At work.
    Running,
    /// Running, but silent for too long.
    Stalled,
    /// It waits for a person.
    Waiting,
    /// Its agents have ended their turns.
    Idle,
    /// Held up by a blocker, or by other phases.
    Blocked,
    /// It failed, or has an error pinned.
    Failed,
    /// Done.
    Complete,
    /// Its status is not a known one, and shows as written.
    Other,
}

impl RowState {
    /// Returns the state that a Status cell of `STATE.md`, such as `executing (planning)`, stands for.
    #[doc(hidden)]
    pub fn from_status(status: &str) -> Self {
        match Status::parse(status) {
            Status::Unstated | Status::Executing(_) => Self::Running,
            Status::WaitsOn(_) | Status::Blocked(_) => Self::Blocked,
            Status::Failed(_) => Self::Failed,
            Status::Complete => Self::Complete,
            Status::NotStarted | Status::Other(_) => Self::Other,
        }
    }

    /// Returns the state's name in JSON.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Stalled => "stalled",
            Self::Waiting => "waiting",
            Self::Idle => "idle",
            Self::Blocked => "blocked",
            Self::Failed => "failed",
            Self::Complete => "complete",
            Self::Other => "other",
        }
    }
}

/// One started phase, or one agent that has no phase.
///
/// ```
/// use mow_core::{Board, Dashboard, Timestamp, dashboard::Sources, planning::Planning};
///
/// let mut planning = Planning::new();
/// planning.read_state("## Active Phases\nPhase | Name | Status | Plans\n7 | Cart | executing | 2/3\n");
/// let dashboard = Dashboard::new(Sources::new(Board::new(), vec![]).with_planning(planning), Timestamp::UNIX_EPOCH);
/// let row = &dashboard.rows()[0];
/// assert_eq!((row.phase().label(), row.name(), row.progress()), ("Phase 7".to_owned(), "Cart", (2, 3)));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub(super) phase: PhaseId,
    pub(super) name: String,
    pub(super) state: RowState,
    pub(super) activity: String,
    pub(super) elapsed: Option<Duration>,
    pub(super) progress: (usize, usize),
    pub(super) plans: Vec<Plan>,
    pub(super) worker: Option<String>,
    pub(super) pane: Option<String>,
    pub(super) agents: Vec<Agent>,
    pub(super) verification: Option<super::planning::Verification>,
}

impl Row {
    /// Returns the row's id.
    pub fn phase(&self) -> &PhaseId {
        &self.phase
    }

    /// Returns the row's name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns where the row stands.
    pub fn state(&self) -> RowState {
        self.state
    }

    /// Returns what the row is doing.
    pub fn activity(&self) -> &str {
        &self.activity
    }

    /// Returns how long the row has waited or been silent; for a complete phase, how long it took.
    #[doc(hidden)]
    pub fn elapsed(&self) -> Option<Duration> {
        self.elapsed
    }

    /// Complete plans, and all plans.
    #[doc(hidden)]
    pub fn progress(&self) -> (usize, usize) {
        self.progress
    }

    /// Complete plans over all plans.
    pub fn percent(&self) -> Percent {
        if self.state == RowState::Complete { Percent::FULL } else { Percent::of(self.progress.0, self.progress.1) }
    }

    /// Returns the row's plans, where its folder lists them.
    #[doc(hidden)]
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// Returns the row's agents, the most urgent first.
    #[doc(hidden)]
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// Returns the row's worker, by `STATE.md`.
    #[doc(hidden)]
    pub fn worker(&self) -> Option<&str> {
        self.worker.as_deref()
    }

    /// Returns the tmux pane of its waiting agent, or else of the one that reported last.
    #[doc(hidden)]
    pub fn pane(&self) -> Option<&str> {
        self.pane.as_deref()
    }
}
