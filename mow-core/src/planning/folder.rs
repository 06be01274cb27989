//! One folder in `phases/`: its plans, and how many of them are complete.

use std::{collections::BTreeMap, time::Duration};

use super::markdown::{Table, front_matter, garbled, is_blank};
use crate::{
    PhaseId, Problem,
    text::{capitalize, words},
    time,
};

const MOST_PROBLEMS: usize = 5;

/// One plan of a phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    id: String,
    status: String,
    duration: Option<Duration>,
}

impl Plan {
    /// Its number, such as `07-01`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its status in lower case: `complete`, `in progress`, `not started`, or whatever `STATUS.md` says.
    pub fn status(&self) -> &str {
        &self.status
    }

    /// Whether it is complete.
    pub fn is_complete(&self) -> bool {
        self.status == "complete"
    }

    /// How long it took.
    pub fn duration(&self) -> Option<Duration> {
        self.duration
    }
}

/// What a phase's folder says about its progress.
#[derive(Clone, Debug)]
pub struct PhaseFolder {
    pub(crate) phase: PhaseId,
    pub(crate) name: String,
    pub(crate) plans: Vec<Plan>,
    /// How far the work before planning has come.
    pub(crate) stage: Option<&'static str>,
    pub(crate) has_work: bool,
    problems: Vec<(String, Problem)>,
}

impl PhaseFolder {
    /// The phase that a folder such as `07-state-coherence` belongs to.
    pub fn phase_of(folder: &str) -> Option<PhaseId> {
        PhaseId::leading(folder).map(|(phase, _)| phase)
    }

    /// Reads the folder named `folder`, which holds `files`. `read` gives a file's text, and is called
    /// only for those that matter. `None` when the name has no phase id.
    pub fn scan(folder: &str, files: &[String], mut read: impl FnMut(&str) -> Option<String>) -> Option<Self> {
        let (phase, slug) = PhaseId::leading(folder)?;
        let name =
            slug.split(['-', '_', ' ']).filter(|word| !word.is_empty()).map(capitalize).collect::<Vec<_>>().join(" ");
        let documents: Vec<_> = files.iter().filter_map(|file| Document::named(file, &phase)).collect();
        let of_kind = |kind| documents.iter().filter(move |document| document.kind == kind);

        let mut problems = Vec::new();
        let mut plans = Vec::new();
        if let Some(status) = of_kind(Kind::Status).next() {
            let text = read(status.file).unwrap_or_default();
            let table = Table::find(&text, "plan progress", "plan");
            let found = garbled(&text).into_iter().chain(table.missing_column("Plan Progress", "Plan"));
            problems.extend(found.take(MOST_PROBLEMS).map(|problem| (status.file.to_owned(), problem)));
            plans = listed_plans(&table);
        }
        if plans.is_empty() {
            let mut status =
                |file| read(file).and_then(|text| front_matter(&text, "status")).map(|status| words(&status));
            let summaries: BTreeMap<_, _> =
                of_kind(Kind::Summary).map(|summary| (&summary.number, summary.file)).collect();
            let mut numbered = BTreeMap::new();
            for plan in of_kind(Kind::Plan) {
                if status(plan.file).as_deref() == Some("superseded") {
                    continue;
                }
                let state = match summaries.get(&plan.number).map(|summary| status(summary)) {
                    None => "not started",
                    Some(Some(status)) if status == "blocked" => "blocked",
                    Some(_) => "complete",
                };
                let id = match &plan.number {
                    Some((number, letter)) => format!("{}-{number:02}{letter}", phase.short()),
                    None => phase.short().to_owned(),
                };
                numbered.insert(&plan.number, Plan { id, status: state.to_owned(), duration: None });
            }
            plans = numbered.into_values().collect();
        }

        let stages = [(Kind::Research, "Researching"), (Kind::Context, "Discussing")];
        let stage = stages.into_iter().find_map(|(kind, stage)| of_kind(kind).next().map(|_| stage));
        let has_work = !plans.is_empty() || documents.iter().any(|document| document.kind != Kind::Status);
        Some(Self { phase, name, plans, stage, has_work, problems })
    }

    /// Its plans.
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// What could not be read, each with its file's name.
    pub fn problems(&self) -> &[(String, Problem)] {
        &self.problems
    }

    pub(crate) fn done(&self) -> usize {
        self.plans.iter().filter(|plan| plan.is_complete()).count()
    }
}

fn listed_plans(table: &Table) -> Vec<Plan> {
    let plan = |(_, row): &(usize, Vec<String>)| {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Plan,
    Summary,
    Status,
    Context,
    Research,
    Other,
}

/// A Markdown file in a phase's folder, as its name describes it.
struct Document<'a> {
    file: &'a str,
    kind: Kind,
    /// A plan's or summary's number, with its letter: `05b`.
    number: Option<(u32, String)>,
}

impl<'a> Document<'a> {
    fn named(file: &'a str, phase: &PhaseId) -> Option<Self> {
        let lower = file.to_ascii_lowercase();
        let stem = lower.strip_suffix(".md").filter(|stem| !stem.starts_with('.'))?;
        let own = PhaseId::leading(stem)
            .filter(|(id, _)| id == phase && !stem.starts_with("plan-") && !stem.starts_with("summary-"));
        let parts: Vec<_> =
            own.map_or(stem, |(_, rest)| rest).split(['-', '_']).filter(|part| !part.is_empty()).collect();
        let kind_of = |part: &str| match part {
            "plan" => Kind::Plan,
            "summary" => Kind::Summary,
            "status" => Kind::Status,
            "context" => Kind::Context,
            "research" => Kind::Research,
            _ => Kind::Other,
        };
        let (kind, number) = match parts[..] {
            // 07-PLAN-01-api.md
            [word, number, ..] if kind_of(word) != Kind::Other && plan_number(number).is_some() => {
                (kind_of(word), plan_number(number))
            }
            // PLAN.md, 07-CONTEXT.md
            [word] => (kind_of(word), None),
            // 07-01-PLAN.md, 07-01-api-PLAN.md; but 07-PLAN-REVIEW.md and 07-TEST-PLAN.md are no plans.
            [ref before @ .., word] => {
                let numbers = before.iter().map_while(|part| plan_number(part));
                numbers.last().map_or((Kind::Other, None), |number| (kind_of(word), Some(number)))
            }
            [] => (Kind::Other, None),
        };
        Some(Self { file, kind, number })
    }
}

fn plan_number(part: &str) -> Option<(u32, String)> {
    let (digits, suffix) = part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
    (suffix.len() <= 1 || suffix.starts_with('.')).then(|| Some((digits.parse().ok()?, suffix.to_owned())))?
}
