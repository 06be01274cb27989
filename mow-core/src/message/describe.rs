//! A message in words, and as the event that the dashboard logs.

use jiff::Timestamp;

use super::{Message, MessageType};
use crate::Event;

impl Message {
    fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.to_text().into_owned()).filter(|text| !text.is_empty())
    }

    /// One short line, such as `Phase 7: plan 07-03 started`.
    pub fn summary(&self) -> String {
        let field = |name| self.text(name).unwrap_or_else(|| "?".to_owned());
        let news = match self.kind {
            MessageType::PlanStarted => format!("plan {} started", field("plan")),
            MessageType::PlanCreated => format!("plan {} created", field("plan")),
            MessageType::PlanComplete => format!("plan {} complete ({}min)", field("plan"), field("duration_min")),
            MessageType::PhaseComplete => "all plans complete".to_owned(),
            MessageType::TaskClaimed => format!("task {} claimed", field("task")),
            MessageType::TaskComplete => format!("task {} complete", field("task")),
            MessageType::CommitMade => format!("commit {}", field("commit_hash")),
            MessageType::StageTransition => format!("{} -> {}", field("from_stage"), field("to_stage")),
            MessageType::StateChange => format!("{} {}", field("plan"), field("to_state")),
            MessageType::InputNeeded => format!("input needed ({})", field("input_type")),
            MessageType::Error => format!("error in {}", field("plan")),
            MessageType::Blocker => format!("blocker in {} ({})", field("plan"), field("action")),
            MessageType::Ack => return format!("Ack: {} {}", field("ref_type"), field("ref_plan")),
        };
        format!("Phase {}: {news}", field("phase"))
    }

    /// What the worker is doing, in at most 40 characters: its own `activity`, or one derived from the type.
    pub fn activity(&self) -> String {
        self.bare_event(Timestamp::UNIX_EPOCH).activity()
    }

    /// The event that logs this message, received at `now`.
    pub fn to_event(&self, now: Timestamp) -> Event {
        let event = self.bare_event(now);
        let activity = event.activity();
        event.with_activity(&activity)
    }

    fn bare_event(&self, now: Timestamp) -> Event {
        let pair = |first, second| Some(format!("{} {}", self.text(first)?, self.text(second)?));
        let detail = match self.kind {
            MessageType::PlanStarted | MessageType::PlanCreated | MessageType::PlanComplete => self.text("plan"),
            MessageType::PhaseComplete => self.text("total_duration_min").map(|minutes| minutes + "m"),
            MessageType::TaskClaimed | MessageType::TaskComplete => self.text("task"),
            MessageType::CommitMade => self.text("commit_hash"),
            MessageType::StageTransition => self.text("to_stage"),
            MessageType::StateChange => pair("plan", "to_state"),
            MessageType::InputNeeded => self.text("detail").or_else(|| self.text("input_type")),
            MessageType::Error => self.text("error"),
            MessageType::Blocker => self.text("blocker"),
            MessageType::Ack => pair("ref_type", "ref_plan"),
        };
        let field = |name| self.text(name).unwrap_or_default();
        Event::new(self.kind.name(), now)
            .with_phase(self.phase())
            .with_detail(&detail.unwrap_or_else(|| field("detail")))
            .with_input_type(&field("input_type"))
            .with_activity(&field("activity"))
            .with_agent(&field("agent"))
    }
}
