//! A lead whose teammates run in its own process. Those in panes are replayed from recordings, in mow-store.

use mow_core::fleet::Host;
use serde_json::json;

use crate::real_day::Day;

fn lead_stops<'a>(day: &'a mut Day, reply: &str) -> &'a mut Day {
    let tasks = json!([{"id": "t1", "type": "teammate", "status": "running"}]);
    day.send("Stop", json!({"last_assistant_message": reply, "background_tasks": tasks}))
}

fn teammate<'a>(day: &'a mut Day, event: &str) -> &'a mut Day {
    day.send(event, json!({"agent_id": "a1", "agent_type": "tester"}))
}

fn with_a_teammate_at_work() -> Day {
    let mut day = Day::new(Host::Claude);
    day.send("UserPromptSubmit", json!({"prompt": "Start a team"}));
    day.send(
        "PostToolUse",
        json!({"tool_name": "Agent", "tool_response": {"status": "teammate_spawned", "name": "tester"}}),
    );
    teammate(&mut day, "SubagentStart");
    day
}

#[test]
fn only_the_reply_that_follows_a_teammates_result_alerts() {
    let mut day = with_a_teammate_at_work();
    lead_stops(&mut day, "The team is up.").wait(9000).shows(&["working: A subagent is at work (tester)"], &[]);
    teammate(&mut day, "SubagentStop").wait(3000).shows(&["working: Its team is at work"], &[]);
    lead_stops(&mut day, "All done.").wait(500).shows(&["idle: All done."], &["idle: All done."]);
}

#[test]
fn a_lead_that_its_teammate_does_not_wake_still_alerts() {
    let mut day = with_a_teammate_at_work();
    teammate(lead_stops(&mut day, "The team is up."), "SubagentStop");
    day.wait(5500).shows(&["idle: The team is up."], &["idle: The team is up."]);
}

#[test]
fn a_leads_question_does_not_wait_for_its_team() {
    let mut day = with_a_teammate_at_work();
    lead_stops(&mut day, "Shall I add a second?").wait(500);
    day.shows(&["idle, question: Shall I add a second?"], &["idle: Shall I add a second?"]);
}
