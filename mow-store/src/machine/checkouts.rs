//! What an agent's checkout says of it: its branch, its phase, and that phase's progress.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use mow_core::{PhaseId, fleet::Place, planning::Planning};

use crate::{Project, git};

/// Reads each checkout's files once, however many agents work there.
#[derive(Clone, Debug, Default)]
pub(super) struct Checkouts {
    branches: HashMap<PathBuf, Option<String>>,
    plannings: HashMap<PathBuf, Planning>,
}

impl Checkouts {
    pub(super) fn branch(&mut self, place: &Place) -> Option<String> {
        let head = place.head()?;
        self.branches.entry(head.to_owned()).or_insert_with(|| git::branch(head)).clone()
    }

    fn planning(&mut self, root: &Path) -> &Planning {
        self.plannings.entry(root.to_owned()).or_insert_with(|| Project::find(root).read_planning(&mut Vec::new()))
    }

    /// The phase that an agent reported, else the one that its worktree is named after.
    /// The planning files are read only if they could matter.
    pub(super) fn phase(&mut self, reported: Option<&PhaseId>, place: &Place) -> Option<PhaseId> {
        if let Some(reported) = reported {
            return reported.may_name_a_milestone().then(|| self.planning(place.root()).resolve(reported.clone()));
        }
        let worktree = place.worktree()?;
        let named = worktree.parse().ok().filter(PhaseId::is_numbered)?;
        let by_form = Planning::new().phase_of_worktree(worktree).filter(|_| !named.may_name_a_milestone());
        by_form.or_else(|| self.planning(place.root()).phase_of_worktree(worktree))
    }
}

/// The complete plans and all plans of each agent's phase, in the order of `posts`.
pub(super) fn progress(posts: &[(&Place, &PhaseId)]) -> Vec<Option<(usize, usize)>> {
    let mut projects = HashMap::<&Path, Vec<_>>::new();
    for (place, phase) in posts {
        projects.entry(place.root()).or_default().push((*place, Some(*phase)));
    }
    let plannings: HashMap<_, _> =
        projects.into_iter().map(|(root, posts)| (root, Project::planning_for(root, &posts))).collect();
    posts.iter().map(|(place, phase)| plannings.get(place.root())?.progress_of(phase)).collect()
}
