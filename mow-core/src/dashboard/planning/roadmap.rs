//! `ROADMAP.md`: the phases, and the milestones that group them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    markdown::{self, heading},
    roadmap_line::{
        Entry, checklist, collapsed, phase_entry, planned, progress_row, says_superseded, summary, version,
    },
};
use crate::{
    Percent, PhaseId,
    text::{strip_prefix_ci, words},
};

/// How far the milestone in progress has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Milestone {
    current: Option<PhaseId>,
    done: usize,
    total: usize,
    shipped: Option<String>,
}

impl Milestone {
    /// Its first unfinished phase that has plans, else its first unfinished one.
    pub fn current_phase(&self) -> Option<&PhaseId> {
        self.current.as_ref()
    }

    /// Returns how many of its phases are complete.
    pub fn completed_phases(&self) -> usize {
        self.done
    }

    /// Returns how many phases it has.
    pub fn total_phases(&self) -> usize {
        self.total
    }

    /// Returns its version, if all that the roadmap says of it is that it has shipped.
    pub fn shipped_as(&self) -> Option<&str> {
        self.shipped.as_deref()
    }

    /// Complete phases over all phases.
    pub fn percent(&self) -> Percent {
        Percent::of(self.done, self.total)
    }
}

#[derive(Clone, Debug, Default)]
struct Section {
    version: Option<String>,
    title: String,
    marked_current: bool,
    has_checklist: bool,
    /// Its version as written, if it is collapsed to one line.
    collapsed_as: Option<String>,
    entries: BTreeMap<PhaseId, Entry>,
}

/// The first section holds the phases that are in no milestone.
#[derive(Clone, Debug, Default)]
pub(super) struct Roadmap {
    sections: Vec<Section>,
    /// The last section to list each phase. Numbers may start again in a new milestone.
    listed_in: HashMap<PhaseId, usize>,
    /// The milestones that stand in front of their phases' numbers, as 2 does in `2-01`.
    prefixes: HashSet<PhaseId>,
    shipped: HashSet<String>,
}

impl Roadmap {
    pub(super) fn parse(text: &str) -> Self {
        let mut roadmap = Self { sections: vec![Section::default()], ..Self::default() };
        let mut versions = HashMap::new();
        // `None` inside the backlog.
        let mut section = Some(0);
        let (mut shipped, mut folded) = (false, false);
        // The phase whose heading is above, with that heading's level.
        let mut described: Option<(usize, PhaseId, usize)> = None;
        // The level of the heading `Progress`, while under it, and the rows of its table.
        let (mut progress, mut rows) = (None, Vec::new());
        for (_, line) in markdown::lines(text) {
            let heading = heading(line);
            if let Some((level, title)) = heading.filter(|(level, _)| progress.is_none_or(|above| *level <= above)) {
                progress = matches!(&*words(title), "progress" | "progress table" | "phase progress").then_some(level);
            }
            if progress.is_some() && heading.is_none() && line.contains('|') {
                rows.push(line);
                continue;
            }
            if heading.is_some_and(|(level, _)| described.as_ref().is_some_and(|(_, _, above)| level <= *above)) {
                described = None;
            }
            if strip_prefix_ci(line, "<details").is_some() {
                folded = true;
            } else if strip_prefix_ci(line, "</details").is_some() {
                (shipped, folded) = (false, false);
            }
            let listed = heading.map(|(_, title)| (title, false)).or_else(|| checklist(line));
            if let Some((mut entry, ticked)) = listed.and_then(|(text, ticked)| {
                Some((phase_entry(text, |number| roadmap.prefixes.contains(number))?, ticked))
            }) {
                described = None;
                let Some(section) = section.filter(|_| !entry.phase.is_backlog()) else { continue };
                entry.complete |= ticked;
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
                    roadmap.shipped.extend(roadmap.sections[index].version.clone().filter(|_| shipped));
                    (section, described) = (Some(index), None);
                } else if spoken.starts_with(" backlog ") {
                    (section, described) = (None, None);
                }
            } else if let Some((home, phase, _)) = &described
                && markdown::field(line, "status").is_some_and(|status| words(&status).starts_with("complete"))
            {
                roadmap.sections[*home].entries.entry(phase.clone()).and_modify(|entry| entry.complete = true);
            } else if let Some((home, phase, _)) = &described
                && markdown::field(line, "status").is_some_and(|status| says_superseded(&status))
            {
                roadmap.sections[*home].entries.entry(phase.clone()).and_modify(|entry| entry.struck = true);
            } else if let Some((home, phase, _)) = &described
                && let Some(count) = markdown::field(line, "plans").and_then(|text| planned(&text))
            {
                roadmap.sections[*home].entries.entry(phase.clone()).and_modify(|entry| entry.planned = Some(count));
            } else if line.starts_with(['-', '*'])
                && (line.contains('✅') || line.contains("(shipped") || line.contains("SHIPPED"))
            {
                // `- ✅ **v1.0 Name** - Phases 1-4`
                let title = line.trim_start_matches("- [x]").trim_start_matches(|c: char| !c.is_alphanumeric());
                roadmap.shipped.extend(title.split(' ').next().and_then(version));
            }
        }
        rows.into_iter().for_each(|row| roadmap.note_progress(row, &versions));
        roadmap.add_last_collapsed(text);
        roadmap
    }

    /// Between milestones a roadmap may list no open phase, and have only a line for each milestone that has shipped.
    fn add_last_collapsed(&mut self, text: &str) {
        let lines = markdown::lines(text).filter_map(|(_, line)| collapsed(line));
        let Some((name, phases)) = lines.max_by_key(|(_, phases)| *phases.end()) else { return };
        let first = PhaseId::from(*phases.start());
        let mut listed = self.sections.iter().flat_map(|section| section.entries.values());
        if !listed.all(|entry| entry.phase < first && (entry.complete || entry.archived || entry.is_dropped())) {
            return;
        }
        self.shipped.extend(version(name));
        self.sections.push(Section {
            version: version(name),
            collapsed_as: Some(name.to_owned()),
            ..Section::default()
        });
        for phase in phases {
            self.list(
                self.sections.len() - 1,
                Entry { complete: true, archived: true, ..Entry::new(phase.into(), "") },
                true,
            );
        }
    }

    /// Takes in a row of the progress table. It is often stale, so it can complete a phase and never undo that.
    fn note_progress(&mut self, line: &str, versions: &HashMap<String, usize>) {
        let Some((row, version)) = progress_row(line, |number| self.prefixes.contains(number)) else { return };
        let named = version.as_ref().and_then(|version| versions.get(version).copied());
        let lists = |section: &usize| self.sections[*section].entries.contains_key(&row.phase);
        let is_shipped = version.is_some_and(|version| self.shipped.contains(&version));
        // Numbers may start again, so a row of another milestone says nothing of this one's phase.
        let fits = |section: &usize| *section == 0 || named.is_none();
        let listed = self.listed_in.get(&row.phase).copied();
        match named.filter(lists).or(listed.filter(|section| fits(section) || !is_shipped)) {
            Some(home) => drop(self.sections[home].entries.entry(row.phase).and_modify(|entry| {
                (entry.complete, entry.plans) = (entry.complete || row.complete, row.plans);
                entry.is_superseded |= row.is_superseded;
            })),
            None if listed.is_some() || row.phase.is_backlog() => {}
            None => drop(self.list(named.unwrap_or(0), Entry { archived: is_shipped, ..row }, false)),
        }
    }

    /// Returns whether `phase` is listed.
    pub(super) fn lists(&self, phase: &PhaseId) -> bool {
        self.listed_in.contains_key(phase)
    }

    /// Returns whether the milestone of this version is the one in progress. `named` is the one that `STATE.md` names.
    pub(super) fn is_live(&self, milestone: &str, named: Option<&str>) -> bool {
        let read = |name: &str| version(&format!("milestone {name}"));
        let current = named
            .and_then(read)
            .filter(|named| !self.shipped.contains(named))
            .or_else(|| self.sections[self.current(named)?].version.clone());
        current.is_some_and(|current| !self.shipped.contains(&current) && Some(current) == read(milestone))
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
        self.prefixes.extend(
            PhaseId::leading(entry.phase.as_str()).filter(|(_, rest)| !rest.is_empty()).map(|(prefix, _)| prefix),
        );
        let struck = entry.struck;
        let known = self.sections[home].entries.entry(entry.phase.clone()).or_insert(entry);
        (known.complete, known.struck) = (known.complete || complete, known.struck || struck);
        home
    }

    /// Returns the milestone in progress, as an index: the one that `named` names, else the one marked so.
    /// `STATE.md` often lags, so one that has shipped gives way to the next, if the roadmap has that.
    pub(super) fn current(&self, named: Option<&str>) -> Option<usize> {
        let find = |is_it: &dyn Fn(&Section) -> bool| {
            self.sections.iter().position(|section| !section.entries.is_empty() && is_it(section))
        };
        let by_name = named.and_then(|name| match version(&format!("milestone {name}")) {
            wanted @ Some(_) => find(&|section| section.version == wanted),
            None => find(&|section| section.title.contains(&format!(" {} ", words(name)))),
        });
        let is_open = |section: &Section| !self.has_shipped(section);
        let marked = || find(&|section| section.marked_current && is_open(section));
        match by_name {
            Some(named) if !is_open(&self.sections[named]) => marked().or(by_name),
            _ => by_name.or_else(|| find(&|section| section.marked_current)),
        }
    }

    fn has_shipped(&self, section: &Section) -> bool {
        section.version.as_ref().is_some_and(|version| self.shipped.contains(version))
    }

    /// The latest milestone, if it has shipped and nothing is left to do in any other.
    fn last_if_between(&self, is_done: impl Fn(&Entry) -> bool) -> Option<usize> {
        let numbers = |section: &Section| {
            Some(section.version.as_ref()?.split('.').map(|part| part.parse::<u64>().unwrap_or(0)).collect::<Vec<_>>())
        };
        let listed = self.sections.iter().enumerate().filter(|(_, section)| !section.entries.is_empty());
        let (index, last) = listed.max_by_key(|(_, section)| numbers(section))?;
        let highest = last.entries.keys().next_back();
        let is_left_over = |entry: &Entry| entry.archived || (is_done(entry) && Some(&entry.phase) <= highest);
        let mut all = self.sections.iter().flat_map(|section| section.entries.values());
        (self.has_shipped(last) && all.all(|entry| entry.is_dropped() || is_left_over(entry))).then_some(index)
    }

    pub(super) fn entry(&self, current: Option<usize>, phase: &PhaseId) -> Option<&Entry> {
        let within = |section: usize| self.sections[section].entries.get(phase);
        current.and_then(within).or_else(|| within(*self.listed_in.get(phase)?))
    }

    pub(super) fn milestone(
        &self,
        current: Option<usize>,
        is_archived: impl Fn(&PhaseId) -> bool,
        folders: &BTreeMap<PhaseId, super::PhaseFolder>,
    ) -> Milestone {
        let shown = current.or_else(|| self.last_if_between(|entry| entry.complete || is_archived(&entry.phase)));
        let mut entries: BTreeMap<_, _> = match shown {
            Some(section) => self.sections[section].entries.iter().collect(),
            None => {
                let all = self.sections.iter().flat_map(|section| &section.entries);
                all.filter(|(phase, entry)| !entry.archived && !is_archived(phase)).collect()
            }
        };
        entries.retain(|_, entry| !entry.is_dropped());
        let is_done = |entry: &&&Entry| {
            entry.complete || folders.get(&entry.phase).is_some_and(|folder| folder.is_finished(entry.open_plans()))
        };
        let unfinished = || entries.values().filter(|entry| !is_done(entry));
        let has_plans = |entry: &&&Entry| folders.get(&entry.phase).is_some_and(|folder| !folder.plans.is_empty());
        Milestone {
            current: unfinished().find(has_plans).or_else(|| unfinished().next()).map(|entry| entry.phase.clone()),
            done: entries.len() - unfinished().count(),
            total: entries.len(),
            shipped: shown.and_then(|section| self.sections[section].collapsed_as.clone()),
        }
    }
}
