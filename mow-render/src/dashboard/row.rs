use std::borrow::Cow;

use mow_core::{
    Percent, PhaseId,
    dashboard::{Row, RowState},
};

use crate::{Line, MAX_WIDTH, ProgressBar, Style, pane};

/// One phase on one line.
///
/// ```
/// use mow_core::Percent;
/// use mow_render::SummaryRow;
///
/// let phase = 7.into();
/// let row = SummaryRow::new(&phase).name("Cart").percent(Percent::of(4, 5)).activity("Executing").elapsed("3m");
/// assert_eq!(row.line(60).to_string(), "Phase 7: Cart        [████░]  80%  Executing              3m");
/// ```
#[derive(Clone, Debug)]
pub struct SummaryRow<'a> {
    phase: &'a PhaseId,
    name: &'a str,
    state: RowState,
    percent: Percent,
    activity: &'a str,
    elapsed: Cow<'a, str>,
    /// An agent with no plans has no progress to show.
    has_progress: bool,
}

impl<'a> SummaryRow<'a> {
    /// Returns a running phase at 0%.
    pub fn new(phase: &'a PhaseId) -> Self {
        Self {
            phase,
            name: "",
            state: RowState::Running,
            percent: Percent::default(),
            activity: "",
            elapsed: "".into(),
            has_progress: true,
        }
    }

    /// Sets the row's name.
    #[must_use]
    pub fn name(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Sets where it stands. A complete phase collapses, and one that is held up has a shaded bar.
    #[must_use]
    #[doc(hidden)]
    pub fn state(self, state: RowState) -> Self {
        Self { state, ..self }
    }

    /// Sets the row's progress.
    #[must_use]
    pub fn percent(self, percent: Percent) -> Self {
        Self { percent, ..self }
    }

    /// Sets what it is doing.
    #[must_use]
    pub fn activity(self, activity: &'a str) -> Self {
        Self { activity, ..self }
    }

    /// Sets the last column, such as `3m`.
    #[must_use]
    #[doc(hidden)]
    pub fn elapsed(self, elapsed: impl Into<Cow<'a, str>>) -> Self {
        Self { elapsed: elapsed.into(), ..self }
    }

    /// Returns the row, at most `width` cells wide.
    pub fn line(&self, width: usize) -> Line {
        self.after(Line::new(), width.min(MAX_WIDTH))
    }

    /// Returns the row after `start`, which takes its room from the activity.
    pub(super) fn after(&self, start: Line, width: usize) -> Line {
        let color = Style::of(self.phase);
        let indent = start.width();
        if self.state == RowState::Complete {
            let line = start.styled("✓ ", Style::GOOD).styled(&self.phase.label(), color);
            return if self.elapsed.is_empty() { line } else { line.text(" (").text(&self.elapsed).text(")") }
                .fit(width);
        }
        let line = start.styled(&self.phase.label(), color);
        let percent = self.percent.to_string();
        if width < 60 && !self.has_progress {
            return self.add_activity(line.styled(":", color).text(" ")).fit(width);
        }
        if width < 60 {
            return self.add_activity(line.styled(":", color).text(" ").text(&percent).text(" ")).fit(width);
        }

        let (label_cells, bar_cells) = if width < 80 { (20 + (width - 60) / 3, 5) } else { (25, 10) };
        let line = if self.name.is_empty() { line } else { line.styled(": ", color).styled(self.name, color) };
        let held_up = matches!(self.state, RowState::Waiting | RowState::Blocked | RowState::Failed);
        let bar = ProgressBar::new(self.percent)
            .width(bar_cells)
            .blocked(held_up)
            .phase_color(self.phase.color())
            .rounded_as_in_mowism();
        let line = if self.has_progress {
            bar.add_to(line.exactly(indent + label_cells).text(" "))
                .repeat(' ', 5 - percent.len(), Style::PLAIN)
                .text(&percent)
        } else {
            line.exactly(indent + label_cells + bar_cells + " [] 100%".len())
        };
        let line = self.add_activity(line.text("  "));
        if self.elapsed.is_empty() {
            return line.fit(width);
        }
        let elapsed = Line::new().text(&self.elapsed).fit(10);
        line.exactly(width - elapsed.width() - 1).text(" ").append(&elapsed)
    }

    fn add_activity(&self, line: Line) -> Line {
        match self.state {
            RowState::Stalled => line.styled("stalled: ", Style::BOLD).text(self.activity),
            RowState::Failed => line.styled("✗ ", Style::BAD).styled(self.activity, Style::BOLD),
            RowState::Waiting | RowState::Idle => line.styled(self.activity, Style::BOLD),
            _ => line.text(self.activity),
        }
    }
}

impl<'a> From<&'a Row> for SummaryRow<'a> {
    fn from(row: &'a Row) -> Self {
        let elapsed = row.elapsed().map(pane::duration).unwrap_or_default();
        Self { has_progress: row.progress().1 > 0 || row.agents().is_empty(), ..Self::new(row.phase()) }
            .name(row.name())
            .state(row.state())
            .percent(row.percent())
            .activity(row.activity())
            .elapsed(elapsed)
    }
}
