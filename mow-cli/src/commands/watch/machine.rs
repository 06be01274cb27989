//! `mow watch --all`: every agent on the machine.

use std::time::{Duration, Instant};

use mow_core::{Config, Fleet, TimeZone, Timestamp, alerts::Alerts};
use mow_render::{FleetAction, FleetView, Key, Line, MAX_WIDTH, alert::fleet_title, alert_line};

use super::{Agents, Board, News, Routes};
use crate::{
    live::{App, Waker},
    panes,
};

/// A pane is looked into at most this often.
const PEEK_GAP: Duration = Duration::from_millis(500);

pub(super) struct MachineBoard {
    agents: Agents,
    config: Config,
    fleet: Fleet,
    view: FleetView,
    zone: TimeZone,
    alerts: Alerts,
    routes: Routes,
    news: News,
    waker: Waker,
    picks: bool,
    peeked: Instant,
    /// With no screen, the alerts that have not been printed.
    unprinted: Vec<Line>,
}

impl MachineBoard {
    pub(super) fn new(agents: Agents, alerts: Alerts, routes: Routes, waker: Waker, picks: bool) -> Self {
        Self {
            config: Config::default(),
            fleet: Fleet::new([], Timestamp::now()),
            view: FleetView::new().picking(picks),
            zone: mow_store::system_zone(),
            news: News::default(),
            peeked: Instant::now(),
            unprinted: Vec::new(),
            agents,
            alerts,
            routes,
            waker,
            picks,
        }
    }

    fn peek(&mut self) {
        let Some(agent) = self.view.opened(&self.fleet) else { return };
        self.peeked = Instant::now();
        self.view.peek(&panes::peek(agent).map(|text| text.unwrap_or_else(|cause| cause)).unwrap_or_default());
    }
}

impl Board for MachineBoard {
    fn reload(&mut self) -> String {
        if self.agents.reload() {
            self.config = self.agents.machine.config(&mut self.agents.warnings);
            self.agents.survey.read_progress();
        }
        self.fleet = self.agents.survey.fleet(self.config.stall_after(), Timestamp::now());
        // A picker is open for a moment, beside whatever else already alerts.
        let alerts = if self.picks { Vec::new() } else { self.alerts.of_fleet(&self.fleet) };
        let clock = |line: Line| {
            Line::new().text(&self.zone.to_datetime(self.fleet.now()).strftime("%H:%M ").to_string()).append(&line)
        };
        self.unprinted = alerts.iter().map(|alert| clock(alert_line(alert, MAX_WIDTH))).collect();
        let out = self.routes.send(&alerts, fleet_title(&self.fleet), &self.config, None);
        self.news.note(
            self.agents.trouble.iter().chain(&self.agents.warnings).map(ToString::to_string).collect(),
            &mut self.routes.failures,
        );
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
        self.news.notice().into_iter().for_each(|notice| self.view.notify(notice));
        if self.peeked.elapsed() >= PEEK_GAP {
            self.peek();
        }
        out
    }

    fn tick(&self) -> Duration {
        super::board::until_next_look(self.agents.changes.tick(), &self.alerts, self.fleet.now())
    }

    fn press(&mut self, key: Key) -> bool {
        match self.view.press(key, &self.fleet) {
            Some(FleetAction::Quit) => return false,
            Some(FleetAction::Dismiss(id)) => {
                if let Ok(Err(error)) = self.fleet.find(&id).map(|agent| self.agents.machine.dismiss(agent)) {
                    self.view.notify(error.to_string());
                }
                self.waker.refresh();
            }
            Some(FleetAction::Jump(id)) => match self.fleet.find(&id).ok().and_then(panes::go_to) {
                Some(notice) => self.view.notify(notice),
                None => return !self.picks,
            },
            _ => self.peek(),
        }
        true
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        self.view.lines(&self.fleet, &self.zone, width, height)
    }
}
