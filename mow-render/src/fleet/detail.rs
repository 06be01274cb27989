//! All that is known of one agent, and the end of its pane.

use mow_core::{Timestamp, fleet::Agent, time};

use super::{
    state::{badge, explained},
    table::{dollars, progress},
};
use crate::{Line, Style, pane};

const LABEL_CELLS: usize = 9;

fn labelled(label: &str, value: Line, width: usize) -> Vec<Line> {
    let parts = value.wrap(width.saturating_sub(LABEL_CELLS).max(1)).into_iter().enumerate();
    let start = |index| Line::new().styled(if index == 0 { label } else { "" }, Style::DIM).pad_end(LABEL_CELLS);
    parts.map(|(index, part)| start(index).append(&part)).collect()
}

/// At most `room` lines. What it asks comes first, then its pane, then the other facts.
pub(super) fn page(agent: &Agent, peek: &[String], now: Timestamp, width: usize, room: usize) -> Vec<Line> {
    let age = |since| pane::duration(time::since(since, now));
    let title = badge(agent.state())
        .styled(&format!(" for {}  ", age(agent.since())), Style::DIM)
        .styled(agent.name(), Style::BOLD);
    let mut lines = vec![title];
    for request in agent.requests() {
        let asked = Line::new()
            .styled(request.detail(), Style::BOLD)
            .styled(&format!("  {}, {}", request.kind(), age(request.since())), Style::DIM);
        lines.extend(labelled("Asks", asked, width));
    }
    if agent.requests().is_empty() && !explained(agent).is_empty() {
        lines.extend(labelled("Detail", Line::new().text(&explained(agent)), width));
    }
    lines.truncate(room);

    let peeked: Vec<_> = peek.iter().flat_map(|line| Line::new().text(line).wrap(width)).collect();
    let left = room - lines.len();
    let for_peek = if peeked.is_empty() { 0 } else { (peeked.len() + 1).min(left.saturating_sub(4).max(left * 2 / 3)) };
    lines.extend(
        facts(agent)
            .into_iter()
            .filter(|(_, value)| value.width() > 0)
            .flat_map(|(label, value)| labelled(label, value, width))
            .take(left - for_peek),
    );
    if for_peek > 1 {
        let heading = Line::new().styled("── its terminal ", Style::DIM);
        lines.push(heading.clone().append(&pane::rule(width.saturating_sub(heading.width()))));
        lines.extend_from_slice(&peeked[peeked.len() + 1 - for_peek..]);
    }
    lines
}

fn facts(agent: &Agent) -> [(&'static str, Line); 5] {
    let joined = |parts: &[Option<String>]| {
        let known: Vec<_> = parts.iter().flatten().filter(|part| !part.is_empty()).map(String::as_str).collect();
        Line::new().text(&known.join(" · "))
    };
    let place = agent.place();
    [
        (
            "Project",
            joined(&[
                Some(place.project().to_owned()),
                agent.branch().map(str::to_owned),
                Some(place.folder().display().to_string()),
            ]),
        ),
        ("Plans", progress(agent)),
        (
            "Usage",
            joined(&[
                agent.context_percent().map(|used| format!("{used} of its context")),
                agent.cost_usd().map(dollars),
            ]),
        ),
        (
            "Runs in",
            joined(&[
                Some(agent.host().title().to_owned()),
                agent.pane().map(|pane| format!("pane {pane}")),
                agent.process().map(|process| format!("process {}", process.pid())),
            ]),
        ),
        ("Id", Line::new().text(agent.id())),
    ]
}
