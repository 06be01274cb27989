//! An agent as a row sees it, whether the fleet or a stored heartbeat tells of it.

use jiff::Timestamp;

use super::{Sources, heartbeats::is_in_session};
use crate::{
    PhaseId,
    agents::fleet::{Agent, State},
};

pub(super) struct Presence<'a> {
    pub(super) id: &'a str,
    pub(super) row: PhaseId,
    pub(super) state: State,
    pub(super) since: Timestamp,
    pub(super) heard: Timestamp,
    pub(super) detail: &'a str,
    pub(super) pane: Option<&'a str>,
    pub(super) agent: Option<&'a Agent>,
}

impl Sources {
    pub(super) fn presences(&self) -> impl Iterator<Item = Presence<'_>> {
        let of_fleet = self.agents.iter().map(|agent| Presence {
            id: agent.host_id(),
            row: agent.row(),
            state: agent.state(),
            since: agent.since(),
            heard: agent.heard(),
            detail: agent.detail(),
            pane: agent.tmux_pane(),
            agent: Some(agent),
        });
        let is_in_fleet = |id: &str| self.agents.iter().any(|agent| is_in_session(id, agent.host_id()));
        let others = self.heartbeats.iter().filter(move |heartbeat| !is_in_fleet(&heartbeat.id));
        of_fleet.chain(others.map(|heartbeat| {
            let waits = self.board.pins_of(&heartbeat.phase).any(|pin| pin.agent() == Some(&heartbeat.id));
            let unless_waiting = if heartbeat.is_idle { State::Idle } else { State::Working };
            Presence {
                id: &heartbeat.id,
                row: heartbeat.phase.clone(),
                state: if waits { State::Waiting } else { unless_waiting },
                since: heartbeat.seen,
                heard: heartbeat.seen,
                detail: heartbeat.tool.as_deref().unwrap_or_default(),
                pane: heartbeat.pane.as_deref(),
                agent: None,
            }
        }))
    }
}
