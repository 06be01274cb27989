//! The dashboard as JSON, for other tools. Keys may be added; none may change.

use serde::{Serialize, Serializer};

use super::{Attention, Dashboard, Row, presence::Presence};
use crate::{Event, Percent, PhaseId, Pin, agents::fleet::State, dashboard::planning::Milestone, time::Iso};

#[derive(Serialize)]
struct Whole<'a> {
    version: u32,
    now: Iso,
    phases: Vec<Phase<'a>>,
    pinned: Vec<&'a Pin>,
    agents: Vec<Agent<'a>>,
    events: &'a [Event],
    auto_advance: Option<Milestone>,
    attention: Vec<Attention>,
}

#[derive(Serialize)]
struct Phase<'a> {
    phase: &'a PhaseId,
    name: &'a str,
    state: &'static str,
    activity: &'a str,
    percent: Percent,
    plans_complete: usize,
    plans_total: usize,
    plans: Vec<Plan<'a>>,
    elapsed_seconds: Option<u64>,
    worker: Option<&'a str>,
    pane: Option<&'a str>,
}

#[derive(Serialize)]
struct Plan<'a> {
    id: &'a str,
    status: &'a str,
}

#[derive(Serialize)]
struct Agent<'a> {
    id: &'a str,
    phase: PhaseId,
    state: State,
    tool: Option<&'a str>,
    pane: Option<&'a str>,
    ts: Iso,
}

#[derive(Serialize)]
struct AutoAdvance<'a> {
    active: bool,
    current_phase: Option<&'a PhaseId>,
    total_phases: usize,
    completed_phases: usize,
    milestone_percent: Percent,
}

impl Serialize for Dashboard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut agents: Vec<_> = self.sources.presences().map(agent).collect();
        agents.sort_by_key(|agent| agent.id);
        Whole {
            version: 1,
            now: Iso(self.now),
            phases: self.rows.iter().map(phase).collect(),
            pinned: self.board().pins(),
            agents,
            events: self.events(),
            auto_advance: self.milestone(),
            attention: self.attention(),
        }
        .serialize(serializer)
    }
}

impl Serialize for Milestone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AutoAdvance {
            active: true,
            current_phase: self.current_phase(),
            total_phases: self.total_phases(),
            completed_phases: self.completed_phases(),
            milestone_percent: self.percent(),
        }
        .serialize(serializer)
    }
}

fn phase(row: &Row) -> Phase<'_> {
    Phase {
        phase: row.phase(),
        name: row.name(),
        state: row.state().name(),
        activity: row.activity(),
        percent: row.percent(),
        plans_complete: row.progress().0,
        plans_total: row.progress().1,
        plans: row.plans().iter().map(|plan| Plan { id: plan.id(), status: plan.status() }).collect(),
        elapsed_seconds: row.elapsed().map(|elapsed| elapsed.as_secs()),
        worker: row.worker(),
        pane: row.pane(),
    }
}

/// This key has three states, so the fleet's other two show as the nearest.
fn agent(presence: Presence<'_>) -> Agent<'_> {
    let state = match presence.state {
        State::Failed => State::Idle,
        State::Stalled => State::Working,
        other => other,
    };
    let tool = presence.detail.split(": ").next().filter(|tool| !tool.is_empty() && state == State::Working);
    Agent { id: presence.id, phase: presence.row, state, tool, pane: presence.pane, ts: Iso(presence.heard) }
}
