//! How each state looks. Its mark alone tells it, so that colour is never needed.

use mow_core::fleet::State;

use crate::{Line, Style};

/// The cells of the longest `● waiting`.
pub(super) const BADGE_CELLS: usize = 9;

pub(crate) fn look(state: State) -> (&'static str, Style) {
    match state {
        State::Waiting => ("●", Style::WARN.bold()),
        State::Failed => ("✗", Style::BAD.bold()),
        State::Idle => ("✓", Style::GOOD),
        State::Stalled => ("◌", Style::PLAIN.fg(5)),
        _ => ("▸", Style::PLAIN.fg(6)),
    }
}

pub(super) fn mark(state: State) -> Line {
    let (mark, style) = look(state);
    Line::new().styled(mark, style)
}

pub(super) fn badge(state: State) -> Line {
    let (mark, style) = look(state);
    Line::new().styled(mark, style).styled(" ", style).styled(state.name(), style)
}
