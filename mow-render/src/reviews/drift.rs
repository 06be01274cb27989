//! A squad's drift in a terminal.

use mow_core::reviews::{Drift, SectionDrift, SectionStatus};

use crate::{Line, MAX_WIDTH, Style, pane};

fn section_lines(section: &SectionDrift) -> Vec<Line> {
    let status = match section.status() {
        SectionStatus::Drifted => format!("DRIFTED {:>4}", section.similarity().to_string()),
        SectionStatus::Missing => "MISSING".to_owned(),
        _ => return Vec::new(),
    };
    let mut lines = vec![Line::new().pad_end(8).styled(&status, Style::WARN).pad_end(22).text(section.section())];
    for (mark, style, differing) in
        [('-', Style::BAD, section.lacking_lines()), ('+', Style::GOOD, section.added_lines())]
    {
        lines.extend(differing.iter().map(|line| {
            let number = Line::new().styled(&format!("{:>20}  ", line.number()), Style::DIM);
            number.styled(&format!("{mark} {}", line.text()), style)
        }));
    }
    lines
}

/// Returns a line for each pair, the worst first, and below it each section that has drifted or is missing, with the lines that differ.
#[doc(hidden)]
pub fn drift(drift: &Drift, width: usize) -> Vec<Line> {
    let behind = drift.pairs().iter().filter(|pair| pair.score() > 0.0).count();
    let answer = match (drift.pairs().len(), behind) {
        (0, _) => "Nothing was compared: no reference in _shared has both a section and an agent".to_owned(),
        (pairs, 0) => format!("Nothing has drifted in {}", pane::count(pairs, "pair")),
        (pairs, _) => format!("{behind} of {} behind", pane::count(pairs, "pair")),
    };
    let mut lines = vec![Line::new().styled(&answer, Style::BOLD)];
    for pair in drift.pairs() {
        let (mark, style) = if pair.score() > 0.0 { ("✗", Style::BAD) } else { ("✓", Style::GOOD) };
        let start = Line::new().styled(&format!("{mark} {:.2}  ", pair.score()), style);
        lines.push(start.text(pair.agent()).styled(" against ", Style::DIM).text(pair.reference()));
        lines.extend(pair.sections().iter().flat_map(section_lines));
    }
    lines.into_iter().map(|line| line.fit(width.min(MAX_WIDTH))).collect()
}
