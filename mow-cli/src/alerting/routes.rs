//! Tells the person of each alert, once by every route that is on.

use std::{
    collections::HashSet,
    io,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use mow_core::{
    Config,
    alerts::{Alert, Desk},
    fleet::{Agent, Reason, State},
};
use mow_render::alert::BELL;
use mow_store::{Machine, Route};

use super::{Exec, Ways};
use crate::live::{Waker, has_screen};

/// How often it is asked which panes are in front.
const FOCUS_GAP: Duration = Duration::from_secs(2);
/// How often commands that run are looked at.
const REAP_GAP: Duration = Duration::from_millis(250);

/// What a route has sent. Where that cannot be written down, each fresh alert is sent; the board warns of the folder.
pub(super) struct Record(Option<Route>);

impl Record {
    pub(super) fn open(machine: &Machine, name: &str) -> Self {
        Self(machine.route(name).ok())
    }

    /// Calls `send` with the alerts that are still owed, if any are, and says whether it succeeded.
    pub(super) fn send(&self, alerts: &[Alert], send: impl FnOnce(&[&Alert]) -> bool) -> bool {
        if let Some(route) = &self.0 {
            return route.send_together(alerts, send).unwrap_or(false);
        }
        let fresh: Vec<_> = alerts.iter().filter(|alert| alert.overdue_since().is_none()).collect();
        !fresh.is_empty() && send(&fresh)
    }
}

/// Work for the desktop's thread.
enum Job {
    Show(Ways, Vec<Alert>),
    /// The person has seen these for themselves, so no later watcher owes them.
    Drop(Vec<Alert>),
}

pub(crate) struct Routes {
    machine: Machine,
    title: String,
    exec: Option<Exec>,
    desk: Desk,
    began: Instant,
    desktop: mpsc::Sender<Job>,
    desktop_route: Option<Route>,
    /// The sequences that the desktop's thread has for the terminal.
    sequences: mpsc::Receiver<String>,
    /// What the bell has rung for or, with no screen, what has been printed.
    own: Record,
    focus_checked: Option<Instant>,
    /// The agents in a turn whose panes were in front at that look.
    in_front: HashSet<String>,
    /// What went wrong with the command since this was last taken.
    pub(crate) failures: Vec<String>,
}

impl Routes {
    pub(crate) fn new(machine: &Machine, exec: Option<Exec>, config: &Config, waker: Waker) -> io::Result<Self> {
        let route = machine.route(Ways::new(config, has_screen()).route_name());
        let desktop_route = route.ok().map(Route::for_desktop);
        let record = Record(desktop_route.clone());
        let ((desktop, jobs), (print, sequences)) = (mpsc::channel(), mpsc::channel());
        let print = move |sequence: &str| {
            let _ = print.send(sequence.to_owned());
            waker.refresh();
        };
        // An alert counts as sent only once the notifier has taken it, so a watcher with no desktop takes none from
        // a watcher that has one. The notifier may hang, so a thread of its own waits for it.
        thread::Builder::new().spawn(move || {
            for job in jobs {
                match job {
                    Job::Show(ways, alerts) => record.send(&alerts, |owed| ways.notify(owed, &print).is_ok()),
                    Job::Drop(alerts) => record.send(&alerts, |_| true),
                };
            }
        })?;
        Ok(Self {
            own: Record::open(machine, if has_screen() { "bell" } else { "lines" }),
            machine: machine.clone(),
            title: String::new(),
            desk: Desk::new(),
            began: Instant::now(),
            focus_checked: None,
            in_front: HashSet::new(),
            failures: Vec::new(),
            exec,
            desktop,
            desktop_route,
            sequences,
        })
    }

    /// The sequence that sets the window's title, if that has changed.
    pub(crate) fn set_title(&mut self, title: String, config: &Config) -> String {
        if !config.terminal_title() || title == self.title {
            return String::new();
        }
        self.title.clone_from(&title);
        title
    }

    /// Whether this watcher should ring or print for an alert. Each does for a fresh one, and only the first for an old one.
    pub(crate) fn is_news(&self, alert: &Alert) -> bool {
        self.own.send(std::slice::from_ref(alert), |_| true) || alert.overdue_since().is_none()
    }

    /// A person who closes the pane in front knows what they have stopped. Such an agent is dismissed, and raises no alert.
    pub(crate) fn without_own_closings(&self, mut alerts: Vec<Alert>) -> Vec<Alert> {
        let was_in_front =
            |agent: &&Agent| agent.reason() == Some(Reason::Closed) && self.in_front.contains(agent.id());
        alerts.retain(|alert| {
            alert.agent().filter(was_in_front).is_none_or(|agent| self.machine.dismiss(agent).is_err())
        });
        alerts
    }

    /// Sends each alert, and returns the sequences for the terminal. `agents` is the board as it stands.
    pub(crate) fn send(&mut self, alerts: Vec<Alert>, agents: &[Agent], config: &Config) -> String {
        if let Some(exec) = &mut self.exec {
            exec.run(&alerts, &mut self.failures);
        }
        let alerts = self.without_old_news(alerts);
        let mut focus = self.machine.focus();
        let notices = self.desk.update(alerts, agents, |agent| focus.is_on(agent), self.began.elapsed());
        let ways = Ways::new(config, has_screen());
        let shown = notices.shown.into_iter().map(|alerts| Job::Show(ways.clone(), alerts));
        let dropped = Some(notices.dropped).filter(|alerts| !alerts.is_empty());
        let must_look = dropped.is_some() || self.focus_checked.is_none_or(|checked| checked.elapsed() >= FOCUS_GAP);
        for job in shown.chain(dropped.map(Job::Drop)) {
            // The thread ends only with the process.
            let _ = self.desktop.send(job);
        }
        if must_look {
            self.focus_checked = Some(Instant::now());
            // A host that shuts down may first stop its turn, so an agent that was in front is still looked at when it rests.
            let may_be_closed = |agent: &&Agent| agent.state() != State::Idle || self.in_front.contains(agent.id());
            let in_front = agents.iter().filter(may_be_closed).filter(|agent| focus.is_on(agent));
            self.in_front = in_front.map(|agent| agent.id().to_owned()).collect();
            for agent in agents.iter().filter(|agent| agent.is_unread() && focus.is_on(agent)) {
                // It is tried again at the next look.
                let _ = self.machine.mark_seen(agent);
            }
        }
        let rings = |alert: &&Alert| has_screen() && config.terminal_bell() && self.is_news(alert);
        let bells = BELL.repeat(notices.rung.iter().filter(rings).count());
        self.sequences.try_iter().chain([bells]).collect()
    }

    /// What was open at the start and has been announced already must not begin a burst, which would delay real news.
    fn without_old_news(&self, mut alerts: Vec<Alert>) -> Vec<Alert> {
        let desktop = self.desktop_route.as_ref();
        alerts.retain(|alert| alert.overdue_since().is_none() || desktop.is_some_and(|route| route.owes(alert)));
        alerts
    }

    /// How long the caller may sleep before it calls [`send`](Self::send) again.
    pub(crate) fn tick(&self) -> Duration {
        let desk = self.desk.next_due().map(|due| due.saturating_sub(self.began.elapsed()));
        let commands = self.exec.as_ref().filter(|exec| exec.is_busy()).map(|_| REAP_GAP);
        desk.into_iter().chain(commands).fold(FOCUS_GAP, Duration::min)
    }
}
