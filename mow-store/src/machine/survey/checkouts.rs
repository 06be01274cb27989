//! What an agent's checkout says of it: its branch, its phase, and that phase's progress.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use mow_core::{
    PhaseId,
    fleet::Place,
    intake::{Checkout, Observed},
    planning::Planning,
};

use crate::{git, machine::projects::Projects};

/// Reads each checkout's files once, however many agents work there.
pub(super) struct Checkouts {
    projects: &'static dyn Projects,
    branches: HashMap<PathBuf, Option<String>>,
    plannings: HashMap<PathBuf, Planning>,
}

impl Checkouts {
    pub(super) fn new(projects: &'static dyn Projects) -> Self {
        Self { projects, branches: HashMap::new(), plannings: HashMap::new() }
    }

    /// Gives a session its branch and its phase.
    pub(super) fn describe(&mut self, observed: &mut Observed) {
        if let Some(place) = observed.session().place() {
            let (branch, phase) = (self.branch(place), self.phase(observed.session().phase(), place));
            observed.checkout = Checkout { branch, phase, progress: None };
        }
    }

    fn branch(&mut self, place: &Place) -> Option<String> {
        let head = place.head()?;
        self.branches.entry(head.to_owned()).or_insert_with(|| git::branch(head)).clone()
    }

    fn planning(&mut self, root: &Path) -> &Planning {
        self.plannings.entry(root.to_owned()).or_insert_with(|| self.projects.planning(root))
    }

    /// The phase that an agent reported, else the one that its worktree is named after.
    /// The planning files are read only if they could matter.
    fn phase(&mut self, reported: Option<&PhaseId>, place: &Place) -> Option<PhaseId> {
        if let Some(reported) = reported {
            return reported.may_name_a_milestone().then(|| self.planning(place.root()).resolve(reported.clone()));
        }
        let worktree = place.worktree()?;
        let named = worktree.parse().ok().filter(PhaseId::is_numbered)?;
        let by_form = Planning::new().phase_of_worktree(worktree).filter(|_| !named.may_name_a_milestone());
        by_form.or_else(|| self.planning(place.root()).phase_of_worktree(worktree))
    }
}

/// Reads the planning files of each session that has a phase, for its progress.
pub(super) fn read_progress(projects: &dyn Projects, all: &mut [Observed]) {
    let mut by_project = HashMap::<PathBuf, Vec<_>>::new();
    for (place, phase) in all.iter().filter_map(Observed::place_and_phase) {
        by_project.entry(place.root().to_owned()).or_default().push((place, Some(phase)));
    }
    let mut plannings = HashMap::new();
    for (root, agents) in by_project {
        let planning = projects.planning_with_worktrees(&root, &agents);
        plannings.insert(root, planning);
    }
    for observed in all {
        let progress =
            observed.place_and_phase().and_then(|(place, phase)| plannings.get(place.root())?.progress_of(phase));
        observed.checkout.progress = progress;
    }
}
