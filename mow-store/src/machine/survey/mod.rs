//! Reads every session, and sets each beside what can be seen of it. Nothing here changes a file.

mod checkouts;
mod first_look;
mod live;
mod one_agent;
mod works;

pub(crate) use first_look::{Sight, Survey};
pub(super) use live::LiveSurvey;
pub(super) use one_agent::fleet_of_one;
