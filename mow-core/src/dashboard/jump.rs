//! Where a jump in a project goes.

use std::cmp::Reverse;

use super::{Dashboard, RowState};
use crate::{
    PhaseId, Pin, PinKind,
    agents::{
        fleet::{Agent, Pane, State},
        list::rotate_past_current,
    },
};

/// Someone to go to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Destination<'a> {
    /// An agent.
    Agent(&'a Agent),
    /// A row that only the project's files tell of, with the tmux pane that they name.
    Row(Option<&'a PhaseId>, Option<&'a str>),
}

impl Dashboard {
    /// A pin in the log leads to its row's agent, unless it names another pane.
    fn destination<'a>(&'a self, pin: &'a Pin) -> Destination<'a> {
        let row = self.rows.iter().find(|row| Some(row.phase()) == pin.phase());
        let agent = row
            .and_then(|row| row.agents().first())
            .filter(|agent| pin.pane().is_none_or(|pane| Some(pane) == agent.tmux_pane()));
        agent.map_or(Destination::Row(pin.phase(), self.pane_of(pin)), Destination::Agent)
    }

    /// Returns where a jump from the pane `from` should go, the best first: to those who wait for input, then to other pins and
    /// failures, then to the unread. It walks on as [`Fleet::jump_order`](crate::Fleet::jump_order) does.
    #[doc(hidden)]
    pub fn jump_order(&self, from: Option<&Pane>) -> Vec<Destination<'_>> {
        let age = |since: Option<_>| Reverse(since.map(|since| crate::time::since(since, self.now)));
        let pins = self.board().logged_pins().into_iter().map(|pin| {
            let state = if pin.kind() == PinKind::InputNeeded { State::Waiting } else { State::Failed };
            (state, age(pin.ts()), self.destination(pin))
        });
        let agents = self.agents().iter().filter(|agent| agent.needs_person());
        let agents = agents.map(|agent| (agent.state(), age(Some(agent.since())), Destination::Agent(agent)));
        let idle = self.rows.iter().filter(|row| row.state() == RowState::Idle && row.agents().is_empty());
        let idle =
            idle.map(|row| (State::Idle, Reverse(row.elapsed()), Destination::Row(Some(row.phase()), row.pane())));

        let mut ranked: Vec<_> = agents.chain(pins).chain(idle).collect();
        ranked.sort_by_key(|(state, age, _)| (*state, *age));
        let mut order = Vec::new();
        for (_, _, destination) in ranked {
            if !order.contains(&destination) {
                order.push(destination);
            }
        }
        rotate_past_current(order, |destination| match destination {
            Destination::Agent(agent) => agent.is_in(from),
            Destination::Row(_, pane) => pane.is_some() && *pane == from.map(Pane::id),
        })
    }
}
