//! Reads `.planning/.mow/agents.json`, in which the hooks of format version 1 noted each agent's latest sign of life.

use std::time::Duration;

use jiff::Timestamp;

use crate::{Board, Event, PhaseId, json::Json, time};

/// A killed agent never says that it is gone, so a heartbeat of this age is ignored. The agent's pin stays.
const FORGET_AFTER: Duration = Duration::from_secs(24 * 3600);

/// One agent's latest sign of life. The board's pins say whether the agent waits.
#[derive(Clone, Debug)]
pub struct Heartbeat {
    /// The id of a session, or `session/agent` for a subagent.
    pub(super) id: String,
    /// The phase that the agent works on.
    pub phase: PhaseId,
    /// The name of the folder of the agent's linked worktree.
    pub worktree: Option<String>,
    pub(super) pane: Option<String>,
    pub(super) seen: Timestamp,
    pub(super) is_idle: bool,
    pub(super) tool: Option<String>,
}

impl Heartbeat {
    /// Returns the heartbeats in `file` that are recent at `now`. Entries that cannot be read are skipped.
    pub fn all_in(file: &Json, now: Timestamp) -> Vec<Self> {
        let Json::Object(entries) = file else { return Vec::new() };
        let readable = entries.iter().filter_map(|(id, entry)| Self::from_json(id, entry));
        readable.filter(|heartbeat| time::since(heartbeat.seen, now) < FORGET_AFTER).collect()
    }

    fn from_json(id: &str, entry: &Json) -> Option<Self> {
        Some(Self {
            id: id.to_owned(),
            phase: entry.text("phase")?.parse().ok()?,
            worktree: entry.text("worktree"),
            pane: entry.text("pane"),
            seen: Json::to_time(entry.get("ts")?)?,
            is_idle: entry.get("idle") == Some(&Json::Bool(true)),
            tool: entry.text("tool"),
        })
    }

    /// Removes a session and its subagents from `file`, and says whether it had any of them.
    pub fn remove_session(file: &mut Json, session: &str) -> bool {
        let Json::Object(entries) = file else { return false };
        let before = entries.len();
        entries.retain(|agent, _| !is_in_session(agent, session));
        entries.len() < before
    }

    /// Returns the events that clear the pins which a session and its subagents have on `board`.
    pub fn events_of_leaving(session: &str, board: &Board, now: Timestamp) -> Vec<Event> {
        let mut events = Vec::new();
        for pin in board.pins() {
            if let Some(agent) = pin.agent().filter(|agent| is_in_session(agent, session)) {
                events.push(Event::new(Event::AGENT_GONE, now).with_phase(pin.phase().cloned()).with_agent(agent));
            }
        }
        events
    }
}

/// Returns whether `agent` is the id of `session` or of one of its subagents.
pub(super) fn is_in_session(agent: &str, session: &str) -> bool {
    agent.strip_prefix(session).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
