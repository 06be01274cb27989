//! The first half of the rule: what the records note and mow remembers sorts them by origin, with no use of a name alone.

use std::collections::HashMap;

use indexmap::IndexMap;
use jiff::Timestamp;

use super::{
    file::RecordsFile,
    memory::{Memory, upwards},
    repository::Repository,
    settings::ProjectSettings,
};
use crate::reviews::{hyphenated, last_part, project_folder, repository_name};

/// What is known to be one project.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    Remote(&'a str),
    /// A repository with no remote that mow has seen, by its mark, or by its path where it has none.
    Seen(Result<u64, &'a str>),
    /// A repository with no remote that only records tell of.
    Noted {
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

#[derive(Debug, Default)]
pub(super) struct Origin<'a> {
    pub(super) files: Vec<RecordsFile<'a>>,
    /// Its repository's path, or its folder's.
    pub(super) path: Option<&'a str>,
    /// Those of its files that may belong elsewhere.
    pub(super) guessed: Vec<RecordsFile<'a>>,
}

/// Where some records go.
#[derive(Clone)]
struct Place<'a> {
    identity: Identity<'a>,
    path: Option<&'a str>,
    is_a_guess: bool,
}

/// Finds each file's place. It must be given the files that note a repository first, and a folder before those below it.
struct Placer<'a, 's> {
    memory: &'a Memory,
    settings: &'s ProjectSettings,
    /// Each repository as it was last seen, by its mark.
    latest: HashMap<u64, &'a Repository>,
    /// The remote of each fork, by its `origin`.
    forks: HashMap<&'a str, &'a str>,
    /// The places so far, by their owner and a folder.
    by_folder: HashMap<(&'a str, &'a str), Place<'a>>,
    /// The same, by the folder as the name of a records' folder spells it.
    by_spelling: HashMap<(&'a str, String), Place<'a>>,
}

/// Returns whether a path is a home folder or above one. Records from there hold no projects together.
fn is_a_home(path: &str) -> bool {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !part.is_empty() && !part.ends_with(':')).collect();
    matches!(parts[..], [] | ["root" | "home" | "Users" | "tmp"] | ["home" | "Users", _])
}

impl<'a, 's> Placer<'a, 's> {
    fn new(memory: &'a Memory, settings: &'s ProjectSettings) -> Self {
        Self {
            memory,
            settings,
            latest: memory.repositories().filter_map(|it| Some((it.mark?, it))).collect(),
            forks: memory.repositories().filter_map(|it| Some((it.origin.as_deref()?, it.remote()?))).collect(),
            by_folder: HashMap::new(),
            by_spelling: HashMap::new(),
        }
    }

    fn in_repository(&self, repository: &'a Repository, without_remote: Identity<'a>) -> Place<'a> {
        let remote = repository.remote().map(|remote| self.forks.get(remote).copied().unwrap_or(remote));
        Place {
            identity: remote.map_or(without_remote, Identity::Remote),
            path: Some(repository.path()),
            is_a_guess: false,
        }
    }

    /// Returns the place of the repository that the file's folder belonged to when its records were written.
    fn remembered(&self, file: &mut RecordsFile<'a>) -> Option<Place<'a>> {
        let time = file.tally.first_record.unwrap_or(Timestamp::MAX - std::time::Duration::from_secs(1));
        let (then, is_certain) = self.memory.repository_at(file.tally.folder(), time)?;
        let is_as_noted = |noted: &Repository| {
            noted.path() == then.path() && (is_certain || (noted.remote().is_none() && then.remote().is_none()))
        };
        let is_named_otherwise = |name: &str| !is_certain && !name.eq_ignore_ascii_case(repository_name(then.path()));
        if file.noted().map_or(file.telling_name().is_some_and(is_named_otherwise), |noted| !is_as_noted(noted)) {
            return None;
        }
        file.remembered = Some(then);
        let now = then.mark.and_then(|mark| self.latest.get(&mark).copied()).unwrap_or(then);
        Some(Place { is_a_guess: !is_certain, ..self.in_repository(now, Identity::Seen(now.mark.ok_or(now.path()))) })
    }

    /// Returns the place of the same owner's other records from this folder, or from the nearest above it.
    fn with_folder_above(&self, file: &RecordsFile<'a>) -> Option<Place<'a>> {
        let folder = file.tally.project_path();
        let mut folders = upwards(folder).filter(|path| *path == folder || !is_a_home(path));
        let (path, place) = folders.find_map(|path| Some((path, self.by_folder.get(&(file.owner(), path))?)))?;
        let is_its_own = path == folder && matches!(place.identity, Identity::Folder { .. });
        let is_named_otherwise =
            |name: &str| place.path.is_some_and(|path| !name.eq_ignore_ascii_case(repository_name(path)));
        if is_its_own || file.telling_name().is_some_and(is_named_otherwise) {
            return None;
        }
        // The folder may have been a repository of its own, or another may have had its path.
        Some(Place { is_a_guess: true, ..place.clone() })
    }

    /// Returns whether the person has said that the file's folder does not go to `place`, or where it goes instead of a guess.
    fn is_overruled(&self, file: &RecordsFile<'a>, place: &Place<'a>) -> bool {
        let folder = file.short_path();
        let is_its_home = place.path == Some(file.tally.folder());
        let is_name_parted = place.path.is_some_and(|path| self.settings.parts(repository_name(path)));
        let is_settled = self.settings.parts(&folder) || self.settings.joins(&folder) || is_name_parted;
        if place.is_a_guess { is_settled } else { !is_its_home && self.settings.parts(&folder) }
    }

    fn place_of(&mut self, file: &mut RecordsFile<'a>) -> Place<'a> {
        let (owner, (spelled, spelled_path)) = (file.owner(), file.spelled_path());
        let remembered = self.remembered(file).filter(|place| !self.is_overruled(file, place));
        let noted = || {
            let noted = file.noted()?;
            Some(self.in_repository(noted, Identity::Noted { owner, path: noted.path() }))
        };
        let below = || self.with_folder_above(file).filter(|place| !self.is_overruled(file, place));
        let spelled_alike =
            || self.by_spelling.get(&(owner, spelled.clone())).filter(|_| file.tally.cwd.is_empty()).cloned();
        let place = remembered.or_else(noted).or_else(below).or_else(spelled_alike).unwrap_or_else(|| {
            // `my_app` and `my-app` are spelled alike, and stay apart when their records show two paths.
            let path = spelled_path.or(Some(file.tally.project_path()).filter(|path| !path.is_empty()));
            let name = file.telling_name().filter(|name| path.is_some_and(|path| last_part(path) != *name));
            Place {
                identity: Identity::Folder { owner, spelled: spelled.clone(), path, name },
                path,
                is_a_guess: false,
            }
        });
        for folder in [Some(file.tally.project_path()), place.path].into_iter().flatten() {
            self.by_folder.entry((owner, folder)).or_insert_with(|| place.clone());
        }
        for spelling in [Some(spelled), place.path.map(hyphenated)].into_iter().flatten() {
            self.by_spelling.entry((owner, spelling)).or_insert_with(|| Place { is_a_guess: false, ..place.clone() });
        }
        place
    }
}

pub(super) fn origins<'a>(
    mut files: Vec<RecordsFile<'a>>,
    memory: &'a Memory,
    settings: &ProjectSettings,
) -> IndexMap<Identity<'a>, Origin<'a>> {
    // A file that names no folder goes by the others, and a worktree's comes after its checkout's.
    files.sort_by_key(|file| {
        let is_a_worktrees = project_folder(file.folder).len() < file.folder.len();
        let order = (file.tally.project_path().len(), is_a_worktrees, file.owner(), file.folder, file.part);
        (file.tally.cwd.is_empty(), file.noted().is_none(), order)
    });
    let mut placer = Placer::new(memory, settings);
    let mut origins = IndexMap::<_, Origin<'_>>::new();
    for mut file in files {
        let Place { identity, path, is_a_guess } = placer.place_of(&mut file);
        let origin = origins.entry(identity).or_default();
        // A repository that has moved is called by the path at which it was last seen.
        if origin.path.is_none() || file.remembered.is_some() {
            origin.path = path;
        }
        origin.files.push(file);
        origin.guessed.extend(is_a_guess.then_some(file));
    }
    origins
}
