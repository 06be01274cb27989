//! Every project's trends on one day, and the reply that the API gives.

use std::{collections::BTreeMap, sync::Arc};

use jiff::civil::Date;
use serde::{Serialize, Serializer};

use super::{
    Calendar, Drift, Project, RecordsFile, Tally, Trends, Verdicts,
    export::{Day, TrendsJson},
    last_part,
};
use crate::{Problem, json};

/// The reply lists no more warnings than this, though it counts them all.
const LISTED_WARNINGS: usize = 200;

/// A problem, with enough to find its file.
#[derive(Clone, Debug)]
struct Located {
    problem: Problem,
    worktree: Option<String>,
    folder: Option<String>,
    member: Option<String>,
    /// Its number among the project's files that are described in the same words, if there are several.
    file: Option<usize>,
}

/// The problems of one of a project's files, in words that fit none of its others.
fn locate(file: &RecordsFile<'_>, project: &Project<'_>) -> Vec<Located> {
    if file.tally.problems.is_empty() {
        return Vec::new();
    }
    let place = |file: &RecordsFile<'_>| {
        let (folder, own) = (file.subfolder(), file.tally.project_path());
        let is_elsewhere = folder.is_none() && !own.is_empty() && project.path.is_some_and(|path| path != own);
        let worktree = file.worktree().or_else(|| is_elsewhere.then(|| last_part(own).to_owned()));
        (worktree, folder, file.member.map(str::to_owned))
    };
    let own_place = place(file);
    let mut alike: Vec<_> = project.files().iter().filter(|other| place(other) == own_place).collect();
    alike.dedup_by(|one, other| one.is_in_file_of(other));
    let number = alike.iter().position(|other| other.is_in_file_of(file)).filter(|_| alike.len() > 1);
    let located = |problem: &Problem| {
        let (worktree, folder, member) = own_place.clone();
        Located { problem: problem.clone(), worktree, folder, member, file: number.map(|index| index + 1) }
    };
    file.tally.problems.iter().map(located).collect()
}

/// One project on one day. It holds no path.
#[derive(Clone, Debug)]
pub struct ProjectReport {
    id: String,
    name: String,
    label: String,
    other_ids: Vec<String>,
    guessed_folders: Vec<String>,
    apart_folders: Vec<String>,
    /// The folders by which the settings can name it. They are given only where there is something to settle.
    own_folders: Vec<String>,
    members: Vec<String>,
    trends: Trends,
    days: Vec<Day>,
    /// `None` when no file of it has a record. Written once, so that a report costs little for a project that has not changed.
    json: Option<String>,
    problems: Vec<Located>,
    problem_count: usize,
}

#[derive(Serialize)]
struct ProjectJson<'a> {
    id: &'a str,
    name: &'a str,
    label: &'a str,
    other_ids: &'a [String],
    guessed_folders: &'a [String],
    apart_folders: &'a [String],
    own_folders: &'a [String],
    members: &'a [String],
    #[serde(flatten)]
    trends: TrendsJson<'a>,
    days: &'a [Day],
}

impl ProjectReport {
    /// Adds up the tallies of a project's files: its own first, then its worktrees'. `id` must be opaque.
    #[doc(hidden)]
    pub fn new<'a>(id: &str, tallies: impl IntoIterator<Item = &'a Tally>, calendar: &Calendar) -> Self {
        let files = tallies.into_iter().map(|tally| RecordsFile::new("", tally)).collect();
        Self::of(&Project::given(id, files), calendar)
    }

    /// Adds up the files of a [project](super::projects).
    #[doc(hidden)]
    pub fn of(project: &Project<'_>, calendar: &Calendar) -> Self {
        let (mut trends, mut days) = (Trends::empty(calendar), BTreeMap::<Date, Verdicts>::new());
        let (mut problems, mut members) = (Vec::new(), Vec::new());
        for file in project.files() {
            trends.count(file.tally, calendar);
            file.tally.days.iter().for_each(|(day, verdicts)| *days.entry(*day).or_default() += *verdicts);
            let member = file.member.map(str::to_owned);
            problems.extend(locate(file, project));
            members.extend(member.filter(|member| !members.contains(member)));
        }
        let guessed_folders = project.guessed_folders();
        let is_settled =
            guessed_folders.is_empty() && project.apart_folders.is_empty() && project.label() == project.name;
        let mut report = Self {
            id: project.id().to_owned(),
            name: project.name.clone(),
            label: project.label().to_owned(),
            other_ids: project.other_ids.clone(),
            guessed_folders,
            apart_folders: project.apart_folders.clone(),
            own_folders: if is_settled { Vec::new() } else { project.own_folders() },
            days: days.into_iter().map(|(date, verdicts)| Day { date, verdicts }).collect(),
            json: None,
            problem_count: project.files().iter().map(|file| file.tally.problem_count).sum(),
            members,
            trends,
            problems,
        };
        report.json = project.files().iter().any(|file| file.tally.has_records).then(|| json::to_string(&report));
        report
    }

    /// Stands for something that has no records but must be warned of, such as a root that cannot be read.
    #[doc(hidden)]
    pub fn unreadable(name: &str, problem: Problem, calendar: &Calendar) -> Self {
        let problems = vec![Located { problem, worktree: None, folder: None, member: None, file: None }];
        Self {
            name: name.to_owned(),
            label: name.to_owned(),
            problems,
            problem_count: 1,
            ..Self::new("", [], calendar)
        }
    }

    /// Returns the project's name: its repository's, or the one that most of its records give.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the project's name, with what tells it from another project of that name.
    #[doc(hidden)]
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Returns the folders that count here only by a guess, each by the last two parts of its path.
    #[doc(hidden)]
    pub fn guessed_folders(&self) -> &[String] {
        &self.guessed_folders
    }

    /// Returns the folders whose records count apart, and could be this project's.
    #[doc(hidden)]
    pub fn apart_folders(&self) -> &[String] {
        &self.apart_folders
    }

    /// Returns the settings that make these folders a part of the project for certain, as a whole file.
    #[doc(hidden)]
    pub fn settings_that_join(&self, folders: &[String]) -> String {
        let mut group = vec![&self.name];
        group.extend(self.own_folders.iter().chain(folders.iter().filter(|folder| !self.own_folders.contains(folder))));
        json::to_string(&serde_json::json!({"same_projects": [group]}))
    }

    /// Returns the settings that part the guessed folders from the project, as a whole file.
    #[doc(hidden)]
    pub fn settings_that_part(&self) -> String {
        json::to_string(&serde_json::json!({"separate_projects": self.guessed_folders}))
    }

    /// Returns the project's counts.
    pub fn trends(&self) -> &Trends {
        &self.trends
    }
}

impl Serialize for ProjectReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { id, name, label, other_ids, guessed_folders, apart_folders, own_folders, members, days, .. } = self;
        ProjectJson {
            id,
            name,
            label,
            other_ids,
            guessed_folders,
            apart_folders,
            own_folders,
            members,
            trends: self.trends.json(),
            days,
        }
        .serialize(serializer)
    }
}

/// Every project on one day. It serializes as the reply of `GET /api/metrics`.
#[derive(Clone, Debug)]
pub struct Report {
    today: Date,
    projects: Vec<Arc<ProjectReport>>,
    overall: Trends,
    members: Vec<String>,
    member: Option<String>,
    drift: Option<Drift>,
    drift_error: Option<String>,
    settings_file: Option<String>,
    settings_error: Option<String>,
}

#[derive(Serialize)]
struct Reply<'a> {
    today: Date,
    parse_warnings: usize,
    warnings: Vec<WarningJson<'a>>,
    overall: TrendsJson<'a>,
    members: &'a [String],
    member: Option<&'a str>,
    drift: Option<&'a Drift>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drift_error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings_file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings_error: Option<&'a str>,
    projects: Vec<&'a ProjectReport>,
}

#[derive(Serialize)]
struct WarningJson<'a> {
    project: &'a str,
    line: Option<usize>,
    reason: &'a str,
    worktree: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<&'a str>,
    member: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<usize>,
}

impl Report {
    /// Puts together projects that were made with the same calendar.
    #[doc(hidden)]
    pub fn new(mut projects: Vec<Arc<ProjectReport>>, calendar: &Calendar) -> Self {
        projects.sort_by_cached_key(|project| project.label.to_lowercase());
        let mut overall = Trends::empty(calendar);
        projects.iter().for_each(|project| overall.add(&project.trends));
        Self {
            today: calendar.today,
            projects,
            overall,
            members: Vec::new(),
            member: None,
            drift: None,
            drift_error: None,
            settings_file: None,
            settings_error: None,
        }
    }

    /// Names the team's members, and the one whose records alone these are.
    #[must_use]
    #[doc(hidden)]
    pub fn with_members(self, members: Vec<String>, only: Option<&str>) -> Self {
        Self { members, member: only.map(str::to_owned), ..self }
    }

    /// Adds the squad's drift.
    #[must_use]
    #[doc(hidden)]
    pub fn with_drift(self, drift: Option<Drift>) -> Self {
        Self { drift, ..self }
    }

    /// Says why the squad's drift is not known.
    #[must_use]
    #[doc(hidden)]
    pub fn with_drift_error(self, drift_error: Option<String>) -> Self {
        Self { drift_error, ..self }
    }

    /// Names the file in which projects are joined and parted. The name must hold no whole path.
    #[must_use]
    #[doc(hidden)]
    pub fn with_settings_file(self, settings_file: Option<String>) -> Self {
        Self { settings_file, ..self }
    }

    /// Says why that file cannot be read.
    #[must_use]
    #[doc(hidden)]
    pub fn with_settings_error(self, settings_error: Option<String>) -> Self {
        Self { settings_error, ..self }
    }

    /// Returns the file in which projects are joined and parted, if that is known.
    #[doc(hidden)]
    pub fn settings_file(&self) -> Option<&str> {
        self.settings_file.as_deref()
    }

    /// Returns the member whose records alone these are.
    #[doc(hidden)]
    pub fn member(&self) -> Option<&str> {
        self.member.as_deref()
    }

    /// Returns the projects that have records, by name.
    pub fn projects(&self) -> impl Iterator<Item = &ProjectReport> {
        self.projects.iter().map(|project| &**project).filter(|project| project.json.is_some())
    }

    /// Returns all projects together.
    pub fn overall(&self) -> &Trends {
        &self.overall
    }

    /// Returns how many lines, files and roots could not be read.
    pub fn parse_warnings(&self) -> usize {
        self.projects.iter().map(|project| project.problem_count).sum()
    }

    fn located(&self) -> impl Iterator<Item = (&str, &Located)> {
        let all =
            self.projects.iter().flat_map(|project| project.problems.iter().map(|problem| (project.label(), problem)));
        all.take(LISTED_WARNINGS)
    }

    fn reply<'a>(&'a self, projects: Vec<&'a ProjectReport>) -> Reply<'a> {
        let warning =
            |(project, Located { problem, worktree, folder, member, file }): (&'a str, &'a Located)| WarningJson {
                project,
                line: problem.line(),
                reason: problem.reason(),
                worktree: worktree.as_deref(),
                folder: folder.as_deref(),
                member: member.as_deref(),
                file: *file,
            };
        Reply {
            today: self.today,
            parse_warnings: self.parse_warnings(),
            warnings: self.located().map(warning).collect(),
            overall: self.overall.json(),
            members: &self.members,
            member: self.member.as_deref(),
            drift: self.drift.as_ref(),
            drift_error: self.drift_error.as_deref(),
            settings_file: self.settings_file(),
            settings_error: self.settings_error.as_deref(),
            projects,
        }
    }

    /// Returns the reply of `GET /api/metrics`. This is much faster than serializing it, since each project's part is kept.
    #[doc(hidden)]
    pub fn to_json_text(&self) -> String {
        let head = json::to_string(&self.reply(Vec::new()));
        let projects = self.projects.iter().filter_map(|project| project.json.as_deref());
        let separated = projects.flat_map(|project| [",", project]).skip(1);
        [head.trim_end_matches("]}")].into_iter().chain(separated).chain(["]}"]).collect::<Vec<_>>().concat()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.reply(self.projects().collect()).serialize(serializer)
    }
}
