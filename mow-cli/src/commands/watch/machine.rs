//! `mow watch --all`: every agent on the machine.

use std::time::{Duration, Instant};

use mow_core::{TimeZone, Timestamp, internal::OpenAlerts};
use mow_render::{FleetAction, FleetView, Key, Line, alert::fleet_title};

use super::{
    Agents, Board, News,
    actions::{Actions, Done},
    agents::go_to,
    board::timed_line,
};
use crate::{
    alerting::Routes,
    live::{self, App, Waker},
};

/// A pane is looked into this often.
const PEEK_GAP: Duration = Duration::from_millis(500);
/// Each look into a pane of another machine is a new connection.
const REMOTE_PEEK_GAP: Duration = Duration::from_secs(2);
/// The ages on the screen go on this often.
const TICK: Duration = Duration::from_secs(1);
/// How far back an agent's detail shows its log.
const LOGGED: Duration = Duration::from_secs(24 * 3600);

pub(super) struct MachineBoard {
    agents: Agents,
    view: FleetView,
    zone: TimeZone,
    /// A picker has none. It is open for a moment, beside whatever else already alerts.
    routes: Option<Routes>,
    news: News,
    actions: Actions,
    /// When the last look into the open agent ended. It is `None` while one is under way.
    peeked: Option<Instant>,
    /// A picker has made its jump.
    has_picked: bool,
    /// The agent whose log the view has, and when that agent was last heard of.
    logged: Option<(String, Timestamp)>,
    /// With no screen, the alerts that have not been printed.
    unprinted: Vec<Line>,
}

impl MachineBoard {
    pub(super) fn new(agents: Agents, routes: Option<Routes>, waker: Waker) -> Self {
        Self {
            view: FleetView::new().picking(routes.is_none()),
            zone: mow_store::system_zone(),
            news: News::default(),
            actions: Actions::new(&agents.machine, waker),
            peeked: Some(Instant::now()),
            has_picked: false,
            logged: None,
            unprinted: Vec::new(),
            agents,
            routes,
        }
    }

    /// Fills in the detail of the agent that is open, whose turn the person has then seen.
    fn look_into_opened(&mut self) {
        let Some(agent) = self.view.opened(&self.agents.fleet) else {
            self.logged = None;
            return;
        };
        let shown = Some((agent.id().to_owned(), agent.heard()));
        let wants_log = std::mem::replace(&mut self.logged, shown.clone()) != shown;
        self.peeked = None;
        self.actions.run(agent, move |machine, agent| {
            let terminal = machine.peek(agent).unwrap_or_else(|cause| Some(cause.to_string())).unwrap_or_default();
            // If this fails the turn stays unread, and the next look tries again.
            let _ = machine.mark_seen(agent);
            let log = wants_log.then(|| machine.log_of(agent, Timestamp::now() - LOGGED));
            Done::Looked { id: agent.id().to_owned(), terminal, log }
        });
    }

    fn act(&self, action: FleetAction) {
        let (FleetAction::Jump(id) | FleetAction::Dismiss(id) | FleetAction::Mute(id) | FleetAction::Unmute(id)) =
            &action
        else {
            return;
        };
        let Ok(agent) = self.agents.fleet.find(id) else { return };
        self.actions.run(agent, move |machine, agent| {
            let done = match action {
                FleetAction::Jump(_) => return Done::Jumped(go_to(machine, agent)),
                FleetAction::Mute(_) => machine.mute(agent, None),
                FleetAction::Unmute(_) => machine.unmute(agent),
                _ => machine.dismiss(agent),
            };
            Done::Acted(done.err().map(|error| error.to_string()))
        });
    }

    fn take_in_errands(&mut self) {
        for done in self.actions.take_done() {
            match done {
                Done::Acted(Some(notice)) | Done::Jumped(Some(notice)) => self.view.notify(notice),
                Done::Jumped(None) => self.has_picked = self.routes.is_none(),
                Done::Acted(None) => {}
                Done::Looked { id, terminal, log } => {
                    self.peeked = Some(Instant::now());
                    if self.view.opened(&self.agents.fleet).is_some_and(|agent| agent.id() == id) {
                        self.view.peek(&terminal);
                        log.into_iter().for_each(|log| self.view.show_log(log));
                    }
                }
            }
        }
    }
}

impl Board for MachineBoard {
    fn reload(&mut self) -> String {
        let alerts = self.agents.reload();
        let Agents { fleet, latest, .. } = &self.agents;
        let warnings = latest.warnings().iter().map(ToString::to_string).collect();
        let Some(routes) = &mut self.routes else {
            self.news.note(warnings, &mut Vec::new());
            return String::new();
        };
        routes.send(latest, alerts, &OpenAlerts::default(), latest.config());
        let mut outputs = routes.take_outputs();
        self.unprinted = outputs.lines.iter().map(|alert| timed_line(alert, &self.zone)).collect();
        self.news.note(warnings, &mut outputs.failures);
        if !live::has_screen() {
            return String::new();
        }
        routes.set_title(fleet_title(fleet), latest.config()) + &outputs.sequences
    }

    fn news(&mut self) -> &mut News {
        &mut self.news
    }

    fn plain_lines(&mut self) -> Vec<Line> {
        std::mem::take(&mut self.unprinted)
    }
}

impl App for MachineBoard {
    fn refresh(&mut self) -> String {
        let out = self.reload();
        self.agents.keep_time();
        self.news.notice().into_iter().for_each(|notice| self.view.notify(notice));
        let is_remote = self.view.opened(&self.agents.fleet).is_some_and(|agent| agent.machine().is_some());
        if self.peeked.is_some_and(|peeked| peeked.elapsed() >= if is_remote { REMOTE_PEEK_GAP } else { PEEK_GAP }) {
            self.look_into_opened();
        }
        self.take_in_errands();
        out
    }

    fn tick(&self) -> Duration {
        if self.logged.is_some() { PEEK_GAP } else { TICK }
    }

    fn press(&mut self, key: Key) -> bool {
        match self.view.press(key, &self.agents.fleet) {
            Some(FleetAction::Quit) => return false,
            Some(action) => self.act(action),
            None => self.look_into_opened(),
        }
        self.take_in_errands();
        true
    }

    fn is_done(&self) -> bool {
        self.has_picked
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        self.view.lines(&self.agents.fleet, &self.zone, width, height)
    }
}
