//! The causes of alerts that a project's own files tell of. Its agents alert through the fleet.

use std::collections::HashSet;

use jiff::Timestamp;

use super::{Attention, AttentionKind, Dashboard};
use crate::{
    Pin, PinKind,
    agents::{
        alerts::{Alert, Alerts, ProjectCause},
        fleet::{Agent, Reason, State},
    },
};

impl Dashboard {
    fn causes(&self) -> Vec<ProjectCause> {
        let shown: HashSet<_> = self.alerts().into_iter().map(Pin::identity).collect();
        let pins = self.board().logged_pins().into_iter().map(|pin| cause_of_pin(pin, shown.contains(&pin.identity())));
        // A stalled agent alerts for itself.
        let is_a_stalled_agent = |attention: &Attention| {
            attention.kind() == AttentionKind::Stalled
                && self.agents().iter().any(|agent| agent.row() == *attention.phase())
        };
        let others = self.attention().into_iter().filter(|attention| !is_a_stalled_agent(attention));
        pins.chain(others.map(cause_of_attention)).collect()
    }
}

/// A pin that is not shown is no news, since another pin or an agent's own request stands for it.
fn cause_of_pin(pin: &Pin, is_shown: bool) -> ProjectCause {
    ProjectCause {
        identity: format!("pin {}", pin.identity().describe()),
        is_identity_reused: false,
        is_news: is_shown,
        state: if pin.kind() == PinKind::InputNeeded { State::Waiting } else { State::Failed },
        headline: pin.headline(),
        detail: pin.short_detail().to_owned(),
        since: pin.ts(),
        phase: pin.phase().cloned(),
        pin: Some(pin.clone()),
    }
}

fn cause_of_attention(attention: Attention) -> ProjectCause {
    let phase = attention.phase();
    let (identity, state) = match attention.kind() {
        AttentionKind::Verification => (format!("verification {phase}"), State::Waiting),
        AttentionKind::Halted => (format!("halt {phase} {}", attention.detail()), State::Waiting),
        AttentionKind::Stalled => {
            (format!("stall {phase} {}", attention.since().map_or(0, Timestamp::as_millisecond)), State::Stalled)
        }
    };
    ProjectCause {
        identity,
        is_identity_reused: attention.kind() != AttentionKind::Stalled,
        is_news: true,
        state,
        headline: attention.headline(),
        detail: attention.detail().to_owned(),
        since: attention.since(),
        phase: Some(phase.clone()),
        pin: None,
    }
}

impl Alerts {
    /// Returns the alerts for the dashboard's pins, verifications and stalled phases that are due at its moment.
    /// The alerts of its agents come from [`of_fleet`](Self::of_fleet).
    #[doc(hidden)]
    pub fn of_dashboard(&mut self, dashboard: &Dashboard) -> Vec<Alert> {
        self.of_project(&dashboard.causes(), dashboard.now())
    }

    /// Returns whether a dashboard passes on this alert from the fleet. Unless kinds are [chosen](Self::on), it leaves out
    /// an agent's failures and finished turns, since an orchestrator sees to those.
    #[doc(hidden)]
    pub fn is_for_dashboard(&self, alert: &Alert) -> bool {
        let needs_person = |agent: &Agent| alert.state() == State::Waiting || agent.reason() == Some(Reason::Looping);
        self.has_chosen_kinds() || alert.agent().is_none_or(needs_person)
    }
}
