//! A project's files, seen from any of its folders and git worktrees.

mod agents;
mod board;
mod chat;
mod follow;
mod heartbeats;
mod lock;
mod oversized;
mod planning;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub use board::{Cleared, Pruned};
pub use chat::{Appended, ChatLog};
pub use follow::EventFollower;
use mow_core::fleet::Place;
pub use planning::ProjectFiles;

use crate::{
    Machine, file,
    git::{self, CLAUDE_WORKTREES, Repository, linked},
};

const PLANNING: &str = ".planning";

/// A project: the folder that has, or will have, `.planning/`. From a linked worktree it is the main checkout's.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let shop = folder.path().canonicalize()?;
/// std::fs::create_dir_all(shop.join(".planning/phases"))?;
///
/// // It is found from any folder inside it.
/// let project = mow_store::Project::find(&shop.join(".planning/phases"));
/// assert!(project.exists());
/// assert_eq!(project.root(), shop);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    planning: PathBuf,
    repository: Option<Repository>,
    /// Where its agents are kept, if not in this user's usual place.
    machine: Option<Machine>,
}

impl Project {
    /// Finds the nearest `.planning/` at or above `folder`, no higher than the repository's root.
    /// Where there is none, the first write makes one at that root, or else in `folder`.
    pub fn find(folder: &Path) -> Self {
        let start = fs::canonicalize(folder).ok().filter(|_| cfg!(unix)).or_else(|| std::path::absolute(folder).ok());
        let start = start.unwrap_or_else(|| folder.to_owned());
        let repository = Repository::around(&start);
        let top = repository.as_ref().map(|repository| &repository.checkout);
        let in_main = |folder: &Path| match &repository {
            Some(Repository { checkout, main, .. }) => {
                main.iter().chain(folder.strip_prefix(checkout).into_iter().flatten()).collect()
            }
            None => folder.to_owned(),
        };
        // Mowism leaves a stale `.planning/.planning/` behind, so `.planning/` itself is never a project.
        let candidates = start.ancestors().take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
        let found = candidates
            .filter(|folder| !folder.ends_with(PLANNING))
            .find(|folder| folder.join(PLANNING).is_dir() || in_main(folder).join(PLANNING).is_dir());
        let root = in_main(found.or(top.map(PathBuf::as_path)).unwrap_or(&start));
        Self { planning: root.join(PLANNING), root, repository, machine: None }
    }

    /// Takes its agents from `machine`, in place of [`Machine::from_env`].
    #[must_use]
    pub fn with_machine(self, machine: Machine) -> Self {
        Self { machine: Some(machine), ..self }
    }

    /// Returns the place of an agent that starts where the search did.
    pub(crate) fn place(&self) -> Place {
        let Some(repository) = &self.repository else { return Place::new(&git::name(&self.root), &self.root) };
        Place::new(&git::name(repository.home()), &repository.checkout)
            .with_worktree(repository.worktree_name())
            .with_root(&self.root)
            .with_head(Some(&repository.head()))
    }

    /// Returns the folder that holds `.planning/`.
    #[doc(hidden)]
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the `.planning/` folder.
    #[doc(hidden)]
    pub fn planning(&self) -> &Path {
        &self.planning
    }

    /// Returns whether `.planning/` exists yet.
    #[doc(hidden)]
    pub fn exists(&self) -> bool {
        self.planning.is_dir()
    }

    /// Returns the root of the repository's main checkout.
    #[doc(hidden)]
    pub fn main_checkout(&self) -> Option<&Path> {
        self.repository.as_ref().map(|repository| &*repository.main)
    }

    /// Returns the git folder that all the repository's worktrees share.
    #[doc(hidden)]
    pub fn git_folder(&self) -> Option<&Path> {
        self.repository.as_ref().map(|repository| &*repository.common).filter(|folder| folder.is_dir())
    }

    /// Returns each linked worktree's name, and its own `.planning/`.
    pub(crate) fn worktrees(&self) -> Vec<(String, PathBuf)> {
        let children =
            |folder: PathBuf| file::list(&folder).unwrap_or_default().into_iter().map(move |name| folder.join(name));
        let main = self.main_checkout().unwrap_or(&self.root);
        let registered = self.git_folder().into_iter().flat_map(|git| children(git.join("worktrees")));
        let mut checkouts: Vec<_> = registered
            .filter_map(|entry| Some(linked(&entry.join("gitdir"), "")?.parent()?.to_owned()))
            .chain(children(main.join(CLAUDE_WORKTREES)))
            .collect();
        checkouts.sort_unstable();
        checkouts.dedup();
        let inside = self.planning.strip_prefix(main).unwrap_or(Path::new(PLANNING));
        checkouts
            .iter()
            .filter_map(|checkout| Some((checkout.file_name()?.to_str()?.to_owned(), checkout.join(inside))))
            .collect()
    }
}
