//! All that an agent asks for and has done, with its lines and its indentation.

use mow_core::{
    Fleet, Timestamp,
    fleet::{Details, TextFormat, TodoState, WholeRequest},
    time,
};

use crate::{Line, Style, pane};

const INDENT: &str = "  ";
/// It starts each part of a line of code but the first, so that a real line break can be told from a wrapped one.
const WRAPPED: &str = "↪ ";

pub(super) fn heading(title: &str, width: usize) -> Line {
    let start = Line::new().styled(&format!("── {title} "), Style::DIM);
    let rule = pane::rule(width.saturating_sub(start.width()));
    start.append(&rule).fit(width)
}

fn indented(line: Line, continuation: &str, width: usize) -> impl Iterator<Item = Line> {
    let parts = line.wrap(width.saturating_sub(INDENT.len()).max(1)).into_iter().enumerate();
    parts.map(move |(index, part)| {
        Line::new().styled(if index == 0 { INDENT } else { continuation }, Style::DIM).append(&part).fit(width)
    })
}

fn text_lines(text: &str, format: TextFormat, width: usize) -> Vec<Line> {
    let style = |line: &str| match (format, line.chars().next()) {
        (TextFormat::Diff, Some('+')) => Style::GOOD,
        (TextFormat::Diff, Some('-')) => Style::BAD,
        (TextFormat::Diff, Some('@')) => Style::DIM,
        _ => Style::PLAIN,
    };
    let continuation = if format == TextFormat::Text { INDENT } else { WRAPPED };
    let styled = text.lines().map(|line| Line::new().styled(&line.replace('\t', "    "), style(line)));
    styled.flat_map(|line| indented(line, continuation, width)).collect()
}

/// What a request is about, where its text does not say: the tool, the file, and the subagent that asks.
fn subject<'a>(request: &WholeRequest, line: &'a str) -> Option<&'a str> {
    match request.format() {
        TextFormat::Diff => Some(line),
        TextFormat::Code => line.split(':').next(),
        _ => None,
    }
}

fn requests(details: &Details, now: Timestamp, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for (whole, request) in details.requests().iter().zip(details.agent().requests()) {
        let age = pane::duration(time::since(request.since(), now));
        lines.push(heading(&format!("it asks: {}, {age}", whole.kind()), width));
        let subject = subject(whole, request.detail()).map(|subject| Line::new().styled(subject, Style::BOLD));
        lines.extend(subject.into_iter().flat_map(|subject| indented(subject, INDENT, width)));
        let style = if request.leaves_sandbox() { Style::WARN } else { Style::DIM };
        let purpose = request.purpose_in_words().map(|purpose| Line::new().styled(&purpose, style));
        lines.extend(purpose.into_iter().flat_map(|purpose| indented(purpose, INDENT, width)));
        lines.extend(text_lines(whole.text(), whole.format(), width));
    }
    lines
}

fn todos(details: &Details, width: usize) -> Vec<Line> {
    let Some((done, total)) = details.agent().todo_progress() else { return Vec::new() };
    let items = details.todos().iter().map(|todo| match todo.state() {
        TodoState::Done => Line::new().styled("✓ ", Style::GOOD).styled(todo.text(), Style::DIM),
        TodoState::Doing => Line::new().styled("▸ ", Style::BOLD).styled(todo.text(), Style::BOLD),
        _ => Line::new().text("· ").text(todo.text()),
    });
    let items = items.flat_map(|item| indented(item, INDENT, width));
    [heading(&format!("its tasks: {done}/{total}"), width)].into_iter().chain(items).collect()
}

fn files(details: &Details, fleet: &Fleet, width: usize) -> Vec<Line> {
    let name = |id: &str| fleet.agents().iter().find(|it| it.id() == id).map_or(id.to_owned(), |it| it.label().into());
    let mut lines = Vec::new();
    for file in details.files() {
        let mut line = Line::new().text(file);
        if let Some(count) = details.lines().iter().find(|count| count.file() == file) {
            line = line.styled(&format!("  +{}", count.added()), Style::GOOD);
            line = line.styled(&format!(" -{}", count.removed()), Style::BAD);
        }
        let conflicts = details.agent().conflicts().iter().filter(|conflict| conflict.file() == file);
        let others: Vec<_> = conflicts.map(|conflict| name(conflict.with())).collect();
        if !others.is_empty() {
            line = line.styled(&format!("  ⚠ also edited by {}", others.join(", ")), Style::WARN);
        }
        lines.extend(indented(line, INDENT, width));
    }
    lines.splice(..0, (!lines.is_empty()).then(|| heading("its files", width)));
    lines
}

/// Returns its failure, what it asks, its reply, its tasks and its files. `fleet` names the agents that it is in conflict with.
pub(super) fn sections(details: &Details, fleet: &Fleet, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(cause) = details.failure() {
        lines.push(heading("its failure", width));
        lines.extend(text_lines(cause, TextFormat::Text, width));
    }
    lines.extend(requests(details, fleet.now(), width));
    // The reply of an agent that has gone on is old news.
    let is_news = details.agent().state() == mow_core::fleet::State::Idle;
    let title = match details.replied_at().map(|at| pane::duration(time::since(at, fleet.now()))) {
        _ if is_news => "its last reply".to_owned(),
        Some(age) => format!("its last reply, {age} ago"),
        None => "its last reply, from an earlier turn".to_owned(),
    };
    let reply = details
        .reply()
        .map(|reply| [vec![heading(&title, width)], text_lines(reply, TextFormat::Text, width)].concat());
    let (first, last) = if is_news { (reply, None) } else { (None, reply) };
    lines.extend(first.into_iter().flatten());
    lines.extend(todos(details, width));
    lines.extend(files(details, fleet, width));
    lines.extend(last.into_iter().flatten());
    lines
}
