//! Shows an alert in the editor. Every window has this route, and only the one with the focus succeeds.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError},
};

use mow_core::fleet::Agent;
use mow_render::clean;
use mow_store::{Deliver, Delivery, Machine, Notice, panes::EditorQuestion};

use super::{lines::Line, window::Window};

/// Of the alerts that had to wait, this many are remembered.
const MOST_PUT_OFF: usize = 1000;

pub(super) struct EditorRoute {
    machine: Machine,
    window: Arc<Window>,
    /// The ids of the alerts that came while the window lacked the focus.
    put_off: Mutex<HashSet<String>>,
}

impl EditorRoute {
    pub(super) fn new(machine: &Machine, window: Arc<Window>) -> Self {
        Self { machine: machine.clone(), window, put_off: Mutex::default() }
    }

    fn has_focus(&self) -> bool {
        [EditorQuestion::Recall, EditorQuestion::Look]
            .into_iter()
            .all(|it| self.window.ask(it).is_some_and(|it| it.focused))
    }
}

impl Deliver for EditorRoute {
    fn deliver(&self, notice: &Notice) -> Delivery {
        let (id, mut put_off) =
            (notice.alert().id().to_string(), self.put_off.lock().unwrap_or_else(PoisonError::into_inner));
        if !self.has_focus() {
            if put_off.len() >= MOST_PUT_OFF {
                put_off.clear();
            }
            put_off.insert(id);
            return Delivery::Retry("the window does not have the focus".to_owned());
        }
        let agent = notice.alert().agent();
        // The person may have come back for this very agent.
        if put_off.remove(&id) && notice.alerts().len() == 1 && agent.is_some_and(|it| self.machine.focus().is_on(it)) {
            return Delivery::Delivered;
        }
        let (headline, detail) = (notice.headline(), notice.detail());
        let (state, headline, detail) = (notice.alert().state(), clean(&headline), clean(&detail));
        if self.window.tell(&Line::Alert { agent: agent.map(Agent::id), state, headline, detail }) {
            Delivery::Delivered
        } else {
            Delivery::Retry("the editor has gone".to_owned())
        }
    }
}
