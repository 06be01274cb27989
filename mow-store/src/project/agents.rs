//! The agents of the machine that work in a project.

use mow_core::{
    Event, Fleet, PhaseId, Timestamp,
    fleet::{Agent, Place},
};

use crate::{Error, Machine, Project, Warning};

impl Project {
    fn machine(&self) -> Machine {
        self.machine.clone().unwrap_or_else(Machine::from_env)
    }

    /// Returns whether an agent at `place` works in this project.
    #[doc(hidden)]
    pub fn holds(&self, place: &Place) -> bool {
        let bare = self.repository.as_ref().filter(|repository| repository.is_bare());
        place.root() == self.root || bare.zip(place.head()).is_some_and(|(bare, head)| head.starts_with(&bare.common))
    }

    /// Returns the project's agents at `now`. Their conflicts are left out, which [`Machine::fleet`] has.
    #[doc(hidden)]
    pub fn fleet(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        let mut survey = self.machine().survey_where(|place| self.holds(place), warnings);
        survey.leave_out_conflicts();
        let stall_after = (!survey.is_empty()).then(|| self.config(&mut Vec::new()).stall_after()).flatten();
        survey.fleet_where(|place| self.holds(place), stall_after, now)
    }

    /// Clears the pins of `phase`, or all, with its agents' requests, and says how many there were.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`add_event`](Self::add_event).
    #[doc(hidden)]
    pub fn dismiss(&self, phase: Option<PhaseId>, warnings: &mut Vec<Warning>) -> Result<usize, Error> {
        let phase = phase.map(|phase| self.resolver()(phase));
        let (requests, is_agents_row) = self.dismiss_requests(phase.as_ref())?;
        let (board, _) = self.logged_board(warnings);
        let logged = match &phase {
            Some(phase) if is_agents_row && phase.is_numbered() => 0,
            Some(phase) => board.pins_of(phase).count(),
            None => board.pins().len(),
        };
        if logged > 0 {
            self.log(|now| Event::new(Event::DISMISS, now).with_phase(phase), warnings)?;
        }
        Ok(requests + logged)
    }

    /// Dismisses the agents of a row, or all. It gives the number of their requests, and whether the row is named after one.
    pub(super) fn dismiss_requests(&self, row: Option<&PhaseId>) -> Result<(usize, bool), Error> {
        let fleet = self.fleet(Timestamp::now(), &mut Vec::new());
        // `JIRA-12-login` reads as phase 12, but may be an agent's name.
        let is_named = |agent: &Agent| agent.phase().is_none() && row.is_some_and(|row| row.as_str() == agent.name());
        let is_agents_row = fleet.agents().iter().any(is_named);
        let is_meant =
            |agent: &&Agent| if is_agents_row { is_named(agent) } else { row.is_none_or(|row| agent.row() == *row) };
        let mut requests = 0;
        for agent in fleet.agents().iter().filter(is_meant) {
            self.machine().dismiss(agent)?;
            requests += agent.requests().len();
        }
        Ok((requests, is_agents_row))
    }
}
