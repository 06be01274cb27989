//! All that is known of one agent, and the end of its pane.

use mow_core::{TimeZone, Timestamp, fleet::Agent, log::Entry, time};

use super::{
    state::{badge, explained},
    table::{dollars, progress},
};
use crate::{Line, Style, log::entry_line, pane};

const LABEL_CELLS: usize = 9;

/// What the program around the view has found out about the agent that is open.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// The lines of its terminal.
    pub(super) peek: Vec<String>,
    pub(super) log: Vec<Entry>,
}

fn labelled(label: &str, value: Line, width: usize) -> Vec<Line> {
    let parts = value.wrap(width.saturating_sub(LABEL_CELLS).max(1)).into_iter().enumerate();
    let start = |index| Line::new().styled(if index == 0 { label } else { "" }, Style::DIM).pad_end(LABEL_CELLS);
    parts.map(|(index, part)| start(index).append(&part)).collect()
}

/// What an agent asks or says, and then its task, in at most `room` lines.
pub(super) fn gist(agent: &Agent, now: Timestamp, width: usize, room: usize) -> Vec<Line> {
    let mut parts = Vec::new();
    for request in agent.requests() {
        let age = pane::duration(time::since(request.since(), now));
        let asked = Line::new()
            .styled(request.detail(), Style::BOLD)
            .styled(&format!("  {}, {age}", request.kind()), Style::DIM);
        parts.push(labelled("Asks", asked, width));
    }
    if agent.requests().is_empty() && !explained(agent).is_empty() {
        parts.push(labelled("Detail", Line::new().text(&explained(agent)), width));
    }
    parts.extend(agent.task().map(|task| labelled("Task", Line::new().text(task), width)));

    let mut lines = Vec::new();
    for part in parts {
        let left = room - lines.len();
        lines.extend(first_and_last(part, left));
    }
    lines
}

/// At most `room` of `lines`. If some must go they are those in the middle, and a line with `…` stands for them.
fn first_and_last(mut lines: Vec<Line>, room: usize) -> Vec<Line> {
    if lines.len() <= room {
        return lines;
    }
    let Some(kept) = room.checked_sub(1) else { return Vec::new() };
    let end = lines.split_off(lines.len() - kept / 2);
    lines.truncate(kept - end.len());
    lines.push(Line::new().pad_end(LABEL_CELLS).styled("…", Style::DIM));
    lines.extend(end);
    lines
}

/// A heading and the last of `lines`, in at most `room` lines.
fn section(title: &str, lines: &[Line], width: usize, room: usize) -> Vec<Line> {
    let shown = lines.len().min(room.saturating_sub(1));
    if shown == 0 {
        return Vec::new();
    }
    let heading = Line::new().styled(&format!("── {title} "), Style::DIM);
    let rule = pane::rule(width.saturating_sub(heading.width()));
    [&[heading.append(&rule)], &lines[lines.len() - shown..]].concat()
}

/// At most `room` lines. What it asks has the first claim on them, then its pane, the other facts, and its log.
pub(super) fn page(
    agent: &Agent,
    found: &Findings,
    now: Timestamp,
    zone: &TimeZone,
    width: usize,
    room: usize,
) -> Vec<Line> {
    let age = pane::duration(time::since(agent.since(), now));
    let title = badge(agent.state())
        .styled(&format!(" for {age}  "), Style::DIM)
        .styled(&agent.label(), Style::BOLD)
        .styled(if agent.is_stale() { "  stale" } else { "" }, Style::DIM);
    let mut lines = vec![title.styled(if agent.is_muted() { "  muted" } else { "" }, Style::DIM)];
    lines.extend(gist(agent, now, width, room.saturating_sub(1)));
    lines.truncate(room);

    let peeked: Vec<_> = found.peek.iter().flat_map(|line| Line::new().text(line).wrap(width)).collect();
    let left = room - lines.len();
    let for_the_rest = 4 + found.log.len().min(4) + usize::from(!found.log.is_empty());
    let terminal = section("its terminal", &peeked, width, left.saturating_sub(for_the_rest).max(left / 2));
    let known = facts(agent).into_iter().filter(|(_, value)| value.width() > 0);
    lines.extend(known.flat_map(|(label, value)| labelled(label, value, width)).take(left - terminal.len()));
    let latest = &found.log[found.log.len().saturating_sub(room)..];
    let logged: Vec<_> = latest.iter().map(|entry| entry_line(entry, &Line::new(), zone, width)).collect();
    lines.extend(section("its log", &logged, width, room - lines.len() - terminal.len()));
    lines.extend(terminal);
    lines
}

fn facts(agent: &Agent) -> [(&'static str, Line); 7] {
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
                Some(
                    if agent.host() != mow_core::fleet::Host::Custom {
                        agent.host().title()
                    } else {
                        agent.host_name()
                    }
                    .to_owned(),
                ),
                agent.pane().map(|pane| format!("pane {pane}")),
                agent.process().map(|process| format!("process {}", process.pid())),
            ]),
        ),
        ("Id", Line::new().text(agent.id())),
        ("Lead", Line::new().text(agent.lead().unwrap_or_default())),
        ("Resume", Line::new().text(agent.resume().unwrap_or_default())),
    ]
}
