//! What a project is: which files of records belong together, and what they are called.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::{Tally, hyphenated, last_part, project_folder, repository_name};
use crate::text::stable_hash;

/// A repository, which is the same for all its worktrees and their subfolders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    path: String,
    remote: Option<String>,
}

impl Repository {
    /// The one whose main checkout, or bare folder, is at `path`. `url` is that of its remote, of which only a hash is kept.
    pub fn new(path: &str, url: Option<&str>) -> Self {
        // Every spelling of one remote: with any scheme and user, or as `user@host:path`.
        let plain = |url: &str| {
            let address = url.trim().split_once("://").map_or(url.trim(), |(_, rest)| rest);
            let address = address.rsplit_once('@').map_or(address, |(_, rest)| rest);
            let (host, path) = address.split_once('/').unwrap_or((address, ""));
            let has_port = |(_, port): &(&str, &str)| url.contains("://") && port.parse::<u16>().is_ok();
            let host = host.split_once(':').filter(has_port).map_or(host, |(name, _)| name);
            let address = format!("{host}/{path}").replace(':', "/").to_lowercase();
            format!("{:016x}", stable_hash(address.trim_end_matches('/').trim_end_matches(".git").as_bytes()))
        };
        Self::noted(path, url.map(plain).as_deref())
    }

    pub(super) fn noted(path: &str, remote: Option<&str>) -> Self {
        Self { path: path.to_owned(), remote: remote.map(str::to_owned) }
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn remote(&self) -> Option<&str> {
        self.remote.as_deref()
    }
}

/// One file of records, and what is known of where it is from.
#[derive(Clone, Copy, Debug)]
pub struct RecordsFile<'a> {
    folder: &'a str,
    pub(super) tally: &'a Tally,
    root: &'a str,
    pub(super) member: Option<&'a str>,
    repository: Option<&'a Repository>,
    number: usize,
    /// What git says of each of the tally's folders, where that was asked.
    found: Option<&'a HashMap<String, Repository>>,
    /// Its repository or its folder exists.
    is_present: bool,
}

impl<'a> RecordsFile<'a> {
    /// The file in the folder of this name under a projects root.
    pub fn new(folder: &'a str, tally: &'a Tally) -> Self {
        Self {
            folder,
            tally,
            root: "",
            member: None,
            repository: tally.repository.as_ref(),
            number: 0,
            found: None,
            is_present: false,
        }
    }

    /// Names its root, where there are several, and the team's member whose that is.
    #[must_use]
    pub fn with_root(self, root: &'a str, member: Option<&'a str>) -> Self {
        Self { root, member, ..self }
    }

    /// Adds what git says of the folder that its records name. What they note wins over that.
    #[must_use]
    pub fn with_repository(self, repository: Option<&'a Repository>) -> Self {
        Self { repository: self.repository.or(repository), is_present: repository.is_some(), ..self }
    }

    /// Adds what git says of each of the tally's [folders](Tally::folders).
    #[doc(hidden)]
    #[must_use]
    pub fn with_repositories(self, found: &'a HashMap<String, Repository>) -> Self {
        Self { found: Some(found), ..self }
    }

    /// One file for each origin of its records.
    pub(super) fn parts(self) -> impl Iterator<Item = Self> {
        let other =
            move |tally: &'a Tally| Self { tally, repository: tally.repository.as_ref(), is_present: false, ..self };
        let looked_up = |part: Self| {
            let Some(found) = part.found.and_then(|found| found.get(part.tally.folders().next()?)) else { return part };
            // The repository may have got its remote since.
            let is_the_noted_one = part.repository.is_none_or(|noted| noted.path == found.path);
            if is_the_noted_one { Self { repository: Some(found), is_present: true, ..part } } else { part }
        };
        std::iter::once(self).chain(self.tally.others.iter().map(other)).map(looked_up)
    }

    /// Gives it a number of the caller's own, by which to know it again.
    #[must_use]
    pub fn with_number(self, number: usize) -> Self {
        Self { number, ..self }
    }

    /// That number.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its project's path as a folder's name spells it, and the path itself if the records show it.
    fn key(&self) -> (String, Option<&'a str>) {
        if let Some(repository) = self.repository {
            return (hyphenated(repository.path()), Some(repository.path()));
        }
        let key = hyphenated(project_folder(self.folder));
        let path = self.tally.project_path().get(..key.len()).filter(|path| hyphenated(path) == key);
        (key, path)
    }

    /// The path from its checkout's top to the folder that it is from, unless that is the top.
    pub(super) fn subfolder(&self) -> Option<String> {
        let (cwd, top) = (&*self.tally.cwd, self.repository?.path());
        let inner = match cwd.split_once("worktrees/") {
            Some((_, worktree)) => worktree.split_once('/')?.1,
            None => cwd.strip_prefix(top)?.strip_prefix(['/', '\\'])?,
        };
        Some(inner.to_owned())
    }

    /// Which of its project's worktrees it is from, unless that is the main one.
    pub(super) fn worktree(&self) -> Option<String> {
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
        self.repository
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

/// The files that make one project.
#[derive(Clone, Debug)]
pub struct Project<'a> {
    id: String,
    pub(super) name: String,
    label: String,
    path: Option<&'a str>,
    files: Vec<RecordsFile<'a>>,
}

impl<'a> Project<'a> {
    pub(super) fn given(id: &str, files: Vec<RecordsFile<'a>>) -> Self {
        Self::new(id.to_owned(), None, files.into_iter().flat_map(RecordsFile::parts).collect())
    }

    fn new(id: String, path: Option<&'a str>, files: Vec<RecordsFile<'a>>) -> Self {
        let name = name(path, &files);
        Self { id, label: name.clone(), name, path, files }
    }

    /// An opaque id, which stays the same from run to run.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name, with what tells it from another of that name.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its files.
    pub fn files(&self) -> &[RecordsFile<'a>] {
        &self.files
    }

    /// The project with one member's files alone, if they have any.
    pub fn of_member(mut self, member: &str) -> Option<Self> {
        self.files.retain(|file| file.member == Some(member));
        (!self.files.is_empty()).then_some(self)
    }

    fn remote(&self) -> Option<&'a str> {
        self.files.iter().find_map(|file| file.repository?.remote())
    }

    fn member(&self) -> Option<&'a str> {
        self.files.first()?.member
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

/// Sorts files into projects. A repository's worktrees and subfolders are one project, and so is one that
/// members of a team share: by its remote, or where that is not known by its name.
pub fn projects<'a>(files: impl IntoIterator<Item = RecordsFile<'a>>) -> Vec<Project<'a>> {
    let mut files: Vec<_> = files.into_iter().flat_map(RecordsFile::parts).collect();
    files.sort_by_key(|file| project_folder(file.folder).len() < file.folder.len());
    // `my_app` and `my-app` spell one key. They stay two projects when their records show two paths.
    let mut groups = BTreeMap::<_, Vec<(Option<&str>, Vec<_>)>>::new();
    for file in files {
        let (key, path) = file.key();
        let alike = groups.entry((file.member.unwrap_or(file.root), key)).or_default();
        match alike.iter_mut().find(|(known, _)| known.is_none() || path.is_none() || *known == path) {
            Some((known, files)) => {
                *known = known.or(path);
                files.push(file);
            }
            None => alike.push((path, vec![file])),
        }
    }
    let mut projects = Vec::new();
    for ((owner, key), alike) in groups {
        projects.extend(
            alike.into_iter().map(|(path, files)| Project::new(id(&[owner, path.unwrap_or(&key)]), path, files)),
        );
    }
    let mut projects = share(adopt(projects));
    tell_apart(&mut projects);
    projects
}

impl<'a> Project<'a> {
    fn is_present(&self) -> bool {
        self.files.iter().any(|file| file.is_present)
    }

    fn owner(&self) -> Option<&'a str> {
        self.files.first().map(|file| file.member.unwrap_or(file.root))
    }

    /// The places among `present` of those that could own its records, by the strongest tie that any has.
    fn possible_owners(&self, present: &[Self]) -> Vec<usize> {
        let is_noted = self.files.iter().any(|file| file.repository.is_some());
        let is_below = |path: &str| {
            let rest = self.files.iter().filter_map(|file| file.tally.project_path().strip_prefix(path)).next();
            !is_noted && rest.is_some_and(|rest| rest.starts_with(['/', '\\']))
        };
        let ties: [&dyn Fn(&Self) -> bool; 3] = [
            &|other| self.remote().is_some() && other.remote() == self.remote(),
            &|other| other.path.is_some_and(is_below),
            &|other| other.name == self.name && (self.remote().is_none() || other.remote().is_none()),
        ];
        let tied = |tie: &&dyn Fn(&Self) -> bool| {
            (0..present.len())
                .filter(|index| present[*index].owner() == self.owner() && tie(&present[*index]))
                .collect::<Vec<_>>()
        };
        ties.iter().map(tied).find(|owners| !owners.is_empty()).unwrap_or_default()
    }
}

/// Gives the records of a folder or a repository that is gone to the repository that they are tied to.
fn adopt(projects: Vec<Project<'_>>) -> Vec<Project<'_>> {
    let (mut present, gone): (Vec<_>, Vec<_>) = projects.into_iter().partition(Project::is_present);
    let mut apart = Vec::new();
    for mut project in gone {
        match project.possible_owners(&present)[..] {
            [only] => present[only].files.append(&mut project.files),
            [] => apart.push(project),
            ref several => {
                project.label =
                    format!("{} (a removed folder, which {} projects could own)", project.name, several.len());
                apart.push(project);
            }
        }
    }
    present.extend(apart);
    present
}

/// Joins the projects that the person says are one. Each group lists names or labels, and its first names the whole.
#[doc(hidden)]
pub fn joined<'a>(mut projects: Vec<Project<'a>>, groups: &[Vec<String>]) -> Vec<Project<'a>> {
    for group in groups {
        let is_listed = |project: &mut Project<'_>| group.contains(&project.name) || group.contains(&project.label);
        let files: Vec<_> = projects.extract_if(.., is_listed).flat_map(|project| project.files).collect();
        if let Some(name) = group.first().filter(|_| !files.is_empty()) {
            projects.push(Project {
                id: id(&["joined", name]),
                name: name.clone(),
                label: name.clone(),
                path: None,
                files,
            });
        }
    }
    projects
}

/// Joins the projects that members have in common.
fn share(projects: Vec<Project<'_>>) -> Vec<Project<'_>> {
    let (mut of_members, mut others): (Vec<_>, Vec<_>) =
        projects.into_iter().partition(|project| project.member().is_some());
    let (mut remotes, mut namesakes) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
    for project in &of_members {
        let known = remotes.entry(project.name.clone()).or_default();
        known.extend(project.remote().filter(|remote| !known.contains(remote)));
        *namesakes.entry((project.member(), project.name.clone())).or_default() += 1;
    }
    of_members.sort_by_key(|project| project.remote().is_none());
    let mut shared = IndexMap::<String, Project<'_>>::new();
    for project in of_members {
        let is_only = namesakes[&(project.member(), project.name.clone())] == 1;
        let id = match (project.remote(), &remotes[&project.name][..]) {
            (Some(remote), _) => id(&["remote", remote]),
            (None, [remote]) if is_only => id(&["remote", remote]),
            (None, []) if is_only => id(&["name", &project.name]),
            _ => project.id.clone(),
        };
        match shared.get_mut(&id) {
            Some(known) => known.files.extend(project.files),
            None => drop(shared.insert(id.clone(), Project { id, ..project })),
        }
    }
    others.extend(shared.into_values());
    others
}

/// Adds to each label that several have: first the folder above, then the member, then the start of the id.
fn tell_apart(projects: &mut [Project<'_>]) {
    let endings: [fn(&Project<'_>) -> Option<String>; 3] = [
        |project| Some(project.path?.rsplit(['/', '\\']).filter(|part| !part.is_empty()).nth(1)?.to_owned()),
        |project| project.member().map(str::to_owned),
        |project| Some(project.id.get(..4)?.to_owned()),
    ];
    for ending in endings {
        let mut bearers = HashMap::<_, usize>::new();
        let listed = |project: &&mut Project<'_>| project.files.iter().any(|file| file.tally.has_records);
        projects.iter_mut().filter(listed).for_each(|project| *bearers.entry(project.label.clone()).or_default() += 1);
        for project in projects.iter_mut().filter(|project| bearers.get(&project.label) > Some(&1)) {
            project.label =
                ending(project).map_or(project.label.clone(), |ending| format!("{} ({ending})", project.name));
        }
    }
}
