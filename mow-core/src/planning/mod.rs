//! A project's `.planning/` folder, as people and models really write it.

mod folder;
pub(crate) mod markdown;
mod roadmap;
mod state;

use std::collections::{BTreeMap, BTreeSet};

pub use folder::{PhaseFolder, Plan};
pub use roadmap::Milestone;
pub(crate) use state::{StateRow, Status};

use crate::{PhaseId, Problem};
use roadmap::{Entry, Roadmap};

/// What the planning files say. Give it the text of each file that exists.
///
/// ```
/// use mow_core::planning::Planning;
///
/// let mut planning = Planning::new();
/// planning.read_roadmap("## v1.1 Checkout (In Progress)\n- [x] Phase 7: Cart\n- [ ] Phase 8: Pay\n");
/// assert_eq!(planning.milestone().current_phase(), Some(&8.into()));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Planning {
    pub(crate) table: BTreeMap<PhaseId, StateRow>,
    pub(crate) folders: BTreeMap<PhaseId, PhaseFolder>,
    /// Phases whose worktree is ahead of the main checkout.
    pub(crate) live: BTreeSet<PhaseId>,
    archived: BTreeSet<PhaseId>,
    roadmap: Roadmap,
    named_milestone: Option<String>,
    current_milestone: Option<usize>,
}

impl Planning {
    /// A project with no planning files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads `STATE.md`, and returns what could not be read.
    pub fn read_state(&mut self, text: &str) -> Vec<Problem> {
        let mut problems = markdown::garbled(text);
        let rows = state::rows(text, &mut problems).into_iter().filter(|row| !row.phase.is_backlog());
        self.table = rows.map(|row| (row.phase.clone(), row)).collect();
        self.named_milestone = state::milestone(text);
        self.find_milestone();
        problems
    }

    /// Reads `ROADMAP.md`, and returns what could not be read.
    pub fn read_roadmap(&mut self, text: &str) -> Vec<Problem> {
        self.roadmap = Roadmap::parse(text);
        self.find_milestone();
        markdown::garbled(text)
    }

    fn find_milestone(&mut self) {
        self.current_milestone = self.roadmap.current(self.named_milestone.as_deref());
    }

    /// Adds a folder of `phases/`. Of two for one phase, the one with more plans counts.
    pub fn add_folder(&mut self, folder: PhaseFolder) {
        let size = |folder: &PhaseFolder| (folder.plans.len(), folder.has_work);
        if !folder.phase.is_backlog() && self.folders.get(&folder.phase).is_none_or(|known| size(known) < size(&folder))
        {
            self.folders.insert(folder.phase.clone(), folder);
        }
    }

    /// Adds a worker's own copy of its phase's folder, after the main checkout's.
    /// It counts unless the main checkout has completed more, as after a merge.
    pub fn add_worktree_folder(&mut self, folder: PhaseFolder) {
        let known = self.folders.get(&folder.phase);
        if folder.phase.is_backlog() || !folder.has_work || known.is_some_and(|known| known.done() > folder.done()) {
            return;
        }
        if known.is_none_or(|known| (&known.plans, known.stage) != (&folder.plans, folder.stage)) {
            self.live.insert(folder.phase.clone());
        }
        self.folders.insert(folder.phase.clone(), folder);
    }

    /// Notes a phase whose folder has moved to `milestones/`.
    pub fn add_archived(&mut self, phase: PhaseId) {
        self.archived.insert(phase);
    }

    /// How far the milestone in progress has come.
    pub fn milestone(&self) -> Milestone {
        self.roadmap.milestone(self.current_milestone, |phase| {
            self.archived.contains(phase) && !self.folders.contains_key(phase)
        })
    }

    pub(crate) fn roadmap_entry(&self, phase: &PhaseId) -> Option<&Entry> {
        self.roadmap.entry(self.current_milestone, phase)
    }
}
