//! `mow watch --all`: every agent on the machine.

use std::time::Duration;

use mow_core::{TimeZone, alerts::OpenAlerts};
use mow_render::{Key, Line, alert::fleet_title};

use super::{Agents, Board, News, board::timed_line, list::AgentList};
use crate::{
    alerting::Routes,
    live::{self, App, Waker},
};

pub(super) struct MachineBoard {
    agents: Agents,
    list: AgentList,
    zone: TimeZone,
    /// A picker has none. It is open for a moment, beside whatever else already alerts.
    routes: Option<Routes>,
    news: News,
    /// With no screen, the alerts that have not been printed.
    unprinted: Vec<Line>,
}

impl MachineBoard {
    pub(super) fn new(agents: Agents, routes: Option<Routes>, waker: Waker) -> Self {
        Self {
            list: AgentList::new(&agents.machine, routes.is_none(), waker),
            zone: mow_store::system_zone(),
            news: News::default(),
            unprinted: Vec::new(),
            agents,
            routes,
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
        self.list.refresh(&self.agents.fleet, self.news.notice());
        out
    }

    fn tick(&self) -> Duration {
        self.list.tick()
    }

    fn press(&mut self, key: Key) -> bool {
        self.list.press(key, &self.agents.fleet)
    }

    fn is_done(&self) -> bool {
        self.list.has_picked
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        self.list.lines(&self.agents.fleet, width, height)
    }
}
