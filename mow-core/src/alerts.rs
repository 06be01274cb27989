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

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use jiff::Timestamp;

use crate::{
    Dashboard, PhaseId, Pin, PinKind,
    board::Identity,
    dashboard::{Attention, AttentionKind},
    fleet::{Agent, Fleet, Request, State},
    time,
};

/// Causes that are gone are remembered, so that a file that is briefly missing repeats no alert.
const REMEMBERED: usize = 1000;
/// A verification has no time of its own to tell it from the next, so it is remembered only this long.
const REWRITE: Duration = Duration::from_secs(60);
/// A hook's request that comes this soon after the status file told of a wait is that wait.
const SAME_WAIT: Duration = Duration::from_secs(5);

/// Something to tell a person, once.
#[derive(Clone, Debug)]
pub struct Alert {
    state: State,
    headline: String,
    detail: String,
    since: Option<Timestamp>,
    phase: Option<PhaseId>,
    pin: Option<Pin>,
    agent: Option<Agent>,
}

impl Alert {
    /// Its kind. A verification is `Waiting`, and a pinned error or blocker `Failed`.
    pub fn state(&self) -> State {
        self.state
    }

    /// Who, and why: `fix-login needs input`.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    /// What is asked, what went wrong, or what was said.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// When its cause arose.
    pub fn since(&self) -> Option<Timestamp> {
        self.since
    }

    /// The dashboard's row that it is about.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }

    /// The pin or request that raised it.
    pub fn pin(&self) -> Option<&Pin> {
        self.pin.as_ref()
    }

    /// The agent that it is about.
    pub fn agent(&self) -> Option<&Agent> {
        self.agent.as_ref()
    }
}

/// `Phase 7 needs input`.
fn headline(who: &str, state: State) -> String {
    match state {
        State::Failed => format!("{who} has failed"),
        State::Idle => format!("{who} is done"),
        State::Stalled => format!("{who} has stalled"),
        _ => format!("{who} needs input"),
    }
}

impl Pin {
    /// The pin in a few words: `Phase 7 needs input`.
    pub fn headline(&self) -> String {
        let who = self.phase().map_or("An agent".to_owned(), PhaseId::label);
        match self.kind() {
            PinKind::InputNeeded => headline(&who, State::Waiting),
            PinKind::Error => format!("{who} has an error"),
            PinKind::Blocker => format!("{who} is blocked"),
        }
    }
}

impl Agent {
    /// The agent in a few words: `fix-login needs input`.
    pub fn headline(&self) -> String {
        if self.state() == State::Working {
            format!("{} is working", self.name())
        } else {
            headline(self.name(), self.state())
        }
    }
}

impl Attention {
    /// In a few words: `Phase 7 awaits verification`.
    pub fn headline(&self) -> String {
        match self.kind() {
            AttentionKind::Verification => format!("{} awaits verification", self.phase().label()),
            AttentionKind::Stalled => headline(&self.phase().label(), State::Stalled),
        }
    }
}

#[derive(Clone, Copy)]
enum Cause<'a> {
    Pin(&'a Pin),
    Request(&'a Agent, &'a Request),
    Turn(&'a Agent),
    Attention(&'a Attention),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Pin(Identity),
    /// With no serial, only the status file told of it.
    Request {
        agent: String,
        serial: Option<u32>,
        since: Timestamp,
    },
    Turn {
        agent: String,
        state: State,
        since: Timestamp,
    },
    Verification(PhaseId),
    Stall(PhaseId, Option<Timestamp>),
}

impl Cause<'_> {
    fn key(self) -> Key {
        match self {
            Self::Pin(pin) => Key::Pin(pin.identity()),
            Self::Request(agent, request) => {
                Key::Request { agent: agent.id().to_owned(), serial: request.serial, since: request.since() }
            }
            Self::Turn(agent) => Key::Turn { agent: agent.id().to_owned(), state: agent.state(), since: agent.since() },
            Self::Attention(it) if it.kind() == AttentionKind::Verification => Key::Verification(it.phase().clone()),
            Self::Attention(it) => Key::Stall(it.phase().clone(), it.since()),
        }
    }

    fn alert(self) -> Alert {
        let of_agent = |agent: &Agent, detail: &str, since, pin| Alert {
            state: agent.state(),
            headline: agent.headline(),
            detail: detail.to_owned(),
            since: Some(since),
            phase: Some(agent.row()),
            pin,
            agent: Some(agent.clone()),
        };
        match self {
            Self::Request(agent, request) => {
                of_agent(agent, request.detail(), request.since(), Some(Pin::of_request(agent, request)))
            }
            Self::Turn(agent) => of_agent(agent, agent.detail(), agent.since(), None),
            Self::Pin(pin) => Alert {
                state: if pin.kind() == PinKind::InputNeeded { State::Waiting } else { State::Failed },
                headline: pin.headline(),
                detail: pin.short_detail().to_owned(),
                since: pin.ts(),
                phase: pin.phase().cloned(),
                pin: Some(pin.clone()),
                agent: None,
            },
            Self::Attention(it) => Alert {
                state: if it.kind() == AttentionKind::Verification { State::Waiting } else { State::Stalled },
                headline: it.headline(),
                detail: it.detail().to_owned(),
                since: it.since(),
                phase: Some(it.phase().clone()),
                pin: None,
                agent: None,
            },
        }
    }
}

/// Finds the alerts in one board after another.
#[derive(Clone, Debug, Default)]
pub struct Alerts {
    kinds: Option<Vec<State>>,
    after: Duration,
    has_begun: bool,
    /// Each present cause, with when its alert is due; `None` once it is sent, or if it gets none.
    present: HashMap<Key, Option<Timestamp>>,
    gone: VecDeque<(Key, Option<Timestamp>, Timestamp)>,
    /// The agents with no hooks that were at work on the last board. Only so is a turn that they finish known.
    at_work: Vec<String>,
}

impl Alerts {
    /// Alerts at once: on a fleet for what waits, fails or finishes a turn, and on a dashboard for pins and verifications.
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

    /// The alerts that are due at this fleet's moment.
    pub fn of_fleet(&mut self, fleet: &Fleet) -> Vec<Alert> {
        let causes = self.causes_of(fleet.agents()).collect();
        self.update(causes, fleet.agents(), fleet.now(), |alert| alert.state != State::Stalled)
    }

    /// The alerts that are due at this dashboard's moment.
    pub fn of_dashboard(&mut self, dashboard: &Dashboard) -> Vec<Alert> {
        let attention = dashboard.attention();
        let shown: std::collections::HashSet<_> = dashboard.alerts().into_iter().map(Pin::identity).collect();
        let logged = dashboard.board().pins().into_iter().filter(|pin| !pin.is_request);
        // A stalled agent alerts for itself.
        let has_agent = |it: &Attention| {
            it.kind() == AttentionKind::Stalled && dashboard.agents().iter().any(|agent| agent.row() == *it.phase())
        };
        let causes = logged
            .map(|pin| (Cause::Pin(pin), shown.contains(&pin.identity())))
            .chain(self.causes_of(dashboard.agents()))
            .chain(attention.iter().map(|it| (Cause::Attention(it), !has_agent(it))))
            .collect();
        self.update(causes, dashboard.agents(), dashboard.now(), |alert| {
            alert.pin.is_some() || alert.state == State::Waiting
        })
    }

    /// Each cause, with whether it is news.
    fn causes_of<'a>(&self, agents: &'a [Agent]) -> impl Iterator<Item = (Cause<'a>, bool)> {
        agents.iter().flat_map(|agent| {
            let is_unseen_turn =
                agent.state() == State::Idle && !agent.is_hooked() && !self.at_work.iter().any(|id| id == agent.id());
            let turn = matches!(agent.state(), State::Failed | State::Idle | State::Stalled)
                .then_some((Cause::Turn(agent), agent.is_news && !is_unseen_turn));
            agent.requests().iter().map(move |request| (Cause::Request(agent, request), true)).chain(turn)
        })
    }

    fn update(
        &mut self,
        causes: Vec<(Cause<'_>, bool)>,
        agents: &[Agent],
        now: Timestamp,
        by_default: fn(&Alert) -> bool,
    ) -> Vec<Alert> {
        let mut before = std::mem::take(&mut self.present);
        let causes: Vec<_> = causes.into_iter().map(|(cause, is_news)| (cause.key(), cause, is_news)).collect();
        let known: Vec<_> = causes.iter().map(|(key, ..)| before.remove(key)).collect();
        self.gone.extend(before.into_iter().map(|(key, due)| (key, due, now)));

        let mut alerts = Vec::new();
        for ((key, cause, is_news), known) in causes.into_iter().zip(known) {
            let mut due = known.or_else(|| self.recall(&key, now)).unwrap_or_else(|| {
                let alert = cause.alert();
                let is_wanted =
                    self.kinds.as_ref().map_or_else(|| by_default(&alert), |kinds| kinds.contains(&alert.state));
                let began = if self.has_begun { now } else { alert.since.unwrap_or(now).min(now) };
                began.checked_add(self.after).ok().filter(|due| is_news && is_wanted && (self.has_begun || *due > now))
            });
            alerts.extend(due.take_if(|due| *due <= now).map(|_| cause.alert()));
            self.present.insert(key, due);
        }
        self.gone.drain(..self.gone.len().saturating_sub(REMEMBERED));
        let at_work = agents.iter().filter(|agent| !agent.is_hooked() && agent.state() >= State::Stalled);
        (self.at_work, self.has_begun) = (at_work.map(|agent| agent.id().to_owned()).collect(), true);
        alerts
    }

    /// What was decided for a cause that was here before.
    fn recall(&mut self, key: &Key, now: Timestamp) -> Option<Option<Timestamp>> {
        let is_it = |(gone, _, left): &(Key, _, Timestamp)| match (gone, key) {
            (Key::Verification(_), _) => gone == key && time::since(*left, now) < REWRITE,
            (
                Key::Request { agent, serial: None, since },
                Key::Request { agent: same, serial: Some(_), since: told },
            ) => agent == same && *left == now && told.duration_since(*since).unsigned_abs() < SAME_WAIT,
            _ => gone == key,
        };
        let index = self.gone.iter().rposition(is_it)?;
        self.gone.remove(index).map(|(_, due, _)| due)
    }
}
