//! The list of agents on a screen: its keys, and what is looked up for the agent that is open.

use std::time::{Duration, Instant};

use mow_core::{
    Fleet, TimeZone, Timestamp,
    fleet::{Agent, Details, LineCount},
};
use mow_render::{FleetAction, FleetView, Key, Line};
use mow_store::Machine;

use super::actions::{Actions, Done};
use crate::live::Waker;

/// A pane is looked into this often.
const PEEK_GAP: Duration = Duration::from_millis(500);
/// Each look into a pane of another machine is a new connection.
const REMOTE_PEEK_GAP: Duration = Duration::from_secs(2);
/// The ages on the screen go on this often.
const TICK: Duration = Duration::from_secs(1);
/// How far back an agent's detail shows its log.
const LOGGED: Duration = Duration::from_secs(24 * 3600);

pub(super) struct AgentList {
    view: FleetView,
    zone: TimeZone,
    actions: Actions,
    is_a_picker: bool,
    /// A picker has made its jump.
    pub(super) has_picked: bool,
    /// When the last look into the open agent ended. It is `None` while one is under way.
    peeked: Option<Instant>,
    /// The open agent, as it was when its details and its log were asked for.
    asked_about: Option<Agent>,
    /// The id of the agent whose files git is counting. Only one git runs at a time.
    counting: Option<String>,
    /// The open agent's files must be counted anew.
    wants_count: bool,
    counts: Vec<LineCount>,
    details: Option<Details>,
}

impl AgentList {
    pub(super) fn new(machine: &Machine, is_a_picker: bool, waker: Waker) -> Self {
        Self {
            view: FleetView::new().picking(is_a_picker),
            zone: mow_store::system_zone(),
            actions: Actions::new(machine, waker),
            is_a_picker,
            has_picked: false,
            peeked: Some(Instant::now()),
            asked_about: None,
            counting: None,
            wants_count: false,
            counts: Vec::new(),
            details: None,
        }
    }

    /// Fills in the detail of the agent that is open.
    fn look_into_opened(&mut self, fleet: &Fleet) {
        let Some(agent) = self.view.opened(fleet) else {
            self.asked_about = None;
            return;
        };
        let before = self.asked_about.replace(agent.clone());
        if before.as_ref().is_none_or(|before| before.id() != agent.id()) {
            self.counts.clear();
            self.details = None;
        }
        let has_changed = before.as_ref() != Some(agent);
        self.peeked = None;
        self.actions.run(agent, move |machine, agent| {
            let details = has_changed.then(|| machine.show_without_git(agent).map_err(|error| error.to_string()));
            let terminal = machine.peek(agent).unwrap_or_else(|cause| Some(cause.to_string())).unwrap_or_default();
            let log = has_changed.then(|| machine.log_of(agent, Timestamp::now() - LOGGED));
            Done::Looked { id: agent.id().to_owned(), terminal, log, details: details.map(|it| it.map(Box::new)) }
        });
    }

    /// Has git count the open agent's lines, on a thread, since it may be slow.
    fn count_lines(&mut self, fleet: &Fleet) {
        let Some(agent) = self.view.opened(fleet).filter(|_| self.wants_count && self.counting.is_none()) else {
            return;
        };
        self.wants_count = false;
        self.counting = Some(agent.id().to_owned());
        self.actions.run_on_a_thread(agent, |machine, agent| {
            Done::Counted(machine.show(agent).map(|details| details.lines().to_vec()).unwrap_or_default())
        });
    }

    fn mark_read(&self, agent: &Agent) {
        self.actions
            .run(agent, |machine, agent| Done::Acted(machine.mark_seen(agent).err().map(|error| error.to_string())));
    }

    fn act(&self, action: FleetAction, fleet: &Fleet) {
        if let FleetAction::Read(ids) = &action {
            fleet
                .agents()
                .iter()
                .filter(|agent| ids.iter().any(|id| id == agent.id()))
                .for_each(|agent| self.mark_read(agent));
        }
        let (FleetAction::Jump(id)
        | FleetAction::Dismiss(id)
        | FleetAction::Mute(id)
        | FleetAction::Unmute(id)
        | FleetAction::Rename(id, _)) = &action
        else {
            return;
        };
        let Ok(agent) = fleet.find(id) else { return };
        if let FleetAction::Jump(_) = action {
            // A Mac may first ask for the person's consent, and the board must go on meanwhile.
            return self.actions.run_on_a_thread(agent, |machine, agent| Done::Jumped(machine.go_to(agent)));
        }
        self.actions.run(agent, move |machine, agent| {
            let done = match action {
                FleetAction::Mute(_) => machine.mute(agent, None),
                FleetAction::Unmute(_) => machine.unmute(agent),
                FleetAction::Rename(_, name) => machine.rename(agent, &name),
                _ => machine.dismiss(agent),
            };
            Done::Acted(done.err().map(|error| error.to_string()))
        });
    }

    fn take_results(&mut self, fleet: &Fleet) {
        let open_id = self.view.opened(fleet).map(Agent::id);
        for done in self.actions.take_done() {
            match done {
                Done::Acted(Some(notice)) | Done::Jumped(Some(notice)) => self.view.notify(notice),
                Done::Jumped(None) => self.has_picked = self.is_a_picker,
                Done::Acted(None) => {}
                Done::Counted(counts) => {
                    if self.counting.take().as_deref() == open_id {
                        self.counts = counts;
                        self.show_details();
                    }
                }
                Done::Looked { id, terminal, log, details } => {
                    self.peeked = Some(Instant::now());
                    if open_id == Some(&id) {
                        self.view.peek(&terminal);
                        log.into_iter().for_each(|log| self.view.show_log(log));
                        details.into_iter().for_each(|details| self.take_details(details));
                    }
                }
            }
        }
        self.count_lines(fleet);
    }

    fn take_details(&mut self, details: Result<Box<Details>, String>) {
        match details {
            Err(cause) => self.view.notify(cause),
            Ok(details) => {
                // Another machine has counted the lines already.
                if details.agent().machine().is_some() {
                    self.counts = details.lines().to_vec();
                } else {
                    self.wants_count = !details.files().is_empty();
                }
                self.details = Some(*details);
                self.show_details();
            }
        }
    }

    fn show_details(&mut self) {
        if let Some(details) = self.details.clone() {
            self.view.show_details(details.with_lines(self.counts.clone()));
        }
    }

    pub(super) fn refresh(&mut self, fleet: &Fleet, notice: Option<String>) {
        notice.into_iter().for_each(|notice| self.view.notify(notice));
        let opened = self.view.opened(fleet);
        let gap = match opened {
            Some(agent) if agent.machine().is_some() => REMOTE_PEEK_GAP,
            // A new request shows whole at once.
            Some(agent) if self.asked_about.as_ref().is_none_or(|then| then.requests() != agent.requests()) => {
                Duration::ZERO
            }
            _ => PEEK_GAP,
        };
        if self.peeked.is_some_and(|peeked| peeked.elapsed() >= gap) {
            self.look_into_opened(fleet);
        }
        self.take_results(fleet);
    }

    pub(super) fn tick(&self) -> Duration {
        if self.asked_about.is_some() { PEEK_GAP } else { TICK }
    }

    /// Answers a key, and says whether to go on.
    pub(super) fn press(&mut self, key: Key, fleet: &Fleet) -> bool {
        let action = self.view.press(key, fleet);
        // The person may have walked away from an open agent, so only a key reads its turn.
        if let Some(agent) = self.view.opened(fleet).filter(|agent| agent.is_unread()) {
            self.mark_read(agent);
        }
        match action {
            Some(FleetAction::Quit) => return false,
            Some(action) => self.act(action, fleet),
            None if self.view.opened(fleet).map(Agent::id) != self.asked_about.as_ref().map(Agent::id) => {
                self.look_into_opened(fleet);
            }
            None => {}
        }
        self.take_results(fleet);
        true
    }

    pub(super) fn lines(&mut self, fleet: &Fleet, width: usize, height: usize) -> Vec<Line> {
        self.view.lines(fleet, &self.zone, width, height)
    }
}
