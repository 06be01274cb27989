//! One alert.

use jiff::Timestamp;

use crate::{
    PhaseId, Pin,
    fleet::{Agent, State},
};

/// Something to tell a person, once.
#[derive(Clone, Debug)]
pub struct Alert {
    pub(super) state: State,
    pub(super) headline: String,
    pub(super) detail: String,
    pub(super) since: Option<Timestamp>,
    pub(super) phase: Option<PhaseId>,
    pub(super) pin: Option<Pin>,
    pub(super) agent: Option<Agent>,
}

impl Alert {
    /// Its kind. A verification is `Waiting`, and a pinned error or blocker `Failed`.
    pub fn state(&self) -> State {
        self.state
    }

    /// Who, and why: `fix-login needs input`.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    /// What is asked, what went wrong, or what was said.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// When its cause arose.
    pub fn since(&self) -> Option<Timestamp> {
        self.since
    }

    /// The dashboard's row that it is about.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.phase.as_ref()
    }

    /// The pin or request that raised it.
    pub fn pin(&self) -> Option<&Pin> {
        self.pin.as_ref()
    }

    /// The agent that it is about.
    pub fn agent(&self) -> Option<&Agent> {
        self.agent.as_ref()
    }
}
