//! Every project's trends on one day, and the reply that the API gives.

use std::{collections::BTreeMap, sync::Arc};

use jiff::civil::Date;
use serde::{Serialize, Serializer};

use super::{
    Calendar, Drift, Project, RecordsFile, Tally, Trends, Verdicts,
    export::{Day, TrendsJson},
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
}

/// One project on one day. It holds no path.
#[derive(Clone, Debug)]
pub struct ProjectReport {
    id: String,
    name: String,
    label: String,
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
    members: &'a [String],
    #[serde(flatten)]
    trends: TrendsJson<'a>,
    days: &'a [Day],
}

impl ProjectReport {
    /// Adds up the tallies of a project's files: its own first, then its worktrees'. `id` must be opaque.
    pub fn new<'a>(id: &str, tallies: impl IntoIterator<Item = &'a Tally>, calendar: &Calendar) -> Self {
        let files = tallies.into_iter().map(|tally| RecordsFile::new("", tally)).collect();
        Self::of(&Project::given(id, files), calendar)
    }

    /// Adds up the files of a [project](super::projects).
    pub fn of(project: &Project<'_>, calendar: &Calendar) -> Self {
        let (mut trends, mut days) = (Trends::empty(calendar), BTreeMap::<Date, Verdicts>::new());
        let (mut problems, mut members) = (Vec::new(), Vec::new());
        for file in project.files() {
            trends.count(file.tally, calendar);
            file.tally.days.iter().for_each(|(day, verdicts)| *days.entry(*day).or_default() += *verdicts);
            let member = file.member.map(str::to_owned);
            let located = |problem: &Problem| Located {
                problem: problem.clone(),
                worktree: file.worktree(),
                folder: file.subfolder(),
                member: member.clone(),
            };
            problems.extend(file.tally.problems.iter().map(located));
            members.extend(member.filter(|member| !members.contains(member)));
        }
        let mut report = Self {
            id: project.id().to_owned(),
            name: project.name.clone(),
            label: project.label().to_owned(),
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
    pub fn unreadable(name: &str, problem: Problem, calendar: &Calendar) -> Self {
        let problems = vec![Located { problem, worktree: None, folder: None, member: None }];
        Self {
            name: name.to_owned(),
            label: name.to_owned(),
            problems,
            problem_count: 1,
            ..Self::new("", [], calendar)
        }
    }

    /// Its name: its repository's, or the one that most of its records give.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its name, with what tells it from another project of that name.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its counts.
    pub fn trends(&self) -> &Trends {
        &self.trends
    }
}

impl Serialize for ProjectReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { id, name, label, members, days, .. } = self;
        ProjectJson { id, name, label, members, trends: self.trends.json(), days }.serialize(serializer)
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
}

impl Report {
    /// Puts together projects that were made with the same calendar.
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
        }
    }

    /// Names the team's members, and the one whose records alone these are.
    #[must_use]
    pub fn with_members(self, members: Vec<String>, only: Option<&str>) -> Self {
        Self { members, member: only.map(str::to_owned), ..self }
    }

    /// Adds the squad's drift.
    #[must_use]
    pub fn with_drift(self, drift: Option<Drift>) -> Self {
        Self { drift, ..self }
    }

    /// Says why the squad's drift is not known.
    #[must_use]
    pub fn with_drift_error(self, drift_error: Option<String>) -> Self {
        Self { drift_error, ..self }
    }

    /// The member whose records alone these are.
    pub fn member(&self) -> Option<&str> {
        self.member.as_deref()
    }

    /// The projects that have records, by name.
    pub fn projects(&self) -> impl Iterator<Item = &ProjectReport> {
        self.projects.iter().map(|project| &**project).filter(|project| project.json.is_some())
    }

    /// All projects together.
    pub fn overall(&self) -> &Trends {
        &self.overall
    }

    /// How many lines, files and roots could not be read.
    pub fn parse_warnings(&self) -> usize {
        self.projects.iter().map(|project| project.problem_count).sum()
    }

    fn located(&self) -> impl Iterator<Item = (&str, &Located)> {
        let all =
            self.projects.iter().flat_map(|project| project.problems.iter().map(|problem| (project.label(), problem)));
        all.take(LISTED_WARNINGS)
    }

    /// The first few problems of each file, with its project's label.
    pub fn warnings(&self) -> impl Iterator<Item = (&str, &Problem)> {
        self.located().map(|(project, located)| (project, &located.problem))
    }

    fn reply<'a>(&'a self, projects: Vec<&'a ProjectReport>) -> Reply<'a> {
        let warning = |(project, Located { problem, worktree, folder, member }): (&'a str, &'a Located)| WarningJson {
            project,
            line: problem.line(),
            reason: problem.reason(),
            worktree: worktree.as_deref(),
            folder: folder.as_deref(),
            member: member.as_deref(),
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
            projects,
        }
    }

    /// The reply of `GET /api/metrics`. This is much faster than serializing it, since each project's part is kept.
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
