//! Who an alert is about, and why, in a few words.

use crate::{
    PhaseId, Pin, PinKind,
    dashboard::{Attention, AttentionKind},
    fleet::{Agent, Reason, State},
};

/// `Phase 7 needs input`.
fn headline(who: &str, state: State) -> String {
    match state {
        State::Failed => format!("{who} has failed"),
        State::Idle => format!("{who} is done"),
        State::Stalled => format!("{who} has stalled"),
        _ => format!("{who} needs input"),
    }
}

impl Pin {
    /// The pin in a few words: `Phase 7 needs input`.
    pub fn headline(&self) -> String {
        let who = self.phase().map_or("An agent".to_owned(), PhaseId::label);
        match self.kind() {
            PinKind::InputNeeded => headline(&who, State::Waiting),
            PinKind::Error => format!("{who} has an error"),
            PinKind::Blocker => format!("{who} is blocked"),
        }
    }
}

impl Agent {
    /// The agent in a few words: `fix-login needs input`.
    pub fn headline(&self) -> String {
        let name = &self.machine().map_or(self.name().to_owned(), |machine| format!("{} on {machine}", self.name()));
        match (self.state(), self.reason()) {
            (State::Working, _) => format!("{name} is working"),
            (_, Some(Reason::Question)) => format!("{name} has a question"),
            (_, Some(Reason::Looping)) => format!("{name} is in a loop"),
            (_, Some(Reason::Limit)) => format!("{name} has reached a usage limit"),
            (_, Some(Reason::Closed)) => format!("{name} was closed in a turn"),
            (_, Some(Reason::Suspended)) => format!("{name} is suspended"),
            (state, _) => headline(name, state),
        }
    }
}

impl Attention {
    /// In a few words: `Phase 7 awaits verification`.
    pub fn headline(&self) -> String {
        match self.kind() {
            AttentionKind::Verification => format!("{} awaits verification", self.phase().label()),
            AttentionKind::Stalled => headline(&self.phase().label(), State::Stalled),
        }
    }
}
