//! One alert.

use std::time::Duration;

use jiff::Timestamp;

use super::kind::AlertKind;
use crate::{
    PhaseId, Pin,
    agents::fleet::{Agent, Limit, State},
    text::shorten,
};

/// A notification keeps the start and the end of its text, and most of that must be left for the command.
const PURPOSE_CHARS: usize = 70;

/// Tells an alert from every other, in any process and after any restart.
///
/// ```
/// use mow_core::{Fleet, Timestamp, alerts::Alerts, fleet::{Report, State}};
///
/// // Two programs that see the same request give it the same id, so they can agree on who sends it.
/// let (asks, now) = (Report::custom("deploy", State::Waiting), Timestamp::UNIX_EPOCH);
/// let fleet = Fleet::from_reports([(&asks, now)], now);
/// let [one, other] = [(); 2].map(|()| Alerts::new().catching_up().of_fleet(&fleet)[0].id());
/// assert_eq!(one, other);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AlertId {
    pub(super) hash: u64,
    /// Its cause has no time of its own, so the same id may stand for another a minute later.
    pub(super) is_reused: bool,
}

impl AlertId {
    /// Returns whether the same id may stand for another alert a minute later, as for a phase's verification.
    #[doc(hidden)]
    pub fn is_reused(self) -> bool {
        self.is_reused
    }
}

/// Sixteen hexadecimal digits.
impl std::fmt::Display for AlertId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.hash)
    }
}

/// Something to tell a person, once. It serializes as `{id, state, headline, detail, title, body, since, agent}`.
///
/// ```
/// use mow_core::{Fleet, Timestamp, alerts::Alerts, fleet::{Report, State}};
///
/// let (report, now) = (Report::custom("backup", State::Failed), Timestamp::UNIX_EPOCH);
/// let alerts = Alerts::new().catching_up().of_fleet(&Fleet::from_reports([(&report, now)], now));
/// assert_eq!((alerts[0].state(), alerts[0].headline()), (State::Failed, "backup has failed"));
/// ```
#[derive(Clone, Debug)]
pub struct Alert {
    pub(super) state: State,
    pub(super) kind: AlertKind,
    /// The id of the problem that it tells of.
    pub(super) problem: Option<String>,
    pub(super) headline: String,
    pub(super) detail: String,
    pub(super) since: Option<Timestamp>,
    pub(super) phase: Option<PhaseId>,
    pub(super) pin: Option<Pin>,
    pub(super) agent: Option<Agent>,
    pub(super) id: AlertId,
    /// The id that it shares on the desktop with other alerts of the same origin.
    pub(super) desktop_id: AlertId,
    pub(super) limit: Option<Limit>,
    /// When it fell due, if that was before the first board.
    pub(super) overdue_since: Option<Timestamp>,
}

impl serde::Serialize for Alert {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Listed<'a> {
            id: String,
            state: State,
            headline: &'a str,
            detail: &'a str,
            title: String,
            body: String,
            since: Option<crate::time::Iso>,
            agent: Option<&'a Agent>,
        }
        let Self { id, state, headline, detail, since, agent, .. } = self;
        let since = since.map(crate::time::Iso);
        Listed {
            id: id.to_string(),
            state: *state,
            headline,
            detail,
            title: self.title(),
            body: self.body(),
            since,
            agent: agent.as_ref(),
        }
        .serialize(serializer)
    }
}

impl Alert {
    /// Returns an alert that only tries the routes. Each moment gives another.
    #[doc(hidden)]
    pub fn trial(now: Timestamp) -> Self {
        let id = AlertId { hash: now.as_nanosecond() as u64, is_reused: false };
        Self {
            state: State::Waiting,
            kind: AlertKind::Waiting,
            problem: None,
            headline: "a trial alert".to_owned(),
            detail: "If you see this, mow can reach you".to_owned(),
            since: Some(now),
            phase: None,
            pin: None,
            agent: None,
            id,
            desktop_id: id,
            limit: None,
            overdue_since: None,
        }
    }

    /// Returns the alert's id.
    pub fn id(&self) -> AlertId {
        self.id
    }

    /// Returns the alert's id on the desktop. The agents that one usage limit stopped share one, and so one notification.
    #[doc(hidden)]
    pub fn desktop_id(&self) -> AlertId {
        self.desktop_id
    }

    /// Returns the usage limit that the alert warns of, which is nearly full. Such an alert is for the desktop alone.
    #[doc(hidden)]
    pub fn limit(&self) -> Option<&Limit> {
        self.limit.as_ref()
    }

    /// Returns when the alert fell due, if that was before the first board. Only [`Alerts::catching_up`](super::Alerts::catching_up) gives such alerts.
    #[doc(hidden)]
    pub fn overdue_since(&self) -> Option<Timestamp> {
        self.overdue_since
    }

    /// Returns the alert of a route that waits for `after`, and how long that route must still wait at `now`.
    #[doc(hidden)]
    pub fn delayed(mut self, after: Duration, now: Timestamp) -> (Self, Duration) {
        let Some(since) = self.since.filter(|_| self.overdue_since.is_some()) else { return (self, after) };
        let due = crate::time::after(since.min(now), after);
        self.overdue_since = Some(due).filter(|due| *due <= now);
        (self, crate::time::since(now, due))
    }

    /// Returns whether its agent is among `agents`, not muted, and still in the same request or state. One with no agent always is.
    pub(crate) fn is_still_open(&self, agents: &[Agent]) -> bool {
        let Some(then) = &self.agent else { return true };
        let Some(now) = agents.iter().find(|agent| {
            agent.local_id() == then.local_id() && agent.alert_key() == then.alert_key() && !agent.is_muted()
        }) else {
            return false;
        };
        let is_its_time = |time| Some(now.on_own_clock(time)) == self.since.map(|since| then.on_own_clock(since));
        match self.state {
            State::Waiting => now.requests().iter().any(|request| is_its_time(request.since())),
            State::Idle if now.alerting.is_read => false,
            state => now.state() == state && is_its_time(now.since()),
        }
    }

    /// Returns the alert's kind. A verification is `Waiting`, and a pinned error or blocker `Failed`.
    pub fn state(&self) -> State {
        self.state
    }

    /// Who, and why: `fix-login needs input`.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    /// Returns what is asked, what went wrong, or what was said.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Returns the headline, and then which work it is: `shop-2 needs input · Fix the login (login)`.
    pub fn title(&self) -> String {
        match self.agent.as_ref().and_then(Agent::work_in_words) {
            Some(work) => format!("{} · {work}", self.headline),
            None => self.headline.clone(),
        }
    }

    /// Returns the detail, and for a request also why it is asked: `Bash: cargo fetch · Outside the sandbox: Get the crates`.
    pub fn body(&self) -> String {
        let requests = self.agent.iter().flat_map(Agent::requests);
        let own = requests.rev().find(|request| request.detail() == self.detail);
        match own.and_then(|request| request.purpose_in_words()) {
            Some(purpose) => format!("{} · {}", self.detail, shorten(&purpose, PURPOSE_CHARS)),
            None => self.detail.clone(),
        }
    }

    /// Returns when the alert's cause arose.
    pub fn since(&self) -> Option<Timestamp> {
        self.since
    }

    /// Returns the dashboard's row that it is about.
    #[doc(hidden)]
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }

    /// Returns the pin or request that raised it.
    #[doc(hidden)]
    pub fn pin(&self) -> Option<&Pin> {
        self.pin.as_ref()
    }

    /// Returns the agent that the alert is about.
    pub fn agent(&self) -> Option<&Agent> {
        self.agent.as_ref()
    }

    /// Returns what the alert is for, which tells a question from any other finished turn.
    pub fn kind(&self) -> AlertKind {
        self.kind
    }

    /// Returns the id of the [problem](crate::Fleet::problems) of mow's own that the alert tells of, if it does.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}
