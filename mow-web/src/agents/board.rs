//! The board at one moment, as the pieces of a server-sent event.
//!
//! Each agent is one piece, which every stream and every later board shares until that agent changes.
//! So a reader that stalls holds no copy of its own, as it would with an event that is serialised whole.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use axum::body::Bytes;
use mow_core::{
    Timestamp,
    alerts::Alert,
    fleet::{Agent, Host, State},
    time,
};
use mow_render::WordedRow;
use mow_store::Update;
use serde::Serialize;

/// Of the alerts whose cause has passed, at most this many are kept.
const MOST_PASSED: usize = 10_000;
/// Such an alert is kept this long, for a stream that is behind or a page that was away.
const LINGERING: Duration = Duration::from_secs(600);

fn json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// An item of a JSON array, with the comma before it.
fn piece(value: &impl Serialize) -> Bytes {
    Bytes::from(format!(",{}", json(value)).into_bytes().into_boxed_slice())
}

/// An agent as the list has it, with the words of its row.
#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    agent: &'a Agent,
    words: WordedRow,
}

/// An alert that the dispatcher has given the page.
pub(super) struct Given {
    pub(super) alert: Alert,
    piece: Bytes,
    at: Instant,
    /// The number of the first board that has it.
    came: u64,
}

impl Given {
    pub(super) fn new(alert: Alert, came: u64) -> Self {
        Self { piece: piece(&alert), alert, at: Instant::now(), came }
    }

    /// A script's failure or finished turn is news even when it is over.
    fn outlasts_its_cause(&self) -> bool {
        self.alert.state() != State::Waiting && self.alert.agent().is_some_and(|agent| agent.host() == Host::Custom)
    }
}

#[derive(Default)]
pub(super) struct Board {
    /// It counts from 1. The board before the first look has 0.
    pub(super) number: u64,
    /// The start of the event, with every key that is no long list.
    head: Bytes,
    agents: Vec<(String, Bytes)>,
    open: Vec<Arc<Given>>,
    passed: VecDeque<Arc<Given>>,
}

impl Board {
    pub(super) fn after(&self, update: &Update, fresh: Vec<Given>) -> Self {
        let (mut open, mut passed) = (Vec::new(), self.passed.clone());
        for given in self.open.iter().cloned().chain(fresh.into_iter().map(Arc::new)) {
            if update.is_open(&given.alert) { open.push(given) } else { passed.push_back(given) }
        }
        passed.retain(|given| given.at.elapsed() < LINGERING);
        passed.drain(..passed.len().saturating_sub(MOST_PASSED));

        let before: HashMap<_, _> = self.agents.iter().map(|(id, piece)| (&**id, piece)).collect();
        let agents = update.fleet().agents().iter().map(|agent| {
            let new = piece(&Row { agent, words: WordedRow::of(agent) });
            (
                agent.id().to_owned(),
                before.get(agent.id()).filter(|old| ***old == new).map_or(new, |old| (*old).clone()),
            )
        });
        let keys = [
            ("version", json(&1)),
            ("now", json(&time::format(Timestamp::now()))),
            ("limits", json(update.fleet().limits())),
            ("machines", json(update.fleet().machines())),
            ("problems", json(update.fleet().problems())),
            ("paused", json(&update.fleet().health().paused)),
            ("warnings", json(&update.other_warnings().map(ToString::to_string).collect::<Vec<_>>())),
            ("open_ids", json(&open.iter().map(|given| given.alert.id().to_string()).collect::<Vec<_>>())),
        ];
        let head = format!("data: {{{}", keys.map(|(key, value)| format!("\"{key}\":{value}")).join(","));
        Self { number: self.number + 1, head: head.into(), agents: agents.collect(), open, passed }
    }

    /// The event for a stream that last sent board number `sent`: the list, with the `alerts` since then.
    /// `open_alerts` and `passed_alerts` are those from before the stream or the server began, which a page may have missed.
    pub(super) fn event(&self, sent: u64) -> Vec<Bytes> {
        let is_live = |given: &Given| sent > 0 && given.alert.overdue_since().is_none();
        let is_unsent = |given: &&Arc<Given>| given.came > sent;
        let mut live: Vec<_> =
            self.open.iter().chain(&self.passed).filter(is_unsent).filter(|it| is_live(it)).collect();
        live.sort_by_key(|given| given.at);
        let missed = |given: &&Arc<Given>| is_unsent(given) && !is_live(given);
        let missed_passed = self.passed.iter().filter(missed).filter(|given| given.outlasts_its_cause());

        let mut event = vec![self.head.clone()];
        add_list(&mut event, "agents", self.agents.iter().map(|(_, piece)| piece));
        add_list(&mut event, "alerts", live.iter().map(|given| &given.piece));
        add_list(&mut event, "open_alerts", self.open.iter().filter(missed).map(|given| &given.piece));
        add_list(&mut event, "passed_alerts", missed_passed.map(|given| &given.piece));
        event.push(Bytes::from_static(b"}\n\n"));
        event
    }
}

fn add_list<'a>(event: &mut Vec<Bytes>, key: &str, mut pieces: impl Iterator<Item = &'a Bytes>) {
    event.push(format!(",\"{key}\":[").into());
    event.extend(pieces.next().map(|first| first.slice(1..)));
    event.extend(pieces.cloned());
    event.push(Bytes::from_static(b"]"));
}
