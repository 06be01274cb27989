//! A project's `.planning/` folder, as people and models really write it.

mod document;
mod folder;
mod markdown;
mod roadmap;
mod roadmap_line;
mod state;
mod verification;

use std::collections::{BTreeMap, BTreeSet};

pub use folder::{PhaseFolder, Plan};
pub use roadmap::Milestone;
pub(crate) use state::{StateRow, Status};

pub(crate) use verification::Verification;

use crate::{PhaseId, Problem, text::strip_prefix_ci};
use roadmap::Roadmap;
use roadmap_line::Entry;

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
#[doc(hidden)]
pub struct Planning {
    pub(crate) table: BTreeMap<PhaseId, StateRow>,
    rows: Vec<StateRow>,
    pub(crate) folders: BTreeMap<PhaseId, PhaseFolder>,
    /// Phases whose worktree is ahead of the main checkout.
    pub(crate) live: BTreeSet<PhaseId>,
    archived: BTreeSet<PhaseId>,
    roadmap: Roadmap,
    named_milestone: Option<String>,
    current_milestone: Option<usize>,
    /// The names of the Markdown files at its top, and of the folders that stand for no phase or workstream in progress.
    files: Vec<String>,
    unnumbered_folders: Vec<String>,
    resting_workstreams: Vec<String>,
}

impl Planning {
    /// Returns a project with no planning files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads `STATE.md`, and returns what could not be read.
    pub fn read_state(&mut self, text: &str) -> Vec<Problem> {
        let mut problems = markdown::garbled(text);
        let rows = state::rows(text, &mut problems).into_iter().filter(|row| !row.phase.is_backlog());
        self.rows = rows.collect();
        self.named_milestone = state::milestone(text);
        self.join_files();
        problems
    }

    /// Reads `ROADMAP.md`, and returns what could not be read.
    pub fn read_roadmap(&mut self, text: &str) -> Vec<Problem> {
        self.roadmap = Roadmap::parse(text);
        self.join_files();
        markdown::garbled(text)
    }

    fn join_files(&mut self) {
        self.current_milestone = self.roadmap.current(self.named_milestone.as_deref());
        let resolved = self.rows.iter().map(|row| {
            let phase = row.with_milestone.as_ref().filter(|phase| self.roadmap.lists(phase)).unwrap_or(&row.phase);
            (phase.clone(), StateRow { phase: phase.clone(), ..row.clone() })
        });
        self.table = resolved.collect();
    }

    /// The id at the start of `text`, and the rest. Only the roadmap makes `02-01` one id.
    fn leading<'a>(&self, text: &'a str) -> Option<(PhaseId, &'a str)> {
        PhaseId::leading_with_milestone(text)
            .filter(|(phase, _)| self.roadmap.lists(phase))
            .or_else(|| PhaseId::leading(text))
    }

    /// `phase` as this project means it: `2-01` is milestone 2's phase 1 if the roadmap says so, and else phase 2.
    pub fn resolve(&self, phase: PhaseId) -> PhaseId {
        let found = PhaseId::leading_with_milestone(phase.as_str()).map(|(found, _)| found);
        found.filter(|found| self.roadmap.lists(found)).unwrap_or(phase)
    }

    /// Returns the phase that a folder's name stands for, by the roadmap that has been read.
    pub fn phase_of(&self, folder: &str) -> Option<PhaseId> {
        self.leading(folder).map(|(phase, _)| phase)
    }

    /// Works like [`PhaseFolder::scan`], but by the roadmap that has been read.
    pub fn scan(
        &self,
        folder: &str,
        files: &[String],
        read: impl FnMut(&str) -> Option<String>,
    ) -> Option<PhaseFolder> {
        let (phase, slug) = self.leading(folder)?;
        Some(PhaseFolder::scan_as(phase, slug, files, read))
    }

    /// Returns whether a folder of `milestones/`, such as `v2.0-phases`, holds the current milestone's phases and is no archive.
    pub fn is_live(&self, folder: &str) -> bool {
        folder
            .strip_suffix("-phases")
            .is_some_and(|version| self.roadmap.is_live(version, self.named_milestone.as_deref()))
    }

    /// Returns the phase that a worktree's name stands for: one of the form `phase-07`, or one that these files have.
    /// So `JIRA-12-login` is none, unless the project's own folders have the code `JIRA`.
    pub fn phase_of_worktree(&self, name: &str) -> Option<PhaseId> {
        let phase = self.resolve(name.parse().ok().filter(PhaseId::is_numbered)?);
        let spellings = [
            self.folders.get(&phase).map(|folder| &folder.phase),
            self.table.get(&phase).map(|row| &row.phase),
            self.roadmap_entry(&phase).map(|entry| &entry.phase),
        ];
        let is_known =
            spellings.into_iter().flatten().any(|known| phase.code().is_none() || phase.code() == known.code());
        (!phase.is_backlog() && (is_known || strip_prefix_ci(name, "phase").is_some())).then_some(phase)
    }

    /// Returns a phase's name: by `STATE.md`, else the roadmap, else its folder.
    pub fn name_of(&self, phase: &PhaseId) -> Option<&str> {
        let names = [
            self.table.get(phase).map(|row| &row.name),
            self.roadmap_entry(phase).map(|entry| &entry.name),
            self.folders.get(phase).map(|folder| &folder.name),
        ];
        names.into_iter().flatten().map(String::as_str).find(|name| !name.is_empty())
    }

    /// Returns a phase's complete plans and all its plans: by its folder, else `STATE.md`, else the roadmap's progress table.
    pub fn progress_of(&self, phase: &PhaseId) -> Option<(usize, usize)> {
        let found = self.progress_in_folder(phase).filter(|(_, total)| *total > 0);
        let written = || self.table.get(phase).and_then(|row| row.plans).or_else(|| self.roadmap_entry(phase)?.plans);
        found.or_else(written).map(|(done, total)| (done.min(total), total))
    }

    /// A phase's progress by its folder. One that holds only summaries has as many plans as the roadmap says.
    fn progress_in_folder(&self, phase: &PhaseId) -> Option<(usize, usize)> {
        Some(self.folders.get(phase)?.progress_towards(self.roadmap_entry(phase).and_then(Entry::open_plans)))
    }

    /// Returns what its verification says. The roadmap's tick, or the archive, is the person's approval.
    pub(crate) fn verification(&self, phase: &PhaseId) -> Option<Verification> {
        let written = self.folders.get(phase)?.verification?;
        let is_closed = self.roadmap_entry(phase).is_some_and(|entry| entry.complete || entry.archived);
        Some(if is_closed { Verification::Approved } else { written })
    }

    /// Adds a folder of `phases/`. Of two for one phase, the one with more plans counts.
    pub fn add_folder(&mut self, folder: PhaseFolder) {
        // `SHOP.02-05` is of a later milestone than `SHOP.01-05`.
        let milestone = |folder: &PhaseFolder| folder.phase.code()?.split_once('.')?.1.parse::<u32>().ok();
        let size = |folder: &PhaseFolder| (milestone(folder), folder.plans.len(), folder.has_work);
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
        if known.is_none_or(|known| {
            (&known.plans, known.stage, known.verification.is_some())
                != (&folder.plans, folder.stage, folder.verification.is_some())
        }) {
            self.live.insert(folder.phase.clone());
        }
        self.folders.insert(folder.phase.clone(), folder);
    }

    /// Notes a phase whose folder has moved to `milestones/`.
    pub fn add_archived(&mut self, phase: PhaseId) {
        self.archived.insert(phase);
    }

    /// Notes the names at the top of the planning folder, and those of the folders in `phases/`.
    pub fn note_names(&mut self, at_top: &[String], phase_folders: &[String]) {
        self.files = at_top.iter().filter(|name| name.to_ascii_lowercase().ends_with(".md")).cloned().collect();
        let is_unnumbered = |name: &&String| !name.starts_with('.') && self.phase_of(name).is_none();
        self.unnumbered_folders = phase_folders.iter().filter(is_unnumbered).cloned().collect();
    }

    pub(crate) fn note_resting_workstream(&mut self, name: String) {
        self.resting_workstreams.push(name);
    }

    /// Returns why these files give no row, if there are any files.
    pub(crate) fn why_no_rows(&self) -> Option<String> {
        let milestone = self.milestone();
        let has_roadmap = self.files.iter().any(|name| name.eq_ignore_ascii_case("ROADMAP.md"));
        Some(if !self.resting_workstreams.is_empty() {
            format!("no workstream has work in progress ({})", self.resting_workstreams.join(", "))
        } else if !self.table.is_empty() {
            "STATE.md lists only phases that have not started".to_owned()
        } else if let Some(name) = self.unnumbered_folders.first() {
            format!("phases/{name} has no phase number")
        } else if let Some(version) = milestone.shipped_as() {
            format!("{version} has shipped")
        } else if let Some(next) = milestone.current_phase() {
            format!("{} is next, and has no files in phases/ yet", next.label())
        } else if milestone.total_phases() > 0 || !self.archived.is_empty() {
            "all are complete or archived".to_owned()
        } else if !self.folders.is_empty() {
            "the folders in phases/ are empty".to_owned()
        } else if has_roadmap {
            "ROADMAP.md has no line such as `### Phase 1: Name`".to_owned()
        } else if !self.files.is_empty() {
            "there is no ROADMAP.md, and nothing in phases/".to_owned()
        } else {
            return None;
        })
    }

    /// Returns how far the milestone in progress has come.
    pub fn milestone(&self) -> Milestone {
        self.roadmap.milestone(self.current_milestone, |phase| self.is_archived(phase), &self.folders)
    }

    pub(crate) fn is_archived(&self, phase: &PhaseId) -> bool {
        self.archived.contains(phase) && !self.folders.contains_key(phase)
    }

    pub(crate) fn roadmap_entry(&self, phase: &PhaseId) -> Option<&Entry> {
        self.roadmap.entry(self.current_milestone, phase)
    }
}
