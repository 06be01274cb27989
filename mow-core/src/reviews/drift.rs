//! How far a squad's agents have fallen behind the reference texts that were pasted into them.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::sections::{Section, SectionLine, sections, without_next_part};
use crate::{Percent, text::shorten};

/// How a reference's section stands in an agent's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
#[doc(hidden)]
pub enum SectionStatus {
    /// The same lines, in the same order.
    Synced,
    /// Alike enough, which is normal.
    Modified,
    /// Less alike than the threshold.
    Drifted,
    /// The agent has no such heading.
    Missing,
}

/// One section of a reference, compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[doc(hidden)]
pub struct SectionDrift {
    section: String,
    status: SectionStatus,
    similarity: Percent,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lacking_lines: Vec<DifferingLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    added_lines: Vec<DifferingLine>,
}

/// A line that only one of two sections has. It serializes as its number alone, since the API gives no file's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[doc(hidden)]
pub struct DifferingLine {
    number: usize,
    #[serde(skip)]
    text: String,
}

impl DifferingLine {
    /// Its number in its file.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its text, cut at 500 characters.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The lines of `own` whose keys are not among `others`.
fn only_in(own: &[SectionLine], others: &HashSet<&str>) -> Vec<DifferingLine> {
    let differing = own.iter().filter(|line| !others.contains(&*line.key));
    differing.map(|line| DifferingLine { number: line.number, text: shorten(&line.text, 500).into_owned() }).collect()
}

impl SectionDrift {
    /// Returns the reference's lines that the agent's copy lacks. A section that is missing lists none.
    pub fn lacking_lines(&self) -> &[DifferingLine] {
        &self.lacking_lines
    }

    /// Returns the lines that only the agent's copy has.
    pub fn added_lines(&self) -> &[DifferingLine] {
        &self.added_lines
    }

    /// Its heading.
    pub fn section(&self) -> &str {
        &self.section
    }

    /// Returns how it stands.
    pub fn status(&self) -> SectionStatus {
        self.status
    }

    /// Returns the lines that the two share, over the lines that either has.
    pub fn similarity(&self) -> Percent {
        self.similarity
    }
}

/// One agent beside one reference.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[doc(hidden)]
pub struct PairDrift {
    agent: String,
    canonical: String,
    drift_score: f64,
    synced: usize,
    modified: usize,
    drifted: usize,
    missing: usize,
    sections: Vec<SectionDrift>,
}

impl PairDrift {
    /// Returns the agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// Returns the reference's name.
    pub fn reference(&self) -> &str {
        &self.canonical
    }

    /// (2 × drifted + 3 × missing) / sections.
    pub fn score(&self) -> f64 {
        self.drift_score
    }

    /// Returns the reference's sections, in its order.
    pub fn sections(&self) -> &[SectionDrift] {
        &self.sections
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Checked {
    canonicals: usize,
    agents: usize,
    section_comparisons: usize,
}

/// A squad's drift. It serializes as `mow reviews drift --json` prints it.
///
/// ```
/// use mow_core::reviews::{Drift, SectionStatus};
///
/// let references = [("lead-rules", "## Scope\nRead the diff.\n## Verdicts\nGive one.\n")];
/// let drift = Drift::new(references, [("lead-review", "## Scope\n  read the DIFF.\n")], Drift::THRESHOLD);
/// let statuses: Vec<_> = drift.pairs()[0].sections().iter().map(|section| section.status()).collect();
/// assert_eq!((&statuses[..], drift.pairs()[0].score()), (&[SectionStatus::Synced, SectionStatus::Missing][..], 1.5));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[doc(hidden)]
pub struct Drift {
    threshold: u8,
    checked: Checked,
    per_agent: Vec<PairDrift>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl Drift {
    /// The similarity below which a section has drifted, unless another is given.
    pub const THRESHOLD: u8 = 70;

    /// Compares each reference with each agent whose name starts with the same word and a hyphen. Both come as a
    /// file's name without `.md`, and its text.
    pub fn new<'a>(
        references: impl IntoIterator<Item = (&'a str, &'a str)>,
        agents: impl IntoIterator<Item = (&'a str, &'a str)>,
        threshold: u8,
    ) -> Self {
        let (mut by_word, mut notes) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        let references: Vec<_> =
            references.into_iter().map(|(name, text)| (name, sections(text, &HashSet::new()))).collect();
        let known = references.iter().flat_map(|(_, all)| all).map(|section| section.key.clone()).collect();
        for (name, text) in agents {
            if let Some((word, _)) = name.split_once('-') {
                by_word.entry(word.to_lowercase()).or_default().push((name, sections(text, &known)));
            }
        }
        let mut per_agent = Vec::new();
        for (reference, wanted) in references {
            let word = reference.split('-').next().unwrap_or_default().to_lowercase();
            if wanted.is_empty() && by_word.contains_key(&word) {
                notes.push(format!("_shared/{reference}.md has no \"## \" section, so nothing of it is compared"));
                continue;
            }
            match by_word.get(&word) {
                None => notes.push(format!("_shared/{reference}.md matches no agent")),
                Some(agents) => {
                    notes.extend(repeats(&format!("_shared/{reference}"), &wanted, &wanted));
                    notes.extend(agents.iter().flat_map(|(agent, found)| repeats(agent, found, &wanted)));
                }
            }
            per_agent.extend(
                by_word
                    .get(&word)
                    .into_iter()
                    .flatten()
                    .map(|(agent, found)| pair(agent, reference, &wanted, found, threshold)),
            );
        }
        per_agent.sort_by(|one, other| {
            other
                .drift_score
                .total_cmp(&one.drift_score)
                .then((&one.agent, &one.canonical).cmp(&(&other.agent, &other.canonical)))
        });
        let different = |name: fn(&PairDrift) -> &str| per_agent.iter().map(name).collect::<HashSet<_>>().len();
        let section_comparisons = per_agent.iter().map(|pair| pair.sections.len()).sum();
        let checked = Checked {
            canonicals: different(PairDrift::reference),
            agents: different(PairDrift::agent),
            section_comparisons,
        };
        notes.sort();
        notes.dedup();
        Self { threshold, checked, per_agent, notes }
    }

    /// Adds notes of the caller's own, such as that a file cannot be read.
    #[must_use]
    pub fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Returns what may make the comparison misleading, such as a heading that stands twice, or a reference with no agent or no section.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Returns the pairs, the worst first.
    pub fn pairs(&self) -> &[PairDrift] {
        &self.per_agent
    }

    /// Returns whether any section has drifted or is missing.
    pub fn is_behind(&self) -> bool {
        self.per_agent.iter().any(|pair| pair.drifted + pair.missing > 0)
    }
}

/// A note for each heading of the reference that stands more than once in a file.
fn repeats(file: &str, own: &[Section], wanted: &[Section]) -> Vec<String> {
    let (wanted, mut seen): (HashSet<_>, _) = (wanted.iter().map(|section| &section.key).collect(), HashSet::new());
    let again = own.iter().filter(|section| !seen.insert(&section.key) && wanted.contains(&section.key));
    again
        .take(20)
        .map(|section| format!("{file}.md has the heading \"{}\" twice", shorten(&section.heading, 200)))
        .collect()
}

fn pair(agent: &str, reference: &str, wanted: &[Section], found: &[Section], threshold: u8) -> PairDrift {
    // A heading that comes again is matched with its next copy, or else with its last.
    let mut copies = HashMap::<_, Vec<_>>::new();
    found.iter().rev().for_each(|section| copies.entry(&section.key).or_default().push(&section.lines));
    let compare = |section: &'_ Section| {
        let copy = copies
            .get_mut(&section.key)
            .and_then(|left| if left.len() > 1 { left.pop() } else { left.last().copied() })
            .map(|copy| without_next_part(copy, &section.lines));
        let keys = |lines: &'_ [SectionLine]| lines.iter().map(|line| line.key.clone()).collect::<Vec<_>>();
        let (own_keys, copys_keys) = (keys(&section.lines), keys(copy.map_or(&[], |lines| lines)));
        let [own, copied] = [&own_keys, &copys_keys].map(|all| all.iter().map(String::as_str).collect::<HashSet<_>>());
        let (status, similarity) = match copy {
            None => (SectionStatus::Missing, 0),
            Some(_) if own_keys == copys_keys => (SectionStatus::Synced, 100),
            Some(_) => match 100 * own.intersection(&copied).count() / own.union(&copied).count() {
                similarity if similarity >= threshold.into() => (SectionStatus::Modified, similarity),
                similarity => (SectionStatus::Drifted, similarity),
            },
        };
        SectionDrift {
            section: shorten(&section.heading, 200).into_owned(),
            status,
            similarity: Percent::clamped(similarity as f64),
            lacking_lines: copy.map(|_| only_in(&section.lines, &copied)).unwrap_or_default(),
            added_lines: copy.map(|copy| only_in(copy, &own)).unwrap_or_default(),
        }
    };
    let sections: Vec<_> = wanted.iter().map(compare).collect();
    let count = |status| sections.iter().filter(|section| section.status == status).count();
    let (drifted, missing) = (count(SectionStatus::Drifted), count(SectionStatus::Missing));
    PairDrift {
        agent: agent.to_owned(),
        canonical: reference.to_owned(),
        drift_score: (2 * drifted + 3 * missing) as f64 / sections.len().max(1) as f64,
        synced: count(SectionStatus::Synced),
        modified: count(SectionStatus::Modified),
        drifted,
        missing,
        sections,
    }
}
