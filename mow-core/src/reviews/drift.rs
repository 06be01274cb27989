//! How far a squad's agents have fallen behind the reference texts that were pasted into them.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::{Percent, planning::markdown::Fence, text::first_chars};

/// How a reference's section stands in an agent's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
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
pub struct SectionDrift {
    section: String,
    status: SectionStatus,
    similarity: Percent,
}

impl SectionDrift {
    /// Its heading.
    pub fn section(&self) -> &str {
        &self.section
    }

    /// How it stands.
    pub fn status(&self) -> SectionStatus {
        self.status
    }

    /// The lines that the two share, over the lines that either has.
    pub fn similarity(&self) -> Percent {
        self.similarity
    }
}

/// One agent beside one reference.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// The reference's name.
    pub fn reference(&self) -> &str {
        &self.canonical
    }

    /// (2 × drifted + 3 × missing) / sections.
    pub fn score(&self) -> f64 {
        self.drift_score
    }

    /// The reference's sections, in its order.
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
pub struct Drift {
    threshold: u8,
    checked: Checked,
    per_agent: Vec<PairDrift>,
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
        let mut by_word = HashMap::<_, Vec<_>>::new();
        for (name, text) in agents {
            if let Some((word, _)) = name.split_once('-') {
                by_word.entry(word.to_lowercase()).or_default().push((name, sections(text)));
            }
        }
        let mut per_agent = Vec::new();
        for (reference, text) in references {
            let (word, wanted) = (reference.split('-').next().unwrap_or_default().to_lowercase(), sections(text));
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
        Self { threshold, checked, per_agent }
    }

    /// The pairs, the worst first.
    pub fn pairs(&self) -> &[PairDrift] {
        &self.per_agent
    }

    /// Whether any section has drifted or is missing.
    pub fn is_behind(&self) -> bool {
        self.per_agent.iter().any(|pair| pair.drifted + pair.missing > 0)
    }
}

/// A heading, and its lines that count.
struct Section {
    heading: String,
    lines: Vec<String>,
}

fn pair(agent: &str, reference: &str, wanted: &[Section], found: &[Section], threshold: u8) -> PairDrift {
    // A heading that comes again is matched with its next copy, or else with its last.
    let mut copies = HashMap::<_, Vec<_>>::new();
    found.iter().rev().for_each(|section| copies.entry(&section.heading).or_default().push(&section.lines));
    let compare = |section: &'_ Section| {
        let copy = copies
            .get_mut(&section.heading)
            .and_then(|left| if left.len() > 1 { left.pop() } else { left.last().copied() });
        let (status, similarity) = match copy {
            None => (SectionStatus::Missing, 0),
            Some(copy) if *copy == section.lines => (SectionStatus::Synced, 100),
            Some(copy) => {
                let [own, copy] = [&section.lines, copy].map(|lines| lines.iter().collect::<HashSet<_>>());
                let similarity = 100 * own.intersection(&copy).count() / own.union(&copy).count();
                (
                    if similarity >= threshold.into() { SectionStatus::Modified } else { SectionStatus::Drifted },
                    similarity,
                )
            }
        };
        SectionDrift {
            section: first_chars(&section.heading, 200).to_owned(),
            status,
            similarity: Percent::clamped(similarity as f64),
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

fn without_front_matter(text: &str) -> &str {
    let mut lines = text.trim_start_matches('\u{feff}').trim_start().split_inclusive('\n');
    let (whole, is_rule) = (text.trim_start_matches('\u{feff}').trim_start(), |line: &str| line.trim_end() == "---");
    let mut length = lines.next().filter(|first| is_rule(first)).map_or(0, str::len);
    let closed = length > 0 && lines.inspect(|line| length += line.len()).any(is_rule);
    if closed { &whole[length..] } else { whole }
}

fn sections(text: &str) -> Vec<Section> {
    let text = without_front_matter(text);
    let last_close = text.rfind("-->").unwrap_or(0);
    let (mut sections, mut fence, mut in_comment, mut read) = (Vec::<Section>::new(), Fence::default(), false, 0);
    for line in text.split_inclusive('\n') {
        // A comment that is never closed is only text.
        let may_close = read < last_close;
        read += line.len();
        let is_code = !in_comment && fence.covers(line.trim());
        let line = if in_comment || (may_close && (!is_code || line.contains("-->"))) {
            uncommented(line, &mut in_comment)
        } else {
            line.to_owned()
        };
        // Editors and browsers put these in as text is pasted.
        let line = line.replace('\u{a0}', " ");
        match (line.strip_prefix("## ").filter(|_| !is_code), sections.last_mut()) {
            (Some(heading), _) => sections.push(Section { heading: heading.trim().to_owned(), lines: Vec::new() }),
            (None, Some(section)) if !line.trim().is_empty() => section.lines.push(line.trim().to_lowercase()),
            _ => {}
        }
    }
    sections
}

/// What a line has outside HTML comments, which may go on from the line before and into the next.
fn uncommented(mut line: &str, in_comment: &mut bool) -> String {
    let mut kept = String::new();
    loop {
        let split = line.split_once(if *in_comment { "-->" } else { "<!--" });
        if !*in_comment {
            kept.push_str(split.map_or(line, |(before, _)| before));
        }
        let Some((_, after)) = split else { return kept };
        (line, *in_comment) = (after, !*in_comment);
    }
}
