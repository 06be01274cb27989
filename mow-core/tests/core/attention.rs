//! What a row says, what the log keeps, and when the desktop is told.

use std::time::Duration;

use mow_core::{
    Fleet, Percent,
    alerts::{Alert, Alerts, Desk, summary},
    fleet::{Host, Limit, Report, State},
    sessions::Session,
};
use serde_json::{Value, json};

use crate::{at, real_day::Day};

fn prompt(day: &mut Day, text: &str) -> Option<String> {
    day.send("UserPromptSubmit", json!({"prompt": text})).fleet().agents()[0].task().map(str::to_owned)
}

#[test]
fn the_task_is_the_latest_real_prompt_masked_unless_the_host_has_a_title() {
    let mut day = Day::new(Host::Claude);
    assert_eq!(prompt(&mut day, "Deploy with API_TOKEN=abc123def456").unwrap(), "Deploy with API_TOKEN=***");
    for reply in ["yes", "Go on.", "ok"] {
        assert_eq!(prompt(&mut day, reply).unwrap(), "Deploy with API_TOKEN=***");
    }
    assert_eq!(prompt(&mut day, "Now fix the login form").unwrap(), "Now fix the login form");
    day.report(Report::note(Host::Claude, "s").with_title("Login"));
    assert_eq!(prompt(&mut day, "And then the search page").unwrap(), "Login");
}

#[test]
fn only_a_finished_turn_is_unread_and_only_until_it_is_seen() {
    let mut day = Day::new(Host::Claude);
    let unread = |day: &mut Day| (day.fleet().count_unread(), day.fleet().jump_order(None).len());
    assert_eq!(unread(day.send("SessionStart", Value::Null)), (0, 0));
    assert_eq!(unread(day.send("UserPromptSubmit", Value::Null).stop("Done.").wait(1000)), (1, 1));
    let seen = Report::seen(&day.fleet().agents()[0]);
    assert_eq!(unread(day.report(seen.clone())), (0, 0));
    // A late word of having seen the last turn leaves the next one unread.
    assert_eq!(unread(day.send("UserPromptSubmit", Value::Null).stop("Again.").wait(1000).report(seen)), (1, 1));
    assert_eq!(unread(day.send("UserPromptSubmit", Value::Null).send("Interrupt", Value::Null)), (0, 0));
}

#[test]
fn the_log_tells_what_was_asked_and_how_it_was_answered() {
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "make"}});
    let steps = [
        ("UserPromptSubmit", json!({"prompt": "Build it"})),
        ("PreToolUse", call.clone()),
        ("PermissionRequest", call.clone()),
        ("PostToolUse", call),
        ("Stop", json!({"last_assistant_message": "Built."})),
        ("SessionEnd", json!({})),
    ];
    let mut session = Session::new(&Report::note(Host::Claude, "s"), at(0));
    let mut lines = Vec::new();
    for ((event, mut payload), second) in steps.into_iter().zip(1..) {
        (payload["hook_event_name"], payload["session_id"]) = (json!(event), json!("s"));
        let report = Host::Claude.report(&payload.to_string()).unwrap().unwrap();
        let entries = session.apply_and_log(&report, at(second * 10)).1;
        lines.extend(entries.iter().map(|entry| format!("{} {}", entry.event(), entry.detail())));
    }
    assert_eq!(
        lines,
        ["prompted Build it", "asked Bash: make", "answered approved: Bash: make", "finished Built.", "ended "]
    );
}

#[test]
fn a_limit_warns_once_stops_its_agents_together_and_names_those_left_behind() {
    let reset = at(0) + Duration::from_secs(3600);
    let usage = |id, used| {
        Report::note(Host::Claude, id).with_limits([Limit::new(
            Host::Claude,
            "five_hour",
            Percent::of(used, 100),
            reset,
        )])
    };
    let event = |id: &str, event: &str| {
        let payload = json!({"hook_event_name": event, "session_id": id, "error": "rate_limit", "last_assistant_message": "You've hit your session limit"});
        Host::Claude.report(&payload.to_string()).unwrap().unwrap().with_name(id)
    };
    let (mut reports, mut alerts) = (Vec::new(), Alerts::new().with_limits());
    let mut step = |second: u64, news: Vec<Report>| {
        let now = at(0) + Duration::from_secs(second);
        reports.extend(news.into_iter().map(|report| (report, now - Duration::from_secs(2))));
        let fleet = Fleet::from_reports(reports.iter().map(|(report, at)| (report, *at)), now);
        (alerts.of_fleet(&fleet), fleet)
    };
    let headlines = |alerts: &[Alert]| alerts.iter().map(|alert| alert.headline().to_owned()).collect::<Vec<_>>();
    step(2, vec![event("a", "UserPromptSubmit"), event("b", "UserPromptSubmit"), usage("a", 89)]);
    assert_eq!(headlines(&step(4, vec![usage("a", 91)]).0), ["Claude Code has used 91% of its 5-hour limit"]);
    assert!(step(6, vec![usage("b", 95)]).0.is_empty());

    let (stops, fleet) =
        step(8, ["a", "b"].into_iter().flat_map(|id| [event(id, "StopFailure"), usage(id, 100)]).collect());
    assert_eq!((stops.len(), stops[0].desktop_id()), (2, stops[1].desktop_id()));
    assert_eq!((&json!(fleet)["agents"][0]["reason"], fleet.agents()[0].resumes_at()), (&json!("limit"), Some(reset)));

    let (none, fleet) = step(3700, vec![event("a", "UserPromptSubmit")]);
    assert!(none.is_empty() && fleet.limits().is_empty());
    assert_eq!(headlines(&step(3901, Vec::new()).0), ["b is still stopped"]);
    assert!(step(4000, Vec::new()).0.is_empty());
}

fn waiting(count: usize) -> (Fleet, Vec<Alert>) {
    let reports: Vec<_> = (0..count).map(|id| Report::custom(&format!("n{id}"), State::Waiting)).collect();
    let fleet = Fleet::from_reports(reports.iter().map(|report| (report, at(0))), at(5));
    let alerts = Alerts::new().catching_up().of_fleet(&fleet);
    (fleet, alerts)
}

#[test]
fn five_alerts_at_once_are_the_first_and_one_summary_but_four_are_four() {
    let shown = |count| {
        let ((fleet, alerts), mut desk) = (waiting(count), Desk::new());
        let mut shown = desk.update(alerts, fleet.agents(), |_| false, Duration::ZERO).shown;
        assert_eq!(shown.len(), 1);
        shown.extend(desk.update(Vec::new(), fleet.agents(), |_| false, desk.next_due().unwrap()).shown);
        shown.iter().map(|alerts| summary(&Vec::from_iter(alerts)).0).collect::<Vec<_>>()
    };
    assert_eq!(shown(5), ["n0 needs input", "4 more alerts"]);
    assert_eq!(shown(4).len(), 4);
}

#[test]
fn a_request_in_front_that_is_answered_in_time_is_never_announced() {
    let ((fleet, alerts), mut desk) = (waiting(1), Desk::new());
    assert!(desk.update(alerts, fleet.agents(), |_| true, Duration::ZERO).rung.is_empty());
    assert!(desk.update(Vec::new(), &[], |_| false, Duration::from_secs(31)).shown.is_empty());
}

#[test]
fn a_pane_in_front_only_delays_an_alert() {
    let agent = mow_core::fleet::OwnAgent::new("bot", "job").unwrap();
    let cases = [
        (agent.is(State::Waiting, ""), 30),
        (agent.is(State::Failed, ""), 30),
        (agent.finished("Push?"), 30),
        (agent.finished("Pushed."), 60),
    ];
    for (report, seconds) in cases {
        let fleet = Fleet::from_reports([(&report, at(0))], at(5));
        let mut desk = Desk::new();
        assert!(
            desk.update(Alerts::new().catching_up().of_fleet(&fleet), fleet.agents(), |_| true, Duration::ZERO)
                .shown
                .is_empty()
        );
        assert_eq!(desk.next_due(), Some(Duration::from_secs(seconds)));
        assert_eq!(
            desk.clone().update(Vec::new(), fleet.agents(), |_| true, Duration::from_secs(seconds)).shown.len(),
            1
        );

        let dismissed = Report::dismissal_of(&fleet.agents()[0]);
        let read = Fleet::from_reports([(&report, at(0)), (&dismissed, at(6))], at(7));
        assert!(desk.update(Vec::new(), read.agents(), |_| true, Duration::from_secs(seconds)).shown.is_empty());
    }
}

#[test]
fn a_delayed_alert_still_comes_when_the_clock_is_set_back() {
    let (report, mut alerts) = (Report::custom("deploy", State::Waiting), Alerts::new().after(Duration::from_secs(60)));
    let time = |second| at(0) + Duration::from_secs(second);
    let mut look = |second| alerts.of_fleet(&Fleet::from_reports([(&report, time(5000))], time(second))).len();
    assert_eq!([5000, 5030, 1430, 1459, 1461, 1500].map(&mut look), [0, 0, 0, 0, 1, 0]);
}
