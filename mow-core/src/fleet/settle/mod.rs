//! Sets what the hooks said beside what can be seen, and decides where an agent stands.
//!
//! `waiting` decides which requests the person still has to answer. With none, the rules in `standing` give the state.
//! Last, `fate` applies what time and the end of a process do to any state.

mod fate;
mod standing;
#[cfg(test)]
mod testing;
mod waiting;

use std::time::Duration;

use jiff::Timestamp;

use super::{Agent, Probe, Reason, Role, Session, State, Status, Subagent, agent::Client, session::Turn};

/// All that a rule may look at.
struct Facts<'a> {
    session: &'a Session,
    probe: &'a Probe,
    stall_after: Option<Duration>,
    /// When there was last any news of the session.
    heard: Timestamp,
    now: Timestamp,
}

/// What the rules decide.
#[derive(Clone, Debug, PartialEq)]
struct Standing {
    state: State,
    reason: Option<Reason>,
    since: Timestamp,
    detail: String,
    /// From when on the state is worth an alert. It never is if the person brought it about.
    alert_from: Option<Timestamp>,
    /// When the usage limit that stopped the agent resets.
    resumes_at: Option<Timestamp>,
}

impl Standing {
    fn new(state: State, since: Timestamp, detail: &str) -> Self {
        Self { state, reason: None, since, detail: detail.to_owned(), alert_from: Some(since), resumes_at: None }
    }

    /// It is the person's turn, and they know.
    fn resting(since: Timestamp) -> Self {
        Self { alert_from: None, ..Self::new(State::Idle, since, "") }
    }

    fn because(self, reason: Reason) -> Self {
        Self { reason: Some(reason), ..self }
    }
}

/// A detail with the name of the subagent that it is about.
pub(super) fn named(by: Option<&Subagent>, detail: &str) -> String {
    match by {
        Some(subagent) => format!("{detail} ({})", subagent.name),
        None => detail.to_owned(),
    }
}

/// A status file shows a new session as idle too, so with no hooks only the time since the prompt tells of a turn.
fn is_a_finished_turn(facts: &Facts, standing: &Standing) -> bool {
    let prompted = facts.probe.status.as_ref().and_then(|status| status.prompted);
    let has_worked = || prompted.is_some_and(|at| crate::time::since(at, standing.since) >= super::ALERT_HOLD);
    standing.state == State::Idle
        && standing.alert_from.is_some()
        && (facts.session.turn != Turn::Unknown || has_worked())
}

impl Session {
    /// Where the agent stands at `now`; `None` if it is off the board. Work with no news for `stall_after` is stalled.
    pub fn settle(&self, probe: &Probe, stall_after: Option<Duration>, now: Timestamp) -> Option<Agent> {
        let files = probe.status.iter().chain(&probe.transcript).map(Status::at);
        let heard = self.last_report().into_iter().chain(files).chain(probe.news).max()?;
        let facts = Facts { session: self, probe, stall_after, heard, now };

        let mut requests = waiting::requests(&facts);
        let standing = match requests.first() {
            Some(oldest) => Standing::new(State::Waiting, oldest.since, &oldest.detail),
            None => standing::decide(&facts),
        };
        let standing = fate::apply(&facts, standing)?;
        if standing.state != State::Waiting {
            requests.clear();
        }

        let is_read = self.read.max(self.dismissed) >= Some(standing.since);
        let is_running = probe.alive != Some(false) && !self.outlasts_end;
        Some(Agent {
            id: self.id(),
            machine: None,
            is_stale: false,
            clock_offset: jiff::SignedDuration::ZERO,
            host: self.host,
            name: self.shown_name(),
            place: self.place.clone().unwrap_or_default(),
            branch: probe.branch.clone(),
            phase: probe.phase.as_ref().or(self.phase.as_ref()).map(|phase| phase.plain()),
            progress: None,
            is_unread: !is_read && is_a_finished_turn(&facts, &standing),
            is_read,
            is_muted: false,
            task: self.title.clone().or_else(|| self.task.clone()),
            resumes_at: standing.resumes_at,
            limits: if probe.usage.limits.is_empty() { &self.limits } else { &probe.usage.limits }.clone(),
            state: standing.state,
            reason: standing.reason,
            since: standing.since,
            detail: standing.detail,
            alert_from: standing.alert_from,
            requests,
            heard,
            is_hooked: self.turn != Turn::Unknown,
            pane: self.pane.clone(),
            process: self.process.filter(|_| !self.is_shared),
            context: probe.usage.context.or(self.context),
            cost: self.cost,
            client: Client {
                opened: self.opened,
                attended: self.attended,
                holds_name: self.claimed_number().is_some() && is_running,
                is_running,
                is_headless: self.role() == Role::Headless,
                parent: self.parent(),
                runner: self.runner(),
            },
        })
    }
}
