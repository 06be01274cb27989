//! `mow watch` in a project: its dashboard.

use std::time::Duration;

use mow_core::{Dashboard, Event, PhaseId, TimeZone, Timestamp, alerts::Alerts, fleet::Agent};
use mow_render::{Key, Line, MAX_WIDTH, WatchAction, WatchView, alert, alert_line, event_line};
use mow_store::{EventFollower, Project, ProjectFiles, Warning};

use super::{Agents, Board, News, Routes};
use crate::{
    live::{self, App, Changes, Waker},
    panes::{self, Arrival},
};

pub(super) struct ProjectBoard {
    project: Project,
    agents: Agents,
    files: ProjectFiles,
    /// The agents' worktrees and phases when the files were read, since those decide which are.
    posts: Vec<(Option<String>, PhaseId)>,
    changes: Changes,
    warnings: Vec<Warning>,
    dashboard: Dashboard,
    view: WatchView,
    zone: TimeZone,
    alerts: Alerts,
    routes: Routes,
    news: News,
    waker: Waker,
    follower: Option<EventFollower>,
    /// With no screen, the alerts that no event stands for and that have not been printed.
    unprinted: Vec<Line>,
}

fn posts(agents: &[Agent]) -> Vec<(Option<String>, PhaseId)> {
    let mut posts: Vec<_> = agents
        .iter()
        .filter_map(|agent| Some((agent.place().worktree().map(str::to_owned), agent.phase()?.clone())))
        .collect();
    posts.sort();
    posts
}

impl ProjectBoard {
    pub(super) fn new(
        project: Project,
        agents: Agents,
        alerts: Alerts,
        routes: Routes,
        waker: Waker,
        poll: bool,
    ) -> Self {
        let (follower, now) = ((!live::has_screen()).then(|| project.follow_events()), Timestamp::now());
        let files = project.files(&[], now, &mut Vec::new());
        Self {
            dashboard: files.clone().dashboard(Vec::new(), Vec::new(), now),
            posts: Vec::new(),
            changes: Changes::new(&waker, poll),
            warnings: Vec::new(),
            view: WatchView::new(),
            zone: mow_store::system_zone(),
            news: News::default(),
            unprinted: Vec::new(),
            project,
            agents,
            files,
            alerts,
            routes,
            waker,
            follower,
        }
    }

    /// What to tell the person of it.
    fn act(&mut self, action: WatchAction) -> Option<String> {
        match (action, self.view.agent(&self.dashboard)) {
            (WatchAction::Dismiss(phase), _) => {
                let warnings = &mut Vec::new();
                let done = match phase {
                    Some(_) => self.project.dismiss(phase, warnings).map(drop),
                    None => self.project.add_event(|now| Event::new(Event::DISMISS_UNPHASED, now), warnings).map(drop),
                };
                self.waker.refresh();
                done.err().map(|error| error.to_string())
            }
            (_, Some(agent)) => panes::go_to(agent),
            (WatchAction::Jump(pane), None) => match panes::show_id(&pane) {
                Ok(Arrival::There) => None,
                Ok(Arrival::ByHand(command)) => Some(format!("To get there, run: {command}")),
                Err(cause) => Some(cause),
            },
            _ => None,
        }
    }
}

impl Board for ProjectBoard {
    fn reload(&mut self) -> String {
        self.agents.reload();
        let (now, stall_after) = (Timestamp::now(), self.files.config().stall_after());
        let agents = self.agents.survey.fleet(stall_after, now).into_agents();
        let (own, elsewhere): (Vec<_>, Vec<_>) =
            agents.into_iter().partition(|agent| self.project.holds(agent.place()));
        if self.changes.take() || posts(&own) != self.posts {
            self.warnings.clear();
            (self.files, self.posts) = (self.project.files(&own, now, &mut self.warnings), posts(&own));
            self.changes.watch(self.files.folders().iter().cloned());
        }
        self.dashboard = self.files.clone().dashboard(own, elsewhere, Timestamp::now());

        let alerts = self.alerts.of_dashboard(&self.dashboard);
        let unlogged = alerts.iter().filter(|alert| alert.agent().is_some() || alert.pin().is_none());
        let clock = self.zone.to_datetime(now).strftime("%H:%M ").to_string();
        self.unprinted = unlogged.map(|alert| Line::new().text(&clock).append(&alert_line(alert, MAX_WIDTH))).collect();
        let out = self.routes.send(
            &alerts,
            alert::title(&self.dashboard),
            self.dashboard.config(),
            Some(self.project.root()),
        );

        let root = format!("{}{}", self.project.root().display(), std::path::MAIN_SEPARATOR);
        let warnings = self
            .agents
            .trouble
            .iter()
            .chain(&self.warnings)
            .chain(&self.agents.warnings)
            .map(|warning| warning.to_string().replace(&root, ""));
        self.news.note(warnings.collect(), &mut self.routes.failures);
        out
    }

    fn news(&mut self) -> &mut News {
        &mut self.news
    }

    fn plain_lines(&mut self) -> Vec<Line> {
        let events = self.follower.iter_mut().flat_map(EventFollower::poll);
        events.map(|event| event_line(&event, &self.zone, MAX_WIDTH)).chain(self.unprinted.drain(..)).collect()
    }
}

impl App for ProjectBoard {
    fn refresh(&mut self) -> String {
        let out = self.reload();
        self.news.notice().into_iter().for_each(|notice| self.view.notify(notice));
        out
    }

    fn tick(&self) -> Duration {
        super::board::until_next_look(
            self.changes.tick().min(self.agents.changes.tick()),
            &self.alerts,
            self.dashboard.now(),
        )
    }

    fn press(&mut self, key: Key) -> bool {
        match self.view.press(key, &self.dashboard) {
            Some(WatchAction::Quit) => return false,
            Some(action) => self.act(action).into_iter().for_each(|notice| self.view.notify(notice)),
            None => {}
        }
        true
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        self.view.lines(&self.dashboard, &self.zone, width, height)
    }
}
