//! Lines and words that the views share.

use std::cell::Cell;

use mow_core::discussion::{Mark, Member, MemberPhase, MemberStatus, Stance};

use crate::{Line, Style, cells::Ruler};

/// Every line of a team's views starts here, since pi's terminal library throws on one that it measures as too wide.
pub(super) fn line() -> Line {
    Line::measured_by(Ruler::PiTui)
}

pub(super) fn stance_mark(stance: Stance) -> (&'static str, Style) {
    match stance {
        Stance::Agree => ("✓ ", Style::GOOD),
        Stance::Disagree => ("✗ ", Style::BAD),
        Stance::Partial => ("± ", Style::WARN),
        _ => ("· ", Style::DIM),
    }
}

/// Adds `✓ agree`.
pub(super) fn add_stance(line: Line, stance: Stance) -> Line {
    let (mark, style) = stance_mark(stance);
    line.styled(mark, style).text(stance.name())
}

/// Returns the member's colour, from the phases' palette by its place in the team.
pub(super) fn color(index: usize) -> Style {
    // Neighbours in the palette are alike, and seven shares no factor with its twelve entries.
    Style::of(&(index as u32 * 7).into())
}

pub(super) fn status_style(member: &Member) -> Style {
    match member.status() {
        MemberStatus::Failed => Style::BAD.bold(),
        MemberStatus::Pending => Style::DIM,
        _ => Style::PLAIN,
    }
}

pub(super) fn phase(member: &Member) -> String {
    match (member.phase(), member.round()) {
        (MemberPhase::Communication, Some(round)) => format!("round {round}"),
        (phase, _) => phase.to_string(),
    }
}

/// `start`, then a rule to the edge.
pub(super) fn ruled(start: Line, width: usize) -> Line {
    let missing = width.saturating_sub(start.width() + 1);
    if missing == 0 { start.fit(width) } else { start.text(" ").repeat('─', missing, Style::DIM) }
}

/// Returns a line of a member's text, wrapped, with a heading marked in the margin.
pub(super) fn text_rows(text: &str, mark: Mark, width: usize) -> Vec<Line> {
    let (margin, color) = match mark {
        Mark::Agreement => stance_mark(Stance::Agree),
        Mark::Dispute => stance_mark(Stance::Disagree),
        Mark::Proposal => ("→ ", Style::PLAIN),
        Mark::Consensus => ("= ", Style::PLAIN),
        _ => ("  ", Style::PLAIN),
    };
    let body = line().styled(&text.replace('\t', "    "), if margin == "  " { Style::PLAIN } else { Style::BOLD });
    hang(&line().styled(margin, color), body, width)
}

/// Wraps `body` beside `head`.
pub(super) fn hang(head: &Line, body: Line, width: usize) -> Vec<Line> {
    if head.width() * 2 > width {
        return line().append(head).append(&body).wrap(width);
    }
    let rows = body.wrap(width - head.width()).into_iter().enumerate();
    let margin = |index| if index == 0 { head.clone() } else { line().repeat(' ', head.width(), Style::PLAIN) };
    rows.map(|(index, row)| margin(index).append(&row)).collect()
}

/// How far the reader has paged back, and the farthest that any part of the frame can go.
#[derive(Debug)]
pub(super) struct Scroll {
    pub(super) pages: usize,
    pub(super) useful: Cell<usize>,
}

impl Scroll {
    /// Returns the `room` rows that end so many pages before the last. `wrapped` gives each line's rows, the latest first,
    /// and is drawn on only as far as is needed.
    pub(super) fn rows(&self, wrapped: impl Iterator<Item = Vec<Line>>, room: usize) -> Vec<Line> {
        let wanted = room.saturating_mul(self.pages + 1);
        let mut rows: Vec<_> = wrapped.flat_map(|rows| rows.into_iter().rev()).take(wanted).collect();
        self.useful.set(self.useful.get().max(rows.len().saturating_sub(1) / room.max(1)));
        rows.reverse();
        rows.truncate(room);
        rows
    }
}
