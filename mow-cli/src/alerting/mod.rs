//! The routes that need this terminal, and a board's dispatcher.

mod desktop;
#[cfg(feature = "screen")]
mod routes;

pub(crate) use desktop::{Way, Ways};
#[cfg(feature = "screen")]
pub(crate) use routes::Routes;
