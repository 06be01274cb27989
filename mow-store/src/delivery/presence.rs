//! Follows which agents the person is looking at. They have seen those agents' finished turns, and know if they close one.

use std::{
    collections::HashSet,
    io,
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use mow_core::{
    Fleet,
    alerts::Alert,
    fleet::{Agent, Reason, State},
};

use crate::machine::Machine;

/// How often it is asked which panes are in front.
const FOCUS_GAP: Duration = Duration::from_secs(2);

/// Its thread ends when it is dropped.
pub(super) struct Presence {
    machine: Machine,
    /// Each fleet, and whether it has come with a finished turn.
    fleets: mpsc::Sender<(Arc<Fleet>, bool)>,
    /// The agents whose panes were in front at the last look.
    in_front: Arc<Mutex<HashSet<String>>>,
}

impl Presence {
    pub(super) fn start(machine: &Machine) -> io::Result<Self> {
        let (fleets, inbox) = mpsc::channel();
        let presence = Self { machine: machine.clone(), fleets, in_front: Arc::default() };
        let (machine, in_front) = (machine.clone(), presence.in_front.clone());
        thread::Builder::new().spawn(move || follow(&machine, &inbox, &in_front))?;
        Ok(presence)
    }

    /// Takes in a board. An agent that the person has closed is dismissed, and its alert is taken out of `alerts`.
    pub(super) fn take(&self, fleet: Arc<Fleet>, alerts: &mut Vec<Alert>) {
        let was_closed_in_front = |agent: &&Agent| {
            agent.reason() == Some(Reason::Closed)
                && self.in_front.lock().unwrap_or_else(PoisonError::into_inner).contains(agent.id())
        };
        alerts.retain(|alert| {
            alert.agent().filter(was_closed_in_front).is_none_or(|agent| self.machine.dismiss(agent).is_err())
        });
        // The thread lives for as long as this does.
        let _ = self.fleets.send((fleet, alerts.iter().any(|alert| alert.state() == State::Idle)));
    }
}

fn follow(machine: &Machine, inbox: &mpsc::Receiver<(Arc<Fleet>, bool)>, in_front: &Mutex<HashSet<String>>) {
    let Ok((mut fleet, _)) = inbox.recv() else { return };
    let mut before = HashSet::new();
    loop {
        before = look(machine, &fleet, &before);
        in_front.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&before);

        let mut next_look = Instant::now() + FOCUS_GAP;
        loop {
            match inbox.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                Ok((newer, has_finished_turn)) => {
                    fleet = newer;
                    if has_finished_turn {
                        next_look = Instant::now();
                    }
                }
                Err(mpsc::RecvTimeoutError::Timeout) => break,
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
        }
    }
}

/// Marks the finished turns in front as seen, and returns the agents in front that the person might close.
fn look(machine: &Machine, fleet: &Fleet, before: &HashSet<String>) -> HashSet<String> {
    let mut focus = machine.focus();
    for agent in fleet.agents().iter().filter(|agent| agent.is_unread() && focus.is_on(agent)) {
        // It is tried again at the next look.
        let _ = machine.mark_seen(agent);
    }
    // A host that shuts down may first stop its turn, so an agent that was in front is still looked at when it rests.
    let may_be_closed = |agent: &&Agent| agent.state() != State::Idle || before.contains(agent.id());
    let in_front = fleet.agents().iter().filter(may_be_closed).filter(|agent| focus.is_on(agent));
    in_front.map(|agent| agent.id().to_owned()).collect()
}
