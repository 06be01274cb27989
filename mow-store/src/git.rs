//! The repository, worktree and branch of a folder, from git's own files.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use mow_core::Timestamp;

use crate::file;

/// Where Claude Code puts its worktrees.
pub(crate) const CLAUDE_WORKTREES: &str = ".claude/worktrees";

#[derive(Clone, Debug)]
pub(crate) struct Repository {
    /// The checkout that the search started in.
    pub(crate) checkout: PathBuf,
    /// The main checkout. A bare repository has none, so each of its worktrees is its own.
    pub(crate) main: PathBuf,
    /// The git folder that all the worktrees share.
    pub(crate) common: PathBuf,
    /// The checkout's own git folder.
    own: PathBuf,
}

impl Repository {
    /// Returns the nearest checkout at or above `folder`.
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    fn at(checkout: &Path) -> Option<Self> {
        let found = Self::by_git(checkout);
        // Claude Code's worktrees are known by their place too, as when the repository has moved and git's links are broken.
        let place = checkout.parent().filter(|parent| parent.ends_with(CLAUDE_WORKTREES));
        match place.and_then(|parent| parent.ancestors().nth(2)) {
            Some(main) if found.as_ref().is_none_or(|found| found.main == checkout) => Some(Self {
                checkout: checkout.to_owned(),
                main: main.to_owned(),
                common: main.join(".git"),
                own: found.map_or_else(|| checkout.join(".git"), |found| found.own),
            }),
            _ => found,
        }
    }

    fn by_git(checkout: &Path) -> Option<Self> {
        let dot_git = checkout.join(".git");
        let is_folder = fs::metadata(&dot_git).ok()?.is_dir();
        let own = (!is_folder).then(|| linked(&dot_git, "gitdir:")).flatten().unwrap_or(dot_git);
        // A submodule's git folder has no `commondir`.
        let common = (!is_folder).then(|| linked(&own.join("commondir"), "")).flatten().unwrap_or_else(|| own.clone());
        let main = common.parent().filter(|_| common != own && common.ends_with(".git")).unwrap_or(checkout).to_owned();
        Some(Self { checkout: checkout.to_owned(), main, common, own })
    }

    /// Returns whether the checkout is a worktree of a repository that has no main checkout.
    pub(crate) fn is_bare(&self) -> bool {
        self.main == self.checkout && self.own != self.common
    }

    /// Returns the folder that stands for the repository in all its worktrees: `/src/shop` for `/src/shop/.bare` too.
    pub(crate) fn home(&self) -> &Path {
        let is_hidden = self.common.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        match self.common.parent() {
            _ if !self.is_bare() => &self.main,
            Some(parent) if is_hidden => parent,
            _ => &self.common,
        }
    }

    /// Returns the name of the checkout, if it is a linked worktree.
    pub(crate) fn worktree_name(&self) -> Option<&str> {
        (self.checkout != self.main || self.is_bare()).then(|| self.checkout.file_name()?.to_str())?
    }

    /// Returns the URL of `origin` or else of the first remote, and that of `upstream`.
    pub(crate) fn remotes(&self) -> (Option<String>, Option<String>) {
        let (config, _) = file::read_start(&self.common.join("config"), 256 * 1024).ok().flatten().unwrap_or_default();
        let url_of = |name: &str| {
            let (_, section) = config.split_once(&format!("[remote \"{name}"))?;
            let mut settings = section.lines().skip(1).map(str::trim).take_while(|line| !line.starts_with('['));
            settings.find_map(|line| Some(line.strip_prefix("url")?.trim_start().strip_prefix('=')?.trim().to_owned()))
        };
        let upstream = url_of("upstream\"]");
        (url_of("origin\"]").or_else(|| url_of("").filter(|_| upstream.is_none())), upstream)
    }

    /// Returns when the checkout was made, where the file system tells.
    pub(crate) fn made(&self) -> Option<Timestamp> {
        fs::metadata(&self.own).ok()?.created().ok()?.try_into().ok()
    }

    /// Returns a number that no other repository on this machine has, and that stays when it moves.
    pub(crate) fn mark(&self) -> Option<u64> {
        let metadata = fs::metadata(&self.common).ok()?;
        let made = Timestamp::try_from(metadata.created().ok()?).ok()?.as_nanosecond() as u64;
        Some(made ^ crate::growing::Stamp::of(&metadata).identity.rotate_right(24))
    }

    pub(crate) fn head(&self) -> PathBuf {
        self.own.join("HEAD")
    }
}

/// Returns a repository's or folder's name for a person.
pub(crate) fn name(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
    name.strip_suffix(".git").filter(|name| !name.is_empty()).unwrap_or(&name).to_owned()
}

/// Returns the branch that a `HEAD` file names; none when it is detached.
pub(crate) fn branch(head: &Path) -> Option<String> {
    let (text, _) = file::read_start(head, 1024).ok()??;
    // A repository with a reftable keeps only this placeholder there.
    text.trim().strip_prefix("ref: refs/heads/").filter(|name| *name != ".invalid").map(str::to_owned)
}

/// Returns when the checkout with this `HEAD` file last came to another commit.
pub(crate) fn last_commit(head: &Path) -> Option<Timestamp> {
    let log = head.with_file_name("logs").join("HEAD");
    let Some(text) = file::read_end(&log, 8192) else { return file::modified(&head.with_file_name("COMMIT_EDITMSG")) };
    // A line has the old commit, the new one, who made the change and when, and after a tab why.
    let moves = |line: &str| line.split(' ').next() != line.split(' ').nth(1);
    let (from_the_end, line) = text.lines().rev().enumerate().find(|(_, line)| moves(line))?;
    let second = line.split('\t').next()?.rsplit(' ').nth(1)?.parse().ok()?;
    // The file's own time is finer than a second.
    if from_the_end == 0 { file::modified(&log) } else { Timestamp::from_second(second).ok() }
}

/// Returns the path that one of git's one-line files names, which may be relative to that file.
pub(crate) fn linked(file: &Path, prefix: &str) -> Option<PathBuf> {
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
