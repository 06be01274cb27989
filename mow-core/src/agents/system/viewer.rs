//! The terminal client that shows a session which runs in another process.

use super::{pane::Pane, process::Process};

/// Who shows a session now.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Viewer {
    /// The process and the pane that its reports have named.
    #[default]
    AsReported,
    /// No terminal is attached to its worker.
    Detached,
    /// This client has attached to its worker since.
    Attached(Process, Option<Pane>),
}
