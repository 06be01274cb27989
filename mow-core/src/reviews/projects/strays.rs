//! Records that stand apart, and the projects that they could belong to.

use std::collections::{BTreeSet, HashMap};

use super::{Memory, Project, namesakes::Standing};
use crate::reviews::last_part;

fn parent(path: &str) -> &str {
    path.strip_suffix(last_part(path)).unwrap_or(path)
}

/// The places of the strays among the projects. A worktree is often named after its project, as `shop-fix` is, or lies beside it.
#[derive(Default)]
struct Strays<'a> {
    /// By each start of the stray's name that ends before `-`, `_` or `.`, in lower case.
    by_start_of_name: HashMap<String, Vec<usize>>,
    /// By the folder above the stray's own, unless that is known to be no worktree.
    by_parent: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Strays<'a> {
    fn add(&mut self, place: usize, stray: &Project<'a>, memory: &Memory) {
        let name = stray.name.to_lowercase();
        for (end, _) in name.match_indices(['-', '_', '.']) {
            self.by_start_of_name.entry(name[..end].to_owned()).or_default().push(place);
        }
        if let Some(path) = stray.path.filter(|path| !memory.is_plain(path)) {
            self.by_parent.entry(parent(path)).or_default().push(place);
        }
    }

    /// Returns the places of the strays that `project` could own.
    fn of(&self, project: &Project<'a>, projects: &[Project<'a>]) -> BTreeSet<usize> {
        let named_after_it = self.by_start_of_name.get(&project.name.to_lowercase()).into_iter().flatten();
        let checkout = project.path.filter(|_| project.standing <= Standing::WasSeen);
        let neighbours = checkout.and_then(|path| self.by_parent.get(parent(path))).into_iter().flatten();
        let beside_it = neighbours.filter(|place| project.shares_owner(&projects[**place]));
        named_after_it.chain(beside_it).copied().collect()
    }
}

/// Tells each project of the folders that are in no known repository and could be its own. `is_settled` says which the person has placed.
pub(super) fn note<'a>(projects: &mut [Project<'a>], memory: &Memory, is_settled: impl Fn(&Project<'a>) -> bool) {
    let mut strays = Strays::default();
    for (place, project) in projects.iter().enumerate() {
        let is_in_no_repository = project.files.iter().all(|file| file.repository().is_none());
        if project.has_records() && is_in_no_repository && !is_settled(project) {
            strays.add(place, project, memory);
        }
    }
    for place in 0..projects.len() {
        let mut owned = strays.of(&projects[place], projects);
        owned.remove(&place);
        let mut folders: Vec<_> = owned.into_iter().flat_map(|stray| projects[stray].own_folders()).collect();
        folders.sort();
        projects[place].apart_folders = folders;
    }
}
