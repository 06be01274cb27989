//! `mow watch` in a project: its dashboard.

use std::time::Duration;

use mow_core::{
    Dashboard, Event, Fleet, PhaseId, TimeZone, Timestamp,
    alerts::{Alert, Alerts},
    fleet::Agent,
    time,
};
use mow_render::{Key, Line, MAX_WIDTH, WatchAction, WatchView, alert, event_line};
use mow_store::{
    Arrival, EventFollower, Machine, Project, ProjectFiles, Warning, WatchOptions,
    changes::{Changed, Changes},
    panes::tmux,
};

use super::{Agents, Board, News, board::timed_line, list::AgentList};
use crate::{
    alerting::Routes,
    failure::Outcome,
    live::{self, App, Waker},
};

/// The dashboard is drawn again at least this often, so that its ages go on.
const TICK: Duration = Duration::from_secs(2);

pub(super) struct ProjectBoard {
    project: Project,
    agents: Agents,
    /// What `agents` was started with.
    options: WatchOptions,
    files: ProjectFiles,
    /// The agents' worktrees and phases when the files were read, since those decide which are.
    places_and_phases: Vec<(Option<String>, PhaseId)>,
    changes: Changes,
    warnings: Vec<Warning>,
    dashboard: Dashboard,
    view: WatchView,
    list: AgentList,
    /// The repository's agents, while it has no planning files. They are then shown as a list, with no word of phases.
    own_fleet: Option<Fleet>,
    zone: TimeZone,
    /// Finds the alerts in the project's files. Those of its agents come from `agents`.
    alerts: Alerts,
    routes: Routes,
    news: News,
    waker: Waker,
    follower: Option<EventFollower>,
    /// With no screen, the alerts that no event stands for and that have not been printed.
    unprinted: Vec<Line>,
}

fn places_and_phases(agents: &[Agent]) -> Vec<(Option<String>, PhaseId)> {
    let mut places_and_phases: Vec<_> = agents
        .iter()
        .filter_map(|agent| Some((agent.place().worktree().map(str::to_owned), agent.phase()?.clone())))
        .collect();
    places_and_phases.sort();
    places_and_phases
}

impl ProjectBoard {
    pub(super) fn new(
        project: Project,
        machine: &Machine,
        options: WatchOptions,
        routes: Routes,
        waker: Waker,
    ) -> Outcome<Self> {
        let (follower, now) = ((!live::has_screen()).then(|| project.follow_events()), Timestamp::now());
        let files = project.files(&[], now, &mut Vec::new());
        let options = options.with_stall_after(files.config().stall_after().unwrap_or_default());
        Ok(Self {
            agents: Agents::start(machine, options.clone(), waker.clone())?,
            alerts: options.alerts().clone(),
            dashboard: files.clone().dashboard(Vec::new(), Vec::new(), now),
            places_and_phases: Vec::new(),
            changes: waker.on_changes(options.is_polling()),
            warnings: Vec::new(),
            view: WatchView::new(),
            list: AgentList::new(machine, false, waker.clone()),
            own_fleet: None,
            zone: mow_store::system_zone(),
            news: News::default(),
            unprinted: Vec::new(),
            project,
            options,
            files,
            routes,
            waker,
            follower,
        })
    }

    /// The project's own stall time holds here, so a change to it starts another watcher.
    fn follow_stall_time(&mut self) {
        let stall_after = self.files.config().stall_after().unwrap_or_default();
        let options = self.options.clone().with_stall_after(stall_after);
        if options.stall_after() != self.options.stall_after()
            && let Ok(agents) = Agents::start(&self.agents.machine, options.clone(), self.waker.clone())
        {
            (self.agents, self.options) = (agents, options);
        }
    }

    /// Whether an alert from the fleet is about one of the project's agents, or about a usage limit or a problem, which hold for them all.
    fn is_about_project(&self, alert: &Alert) -> bool {
        alert
            .agent()
            .map_or(alert.limit().is_some() || alert.problem().is_some(), |agent| self.project.holds(agent.place()))
    }

    /// Does what a key asks for, and returns what to tell the person.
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
            (_, Some(agent)) => self.agents.machine.go_to(agent),
            (WatchAction::Jump(pane), None) => match tmux::show_id(&pane) {
                Ok(Arrival::ByHand(command)) => Some(format!("To get there, run: {command}")),
                Ok(_) => None,
                Err(cause) => Some(cause),
            },
            _ => None,
        }
    }
}

impl Board for ProjectBoard {
    fn reload(&mut self) -> String {
        let mut of_agents = self.agents.reload();
        // With no planning files there is no orchestrator, so failures and finished turns are the person's too.
        let has_phases = self.project.exists() || self.project.main_checkout().is_none();
        of_agents.retain(|alert| (!has_phases || self.alerts.is_for_dashboard(alert)) && self.is_about_project(alert));
        let own =
            |fleet: &Fleet| fleet.clone().filtered(|agent| self.project.holds(agent.place())).at(Timestamp::now());
        self.own_fleet = (!has_phases).then(|| own(&self.agents.fleet));
        self.follow_stall_time();
        let (now, agents) = (Timestamp::now(), self.agents.fleet.agents().to_vec());
        let (own, elsewhere): (Vec<_>, Vec<_>) =
            agents.into_iter().partition(|agent| self.project.holds(agent.place()));
        if !matches!(self.changes.take(), Changed::Nothing) || places_and_phases(&own) != self.places_and_phases {
            self.warnings.clear();
            (self.files, self.places_and_phases) =
                (self.project.files(&own, now, &mut self.warnings), places_and_phases(&own));
            self.changes.watch(self.files.folders().iter().cloned());
        }
        self.dashboard = self.files.clone().dashboard(own, elsewhere, Timestamp::now());

        let alerts = self.alerts.of_dashboard(&self.dashboard).into_iter().chain(of_agents).collect();
        let config = self.dashboard.config();
        self.routes.send(&self.agents.latest, alerts, self.alerts.open(), config);
        let mut outputs = self.routes.take_outputs();
        self.unprinted = outputs.lines.iter().map(|alert| timed_line(alert, &self.zone)).collect();
        let title =
            self.own_fleet.as_ref().map_or_else(|| mow_render::dashboard_title(&self.dashboard), alert::fleet_title);
        let out = self.routes.set_title(title, config) + &outputs.sequences;

        let root = format!("{}{}", self.project.root().display(), std::path::MAIN_SEPARATOR);
        let warnings = self
            .agents
            .latest
            .warnings()
            .iter()
            .chain(&self.warnings)
            .map(|warning| warning.to_string().replace(&root, ""));
        self.news.note(warnings.collect(), &mut outputs.failures);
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
        match &self.own_fleet {
            Some(fleet) => self.list.refresh(fleet, self.news.notice()),
            None => self.news.notice().into_iter().for_each(|notice| self.view.notify(notice)),
        }
        out
    }

    fn tick(&self) -> Duration {
        let tick = self.changes.tick().min(if self.own_fleet.is_some() { self.list.tick() } else { TICK });
        let until = |due| time::since(self.dashboard.now(), due) + Duration::from_millis(1);
        self.alerts.next_due().map_or(tick, |due| tick.min(until(due)))
    }

    fn press(&mut self, key: Key) -> bool {
        if let Some(fleet) = &self.own_fleet {
            return self.list.press(key, fleet);
        }
        match self.view.press(key, &self.dashboard) {
            Some(WatchAction::Quit) => return false,
            Some(action) => self.act(action).into_iter().for_each(|notice| self.view.notify(notice)),
            None => {}
        }
        true
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        match &self.own_fleet {
            Some(fleet) => self.list.lines(fleet, width, height),
            None => {
                let mut lines = mow_render::health_rows(&self.agents.fleet, width, height / 3);
                lines.extend(self.view.lines(&self.dashboard, &self.zone, width, height - lines.len()));
                lines
            }
        }
    }
}
