//! The roster: each payload goes to the fleet's [`Session`], and what that changes becomes events.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;

use super::{Agent, HookPayload, Post, in_session};
use crate::{
    Board, Event, MessageType,
    fleet::{Report, RequestKind, Session},
    json::Json,
    reports::{Ask, Signal},
    reports::{Background, Finished},
    time,
};

/// A killed agent never says that it is gone, so one this silent is dropped. Its pin stays.
const FORGET_AFTER: Duration = Duration::from_secs(24 * 3600);
/// The key under which the sessions are saved, beside the agents.
const SESSIONS: &str = "/sessions";

/// The agents that are at work, by id: a session's id, or `session/agent` for a subagent.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    agents: BTreeMap<String, Agent>,
    sessions: BTreeMap<String, Session>,
}

/// An event of this `kind` for each pin of the agents that `of` picks.
fn release(board: &Board, kind: &str, of: impl Fn(&str) -> bool, now: Timestamp) -> Vec<Event> {
    let held = board.pins().into_iter().filter_map(|pin| Some((pin, pin.agent().filter(|agent| of(agent))?)));
    held.map(|(pin, agent)| Event::new(kind, now).with_phase(pin.phase().cloned()).with_agent(agent)).collect()
}

/// Whether a command, a monitor or another agent outlives the turn. A cron job does not run until its time.
fn still_runs(background: &Background) -> bool {
    let has_monitor = background.schedule.as_ref().is_some_and(|schedule| schedule.prompts.is_empty());
    !background.subagents.is_empty() || background.shells > 0 || background.has_team || has_monitor
}

impl Roster {
    /// Reads a saved roster as it stands at `now`, skipping what cannot be read.
    pub fn from_json(value: &Json, now: Timestamp) -> Self {
        let Json::Object(members) = value else { return Self::default() };
        let agents = members.iter().filter_map(|(id, agent)| Some((id.clone(), Agent::from_json(agent)?)));
        let agents: BTreeMap<_, _> = agents.filter(|(_, agent)| time::since(agent.seen, now) < FORGET_AFTER).collect();
        let saved = value.get(SESSIONS).and_then(|sessions| serde_json::from_str(&sessions.to_string()).ok());
        let mut sessions: BTreeMap<String, Session> = saved.unwrap_or_default();
        sessions.retain(|session, _| agents.keys().any(|agent| in_session(agent, session)));
        Self { agents, sessions }
    }

    /// The roster, for saving.
    pub fn to_json(&self) -> Json {
        let agents = self.iter().map(|(id, agent)| (id, Json::of(&agent.saved())));
        let sessions = (!self.sessions.is_empty()).then(|| (SESSIONS, Json::of(&self.sessions)));
        Json::of(&agents.chain(sessions).collect::<BTreeMap<_, _>>())
    }

    /// Each agent with its id.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Agent)> {
        self.agents.iter().map(|(id, agent)| (id.as_str(), agent))
    }

    /// Forgets a session that has moved to the [fleet](crate::fleet), and returns the events that clear its pins.
    pub fn hand_over(&mut self, session: &str, board: &Board, now: Timestamp) -> Vec<Event> {
        self.agents.retain(|agent, _| !in_session(agent, session));
        self.sessions.remove(session);
        release(board, Event::AGENT_GONE, |agent| in_session(agent, session), now)
    }

    /// The session of a report. A roster that release 0.1 saved has none, so the pins stand for its requests.
    fn take_session(&mut self, report: &Report, board: &Board, now: Timestamp) -> Session {
        if let Some(known) = self.sessions.remove(&report.session) {
            return known;
        }
        let mut session = Session::new(report, now);
        for pin in board.pins() {
            let Some(id) = pin.agent().filter(|id| in_session(id, &report.session)) else { continue };
            let call = self.agents.get(id).and_then(|agent| agent.asked.clone()).unwrap_or_default();
            let asked = Signal::Asked(Ask::new(RequestKind::Permission, pin.detail(), call));
            let subagent = id.split_once('/').map(|(_, id)| crate::reports::Subagent {
                is_apart: false,
                id: id.into(),
                name: id.into(),
            });
            session.apply(&Report { subagent, ..Report::new(report.host, &report.session, asked) }, now);
        }
        session
    }

    /// Takes in one payload, and returns the events to log. Routine tool calls give none.
    pub fn observe(&mut self, payload: &HookPayload, post: Post, board: &Board, now: Timestamp) -> Vec<Event> {
        let (report, id) = (&payload.0, payload.agent());
        let mut session = self.take_session(report, board, now);
        let asked_before = session.latest_asks();
        // An agent has one pin here, so any answer of the person's ends it, as a prompt does.
        let signal = if let Signal::Answered { .. } = report.signal { Signal::Prompted } else { report.signal.clone() };
        session.apply(&Report { signal, ..report.clone() }, now);
        let asked = session.latest_asks();
        let goes_on = matches!(&report.signal, Signal::TurnEnded(_, Some(background)) if still_runs(background));
        let is_idle = report.subagent.is_none() && session.has_stopped() && !goes_on;
        let has_gone = session.is_over() || report.signal == Signal::SubagentEnded;
        if !session.is_over() {
            self.sessions.insert(report.session.clone(), session);
        }
        if has_gone {
            self.agents.retain(|agent, _| !in_session(agent, &id));
            return release(board, Event::AGENT_GONE, |agent| in_session(agent, &id), now);
        }

        let is_answered = |agent: &str| asked_before.contains_key(agent) && !asked.contains_key(agent);
        let mut events =
            release(board, if is_idle { Event::AGENT_IDLE } else { Event::AGENT_WORKING }, is_answered, now);
        let event = |kind: &str| Event::new(kind, now).with_phase(Some(post.phase.clone())).with_agent(&id);
        let is_new = |ask: &&Ask| asked_before.get(&id).is_none_or(|before| before.detail != ask.detail);
        if let Some(ask) = asked.get(&id).filter(is_new) {
            let pin = event(MessageType::InputNeeded.name()).with_input_type(ask.kind.input_type());
            events.push(pin.with_detail(&ask.detail).with_pane(post.pane.as_deref().unwrap_or_default()));
        }
        let before = self.agents.get(&id);
        let was_idle = before.filter(|before| before.idle && is_idle);
        if is_idle && was_idle.is_none() && events.is_empty() {
            events.push(event(Event::AGENT_IDLE));
        }
        let tool = match &report.signal {
            Signal::ToolStarted(call) | Signal::ToolFinished(Finished { call, .. }) => Some(call.tool.clone()),
            Signal::Notified(_) => before.and_then(|before| before.tool.clone()),
            _ => None,
        };
        // A reminder that it is idle does not restart the clock.
        let seen = was_idle.map_or(now, |before| before.seen);
        if is_idle {
            // An interrupted subagent never says that it is gone. One that still works shows again at its next call.
            self.agents.retain(|other, _| !in_session(other, &id) || asked.contains_key(other));
        }
        self.agents.insert(id, Agent { post, seen, idle: is_idle, tool, asked: None });
        events
    }
}
