//! The agent that a mute or a name is for. It goes with the client, so it lasts through a new session there.

use serde::{Deserialize, Serialize};

use super::agent::Agent;
use crate::agents::{sessions::Session, system::Process};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Target {
    pub(super) id: String,
    client: Option<Process>,
    /// The daemon that runs the session, whichever terminal shows that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    daemon: Option<Process>,
}

impl Target {
    pub(super) fn of(agent: &Agent) -> Self {
        let client = agent.client_process();
        let daemon = agent.session.runner.filter(|runner| !agent.host.is_custom() && Some(*runner) != client);
        Self { id: agent.id.clone(), client, daemon }
    }

    pub(super) fn is_for(&self, agent: &Agent) -> bool {
        match self.client.zip(agent.client_process()) {
            Some((known, own)) => known.may_be(own) || (self.daemon.is_some() && self.id == agent.id),
            None => self.id == agent.id,
        }
    }

    /// Returns the process with which the agent ends.
    pub(super) fn process(&self) -> Option<Process> {
        self.daemon.or(self.client)
    }

    /// Follows the agent of `old` to the session that it goes on in.
    pub(super) fn pass_on(&mut self, old: &Session, new: &Session) {
        if self.client.is_some() && self.client == old.process() {
            self.id = new.id();
            self.client = new.process();
        }
    }
}
