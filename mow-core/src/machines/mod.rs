//! Other machines' lists, as they arrive over a link.

mod log;
mod remote;

pub use remote::{LineKind, Remote};
