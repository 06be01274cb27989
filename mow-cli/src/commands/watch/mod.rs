mod alerts;

use std::time::Duration;

use clap::Args;
use mow_core::{Dashboard, Event, TimeZone, Timestamp};
use mow_render::{Key, Line, MAX_WIDTH, WatchAction, WatchView, event_line};
use mow_store::{Project, Warning};

use super::jump;
use crate::{
    Context,
    failure::Outcome,
    live::{self, App, Changes, Inbox, Waker},
};
use alerts::Alerts;

#[derive(Args)]
#[command(after_help = "\
Press ? for the keys. With no terminal, it prints each new event as a plain line.

Examples:
  mow watch
  mow watch --exec 'notify-send mow \"$MOW_PIN_TEXT\"'")]
pub(crate) struct Watch {
    /// Run this shell command for each new pin, which is in MOW_PIN_TEXT, _PHASE, _TYPE, _DETAIL and more
    #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
    exec: Option<String>,
    /// Look for changes four times a second, as on a network drive that does not report them
    #[arg(long)]
    poll: bool,
}

impl Watch {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let mut inbox = Inbox::new();
        let project = context.project();
        let follower = (!live::has_screen()).then(|| project.follow_events());
        let dashboard = project.dashboard(Timestamp::now(), &mut Vec::new());
        let mut watcher = Watcher {
            alerts: Alerts::new(&dashboard, self.exec),
            changes: Changes::new(&inbox.waker, self.poll),
            waker: inbox.waker.clone(),
            view: WatchView::new(),
            zone: mow_store::system_zone(),
            warnings: Vec::new(),
            news: Vec::new(),
            project,
            dashboard,
        };
        let Some(mut events) = follower else { return live::show(&mut watcher, inbox, context) };
        loop {
            watcher.reload();
            watcher.news.drain(..).for_each(|news| context.warn(news));
            let line = |event: &Event| format!("{}\n", event_line(event, &watcher.zone, MAX_WIDTH));
            context.print(&events.poll().iter().map(line).collect::<String>())?;
            inbox.wait(watcher.tick());
        }
    }
}

struct Watcher {
    project: Project,
    dashboard: Dashboard,
    view: WatchView,
    zone: TimeZone,
    alerts: Alerts,
    changes: Changes,
    waker: Waker,
    warnings: Vec<Warning>,
    /// Warnings and failures that have not been shown.
    news: Vec<String>,
}

impl Watcher {
    /// Reads the project again, and returns the sequences that alert a terminal.
    fn reload(&mut self) -> String {
        let copies = self.project.worktrees().into_iter().map(|(_, planning)| planning);
        self.changes.watch(copies.chain([self.project.planning().to_owned()]));
        let mut warnings = Vec::new();
        self.dashboard = self.project.dashboard(Timestamp::now(), &mut warnings);
        let out = self.alerts.update(&self.dashboard, self.project.root());

        let root = format!("{}{}", self.project.root().display(), std::path::MAIN_SEPARATOR);
        let new = warnings.iter().filter(|warning| !self.warnings.contains(warning));
        self.news.extend(new.map(|warning| warning.to_string().replace(&root, "")));
        self.news.append(&mut self.alerts.failures);
        self.warnings = warnings;
        out
    }

    fn act(&mut self, action: WatchAction) -> Result<(), String> {
        match action {
            WatchAction::Dismiss(phase) => {
                let kind = if phase.is_some() { Event::DISMISS } else { Event::DISMISS_UNPHASED };
                let logged = self.project.add_event(|now| Event::new(kind, now).with_phase(phase), &mut Vec::new());
                self.waker.refresh();
                logged.map(drop).map_err(|error| error.to_string())
            }
            WatchAction::Jump(pane) => jump::to_pane(&pane),
            _ => Ok(()),
        }
    }
}

impl App for Watcher {
    fn refresh(&mut self) -> String {
        let had_warnings = !self.warnings.is_empty();
        let out = self.reload();
        match self.news.drain(..).next() {
            Some(news) => self.view.notify(format!("Warning: {news}")),
            None if had_warnings && self.warnings.is_empty() => self.view.notify(""),
            None => {}
        }
        out
    }

    fn tick(&self) -> Duration {
        self.changes.tick()
    }

    fn press(&mut self, key: Key) -> bool {
        match self.view.press(key, &self.dashboard) {
            Some(WatchAction::Quit) => return false,
            Some(action) => self.act(action).unwrap_or_else(|cause| self.view.notify(cause)),
            None => {}
        }
        true
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        self.view.lines(&self.dashboard, &self.zone, width, height)
    }
}
