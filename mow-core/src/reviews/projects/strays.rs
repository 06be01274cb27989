//! Records that stand apart, and the projects that they could belong to.

use super::{Memory, Project, namesakes::Standing};
use crate::reviews::last_part;

fn parent(path: &str) -> &str {
    path.strip_suffix(last_part(path)).unwrap_or(path)
}

/// A worktree is often named after its project, as `shop-fix` is, or lies beside it.
fn could_own(project: &Project<'_>, stray: &Project<'_>, memory: &Memory) -> bool {
    let (name, strays_name) = (project.name.to_lowercase(), stray.name.to_lowercase());
    let is_named_after_it = strays_name.strip_prefix(&name).is_some_and(|rest| rest.starts_with(['-', '_', '.']));
    let was_beside_it = project.standing <= Standing::WasSeen
        && project.shares_owner(stray)
        && stray
            .path
            .zip(project.path)
            .is_some_and(|(own, other)| parent(own) == parent(other) && !memory.is_plain(own));
    is_named_after_it || was_beside_it
}

/// Tells each project of the folders that are in no known repository and could be its own. `is_settled` says which the person has placed.
pub(super) fn note<'a>(projects: &mut [Project<'a>], memory: &Memory, is_settled: impl Fn(&Project<'a>) -> bool) {
    let is_a_stray = |project: &Project<'a>| {
        project.has_records() && project.files.iter().all(|file| file.repository().is_none()) && !is_settled(project)
    };
    let strays: Vec<_> = (0..projects.len()).filter(|index| is_a_stray(&projects[*index])).collect();
    for index in 0..projects.len() {
        let owned =
            strays.iter().filter(|stray| **stray != index && could_own(&projects[index], &projects[**stray], memory));
        let mut folders: Vec<_> = owned.flat_map(|stray| projects[*stray].own_folders()).collect();
        folders.sort();
        projects[index].apart_folders = folders;
    }
}
