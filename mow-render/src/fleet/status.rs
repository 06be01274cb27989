use mow_core::{Fleet, fleet::State, time};

use super::look;
use crate::{Line, pane};

fn present(fleet: &Fleet) -> impl Iterator<Item = (State, usize)> {
    State::ALL.iter().map(|state| (*state, fleet.count(*state))).filter(|(_, count)| *count > 0)
}

/// The whole machine in one line: `2 waiting (fix-login, 12m), 1 idle, 3 working`.
pub fn fleet_status_line(fleet: &Fleet) -> Line {
    let Some(first) = fleet.agents().first() else { return Line::new().text("No agents") };
    present(fleet).fold(Line::new(), |line, (state, count)| {
        let style = look(state).1;
        let line = if line.width() > 0 { line.text(", ") } else { line }.styled(&format!("{count} {state}"), style);
        if state != first.state() || !first.needs_person() {
            return line;
        }
        let waited = pane::duration(time::since(first.since(), fleet.now()));
        line.styled(" (", style)
            .append(&Line::new().styled(first.name(), style).fit(32))
            .styled(&format!(", {waited})"), style)
    })
}

/// How many are in each state. The least urgent lose their words first.
pub(super) fn counts(fleet: &Fleet, width: usize) -> Line {
    let line = |worded: usize| {
        present(fleet).enumerate().fold(Line::new(), |line, (index, (state, count))| {
            let (mark, style) = look(state);
            let text = if index < worded { format!("{mark} {count} {state}") } else { format!("{mark}{count}") };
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
