use std::collections::BTreeMap;

use super::Heartbeat;
use crate::{Board, Config, Event, PhaseId, agents::fleet::Agent, dashboard::planning::Planning};

/// What a program says of a phase itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Stated {
    pub(super) name: Option<String>,
    pub(super) progress: Option<(usize, usize)>,
}

/// What a [`Dashboard`](super::Dashboard) is made from. Whatever is not given is empty.
///
/// ```
/// use mow_core::{Dashboard, Event, Timestamp, dashboard::Sources};
///
/// let now = Timestamp::UNIX_EPOCH;
/// let started = Event::new("plan_started", now).with_phase(Some(7.into())).with_detail("07-03");
/// let sources = Sources::from_events([started]).with_name(7.into(), "Cart").with_progress(7.into(), 2, 3);
///
/// let dashboard = Dashboard::new(sources, now);
/// let row = &dashboard.rows()[0];
/// assert_eq!((row.name(), row.percent().get(), row.activity()), ("Cart", 67, "Executing 07-03"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub(super) planning: Planning,
    /// The workstreams that show side by side, each with its name.
    pub(super) workstreams: Vec<(String, Planning)>,
    pub(super) board: Board,
    pub(super) events: Vec<Event>,
    pub(super) heartbeats: Vec<Heartbeat>,
    pub(super) agents: Vec<Agent>,
    pub(super) elsewhere: Vec<Agent>,
    pub(super) stated: BTreeMap<PhaseId, Stated>,
    pub(super) config: Config,
}

impl Sources {
    /// Returns a board, and the log's events, which must already be applied to it. An event alone makes no row.
    #[doc(hidden)]
    pub fn new(board: Board, events: Vec<Event>) -> Self {
        Self { board, events, ..Self::default() }
    }

    /// Returns a program's own events, oldest first, with a row for each phase in them. No planning files are needed.
    pub fn from_events(events: impl IntoIterator<Item = Event>) -> Self {
        let events: Vec<_> = events.into_iter().collect();
        let stated =
            events.iter().rev().filter_map(|event| Some((event.phase()?.clone(), Stated::default()))).collect();
        let mut board = Board::new();
        board.replay(&events);
        Self { stated, ..Self::new(board, events) }
    }

    /// Gives a phase a row with this name, whatever the planning files say.
    #[must_use]
    pub fn with_name(mut self, phase: PhaseId, name: &str) -> Self {
        self.stated.entry(phase).or_default().name = Some(name.to_owned());
        self
    }

    /// Gives a phase a row with so many of its plans complete, whatever the planning files say.
    #[must_use]
    pub fn with_progress(mut self, phase: PhaseId, done: usize, total: usize) -> Self {
        self.stated.entry(phase).or_default().progress = Some((done.min(total), total));
        self
    }

    /// Adds what the planning files say.
    #[must_use]
    #[doc(hidden)]
    pub fn with_planning(self, planning: Planning) -> Self {
        Self { planning, ..self }
    }

    /// Adds workstreams of which none is chosen. Each that has work in progress shows, by its name.
    #[must_use]
    #[doc(hidden)]
    pub fn with_workstreams(self, workstreams: Vec<(String, Planning)>) -> Self {
        Self { workstreams, ..self }
    }

    /// Adds the project's agents, each with a pin for each of its requests, and those at work elsewhere.
    #[must_use]
    #[doc(hidden)]
    pub fn with_agents(mut self, own: Vec<Agent>, elsewhere: Vec<Agent>) -> Self {
        self.board.show_requests(own.iter().flat_map(Agent::pins));
        Self { agents: own, elsewhere, ..self }
    }

    /// Adds the agents that only a project's stored heartbeats tell of.
    #[doc(hidden)]
    #[must_use]
    pub fn with_heartbeats(self, heartbeats: Vec<Heartbeat>) -> Self {
        Self { heartbeats, ..self }
    }

    /// Adds the project's settings.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }
}
