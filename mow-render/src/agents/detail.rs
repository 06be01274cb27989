//! All that is known of one agent, and the end of its pane.

use mow_core::{
    Fleet, TimeZone, Timestamp,
    fleet::{Agent, Details, State},
    log::Entry,
    time,
};

use super::{
    state::{badge, explained},
    table::{dollars, progress},
    whole,
};
use crate::{Line, Style, agents::log::entry_line, pane};

const LABEL_CELLS: usize = 9;
/// On a page that scrolls, this many lines of its log and of its terminal come last.
const TAIL_LINES: usize = 15;
/// A page scrolls unless this many lines are left for the facts, the log and the terminal.
const LEAST_REST: usize = 6;

/// What the program around the view has found out about the agent that is open.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// The lines of its terminal.
    pub(super) peek: Vec<String>,
    pub(super) log: Vec<Entry>,
    pub(super) details: Option<Details>,
}

fn labelled(label: &str, value: Line, width: usize) -> Vec<Line> {
    let parts = value.wrap(width.saturating_sub(LABEL_CELLS).max(1)).into_iter().enumerate();
    let start = |index| Line::new().styled(if index == 0 { label } else { "" }, Style::DIM).pad_end(LABEL_CELLS);
    parts.map(|(index, part)| start(index).append(&part)).collect()
}

/// Returns what an agent asks or says, and then its task, in at most `room` lines.
pub(super) fn gist(agent: &Agent, now: Timestamp, width: usize, room: usize) -> Vec<Line> {
    let mut parts = Vec::new();
    for request in agent.requests() {
        let age = pane::duration(time::since(request.since(), now));
        let asked = Line::new()
            .styled(request.detail(), Style::BOLD)
            .styled(&format!("  {}, {age}", request.kind()), Style::DIM);
        parts.push(labelled("Asks", asked, width));
        parts.extend(request.purpose_in_words().map(|purpose| labelled("", Line::new().text(&purpose), width)));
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
    [&[whole::heading(title, width)], &lines[lines.len() - shown..]].concat()
}

fn title(agent: &Agent, now: Timestamp) -> Line {
    let age = pane::duration(time::since(agent.since(), now));
    badge(agent.state())
        .styled(&format!(" for {age}  "), Style::DIM)
        .styled(&agent.label(), Style::BOLD)
        .styled(if agent.is_stale() { "  stale" } else { "" }, Style::DIM)
        .styled(if agent.is_muted() { "  muted" } else { "" }, Style::DIM)
}

fn fact_lines(agent: &Agent, width: usize) -> Vec<Line> {
    let known = facts(agent).into_iter().filter(|(_, value)| value.width() > 0);
    known.flat_map(|(label, value)| labelled(label, value, width)).collect()
}

/// Its task, how it stands, and all that it asks for and has done.
fn main_part(details: &Details, fleet: &Fleet, width: usize) -> Vec<Line> {
    let agent = details.agent();
    let mut lines = Vec::new();
    lines.extend(agent.task().into_iter().flat_map(|task| labelled("Task", Line::new().text(task), width)));
    let is_told_below = agent.state() == State::Waiting
        || (details.failure().is_some() && agent.reason().is_none())
        || (agent.state() == State::Idle && agent.reason().is_none());
    if !is_told_below && !explained(agent).is_empty() {
        lines.extend(labelled("Detail", Line::new().text(&explained(agent)), width));
    }
    lines.extend(whole::sections(details, fleet, width));
    lines
}

/// All of an agent's details, as `mow agents show` prints them.
pub(super) fn printed(details: &Details, fleet: &Fleet, width: usize) -> Vec<Line> {
    let title = title(details.agent(), fleet.now()).fit(width);
    let about = [whole::heading("about it", width)];
    [&[title][..], &main_part(details, fleet, width), &about, &fact_lines(details.agent(), width)].concat()
}

/// Whether `details` still tell of what `agent` asks. Older ones must not show a request that has been answered.
fn are_current(details: &Details, agent: &Agent) -> bool {
    let lines = |agent: &Agent| agent.requests().iter().map(|it| it.detail().to_owned()).collect::<Vec<_>>();
    let has_same_requests = details.agent().request_keys() == agent.request_keys();
    has_same_requests && details.agent().state() == agent.state() && lines(details.agent()) == lines(agent)
}

/// Returns the lines of the open agent. The first is its title. There are more than `room` only if its details need them.
/// What it asks has the first claim on the room, then its pane, the other facts, and its log.
pub(super) fn page(
    agent: &Agent,
    found: &Findings,
    fleet: &Fleet,
    zone: &TimeZone,
    width: usize,
    room: usize,
) -> Vec<Line> {
    let mut lines = vec![title(agent, fleet.now())];
    let peeked: Vec<_> = found.peek.iter().flat_map(|line| Line::new().text(line).wrap(width)).collect();
    let latest = &found.log[found.log.len().saturating_sub(room.max(TAIL_LINES))..];
    let logged: Vec<_> = latest.iter().map(|entry| entry_line(entry, &Line::new(), zone, width)).collect();
    let mut facts = fact_lines(agent, width);
    if let Some(details) = found.details.as_ref().filter(|details| are_current(details, agent)) {
        lines.extend(main_part(details, fleet, width));
        facts.insert(0, whole::heading("about it", width));
        if lines.len() + LEAST_REST > room {
            let tails =
                [section("its log", &logged, width, TAIL_LINES), section("its terminal", &peeked, width, TAIL_LINES)];
            return [lines, facts, tails.concat()].concat();
        }
    } else {
        lines.extend(gist(agent, fleet.now(), width, room.saturating_sub(1)));
        lines.truncate(room);
    }

    let left = room - lines.len();
    let for_the_rest = 4 + found.log.len().min(4) + usize::from(!found.log.is_empty());
    let terminal = section("its terminal", &peeked, width, left.saturating_sub(for_the_rest).max(left / 2));
    lines.extend(facts.into_iter().take(left - terminal.len()));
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
