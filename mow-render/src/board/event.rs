use mow_core::{Event, MessageType, PhaseId, TimeZone};

use crate::{Line, Style, pane};

/// The cells of `[Phase 10] `, so that the text of most events lines up.
const TAG_CELLS: usize = 11;

/// Adds `[Phase 7] `, in the phase's colour.
pub(crate) fn tag(line: Line, phase: Option<&PhaseId>) -> Line {
    let Some(phase) = phase else { return line };
    let color = Style::of(phase);
    line.styled("[", color).styled(&phase.label(), color).styled("]", color).text(" ")
}

/// One event, with its time in `zone`. A phase's start, completion or error is a bold `━━━` line.
///
/// ```
/// use mow_core::{Event, TimeZone, Timestamp};
///
/// let event = Event::new("stage_transition", Timestamp::UNIX_EPOCH).with_phase(Some(7.into())).with_detail("executing");
/// assert_eq!(mow_render::event_line(&event, &TimeZone::UTC, 80).to_string(), "00:00 [Phase 7]  → executing");
/// ```
pub fn event_line(event: &Event, zone: &TimeZone, width: usize) -> Line {
    let detail = event.short_detail();
    let with_detail = |word: &str| if detail.is_empty() { word.to_owned() } else { format!("{word} ({detail})") };
    let (icon, style) = match (event.message_type(), event.kind()) {
        (Some(MessageType::PhaseComplete), _) => return landmark(event, &event.describe(), width),
        (Some(MessageType::Error), _) if event.phase().is_some() => {
            return landmark(event, &with_detail("✗ Error"), width);
        }
        (_, "phase_start" | "phase_started") => return landmark(event, &with_detail("Started"), width),
        (_, "phase_error" | "phase_failed") => return landmark(event, &with_detail("✗ Error"), width),
        (Some(MessageType::CommitMade | MessageType::PlanComplete | MessageType::TaskComplete), _) => {
            ("✓ ", Style::GOOD)
        }
        (Some(MessageType::Error | MessageType::Blocker), _) => ("✗ ", Style::BAD),
        (Some(MessageType::InputNeeded), _) => ("⚠ ", Style::WARN),
        (Some(MessageType::StageTransition | MessageType::StateChange), _) => ("→ ", Style::PLAIN),
        _ => ("· ", Style::DIM),
    };
    let tag = tag(Line::new(), event.phase());
    let padding = if width < 60 { 0 } else { TAG_CELLS.saturating_sub(tag.width()) };
    let time = Line::new().styled(&pane::clock(event.ts(), zone), Style::DIM).text(" ");
    time.append(&tag).repeat(' ', padding, Style::PLAIN).styled(icon, style).text(&event.describe()).fit(width)
}

fn landmark(event: &Event, text: &str, width: usize) -> Line {
    let color = event.phase().map_or(Style::PLAIN, Style::of).bold();
    let label = event.phase().map(|phase| phase.label() + ": ").unwrap_or_default();
    let start = Line::new().styled("━━━ ", color).styled(&label, color).styled(text, Style::BOLD);
    start.fit(width.saturating_sub(4)).styled(" ━━━", color).fit(width)
}
