//! The sessions that are over, each with the command that resumes it.

use mow_core::{Timestamp, fleet::EndedAgents, time};

use crate::{Line, MAX_WIDTH, Style, pane};

/// Two lines for each session. The command is never cut, since it is there to be copied.
///
/// ```
/// use mow_core::{Timestamp, fleet::EndedAgents};
///
/// let now = Timestamp::UNIX_EPOCH;
/// assert_eq!(mow_render::ended(&EndedAgents::new([], now), now, 80)[0].to_string(), "No session has ended in the last 7 days.");
/// ```
#[doc(hidden)]
pub fn ended(ended: &EndedAgents, now: Timestamp, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    if ended.agents().is_empty() {
        return Line::new().text("No session has ended in the last 7 days.").wrap(width);
    }
    let mut lines = Vec::new();
    for agent in ended.agents() {
        let (how, style) = if agent.was_cut_short() {
            ("cut short", Style::BAD)
        } else if agent.is_unread() {
            ("ended unread", Style::GOOD)
        } else {
            ("ended", Style::DIM)
        };
        let when = format!("  {how} {} ago  ", pane::duration(time::since(agent.ended(), now)));
        let title = Line::new().styled(agent.name(), Style::BOLD).styled(&when, style);
        lines.push(title.text(agent.task().unwrap_or_default()).fit(width));
        lines.push(Line::new().text("  ").styled(agent.resume(), Style::DIM));
    }
    lines
}
