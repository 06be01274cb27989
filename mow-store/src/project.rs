//! Where a project's files are, seen from any of its folders and git worktrees.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use crate::file;

const PLANNING: &str = ".planning";
const WORKTREES: &str = ".claude/worktrees";

/// A project: the folder that has, or will have, `.planning/`. From a linked worktree it is the main checkout's.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    planning: PathBuf,
    repository: Option<Repository>,
}

#[derive(Clone, Debug)]
struct Repository {
    /// The checkout that the search started in.
    checkout: PathBuf,
    main: PathBuf,
    /// The git folder that all the worktrees share.
    common: PathBuf,
}

impl Repository {
    fn at(checkout: &Path) -> Option<Self> {
        let found = Self::by_git(checkout);
        // Claude Code's worktrees are known by their place too, as when the repository has moved and git's links are broken.
        let place =
            checkout.parent().filter(|parent| parent.ends_with(WORKTREES)).and_then(|parent| parent.ancestors().nth(2));
        match place {
            Some(main) if found.as_ref().is_none_or(|found| found.main == checkout) => {
                Some(Self { checkout: checkout.to_owned(), main: main.to_owned(), common: main.join(".git") })
            }
            _ => found,
        }
    }

    fn by_git(checkout: &Path) -> Option<Self> {
        let dot_git = checkout.join(".git");
        let alone = |common| Self { checkout: checkout.to_owned(), main: checkout.to_owned(), common };
        if fs::metadata(&dot_git).ok()?.is_dir() {
            return Some(alone(dot_git));
        }
        let Some(own) = linked(&dot_git, "gitdir:") else { return Some(alone(dot_git)) };
        // A submodule's git folder has no `commondir`, and a bare repository no main checkout.
        let Some(common) = linked(&own.join("commondir"), "") else { return Some(alone(own)) };
        match common.parent().filter(|_| common.ends_with(".git")) {
            Some(main) => Some(Self { checkout: checkout.to_owned(), main: main.to_owned(), common }),
            None => Some(alone(common)),
        }
    }
}

/// The path that one of git's one-line files names, which may be relative to that file.
fn linked(file: &Path, prefix: &str) -> Option<PathBuf> {
    let (text, _) = file::read_start(file, 8192).ok()??;
    let mut path = file.parent()?.to_owned();
    for part in Path::new(text.strip_prefix(prefix)?.trim()).components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            other => path.push(other),
        }
    }
    Some(path)
}

impl Project {
    /// Finds the nearest `.planning/` at or above `folder`, no higher than the repository's root.
    /// Where there is none, the first write makes one at that root, or else in `folder`.
    pub fn find(folder: &Path) -> Self {
        let start = fs::canonicalize(folder).ok().filter(|_| cfg!(unix)).or_else(|| std::path::absolute(folder).ok());
        let start = start.unwrap_or_else(|| folder.to_owned());
        let repository = start.ancestors().find_map(Repository::at);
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
        Self { planning: root.join(PLANNING), root, repository }
    }

    /// The folder that holds `.planning/`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The `.planning/` folder.
    pub fn planning(&self) -> &Path {
        &self.planning
    }

    /// Whether `.planning/` exists yet.
    pub fn exists(&self) -> bool {
        self.planning.is_dir()
    }

    /// The root of the repository's main checkout.
    pub fn main_checkout(&self) -> Option<&Path> {
        self.repository.as_ref().map(|repository| &*repository.main)
    }

    /// The git folder that all the repository's worktrees share.
    pub fn git_folder(&self) -> Option<&Path> {
        self.repository.as_ref().map(|repository| &*repository.common).filter(|folder| folder.is_dir())
    }

    /// The name of the linked worktree that the search started in.
    pub fn worktree_name(&self) -> Option<&str> {
        let repository = self.repository.as_ref().filter(|repository| repository.checkout != repository.main)?;
        repository.checkout.file_name()?.to_str()
    }

    /// Each linked worktree's name, and its own `.planning/`.
    pub fn worktrees(&self) -> Vec<(String, PathBuf)> {
        let children =
            |folder: PathBuf| file::list(&folder).unwrap_or_default().into_iter().map(move |name| folder.join(name));
        let main = self.main_checkout().unwrap_or(&self.root);
        let registered = self.git_folder().into_iter().flat_map(|git| children(git.join("worktrees")));
        let mut checkouts: Vec<_> = registered
            .filter_map(|entry| Some(linked(&entry.join("gitdir"), "")?.parent()?.to_owned()))
            .chain(children(main.join(WORKTREES)))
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
