//! Agents that go on by themselves: cron jobs, monitors and background shells.

use mow_core::{alerts::Alerts, fleet::Host};
use serde_json::{Value, json};

use crate::real_day::Day;

fn prompt<'a>(day: &'a mut Day, text: &str) -> &'a mut Day {
    day.send("UserPromptSubmit", json!({"prompt": text}))
}

fn stop_with_cron<'a>(day: &'a mut Day, reply: &str) -> &'a mut Day {
    let cron = json!({"prompt": "Check the deploy", "next_fire_at": day.now.as_millisecond() as f64 + 600_000.5});
    day.send("Stop", json!({"last_assistant_message": reply, "background_tasks": [], "session_crons": [cron]}))
        .wait(500)
}

fn stop_with_tasks<'a>(day: &'a mut Day, reply: &str, tasks: Value) -> &'a mut Day {
    day.send("Stop", json!({"last_assistant_message": reply, "background_tasks": tasks})).wait(500)
}

fn watching_the_deploy() -> Day {
    let mut day = Day::new(Host::Claude);
    prompt(&mut day, "Watch the deploy for me");
    stop_with_cron(&mut day, "I will.").shows(&["idle, scheduled: I will."], &["idle: I will."]);
    day
}

#[test]
fn a_cron_jobs_turn_is_unread_but_raises_no_alert_and_is_no_task() {
    let mut day = watching_the_deploy();
    let wakes_in = day.fleet().agents()[0].wakes_at().unwrap().duration_since(day.now);
    assert_eq!(wakes_in.as_secs(), 599);
    prompt(day.wait(600_000), "Check the deploy");
    assert_eq!(day.fleet().agents()[0].wakes_at(), None);
    stop_with_cron(&mut day, "Nothing new.").shows(&["idle, scheduled: Nothing new."], &[]);
    let agent = day.fleet().into_agents().remove(0);
    assert_eq!((agent.is_unread(), agent.task()), (true, Some("Watch the deploy for me")));

    let told = Alerts::new().catching_up().of_fleet(&day.fleet().with_wakeup_alerts());
    assert_eq!(told.iter().map(|alert| alert.detail()).collect::<Vec<_>>(), ["Nothing new."]);
}

#[test]
fn a_cron_jobs_turn_alerts_when_it_asks() {
    let mut day = watching_the_deploy();
    prompt(day.wait(600_000), "Check the deploy");
    stop_with_cron(&mut day, "Shall I roll back?")
        .shows(&["idle, question: Shall I roll back?"], &["idle: Shall I roll back?"]);
}

#[test]
fn the_jobs_words_are_the_persons_when_no_job_is_due() {
    let mut day = watching_the_deploy();
    prompt(&mut day, "Check the deploy");
    stop_with_cron(&mut day, "It is fine.").shows(&["idle, scheduled: It is fine."], &["idle: It is fine."]);
}

#[test]
fn a_monitor_alerts_only_with_its_last_event_and_a_shell_is_no_schedule() {
    let (monitor, event) = (json!([{"id": "m", "type": "monitor"}]), "<task-notification>tick</task-notification>");
    let mut day = Day::new(Host::Claude);
    stop_with_tasks(prompt(&mut day, "Watch CI"), "Watching.", monitor.clone())
        .shows(&["idle, scheduled: Watching."], &["idle: Watching."]);
    stop_with_tasks(prompt(&mut day, event), "Green.", monitor).shows(&["idle, scheduled: Green."], &[]);
    stop_with_tasks(prompt(&mut day, event), "Passed.", json!([{"id": "s", "type": "shell"}]));
    day.shows(&["idle: Passed. (1 background shell running)"], &["idle: Passed. (1 background shell running)"]);
}

#[test]
fn the_persons_turn_goes_on_through_the_wakeup_that_brings_its_subagents_result() {
    let mut day = watching_the_deploy();
    stop_with_tasks(prompt(&mut day, "Look at the logs"), "Looking.", json!([{"id": "a", "type": "subagent"}]));
    day.send("SubagentStop", json!({"agent_id": "a"}));
    prompt(&mut day, "<task-notification>done</task-notification>");
    stop_with_cron(&mut day, "They are clean.")
        .shows(&["idle, scheduled: They are clean."], &["idle: They are clean."]);
}

#[test]
fn a_wakeup_is_no_prompt_in_the_log() {
    let mut day = watching_the_deploy();
    let due = day.wait(600_000).now;
    for text in ["Check the deploy", "<task-notification>tick</task-notification>"] {
        let payload = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": text});
        let report = Host::Claude.report(&payload.to_string()).unwrap().unwrap();
        assert_eq!(day.sessions["claude:s"].clone().apply_and_log(&report, due).1, []);
    }
}

#[test]
fn a_late_cancel_of_grok_build_ends_only_the_turn_that_it_names() {
    let mut day = Day::new(Host::Grok);
    let cancel = |turn| json!({"promptId": turn, "reason": "user_interrupt"});
    day.send("UserPromptSubmit", json!({"prompt": "One", "promptId": "a"})).wait(2000);
    day.send("UserPromptSubmit", json!({"prompt": "Two", "promptId": "b"})).wait(100);
    day.send("StopCancelled", cancel("a"));
    assert_eq!(day.fleet().agents()[0].state(), mow_core::fleet::State::Working);
    day.send("StopCancelled", cancel("b"));
    assert_eq!(day.fleet().agents()[0].state(), mow_core::fleet::State::Idle);
}
