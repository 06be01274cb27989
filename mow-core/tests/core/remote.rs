//! Another machine's stream, and the alerts that come of it.

use std::time::Duration;

use mow_core::{
    Fleet, Timestamp,
    alerts::Alerts,
    fleet::{Report, State},
    machines::{ChangeWriter, LineKind, Remote},
};
use proptest::prelude::*;
use serde_json::json;

use crate::at;

/// A far machine whose clock is ten minutes ahead, and a board that watches it.
struct Pair {
    reports: Vec<(Report, Timestamp)>,
    remote: Remote,
    writer: ChangeWriter,
    alerts: Alerts,
    now: Timestamp,
}

const AHEAD: Duration = Duration::from_secs(600);

impl Pair {
    fn new() -> Self {
        Self {
            reports: Vec::new(),
            writer: ChangeWriter::default(),
            remote: Remote::new("box"),
            alerts: Alerts::new(),
            now: at(0),
        }
    }

    fn report(&mut self, id: &str, state: State) -> &mut Self {
        self.reports.push((Report::custom(id, state), self.now + AHEAD));
        self
    }

    fn line(&mut self) -> String {
        let far = Fleet::from_reports(self.reports.iter().map(|(report, at)| (report, *at)), self.now + AHEAD);
        self.writer.line(&far, &[], Vec::new(), self.now + AHEAD)
    }

    fn send(&mut self) -> LineKind {
        let line = self.line();
        self.remote.read_line(&line, self.now)
    }

    fn fleet(&self) -> Fleet {
        Fleet::new([], self.now).with_remotes([&self.remote])
    }

    /// The alerts now. Then so many seconds pass.
    fn told(&mut self, seconds: u64) -> Vec<String> {
        let alerts = self.alerts.of_fleet(&self.fleet());
        self.now += Duration::from_secs(seconds);
        alerts.iter().map(|alert| alert.headline().to_owned()).collect()
    }
}

#[test]
fn an_outage_keeps_its_rows_alerts_once_and_repeats_nothing_afterwards() {
    let mut pair = Pair::new();
    pair.report("old", State::Waiting).now += Duration::from_secs(5);
    assert!(pair.told(1).is_empty());
    assert_eq!(pair.report("a", State::Waiting).send(), LineKind::News);
    assert_eq!(pair.fleet().find("box/a").unwrap().since(), pair.now);
    assert_eq!(pair.told(3), ["a on box needs input"]);
    assert_eq!(pair.send(), LineKind::Heartbeat);

    pair.remote.lose("The link dropped");
    assert!(pair.told(59).is_empty() && pair.told(1).is_empty());
    assert_eq!((pair.told(100), pair.told(100)), (vec!["box is unreachable".to_owned()], vec![]));
    assert!(pair.fleet().agents().iter().all(|agent| agent.is_stale() && agent.state() == State::Waiting));

    // The first list of the new link is slow, which moves every time on this clock.
    pair.writer = ChangeWriter::default();
    let line = pair.report("b", State::Failed).line();
    pair.now += Duration::from_secs(4);
    pair.remote.read_line(&line, pair.now);
    assert_eq!(pair.told(1), ["b on box has failed"]);
    pair.send();
    assert!(pair.told(1).is_empty() && !pair.fleet().agents()[0].is_stale());
}

#[test]
fn a_machine_with_only_idle_agents_may_go_in_silence() {
    let mut pair = Pair::new();
    pair.report("a", State::Idle).send();
    pair.remote.lose("It sleeps");
    assert!(pair.told(100).is_empty() && pair.told(100).is_empty());
}

#[test]
fn foreign_text_is_masked_and_cut_and_a_greeting_is_skipped() {
    let mut pair = Pair::new();
    let agent = json!({"id": "x:1", "host": "x", "name": "n".repeat(9000), "state": "failed", "since": Timestamp::MAX, "detail": "API_TOKEN=abc123def456"});
    let line = format!(r#"Welcome! {{"mow_changes":0,"now":"{}","agents":[{agent},{agent}]}}"#, Timestamp::MIN);
    assert_eq!(
        (pair.remote.read_line("Welcome!", at(0)), pair.remote.read_line(&line, at(0))),
        (LineKind::Junk, LineKind::News)
    );
    let fleet = pair.fleet();
    let [only] = fleet.agents() else { panic!() };
    assert_eq!(
        (only.id(), only.host_name(), only.name().chars().count(), only.detail()),
        ("box/x:1", "x", 128, "API_TOKEN=***")
    );
}

#[test]
fn a_far_end_that_sends_whole_lists_is_known_to_be_too_old() {
    let mut pair = Pair::new();
    let list = serde_json::to_string(&Fleet::from_reports([(&Report::custom("a", State::Waiting), at(0))], at(0)));
    assert_eq!(pair.remote.read_line(&list.unwrap(), at(0)), LineKind::FromAnOldRelease);
    assert!(pair.fleet().agents().is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(21), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_line_gives_only_that_machines_agents(start in 0..600_usize, length in 0..20_usize, junk in r#"[0-9a-z"{}:,/\\-]{0,6}"#) {
        let mut pair = Pair::new();
        let mut line = pair.report("a", State::Waiting).line();
        line.replace_range(start.min(line.len())..(start + length).min(line.len()), &junk);
        pair.remote.read_line(&line, at(0));
        pair.told(1);
        prop_assert!(pair.fleet().agents().iter().all(|agent| agent.id().starts_with("box/") && agent.machine() == Some("box")));
    }
}
