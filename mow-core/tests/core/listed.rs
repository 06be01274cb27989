//! The board as a program outside sees it: read back from JSON, and fed by a host of its own.

use std::time::Duration;

use mow_core::{
    Fleet,
    alerts::Alerts,
    fleet::{Answer, Host, OwnAgent, Pane, Process, Report, RequestKind, State},
    sessions::Session,
};
use serde_json::{Value, json};

use crate::{at, real_day::Day};

#[test]
fn a_round_trip_keeps_the_list_its_alerts_and_its_panes() {
    let mut day = Day::new(Host::Claude);
    day.report(Report::custom("quiet", State::Idle)).report(Report::custom("broken", State::Failed));
    day.report(Report::note(Host::Claude, "s").with_pane(Pane::tmux("%3", Some("/run/tmux,7,0"))));
    let fleet = day.tool("PermissionRequest", "make").wait(1000).fleet();
    let back: Fleet = serde_json::from_value(json!(fleet)).unwrap();
    let ids = |fleet| Alerts::new().catching_up().of_fleet(fleet).iter().map(|alert| alert.id()).collect::<Vec<_>>();
    assert_eq!((json!(back), ids(&back), ids(&back).len()), (json!(fleet), ids(&fleet), 2));
    assert_eq!(back.agents()[0].pane().unwrap().server(), Some("/run/tmux"));
    assert_eq!(back.agents()[0].process(), Some(Process::new(1, Some(1))));
}

#[test]
fn a_later_or_an_earlier_releases_list_is_read() {
    let since = "2026-02-20T10:00:00.000Z";
    let list = json!({"version": 1, "now": since, "novel": [], "limits": [{"host": "novel"}], "agents": [{
        "id": "novel:1", "host": "novel", "name": "shop", "state": "waiting", "reason": "novel", "since": since, "pane": "%1",
        "novel": 1, "requests": [{"kind": "novel", "detail": "Go?", "since": since}],
    }, {
        "id": "claude:2", "host": "claude", "name": "blog", "state": "idle", "since": since,
        "internal": {"heard": since, "hooked": true, "read": false, "progress": [7, 5], "terminal": {"multiplexer": "tmux", "id": "%1; kill-server"}},
    }]});
    let fleet: Fleet = serde_json::from_value(list).unwrap();
    let [novel, odd] = fleet.agents() else { panic!() };
    assert_eq!((novel.host(), novel.host_name(), novel.reason()), (Host::Custom, "novel", None));
    assert_eq!((novel.requests()[0].kind(), novel.pane().unwrap().id()), (RequestKind::Other, "%1"));
    assert_eq!((odd.pane(), odd.progress()), (None, Some((5, 5))));
    assert!(serde_json::from_value::<Fleet>(Value::Null).is_err());
}

#[test]
fn an_own_hosts_requests_become_waits_with_their_answers() {
    let agent = OwnAgent::new("bot", "7").unwrap();
    let reports = [
        agent.asks("a", RequestKind::Permission, "Bash: make migrate now").unwrap(),
        agent.asks("b", RequestKind::Plan, "Roll out?").unwrap(),
        agent.answered("a", Answer::Approved),
        agent.answered("b", Answer::Refused),
        agent.finished("Stopped."),
    ];
    let (mut session, mut waits) = (Session::new(&reports[0], at(0)), Vec::new());
    for (report, step) in reports.iter().zip(0..) {
        waits.extend(session.apply(report, at(0) + Duration::from_millis(step)));
        session = serde_json::from_value(json!(session)).unwrap();
    }
    let waits: Vec<_> = waits.iter().map(|wait| (wait.request(), wait.answer())).collect();
    assert_eq!(waits, [("Bash: make migrate", Answer::Approved), ("A plan", Answer::Refused)]);
    let row = json!(session.resolve(&Default::default(), None, at(1)));
    assert_eq!(
        [&row["id"], &row["host"], &row["state"], &row["unread"]],
        [&json!("bot:7"), &json!("bot"), &json!("idle"), &json!(true)]
    );
}

#[test]
fn bad_ids_and_host_names_are_refused() {
    for id in ["", "  ", &"x".repeat(129)] {
        let report = Report::custom(id, State::Waiting);
        assert!(report.check().is_err() && OwnAgent::new("bot", id).is_err());
        assert!(Fleet::from_reports([(&report, at(0))], at(0)).agents().is_empty());
    }
    for host in ["", "claude", "a:b", "a/b", "Bot"] {
        assert!(OwnAgent::new(host, "7").is_err(), "{host}");
    }
}
