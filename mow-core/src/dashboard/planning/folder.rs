//! One folder in `phases/`: its plans, and how many of them are complete.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;

use super::{
    Verification,
    document::{Document, Kind, Number, plan_number},
    markdown::{Cells, Table, front_matter, garbled, is_blank},
};
use crate::{
    PhaseId, Problem,
    text::{capitalize, quote, words},
    time,
};

const MOST_PROBLEMS: usize = 5;
const COMPLETE: &str = "complete";
const HALTED: &str = "halted";
/// A summary whose status starts with one of these words completes its plan.
const MEANS_COMPLETE: &[&str] =
    &["complete", "completed", "done", "finished", "success", "succeeded", "passed", "verified", "shipped"];

/// One plan of a phase.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Plan {
    id: String,
    status: String,
    duration: Option<Duration>,
}

impl Plan {
    /// Returns the plan's number, such as `07-01`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the plan's status in lower case: `complete`, `in progress`, `not started`, or whatever `STATUS.md` says.
    pub fn status(&self) -> &str {
        &self.status
    }

    /// Returns whether the plan is complete.
    pub fn is_complete(&self) -> bool {
        self.status == "complete"
    }

    pub(crate) fn has_halted(&self) -> bool {
        self.status == HALTED
    }

    /// Returns how long the plan took.
    pub fn duration(&self) -> Option<Duration> {
        self.duration
    }
}

/// What a phase's folder says about its progress.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct PhaseFolder {
    pub(crate) phase: PhaseId,
    pub(crate) name: String,
    pub(crate) plans: Vec<Plan>,
    /// How far the work before planning has come.
    pub(crate) stage: Option<&'static str>,
    pub(crate) has_work: bool,
    /// Its plans are known only by their summaries, so it may have more.
    has_only_summaries: bool,
    pub(crate) verification: Option<Verification>,
    verification_file: Option<String>,
    problems: Vec<(String, Problem)>,
}

impl PhaseFolder {
    /// Reads the folder named `folder`, which holds `files`; one in a folder of its own is `plans/PLAN-01.md`.
    /// `read` gives a file's text, and is called only for those that matter. `None` when the name has no phase id.
    pub fn scan(folder: &str, files: &[String], read: impl FnMut(&str) -> Option<String>) -> Option<Self> {
        let (phase, slug) = PhaseId::leading(folder)?;
        Some(Self::scan_as(phase, slug, files, read))
    }

    pub(super) fn scan_as(
        phase: PhaseId,
        slug: &str,
        files: &[String],
        mut read: impl FnMut(&str) -> Option<String>,
    ) -> Self {
        let name =
            slug.split(['-', '_', ' ']).filter(|word| !word.is_empty()).map(capitalize).collect::<Vec<_>>().join(" ");
        let mut documents: Vec<_> = files.iter().filter_map(|file| Document::named(file, &phase)).collect();
        // Of one that is both at the top and in a folder, the last counts.
        documents.sort_by_key(|document| !document.file.contains('/'));
        let of_kind = |kind| documents.iter().filter(move |document| document.kind == kind);
        let by_number = |kind| of_kind(kind).map(|document| (&document.number, document.file)).collect::<Files<'_>>();
        let (plan_files, mut problems) = (by_number(Kind::Plan), Vec::new());
        let summaries = read_summaries(&by_number(Kind::Summary), &mut read, &mut problems);
        let mut plans = Vec::new();
        if let Some(status) = of_kind(Kind::Status).next() {
            let text = read(status.file).unwrap_or_default();
            let table = Table::find(&text, "plan progress", "plan");
            let found = garbled(&text).into_iter().chain(table.missing_column("Plan Progress", "Plan"));
            plans = listed_plans(&table);
            let found = found.chain(catch_up(&mut plans, &summaries));
            problems.extend(found.take(MOST_PROBLEMS).map(|problem| (status.file.to_owned(), problem)));
        }
        let has_only_summaries = plans.is_empty() && plan_files.is_empty();
        if plans.is_empty() {
            plans = plans_of_files(&phase, &plan_files, &summaries, &mut read);
        }

        let verification_file = of_kind(Kind::Verification).find(|file| file.number.is_none()).map(|file| file.file);
        let verification = verification_file
            .and_then(&mut read)
            .and_then(|text| Verification::read(&text, || read(of_kind(Kind::Acceptance).next()?.file)));
        let trial = of_kind(Kind::Trial).next().map(|document| document.file);
        let (verification, verification_file) = match trial
            .and_then(&mut read)
            .and_then(|text| Verification::of_trial(&text))
        {
            Some(awaited) if verification.is_none_or(|known| known == Verification::Approved) => (Some(awaited), trial),
            _ => (verification, verification_file),
        };
        let halted = summaries.values().find(|summary| summary.status == HALTED);
        let (verification, verification_file) = match halted.filter(|_| plans.iter().any(Plan::has_halted)) {
            Some(summary) => (Some(Verification::Halted { since: None }), Some(summary.file)),
            None => (verification, verification_file),
        };
        let stages = [(Kind::Research, "Researching"), (Kind::Context, "Discussing")];
        let stage = stages.into_iter().find_map(|(kind, stage)| of_kind(kind).next().map(|_| stage));
        let has_work = !plans.is_empty() || documents.iter().any(|document| document.kind != Kind::Status);
        let verification_file = verification_file.map(str::to_owned);
        Self { phase, name, plans, stage, has_work, has_only_summaries, verification, verification_file, problems }
    }

    /// If it waits for a person and does not say since when, takes the time at which `modified` says that file was written.
    #[must_use]
    pub fn dated(mut self, modified: impl FnOnce(&str) -> Option<Timestamp>) -> Self {
        if let Some(
            Verification::NeedsPerson { since: since @ None, .. } | Verification::Halted { since: since @ None },
        ) = &mut self.verification
        {
            *since = self.verification_file.as_deref().and_then(modified);
        }
        self
    }

    /// Its phase.
    pub fn phase(&self) -> &PhaseId {
        &self.phase
    }

    /// Its complete plans, and all its plans.
    pub(crate) fn progress(&self) -> (usize, usize) {
        (self.done(), self.plans.len())
    }

    /// Works like [`progress`](Self::progress), but where the roadmap says that the phase has `planned` plans.
    pub(crate) fn progress_towards(&self, planned: Option<usize>) -> (usize, usize) {
        let (done, total) = self.progress();
        (done, planned.filter(|_| self.has_only_summaries && total > 0).map_or(total, |planned| planned.max(total)))
    }

    /// Returns whether every plan is complete, and no verification says otherwise.
    pub(crate) fn is_finished(&self, planned: Option<usize>) -> bool {
        let (done, total) = self.progress_towards(planned);
        self.verification.map_or(total > 0 && done == total, |it| it == Verification::Approved)
    }

    /// Its plans.
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// Returns what could not be read, each with its file's name.
    pub fn problems(&self) -> &[(String, Problem)] {
        &self.problems
    }

    pub(crate) fn done(&self) -> usize {
        self.plans.iter().filter(|plan| plan.is_complete()).count()
    }
}

/// Plans or summaries by their numbers.
type Files<'a> = BTreeMap<&'a Option<Number>, &'a str>;

fn status_of(file: &str, read: &mut impl FnMut(&str) -> Option<String>) -> Option<String> {
    read(file).and_then(|text| front_matter(&text, "status")).map(|status| words(&status))
}

/// A plan's summary, and the status that it gives that plan.
struct Summary<'a> {
    file: &'a str,
    status: String,
}

type Summaries<'a> = BTreeMap<&'a Option<Number>, Summary<'a>>;

/// Only a status that is known to mean so completes a plan, or none. Any status that is not known is a problem.
fn read_summaries<'a>(
    files: &Files<'a>,
    read: &mut impl FnMut(&str) -> Option<String>,
    problems: &mut Vec<(String, Problem)>,
) -> Summaries<'a> {
    let mut summaries = Summaries::new();
    for (number, file) in files {
        let written = status_of(file, read).filter(|status| !status.is_empty());
        let status = written.filter(|status| !MEANS_COMPLETE.contains(&status.split(' ').next().unwrap_or_default()));
        if let Some(odd) = status.as_deref().filter(|status| !matches!(*status, HALTED | "blocked" | "superseded")) {
            let reason = format!("the status {} is not known to mean complete, so its plan is not", quote(odd));
            problems.push(((*file).to_owned(), Problem::new(reason)));
        }
        summaries.insert(*number, Summary { file, status: status.unwrap_or_else(|| COMPLETE.to_owned()) });
    }
    summaries
}

fn plans_of_files(
    phase: &PhaseId,
    plans: &Files<'_>,
    summaries: &Summaries<'_>,
    read: &mut impl FnMut(&str) -> Option<String>,
) -> Vec<Plan> {
    // Where the plans were cleaned away, each numbered summary stands for one.
    let instead = summaries.iter().filter(|(number, _)| plans.is_empty() && number.is_some());
    let instead = instead.map(|(number, summary)| (number, &summary.file));
    let plan = |(number, file): (&&Option<Number>, &&str)| {
        let status = summaries.get(number).map_or("not started", |summary| &summary.status);
        if status == "superseded" || status_of(file, read).as_deref() == Some("superseded") {
            return None;
        }
        let id = match number {
            Some((number, letter)) => format!("{}-{number:02}{letter}", phase.short()),
            None => phase.short().to_owned(),
        };
        Some(Plan { id, status: status.to_owned(), duration: None })
    };
    plans.iter().chain(instead).filter_map(plan).collect()
}

/// Completes each plan whose summary the status file has not caught up with, and reports those on which the two disagree.
fn catch_up(plans: &mut [Plan], summaries: &Summaries<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for plan in plans {
        let id = plan.id.to_ascii_lowercase();
        let numbers =
            id.split(['-', '_', ' ', ':']).skip_while(|part| plan_number(part).is_none()).map_while(plan_number);
        let Some(Summary { file, status }) = summaries.get(&numbers.last()) else { continue };
        match (&*plan.status, &**status) {
            (_, HALTED) | ("not started" | "pending" | "in progress", COMPLETE) => plan.status.clone_from(status),
            (listed, COMPLETE) if listed != COMPLETE => {
                problems.push(Problem::new(format!("it says that plan {} is {listed}, yet {file} exists", plan.id)))
            }
            _ => {}
        }
    }
    problems
}

fn listed_plans(table: &Table<'_>) -> Vec<Plan> {
    let plan = |(_, row): &(usize, Cells<'_>)| {
        let id = Some(table.cell(row, &["plan"])).filter(|id| !is_blank(id))?;
        let written = table.cell(row, &["status"]);
        let status = match words(written.split('(').next()?).as_str() {
            "superseded" => return None,
            "complete" | "completed" | "done" => "complete".to_owned(),
            "" if written.contains(['✓', '✔', '✅']) => "complete".to_owned(),
            "" => "not started".to_owned(),
            other => other.to_owned(),
        };
        Some(Plan { id: id.to_owned(), status, duration: time::parse_duration(table.cell(row, &["duration"])) })
    };
    table.rows.iter().filter_map(plan).collect()
}
