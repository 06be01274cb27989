//! Every coding agent on a machine, the most urgent first.
//!
//! A host's payload becomes a [`Report`], which its [`Session`] folds in. A reader sets each session beside a
//! [`Probe`] of the machine to get an [`Agent`], and the agents make the [`Fleet`]. `mow_store::Machine` does all that.
//!
//! ```
//! use mow_core::{Timestamp, fleet::{Fleet, Report, State}};
//!
//! let now = Timestamp::UNIX_EPOCH;
//! let reports = [
//!     Report::custom("build", State::Working),
//!     Report::custom("deploy", State::Waiting).with_detail("Promote to production?"),
//! ];
//! let fleet = Fleet::from_reports(reports.iter().map(|report| (report, now)), now);
//! assert_eq!((fleet.agents()[0].name(), fleet.count(State::Waiting)), ("deploy", 1));
//! ```

mod agent;
mod call;
mod clients;
pub(crate) mod excerpt;
mod hear;
mod limit;
mod listed;
mod mask;
mod merge;
mod mutes;
mod names;
mod origin;
mod outcome;
mod own;
mod pane;
mod place;
mod probe;
mod process;
mod remote;
mod reply;
mod report;
mod requests;
mod session;
mod settle;
mod signal;
mod stored;
mod streak;
mod subagents;
mod task;
mod upkeep;
mod vocabulary;
mod wait;

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use serde::Serialize;

pub use agent::{Agent, Request};
pub(crate) use call::{Call, SHELL};
pub(crate) use internal::{Merged, Origin, Role, StatusFile};
pub use limit::Limit;
pub use mask::mask;
pub(crate) use merge::StartTime;
pub use own::OwnAgent;
pub use pane::{Multiplexer, Pane};
pub use place::Place;
pub(crate) use probe::Seen;
pub use probe::{Probe, Status};
pub use process::Process;
pub use remote::{LinkState, MachineStatus};
pub(crate) use reply::Reply;
pub use report::Report;
pub use session::Session;
pub(crate) use signal::{Ask, Background, Detour, Finished, Signal, Subagent};
pub(crate) use streak::LOOP_FAILURES;
pub use vocabulary::{Reason, RequestKind, State};
pub use wait::{Answer, Wait};

pub use crate::hosts::list::Host;
use crate::{Config, Problem, text::quote, time};

/// What mow's other crates need of this one. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::{
        merge::{Merged, StatusFile, Surroundings, merge},
        mutes::Mutes,
        origin::{Origin, Role},
        probe::Usage,
        process::Domain,
        remote::{Heard, Remote},
        stored::Unreadable,
        upkeep::{Candidate, client_of, is_from_second_client, is_late, may_be_removed},
    };
}

/// How long an alert is held back, in case a hook or a queued prompt shows that nobody is needed.
/// With the time that it takes to send, an alert still comes within half a second.
pub(crate) const ALERT_HOLD: Duration = Duration::from_millis(400);

/// No alert is held back for longer than this.
pub(crate) const LONGEST_HOLD: Duration = Duration::from_millis(1500);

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
pub struct Fleet {
    version: u32,
    #[serde(serialize_with = "time::iso")]
    now: Timestamp,
    agents: Vec<Agent>,
    limits: Vec<Limit>,
    machines: Vec<MachineStatus>,
}

impl Fleet {
    /// Sorts the agents, and numbers those that share a name: `shop`, `shop-2`.
    pub fn new(agents: impl IntoIterator<Item = Agent>, now: Timestamp) -> Self {
        let mut agents: Vec<_> = agents.into_iter().collect();
        names::tell_apart(&mut agents);
        let limits = limit::current(agents.iter().flat_map(|agent| &agent.limits), now);
        let mut fleet = Self { version: 1, now, agents, limits, machines: Vec::new() };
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

    /// The fleet of these [settled](Session::settle) sessions. A session that its client has left gets no row,
    /// and a run that an agent started as a tool counts for that agent.
    pub fn of_sessions(sessions: impl IntoIterator<Item = Agent>, now: Timestamp) -> Self {
        Self::new(clients::rows(sessions.into_iter().collect()), now)
    }

    /// Keeps only the agents that are `wanted`, under the names that they have among all.
    #[must_use]
    pub fn filtered(mut self, wanted: impl FnMut(&Agent) -> bool) -> Self {
        self.agents.retain(wanted);
        self
    }

    /// The fleet that these reports, each with its time, add up to with no look at the machine.
    /// One that fails its [check](Report::check) is left out.
    pub fn from_reports<'a>(reports: impl IntoIterator<Item = (&'a Report, Timestamp)>, now: Timestamp) -> Self {
        let mut sessions = BTreeMap::<_, Session>::new();
        for (report, at) in reports.into_iter().filter(|(report, _)| report.check().is_ok()) {
            let report = report.clone().with_whole_id(|| sessions.values());
            sessions.entry(report.id()).or_insert_with(|| Session::new(&report, at)).apply(&report, at);
        }
        let stall_after = Config::default().stall_after();
        Self::of_sessions(sessions.values().filter_map(|session| session.settle(&Probe::new(), stall_after, now)), now)
    }

    /// Adds the complete plans and all plans that `progress` gives for each agent that has a phase.
    #[must_use]
    pub fn with_progress(mut self, mut progress: impl FnMut(&Agent) -> Option<(usize, usize)>) -> Self {
        for agent in self.agents.iter_mut().filter(|agent| agent.phase.is_some()) {
            agent.set_progress(progress(agent));
        }
        self
    }

    /// The same agents at a later moment, for a view whose ages go on while nothing changes.
    #[must_use]
    pub fn at(self, now: Timestamp) -> Self {
        Self { now, ..self }
    }

    /// The moment that it shows.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// The agents by state. Within a state the unread come first, and then the one that has been in it longest.
    /// The muted come last.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// The [agents](Self::agents), owned.
    pub fn into_agents(self) -> Vec<Agent> {
        self.agents
    }

    /// The hosts' usage limits, each window once. One that has reset is left out.
    pub fn limits(&self) -> &[Limit] {
        &self.limits
    }

    /// How many agents have a finished turn that the person has not seen, leaving out the muted.
    pub fn count_unread(&self) -> usize {
        self.agents.iter().filter(|agent| agent.is_unread && !agent.is_muted).count()
    }

    /// How many agents are in `state`, leaving out the muted.
    pub fn count(&self, state: State) -> usize {
        self.agents.iter().filter(|agent| agent.state == state && !agent.is_muted).count()
    }

    /// The agent with this id or name, or the only one whose id starts so, with or without its host.
    /// A name may start with its machine, as in `server/shop`; without one, this machine's agent comes first.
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

    /// Where a jump from the pane `from` should go, the best first: to each agent that needs the person.
    /// From one of the most urgent, it goes on to the next of those, so that one key walks them all.
    pub fn jump_order(&self, from: Option<&Pane>) -> Vec<&Agent> {
        let order = self.agents.iter().filter(|agent| agent.needs_person()).map(|agent| (agent.state, agent));
        walk_on(order.collect(), |agent| agent.is_in(from))
    }
}

/// If the person is with one of the most urgent, starts `order` at the next of those, and puts that one last.
pub(crate) fn walk_on<T>(mut order: Vec<(State, T)>, is_here: impl Fn(&T) -> bool) -> Vec<T> {
    let urgent = order.iter().take_while(|(state, _)| *state == order[0].0).count();
    if let Some(here) = order[..urgent].iter().position(|(_, item)| is_here(item)) {
        order[..urgent].rotate_left(here);
        order.rotate_left(1);
    }
    order.into_iter().map(|(_, item)| item).collect()
}
