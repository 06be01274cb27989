//! An agent's requests in the form of pins, for a project's board and for the `MOW_PIN_` variables.

use super::agent::Agent;
use crate::{Event, Pin, PinKind, agents::rules::Request};

impl Agent {
    /// Returns a pin for each of the agent's open requests, unless the agent is muted.
    #[doc(hidden)]
    pub fn pins(&self) -> impl Iterator<Item = Pin> {
        self.requests().iter().filter(|_| !self.is_muted()).filter_map(|request| self.pin_for(request))
    }

    pub(crate) fn pin_for(&self, request: &Request) -> Option<Pin> {
        let event = Event::new(PinKind::InputNeeded.name(), request.since())
            .with_phase(Some(self.row()))
            .with_input_type(request.kind().input_type())
            .with_detail(request.detail())
            .with_agent(self.host_id())
            .with_pane(self.tmux_pane().unwrap_or_default());
        Pin::from_event(&event)
    }
}
