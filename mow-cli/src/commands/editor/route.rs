//! Shows an alert in the editor. Every window has this route, and only the one with the focus succeeds.

use std::sync::Arc;

use mow_core::fleet::Agent;
use mow_render::clean;
use mow_store::{Deliver, Delivery, Notice, panes::EditorQuestion};

use super::{lines::Line, window::Window};

/// Why a window shows no alert. That is no problem, since the one with the focus does.
pub(super) const NO_FOCUS: &str = "the window does not have the focus";

pub(super) struct EditorRoute {
    window: Arc<Window>,
}

impl EditorRoute {
    pub(super) fn new(window: Arc<Window>) -> Self {
        Self { window }
    }

    fn has_focus(&self) -> bool {
        [EditorQuestion::Recall, EditorQuestion::Look]
            .into_iter()
            .all(|it| self.window.ask(it).is_some_and(|it| it.focused))
    }
}

impl Deliver for EditorRoute {
    fn deliver(&self, notice: &Notice) -> Delivery {
        if !self.has_focus() {
            return Delivery::Retry(NO_FOCUS.to_owned());
        }
        let agent = notice.alert().agent();
        let (headline, detail) = (notice.title(), notice.body());
        let (state, headline, detail) = (notice.alert().state(), clean(&headline), clean(&detail));
        if self.window.tell(&Line::Alert { agent: agent.map(Agent::id), state, headline, detail }) {
            Delivery::Delivered
        } else {
            Delivery::Retry("the editor has gone".to_owned())
        }
    }
}
