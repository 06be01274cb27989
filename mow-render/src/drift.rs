//! A squad's drift in a terminal.

use mow_core::reviews::{Drift, SectionStatus};

use crate::{Line, MAX_WIDTH, Style, pane};

/// A line for each pair, the worst first, and below it each section that has drifted or is missing.
pub fn drift(drift: &Drift, width: usize) -> Vec<Line> {
    let behind = drift.pairs().iter().filter(|pair| pair.score() > 0.0).count();
    let answer = match (drift.pairs().len(), behind) {
        (0, _) => "No reference in _shared has an agent".to_owned(),
        (pairs, 0) => format!("Nothing has drifted in {}", pane::count(pairs, "pair")),
        (pairs, _) => format!("{behind} of {} behind", pane::count(pairs, "pair")),
    };
    let mut lines = vec![Line::new().styled(&answer, Style::BOLD)];
    for pair in drift.pairs() {
        let (mark, style) = if pair.score() > 0.0 { ("✗", Style::BAD) } else { ("✓", Style::GOOD) };
        let start = Line::new().styled(&format!("{mark} {:.2}  ", pair.score()), style);
        lines.push(start.text(pair.agent()).styled(" against ", Style::DIM).text(pair.reference()));
        lines.extend(pair.sections().iter().filter_map(|section| {
            let status = match section.status() {
                SectionStatus::Drifted => format!("DRIFTED {:>4}", section.similarity().to_string()),
                SectionStatus::Missing => "MISSING".to_owned(),
                _ => return None,
            };
            Some(Line::new().pad_end(8).styled(&status, Style::WARN).pad_end(22).text(section.section()))
        }));
    }
    lines.into_iter().map(|line| line.fit(width.min(MAX_WIDTH))).collect()
}
