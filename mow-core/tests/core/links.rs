//! A standing link: its lines of changes, its outcomes, its clock, and a machine that is heard twice.

use std::time::Duration;

use mow_core::{
    Fleet, Timestamp,
    alerts::Alerts,
    fleet::{Agent, Report, State},
    machines::{ChangeWriter, LineKind, Remote},
};
use proptest::prelude::*;

use crate::at;

/// A far machine, and a board that watches it.
struct Pair {
    reports: Vec<(Report, Timestamp)>,
    writer: ChangeWriter,
    remote: Remote,
    alerts: Alerts,
    now: Timestamp,
}

impl Pair {
    fn connected() -> Self {
        let (writer, remote) = (ChangeWriter::default(), Remote::new("box"));
        let mut pair = Self { reports: Vec::new(), writer, remote, alerts: Alerts::new(), now: at(0) };
        pair.send(&[]);
        pair.told();
        pair.pass(1000);
        pair
    }

    fn pass(&mut self, milliseconds: u64) -> &mut Self {
        self.now += Duration::from_millis(milliseconds);
        self
    }

    fn report(&mut self, id: &str, state: State) -> &mut Self {
        self.reports.push((Report::custom(id, state), self.now));
        self
    }

    fn far(&self) -> Fleet {
        Fleet::from_reports(self.reports.iter().map(|(report, at)| (report, *at)), self.now)
    }

    fn line(&mut self, outcomes: &[&Agent]) -> String {
        self.writer.line(&self.far(), outcomes, Vec::new(), self.now)
    }

    fn send(&mut self, outcomes: &[&Agent]) -> LineKind {
        let line = self.line(outcomes);
        self.remote.read_line(&line, self.now)
    }

    fn near(&self) -> Fleet {
        Fleet::new([], self.now).with_remotes([&self.remote])
    }

    fn told(&mut self) -> Vec<String> {
        let (fleet, outcomes) = (self.near(), self.remote.take_outcomes());
        self.alerts.of_fleet_and_outcomes(&fleet, &outcomes).iter().map(|it| it.headline().to_owned()).collect()
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn a_line_has_only_the_rows_that_changed() {
    let mut pair = Pair::connected();
    for id in 0..100 {
        pair.report(&format!("job-{id}"), State::Working);
    }
    pair.send(&[]);
    assert_eq!(pair.pass(3000).send(&[]), LineKind::Heartbeat);
    let line = pair.report("job-7", State::Failed).line(&[]);
    assert_eq!((line.matches("custom:job-").count(), line.contains("custom:job-7")), (1, true));
}

#[test]
fn a_line_that_never_came_is_noticed() {
    let mut pair = Pair::connected();
    pair.report("a", State::Waiting).line(&[]);
    assert_eq!(pair.send(&[]), LineKind::AfterAGap);
}

#[test]
fn an_outcome_alerts_once_whether_or_not_its_row_was_seen_and_a_new_link_does_not_repeat_it() {
    let mut pair = Pair::connected();
    let failed = pair.report("a", State::Failed).far().into_agents().remove(0);
    pair.report("a", State::Working).send(&[&failed]);
    assert_eq!(pair.told(), ["a on box has failed"]);

    let shown = pair.report("a", State::Failed).far().into_agents().remove(0);
    pair.send(&[&shown]);
    assert_eq!(pair.told(), ["a on box has failed"]);
    assert_eq!(pair.told(), NOTHING);

    pair.remote.lose("It dropped");
    pair.writer = ChangeWriter::default();
    pair.send(&[&failed, &shown]);
    assert!(pair.remote.take_outcomes().is_empty());
}

#[test]
fn lists_that_queued_up_raise_no_alert_for_a_request_that_was_answered() {
    let mut pair = Pair::connected();
    let asked = pair.report("a", State::Waiting).line(&[]);
    let answered = pair.pass(2000).report("a", State::Working).report("b", State::Waiting).line(&[]);
    pair.pass(5000);
    for line in [asked, answered] {
        pair.remote.read_line(&line, pair.now);
        assert_eq!(pair.pass(10).told(), NOTHING);
    }
    assert_eq!(pair.pass(300).told(), ["b on box needs input"]);
}

#[test]
fn a_clock_that_is_set_holds_alerts_up_for_two_seconds_at_most() {
    let mut pair = Pair::connected();
    pair.report("a", State::Waiting);
    let mut told = Vec::new();
    for _ in 0..22 {
        let line = pair.pass(100).line(&[]);
        let later = pair.now + Duration::from_secs(3600);
        pair.remote.read_line(&line, later);
        told.extend(pair.alerts.of_fleet(&Fleet::new([], later).with_remotes([&pair.remote])));
    }
    assert_eq!(told.len(), 1);
}

#[test]
fn only_time_awake_counts_towards_an_outage() {
    let mut pair = Pair::connected();
    pair.report("a", State::Working).send(&[]);
    pair.pass(8 * 3_600_000);
    pair.remote.note_sleep(pair.now);
    pair.remote.lose("It dropped");
    assert_eq!(pair.pass(59_000).told(), NOTHING);
    assert_eq!(pair.pass(1000).told(), ["box is unreachable"]);
}

#[test]
fn rows_from_an_earlier_watcher_alert_only_once_their_machine_has_answered_or_failed() {
    let mut pair = Pair::connected();
    pair.report("a", State::Waiting).send(&[]);
    let written: Remote = serde_json::from_str(&serde_json::to_string(&pair.remote).unwrap()).unwrap();
    pair.pass(1000);
    (pair.remote, pair.alerts) = (written.restored(pair.now, pair.now), Alerts::new().catching_up());
    assert_eq!(pair.told(), NOTHING);
    assert!(pair.near().agents()[0].is_stale());
    pair.remote.lose("No route");
    assert_eq!(pair.pass(10).told(), ["a on box needs input"]);
}

#[test]
fn a_far_death_alerts_though_its_last_news_is_older_than_the_watcher() {
    let mut pair = Pair::connected();
    let (report, long_ago) = (Report::custom("a", State::Working), at(0) - Duration::from_secs(60));
    let mut session = mow_core::sessions::Session::new(&report, long_ago);
    session.apply(&report, long_ago);
    let dead = session.resolve(&mow_core::intake::Probe::new().with_alive(Some(false)), None, pair.now);
    let line = pair.writer.line(&Fleet::new(dead, pair.now), &[], Vec::new(), pair.now);
    pair.remote.read_line(&line, pair.now);
    assert_eq!(pair.told(), ["a on box has failed"]);
}

#[test]
fn a_session_that_two_links_tell_of_is_one_row_and_one_alert_and_a_namesake_is_another() {
    let mut pair = Pair::connected();
    let (mut first, mut alerts) = (Remote::new("again"), Alerts::new());
    let mut look = |remotes: [&Remote; 2], now| {
        let fleet = Fleet::new([], now).with_remotes(remotes);
        (fleet.agents().len(), alerts.of_fleet(&fleet).len())
    };
    look([&first, &pair.remote], pair.now);
    pair.report("a", State::Failed).send(&[]);
    assert_eq!(look([&first, &pair.remote], pair.now), (1, 1));
    first.read_line(&ChangeWriter::default().line(&pair.far(), &[], Vec::new(), pair.now), pair.now);
    assert_eq!(look([&first, &pair.remote], pair.now), (1, 0));

    // Two servers' scripts fail in the same millisecond.
    let namesake = Fleet::from_reports([(&pair.reports[0].0, pair.now + Duration::from_micros(7))], pair.now);
    first.read_line(&ChangeWriter::default().line(&namesake, &[], Vec::new(), pair.now), pair.now);
    assert_eq!(look([&first, &pair.remote], pair.now), (2, 1));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(29), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn the_changes_add_up_to_the_whole_list(steps in prop::collection::vec((0..5_u8, 0..6_usize, any::<bool>()), 1..40)) {
        let mut pair = Pair::connected();
        for (id, state, sends) in steps {
            let id = id.to_string();
            let ended = Report::ended(mow_core::fleet::Host::Custom, &id);
            pair.reports.push((State::ALL.get(state).map_or(ended, |state| Report::custom(&id, *state)), pair.now));
            if pair.pass(5).reports.len().is_multiple_of(7) || sends {
                pair.send(&[]);
                let rows = |fleet: Fleet| Vec::from_iter(fleet.agents().iter().map(|it| (it.local_id().to_owned(), it.state(), it.since())));
                prop_assert_eq!(rows(pair.near()), rows(pair.far()));
            }
        }
    }
}
