//! Applies the three lists of rules in turn.

use log::debug;

use super::{
    evidence::{Decision, Evidence},
    lifetime,
    request::Request,
    state, waiting,
};
use crate::{
    agents::{
        reports::State,
        sessions::{ALERT_HOLD, Circumstance, TurnState},
    },
    time,
};

/// Returns the agent's state and its requests, or `None` if it is off the board.
pub(crate) fn resolve(evidence: &Evidence) -> Option<(Decision, Vec<Request>)> {
    let mut requests = waiting::requests(evidence);
    requests.iter_mut().for_each(Request::reveal_detail);
    let decision = match requests.first() {
        Some(oldest) => Decision::new(State::Waiting, oldest.since, &oldest.detail).by_rule("a_request_is_open"),
        None => state::decide(evidence),
    };
    let mut decision = lifetime::apply(evidence, decision)?;
    let turn = &evidence.session.turn;
    if turn.was(Circumstance::Inherited) && decision.since == turn.since() {
        decision.alert_from = None;
    }
    if decision.state != State::Waiting {
        requests.clear();
    }
    debug!("{} is {}, by the rule {}.", evidence.session.id(), decision.state, decision.rule);
    Some((decision, requests))
}

/// A status file shows a new session as idle too, so with no hooks only the time since the prompt tells of a turn.
pub(crate) fn is_a_finished_turn(evidence: &Evidence, decision: &Decision) -> bool {
    let prompted = evidence.probe.status.as_ref().and_then(|status| status.prompted);
    let has_worked = || prompted.is_some_and(|at| time::since(at, decision.since) >= ALERT_HOLD);
    decision.is_a_result && (!evidence.session.turn.is(TurnState::Unknown) || has_worked())
}
