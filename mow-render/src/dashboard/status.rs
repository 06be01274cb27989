use mow_core::{
    Dashboard, PinKind,
    dashboard::{AttentionKind, RowState},
    time,
};

use crate::{Line, Style, pane};

/// Returns the dashboard in one line: `3 phases active, 1 awaiting input (Phase 10, 12m)`.
#[doc(hidden)]
pub fn status_line(dashboard: &Dashboard) -> Line {
    let rows = |state| dashboard.rows().iter().filter(|row| row.state() == state).count();
    let held = [RowState::Blocked, RowState::Failed];
    let mut line = match dashboard.rows().len() - rows(RowState::Complete) - held.into_iter().map(rows).sum::<usize>() {
        0 => Line::new().text("No active phases"),
        active => Line::new().text(&pane::count(active, "phase")).text(" active"),
    };
    let alerts = dashboard.alerts();
    for kind in [PinKind::InputNeeded, PinKind::Error, PinKind::Blocker] {
        let pins: Vec<_> = alerts.iter().filter(|pin| pin.kind() == kind).collect();
        let Some(oldest) = pins.first() else { continue };
        let (what, style) = match kind {
            PinKind::Error => (pane::count(pins.len(), "error"), Style::BAD),
            PinKind::Blocker => (pane::count(pins.len(), "blocker"), Style::BAD),
            _ => (format!("{} awaiting input", pins.len()), Style::WARN),
        };
        let waited = oldest.ts().map(|since| pane::duration(time::since(since, dashboard.now())));
        let who: Vec<_> = oldest.phase().map(|phase| phase.label()).into_iter().chain(waited).collect();
        let who = if who.is_empty() { String::new() } else { format!(" ({})", who.join(", ")) };
        line = line.text(", ").styled(&(what + &who), style.bold());
    }
    for (kind, words) in [(AttentionKind::Verification, "awaiting verification"), (AttentionKind::Halted, "halted")] {
        let all: Vec<_> = dashboard.attention().into_iter().filter(|it| it.kind() == kind).collect();
        if let Some(first) = all.first() {
            line = line
                .text(", ")
                .styled(&format!("{} {words} ({})", all.len(), first.phase().label()), Style::WARN.bold());
        }
    }
    for state in held.into_iter().chain([RowState::Idle, RowState::Stalled]) {
        if rows(state) > 0 {
            line = line.text(&format!(", {} {}", rows(state), state.name()));
        }
    }
    line
}
