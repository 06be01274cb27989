use mow_core::{
    Fleet,
    fleet::{Limit, State},
    time,
};

use super::look;
use crate::{Line, Style, pane};

/// From this much use on, a limit is about to stop its agents.
const NEARLY_FULL: u8 = 90;

/// How many are in a state, in words: `3 working`, `2 idle (1 unread)`.
fn count_in_words(fleet: &Fleet, state: State, count: usize) -> String {
    match fleet.count_unread() {
        unread if unread > 0 && state == State::Idle => format!("{count} {state} ({unread} unread)"),
        _ => format!("{count} {state}"),
    }
}

/// Each host's fullest window of its usage limit, and when that resets.
pub(super) fn limits(fleet: &Fleet) -> Option<Line> {
    let hosts = fleet.limits().chunk_by(|one, next| one.host() == next.host());
    let fullest = hosts.filter_map(|windows| windows.iter().max_by_key(|limit| limit.used_percent()));
    let line = |limit: &Limit| {
        let left = pane::duration(time::since(fleet.now(), limit.resets_at()));
        let text =
            format!("{} {} limit {}, resets in {left}", limit.host().title(), limit.title(), limit.used_percent());
        Line::new().styled(&text, if limit.used_percent().get() >= NEARLY_FULL { Style::WARN } else { Style::DIM })
    };
    fullest.map(line).reduce(|all, next| all.styled(" · ", Style::DIM).append(&next))
}

fn present(fleet: &Fleet) -> impl Iterator<Item = (State, usize)> {
    State::ALL.iter().map(|state| (*state, fleet.count(*state))).filter(|(_, count)| *count > 0)
}

/// Returns the whole machine in one line: `2 waiting (fix-login, 12m), 1 idle, 3 working`.
pub fn fleet_status_line(fleet: &Fleet) -> Line {
    super::health_mark(fleet).append(&summary(fleet, true))
}

/// [`fleet_status_line`] with no name and no age, so that it holds until the fleet changes: `2 waiting, 1 idle`.
#[doc(hidden)]
pub fn fleet_counts(fleet: &Fleet) -> Line {
    super::health_mark(fleet).append(&summary(fleet, false))
}

fn summary(fleet: &Fleet, names_the_first: bool) -> Line {
    let Some(first) = fleet.agents().first() else { return Line::new().text("No agents") };
    if first.is_muted() {
        return Line::new().styled(&format!("{} muted", fleet.agents().len()), Style::DIM);
    }
    present(fleet).fold(Line::new(), |line, (state, count)| {
        let style = look(state).1;
        let line =
            if line.width() > 0 { line.text(", ") } else { line }.styled(&count_in_words(fleet, state, count), style);
        if !names_the_first || state != first.state() || !first.is_stuck() {
            return line;
        }
        let waited = pane::duration(time::since(first.since(), fleet.now()));
        line.styled(" (", style)
            .append(&Line::new().styled(&first.label(), style).fit(32))
            .styled(&format!(", {waited})"), style)
    })
}

/// Returns how many are in each state. The least urgent lose their words first.
pub(super) fn counts(fleet: &Fleet, width: usize) -> Line {
    let line = |worded: usize| {
        present(fleet).enumerate().fold(Line::new(), |line, (index, (state, count))| {
            let (mark, style) = look(state);
            let text = if index < worded {
                format!("{mark} {}", count_in_words(fleet, state, count))
            } else {
                format!("{mark}{count}")
            };
            line.text(match index {
                0 => "",
                _ if index <= worded => "  ",
                _ => " ",
            })
            .styled(&text, style)
        })
    };
    (1..=State::ALL.len()).rev().map(line).find(|line| line.width() <= width).unwrap_or_else(|| line(0).fit(width))
}
