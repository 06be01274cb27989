//! What one line of `ROADMAP.md` says.

use std::ops::RangeInclusive;

use super::{
    markdown::{cells, plain},
    state::fraction,
};
use crate::{
    PhaseId,
    text::{strip_prefix_ci, words},
};

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) phase: PhaseId,
    pub(crate) name: String,
    pub(crate) complete: bool,
    /// It is struck through, or marked as superseded.
    pub(super) struck: bool,
    /// The progress table says that it was superseded.
    pub(super) is_superseded: bool,
    pub(super) archived: bool,
    /// Its plans by the progress table.
    pub(crate) plans: Option<(usize, usize)>,
    /// How many plans its own section says that it has.
    pub(super) planned: Option<usize>,
}

impl Entry {
    pub(super) fn new(phase: PhaseId, title: &str) -> Self {
        let (name, complete) = without_marks(title);
        Self { phase, name, complete, struck: false, is_superseded: false, archived: false, plans: None, planned: None }
    }

    /// Returns how many plans it has by the roadmap, unless that calls it complete.
    pub(super) fn open_plans(&self) -> Option<usize> {
        self.plans.map(|(_, total)| total).max(self.planned).filter(|_| !self.complete && !self.archived)
    }

    /// Returns whether the entry was given up, and so is in no total.
    pub(crate) fn is_dropped(&self) -> bool {
        (self.struck || self.is_superseded) && !self.complete
    }
}

/// Returns the total in `3 plans` or `1/3 plans executed`.
pub(super) fn planned(text: &str) -> Option<usize> {
    let count = text.split_whitespace().next()?;
    count.rsplit('/').next()?.parse().ok()
}

const TICKS: [char; 3] = ['✅', '✓', '✔'];

/// Returns whether a note says that a phase was given up for another.
pub(super) fn says_superseded(text: &str) -> bool {
    let spoken = words(text);
    spoken == "superseded" || spoken.starts_with("superseded by ")
}

fn says_complete(text: &str) -> bool {
    matches!(words(text).split(' ').next(), Some("complete" | "completed" | "done" | "shipped"))
}

/// A name without what is noted after it, such as `✅ COMPLETE` or `(INSERTED)`, and whether that says it is complete.
fn without_marks(title: &str) -> (String, bool) {
    let unstruck = title.replace("~~", "");
    let title = plain(&unstruck);
    let (mut name, mut complete) = (&*title, false);
    if let Some(at) = name.find(|c| TICKS.contains(&c) || matches!(c, '🚧' | '🔄' | '📋' | '⏳')).filter(|at| *at > 0)
    {
        (name, complete) = (name[..at].trim_end(), name[at..].starts_with(TICKS));
    }
    if let Some((before, is_done)) = without_dated_note(name) {
        (name, complete) = (before, complete || is_done);
    }
    while let Some((before, note)) = name.strip_suffix([')', ']']).and_then(|open| open.rsplit_once(['(', '['])) {
        let note = words(note);
        let undated = note.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let counts_plans = note.starts_with(|c: char| c.is_ascii_digit())
            && matches!(
                note.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' '),
                "plan" | "plans" | "plans complete"
            );
        if !counts_plans
            && !matches!(undated, "inserted" | "in progress" | "complete" | "completed" | "done" | "shipped")
        {
            break;
        }
        (name, complete) = (before.trim_end(), complete || (!counts_plans && says_complete(undated)));
    }
    match name.strip_suffix(" COMPLETE").filter(|before| before.contains(char::is_lowercase)) {
        Some(before) => (before.trim_end_matches([' ', '-', '–', '—']).to_owned(), true),
        None => (name.trim_end_matches([' ', '-', '–', '—']).to_owned(), complete),
    }
}

/// Returns `name` without an ending such as `-- completed 2026-02-20`, and whether that ending says it is complete.
fn without_dated_note(name: &str) -> Option<(&str, bool)> {
    let (before, note) = [" -- ", " — ", " – ", " - "].iter().find_map(|dash| name.rsplit_once(dash))?;
    let (verb, date) = note.trim().split_once(' ')?;
    let verb = verb.to_lowercase();
    let is_a_note =
        matches!(&*verb, "completed" | "complete" | "shipped" | "done") && crate::time::parse(date).is_some();
    is_a_note.then(|| (before.trim_end(), says_complete(&verb)))
}

/// Reads an id at the start of `text`. `2-01` is a milestone's phase, and so is `2-10` once `is_milestone` knows of
/// such; `7-9` is a range, and so no id.
fn leading_id(text: &str, is_milestone: impl Fn(&PhaseId) -> bool) -> Option<(PhaseId, &str)> {
    let (phase, rest) = PhaseId::leading(text)?;
    match rest.strip_prefix(['-', '–']).and_then(|second| second.bytes().next()) {
        Some(b'0') => PhaseId::leading_with_milestone(text),
        Some(b'1'..=b'9') => PhaseId::leading_with_milestone(text).filter(|_| is_milestone(&phase)),
        _ => Some((phase, rest)),
    }
}

/// Returns what follows a project's code and a milestone's number, as in `SHOP.02] 05: Name`.
fn after_code(text: &str) -> Option<&str> {
    let (tag, rest) = text.split_once(']')?;
    let (code, milestone) = tag.split_once('.')?;
    let is_a_tag = code.bytes().all(|byte| byte.is_ascii_alphanumeric()) && milestone.parse::<u32>().is_ok();
    is_a_tag.then(|| rest.trim_start())
}

/// Reads a shipped milestone that is collapsed to one line, as `✅ v1.3 — Phases 41-43` is. It gives its version as written, and its phases.
pub(super) fn collapsed(line: &str) -> Option<(&str, RangeInclusive<u32>)> {
    const MOST_PHASES: u32 = 200;
    if !line.contains('✅') && !line.to_ascii_lowercase().contains("shipped") {
        return None;
    }
    let is_a_version = |word: &&str| word.starts_with(['v', 'V']) && version(word).is_some();
    let name = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').find(is_a_version)?;
    let after_word = &line[line.to_ascii_lowercase().rfind("phase")? + "phase".len()..];
    let range = after_word.trim_start_matches(['s', 'S', ':', ' ']);
    let range = &range[..range.find(|c: char| !c.is_ascii_digit() && !"-–. ".contains(c)).unwrap_or(range.len())];
    let mut ends = range.split(['-', '–']).map_while(|end| end.trim().split(['.', ' ']).next()?.parse::<u32>().ok());
    let first = ends.next()?;
    let last = ends.next().filter(|last| (first..first.saturating_add(MOST_PHASES)).contains(last));
    Some((name, first..=last.unwrap_or(first)))
}

/// Reads `**Phase 7: Name** - goal`, or `[SHOP.02] 07: Name`.
pub(super) fn phase_entry(text: &str, is_milestone: impl Fn(&PhaseId) -> bool) -> Option<Entry> {
    let start = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let dress = &text[..text.len() - start.len()];
    let numbered = after_code(start).filter(|_| dress.ends_with('['));
    let (phase, rest) = leading_id(numbered.or(strip_prefix_ci(start, "phase").map(|_| start))?, is_milestone)?;
    let after_id = rest.trim_start_matches(['*', '~', ' ']);
    // `Phase 7.1 (INSERTED): Name`
    let after_id = after_id
        .strip_prefix('(')
        .and_then(|note| note.split_once(')'))
        .map_or(after_id, |(_, rest)| rest.trim_start());
    let title = after_id.strip_prefix([':', '：', '-', '–', '—'])?.trim_start_matches(['*', '-', ' ']);
    let closing = ["**", "~~"].into_iter().filter(|mark| dress.contains(mark)).find_map(|mark| title.split_once(mark));
    let dash = || {
        [" - ", " — ", " – "].into_iter().filter_map(|dash| title.split_once(dash)).min_by_key(|(name, _)| name.len())
    };
    let (name, after) = closing.or_else(dash).unwrap_or((title, ""));
    let entry = Entry::new(phase, name);
    let after = after.trim_start_matches([' ', '*', '~', '-', '–', '—']);
    let is_superseded =
        says_superseded(after) || name.rsplit_once(['(', '[']).is_some_and(|(_, note)| says_superseded(note));
    let complete = entry.complete || dress.contains(TICKS) || after.starts_with(TICKS) || after.starts_with("COMPLETE");
    Some(Entry { complete, struck: dress.contains("~~") || is_superseded, ..entry })
}

/// Reads `| 7. Name | v1.1 | 2/2 | Complete |`, and gives its milestone too. Cells often slip, so none is known by its place.
pub(super) fn progress_row(line: &str, is_milestone: impl Fn(&PhaseId) -> bool) -> Option<(Entry, Option<String>)> {
    let cells = cells(line);
    let (first, others) = cells.split_first()?;
    let start = first.trim_start_matches(['[', '~', '*']);
    let (phase, title) = leading_id(after_code(start).unwrap_or(start), is_milestone)?;
    let entry = Entry::new(phase, title.trim_start_matches(['.', ':', '-', '–', '—', ' ']));
    // A cell that starts with `Complete` may be the name, in a column of its own.
    let is_complete = |cell: &str| {
        let spoken = words(cell.split('(').next().unwrap_or_default());
        let undated = spoken.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        cell.starts_with(TICKS) || (says_complete(undated) && !undated.contains(' '))
    };
    let entry = Entry {
        complete: entry.complete || others.iter().any(|cell| is_complete(cell)),
        plans: others.iter().find_map(|cell| fraction(cell)),
        struck: first.starts_with("~~"),
        is_superseded: others.iter().any(|cell| says_superseded(cell.split('(').next().unwrap_or_default())),
        ..entry
    };
    Some((entry, others.iter().filter(|cell| cell.starts_with(['v', 'V'])).find_map(|cell| version(cell))))
}

/// Returns the text of `- [x] text`, and whether it is ticked.
pub(super) fn checklist(line: &str) -> Option<(&str, bool)> {
    let unnumbered = || line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    let item = line.strip_prefix(['-', '*', '+']).or_else(unnumbered)?.trim_start().strip_prefix('[')?;
    let (mark, text) = item.split_once(']').filter(|(mark, _)| mark.chars().count() <= 1)?;
    Some((text, mark.eq_ignore_ascii_case("x")))
}

pub(super) fn summary(line: &str) -> Option<&str> {
    let line = strip_prefix_ci(line, "<details").and_then(|rest| rest.split_once('>')).map_or(line, |(_, rest)| rest);
    strip_prefix_ci(line.trim_start(), "<summary")
}

/// Returns the version in a milestone's title, without its `v` or a trailing `.0`.
pub(super) fn version(title: &str) -> Option<String> {
    let title = title.to_ascii_lowercase();
    let words = title.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').filter(|word| !word.is_empty());
    let mut previous = "";
    for word in words.map(|word| word.trim_end_matches('.')) {
        let number = word.strip_prefix('v').unwrap_or(word);
        let numeric = number.split('.').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()));
        // A lone `v2` in mid-title is more often an API's version than a milestone's.
        let marked = number.len() < word.len() && (number.contains('.') || matches!(previous, "" | "summary"));
        if numeric && (marked || previous == "milestone") {
            return Some(number.trim_end_matches(".0").to_owned());
        }
        previous = word;
    }
    None
}
