//! Claude Code's hooks as events of one project's log, for programs that keep such a log.
//!
//! It knows a phase's agents by their hooks alone, and one prompt of each. [`fleet`](crate::fleet) knows more, and is what `mow` uses.

mod hook;

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;

pub use hook::HookPayload;
use serde::Serialize;

use crate::{
    Board, Event, MessageType, PhaseId, Pin,
    fleet::{Ask, Call, Finished, Signal},
    json::Json,
    time::{self, Iso},
};

/// A killed agent never says that it is gone, so one this silent is dropped. Its pin stays.
const FORGET_AFTER: Duration = Duration::from_secs(24 * 3600);
/// How late a notification may come and still be about the prompt before it.
const NOTIFICATION_LAG: Duration = Duration::from_secs(30);

/// Where an agent works.
#[derive(Clone, Debug)]
pub struct Post {
    phase: PhaseId,
    worktree: Option<String>,
    pane: Option<String>,
}

impl Post {
    /// A post in `phase`.
    pub fn new(phase: &PhaseId) -> Self {
        Self { phase: phase.plain(), worktree: None, pane: None }
    }

    /// Names the linked worktree's folder.
    #[must_use]
    pub fn with_worktree(self, worktree: Option<String>) -> Self {
        Self { worktree, ..self }
    }

    /// Notes the tmux pane.
    #[must_use]
    pub fn with_pane(self, pane: Option<String>) -> Self {
        Self { pane, ..self }
    }
}

/// One agent's latest heartbeat. Whether it waits is the board's to say, by its pins.
#[derive(Clone, Debug)]
pub struct Agent {
    post: Post,
    seen: Timestamp,
    idle: bool,
    tool: Option<String>,
    /// The call that its pin asks about.
    asked: Option<Call>,
    /// When it raised a prompt whose notification has not come.
    unannounced: Option<Timestamp>,
}

impl Agent {
    /// Its phase.
    pub fn phase(&self) -> &PhaseId {
        &self.post.phase
    }

    /// The name of its linked worktree's folder.
    pub fn worktree(&self) -> Option<&str> {
        self.post.worktree.as_deref()
    }

    /// Its tmux pane.
    pub fn pane(&self) -> Option<&str> {
        self.post.pane.as_deref()
    }

    /// When it last reported.
    pub fn seen(&self) -> Timestamp {
        self.seen
    }

    /// Whether its turn has ended.
    pub fn is_idle(&self) -> bool {
        self.idle
    }

    /// The tool that it uses, or used last in this turn.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }

    fn from_json(value: &Json) -> Option<Self> {
        Some(Self {
            post: Post {
                phase: value.text("phase")?.parse().ok()?,
                worktree: value.text("worktree"),
                pane: value.text("pane"),
            },
            seen: Json::to_time(value.get("ts")?)?,
            idle: value.get("idle") == Some(&Json::Bool(true)),
            tool: value.text("tool"),
            asked: value.text("asked_tool").map(|tool| Call {
                tool,
                input_hash: value.text("asked_subject").and_then(|hash| u64::from_str_radix(&hash, 16).ok()),
                ..Call::default()
            }),
            unannounced: value.get("unannounced_ts").and_then(Json::to_time),
        })
    }

    fn saved(&self) -> Saved<'_> {
        Saved {
            phase: self.phase(),
            ts: Iso(self.seen),
            idle: self.idle,
            worktree: self.worktree(),
            pane: self.pane(),
            tool: self.tool(),
            asked_tool: self.asked.as_ref().map(|call| call.tool.as_str()),
            asked_subject: self.asked.as_ref().and_then(|call| Some(format!("{:x}", call.input_hash?))),
            unannounced_ts: self.unannounced.map(Iso),
        }
    }
}

#[derive(Serialize)]
struct Saved<'a> {
    phase: &'a PhaseId,
    ts: Iso,
    idle: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    worktree: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pane: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    asked_tool: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    asked_subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unannounced_ts: Option<Iso>,
}

/// The agents that are at work, by id: a session's id, or `session/agent` for a subagent.
#[derive(Clone, Debug, Default)]
pub struct Roster(BTreeMap<String, Agent>);

/// An event of this `kind` for each pin of the agents that `of` picks.
fn release(board: &Board, kind: &str, of: &dyn Fn(&str) -> bool, now: Timestamp) -> Vec<Event> {
    let held = board.pins().into_iter().filter_map(|pin| Some((pin, pin.agent().filter(|agent| of(agent))?)));
    held.map(|(pin, agent)| Event::new(kind, now).with_phase(pin.phase().cloned()).with_agent(agent)).collect()
}

pub(crate) fn in_session(agent: &str, session: &str) -> bool {
    agent.strip_prefix(session).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether the person has answered, or the turn ended while background work goes on.
fn works_on(signal: &Signal) -> bool {
    match signal {
        Signal::TurnEnded(_, Some(background)) => background.shells + background.subagents.len() > 0,
        _ => matches!(signal, Signal::Prompted | Signal::Answered { .. }),
    }
}

impl Roster {
    /// Reads a saved roster as it stands at `now`, skipping what cannot be read.
    pub fn from_json(value: &Json, now: Timestamp) -> Self {
        let Json::Object(members) = value else { return Self::default() };
        let agents = members.iter().filter_map(|(id, agent)| Some((id.clone(), Agent::from_json(agent)?)));
        Self(agents.filter(|(_, agent)| time::since(agent.seen, now) < FORGET_AFTER).collect())
    }

    /// The roster, for saving.
    pub fn to_json(&self) -> Json {
        Json::of(&self.iter().map(|(id, agent)| (id, agent.saved())).collect::<BTreeMap<_, _>>())
    }

    /// Each agent with its id.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Agent)> {
        self.0.iter().map(|(id, agent)| (id.as_str(), agent))
    }

    /// Forgets a session that has moved to the [fleet](crate::fleet), and returns the events that clear its pins.
    pub fn hand_over(&mut self, session: &str, board: &Board, now: Timestamp) -> Vec<Event> {
        self.0.retain(|agent, _| !in_session(agent, session));
        release(board, Event::AGENT_GONE, &|agent| in_session(agent, session), now)
    }

    /// Takes in one payload, and returns the events to log. Routine tool calls give none.
    pub fn observe(&mut self, payload: &HookPayload, post: Post, board: &Board, now: Timestamp) -> Vec<Event> {
        let id = payload.agent();
        // A session's own payload speaks for its subagents too, when it announces a prompt or ends.
        let covers = |agent: &str| in_session(agent, &id);
        let pins = board.pins();
        let release = |kind: &str, of: &dyn Fn(&str) -> bool| release(board, kind, of, now);
        let own = |agent: &str| agent == id;
        let event = |kind: &str| Event::new(kind, now).with_phase(Some(post.phase.clone())).with_agent(&id);
        let pin = |input_type: &str, detail: &str| {
            let pane = post.pane.as_deref().unwrap_or_default();
            vec![event(MessageType::InputNeeded.name()).with_input_type(input_type).with_detail(detail).with_pane(pane)]
        };

        let fresh = Agent { post: post.clone(), seen: now, idle: false, tool: None, asked: None, unannounced: None };
        let before = self.0.get(&id).unwrap_or(&fresh).clone();
        let mut agent = Agent { asked: before.asked.clone(), unannounced: before.unannounced, ..fresh };
        let events = match &payload.0.signal {
            Signal::SubagentEnded | Signal::Closed | Signal::Ended => {
                self.0.retain(|agent, _| !covers(agent));
                return release(Event::AGENT_GONE, &covers);
            }
            Signal::Asked(Ask { call, kind, detail, .. }) => {
                (agent.asked, agent.unannounced) = (Some(call.clone()), Some(now));
                let is_same = |pin: &&Pin| pin.agent() == Some(&id) && pin.detail() == detail;
                if pins.iter().any(is_same) { Vec::new() } else { pin(kind.input_type(), detail) }
            }
            Signal::Notified(Ask { kind, detail, .. }) => {
                let askers = self.0.iter_mut().filter(|(agent, _)| covers(agent));
                let asked = askers.filter_map(|(_, agent)| agent.unannounced.take()).max();
                let late = asked.is_some_and(|asked| time::since(asked, now) < NOTIFICATION_LAG);
                if late || pins.iter().filter_map(|pin| pin.agent()).any(covers) {
                    return Vec::new();
                }
                (agent.asked, agent.unannounced) = (None, None);
                pin(kind.input_type(), detail)
            }
            Signal::ToolStarted(call) => {
                agent.tool = Some(call.tool.clone());
                Vec::new()
            }
            Signal::ToolFinished(Finished { call, .. }) => {
                agent.tool = Some(call.tool.clone());
                agent.asked = before.asked.filter(|asked| !asked.may_be(call));
                if agent.asked.is_some() { Vec::new() } else { release(Event::AGENT_WORKING, &own) }
            }
            signal if works_on(signal) => {
                (agent.asked, agent.unannounced) = (None, None);
                release(Event::AGENT_WORKING, &own)
            }
            _ => {
                (agent.asked, agent.idle) = (None, true);
                // An interrupted subagent never says that it is gone. One that still works shows again at its next call.
                let waits = |other: &str| pins.iter().any(|pin| pin.agent() == Some(other));
                self.0.retain(|other, _| !covers(other) || waits(other));
                // A reminder that it is idle does not restart the clock.
                agent.seen = if before.idle { before.seen } else { now };
                let released = release(Event::AGENT_IDLE, &own);
                if released.is_empty() && !before.idle { vec![event(Event::AGENT_IDLE)] } else { released }
            }
        };
        self.0.insert(id.clone(), agent);
        events
    }
}
