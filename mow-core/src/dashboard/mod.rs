//! The whole picture at one moment: rows, recent events and pins.

mod export;
mod row;

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use jiff::Timestamp;

pub use row::{Row, RowState};

use crate::{
    Board, Config, Event, Pin,
    agents::Roster,
    board::prune,
    planning::{Milestone, Planning},
};

/// What a [`Dashboard`] is made from. Whatever is not given is empty.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    planning: Planning,
    board: Board,
    events: Vec<Event>,
    roster: Roster,
    config: Config,
}

impl Sources {
    /// A board, and the log's events, which must already be applied to it.
    pub fn new(board: Board, events: Vec<Event>) -> Self {
        Self { board, events, ..Self::default() }
    }

    /// Adds what the planning files say.
    #[must_use]
    pub fn with_planning(self, planning: Planning) -> Self {
        Self { planning, ..self }
    }

    /// Adds the agents that report through hooks.
    #[must_use]
    pub fn with_roster(self, roster: Roster) -> Self {
        Self { roster, ..self }
    }

    /// Adds the project's settings.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }
}

/// Which phases move, and which need a person.
///
/// ```
/// use mow_core::{Board, Dashboard, Timestamp, dashboard::Sources, planning::Planning};
///
/// let mut planning = Planning::new();
/// planning.read_state("## Active Phases\nPhase | Name | Status | Plans\n7 | Cart | executing | 2/3\n");
/// let dashboard = Dashboard::new(Sources::new(Board::new(), vec![]).with_planning(planning), Timestamp::UNIX_EPOCH);
/// assert_eq!(dashboard.rows()[0].percent().get(), 67);
/// ```
#[derive(Clone, Debug)]
pub struct Dashboard {
    sources: Sources,
    rows: Vec<Row>,
    now: Timestamp,
}

impl Dashboard {
    /// Puts the sources together as they stand at `now`.
    pub fn new(sources: Sources, now: Timestamp) -> Self {
        let Sources { planning, board, roster, config, .. } = &sources;
        let with_work = planning.folders.values().filter(|folder| folder.has_work && planning.table.is_empty());
        let started = planning.table.keys().chain(&planning.live).chain(with_work.map(|folder| &folder.phase));
        let mut phases: BTreeMap<_, _> = started.map(|phase| (phase, Vec::new())).collect();
        for (_, agent) in roster.iter().filter(|(_, agent)| !agent.phase().is_backlog()) {
            phases.entry(agent.phase()).or_default().push(agent);
        }
        let facts = row::Facts { planning, board, config, now };
        let rows = phases.iter().filter_map(|(phase, agents)| facts.row(phase, agents)).collect();
        Self { sources, rows, now }
    }

    /// The moment that it shows.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// One row for each started phase, in order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Every event in the log, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.sources.events
    }

    /// The last `event_log_count` events.
    pub fn recent_events(&self) -> &[Event] {
        prune(self.events(), self.config().event_log_count())
    }

    /// The pins to show, oldest first. Those of one phase with the same detail are one.
    pub fn alerts(&self) -> Vec<&Pin> {
        let mut pins = self.board().pins();
        pins.sort_by_key(|pin| pin.ts());
        let mut alerts: Vec<&Pin> = Vec::new();
        let mut places = HashMap::new();
        for pin in pins {
            match places.entry((pin.phase(), pin.short_detail())) {
                Entry::Vacant(place) => {
                    place.insert(alerts.len());
                    alerts.push(pin);
                }
                // The input pin stands for both, since it says where to answer.
                Entry::Occupied(place) if pin.kind() < alerts[*place.get()].kind() => alerts[*place.get()] = pin,
                Entry::Occupied(_) => {}
            }
        }
        alerts
    }

    /// The tmux pane in which to answer `pin`.
    pub fn pane_of<'a>(&'a self, pin: &'a Pin) -> Option<&'a str> {
        pin.pane().or_else(|| self.rows.iter().find(|row| Some(row.phase()) == pin.phase())?.pane())
    }

    /// The milestone in progress, when `auto_advance` is on.
    pub fn milestone(&self) -> Option<Milestone> {
        self.config().auto_advance().then(|| self.sources.planning.milestone())
    }

    /// The board behind it.
    pub fn board(&self) -> &Board {
        &self.sources.board
    }

    /// The settings that it follows.
    pub fn config(&self) -> &Config {
        &self.sources.config
    }
}
