//! An alert as one line.

use mow_core::alerts::Alert;

use crate::{Line, Style};

/// Returns an alert as one line: `● fix-login needs input: Bash: npm test`.
#[doc(hidden)]
pub fn alert_line(alert: &Alert, width: usize) -> Line {
    let (mark, style) = crate::agents::look(alert.state());
    let start = Line::new().styled(mark, style).text(" ").styled(alert.headline(), Style::BOLD);
    let start = start.text(if alert.detail().is_empty() { "" } else { ": " });
    let mut detail = Line::new().text(alert.detail());
    if alert.state() == mow_core::fleet::State::Waiting {
        detail = detail.fit_ends(width.saturating_sub(start.width()).max(1));
    }
    let title = alert.title();
    let (line, work) = (start.append(&detail), &title[alert.headline().len()..]);
    // A request keeps its end, so its work is named only where there is room left.
    if line.width() + 1 < width { line.styled(work, Style::DIM) } else { line }.fit(width)
}
