//! What is new enough to tell a person: a difference between two boards, by request and by turn, never by text.
//!
//! ```
//! use mow_core::{Timestamp, alerts::Alerts, fleet::{Fleet, Report, State}};
//!
//! let now = Timestamp::UNIX_EPOCH;
//! let mut alerts = Alerts::new();
//! alerts.of_fleet(&Fleet::new([], now)); // What the first board has is old news.
//!
//! let asks = Report::custom("deploy", State::Waiting).with_detail("Promote?");
//! let fleet = Fleet::from_reports([(&asks, now)], now);
//! assert_eq!(alerts.of_fleet(&fleet)[0].headline(), "deploy needs input");
//! assert!(alerts.of_fleet(&fleet).is_empty());
//! ```

mod alert;
mod cause;
mod headline;
mod memory;

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

pub use alert::Alert;
use cause::Cause;
use jiff::Timestamp;
use memory::{Delivery, Memory};

use crate::{
    Dashboard, Pin,
    dashboard::{Attention, AttentionKind},
    fleet::{ALERT_HOLD, Agent, Fleet, Reason, State},
    time,
};

/// The two boards alert for different things unless they are told otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Board {
    Agents,
    Project,
}

/// Finds the alerts in one board after another.
///
/// An alert for a permission or a finished turn is held back for 0.4 seconds, in case a hook of the person's own
/// or a queued prompt shows that nobody is needed. [`next_due`](Self::next_due) says when to look again.
#[derive(Clone, Debug, Default)]
pub struct Alerts {
    kinds: Option<Vec<State>>,
    after: Duration,
    has_seen_a_board: bool,
    memory: Memory,
    next_due: Option<Timestamp>,
    /// The agents with no hooks that were at work on the last board, each with when its work began.
    unhooked_at_work: HashMap<String, Timestamp>,
}

impl Alerts {
    /// Alerts on a fleet for what waits, fails, loops or finishes a turn, and on a dashboard for pins and verifications.
    pub fn new() -> Self {
        Self::default()
    }

    /// Alerts for these kinds instead.
    #[must_use]
    pub fn on(self, kinds: impl IntoIterator<Item = State>) -> Self {
        Self { kinds: Some(kinds.into_iter().collect()), ..self }
    }

    /// Alerts only for what is still so after this long.
    #[must_use]
    pub fn after(self, after: Duration) -> Self {
        Self { after, ..self }
    }

    /// When the next alert that is held back or delayed falls due, if its cause lasts until then.
    pub fn next_due(&self) -> Option<Timestamp> {
        self.next_due
    }

    /// The alerts that are due at this fleet's moment.
    pub fn of_fleet(&mut self, fleet: &Fleet) -> Vec<Alert> {
        let causes = Cause::of_agents(fleet.agents()).collect();
        self.update(causes, fleet.agents(), Board::Agents, fleet.now())
    }

    /// The alerts that are due at this dashboard's moment.
    pub fn of_dashboard(&mut self, dashboard: &Dashboard) -> Vec<Alert> {
        let attention = dashboard.attention();
        let shown: HashSet<_> = dashboard.alerts().into_iter().map(Pin::identity).collect();
        let logged = dashboard.board().pins().into_iter().filter(|pin| !pin.is_request);
        // A stalled agent alerts for itself.
        let has_agent = |it: &Attention| {
            it.kind() == AttentionKind::Stalled && dashboard.agents().iter().any(|agent| agent.row() == *it.phase())
        };
        let causes = logged
            .map(|pin| Cause::Pin { pin, is_shown: shown.contains(&pin.identity()) })
            .chain(Cause::of_agents(dashboard.agents()))
            .chain(attention.iter().filter(|it| !has_agent(it)).map(Cause::Attention))
            .collect();
        self.update(causes, dashboard.agents(), Board::Project, dashboard.now())
    }

    fn update(&mut self, causes: Vec<Cause<'_>>, agents: &[Agent], board: Board, now: Timestamp) -> Vec<Alert> {
        let keys: Vec<_> = causes.iter().map(|cause| cause.key()).collect();
        let remembered = self.memory.recall(&keys, now);
        self.next_due = None;

        let mut alerts = Vec::new();
        for ((cause, key), remembered) in causes.into_iter().zip(keys).zip(remembered) {
            let mut delivery = remembered.unwrap_or_else(|| self.decide(cause, board, now));
            if let Delivery::Due(due) = delivery {
                // A hold that ends further off than any can is from before the clock was set back.
                let hold = cause.alert_from().filter(|from| time::since(now, *from) <= ALERT_HOLD);
                let due = hold.map_or(due, |hold| hold.max(due));
                if due <= now {
                    alerts.push(cause.alert());
                    delivery = Delivery::Sent;
                } else {
                    self.next_due = Some(self.next_due.map_or(due, |next| next.min(due)));
                }
            }
            self.memory.note(key, delivery);
        }

        self.note_unhooked_work(agents);
        self.has_seen_a_board = true;
        alerts
    }

    /// A turn goes on through its requests, so it keeps the time at which it was first seen.
    fn note_unhooked_work(&mut self, agents: &[Agent]) {
        let before = std::mem::take(&mut self.unhooked_at_work);
        for agent in agents.iter().filter(|agent| !agent.is_hooked() && agent.state() != State::Idle) {
            let began = before.get(agent.id()).copied().unwrap_or(agent.since());
            self.unhooked_at_work.insert(agent.id().to_owned(), began);
        }
    }

    /// What becomes of a cause that is seen for the first time. Each rule names a reason to skip it.
    fn decide(&self, cause: Cause<'_>, board: Board, now: Timestamp) -> Delivery {
        // On the first board, the delay counts from when the cause arose.
        let began = if self.has_seen_a_board { now } else { cause.since().map_or(now, |since| since.min(now)) };
        let due = time::after(began, self.after);
        let is_skipped = !cause.is_news()
            || !self.is_wanted(cause, board)
            || self.is_a_turn_that_was_not_seen(cause)
            || self.was_due_before_the_first_board(due, now);
        if is_skipped { Delivery::Skipped } else { Delivery::Due(due) }
    }

    /// A stall alerts only when asked for, unless it is a loop. In a project, so do an agent's failures and turns.
    fn is_wanted(&self, cause: Cause<'_>, board: Board) -> bool {
        match (&self.kinds, cause) {
            (Some(kinds), _) => kinds.contains(&cause.state()),
            (None, Cause::Turn(agent)) if agent.reason() == Some(Reason::Looping) => true,
            (None, Cause::Turn(_)) if board == Board::Project => false,
            (None, _) => cause.state() != State::Stalled,
        }
    }

    /// A status file shows a finished turn and a new session alike, so only work that was seen makes it a turn.
    /// A command such as `/clear` is busy too, but only for a moment.
    fn is_a_turn_that_was_not_seen(&self, cause: Cause<'_>) -> bool {
        let Cause::Turn(agent) = cause else { return false };
        let lasted = |began: &Timestamp| time::since(*began, agent.since()) >= ALERT_HOLD;
        agent.state() == State::Idle && !agent.is_hooked() && !self.unhooked_at_work.get(agent.id()).is_some_and(lasted)
    }

    /// What the first board has is old news.
    fn was_due_before_the_first_board(&self, due: Timestamp, now: Timestamp) -> bool {
        !self.has_seen_a_board && due <= now
    }
}
