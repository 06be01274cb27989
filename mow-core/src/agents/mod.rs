//! The agents board: which coding agent needs the person now.
//!
//! News passes through the modules in this order: `hosts`, `reports`, `intake`, `sessions`, `rules`, `list`,
//! `machines` and `alerts`. `fleet` only gathers their public types.

pub mod alerts;
pub mod fleet;
pub(crate) mod hosts;
pub mod intake;
pub(crate) mod list;
pub mod log;
pub mod machines;
pub(crate) mod reports;
pub(crate) mod rules;
pub mod sessions;
pub mod system;
pub mod waits;
