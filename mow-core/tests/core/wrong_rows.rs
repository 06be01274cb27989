//! Rows that would say the wrong thing if a host's payloads were taken at their word.

use std::path::Path;

use mow_core::{
    Fleet,
    fleet::{Host, Place},
};
use serde_json::json;

use crate::{at, real_day::Day};

#[test]
fn a_session_moves_with_a_worktree_that_it_enters_and_not_with_a_cd() {
    let after = |tool: &str, folder: &str| {
        let payload = json!({"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": tool});
        Host::Claude.report(&payload.to_string()).unwrap().unwrap().with_place(Place::new("shop", Path::new(folder)))
    };
    let reports = [after("Read", "/shop"), after("EnterWorktree", "/shop/fix"), after("Bash", "/elsewhere")];
    let fleet = Fleet::from_reports(reports.iter().map(|report| (report, at(0))), at(0));
    assert_eq!(fleet.agents()[0].place().folder(), Path::new("/shop/fix"));
}

#[test]
fn compacting_at_the_persons_command_is_a_finished_turn_without_the_summary() {
    Day::new(Host::OpenCode)
        .send("session.status", json!({"properties": {"status": {"type": "busy"}}}))
        .send("session.idle", json!({"last_text": "A summary.", "is_compaction": true}))
        .wait(1000)
        .shows(&["idle: The context is compacted"], &["idle: The context is compacted"]);
}
