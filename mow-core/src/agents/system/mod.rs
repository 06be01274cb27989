//! What is known of an agent's surroundings: its process, its terminal and its checkout.

mod origin;
mod outside;
mod pane;
mod pane_of;
mod place;
mod process;
mod processes;
mod viewer;

pub(crate) use origin::{Origin, Role};
pub(crate) use outside::TYPING_LAG;
pub use outside::{ProcessInfo, System};
pub use pane::{Multiplexer, Pane};
pub(crate) use pane_of::{may_be_in, pane_of};
pub use place::Place;
pub use process::{Domain, Process};
pub use processes::Liveness;
pub(crate) use viewer::Viewer;
