//! The first half of the rule: what the records note and the disk shows sorts them by origin, with no use of a name alone.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{file::RecordsFile, repository::Repository};
use crate::reviews::{hyphenated, last_part, project_folder, repository_name};

/// What is known to be one project.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    Remote(&'a str),
    /// A repository with no remote, which is on the disk at this path.
    Present(&'a str),
    /// A repository with no remote that records note, and that is not at that path now.
    Gone {
        owner: &'a str,
        path: &'a str,
    },
    /// A folder in no known repository, as the name of its records' folder spells it.
    Folder {
        owner: &'a str,
        spelled: String,
        path: Option<&'a str>,
        name: Option<&'a str>,
    },
}

impl<'a> Identity<'a> {
    fn on_disk(repository: &'a Repository) -> Self {
        repository.remote().map_or(Self::Present(repository.path()), Self::Remote)
    }

    /// What a record notes outweighs what stands at its path today.
    fn noted(repository: &'a Repository, file: &RecordsFile<'a>) -> Self {
        match repository.remote() {
            None if file.on_disk != Some(repository) => Self::Gone { owner: file.owner(), path: repository.path() },
            _ => Self::on_disk(repository),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Origin<'a> {
    pub(super) files: Vec<RecordsFile<'a>>,
    /// Its repository's path, or its folder's.
    pub(super) path: Option<&'a str>,
    /// Those of its files that may belong elsewhere.
    pub(super) guessed: Vec<RecordsFile<'a>>,
}

/// A repository that is known to have held a folder.
#[derive(Clone)]
struct Holder<'a> {
    identity: Identity<'a>,
    path: &'a str,
    /// The name that its own records give it.
    given_name: Option<&'a str>,
}

impl Holder<'_> {
    fn is_called(&self, name: &str) -> bool {
        [Some(repository_name(self.path)), self.given_name]
            .into_iter()
            .flatten()
            .any(|it| it.eq_ignore_ascii_case(name))
    }
}

/// The holders of each owner's folders.
#[derive(Default)]
struct Holders<'a>(HashMap<(&'a str, &'a str), Vec<Holder<'a>>>);

impl<'a> Holders<'a> {
    fn of(files: &[RecordsFile<'a>]) -> Self {
        let mut holders = Self::default();
        for file in files {
            let folder = file.noted().map_or(file.tally.project_path(), Repository::path);
            if let Some(found) = file.on_disk {
                let holder = Holder { identity: Identity::on_disk(found), path: found.path(), given_name: None };
                holders.add(file.owner(), [folder, found.path()], &holder);
            }
        }
        for (file, noted) in files.iter().filter_map(|file| Some((file, file.noted()?))) {
            let given_name = file.tally.project_names.first().map(|given| &*given.name);
            let holder = Holder { identity: Identity::noted(noted, file), path: noted.path(), given_name };
            holders.add(file.owner(), [file.tally.project_path(), noted.path()], &holder);
        }
        holders
    }

    fn add(&mut self, owner: &'a str, folders: [&'a str; 2], holder: &Holder<'a>) {
        for folder in folders.into_iter().filter(|folder| !folder.is_empty()) {
            self.0.entry((owner, folder)).or_default().push(holder.clone());
        }
    }

    /// The repository of records that note none, and whether that is a guess.
    fn holder_of(&self, file: &RecordsFile<'a>) -> Option<(&Holder<'a>, bool)> {
        let (folder, name) = (file.tally.project_path(), file.telling_name());
        let above = folder.rmatch_indices(['/', '\\']).map(|(end, _)| &folder[..end]);
        let fitting = |place: &'a str| {
            let all = self.0.get(&(file.owner(), place))?.iter();
            let fitting: Vec<_> = all.filter(|holder| name.is_none_or(|name| holder.is_called(name))).collect();
            Some((place, *fitting.first()?, fitting))
        };
        let (place, first, all) = std::iter::once(folder).chain(above).find_map(fitting)?;
        let is_contested = all.iter().any(|other| other.identity != first.identity);
        // A folder that is gone may have been a repository of its own, inside the other.
        Some((first, is_contested || (place != folder && name.is_none())))
    }
}

pub(super) fn origins<'a>(mut files: Vec<RecordsFile<'a>>) -> IndexMap<Identity<'a>, Origin<'a>> {
    // A file that names no folder goes by the others, and a worktree's comes after its checkout's.
    files.sort_by_key(|file| {
        let is_a_worktrees = project_folder(file.folder).len() < file.folder.len();
        (file.tally.cwd.is_empty(), is_a_worktrees, file.owner(), file.folder, file.part)
    });
    let holders = Holders::of(&files);
    let (mut origins, mut by_spelling) = (IndexMap::<_, Origin<'_>>::new(), HashMap::new());
    for file in files {
        let (spelled, spelled_path) = file.spelled_path();
        let (identity, path, is_a_guess) = if let Some(noted) = file.noted() {
            (Identity::noted(noted, &file), Some(noted.path()), false)
        } else if let Some((holder, is_a_guess)) = holders.holder_of(&file) {
            (holder.identity.clone(), Some(holder.path), is_a_guess)
        } else if let Some(known) = by_spelling.get(&(file.owner(), spelled.clone())).filter(|_| spelled_path.is_none())
        {
            (Identity::clone(known), None, false)
        } else {
            // `my_app` and `my-app` are spelled alike, and stay apart when their records show two paths.
            let name = file.telling_name().filter(|name| spelled_path.is_some_and(|path| last_part(path) != *name));
            let folder = Identity::Folder { owner: file.owner(), spelled: spelled.clone(), path: spelled_path, name };
            (folder, spelled_path, false)
        };
        for spelling in [Some(spelled), path.map(hyphenated)].into_iter().flatten() {
            by_spelling.entry((file.owner(), spelling)).or_insert_with(|| identity.clone());
        }
        let origin = origins.entry(identity).or_default();
        // A repository that has moved is called by its present path.
        if origin.path.is_none() || file.on_disk.is_some_and(|found| Some(found.path()) == path) {
            origin.path = path;
        }
        origin.files.push(file);
        origin.guessed.extend(is_a_guess.then_some(file));
    }
    origins
}
