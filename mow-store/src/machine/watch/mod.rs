//! Following the board as it changes.

mod options;
mod pace;
mod update;
mod watcher;

pub use options::WatchOptions;
pub use update::Update;
pub use watcher::{Stopper, Watcher};
