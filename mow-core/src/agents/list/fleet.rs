//! The agents at one moment, in their order.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use super::{
    agent::Agent,
    clients,
    health::{Health, Trouble},
    machine_status::MachineStatus,
    names,
};
use crate::{
    Config, Problem,
    agents::{
        reports::{Limit, Reason, Report, State, current_limits},
        rules::Probe,
        sessions::{ALERT_HOLD, Session},
        system::Pane,
    },
    text::quote,
    time,
};

/// The agents at one moment. It serializes as `mow agents --json` prints it, and is read back from that.
///
/// ```
/// let json = r#"{"version": 1, "now": "2026-02-20T10:05:00Z", "agents": [
///     {"id": "claude:6f1c", "host": "claude", "name": "shop", "state": "failed", "since": "2026-02-20T10:00:00Z"}]}"#;
/// let fleet: mow_core::Fleet = serde_json::from_str(json)?;
/// assert_eq!(fleet.find("shop")?.headline(), "shop has failed");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fleet {
    #[cfg_attr(feature = "schema", schemars(extend("const" = 1)))]
    pub(super) version: u32,
    #[serde(serialize_with = "time::iso")]
    #[cfg_attr(feature = "schema", schemars(with = "time::Iso"))]
    pub(super) now: Timestamp,
    pub(super) agents: Vec<Agent>,
    pub(super) limits: Vec<Limit>,
    pub(super) machines: Vec<MachineStatus>,
    #[serde(flatten)]
    pub(crate) health: Health,
}

impl Fleet {
    /// Sorts the agents, and numbers those that share a name: `shop`, `shop-2`.
    pub fn new(agents: impl IntoIterator<Item = Agent>, now: Timestamp) -> Self {
        let mut agents: Vec<_> = agents.into_iter().collect();
        names::tell_apart(&mut agents);
        let limits = current_limits(agents.iter().flat_map(|agent| &agent.session.limits), now);
        let mut fleet = Self { version: 1, now, agents, limits, machines: Vec::new(), health: Health::default() };
        fleet.sort();
        fleet
    }

    fn sort(&mut self) {
        // An agent is large, so the order is found first and each is moved once.
        let mut ranks: Vec<_> = self.agents.iter().map(Agent::rank).zip(0..).collect();
        ranks.sort_unstable();
        let mut places = vec![0; ranks.len()];
        ranks.into_iter().enumerate().for_each(|(place, (_, index)): (usize, (_, usize))| places[index] = place);
        for index in 0..places.len() {
            while places[index] != index {
                let place = places[index];
                self.agents.swap(index, place);
                places.swap(index, place);
            }
        }
    }

    /// Returns the fleet of these [settled](Session::resolve) sessions. A session that its client has left gets no row,
    /// and a run that an agent started as a tool counts for that agent.
    #[doc(hidden)]
    pub fn of_sessions(sessions: impl IntoIterator<Item = Agent>, now: Timestamp) -> Self {
        let mut rows = clients::rows(sessions.into_iter().collect());
        super::teams::keep_leads_at_work(&mut rows, now);
        Self::new(rows, now)
    }

    /// Lets a turn that an agent began by itself alert like any other, as [`Config::alert_on_wakeups`] asks.
    #[must_use]
    #[doc(hidden)]
    pub fn with_wakeup_alerts(mut self) -> Self {
        for agent in self.agents.iter_mut().filter(|agent| agent.is_unread && agent.reason == Some(Reason::Scheduled)) {
            agent.alerting.due.get_or_insert(time::after(agent.since, ALERT_HOLD));
        }
        self
    }

    /// Marks the agents that have edited the same file. `work_of` gets an agent's id, and when it last edited one.
    #[doc(hidden)]
    pub fn mark_conflicts(
        &mut self,
        work_of: &mut dyn FnMut(&str, Option<Timestamp>) -> std::sync::Arc<crate::agents::sessions::Work>,
        last_commits: super::conflicts::LastCommits,
    ) {
        super::conflicts::mark(&mut self.agents, work_of, last_commits);
    }

    /// Keeps only the agents that are `wanted`, under the names that they have among all.
    #[must_use]
    #[doc(hidden)]
    pub fn filtered(mut self, wanted: impl FnMut(&Agent) -> bool) -> Self {
        self.agents.retain(wanted);
        self
    }

    /// Returns the fleet that these reports, each with its time, add up to with no look at the machine.
    /// One that fails its [check](Report::check) is left out.
    pub fn from_reports<'a>(reports: impl IntoIterator<Item = (&'a Report, Timestamp)>, now: Timestamp) -> Self {
        let mut sessions = BTreeMap::<_, Session>::new();
        for (report, at) in reports.into_iter().filter(|(report, _)| report.check().is_ok()) {
            let report = report.clone().with_whole_id(|| sessions.values());
            sessions.entry(report.id()).or_insert_with(|| Session::new(&report, at)).apply(&report, at);
        }
        let stall_after = Config::default().stall_after();
        Self::of_sessions(sessions.values().filter_map(|session| session.resolve(&Probe::new(), stall_after, now)), now)
    }

    /// Adds the complete plans and all plans that `progress` gives for each agent that has a phase.
    #[must_use]
    #[doc(hidden)]
    pub fn with_progress(mut self, mut progress: impl FnMut(&Agent) -> Option<(usize, usize)>) -> Self {
        for agent in self.agents.iter_mut().filter(|agent| agent.phase.is_some()) {
            agent.set_progress(progress(agent));
        }
        self
    }

    /// Returns the same agents at a later moment, for a view whose ages go on while nothing changes.
    #[must_use]
    #[doc(hidden)]
    pub fn at(self, now: Timestamp) -> Self {
        Self { now, ..self }
    }

    /// Adds another machine. [`merge_machines`](Self::merge_machines) must follow the last.
    pub(crate) fn add_machine(&mut self, status: &MachineStatus, agents: &[Agent], limits: &[Limit]) {
        self.machines.push(status.clone());
        self.agents.extend_from_slice(agents);
        self.limits.extend_from_slice(limits);
    }

    /// Puts the agents of all machines in order, and keeps each session and each usage limit once.
    pub(crate) fn merge_machines(&mut self) {
        if !self.machines.is_empty() {
            super::twins::drop_twins(&mut self.agents);
            self.limits = current_limits(self.limits.iter(), self.now);
            self.sort();
        }
    }

    /// Returns the other machines on the board, each with its link's state.
    #[doc(hidden)]
    pub fn machines(&self) -> &[MachineStatus] {
        &self.machines
    }

    /// Returns the moment that the fleet shows.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// Returns the agents by state. Within a state the unread come first, and then the one that has been in it longest.
    /// The muted come last.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// Returns the [agents](Self::agents), owned.
    #[doc(hidden)]
    pub fn into_agents(self) -> Vec<Agent> {
        self.agents
    }

    /// Returns the hosts' usage limits, each window once. One that has reset is left out.
    #[doc(hidden)]
    pub fn limits(&self) -> &[Limit] {
        &self.limits
    }

    /// Returns how many agents have a finished turn that the person has not seen, leaving out the muted.
    #[doc(hidden)]
    pub fn count_unread(&self) -> usize {
        self.agents.iter().filter(|agent| agent.is_unread && !agent.is_muted).count()
    }

    /// Returns how many agents are in `state`, leaving out the muted.
    pub fn count(&self, state: State) -> usize {
        self.agents.iter().filter(|agent| agent.state == state && !agent.is_muted).count()
    }

    /// Returns the agent with this id or name, or the only one whose id starts so, with or without its host.
    /// Failing that, it is the only one whose name starts so. A name may start with its machine, as in `server/shop`; without one, this machine's agent comes first.
    ///
    /// # Errors
    ///
    /// When no agent fits, or several do.
    pub fn find(&self, id: &str) -> Result<&Agent, Problem> {
        let fitting = |fits: &dyn Fn(&Agent) -> bool| {
            Some(self.agents.iter().filter(|agent| !id.is_empty() && fits(agent)).collect::<Vec<_>>())
                .filter(|all| !all.is_empty())
        };
        let found = fitting(&|agent| agent.id == id)
            .or_else(|| fitting(&|agent| agent.label() == id))
            .or_else(|| fitting(&|agent| agent.host_id() == id || agent.name == id))
            .or_else(|| fitting(&|agent| agent.id.starts_with(id) || agent.host_id().starts_with(id)));
        let by_name = || fitting(&|agent| agent.name.starts_with(id) || agent.label().starts_with(id));
        let is_exact = self.agents.iter().any(|agent| agent.host_id() == id || agent.name == id);
        let found = match found {
            Some(found) if is_exact || found.len() == 1 => Some(found),
            several => by_name().or(several),
        };
        match found.unwrap_or_default()[..] {
            [only] => Ok(only),
            [] => {
                Err(Problem::new(format!("no agent has the id or name {}; `mow agents --json` lists them", quote(id))))
            }
            ref several => {
                let ids: Vec<_> = several.iter().take(5).map(|agent| agent.id()).collect();
                Err(Problem::new(format!("{} fits {} agents, such as {}", quote(id), several.len(), ids.join(", "))))
            }
        }
    }

    /// Returns where a jump from the pane `from` should go, the best first: to each agent that needs the person.
    /// From one of them, it goes on to the next, so that one key walks them all.
    #[doc(hidden)]
    pub fn jump_order(&self, from: Option<&Pane>) -> Vec<&Agent> {
        self.jump_order_from(|agent| agent.is_in(from))
    }

    /// Works like [`jump_order`](Self::jump_order), but where `is_here` says whether the person is with an agent.
    #[doc(hidden)]
    pub fn jump_order_from(&self, mut is_here: impl FnMut(&Agent) -> bool) -> Vec<&Agent> {
        let order = self.agents.iter().filter(|agent| agent.needs_person());
        rotate_past_current(order.collect(), |agent| is_here(agent))
    }

    /// Returns what may keep mow from telling the person. While there is any, silence proves nothing.
    pub fn problems(&self) -> &[Trouble] {
        &self.health.problems
    }

    /// Returns the problems, and whether the alerts are paused.
    #[doc(hidden)]
    pub fn health(&self) -> &Health {
        &self.health
    }

    /// Says how mow itself stands on this machine. The problems that the list has already come last.
    #[doc(hidden)]
    #[must_use]
    pub fn with_health(mut self, mut health: Health) -> Self {
        health.problems.append(&mut self.health.problems);
        Self { health, ..self }
    }
}

/// If the person is with one of `order`, starts it at the next, and puts that one last.
pub(crate) fn rotate_past_current<T>(mut order: Vec<T>, is_here: impl FnMut(&T) -> bool) -> Vec<T> {
    if let Some(here) = order.iter().position(is_here) {
        order.rotate_left(here + 1);
    }
    order
}
