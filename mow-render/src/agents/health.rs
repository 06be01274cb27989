//! What the views say of mow itself: its problems, and a pause.

use mow_core::{Fleet, time};

use crate::{Line, Style, pane};

/// Returns a line for each problem with its fix, and one for a pause. They stand at the top of every board.
#[doc(hidden)]
pub fn health_lines(fleet: &Fleet) -> Vec<Line> {
    let problems = fleet.problems().iter().map(|problem| {
        Line::new().styled("⚠ ", Style::BAD.bold()).styled(problem.text(), Style::BOLD).text(". ").text(problem.fix())
    });
    let pause = fleet.health().paused.map(|pause| {
        let length = pause.until.map(|until| format!(" for {} more", pane::duration(time::since(fleet.now(), until))));
        let words = format!("Alerts are paused{}", length.unwrap_or_default());
        Line::new().styled(&words, Style::WARN.bold()).text(". `mow alerts resume` ends that")
    });
    problems.chain(pause).collect()
}

/// Returns those lines in at most `room` rows of a screen. They are wrapped if all then fit.
#[doc(hidden)]
pub fn health_rows(fleet: &Fleet, width: usize, room: usize) -> Vec<Line> {
    let lines = health_lines(fleet);
    let wrapped: Vec<_> = lines.iter().flat_map(|line| line.clone().wrap(width)).collect();
    if wrapped.len() <= room {
        return wrapped;
    }
    if lines.len() <= room {
        return lines.into_iter().map(|line| line.fit(width)).collect();
    }
    let summary = health_mark(fleet).text("`mow doctor` says more").fit(width);
    std::iter::once(summary).take(room).collect()
}

/// Returns the start of a status line, such as `⚠ 1 problem · paused · `. It is empty while all is well.
#[doc(hidden)]
pub fn health_mark(fleet: &Fleet) -> Line {
    let mut line = Line::new();
    if !fleet.problems().is_empty() {
        line = line
            .styled(&format!("⚠ {}", pane::count(fleet.problems().len(), "problem")), Style::BAD.bold())
            .text(" · ");
    }
    if fleet.health().paused.is_some() {
        line = line.styled("alerts paused", Style::WARN).text(" · ");
    }
    line
}
