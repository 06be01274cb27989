//! The other machines, and where each link stands.

use mow_core::{
    Fleet,
    fleet::{LinkState, MachineStatus},
    time,
};

use crate::{Line, Style, pane};

fn line(status: &MachineStatus, fleet: &Fleet, name_cells: usize) -> Line {
    let (mark, style) = match status.state() {
        LinkState::Connected => ("✓ ", Style::GOOD),
        LinkState::Unreachable => ("✗ ", Style::BAD),
        _ => ("◌ ", Style::DIM),
    };
    let name = Line::new().styled(status.name(), Style::BOLD).pad_end(name_cells);
    let line = Line::new().styled(mark, style).append(&name).text("  ").styled(status.state().name(), style);
    if status.state() == LinkState::Connected {
        let count = fleet.agents().iter().filter(|agent| agent.machine() == Some(status.name())).count();
        return line.text(&format!(", {count} agent{}", if count == 1 { "" } else { "s" }));
    }
    let silent = status.heard().map(|heard| format!(" for {}", pane::duration(time::since(heard, fleet.now()))));
    line.text(&silent.unwrap_or_default()).text(&status.detail().map(|cause| format!(": {cause}")).unwrap_or_default())
}

/// Returns a line for each other machine, with its state and the whole cause of any trouble.
#[doc(hidden)]
pub fn machines(fleet: &Fleet) -> Vec<Line> {
    if fleet.machines().is_empty() {
        return vec![Line::new().text("No machine is added. `mow machines add NAME` adds one that ssh reaches.")];
    }
    let name_cells = fleet.machines().iter().map(|status| status.name().len()).max().unwrap_or(0);
    fleet.machines().iter().map(|status| line(status, fleet, name_cells)).collect()
}

/// Returns the machines that are not connected, in at most `room` lines. Each is wrapped if all then fit.
pub(super) fn troubles(fleet: &Fleet, width: usize, room: usize) -> Vec<Line> {
    let troubled = fleet.machines().iter().filter(|status| status.state() != LinkState::Connected);
    let lines: Vec<_> = troubled.map(|status| line(status, fleet, 0)).collect();
    let wrapped: Vec<_> = lines.iter().flat_map(|line| line.clone().wrap(width)).collect();
    if wrapped.len() <= room {
        return wrapped;
    }
    let count = lines.len();
    let mut cut: Vec<_> = lines.into_iter().take(room).map(|line| line.fit(width)).collect();
    if let Some(last) = cut.last_mut().filter(|_| count > room) {
        let text = format!("✗ {} machines are not connected; `mow machines` tells why", count + 1 - room);
        *last = Line::new().styled(&text, Style::BAD).fit(width);
    }
    cut
}
