//! The agents that the person does not want to hear of.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{agent::Agent, target::Target};
use crate::agents::{sessions::Session, system::Process};

/// Further mutes replace the oldest.
const MOST: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mute {
    #[serde(flatten)]
    target: Target,
    until: Option<Timestamp>,
}

impl Mute {
    fn has_expired(&self, now: Timestamp) -> bool {
        self.until.is_some_and(|until| until <= now)
    }
}

/// The agents that are muted, as they are stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mutes {
    mutes: Vec<Mute>,
}

impl Mutes {
    /// Mutes `agent`, until a time or for good.
    pub fn add(&mut self, agent: &Agent, until: Option<Timestamp>) {
        self.remove(agent);
        self.mutes.drain(..(self.mutes.len() + 1).saturating_sub(MOST));
        self.mutes.push(Mute { target: Target::of(agent), until });
    }

    /// Takes back the mute of `agent`.
    pub fn remove(&mut self, agent: &Agent) {
        self.mutes.retain(|mute| !mute.target.is_for(agent));
    }

    /// Moves the mute of `old` to the session that its agent goes on in.
    pub fn pass_on(&mut self, old: &Session, new: &Session) {
        self.mutes.iter_mut().for_each(|mute| mute.target.pass_on(old, new));
    }

    /// Forgets the mutes that have expired, or whose client is dead.
    pub fn forget_old(&mut self, now: Timestamp, is_dead: impl Fn(Process) -> bool) {
        self.mutes.retain(|mute| !mute.has_expired(now) && !mute.target.process().is_some_and(&is_dead));
    }

    /// Marks each of `agents` that is muted at `now`.
    pub fn apply(&self, agents: &mut [Agent], now: Timestamp) {
        for mute in self.mutes.iter().filter(|mute| !mute.has_expired(now)) {
            agents.iter_mut().filter(|agent| mute.target.is_for(agent)).for_each(|agent| agent.is_muted = true);
        }
    }
}
