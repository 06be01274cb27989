//! Waits until an agent is in some state.

use std::time::{Duration, Instant};

use mow_core::{
    Fleet, Timestamp,
    alerts::Alerts,
    fleet::{Agent, LinkState, Reason, State},
    log::Event,
};

use crate::{
    Error,
    machine::{Machine, Update, WatchOptions},
};

/// How often a state that may yet prove needless is looked at again.
const STEP: Duration = Duration::from_millis(50);
/// An agent is off the board for a moment between `/clear` and its next session.
const GRACE: Duration = Duration::from_secs(1);

/// How a [wait](WaitOptions::wait) has ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Waited {
    /// This agent is in one of the states, or has been for a moment.
    Reached(Box<Agent>),
    /// The agent that was waited for has ended in another state.
    Ended,
    /// The time is over.
    TimedOut,
}

/// What to wait for. By default that is any agent which is neither muted nor at work.
///
/// ```
/// use mow_core::fleet::{Report, State};
/// use mow_store::{Machine, WaitOptions, Waited};
///
/// # let home = tempfile::tempdir()?;
/// let machine = Machine::in_home(home.path());
/// machine.report(Report::custom("deploy", State::Failed))?;
/// let waited = WaitOptions::new().for_states([State::Failed]).wait(&machine, |_| true)?;
/// assert!(matches!(waited, Waited::Reached(agent) if agent.name() == "deploy"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct WaitOptions {
    agent: Option<Agent>,
    states: Option<Vec<State>>,
    is_only_next: bool,
    timeout: Option<Duration>,
}

impl WaitOptions {
    /// Returns the default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Waits for this agent alone, through a `/clear` too.
    #[must_use]
    pub fn for_agent(self, agent: &Agent) -> Self {
        Self { agent: Some(agent.clone()), ..self }
    }

    /// Waits for one of these states.
    #[must_use]
    pub fn for_states(self, states: impl IntoIterator<Item = State>) -> Self {
        Self { states: Some(states.into_iter().collect()), ..self }
    }

    /// Says whether to ignore where the agents stand when the wait begins.
    #[must_use]
    pub fn only_next(self, is_only_next: bool) -> Self {
        Self { is_only_next, ..self }
    }

    /// Says when to give up.
    #[must_use]
    pub fn with_timeout(self, timeout: Option<Duration>) -> Self {
        Self { timeout, ..self }
    }

    /// Waits, among the agents that are `wanted`. Like an alert, it passes over a request that a hook answers at once.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`Machine::watch`].
    pub fn wait(&self, machine: &Machine, wanted: impl Fn(&Agent) -> bool) -> Result<Waited, Error> {
        let (began, started) = (Timestamp::now(), Instant::now());
        let is_local = self.agent.as_ref().is_some_and(|agent| agent.machine().is_none());
        let machine = if is_local { machine.clone().local() } else { machine.clone() };
        let mut watcher = machine.watch_with(WatchOptions::new().with_alerts(Alerts::new()))?;
        let Some(mut update) = watcher.next() else { return Ok(Waited::TimedOut) };
        let (mut missing_since, mut last_seen) = (None, self.agent.clone());
        loop {
            if let Some(agent) = candidates(&update).find(|agent| wanted(agent) && self.is_reached_by(agent, began)) {
                return Ok(Waited::Reached(Box::new(agent.clone())));
            }
            let current = update
                .fleet()
                .agents()
                .iter()
                .find(|agent| self.agent.as_ref().is_some_and(|meant| agent.continues(meant)));
            last_seen = current.cloned().or(last_seen);
            missing_since = self.has_ended(update.fleet()).then(|| missing_since.unwrap_or_else(Instant::now));
            if missing_since.is_some_and(|since: Instant| since.elapsed() >= GRACE) {
                let finished = last_seen.and_then(|agent| last_turn(&machine, agent, began));
                let reached = finished.filter(|agent| wanted(agent) && self.is_reached_by(agent, began));
                return Ok(reached.map_or(Waited::Ended, |agent| Waited::Reached(Box::new(agent))));
            }
            if self.timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                return Ok(Waited::TimedOut);
            }
            update = watcher.next_timeout(STEP).unwrap_or(update);
        }
    }

    fn is_reached_by(&self, agent: &Agent, began: Timestamp) -> bool {
        let is_meant = self.agent.as_ref().map_or(!agent.is_muted(), |meant| agent.continues(meant));
        let is_in_state =
            self.states.as_ref().map_or(agent.state() != State::Working, |it| it.contains(&agent.state()));
        let latest = agent.requests().iter().map(|request| request.since()).fold(agent.since(), Timestamp::max);
        let is_held = agent.held_until().is_some_and(|end| end > Timestamp::now());
        let may_be_at_work = matches!(agent.reason(), Some(Reason::Background | Reason::Unknown));
        is_meant
            && is_in_state
            && !may_be_at_work
            && !agent.is_stale()
            && !is_held
            && (!self.is_only_next || latest >= began)
    }

    fn has_ended(&self, fleet: &Fleet) -> bool {
        let Some(meant) = &self.agent else { return false };
        let is_out_of_reach =
            |name| fleet.machines().iter().any(|it| it.name() == name && it.state() != LinkState::Connected);
        let lives =
            |agent: &Agent| agent.continues(meant) && !matches!(agent.reason(), Some(Reason::Died | Reason::Closed));
        !meant.machine().is_some_and(is_out_of_reach) && !fleet.agents().iter().any(lives)
    }
}

/// The agents as they were in each failure or finished turn that has just passed, and as they are.
fn candidates(update: &Update) -> impl Iterator<Item = &Agent> {
    update.alerts().iter().filter_map(|alert| alert.agent()).chain(update.fleet().agents())
}

/// Returns an agent that has gone as it was in its last turn, if it finished that turn and then only ended.
/// A session may end within the hold on its turn, so that no row ever shows it, but the log has it.
fn last_turn(machine: &Machine, agent: Agent, began: Timestamp) -> Option<Agent> {
    let log = machine.log_of(&agent, began - GRACE);
    let last = log.entries().iter().rfind(|entry| entry.event() != Event::Ended)?;
    let is_its_last_turn = last.event() == Event::Finished && last.at() >= agent.since();
    is_its_last_turn.then(|| agent.as_finished(last.at(), last.detail()))
}
