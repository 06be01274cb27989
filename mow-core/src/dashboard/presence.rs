//! An agent as a row sees it, whether the fleet or a roster tells of it.
#![allow(deprecated, reason = "what the deprecated roster saved must still be read")]

use jiff::Timestamp;

use super::Sources;
use crate::{
    PhaseId,
    agents::in_session,
    fleet::{Agent, State},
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
        let only_in_roster =
            self.roster.iter().filter(|(id, _)| !self.agents.iter().any(|agent| in_session(id, agent.host_id())));
        of_fleet.chain(only_in_roster.map(|(id, agent)| {
            let waits = self.board.pins_of(agent.phase()).any(|pin| pin.agent() == Some(id));
            let unless_waiting = if agent.is_idle() { State::Idle } else { State::Working };
            Presence {
                id,
                row: agent.phase().clone(),
                state: if waits { State::Waiting } else { unless_waiting },
                since: agent.seen(),
                heard: agent.seen(),
                detail: agent.tool().unwrap_or_default(),
                pane: agent.pane(),
                agent: None,
            }
        }))
    }
}
