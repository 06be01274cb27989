//! What a project is: which files of records belong together, and what they are called.

mod file;
mod memory;
mod namesakes;
mod origins;
mod repository;
mod settings;
mod strays;

use std::collections::{BTreeMap, BTreeSet, HashSet};

pub use file::RecordsFile;
use indexmap::IndexMap;
use jiff::Timestamp;
pub use memory::{Memory, PathHistory, upwards};
use namesakes::Standing;
use origins::{Identity, Origin};
pub use repository::Repository;
pub use settings::ProjectSettings;

use super::{last_part, repository_name};
use crate::text::stable_hash;

/// The files that make one project.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Project<'a> {
    id: String,
    /// The ids that its parts would have by themselves, so that a link to one of them still leads here.
    pub(super) other_ids: Vec<String>,
    pub(super) name: String,
    label: String,
    pub(super) path: Option<&'a str>,
    remote: Option<&'a str>,
    standing: Standing,
    files: Vec<RecordsFile<'a>>,
    guessed: Vec<RecordsFile<'a>>,
    /// The folders whose records count apart, and could be this project's.
    pub(super) apart_folders: Vec<String>,
}

impl<'a> Project<'a> {
    pub(super) fn given(id: &str, files: Vec<RecordsFile<'a>>) -> Self {
        let files = files.into_iter().flat_map(RecordsFile::parts).collect();
        Self { id: id.to_owned(), ..Self::new(Origin { files, ..Origin::default() }, None, Standing::Checkout) }
    }

    fn new(Origin { files, path, guessed }: Origin<'a>, remote: Option<&'a str>, standing: Standing) -> Self {
        let name = name(path, &files);
        Self {
            id: String::new(),
            other_ids: Vec::new(),
            label: name.clone(),
            name,
            path,
            remote,
            standing,
            files,
            guessed,
            apart_folders: Vec::new(),
        }
    }

    /// Returns an opaque id, which stays the same from run to run and when its repository moves.
    pub(crate) fn id(&self) -> &str {
        &self.id
    }

    /// Returns the project's name, with what tells it from another of that name.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Returns the project's files.
    pub(crate) fn files(&self) -> &[RecordsFile<'a>] {
        &self.files
    }

    /// Returns the folders that count here only by a guess, each by the last two parts of its path.
    pub(crate) fn guessed_folders(&self) -> Vec<String> {
        let mut folders: Vec<_> = self.guessed.iter().map(RecordsFile::short_path).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    /// Returns the folders by which the settings can name it: those of its repositories, or its own.
    pub(crate) fn own_folders(&self) -> Vec<String> {
        let is_guessed =
            |file: &RecordsFile<'_>| self.guessed.iter().any(|it| it.is_in_file_of(file) && it.part == file.part);
        let home = |file: &RecordsFile<'a>| match file.repository() {
            Some(repository) if self.standing <= Standing::WasSeen => Some(file.shortened(repository.path())),
            _ => (!is_guessed(file)).then(|| file.short_path()),
        };
        let folders: BTreeSet<_> = self.files.iter().filter_map(home).collect();
        folders.into_iter().collect()
    }

    /// Returns all the folders that show under `name`, if it is called so.
    pub fn folders_if_called(&self, name: &str) -> Vec<String> {
        let is_called_so = self.name == name || self.label == name;
        if is_called_so { [self.own_folders(), self.guessed_folders()].concat() } else { Vec::new() }
    }

    /// Returns the project with one member's files alone, if they have any.
    pub fn of_member(mut self, member: &str) -> Option<Self> {
        self.files.retain(|file| file.member == Some(member));
        self.guessed.retain(|file| file.member == Some(member));
        (!self.files.is_empty()).then_some(self)
    }

    /// Returns a text that changes whenever its report would, for as long as each file's [number](RecordsFile::number) follows its reads.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        let parts: Vec<_> = self.files.iter().map(|file| (file.number(), file.part, file.remembered)).collect();
        format!(
            "{:?}",
            (&self.id, &self.other_ids, &self.name, &self.label, self.guessed_folders(), &self.apart_folders, parts)
        )
    }

    fn has_records(&self) -> bool {
        self.files.iter().any(|file| file.tally.has_records)
    }

    fn shares_owner(&self, other: &Self) -> bool {
        other.files.first().is_some_and(|theirs| self.files.iter().any(|own| own.owner() == theirs.owner()))
    }

    /// Takes in a project that has only its name in common with this one.
    fn take_in(&mut self, other: Self) {
        self.guessed.extend(other.files.iter().copied());
        self.files.extend(other.files);
    }

    /// The id of each place that it has had, by the time of the first record there.
    fn ids_of_places(&self) -> Vec<(Timestamp, String)> {
        let of_place = |file: &RecordsFile<'a>| {
            let (spelled, path) = file.spelled_path();
            let place = file.repository().map(Repository::path).or(path).unwrap_or(&spelled);
            (file.tally.first_record.unwrap_or(Timestamp::MAX), id(&[file.owner(), place]))
        };
        let mut ids: Vec<_> = self.files.iter().map(of_place).collect();
        ids.sort();
        ids
    }
}

/// The name that most records give. One that is only its writer's folder's counts for the project's own folder.
fn name(path: Option<&str>, files: &[RecordsFile<'_>]) -> String {
    let own = path.map(repository_name).filter(|name| !name.is_empty());
    let mut votes: IndexMap<&str, u64> = own.map(|name| (name, 0)).into_iter().collect();
    for given in files.iter().flat_map(|file| &file.tally.project_names) {
        *votes.entry(own.filter(|_| given.is_folders).unwrap_or(&given.name)).or_default() += given.records;
    }
    let most = votes.into_iter().rev().max_by_key(|(_, records)| *records).map(|(name, _)| name);
    let by_cwd = || files.iter().map(|file| last_part(file.tally.project_path())).find(|name| !name.is_empty());
    most.or_else(by_cwd).unwrap_or("(unnamed)").to_owned()
}

fn id(parts: &[&str]) -> String {
    format!("{:016x}", stable_hash(parts.join("\0").as_bytes()))
}

/// Sorts files into projects. The same files, with the same memory and settings, always give the same projects.
///
/// What mow remembers of a record's folder at the record's time decides, and then what the record notes. A folder below another goes with it.
/// Whatever else joins records is [listed as a guess](Project::guessed_folders), and the person's settings win over all of it.
#[doc(hidden)]
pub fn projects<'a>(
    files: impl IntoIterator<Item = RecordsFile<'a>>,
    memory: &'a Memory,
    settings: &ProjectSettings,
) -> Vec<Project<'a>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    let parts = files.into_iter().flat_map(RecordsFile::parts).collect();
    for (identity, origin) in origins::origins(parts, memory, settings) {
        let remote = if let Identity::Remote(remote) = identity { Some(remote) } else { None };
        let project = Project::new(origin, remote, Standing::of(&identity));
        by_name.entry(project.name.to_lowercase()).or_default().push(project);
    }
    let is_settled = |project: &Project<'_>| {
        let is_listed = |folder: &String| settings.parts(folder) || settings.joins(folder);
        settings.parts(&project.name) || project.own_folders().iter().any(is_listed)
    };
    let mut projects: Vec<_> = by_name.into_values().flat_map(|all| namesakes::join(all, is_settled)).collect();
    give_ids(&mut projects);
    namesakes::tell_apart(&mut projects);
    let mut projects = joined(projects, &settings.same);
    strays::note(&mut projects, memory, is_settled);
    projects
}

/// A project keeps the id of its first place. Of two that have had one place, the earlier gets it.
fn give_ids(projects: &mut [Project<'_>]) {
    let mut order: Vec<_> = projects.iter_mut().map(|project| (project.ids_of_places(), project)).collect();
    order.sort_by(|(one, _), (other, _)| one.cmp(other));
    let mut taken = HashSet::new();
    for (places, project) in order {
        let of_remote = project.remote.map(|remote| id(&["remote", remote]));
        let is_a_teams = project.files.iter().any(|file| file.member.is_some());
        let of_team = is_a_teams.then(|| of_remote.clone().unwrap_or_else(|| id(&["name", &project.name])));
        let ids = of_team.into_iter().chain(places.iter().map(|(_, id)| id.clone()).take(1)).chain(of_remote);
        let mut free = ids.chain(places.iter().map(|(_, id)| id.clone())).filter(|id| taken.insert(id.clone()));
        project.id = free.next().unwrap_or_else(|| id(&[&places[0].1, &places[0].0.to_string(), &project.name]));
        project.other_ids = free.collect();
    }
}

/// Joins the projects that the person says are one. Each group lists names, labels or folders, and its first names the whole.
fn joined<'a>(mut projects: Vec<Project<'a>>, groups: &[Vec<String>]) -> Vec<Project<'a>> {
    for group in groups {
        let Some((name, others)) = group.split_first() else { continue };
        // Beside folders, the first name must not take in a namesake that has come since.
        let lists_folders = others.iter().any(|word| word.contains('/'));
        let by_name = if lists_folders { others } else { &group[..] };
        let is_listed = |project: &mut Project<'_>| {
            let has_listed_folder = project.own_folders().iter().any(|folder| others.contains(folder));
            has_listed_folder || by_name.contains(&project.name) || group.contains(&project.label)
        };
        let parts: Vec<_> = projects.extract_if(.., is_listed).collect();
        let Some(first) = parts.iter().min_by_key(|part| part.standing) else { continue };
        projects.push(Project {
            id: id(&["joined", name]),
            other_ids: parts.iter().flat_map(|part| part.other_ids.iter().chain([&part.id])).cloned().collect(),
            name: name.clone(),
            label: name.clone(),
            files: parts.iter().flat_map(|part| &part.files).copied().collect(),
            guessed: parts.iter().flat_map(|part| &part.guessed).copied().collect(),
            ..first.clone()
        });
    }
    projects
}
