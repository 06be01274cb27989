//! A session that goes on in another process, under another id.

use jiff::Timestamp;

use super::{
    client::Client,
    outcome::Outcomes,
    session::Session,
    turn::{Circumstance, TurnState},
};
use crate::agents::reports::Report;

impl Session {
    /// This agent as the session that `report` opens. It keeps its name, its task and its turn, which has had its alert.
    pub(crate) fn handed_over(&self, report: &Report, now: Timestamp) -> Self {
        let mut next = Self { client: Client::default(), outcomes: Outcomes::default(), ..self.clone() };
        next.identity.host_id.clone_from(&report.session);
        next.requests.end_all(now);
        next.times.reported = now;
        next.times.attended = now;
        if next.turn.is(TurnState::Working) {
            next.times.worked = now;
        } else if next.turn.circumstance.is_none() && !next.subagents.are_at_work() {
            next.turn.note(Circumstance::Inherited);
        }
        next
    }
}
