//! The counts of one file, kept up as it grows.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;
use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::{
    Calendar, Memory, Repository, Verdicts, last_part, project_path,
    record::{Fact, Record, Unreadable},
};
use crate::{Problem, limits::RECORD_BYTES, text::first_chars};

/// Further problems of a file are only counted.
const KEPT_PROBLEMS: usize = 20;
const NAME_CHARS: usize = 100;
/// Records of further origins count with the first.
const MOST_ORIGINS: usize = 512;
const MOST_PROJECT_NAMES: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct ProjectName {
    pub(super) name: String,
    pub(super) records: u64,
    /// It is only the name of the folder that its writer was in.
    pub(super) is_folders: bool,
}

/// What one file's records add up to. Its size follows the number of days and reviewers, not of records.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Tally {
    zone: TimeZone,
    /// Facts from before this day are in no window, now or later, so they are only totalled.
    horizon: Date,
    pub(super) names: IndexSet<String>,
    pub(super) totals: HashMap<Fact<u32>, u64>,
    pub(super) recent: HashMap<(Date, Fact<u32>), u32>,
    pub(super) days: BTreeMap<Date, Verdicts>,
    /// The names that its records give their project.
    pub(super) project_names: Vec<ProjectName>,
    /// The repository that its latest record notes.
    pub(super) repository: Option<Repository>,
    /// A record of a later day is a mistake.
    latest_day: Date,
    pub(super) has_records: bool,
    /// The time of its earliest record that counts.
    pub(super) first_record: Option<Timestamp>,
    last_record: Option<Timestamp>,
    /// The times at which its folders changed hands, in order. Records on two sides of one have two origins.
    cuts: Vec<Timestamp>,
    pub(super) problems: Vec<Problem>,
    pub(super) problem_count: usize,
    pub(super) cwd: String,
    /// The records that came from another repository or folder than the first, as when a path is used again.
    pub(super) others: Vec<Tally>,
    line: usize,
    /// The first line with a character that stands for bytes which were no text.
    garbled_line: Option<usize>,
    pending: String,
    /// The rest of this line is skipped, since it is too long.
    skipping: bool,
    after_cr: bool,
}

impl Tally {
    /// Returns an empty tally, good for `calendar`'s windows from its day on.
    pub fn new(calendar: &Calendar) -> Self {
        Self::empty(calendar.zone.clone(), calendar.horizon(), calendar.days_ago(-1))
    }

    fn empty(zone: TimeZone, horizon: Date, latest_day: Date) -> Self {
        Self {
            zone,
            horizon,
            others: Vec::new(),
            names: IndexSet::new(),
            totals: HashMap::new(),
            recent: HashMap::new(),
            days: BTreeMap::new(),
            project_names: Vec::new(),
            repository: None,
            latest_day,
            has_records: false,
            first_record: None,
            last_record: None,
            cuts: Vec::new(),
            problems: Vec::new(),
            problem_count: 0,
            cwd: String::new(),
            line: 1,
            garbled_line: None,
            pending: String::new(),
            skipping: false,
            after_cr: false,
        }
    }

    /// Returns an empty tally that still knows its project, so that a problem can be named by it.
    #[must_use]
    pub fn emptied(&self, calendar: &Calendar) -> Self {
        Self {
            project_names: self.project_names.clone(),
            repository: self.repository.clone(),
            cwd: self.cwd.clone(),
            ..Self::new(calendar)
        }
    }

    /// Has it count apart the records before and after each of these times.
    #[must_use]
    pub fn with_cuts(self, mut cuts: Vec<Timestamp>) -> Self {
        cuts.sort();
        Self { cuts, ..self }
    }

    /// Returns the cuts with which the file must be read again, if it has counted together what `memory` tells apart.
    pub fn cuts_needed(&self, memory: &Memory) -> Option<Vec<Timestamp>> {
        let parts = || std::iter::once(self).chain(&self.others);
        let is_cut_through = |part: &Self| {
            let is_inside = |cut: &Timestamp| part.first_record < Some(*cut) && Some(*cut) <= part.last_record;
            memory.changes(part.folder()).iter().any(|cut| is_inside(cut) && !self.cuts.contains(cut))
        };
        parts().any(is_cut_through).then(|| parts().flat_map(|part| memory.changes(part.folder())).collect())
    }

    /// Moves on to a later day, so that its records are not taken for ones from the future.
    pub fn follow(&mut self, calendar: &Calendar) {
        self.latest_day = calendar.days_ago(-1);
    }

    /// Its first few problems, and how many it has in all.
    pub fn problems(&self) -> (&[Problem], usize) {
        (&self.problems, self.problem_count)
    }

    /// Takes more of the file's text, cut anywhere.
    pub fn push(&mut self, mut text: &str) {
        let is_garbled =
            self.garbled_line.is_none() && memchr::memmem::find(text.as_bytes(), "\u{fffd}".as_bytes()).is_some();
        while !text.is_empty() {
            if std::mem::take(&mut self.after_cr) {
                text = text.strip_prefix('\n').unwrap_or(text);
            }
            let end = memchr::memchr2(b'\n', b'\r', text.as_bytes());
            let part = &text[..end.unwrap_or(text.len())];
            if is_garbled && part.contains('\u{fffd}') {
                self.garbled_line.get_or_insert(self.line);
            }
            if !self.skipping && self.pending.len() + part.len() > RECORD_BYTES {
                (self.skipping, self.pending) = (true, String::new());
                self.add_problem(Problem::at(self.line, "the line is over the limit of 1 MB"));
            }
            match end {
                _ if self.skipping => {}
                None => self.pending.push_str(part),
                Some(_) if self.pending.is_empty() => self.count_or_report(part),
                Some(_) => {
                    let line = std::mem::take(&mut self.pending) + part;
                    self.count_or_report(&line);
                }
            }
            let Some(end) = end else { return };
            (self.line, self.skipping, self.after_cr) = (self.line + 1, false, text.as_bytes()[end] == b'\r');
            text = &text[end + 1..];
        }
    }

    /// Call this at the file's present end. A last line with no newline counts if it is whole, and else waits.
    pub fn resolve(&mut self) {
        let line = std::mem::take(&mut self.pending);
        match self.count(&line) {
            Ok(()) => {}
            Err(Unreadable::Syntax) => self.pending = self.count_joined(&line).to_owned(),
            Err(unreadable) => self.add_problem(Problem::at(self.line, unreadable.reason())),
        }
    }

    /// Notes a problem, such as that the file cannot be read. Its reason must hold no path.
    pub fn add_problem(&mut self, problem: Problem) {
        self.problem_count += 1;
        if self.problems.len() < KEPT_PROBLEMS {
            self.problems.push(problem);
        }
    }

    /// Notes that the file has bytes which are no text, at the first line that shows them.
    #[doc(hidden)]
    pub fn add_encoding_problem(&mut self, problem: Problem) {
        self.add_problem(self.garbled_line.map_or(problem.clone(), |line| Problem::at(line, problem.reason())));
    }

    /// Returns the project's folder by its first record, without a worktree's part. It may be below the project's root.
    pub(crate) fn project_path(&self) -> &str {
        project_path(&self.cwd)
    }

    fn count_or_report(&mut self, line: &str) {
        let problem = match self.count(line) {
            Err(Unreadable::Syntax) if self.count_joined(line).trim().is_empty() => None,
            counted => counted.err(),
        };
        if let Some(unreadable) = problem {
            self.add_problem(Problem::at(self.line, unreadable.reason()));
        }
    }

    /// A record that is added to a file with no last newline joins the one before it. This counts each whole one, and returns the rest of the line.
    fn count_joined<'a>(&mut self, line: &'a str) -> &'a str {
        let mut rest = line.trim_start_matches('\u{feff}').trim_start();
        while rest.starts_with('{') {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
            let Some(Ok(_)) = values.next() else { break };
            let (record, after) = rest.split_at(values.byte_offset());
            if let Err(unreadable) = self.count(record) {
                self.add_problem(Problem::at(self.line, unreadable.reason()));
            }
            rest = after.trim_start();
        }
        rest
    }

    fn count(&mut self, line: &str) -> Result<(), Unreadable> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return Ok(());
        }
        let mut is_future = false;
        Record::read(line, |record, counted| {
            let time = counted.as_ref().map(|(ts, _)| *ts);
            let (counted, latest_day) =
                (counted.map(|(ts, fact)| (self.zone.to_datetime(ts).date(), fact)), self.latest_day);
            let part = self.part_for(record, time);
            part.note_project(record);
            part.first_record = part.first_record.into_iter().chain(time).min();
            part.last_record = part.last_record.max(time);
            match counted {
                Some((day, _)) if day > latest_day => is_future = true,
                Some((day, fact)) => part.add(day, fact),
                None => {}
            }
        })?;
        if is_future { Err(Unreadable::Content("ts is in the future")) } else { Ok(()) }
    }

    /// A record goes with those that note the same repository and remote. One that notes none goes with those
    /// from its folder that name the same project.
    fn is_origin_of(&self, record: &Record<'_>) -> bool {
        match (record.repository.as_str(), record.cwd.as_str()) {
            (Some(path), _) => {
                self.repository.as_ref().is_some_and(|it| it.path() == path && it.remote() == record.remote.as_str())
            }
            (None, Some(cwd)) => {
                let name = project_name(record);
                let is_named_alike = name.is_empty() || self.project_names.first().is_none_or(|it| it.name == name);
                self.repository.is_none()
                    && (self.cwd.is_empty() || cwd.is_empty() || (self.cwd == cwd && is_named_alike))
            }
            (None, None) => true,
        }
    }

    fn part_for(&mut self, record: &Record<'_>, time: Option<Timestamp>) -> &mut Self {
        let period = |time: Timestamp| self.cuts.partition_point(|cut| *cut <= time);
        let fits = |part: &Self| {
            part.is_origin_of(record)
                && time.zip(part.first_record).is_none_or(|(own, first)| period(own) == period(first))
        };
        if !self.has_records || fits(self) {
            return self;
        }
        let index = self.others.iter().position(fits).unwrap_or(self.others.len());
        if index >= MOST_ORIGINS {
            return self;
        }
        if index == self.others.len() {
            self.others.push(Self::empty(self.zone.clone(), self.horizon, self.latest_day));
        }
        &mut self.others[index]
    }

    /// Returns the repository that its records note, or else their folder.
    pub(super) fn folder(&self) -> &str {
        self.repository.as_ref().map_or(self.project_path(), Repository::path)
    }

    /// Returns the folders about which git should be asked, each with the time of its latest record.
    #[doc(hidden)]
    pub fn folders(&self) -> impl Iterator<Item = (&str, Option<Timestamp>)> {
        std::iter::once(self).chain(&self.others).map(|part| (part.folder(), part.last_record))
    }

    fn note_project(&mut self, record: &Record<'_>) {
        self.has_records = true;
        let cwd = record.cwd.as_str().unwrap_or_default();
        if self.cwd.is_empty() {
            self.cwd = cwd.to_owned();
        }
        if let Some(path) =
            record.repository.as_str().filter(|path| self.repository.as_ref().is_none_or(|known| known.path() != *path))
        {
            self.repository = Some(Repository::noted(path, record.remote.as_str()));
        }
        let name = project_name(record);
        if let Some(known) = self.project_names.iter_mut().find(|known| known.name == name) {
            known.records += 1;
        } else if !name.is_empty() && self.project_names.len() < MOST_PROJECT_NAMES {
            self.project_names.push(ProjectName {
                name: name.to_owned(),
                records: 1,
                is_folders: name == last_part(cwd),
            });
        }
    }

    fn add(&mut self, day: Date, fact: Fact<&str>) {
        if let Fact::Verdict { verdict, .. } = fact
            && let Some(counted) = Verdicts::of(verdict)
        {
            *self.days.entry(day).or_default() += counted;
        }
        let fact = fact.map(|name, is_reviewer| {
            let (name, lower) = (display_name(name), is_reviewer && name.chars().any(char::is_uppercase));
            let name = &*if lower { name.to_lowercase().into() } else { std::borrow::Cow::Borrowed(name) };
            self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.to_owned()).0) as u32
        });
        *self.totals.entry(fact).or_default() += 1;
        if day >= self.horizon {
            *self.recent.entry((day, fact)).or_default() += 1;
        }
    }
}

/// The name that a record gives its project, or an empty one. One that starts with a hyphen only spells a path.
fn project_name<'a>(record: &'a Record<'_>) -> &'a str {
    record.project.as_str().map(str::trim).filter(|name| !name.starts_with('-')).map(display_name).unwrap_or_default()
}

/// A name as reports give it: short, and never a path.
fn display_name(name: &str) -> &str {
    let is_path = name.starts_with(['/', '~', '\\']) || name.get(1..3) == Some(":\\");
    first_chars(if is_path { last_part(name) } else { name }, NAME_CHARS)
}
