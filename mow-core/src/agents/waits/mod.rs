//! How long agents waited for a person, and for what.

mod line;
mod rule;
mod summary;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use indexmap::IndexSet;
use jiff::{Span, Timestamp, civil::Date, tz::TimeZone};

use line::{Command, Line, Subject};
pub use summary::{ProjectWaits, RequestWaits, Summary};

use crate::agents::fleet::Answer;

/// How many days of waits are kept.
#[doc(hidden)]
pub const KEPT_DAYS: u32 = 90;
/// How often a request must have been approved before a rule is suggested.
const APPROVALS: usize = 5;

/// It sorts by agent and then by time, which puts overlapping waits side by side.
#[derive(Clone, Copy, Debug)]
struct Entry {
    agent: u64,
    since: i64,
    serial: u32,
    length: u32,
    subject: u32,
    answer: Answer,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    count: usize,
    whole: Duration,
    /// Without what overlaps an earlier wait of the same agent.
    own: Duration,
    approved: usize,
    refused: usize,
}

/// Adds up the lines that [waits](crate::fleet::Wait) display as.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Ledger {
    /// Each day with its first millisecond, oldest first.
    days: Vec<(Date, i64)>,
    subjects: IndexSet<String>,
    entries: Vec<Entry>,
}

impl Ledger {
    /// Returns an empty ledger of the last `days` days in `zone`, today included: at least 1, and at most [`KEPT_DAYS`].
    pub fn new(days: u32, now: Timestamp, zone: &TimeZone) -> Self {
        let day = |ago: u32| {
            let date = zone.to_datetime(now).date().saturating_sub(Span::new().days(i64::from(ago)));
            (date, zone.to_timestamp(date.into()).map_or(i64::MIN, Timestamp::as_millisecond))
        };
        Self {
            days: (0..days.clamp(1, KEPT_DAYS)).rev().map(day).collect(),
            subjects: IndexSet::new(),
            entries: Vec::new(),
        }
    }

    /// Returns when its first day began.
    pub fn start(&self) -> Timestamp {
        Timestamp::from_millisecond(self.days[0].1).unwrap_or(Timestamp::MIN)
    }

    /// Takes in whole lines. Those that are torn, or from before its first day, are skipped.
    pub fn read(&mut self, text: &str) {
        for line in text.lines().filter_map(Line::read).filter(|line| line.since >= self.days[0].1) {
            let Line { since, length, answer, agent, serial, subject } = line;
            let known = self.subjects.get_index_of(subject);
            let added = || Subject::read(subject).map(|_| self.subjects.insert_full(subject.to_owned()).0);
            if let Some(subject) = known.or_else(added) {
                self.entries.push(Entry { agent, since, serial, length, subject: subject as u32, answer });
            }
        }
    }

    /// Returns what the waits cost. One that was written twice counts once.
    pub fn summary(mut self) -> Summary {
        self.entries.sort_unstable_by_key(|entry| (entry.agent, entry.since, entry.serial));
        self.entries.dedup_by_key(|entry| (entry.agent, entry.since, entry.serial));
        let mut sums = vec![Sum::default(); self.subjects.len()];
        let mut by_day: Vec<_> = self.days.iter().map(|(date, _)| (*date, Duration::ZERO)).collect();
        for waits in self.entries.chunk_by(|one, next| one.agent == next.agent) {
            let mut counted_until = i64::MIN;
            for wait in waits {
                let end = wait.since.saturating_add(wait.length.into());
                let own = Duration::from_millis((end - wait.since.max(counted_until)).try_into().unwrap_or(0));
                counted_until = counted_until.max(end);
                by_day[self.days.partition_point(|(_, start)| *start <= wait.since).saturating_sub(1)].1 += own;
                let sum = &mut sums[wait.subject as usize];
                (sum.count, sum.own, sum.whole) =
                    (sum.count + 1, sum.own + own, sum.whole + Duration::from_millis(wait.length.into()));
                sum.approved += usize::from(wait.answer == Answer::Approved);
                sum.refused += usize::from(wait.answer == Answer::Refused);
            }
        }
        let subjects: Vec<_> = self.subjects.iter().filter_map(|subject| Subject::read(subject)).zip(sums).collect();
        Summary {
            version: 1,
            days: self.days.len() as u32,
            count: self.entries.len(),
            total: by_day.iter().map(|(_, total)| *total).sum(),
            median: median(self.entries.iter().map(|entry| entry.length).collect()),
            projects: by_project(&subjects),
            requests: by_request(&subjects),
            by_day,
        }
    }
}

type Subjects<'a> = [(Subject<'a>, Sum)];

fn by_project(subjects: &Subjects<'_>) -> Vec<ProjectWaits> {
    let mut projects = BTreeMap::<_, ProjectWaits>::new();
    for (Subject { project: name, .. }, sum) in subjects {
        let project = projects
            .entry(name)
            .or_insert_with(|| ProjectWaits { project: (*name).to_owned(), ..ProjectWaits::default() });
        (project.count, project.total) = (project.count + sum.count, project.total + sum.own);
    }
    let mut projects: Vec<_> = projects.into_values().collect();
    projects.sort_by_key(|project| Reverse(project.total));
    projects
}

fn by_request(subjects: &Subjects<'_>) -> Vec<RequestWaits> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (subject, sum) in subjects {
        groups.entry(subject.request).or_default().push((subject, sum));
    }
    let group = |(request, sums): (&str, Vec<(&Subject, &Sum)>)| RequestWaits {
        request: request.to_owned(),
        count: sums.iter().map(|(_, sum)| sum.count).sum(),
        total: sums.iter().map(|(_, sum)| sum.whole).sum(),
        approved: sums.iter().map(|(_, sum)| sum.approved).sum(),
        refused: sums.iter().map(|(_, sum)| sum.refused).sum(),
        rules: rules(&sums),
    };
    let mut requests: Vec<_> = groups.into_iter().map(group).collect();
    requests.sort_by_key(|request| Reverse(request.total));
    requests
}

/// The rules for each command of one group that was approved often enough and never refused.
fn rules(group: &[(&Subject, &Sum)]) -> Vec<String> {
    // A refusal whose exact command was not kept may have been of any of them.
    if group.iter().any(|(subject, sum)| subject.command == Command::Plain && sum.refused > 0) {
        return Vec::new();
    }
    let mut commands = BTreeMap::<&str, Vec<_>>::new();
    for (subject, sum) in group {
        if let Command::Exact(command) = subject.command {
            commands.entry(command).or_default().push((subject.host, sum));
        }
    }
    let mut rules = Vec::new();
    for (command, sums) in commands {
        let approved: usize = sums.iter().map(|(_, sum)| sum.approved).sum();
        if approved >= APPROVALS && sums.iter().all(|(_, sum)| sum.refused == 0) {
            let hosts: BTreeSet<_> = sums.iter().map(|(host, _)| *host).collect();
            rules.extend(hosts.into_iter().filter_map(|host| rule::allow_rule(host, command)));
        }
    }
    rules
}

fn median(mut lengths: Vec<u32>) -> Duration {
    let count = lengths.len();
    let mut at = |index| Duration::from_millis((*lengths.select_nth_unstable(index).1).into());
    if count == 0 { Duration::ZERO } else { (at(count / 2) + at((count - 1) / 2)) / 2 }
}
