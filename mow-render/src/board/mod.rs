//! The lines for one event, one pin and one waiting worker.

mod event;
mod pin;
mod worker;

pub use event::event_line;
pub(crate) use event::tag;
pub use pin::pin_line;
pub use worker::{Waiting, prompt_line};
