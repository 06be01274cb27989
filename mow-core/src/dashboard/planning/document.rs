//! What a file in a phase's folder is, by its name.

use crate::PhaseId;

/// A plan's or summary's number, with its letter: `05b`.
pub(super) type Number = (u32, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plan,
    Summary,
    Status,
    Context,
    Research,
    Verification,
    Acceptance,
    /// `UAT.md`, the acceptance tests that the person goes through.
    Trial,
    Other,
}

/// A Markdown file in a phase's folder, as its name describes it.
pub(super) struct Document<'a> {
    pub(super) file: &'a str,
    pub(super) kind: Kind,
    pub(super) number: Option<Number>,
}

impl<'a> Document<'a> {
    /// `file` may be one folder down, where only plans and summaries count.
    pub(super) fn named(file: &'a str, phase: &PhaseId) -> Option<Self> {
        let Some((folder, name)) = file.split_once('/') else { return Self::at_top(file, phase) };
        let inside = Self::at_top(name, phase).filter(|inside| matches!(inside.kind, Kind::Plan | Kind::Summary))?;
        // `plans/PLAN-01.md` and `01-plan/PLAN.md`; but `archive/` and `research/` hold none of the phase's own.
        let lower = folder.to_ascii_lowercase();
        let numbers = without_phase(&lower, phase).split(['-', '_']).filter(|part| !matches!(*part, "" | "plan"));
        let number = numbers.map_while(plan_number).last().or_else(|| plan_number(lower.split(['-', '_']).next()?));
        let is_for_plans = number.is_some() || matches!(&*lower, "plans" | "plan" | "summaries");
        is_for_plans.then(|| Self { file, kind: inside.kind, number: inside.number.or(number) })
    }

    fn at_top(file: &'a str, phase: &PhaseId) -> Option<Self> {
        let lower = file.to_ascii_lowercase();
        let stem = lower.strip_suffix(".md").filter(|stem| !stem.starts_with('.'))?;
        let parts: Vec<_> = without_phase(stem, phase).split(['-', '_']).filter(|part| !part.is_empty()).collect();
        let kind_of = |part: &str| match part {
            "plan" => Kind::Plan,
            "summary" => Kind::Summary,
            "status" => Kind::Status,
            "context" => Kind::Context,
            "research" => Kind::Research,
            "verification" => Kind::Verification,
            _ => Kind::Other,
        };
        let (kind, number) = match parts[..] {
            ["human", "uat"] => (Kind::Acceptance, None),
            ["uat"] => (Kind::Trial, None),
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

/// A name without the phase's own id in front.
fn without_phase<'a>(name: &'a str, phase: &PhaseId) -> &'a str {
    let is_own = |(id, _): &(PhaseId, &str)| id == phase && !name.starts_with("plan-") && !name.starts_with("summary-");
    let own = PhaseId::leading(name).filter(is_own).or_else(|| PhaseId::leading_with_milestone(name).filter(is_own));
    own.map_or(name, |(_, rest)| rest)
}

pub(super) fn plan_number(part: &str) -> Option<Number> {
    let (digits, suffix) = part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
    (suffix.len() <= 1 || suffix.starts_with('.')).then(|| Some((digits.parse().ok()?, suffix.to_owned())))?
}
