//! `ROADMAP.md`: the phases, and the milestones that group them.

use std::collections::{BTreeMap, HashMap};

use super::markdown::{self, heading, plain};
use crate::{
    Percent, PhaseId,
    text::{strip_prefix_ci, words},
};

/// How far the milestone in progress has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Milestone {
    current: Option<PhaseId>,
    done: usize,
    total: usize,
}

impl Milestone {
    /// Its first phase that is not complete.
    pub fn current_phase(&self) -> Option<&PhaseId> {
        self.current.as_ref()
    }

    /// How many of its phases are complete.
    pub fn completed_phases(&self) -> usize {
        self.done
    }

    /// How many phases it has.
    pub fn total_phases(&self) -> usize {
        self.total
    }

    /// Complete phases over all phases.
    pub fn percent(&self) -> Percent {
        Percent::of(self.done, self.total)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) phase: PhaseId,
    pub(crate) name: String,
    pub(crate) complete: bool,
    archived: bool,
}

#[derive(Clone, Debug, Default)]
struct Section {
    version: Option<String>,
    title: String,
    marked_current: bool,
    has_checklist: bool,
    entries: BTreeMap<PhaseId, Entry>,
}

/// The first section holds the phases that are in no milestone.
#[derive(Clone, Debug, Default)]
pub(super) struct Roadmap {
    sections: Vec<Section>,
    /// The last section to list each phase. Numbers may start again in a new milestone.
    listed_in: HashMap<PhaseId, usize>,
}

impl Roadmap {
    pub(super) fn parse(text: &str) -> Self {
        let mut roadmap = Self { sections: vec![Section::default()], listed_in: HashMap::new() };
        let mut versions = HashMap::new();
        // `None` inside the backlog.
        let mut section = Some(0);
        let (mut shipped, mut folded) = (false, false);
        // The phase whose heading is above, with that heading's level.
        let mut described: Option<(usize, PhaseId, usize)> = None;
        for (_, line) in markdown::lines(text) {
            let heading = heading(line);
            if heading.is_some_and(|(level, _)| described.as_ref().is_some_and(|(_, _, above)| level <= *above)) {
                described = None;
            }
            if strip_prefix_ci(line, "<details").is_some() {
                folded = true;
            } else if strip_prefix_ci(line, "</details").is_some() {
                (shipped, folded) = (false, false);
            }
            let listed = heading.map(|(_, title)| (title, false)).or_else(|| checklist(line));
            if let Some((mut entry, ticked)) = listed.and_then(|(text, ticked)| Some((phase_entry(text)?, ticked))) {
                described = None;
                let Some(section) = section.filter(|_| !entry.phase.is_backlog()) else { continue };
                entry.complete = ticked;
                entry.archived = shipped || (folded && ticked);
                let phase = entry.phase.clone();
                let home = roadmap.list(section, entry, heading.is_none());
                described = heading.map(|(level, _)| (home, phase, level));
            } else if let Some(title) = heading.map(|(_, title)| title).or_else(|| summary(line)) {
                let spoken = format!(" {} ", words(title));
                let says = |marks: &[&str]| marks.iter().any(|mark| spoken.contains(mark) || title.contains(mark));
                if let Some(version) = version(title) {
                    let index = *versions.entry(version.clone()).or_insert_with(|| {
                        roadmap.sections.push(Section {
                            version: Some(version),
                            title: spoken.clone(),
                            ..Section::default()
                        });
                        roadmap.sections.len() - 1
                    });
                    roadmap.sections[index].marked_current |= says(&[" in progress ", " current ", "🚧", "🔄"]);
                    shipped = says(&[" shipped ", " archived ", "✅"]);
                    (section, described) = (Some(index), None);
                } else if spoken.starts_with(" backlog ") {
                    (section, described) = (None, None);
                }
            } else if let Some((home, phase, _)) = &described
                && markdown::field(line, "status").is_some_and(|status| words(&status).starts_with("complete"))
            {
                roadmap.sections[*home].entries.entry(phase.clone()).and_modify(|entry| entry.complete = true);
            }
        }
        roadmap
    }

    /// Lists a phase, and returns the section that it belongs to.
    fn list(&mut self, section: usize, entry: Entry, in_checklist: bool) -> usize {
        // Details often follow the last milestone, yet describe phases that earlier ones list.
        let describes = |earlier: &usize| {
            let same_name =
                self.sections[*earlier].entries.get(&entry.phase).is_some_and(|known| known.name == entry.name);
            !in_checklist && *earlier != 0 && (same_name || self.sections[section].has_checklist)
        };
        let home = self.listed_in.get(&entry.phase).copied().filter(describes).unwrap_or(section);
        let earlier = self.listed_in.insert(entry.phase.clone(), home);
        let ticked_above =
            earlier == Some(0) && self.sections[0].entries.get(&entry.phase).is_some_and(|known| known.complete);
        let complete = entry.complete || ticked_above;
        self.sections[home].has_checklist |= in_checklist;
        self.sections[home].entries.entry(entry.phase.clone()).or_insert(entry).complete |= complete;
        home
    }

    /// The milestone in progress, as an index: the one that `named` names, else the one marked so.
    pub(super) fn current(&self, named: Option<&str>) -> Option<usize> {
        let find = |is_it: &dyn Fn(&Section) -> bool| {
            self.sections.iter().position(|section| !section.entries.is_empty() && is_it(section))
        };
        let by_name = named.and_then(|name| match version(&format!("milestone {name}")) {
            wanted @ Some(_) => find(&|section| section.version == wanted),
            None => find(&|section| section.title.contains(&format!(" {} ", words(name)))),
        });
        by_name.or_else(|| find(&|section| section.marked_current))
    }

    pub(super) fn entry(&self, current: Option<usize>, phase: &PhaseId) -> Option<&Entry> {
        let within = |section: usize| self.sections[section].entries.get(phase);
        current.and_then(within).or_else(|| within(*self.listed_in.get(phase)?))
    }

    pub(super) fn milestone(&self, current: Option<usize>, is_archived: impl Fn(&PhaseId) -> bool) -> Milestone {
        let entries: BTreeMap<_, _> = match current {
            Some(section) => self.sections[section].entries.iter().collect(),
            None => {
                let all = self.sections.iter().flat_map(|section| &section.entries);
                all.filter(|(phase, entry)| !entry.archived && !is_archived(phase)).collect()
            }
        };
        Milestone {
            current: entries.values().find(|entry| !entry.complete).map(|entry| entry.phase.clone()),
            done: entries.values().filter(|entry| entry.complete).count(),
            total: entries.len(),
        }
    }
}

/// The text of `- [x] text`, and whether it is ticked.
fn checklist(line: &str) -> Option<(&str, bool)> {
    let unnumbered = || line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    let item = line.strip_prefix(['-', '*', '+']).or_else(unnumbered)?.trim_start().strip_prefix('[')?;
    let (mark, text) = item.split_once(']').filter(|(mark, _)| mark.chars().count() <= 1)?;
    Some((text, mark.eq_ignore_ascii_case("x")))
}

fn summary(line: &str) -> Option<&str> {
    let line = strip_prefix_ci(line, "<details").and_then(|rest| rest.split_once('>')).map_or(line, |(_, rest)| rest);
    strip_prefix_ci(line.trim_start(), "<summary")
}

/// Reads `**Phase 7: Name** - goal`.
fn phase_entry(text: &str) -> Option<Entry> {
    let bold = text.trim_start().starts_with("**");
    let start = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    strip_prefix_ci(start, "phase")?;
    let (phase, rest) = PhaseId::leading(start)?;
    let after_id = rest.trim_start_matches(['*', ' ']);
    // `Phase 7.1 (INSERTED): Name`
    let after_id = after_id
        .strip_prefix('(')
        .and_then(|note| note.split_once(')'))
        .map_or(after_id, |(_, rest)| rest.trim_start());
    if rest.starts_with(['-', '–']) && after_id.chars().nth(1).is_some_and(|next| next.is_ascii_digit()) {
        return None; // A range, such as `Phase 7-9`.
    }
    let name = after_id.strip_prefix([':', '：', '-', '–', '—'])?.trim_start_matches(['*', '-', ' ']);
    let name = match name.split_once("**") {
        Some((name, _)) if bold => name,
        _ => [" - ", " — ", " – "].iter().fold(name, |name, dash| name.split(dash).next().unwrap_or(name)),
    };
    Some(Entry { phase, name: plain(name), complete: false, archived: false })
}

/// The version in a milestone's title, without its `v` or a trailing `.0`.
fn version(title: &str) -> Option<String> {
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
