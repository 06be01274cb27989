//! Reads every session, and sets each beside what can be seen of it. Nothing here changes a file.

mod checkouts;
mod first_look;
mod live;
mod works;

pub(crate) use first_look::Survey;
pub(super) use live::LiveSurvey;
