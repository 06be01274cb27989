//! `mow watch --all`: every agent on the machine.

use std::time::{Duration, Instant};

use mow_core::{TimeZone, Timestamp};
use mow_render::{FleetAction, FleetView, Key, Line, alert::fleet_title};

use super::{Agents, Board, News, board::timed_line};
use crate::{
    alerting::Routes,
    live::{self, App},
};

/// A pane is looked into this often.
const PEEK_GAP: Duration = Duration::from_millis(500);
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
    peeked: Instant,
    /// The agent whose log the view has, and when that agent was last heard of.
    logged: Option<(String, Timestamp)>,
    /// With no screen, the alerts that have not been printed.
    unprinted: Vec<Line>,
}

impl MachineBoard {
    pub(super) fn new(agents: Agents, routes: Option<Routes>) -> Self {
        Self {
            view: FleetView::new().picking(routes.is_none()),
            zone: mow_store::system_zone(),
            news: News::default(),
            peeked: Instant::now(),
            logged: None,
            unprinted: Vec::new(),
            agents,
            routes,
        }
    }

    /// Fills in the detail of the agent that is open, whose turn the person has then seen.
    fn look_into_opened(&mut self) {
        let Agents { machine, fleet, .. } = &self.agents;
        let Some(agent) = self.view.opened(fleet) else {
            self.logged = None;
            return;
        };
        self.peeked = Instant::now();
        self.view.peek(&machine.peek(agent).unwrap_or_else(|cause| Some(cause.to_string())).unwrap_or_default());
        let shown = Some((agent.id().to_owned(), agent.heard()));
        if self.logged != shown {
            let log = machine.log_beside(std::slice::from_ref(agent), fleet.now() - LOGGED, &mut Vec::new());
            self.view.show_log(log.of_agent(agent.id()));
            self.logged = shown;
        }
        if let Err(error) = machine.mark_seen(agent) {
            self.view.notify(error.to_string());
        }
    }

    /// Does what a key has asked for, and returns what to tell the person.
    fn act(&self, action: &FleetAction) -> Option<String> {
        let (machine, find) = (&self.agents.machine, |id| self.agents.fleet.find(id).ok());
        let done = match action {
            FleetAction::Jump(id) => return self.agents.go_to(find(id)?),
            FleetAction::Dismiss(id) => machine.dismiss(find(id)?),
            FleetAction::Mute(id) => machine.mute(find(id)?, None),
            FleetAction::Unmute(id) => machine.unmute(find(id)?),
            _ => Ok(()),
        };
        done.err().map(|error| error.to_string())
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
        let mut out = String::new();
        if live::has_screen() {
            out = routes.set_title(fleet_title(fleet), latest.config());
        } else {
            let news = alerts.iter().filter(|alert| routes.is_news(alert));
            self.unprinted = news.map(|alert| timed_line(alert, &self.zone)).collect();
        }
        out.push_str(&routes.send(alerts, fleet.agents(), latest.config()));
        self.news.note(warnings, &mut routes.failures);
        out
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
        if self.peeked.elapsed() >= PEEK_GAP {
            self.look_into_opened();
        }
        out
    }

    fn tick(&self) -> Duration {
        let own = if self.logged.is_some() { PEEK_GAP } else { TICK };
        self.routes.as_ref().map_or(own, |routes| own.min(routes.tick()))
    }

    fn press(&mut self, key: Key) -> bool {
        match self.view.press(key, &self.agents.fleet) {
            Some(FleetAction::Quit) => return false,
            Some(action) => match self.act(&action) {
                Some(notice) => self.view.notify(notice),
                None => return self.routes.is_some() || !matches!(action, FleetAction::Jump(_)),
            },
            None => self.look_into_opened(),
        }
        true
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        self.view.lines(&self.agents.fleet, &self.zone, width, height)
    }
}
