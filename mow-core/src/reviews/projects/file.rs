//! One file of records, and where in its project that is from.

use super::repository::Repository;
use crate::reviews::{Tally, hyphenated, last_part, project_folder};

/// One file of records, and what is known of where it is from.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct RecordsFile<'a> {
    pub(super) folder: &'a str,
    pub(in crate::reviews) tally: &'a Tally,
    root: &'a str,
    pub(in crate::reviews) member: Option<&'a str>,
    /// The repository that its folder belonged to when its records were written.
    pub(super) remembered: Option<&'a Repository>,
    number: usize,
    /// Which origin of the file's records this stands for.
    pub(super) part: usize,
}

impl<'a> RecordsFile<'a> {
    /// Returns the file in the folder of this name under a projects root.
    pub fn new(folder: &'a str, tally: &'a Tally) -> Self {
        Self { folder, tally, root: "", member: None, remembered: None, number: 0, part: 0 }
    }

    /// Names its root, where there are several, and the team's member whose that is.
    #[must_use]
    pub fn with_root(self, root: &'a str, member: Option<&'a str>) -> Self {
        Self { root, member, ..self }
    }

    /// One file for each origin of its records.
    pub(in crate::reviews) fn parts(self) -> impl Iterator<Item = Self> {
        let tallies = std::iter::once(self.tally).chain(&self.tally.others);
        tallies.enumerate().map(move |(part, tally)| Self { tally, part, ..self })
    }

    /// Returns the member or the root whose file it is.
    pub(super) fn owner(&self) -> &'a str {
        self.member.unwrap_or(self.root)
    }

    /// Returns the repository that its records note.
    pub(super) fn noted(&self) -> Option<&'a Repository> {
        self.tally.repository.as_ref()
    }

    pub(super) fn repository(&self) -> Option<&'a Repository> {
        self.noted().or(self.remembered)
    }

    /// Returns the name that its records give their project, unless that is only the name of their folder.
    pub(super) fn telling_name(&self) -> Option<&'a str> {
        self.tally.project_names.first().filter(|given| !given.is_folders).map(|given| &*given.name)
    }

    /// Returns the last two parts of its folder's path, after its member's name. A reply holds no more of a path.
    pub(in crate::reviews) fn short_path(&self) -> String {
        self.shortened(self.tally.folder())
    }

    pub(super) fn shortened(&self, path: &str) -> String {
        let mut parts: Vec<_> = path.rsplit(['/', '\\']).filter(|part| !part.is_empty()).take(2).collect();
        parts.reverse();
        let short = if parts.is_empty() { "(no folder)".to_owned() } else { parts.join("/") };
        self.member.map_or(short.clone(), |member| format!("{member}: {short}"))
    }

    /// Returns whether the two stand for parts of one file.
    pub(in crate::reviews) fn is_in_file_of(&self, other: &Self) -> bool {
        (self.root, self.folder) == (other.root, other.folder)
    }

    /// Gives it a number of the caller's own, by which to know it again.
    #[must_use]
    pub fn with_number(self, number: usize) -> Self {
        Self { number, ..self }
    }

    /// That number.
    pub(crate) fn number(&self) -> usize {
        self.number
    }

    /// Returns the path of its project as a folder's name spells it, and the path itself if the records show it.
    pub(super) fn spelled_path(&self) -> (String, Option<&'a str>) {
        let key = hyphenated(project_folder(self.folder));
        let path = self.tally.project_path().get(..key.len()).filter(|path| hyphenated(path) == key);
        (key, path)
    }

    /// Returns the path from its checkout's top to the folder that it is from, unless that is the top.
    pub(in crate::reviews) fn subfolder(&self) -> Option<String> {
        let (cwd, top) = (&*self.tally.cwd, self.repository()?.path());
        let inner = match cwd.split_once("worktrees/") {
            Some((_, worktree)) => worktree.split_once('/')?.1,
            None => cwd.strip_prefix(top)?.strip_prefix(['/', '\\'])?,
        };
        Some(inner.to_owned())
    }

    /// Returns which of its project's worktrees it is from, unless that is the main one.
    pub(in crate::reviews) fn worktree(&self) -> Option<String> {
        let (own, cwd) = (project_folder(self.folder), &*self.tally.cwd);
        if let Some((_, name)) = self.folder[own.len()..].split_once("worktrees-") {
            let named = cwd.split_once("worktrees/").and_then(|(_, rest)| rest.split('/').next());
            return Some(named.unwrap_or(name).to_owned());
        }
        if self.subfolder().is_some() {
            return None;
        }
        if cwd.is_empty() && !self.tally.has_records {
            let parts: Vec<_> = own.rsplitn(3, '-').collect();
            return (parts.len() == 3).then(|| format!("…{}-{}", parts[1], parts[0]));
        }
        self.repository()
            .filter(|repository| hyphenated(repository.path()) != hyphenated(own))
            .map(|repository| beside(repository.path(), cwd))
    }
}

/// `folder` from where its path parts from that of `repository`. One that is elsewhere gives only its name, since a reply holds no path.
fn beside(repository: &str, folder: &str) -> String {
    let parent = repository.rsplit_once(['/', '\\']).map_or("", |(parent, _)| parent);
    let rest =
        folder.strip_prefix(parent).filter(|_| !parent.is_empty()).and_then(|rest| rest.strip_prefix(['/', '\\']));
    rest.unwrap_or_else(|| last_part(folder)).to_owned()
}
