//! The phase dashboard and its parts.

mod row;
mod status;
mod watch;

use mow_core::{
    Dashboard, Pin, TimeZone,
    dashboard::{Attention, AttentionKind, Row, RowState},
    time,
};

pub use row::SummaryRow;
pub use status::status_line;
pub use watch::{WatchAction, WatchView};

use crate::{Line, MAX_WIDTH, Style, agents::alert::title_of, board::tag, event_line, pane, pin_line};

/// More complete phases than this fold into one line.
const MOST_UNFOLDED: usize = 3;
const WIDEST_RULE: usize = 80;

/// Returns the whole dashboard: the milestone, the rows, the latest events with their times in `zone`, and the pins.
pub fn dashboard(dashboard: &Dashboard, zone: &TimeZone, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    let mut lines = Vec::from_iter(milestone_line(dashboard, width));
    let (active, complete) = split_rows(dashboard);
    for row in active {
        lines.push(SummaryRow::from(row).line(width));
        lines.extend(agent_lines(row, dashboard, width));
    }
    if complete.len() > MOST_UNFOLDED {
        lines.push(folded(&complete).fit(width));
    } else {
        lines.extend(complete.iter().map(|row| SummaryRow::from(*row).line(width)));
    }
    if dashboard.rows().is_empty() {
        lines.push(no_rows(dashboard).fit(width));
    }
    if !dashboard.recent_events().is_empty() {
        lines.push(pane::rule(width.min(WIDEST_RULE)));
        lines.extend(dashboard.recent_events().iter().map(|event| event_line(event, zone, width)));
    }
    let (alerts, attention) = (dashboard.alerts(), dashboard.attention());
    lines.extend((alerts.len() + attention.len() > 0).then(Line::new));
    lines.extend(alerts.into_iter().map(|pin| pin_line(pin, width)));
    lines.extend(attention.iter().map(|attention| attention_line(attention, width)));
    lines
}

fn no_rows(dashboard: &Dashboard) -> Line {
    Line::new()
        .text("No active phases")
        .text(&dashboard.why_no_rows().map(|why| format!(": {why}")).unwrap_or_default())
}

/// A line for each agent of a phase that has several.
fn agent_lines<'a>(row: &'a Row, dashboard: &'a Dashboard, width: usize) -> impl Iterator<Item = Line> + 'a {
    row.agents().iter().filter(|_| row.agents().len() > 1).map(move |agent| {
        let (mark, style) = crate::agents::look(agent.state());
        let age = Line::new().text(&pane::duration(time::since(agent.since(), dashboard.now())));
        let line =
            Line::new().text("  ").styled(&format!("{mark} {}  ", agent.state()), style).text(agent.name()).text("  ");
        line.styled(agent.detail(), Style::DIM).fit(width.saturating_sub(age.width() + 2)).with_right(&age, width)
    })
}

/// The rows that are not complete, and those that are.
fn split_rows(dashboard: &Dashboard) -> (Vec<&Row>, Vec<&Row>) {
    dashboard.rows().iter().partition(|row| row.state() != RowState::Complete)
}

fn folded(complete: &[&Row]) -> Line {
    let ids: Vec<_> = complete.iter().map(|row| row.phase().short()).collect();
    Line::new().styled("✓ ", Style::GOOD).text(&format!("{} phases complete: {}", ids.len(), ids.join(", ")))
}

fn milestone_line(dashboard: &Dashboard, width: usize) -> Option<Line> {
    let milestone = dashboard.milestone()?;
    let progress = format!(
        "Milestone: {}  {}/{} done",
        milestone.percent(),
        milestone.completed_phases(),
        milestone.total_phases()
    );
    let text = match milestone.current_phase() {
        Some(phase) => format!("{}  {progress}", phase.label()),
        None if milestone.total_phases() == 0 => "No phases in the roadmap".to_owned(),
        None => milestone.shipped_as().map_or(progress.clone(), |version| format!("{version} shipped  {progress}")),
    };
    Some(Line::new().text(" AUTO-ADVANCE  ").text(&text).exactly(width).restyle(Style::PLAIN.bg(27).fg(231).bold()))
}

/// What needs a person beside the pins, in their form.
fn attention_line(attention: &Attention, width: usize) -> Line {
    let (icon, heading) = match attention.kind() {
        AttentionKind::Verification => ("⚠ ", "VERIFY"),
        AttentionKind::Halted => ("⚠ ", "HALTED"),
        _ => ("◌ ", "STALLED"),
    };
    let start = tag(Line::new().styled(icon, Style::WARN.bold()), Some(attention.phase()));
    start.styled(heading, Style::BOLD).text(": ").text(attention.detail()).fit(width)
}

/// Returns the sequence that makes the window's title say who has waited longest.
#[doc(hidden)]
pub fn dashboard_title(dashboard: &Dashboard) -> String {
    let verifications = dashboard.attention().into_iter().filter(|it| it.kind() != AttentionKind::Stalled);
    title_of(dashboard.alerts().into_iter().map(Pin::headline).chain(verifications.map(|it| it.headline())))
}
