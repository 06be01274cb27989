//! The dashboard as JSON, for other tools. Keys may be added; none may change.

use super::{Dashboard, Row};
use crate::{
    Event, Pin,
    agents::Agent,
    json::Json,
    planning::{Milestone, Plan},
};

impl Dashboard {
    /// The whole board, as `mow dashboard state --full` prints it.
    pub fn to_json(&self) -> Json {
        let pins = self.board().pins();
        let agent = |(id, agent): (&str, &Agent)| {
            let waits = self.board().pins_of(agent.phase()).any(|pin| pin.agent() == Some(id));
            let unless_waiting = if agent.is_idle() { "idle" } else { "working" };
            Json::object([
                ("id", id.into()),
                ("phase", agent.phase().into()),
                ("state", if waits { "waiting" } else { unless_waiting }.into()),
                ("tool", agent.tool().into()),
                ("pane", agent.pane().into()),
                ("ts", agent.seen().into()),
            ])
        };
        Json::object([
            ("version", 1_u32.into()),
            ("now", self.now.into()),
            ("phases", self.rows.iter().map(row).collect()),
            ("pinned", pins.into_iter().map(Pin::to_json).collect()),
            ("agents", self.sources.roster.iter().map(agent).collect()),
            ("events", self.events().iter().map(Event::to_json).collect()),
            ("auto_advance", self.milestone().as_ref().map(Milestone::to_json).into()),
        ])
    }
}

impl serde::Serialize for Dashboard {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl serde::Serialize for Milestone {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl Milestone {
    /// The `auto_advance` value of the dashboard's JSON.
    pub fn to_json(&self) -> Json {
        Json::object([
            ("active", true.into()),
            ("current_phase", self.current_phase().into()),
            ("total_phases", self.total_phases().into()),
            ("completed_phases", self.completed_phases().into()),
            ("milestone_percent", u32::from(self.percent().get()).into()),
        ])
    }
}

fn row(row: &Row) -> Json {
    let plan = |plan: &Plan| Json::object([("id", plan.id().into()), ("status", plan.status().into())]);
    Json::object([
        ("phase", row.phase().into()),
        ("name", row.name().into()),
        ("state", row.state().name().into()),
        ("activity", row.activity().into()),
        ("percent", u32::from(row.percent().get()).into()),
        ("plans_complete", row.progress().0.into()),
        ("plans_total", row.progress().1.into()),
        ("plans", row.plans().iter().map(plan).collect()),
        ("elapsed_seconds", row.elapsed().map(|elapsed| elapsed.as_secs()).into()),
        ("worker", row.worker().into()),
        ("pane", row.pane().into()),
    ])
}
