//! Projects' tallies as the windows, weeks and days that the API gives.

use std::{collections::BTreeMap, fmt::Write, sync::Arc};

use jiff::civil::Date;

use super::{Calendar, Tally, Verdicts, Window, last_part, record::Fact};
use crate::{Problem, json::Json};

/// The reply lists no more warnings than this, though it counts them all.
const LISTED_WARNINGS: usize = 200;

/// The windows and weeks of one project, or of all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trends {
    /// All time comes last.
    windows: Vec<Window>,
    /// By their Mondays.
    weeks: BTreeMap<Date, Verdicts>,
}

impl Trends {
    fn empty(calendar: &Calendar) -> Self {
        let windows = calendar.windows.iter().copied().map(Some).chain([None]).map(Window::of).collect();
        Self { windows, weeks: calendar.mondays().map(|monday| (monday, Verdicts::default())).collect() }
    }

    fn count(&mut self, tally: &Tally, calendar: &Calendar) {
        let named = |fact: Fact<u32>| fact.map(|number| tally.names[number as usize].as_str());
        let sum = |from: Date, to: Date| tally.days.range(from..=to).map(|(_, verdicts)| *verdicts).sum::<Verdicts>();
        for window in &mut self.windows {
            let Some(days) = window.days.map(i64::from) else {
                window.verdicts += sum(Date::MIN, Date::MAX);
                tally.totals.iter().for_each(|(fact, times)| window.count(named(*fact), *times));
                continue;
            };
            let span = calendar.days_ago(days - 1)..=calendar.today;
            window.verdicts += sum(*span.start(), *span.end());
            window.previous += sum(calendar.days_ago(2 * days - 1), calendar.days_ago(days));
            let inside = tally.recent.iter().filter(|((day, _), _)| span.contains(day));
            inside.for_each(|((_, fact), times)| window.count(named(*fact), (*times).into()));
        }
        for (monday, verdicts) in &mut self.weeks {
            *verdicts += sum(*monday, monday.saturating_add(jiff::Span::new().days(6)));
        }
    }

    fn add(&mut self, other: &Self) {
        self.windows.iter_mut().zip(&other.windows).for_each(|(window, more)| window.add(more));
        self.weeks.values_mut().zip(other.weeks.values()).for_each(|(week, more)| *week += *more);
    }

    /// The last `days` days, if the calendar has that window; with `None`, all time.
    pub fn window(&self, days: Option<u32>) -> Option<&Window> {
        self.windows.iter().find(|window| window.days == days)
    }

    /// The last 8 ISO weeks by their Mondays, oldest first, empty ones included.
    pub fn weeks(&self) -> impl Iterator<Item = (Date, Verdicts)> {
        self.weeks.iter().map(|(monday, verdicts)| (*monday, *verdicts))
    }

    fn to_json(&self) -> Json {
        let week = |(monday, verdicts): (Date, Verdicts)| {
            let iso = monday.iso_week_date();
            let mut value = verdicts.to_json();
            value.set("week", Some(format!("{}-W{:02}", iso.year(), iso.week())));
            value.set("start", Some(monday.to_string()));
            value.set("revise_percent", Some(verdicts.revise_rate().map(|rate| u32::from(rate.get()))));
            value
        };
        let name = |window: &Window| window.days.map_or("all".to_owned(), |days| days.to_string());
        let mut value = self.window(None).map(Window::counts_json).unwrap_or_default();
        value.set(
            "windows",
            Some(Json::Object(self.windows.iter().map(|window| (name(window), window.to_json())).collect())),
        );
        value.set("weeks", Some(self.weeks().map(week).collect::<Json>()));
        value
    }
}

/// One project on one day. It holds no path.
#[derive(Clone, Debug)]
pub struct ProjectReport {
    name: String,
    trends: Trends,
    /// `None` when no file of it has a record. Written once, so that a report costs little for a project that has not changed.
    json: Option<String>,
    problems: Vec<Problem>,
    problem_count: usize,
}

impl ProjectReport {
    /// Adds up the tallies of a project's files: its own first, then its worktrees'. `id` must be opaque.
    pub fn new<'a>(id: &str, tallies: impl IntoIterator<Item = &'a Tally>, calendar: &Calendar) -> Self {
        let tallies: Vec<_> = tallies.into_iter().collect();
        let (mut trends, mut days) = (Trends::empty(calendar), BTreeMap::<Date, Verdicts>::new());
        for tally in &tallies {
            trends.count(tally, calendar);
            tally.days.iter().for_each(|(day, verdicts)| *days.entry(*day).or_default() += *verdicts);
        }
        let names = tallies
            .iter()
            .map(|tally| &*tally.project)
            .chain(tallies.iter().map(|tally| last_part(tally.project_path())));
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or("(unnamed)").to_owned();

        let json = tallies.iter().any(|tally| tally.has_records).then(|| {
            let mut text = format!(
                "{{\"id\":{},\"name\":{},{}",
                Json::from(id),
                Json::from(&*name),
                &trends.to_json().to_string()[1..]
            );
            text.pop();
            // A year has many days, and writing them directly is several times faster.
            text.push_str(",\"days\":[");
            for (day, counts) in &days {
                let (approve, revise, block) = (counts.approve(), counts.revise(), counts.block());
                let _ = write!(text, r#"{{"date":"{day}","APPROVE":{approve},"REVISE":{revise},"BLOCK":{block}}},"#);
            }
            [text.trim_end_matches(','), "]}"].concat()
        });
        let problems = tallies.iter().flat_map(|tally| &tally.problems).cloned().collect();
        Self { name, trends, json, problems, problem_count: tallies.iter().map(|tally| tally.problem_count).sum() }
    }

    /// Stands for something that has no records but must be warned of, such as a root that cannot be read.
    pub fn unreadable(name: &str, problem: Problem, calendar: &Calendar) -> Self {
        Self {
            name: name.to_owned(),
            trends: Trends::empty(calendar),
            json: None,
            problems: vec![problem],
            problem_count: 1,
        }
    }

    /// Its name, by its records.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its counts.
    pub fn trends(&self) -> &Trends {
        &self.trends
    }
}

/// Every project on one day.
#[derive(Clone, Debug)]
pub struct Report {
    today: Date,
    projects: Vec<Arc<ProjectReport>>,
    overall: Trends,
}

impl Report {
    /// Puts together projects that were made with the same calendar.
    pub fn new(mut projects: Vec<Arc<ProjectReport>>, calendar: &Calendar) -> Self {
        projects.sort_by_cached_key(|project| project.name.to_lowercase());
        let mut overall = Trends::empty(calendar);
        projects.iter().for_each(|project| overall.add(&project.trends));
        Self { today: calendar.today, projects, overall }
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

    /// The first few problems of each file, with its project's name.
    pub fn warnings(&self) -> impl Iterator<Item = (&str, &Problem)> {
        let all =
            self.projects.iter().flat_map(|project| project.problems.iter().map(|problem| (project.name(), problem)));
        all.take(LISTED_WARNINGS)
    }

    /// The reply of `GET /api/metrics`.
    pub fn to_json_text(&self) -> String {
        let warning = |(project, problem): (&str, &Problem)| {
            Json::object([
                ("project", project.into()),
                ("line", problem.line().into()),
                ("reason", problem.reason().into()),
            ])
        };
        let head = Json::object([
            ("today", self.today.to_string().into()),
            ("parse_warnings", self.parse_warnings().into()),
            ("warnings", self.warnings().map(warning).collect()),
            ("overall", self.overall.to_json()),
        ])
        .to_string();
        let projects = self.projects.iter().filter_map(|project| project.json.as_deref());
        let separated = projects.flat_map(|project| [",", project]).skip(1);
        [&head[..head.len() - 1], ",\"projects\":["]
            .into_iter()
            .chain(separated)
            .chain(["]}"])
            .collect::<Vec<_>>()
            .concat()
    }
}
