//! Follows the person through the agents' terminals, to see which turns they read and which agents they close.

use std::{
    collections::{HashMap, HashSet},
    io,
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use mow_core::{
    Fleet, Timestamp,
    alerts::Alert,
    fleet::{Agent, Reason, State},
    time,
};

use super::reading::has_read;
use crate::{
    machine::Machine,
    panes::{Sighting, View},
};

/// How often it is asked which panes are in front.
const FOCUS_GAP: Duration = Duration::from_secs(2);

/// Input this recent shows that the person is still at a terminal.
const JUST_TYPED: Duration = Duration::from_secs(30);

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
    let (mut before, mut sightings) = (HashSet::new(), Sightings::new());
    loop {
        before = look(machine, &fleet, &before, &mut sightings);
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

/// What the last look showed of each unread turn, by its agent's id and the time at which it ended.
type Sightings = HashMap<(String, Timestamp), Sighting>;

/// Marks the turns that the person has read, and returns the agents in front that the person might close.
fn look(machine: &Machine, fleet: &Fleet, before: &HashSet<String>, sightings: &mut Sightings) -> HashSet<String> {
    let (mut focus, mut earlier) = (machine.focus(), std::mem::take(sightings));
    for agent in fleet.agents().iter().filter(|agent| agent.is_unread()) {
        let (turn, sighting) = ((agent.id().to_owned(), agent.since()), focus.sighting(agent, fleet.agents()));
        if has_read(agent.since(), earlier.remove(&turn), sighting) {
            // If this fails the turn stays unread, which only costs an alert.
            let _ = machine.mark_seen(agent);
        }
        sightings.insert(turn, sighting);
    }
    // Claude Code stops its turn before it shuts down, so an agent that was in front is still looked at when it rests.
    let may_be_closed = |agent: &&Agent| agent.state() != State::Idle || before.contains(agent.id());
    // A guess cancels no alert, so an editor's current terminal counts only if the person has just typed there.
    let is_watched = |sighting: Sighting| match sighting.view {
        View::ProbablyInFront => sighting.input.is_some_and(|input| time::since(input, Timestamp::now()) < JUST_TYPED),
        view => view == View::InFront,
    };
    let in_front =
        fleet.agents().iter().filter(may_be_closed).filter(|agent| is_watched(focus.sighting(agent, fleet.agents())));
    in_front.map(|agent| agent.id().to_owned()).collect()
}
