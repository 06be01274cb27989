//! Sets what the hooks said beside what can be seen, and decides an agent's state.
//!
//! `waiting` decides which requests the person still has to answer. With none, the rules in `state` give the state.
//! Last, `lifetime` applies what time and the end of a process do to any state.

mod evidence;
mod lifetime;
mod probe;
mod request;
mod resolve;
mod rule;
mod state;
#[cfg(test)]
pub(crate) mod testing;
mod waiting;

pub(crate) use evidence::Basis;
pub(crate) use evidence::Evidence;
pub use probe::Probe;
pub use request::Request;
pub(crate) use request::TextPlace;
pub(crate) use resolve::{is_a_finished_turn, resolve};
pub(crate) use state::AWAITING_ITS_TEAM;
