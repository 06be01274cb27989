//! Other machines' lists, as they arrive over a link.

mod changes;
mod clock;
mod log;
mod remote;

pub use changes::{CANNOT_REPORT, CHANGES_VARIABLE, ChangeWriter};
pub use remote::{LineKind, Remote};
