//! mow-core through its public API.
#![allow(clippy::unwrap_used)]

mod attention;
mod board;
mod closing;
mod cuts;
mod discussion;
mod fleet;
mod histories;
mod library;
mod links;
mod listed;
mod masking;
mod messages;
mod milestones;
mod origins;
mod planning;
mod pruning;
mod real_day;
mod remote;
mod resuming;
mod reviews;
mod schedules;
mod shapes;
mod squad;
mod teams;
mod values;
mod waits;
mod wrong_rows;

use mow_core::{PhaseId, Timestamp};
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::with_cases(256) }
}

fn id(text: &str) -> PhaseId {
    text.parse().unwrap()
}

/// So many minutes after 10:00 UTC on 2026-02-20.
fn at(minutes: i64) -> Timestamp {
    Timestamp::from_second(1_771_581_600 + 60 * minutes).unwrap()
}
