//! What a project is: which files of records belong together, and what they are called.

mod file;
mod namesakes;
mod origins;
mod repository;

use std::collections::{BTreeMap, HashSet};

pub use file::RecordsFile;
use indexmap::IndexMap;
use jiff::Timestamp;
use namesakes::Standing;
use origins::{Identity, Origin};
pub use repository::Repository;

use super::{last_part, repository_name};
use crate::{json::Json, text::stable_hash};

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

    /// Returns the project with one member's files alone, if they have any.
    pub fn of_member(mut self, member: &str) -> Option<Self> {
        self.files.retain(|file| file.member == Some(member));
        self.guessed.retain(|file| file.member == Some(member));
        (!self.files.is_empty()).then_some(self)
    }

    /// Returns a text that changes whenever its report would, for as long as each file's [number](RecordsFile::number) follows its reads.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        let parts: Vec<_> = self.files.iter().map(|file| (file.number(), file.part, file.on_disk)).collect();
        format!("{:?}", (&self.id, &self.other_ids, &self.name, &self.label, self.guessed_folders(), parts))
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
            let place = file.noted().or(file.on_disk).map(Repository::path).or(path).unwrap_or(&spelled);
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

/// What the person has said about which projects are one.
///
/// ```
/// use mow_core::{json::Json, reviews::ProjectSettings};
///
/// let at_the_top = ProjectSettings::of(&Json::parse(r#"{"same_projects": [["shop", "fork"]]}"#)?);
/// let below = ProjectSettings::of(&Json::parse(r#"{"feedback": {"same_projects": [["shop", "fork"]]}}"#)?);
/// assert!(at_the_top == below && below != ProjectSettings::default());
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct ProjectSettings {
    same: Vec<Vec<String>>,
    separate: Vec<String>,
}

impl ProjectSettings {
    /// Reads `same_projects` and `separate_projects` in the user's own settings, at the top or under `feedback`.
    pub fn of(settings: &Json) -> Self {
        let items = |key| {
            let lists = [Some(settings), settings.get("feedback")].into_iter().filter_map(move |it| it?.get(key));
            lists.flat_map(Json::items)
        };
        let word = |item: &Json| item.to_text().trim().to_owned();
        let mut same: Vec<Vec<_>> =
            items("same_projects").map(|group| group.items().iter().map(word).collect()).collect();
        // One group may be written without the list around it.
        same.push(items("same_projects").filter(|item| item.as_str().is_some()).map(word).collect());
        same.retain(|group| !group.is_empty());
        Self { same, separate: items("separate_projects").map(word).collect() }
    }
}

/// Works like [`projects_with`], but where the person has said nothing.
#[doc(hidden)]
pub fn projects<'a>(files: impl IntoIterator<Item = RecordsFile<'a>>) -> Vec<Project<'a>> {
    projects_with(files, &ProjectSettings::default())
}

/// Sorts files into projects. The same files, with the same answers from git, always give the same projects.
///
/// What a record notes outweighs what stands at its path today: one remote is one project, two are two, and a record
/// that names a project goes to no repository of another name. What is joined by a name alone is [listed as a guess](Project::guessed_folders).
#[doc(hidden)]
pub fn projects_with<'a>(
    files: impl IntoIterator<Item = RecordsFile<'a>>,
    settings: &ProjectSettings,
) -> Vec<Project<'a>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (identity, origin) in origins::origins(files.into_iter().flat_map(RecordsFile::parts).collect()) {
        let remote = if let Identity::Remote(remote) = identity { Some(remote) } else { None };
        let project = Project::new(origin, remote, Standing::of(&identity));
        by_name.entry(project.name.to_lowercase()).or_default().push(project);
    }
    let is_parted = |project: &Project<'_>| {
        let is_listed = |word: &str| settings.separate.iter().any(|listed| listed.eq_ignore_ascii_case(word));
        is_listed(&project.name) || project.files.iter().any(|file| is_listed(&file.short_path()))
    };
    let mut projects: Vec<_> = by_name.into_values().flat_map(|all| namesakes::join(all, is_parted)).collect();
    give_ids(&mut projects);
    namesakes::tell_apart(&mut projects);
    joined(projects, &settings.same)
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

/// Joins the projects that the person says are one. Each group lists names or labels, and its first names the whole.
#[doc(hidden)]
pub fn joined<'a>(mut projects: Vec<Project<'a>>, groups: &[Vec<String>]) -> Vec<Project<'a>> {
    for group in groups {
        let is_listed = |project: &mut Project<'_>| group.contains(&project.name) || group.contains(&project.label);
        let parts: Vec<_> = projects.extract_if(.., is_listed).collect();
        let Some((name, first)) = group.first().zip(parts.first()) else { continue };
        projects.push(Project {
            id: id(&["joined", name]),
            other_ids: parts.iter().flat_map(|part| part.other_ids.iter().chain([&part.id])).cloned().collect(),
            name: name.clone(),
            label: name.clone(),
            files: parts.iter().flat_map(|part| &part.files).copied().collect(),
            guessed: Vec::new(),
            ..first.clone()
        });
    }
    projects
}
