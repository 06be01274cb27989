//! The agents that the person does not want to hear of.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::agent::Agent;
use crate::{sessions::Session, system::Process};

/// Further mutes replace the oldest.
const MOST: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mute {
    id: String,
    /// A mute goes with the client, so it lasts through a new session there.
    client: Option<Process>,
    /// The daemon that runs the session. The mute lasts while that does, whichever terminal shows the session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    daemon: Option<Process>,
    until: Option<Timestamp>,
}

impl Mute {
    fn is_for(&self, agent: &Agent) -> bool {
        match self.client.zip(agent.client_process()) {
            Some((muted, own)) => muted.may_be(own) || (self.daemon.is_some() && self.id == agent.id),
            None => self.id == agent.id,
        }
    }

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
        let client = agent.client_process();
        let daemon = agent.client.runner.filter(|runner| !agent.host.is_custom() && Some(*runner) != client);
        self.mutes.push(Mute { id: agent.id.clone(), client, daemon, until });
    }

    /// Takes back the mute of `agent`.
    pub fn remove(&mut self, agent: &Agent) {
        self.mutes.retain(|mute| !mute.is_for(agent));
    }

    /// Moves the mute of `old` to the session that its agent goes on in.
    pub fn pass_on(&mut self, old: &Session, new: &Session) {
        for mute in self.mutes.iter_mut().filter(|mute| mute.client.is_some() && mute.client == old.process()) {
            mute.id = new.id();
            mute.client = new.process();
        }
    }

    /// Forgets the mutes that have expired, or whose client is dead.
    pub fn forget_old(&mut self, now: Timestamp, is_dead: impl Fn(Process) -> bool) {
        self.mutes.retain(|mute| !mute.has_expired(now) && !mute.daemon.or(mute.client).is_some_and(&is_dead));
    }

    /// Marks each of `agents` that is muted at `now`.
    pub fn apply(&self, agents: &mut [Agent], now: Timestamp) {
        for mute in self.mutes.iter().filter(|mute| !mute.has_expired(now)) {
            agents.iter_mut().filter(|agent| mute.is_for(agent)).for_each(|agent| agent.is_muted = true);
        }
    }
}
