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
//!
//! A host's own payload gives an alert in the same way:
//!
//! ```
//! use std::time::Duration;
//! use mow_core::{Fleet, Timestamp, alerts::Alerts, fleet::Host};
//!
//! let (now, mut alerts) = (Timestamp::UNIX_EPOCH, Alerts::new());
//! alerts.of_fleet(&Fleet::new([], now));
//!
//! // What a host gives its hook becomes a report, and reports add up to the fleet.
//! let payload = r#"{"hook_event_name": "PermissionRequest", "session_id": "s1",
//!                   "tool_name": "Bash", "tool_input": {"command": "npm test"}}"#;
//! let report = Host::Claude.report(payload)?.unwrap().with_name("fix-login");
//! let fleet = Fleet::from_reports([(&report, now)], now + Duration::from_secs(1));
//!
//! let alert = alerts.of_fleet(&fleet).remove(0);
//! assert_eq!((alert.headline(), alert.detail()), ("fix-login needs input", "Bash: npm test"));
//! # Ok::<(), mow_core::Problem>(())
//! ```

mod alert;
mod cause;
mod desk;
mod headline;
mod kind;
mod memory;
mod open;

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

pub use alert::{Alert, AlertId};
use cause::Cause;
pub(crate) use cause::ProjectCause;
pub use desk::{Desk, Notices, summary};
use jiff::Timestamp;
pub use kind::AlertKind;
use memory::{Delivery, Known, Memory};
#[doc(hidden)]
pub use open::OpenAlerts;

use crate::{
    agents::{
        fleet::{Agent, Fleet, LinkState, MachineStatus, Reason, State},
        rules::Basis,
        sessions::{ALERT_HOLD, LONGEST_HOLD},
    },
    time,
};

/// Finds the alerts in one board after another.
///
/// An alert for a permission or a finished turn is held back for 0.4 seconds, in case a hook of the person's own
/// or a queued prompt shows that nobody is needed. [`next_due`](Self::next_due) says when to look again.
///
/// ```
/// use std::time::Duration;
/// use mow_core::{Fleet, Timestamp, alerts::Alerts, fleet::{Report, State}};
///
/// // For a phone: only what waits, and only if nobody has answered within two minutes.
/// let mut alerts = Alerts::new().on([State::Waiting]).after(Duration::from_secs(120));
/// let (asks, asked) = (Report::custom("deploy", State::Waiting), Timestamp::UNIX_EPOCH);
/// alerts.of_fleet(&Fleet::new([], asked));
/// assert!(alerts.of_fleet(&Fleet::from_reports([(&asks, asked)], asked)).is_empty());
///
/// let due = alerts.next_due().unwrap();
/// assert_eq!(alerts.of_fleet(&Fleet::from_reports([(&asks, asked)], due))[0].headline(), "deploy needs input");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Alerts {
    kinds: Option<Vec<AlertKind>>,
    after: Duration,
    catches_up: bool,
    tells_of_limits: bool,
    /// The moment of the last board.
    looked: Option<Timestamp>,
    /// The moment of the first board.
    began: Option<Timestamp>,
    /// The other machines that have sent a current list.
    answered: HashSet<String>,
    memory: Memory,
    open: OpenAlerts,
    next_due: Option<Timestamp>,
    /// The alerts from the last board that only a route wants.
    for_routes: Vec<Alert>,
    /// The agents with no hooks that were at work on the last each with when its work began.
    unhooked_at_work: HashMap<String, Timestamp>,
    /// The agents whose turn had ended on the last board, but for a hook of the person's own.
    ending: HashSet<String>,
}

impl Alerts {
    /// Alerts on a fleet for what waits, fails, loops or finishes a turn, and on a dashboard for pins and verifications.
    pub fn new() -> Self {
        Self::default()
    }

    /// Alerts for these kinds instead. A problem of mow's own always alerts.
    #[must_use]
    pub fn on(self, kinds: impl IntoIterator<Item = impl Into<AlertKind>>) -> Self {
        Self { kinds: Some(kinds.into_iter().map(Into::into).collect()), ..self }
    }

    /// Alerts only for what is still so after this long.
    #[must_use]
    pub fn after(self, after: Duration) -> Self {
        Self { after, ..self }
    }

    /// Also alerts for what is open on the first board. It is for a program that writes down what it has sent,
    /// as `mow_store::Route` does, and so sends after a restart what it missed.
    #[must_use]
    pub fn catching_up(self) -> Self {
        Self { catches_up: true, ..self }
    }

    /// Also alerts when a usage limit passes 90%, and for the agents that are still stopped five minutes after its reset.
    /// Those alerts have no [agent](Alert::agent).
    #[must_use]
    #[doc(hidden)]
    pub fn with_limits(self) -> Self {
        Self { tells_of_limits: true, ..self }
    }

    /// Returns whether the kinds were chosen with [`on`](Self::on).
    pub(crate) fn has_chosen_kinds(&self) -> bool {
        self.kinds.is_some()
    }

    /// Returns when the next alert that is held back or delayed falls due, if its cause lasts until then.
    pub fn next_due(&self) -> Option<Timestamp> {
        self.next_due
    }

    /// Returns the alerts that are due at this fleet's moment.
    pub fn of_fleet(&mut self, fleet: &Fleet) -> Vec<Alert> {
        self.of_fleet_and_outcomes(fleet, &[])
    }

    /// Returns the further alerts from the last board, which only a route wants: those that were open on the first board,
    /// since it may have missed them, and stalls, since it may have asked for those.
    #[doc(hidden)]
    pub fn take_alerts_for_routes(&mut self) -> Vec<Alert> {
        std::mem::take(&mut self.for_routes)
    }

    /// Returns the causes on the last board.
    #[doc(hidden)]
    pub fn open(&self) -> &OpenAlerts {
        &self.open
    }

    /// Works like [`of_fleet`](Self::of_fleet), but with the agents as they were in each outcome that fell due since the last board.
    #[doc(hidden)]
    pub fn of_fleet_and_outcomes(&mut self, fleet: &Fleet, outcomes: &[Agent]) -> Vec<Alert> {
        // A delayed alert is only for what lasts.
        let outcomes = if self.after.is_zero() { outcomes } else { &[] };
        let outcomes = outcomes.iter().filter(|then| !then.is_muted()).map(Cause::Outcome);
        let mut causes: Vec<_> =
            outcomes.chain(Cause::of_agents(fleet.agents())).chain(Cause::of_machines(fleet)).collect();
        causes.extend(fleet.problems().iter().map(Cause::Trouble));
        if self.tells_of_limits {
            causes.extend(Cause::of_limits(fleet));
        }
        let alerts = self.update(causes, fleet.agents(), fleet.machines(), fleet.now());
        let is_current =
            |it: &&MachineStatus| it.state() == LinkState::Connected && it.behind_until <= Some(fleet.now());
        for status in fleet.machines().iter().filter(is_current) {
            if !self.answered.contains(status.name()) {
                self.answered.insert(status.name().to_owned());
            }
        }
        alerts
    }

    /// Returns the alerts that are due at `now` among these causes of a project's.
    pub(crate) fn of_project(&mut self, causes: &[ProjectCause], now: Timestamp) -> Vec<Alert> {
        self.update(causes.iter().map(Cause::Project).collect(), &[], &[], now)
    }

    fn update(
        &mut self,
        causes: Vec<Cause<'_>>,
        agents: &[Agent],
        machines: &[MachineStatus],
        now: Timestamp,
    ) -> Vec<Alert> {
        if let Some(looked) = self.looked.filter(|looked| *looked > now) {
            self.memory.set_back(time::since(now, looked));
            self.began = self.began.and_then(|began| began.checked_sub(time::since(now, looked)).ok());
        }
        let keys: Vec<_> = causes.iter().map(|cause| cause.key()).collect();
        let remembered = self.memory.recall(&keys, now);
        self.next_due = None;
        self.for_routes.clear();

        let (mut alerts, mut open) = (Vec::new(), HashSet::with_capacity(keys.len()));
        for ((cause, key), remembered) in causes.into_iter().zip(keys).zip(remembered) {
            let first_seen = || self.decide(cause, key.id(), now);
            let mut known = self.memory.noted(&key).or(remembered).unwrap_or_else(first_seen);
            if let Delivery::Due(due) = known.delivery {
                match held_until(cause, due, machines, now) {
                    _ if cause.is_read() && !self.after.is_zero() => known.delivery = Delivery::Skipped,
                    Some(due) if due <= now => {
                        let overdue_since = self.was_there_at_first(cause).then_some(due);
                        let alert = Alert { overdue_since, ..cause.alert(known.id) };
                        log::debug!("An alert is due: {}.", alert.headline());
                        if known.is_for_routes_only {
                            self.for_routes.push(alert)
                        } else {
                            alerts.push(alert)
                        }
                        known.delivery = Delivery::Sent;
                    }
                    Some(due) => self.next_due = Some(self.next_due.map_or(due, |next| next.min(due))),
                    None => {}
                }
            }
            if !matches!(cause, Cause::Outcome(_)) && !cause.is_read() {
                open.insert(known.id.hash);
            }
            self.memory.note(key, known);
        }
        self.open = OpenAlerts::new(open);
        self.note_unhooked_work(agents);
        let ending =
            agents.iter().filter(|agent| agent.state() == State::Working && agent.alerting.basis == Basis::OwnHookRuns);
        self.ending = ending.map(|agent| agent.id().to_owned()).collect();
        self.looked = Some(now);
        self.began.get_or_insert(now);
        alerts
    }

    /// Whether a cause was open at the first board. Another machine tells of those only once it has answered.
    fn was_there_at_first(&self, cause: Cause<'_>) -> bool {
        // A problem is never old news, since the person's trust in the silence depends on it.
        if matches!(cause, Cause::Trouble(_)) {
            return false;
        }
        let is_on_a_first_list = cause.machine().is_some_and(|name| !self.answered.contains(name));
        // A death has no serial, and is dated from the last news before it.
        let is_dated =
            matches!(cause, Cause::Outcome(agent) if agent.machine().is_some() && agent.alerting.serial.is_some());
        self.began.is_none_or(|began| (is_on_a_first_list || is_dated) && cause.since() < Some(began))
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
    fn decide(&self, cause: Cause<'_>, id: AlertId, now: Timestamp) -> Known {
        // On the first board, the delay counts from when the cause arose.
        let began =
            if self.was_there_at_first(cause) { cause.since().map_or(now, |since| since.min(now)) } else { now };
        // A warning of a limit is about no wait of the person's, so it has no delay.
        let due = if matches!(cause, Cause::Limit(_)) { began } else { time::after(began, self.after) };
        let is_old = self.was_there_at_first(cause) && due <= now;
        let is_skipped = !cause.is_news()
            || (self.has_chosen_kinds() && !self.is_wanted(cause))
            || self.is_a_turn_that_was_not_seen(cause)
            || (is_old && !can_be_caught_up_on(cause));
        let delivery = if is_skipped {
            Delivery::Skipped
        } else if self.has_just_left_its_hooks(cause) {
            Delivery::Due(due.max(time::after(now, ALERT_HOLD)))
        } else {
            Delivery::Due(due)
        };
        Known { delivery, id, is_for_routes_only: !self.is_wanted(cause) || (is_old && !self.catches_up) }
    }

    /// Nothing records when the person's own hook ended, so the turn's own hold may be long past.
    /// That hook may have sent the agent back to work, which the host tells only a moment later.
    fn has_just_left_its_hooks(&self, cause: Cause<'_>) -> bool {
        matches!(cause, Cause::Turn(agent) if agent.state() == State::Idle && self.ending.contains(agent.id()))
    }

    /// A stall alerts only when asked for, unless it is a loop.
    fn is_wanted(&self, cause: Cause<'_>) -> bool {
        match (&self.kinds, cause) {
            (_, Cause::Limit(_) | Cause::Trouble(_)) => true,
            (Some(kinds), _) => cause.kind().is_among(kinds),
            (None, Cause::Turn(agent) | Cause::Outcome(agent)) if agent.reason() == Some(Reason::Looping) => true,
            (None, _) => cause.state() != State::Stalled,
        }
    }

    /// A status file shows a finished turn and a new session alike, so only work that was seen makes it a turn.
    /// A command such as `/clear` is busy too, but only for a moment.
    fn is_a_turn_that_was_not_seen(&self, cause: Cause<'_>) -> bool {
        let (Cause::Turn(agent) | Cause::Outcome(agent)) = cause else { return false };
        let lasted = |began: &Timestamp| time::since(*began, agent.since()) >= ALERT_HOLD;
        agent.state() == State::Idle
            && !agent.is_hooked()
            && !agent.is_unread()
            && !self.unhooked_at_work.get(agent.id()).is_some_and(lasted)
    }
}

/// A cause on the first board is old news if the person has seen it, or if its age is unknown.
fn can_be_caught_up_on(cause: Cause<'_>) -> bool {
    !cause.is_read() && (cause.since().is_some() || matches!(cause, Cause::Limit(_)))
}

/// When an alert that is `due` may be sent. It is `None` while its machine has yet to say whether the cause is still open.
fn held_until(cause: Cause<'_>, due: Timestamp, machines: &[MachineStatus], now: Timestamp) -> Option<Timestamp> {
    // An outcome is given only once, and has fallen due already.
    if matches!(cause, Cause::Outcome(_)) {
        return Some(due.min(now));
    }
    let machine = machines.iter().find(|status| Some(status.name()) == cause.machine());
    if machine.is_some_and(|status| status.state() == LinkState::Connecting) {
        return None;
    }
    let holds = cause.alert_from().into_iter().chain(machine.and_then(|status| status.behind_until));
    // A hold that ends further off than any can is from before the clock was set back.
    Some(holds.filter(|end| time::since(now, *end) <= LONGEST_HOLD).fold(due, Timestamp::max))
}
