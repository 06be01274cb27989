//! Sessions that end, in a turn or at rest.

use mow_core::fleet::Host;
use serde_json::json;

use crate::real_day::Day;

#[test]
fn a_session_that_ends_in_a_turn_has_failed_and_alerts_once() {
    let closed = "It was closed while it waited: Bash: npm test";
    let mut day = Day::new(Host::Claude);
    day.tool("PermissionRequest", "npm test")
        .wait(500)
        .shows(&["waiting: Bash: npm test"], &["waiting: Bash: npm test"]);
    for _hooked_twice in 0..2 {
        day.send("SessionEnd", json!({"reason": "other"}));
    }
    day.wait(1000).shows(&[&format!("failed, closed: {closed}")], &[&format!("failed: {closed}")]);
    day.send("SessionStart", json!({"source": "resume"})).wait(1000).shows(&["idle: "], &[]);
}

#[test]
fn a_host_that_stops_its_turn_as_it_shuts_down_was_in_that_turn() {
    for (pause, rows, alerts) in [
        (0, &["failed, closed: It was closed while it worked"][..], &["failed: It was closed while it worked"][..]),
        (2000, &[], &[]),
    ] {
        let mut day = Day::new(Host::Pi);
        day.send("agent_start", json!({})).send("agent_settled", json!({"idle": true, "aborted": true})).wait(pause);
        day.send("session_shutdown", json!({})).wait(1000).shows(rows, alerts);
    }
}

#[test]
fn an_end_at_rest_or_at_the_persons_command_is_silent() {
    let mut day = Day::new(Host::Claude);
    day.stop("Done.").wait(500).send("SessionEnd", json!({"reason": "other"})).wait(1000).shows(&[], &["idle: Done."]);
    day.send("UserPromptSubmit", json!({})).send("SessionEnd", json!({"reason": "clear"})).wait(1000).shows(&[], &[]);
}
