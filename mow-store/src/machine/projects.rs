//! What the board asks of the projects that agents work in.

use std::{panic::RefUnwindSafe, path::Path};

use mow_core::{PhaseId, fleet::Place, planning::Planning};

use crate::Error;

/// The planning files and the boards of projects. A project also lists its own agents, so the board knows it only by this.
pub(crate) trait Projects: std::fmt::Debug + Send + Sync + RefUnwindSafe {
    /// The planning files of the project at `root`.
    fn planning(&self, root: &Path) -> Planning;
    /// Returns the planning files too, with the progress in the worktrees where these agents work on their phases.
    fn planning_with_worktrees(&self, root: &Path, agents: &[(&Place, Option<&PhaseId>)]) -> Planning;
    /// Removes what release 0.1 noted of a session in its project.
    fn hand_over(&self, root: &Path, session: &str) -> Result<(), Error>;
}
