//! What happened, a line for each entry.

use mow_core::{
    TimeZone, Timestamp,
    fleet::State,
    log::{Entry, Event, Log},
};

use crate::{Line, MAX_WIDTH, Style, agents::look, pane};

/// The cells of the longest event's name, and a gap.
const EVENT_CELLS: usize = 10;

/// Returns the log, oldest first. Where it reaches back before the day of `now`, each day has a heading.
#[doc(hidden)]
pub fn log(log: &Log, now: Timestamp, zone: &TimeZone, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    if log.entries().is_empty() {
        return Line::new().text("Nothing has happened in that time.").wrap(width);
    }
    let names: Vec<_> = log.entries().iter().map(|entry| Line::new().styled(entry.name(), Style::BOLD)).collect();
    let name_cells = names.iter().map(Line::width).max().unwrap_or(0).min((width / 4).max(8));
    let (mut lines, mut day) = (Vec::new(), zone.to_datetime(now).date());
    for (entry, name) in log.entries().iter().zip(names) {
        let own_day = zone.to_datetime(entry.at()).date();
        if std::mem::replace(&mut day, own_day) != own_day {
            lines.push(Line::new().styled(&day.strftime("%A, %-d %B").to_string(), Style::BOLD).fit(width));
        }
        lines.push(entry_line(entry, &name.exactly(name_cells).text("  "), zone, width));
    }
    lines
}

/// Returns an entry's time, then `who`, then what happened, in at most `width` cells.
pub(crate) fn entry_line(entry: &Entry, who: &Line, zone: &TimeZone, width: usize) -> Line {
    let style = match entry.event() {
        Event::Asked => look(State::Waiting).1,
        Event::Failed => look(State::Failed).1,
        Event::Finished => look(State::Idle).1,
        _ => Style::DIM,
    };
    let start = Line::new().styled(&pane::clock(Some(entry.at()), zone), Style::DIM).text("  ").append(who);
    let event = Line::new().styled(entry.event().name(), style);
    if entry.detail().is_empty() {
        return start.append(&event).fit(width);
    }
    let start = start.append(&event.pad_end(EVENT_CELLS));
    let mut detail = Line::new().text(entry.detail());
    if matches!(entry.event(), Event::Asked | Event::Answered) {
        detail = detail.fit_ends(width.saturating_sub(start.width()).max(1));
    }
    start.append(&detail).fit(width)
}
