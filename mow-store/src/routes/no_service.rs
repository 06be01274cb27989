//! Stands in for the notification service where mow has no client for the session bus.

use crate::{
    delivery::{Delivery, Notice, Standing},
    machine::Machine,
};

pub(super) fn is_there() -> bool {
    false
}

#[derive(Clone, Debug)]
pub(super) struct Service;

impl Service {
    pub(super) fn new(_: &Machine) -> Self {
        Self
    }

    pub(super) fn show(&self, _: &Notice) -> Option<Delivery> {
        None
    }

    pub(super) fn standing(&self, _: &str) -> Standing {
        Standing::Shown
    }

    pub(super) fn close(&self, _: &str) -> Result<(), String> {
        Ok(())
    }
}

pub(super) fn is_dunst() -> bool {
    false
}
