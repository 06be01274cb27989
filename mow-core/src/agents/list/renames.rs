//! The names that the person has given agents on the board.

use serde::{Deserialize, Serialize};

use super::{agent::Agent, target::Target};
use crate::agents::{reports::excerpt, sessions::Session};

/// Further names replace the oldest.
const MOST: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Rename {
    #[serde(flatten)]
    target: Target,
    name: String,
    /// The name that the agent had in its host then. A later one from there takes over.
    name_in_host: Option<String>,
}

impl Rename {
    /// Unlike a mute, a name comes back when its session is resumed.
    fn is_for(&self, agent: &Agent) -> bool {
        self.target.id == agent.id || self.target.is_for(agent)
    }
}

/// The names, as they are stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Renames {
    names: Vec<Rename>,
}

impl Renames {
    /// Gives `agent` this name. An empty one takes back the name that it was given.
    pub fn set(&mut self, agent: &Agent, name: &str) {
        self.names.retain(|rename| !rename.is_for(agent));
        let name = excerpt::name(&excerpt::detail(name));
        if !name.is_empty() {
            self.names.push(Rename {
                target: Target::of(agent),
                name,
                name_in_host: agent.session.name_in_host.clone(),
            });
        }
        self.names.drain(..self.names.len().saturating_sub(MOST));
    }

    /// Moves the name of `old` to the session that its agent goes on in.
    pub fn pass_on(&mut self, old: &Session, new: &Session) {
        self.names.iter_mut().for_each(|rename| rename.target.pass_on(old, new));
    }

    /// Gives each of `agents` its name.
    pub fn apply(&self, agents: &mut [Agent]) {
        for agent in agents.iter_mut().filter(|_| !self.names.is_empty()) {
            let stands = |rename: &&Rename| {
                agent.session.name_in_host.is_none() || agent.session.name_in_host == rename.name_in_host
            };
            if let Some(rename) = self.names.iter().rfind(|rename| rename.is_for(agent)).filter(stands) {
                agent.name.clone_from(&rename.name);
                // An agent that has this name already keeps it.
                agent.session.holds_name = false;
                agent.session.is_renamed = true;
            }
        }
    }
}
