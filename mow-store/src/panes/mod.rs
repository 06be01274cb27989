//! Going to an agent's terminal, looking into it, and telling whether the person is looking at it. Nothing here can type.

mod arrival;
mod described;
mod editors;
mod focus;
mod kitty;
mod others;
mod screens;
mod sequence;
mod terminals;
pub mod tmux;
mod variables;
mod wayland;
mod window;

pub use arrival::{Arrival, PaneError};
pub(crate) use editors::Editors;
pub use editors::{EditorListener, EditorQuestion, EditorWindow};
pub use focus::Focus;
pub(crate) use focus::{Sighting, View};
pub(crate) use screens::read_screens;
pub use sequence::notify_in;
pub(crate) use terminals::Terminals;
pub use terminals::current_pane;
