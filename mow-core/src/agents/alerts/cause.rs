//! What an alert can be about, and how it is known again on the next board.

use std::{collections::HashSet, time::Duration};

use jiff::Timestamp;

use super::{
    alert::{Alert, AlertId},
    kind::AlertKind,
};
use crate::{
    PhaseId, Pin,
    agents::{
        fleet::{Agent, Fleet, Host, Limit, LinkState, MachineStatus, Reason, Request, State, Trouble},
        sessions::least_serial,
    },
    text::stable_hash,
    time,
};

/// A cause that a project's files tell of, such as a pin, as its dashboard describes it.
pub(crate) struct ProjectCause {
    /// The text by which the cause is known again. Its hash is stored, so a change to it repeats the open alerts.
    pub(crate) identity: String,
    /// The cause has no time of its own, so the same identity may stand for another cause a minute later.
    pub(crate) is_identity_reused: bool,
    /// The person does not know of the cause in another way.
    pub(crate) is_news: bool,
    pub(crate) state: State,
    pub(crate) headline: String,
    pub(crate) detail: String,
    pub(crate) since: Option<Timestamp>,
    pub(crate) phase: Option<PhaseId>,
    pub(crate) pin: Option<Pin>,
}

#[derive(Clone, Copy)]
pub(super) enum Cause<'a> {
    Project(&'a ProjectCause),
    Request(&'a Agent, &'a Request),
    /// An agent that has failed, finished a turn or stalled.
    Turn(&'a Agent),
    /// An agent as it was in a failure or a finished turn, which may be over by now.
    Outcome(&'a Agent),
    /// A problem of mow's own.
    Trouble(&'a Trouble),
    /// A usage limit that is nearly full.
    Limit(&'a Limit),
    /// Another machine that has been out of reach for a while, with agents at work or waiting.
    Unreachable(&'a MachineStatus),
    /// The agents of one host that have not gone on, though their limit reset at this time.
    StillStopped {
        host: Host,
        reset: Timestamp,
        agents: &'a [Agent],
    },
}

/// The identity of a cause. Its text is no part of it, so a request in the same words is a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// A cause that is known by a text alone.
    Named {
        identity: String,
        is_reused: bool,
    },
    /// `agent` is a hash of the agent's id. With no serial, only the status file told of the request.
    Request {
        agent: u64,
        serial: Option<u32>,
        since: Timestamp,
    },
    /// `serial` is given only where the time alone does not tell it from the outcome before.
    Turn {
        agent: u64,
        state: State,
        since: Timestamp,
        serial: Option<u64>,
    },
    /// A machine, and when it was last heard.
    Unreachable(String, Option<Timestamp>),
    /// The hour of a reset tells a window from the next, since a host's figure for it may vary by seconds.
    Limit {
        host: Host,
        window: String,
        hour: i64,
    },
    StillStopped {
        host: Host,
        hour: i64,
    },
}

/// From this much on, a limit is nearly full.
const NEARLY_FULL: u8 = 90;
/// A host that goes on by itself has done so this long after the reset.
const RESUMPTION: Duration = Duration::from_secs(300);

/// A link that is back within this time is no news.
const OUTAGE: Duration = Duration::from_secs(60);

/// Rounds to the hour, so that a reset time which varies by seconds keeps its key. The boundary is at 29:30, where no reset falls.
fn hour_of(reset: Timestamp) -> i64 {
    (reset.as_second() + 1830) / 3600
}

fn id_of(text: &str) -> AlertId {
    AlertId { hash: stable_hash(text.as_bytes()), is_reused: false }
}

impl Key {
    /// These texts are stored as hashes, so a change to one repeats the alerts that are open.
    pub(super) fn id(&self) -> AlertId {
        match self {
            Self::Named { identity, is_reused } => AlertId { is_reused: *is_reused, ..id_of(identity) },
            Self::Request { agent, serial, since } => {
                id_of(&format!("request {agent} {} {}", serial.unwrap_or(0), since.as_millisecond()))
            }
            Self::Turn { agent, state, since, serial } => {
                let serial = serial.map_or(String::new(), |serial| format!(" {serial}"));
                id_of(&format!("turn {agent} {state} {}{serial}", since.as_millisecond()))
            }
            // Two watchers last heard it at different moments.
            Self::Unreachable(name, _) => AlertId { is_reused: true, ..id_of(&format!("unreachable {name}")) },
            Self::Limit { host, window, hour } => id_of(&format!("limit {host} {window} {hour}")),
            Self::StillStopped { host, hour } => id_of(&format!("stopped {host} {hour}")),
        }
    }
}

fn is_stopped_until(agent: &Agent, host: Host, reset: Timestamp) -> bool {
    !agent.is_muted() && agent.host() == host && agent.resumes_at().map(hour_of) == Some(hour_of(reset))
}

impl<'a> Cause<'a> {
    pub(super) fn of_agents(agents: &'a [Agent]) -> impl Iterator<Item = Self> {
        agents.iter().filter(|agent| !agent.is_muted()).flat_map(|agent| {
            let requests = agent.requests().iter().map(move |request| Self::Request(agent, request));
            let has_stopped = matches!(agent.state(), State::Failed | State::Idle | State::Stalled);
            requests.chain(has_stopped.then_some(Self::Turn(agent)))
        })
    }

    pub(super) fn of_limits(fleet: &'a Fleet) -> Vec<Self> {
        let mut causes: Vec<_> =
            fleet.limits().iter().filter(|it| it.used_percent().get() >= NEARLY_FULL).map(Self::Limit).collect();
        let mut named = HashSet::new();
        for agent in fleet.agents().iter().filter(|agent| !agent.is_muted()) {
            let Some(reset) = agent.resumes_at().filter(|reset| time::since(*reset, fleet.now()) >= RESUMPTION) else {
                continue;
            };
            if named.insert((agent.host(), hour_of(reset))) {
                causes.push(Self::StillStopped { host: agent.host(), reset, agents: fleet.agents() });
            }
        }
        causes
    }

    pub(super) fn of_machines(fleet: &'a Fleet) -> impl Iterator<Item = Self> {
        let is_busy = |agent: &Agent| !agent.is_muted() && !matches!(agent.state(), State::Idle | State::Failed);
        let matters = move |status: &&MachineStatus| {
            status.state() == LinkState::Unreachable
                && status
                    .heard()
                    .max(status.listening_since)
                    .is_some_and(|from| time::since(from, fleet.now()) >= OUTAGE)
                && fleet.agents().iter().any(|agent| agent.machine() == Some(status.name()) && is_busy(agent))
        };
        fleet.machines().iter().filter(matters).map(Self::Unreachable)
    }

    /// Returns the other machine whose agent it is about.
    pub(super) fn machine(self) -> Option<&'a str> {
        match self {
            Self::Request(agent, _) | Self::Turn(agent) | Self::Outcome(agent) => agent.machine(),
            _ => None,
        }
    }

    pub(super) fn key(self) -> Key {
        match self {
            Self::Project(cause) => {
                Key::Named { identity: cause.identity.clone(), is_reused: cause.is_identity_reused }
            }
            Self::Request(agent, request) => Key::Request {
                agent: agent.alert_key(),
                serial: request.serial,
                since: agent.on_own_clock(request.since()),
            },
            Self::Turn(agent) | Self::Outcome(agent) => {
                let since = agent.on_own_clock(agent.since());
                // A host's transcript may show a failure before its hook has numbered it, so only a script's serial counts.
                let serial =
                    agent.alerting.serial.filter(|serial| agent.host().is_custom() && *serial != least_serial(since));
                Key::Turn { agent: agent.alert_key(), state: agent.state(), since, serial }
            }
            Self::Trouble(trouble) => Key::Named {
                identity: format!("problem {} {}", trouble.id(), trouble.since().as_millisecond()),
                is_reused: false,
            },
            Self::Limit(limit) => {
                Key::Limit { host: limit.host(), window: limit.window().to_owned(), hour: hour_of(limit.resets_at()) }
            }
            Self::Unreachable(status) => Key::Unreachable(status.name().to_owned(), status.heard()),
            Self::StillStopped { host, reset, .. } => Key::StillStopped { host, hour: hour_of(reset) },
        }
    }

    /// Returns the kind of alert that it raises.
    pub(super) fn state(self) -> State {
        match self {
            Self::Project(cause) => cause.state,
            Self::StillStopped { .. } | Self::Unreachable(_) | Self::Trouble(_) => State::Failed,
            Self::Request(agent, _) | Self::Turn(agent) | Self::Outcome(agent) => agent.state(),
            Self::Limit(_) => State::Stalled,
        }
    }

    pub(super) fn kind(self) -> AlertKind {
        match self {
            Self::Turn(agent) | Self::Outcome(agent) if agent.reason() == Some(Reason::Question) => AlertKind::Question,
            _ => self.state().into(),
        }
    }

    pub(super) fn since(self) -> Option<Timestamp> {
        match self {
            Self::Project(cause) => cause.since,
            Self::Request(_, request) => Some(request.since()),
            Self::Turn(agent) | Self::Outcome(agent) => Some(agent.since()),
            Self::Trouble(trouble) => Some(trouble.since()),
            Self::Limit(_) => None,
            Self::Unreachable(status) => status.heard(),
            Self::StillStopped { reset, .. } => Some(time::after(reset, RESUMPTION)),
        }
    }

    /// Returns whether the person does not know of it already.
    pub(super) fn is_news(self) -> bool {
        match self {
            Self::Project(cause) => cause.is_news,
            Self::Turn(agent) | Self::Outcome(agent) => agent.alerting.due.is_some(),
            _ => true,
        }
    }

    /// Returns when the hold on its alert ends.
    pub(super) fn alert_from(self) -> Option<Timestamp> {
        match self {
            Self::Request(_, request) => Some(request.alert_from),
            Self::Turn(agent) => agent.alerting.due,
            _ => None,
        }
    }

    /// Returns whether it is a finished turn that the person has seen.
    pub(super) fn is_read(self) -> bool {
        matches!(self, Self::Turn(agent) | Self::Outcome(agent) if agent.state() == State::Idle && agent.alerting.is_read)
    }

    fn words(self) -> (String, String) {
        match self {
            Self::Project(cause) => (cause.headline.clone(), cause.detail.clone()),
            Self::Request(agent, request) => (agent.headline(), request.detail().to_owned()),
            Self::Turn(agent) | Self::Outcome(agent) => {
                (agent.headline(), agent.alerting.announcement.as_deref().unwrap_or(agent.detail()).to_owned())
            }
            Self::Trouble(trouble) => trouble.words(),
            Self::Unreachable(status) => {
                (format!("{} is unreachable", status.name()), status.detail().unwrap_or_default().to_owned())
            }
            Self::Limit(limit) => {
                let headline = format!(
                    "{} has used {} of its {} limit",
                    limit.host().title(),
                    limit.used_percent(),
                    limit.title()
                );
                (headline, String::new())
            }
            Self::StillStopped { host, reset, agents } => {
                let names: Vec<_> =
                    agents.iter().filter(|agent| is_stopped_until(agent, host, reset)).map(Agent::name).collect();
                let headline =
                    format!("{} {} still stopped", names.join(", "), if names.len() == 1 { "is" } else { "are" });
                (headline, format!("The usage limit of {} has reset", host.title()))
            }
        }
    }

    pub(super) fn alert(self, id: AlertId) -> Alert {
        let (phase, pin, agent) = match self {
            Self::Project(cause) => (cause.phase.clone(), cause.pin.clone(), None),
            Self::Request(agent, request) => (Some(agent.row()), agent.pin_for(request), Some(agent.clone())),
            Self::Turn(agent) | Self::Outcome(agent) => (Some(agent.row()), None, Some(agent.clone())),
            Self::Limit(_) | Self::StillStopped { .. } | Self::Unreachable(_) | Self::Trouble(_) => (None, None, None),
        };
        let desktop_id = match self {
            Self::Turn(agent) | Self::Outcome(agent) if agent.reason() == Some(Reason::Limit) => {
                id_of(&format!("stop {} {}", agent.host(), hour_of(agent.resumes_at().unwrap_or(agent.since()))))
            }
            _ => id,
        };
        let limit = if let Self::Limit(limit) = self { Some(limit.clone()) } else { None };
        let (headline, detail) = self.words();
        Alert {
            state: self.state(),
            kind: self.kind(),
            problem: if let Self::Trouble(trouble) = self { Some(trouble.id().to_owned()) } else { None },
            headline,
            detail,
            since: self.since(),
            phase,
            pin,
            agent,
            id,
            desktop_id,
            limit,
            overdue_since: None,
        }
    }
}
