//! A message in words.

use super::{Message, MessageType};

impl Message {
    pub(crate) fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.to_text().into_owned()).filter(|text| !text.is_empty())
    }

    /// One short line, such as `Phase 7: plan 07-03 started`.
    pub fn summary(&self) -> String {
        let field = |name| self.text(name).unwrap_or_else(|| "?".to_owned());
        let lacks_a_field = self.kind.required_fields().iter().any(|name| self.text(name).is_none());
        let own_words = self.text("detail").or_else(|| self.text("activity")).filter(|_| lacks_a_field);
        if let (Some(phase), Some(words)) = (self.text("phase"), own_words) {
            return format!("Phase {phase}: {} ({words})", self.kind.name().replace('_', " "));
        }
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
            MessageType::Ack if self.text("ref_plan").is_none() => return format!("Ack: {}", field("ref_type")),
            MessageType::Ack => return format!("Ack: {} {}", field("ref_type"), field("ref_plan")),
        };
        format!("Phase {}: {news}", field("phase"))
    }
}
