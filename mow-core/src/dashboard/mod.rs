//! The whole picture at one moment: rows, recent events and pins.

mod alerts;
mod attention;
mod export;
mod facts;
mod heartbeats;
mod jump;
pub mod planning;
mod presence;
mod row;
mod sources;
mod workstreams;

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

pub use attention::{Attention, AttentionKind};
use facts::Facts;
#[doc(hidden)]
pub use heartbeats::Heartbeat;
pub use jump::Destination;
pub use row::{Row, RowState};
pub use sources::Sources;

use crate::{
    Board, Config, Event, Pin, PinKind,
    agents::fleet::Agent,
    board::prune,
    dashboard::planning::{Milestone, PhaseFolder, Status, Verification},
};

/// Where a pin comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PinOrigin {
    Log,
    Request,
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
    pub fn new(mut sources: Sources, now: Timestamp) -> Self {
        let Sources { planning, board, .. } = &mut sources;
        let is_complete = |phase| planning.table.get(phase).is_some_and(|row| row.status == Status::Complete);
        let complete: std::collections::BTreeSet<_> =
            planning.table.keys().filter(|phase| is_complete(phase)).collect();
        board.drop_pins(|pin| {
            pin.kind() == PinKind::Blocker && pin.phase().is_some_and(|phase| complete.contains(phase))
        });

        let planning = &sources.planning;
        let has_row = |folder: &&PhaseFolder| {
            let is_open = planning.verification(&folder.phase).is_some_and(|it| it != Verification::Approved);
            let is_dropped = planning.roadmap_entry(&folder.phase).is_some_and(|entry| entry.is_dropped());
            !is_dropped && (is_open || (folder.has_work && planning.table.is_empty()))
        };
        let with_work = planning.folders.values().filter(has_row).map(|folder| &folder.phase);
        let started = planning.table.keys().chain(&planning.live).chain(with_work).chain(sources.stated.keys());
        let mut phases: BTreeMap<_, _> = started.map(|phase| (phase.clone(), Vec::new())).collect();
        for agent in sources.presences().filter(|agent| !agent.row.is_backlog()) {
            phases.entry(agent.row.clone()).or_default().push(agent);
        }
        let mut rows =
            phases.iter().filter_map(|(phase, agents)| Facts::new(&sources, phase, agents, now).row()).collect();
        if !sources.workstreams.is_empty() {
            workstreams::add_rows(&mut rows, &mut sources, now);
        }
        Self { sources, rows, now }
    }

    /// Returns the moment that the dashboard shows.
    #[doc(hidden)]
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// One row for each started phase, in order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Returns why there is no row, if the project has planning files.
    #[doc(hidden)]
    pub fn why_no_rows(&self) -> Option<String> {
        self.sources.planning.why_no_rows().filter(|_| self.rows.is_empty())
    }

    /// Returns every event in the log, oldest first.
    #[doc(hidden)]
    pub fn events(&self) -> &[Event] {
        &self.sources.events
    }

    /// Returns the last `event_log_count` events.
    #[doc(hidden)]
    pub fn recent_events(&self) -> &[Event] {
        prune(self.events(), self.config().event_log_count())
    }

    /// Returns the pins to show, oldest first. Those of one phase with the same detail are one, unless both are agents' requests.
    pub fn alerts(&self) -> Vec<&Pin> {
        let logged = self.board().logged_pins().into_iter().map(|pin| (pin, PinOrigin::Log));
        let requested = self.board().request_pins().iter().map(|pin| (pin, PinOrigin::Request));
        let mut pins: Vec<_> = logged.chain(requested).collect();
        pins.sort_by_key(|(pin, _)| pin.ts());

        let mut shown: Vec<(&Pin, PinOrigin)> = Vec::new();
        let mut places = HashMap::new();
        for (pin, origin) in pins {
            let place = *places.entry((pin.phase(), pin.short_detail())).or_insert(shown.len());
            match shown.get(place) {
                None => shown.push((pin, origin)),
                Some((_, PinOrigin::Request)) if origin == PinOrigin::Request => shown.push((pin, origin)),
                // The input pin stands for both, since it says where to answer.
                Some((earlier, _)) if pin.kind() < earlier.kind() => shown[place] = (pin, origin),
                Some(_) => {}
            }
        }
        shown.into_iter().map(|(pin, _)| pin).collect()
    }

    /// Returns what needs a person beside the pins: verifications that wait and plans that have halted, then stalled phases.
    #[doc(hidden)]
    pub fn attention(&self) -> Vec<Attention> {
        let verification = |row: &Row| match row.verification? {
            Verification::NeedsPerson { items, since } => Some(Attention {
                phase: row.phase.clone(),
                kind: AttentionKind::Verification,
                detail: facts::checks(items),
                since,
            }),
            Verification::Halted { since } => Some(Attention {
                phase: row.phase.clone(),
                kind: AttentionKind::Halted,
                detail: facts::halts(&row.plans),
                since,
            }),
            _ => None,
        };
        let stalled = self.rows.iter().filter(|row| row.state == RowState::Stalled).map(|row| Attention {
            phase: row.phase.clone(),
            kind: AttentionKind::Stalled,
            detail: row.activity.clone(),
            since: row.elapsed.and_then(|silent| self.now.checked_sub(silent).ok()),
        });
        self.rows.iter().filter_map(verification).chain(stalled).collect()
    }

    /// Returns the project's agents, the most urgent first.
    pub(crate) fn agents(&self) -> &[Agent] {
        &self.sources.agents
    }

    /// Returns the agents at work outside the project, the most urgent first.
    #[doc(hidden)]
    pub fn elsewhere(&self) -> &[Agent] {
        &self.sources.elsewhere
    }

    /// Returns the tmux pane in which to answer `pin`.
    pub(crate) fn pane_of<'a>(&'a self, pin: &'a Pin) -> Option<&'a str> {
        pin.pane().or_else(|| self.rows.iter().find(|row| Some(row.phase()) == pin.phase())?.pane())
    }

    /// Returns the milestone in progress, when `auto_advance` is on.
    #[doc(hidden)]
    pub fn milestone(&self) -> Option<Milestone> {
        self.config().auto_advance().then(|| self.sources.planning.milestone())
    }

    /// Returns the board behind it.
    #[doc(hidden)]
    pub fn board(&self) -> &Board {
        &self.sources.board
    }

    /// Returns the settings that the dashboard follows.
    #[doc(hidden)]
    pub fn config(&self) -> &Config {
        &self.sources.config
    }
}
