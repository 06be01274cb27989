//! Parts that every full-screen view shares, so that they look and move alike.

use std::{ops::Range, time::Duration};

use mow_core::{TimeZone, Timestamp};

use crate::{Key, Line, Style};

/// The cells that [`gutter`] takes.
pub(crate) const GUTTER: usize = 2;

/// Marks the selected line without relying on colour.
pub(crate) fn gutter(line: Line, selected: bool) -> Line {
    line.styled(if selected { "› " } else { "  " }, Style::BOLD)
}

pub(crate) fn rule(width: usize) -> Line {
    Line::new().repeat('─', width, Style::DIM)
}

/// Returns a line of keys and what they do. Those before the last are dropped, from the right, until it fits.
pub(crate) fn hints(keys: &[(&str, &str)], width: usize) -> Line {
    let hint = |(key, does): &(&str, &str)| {
        Line::new().styled(key, Style::BOLD).styled(" ", Style::DIM).styled(does, Style::DIM)
    };
    let Some((last, others)) = keys.split_last() else { return Line::new() };
    let (mut line, last) = (Line::new(), hint(last));
    for next in others.iter().map(hint) {
        if line.width() + next.width() + 2 + last.width() > width {
            break;
        }
        line = line.append(&next).text("  ");
    }
    line.append(&last).fit(width)
}

/// Returns where a movement key takes the cursor, among `count` items.
pub(crate) fn moved(cursor: usize, count: usize, key: Key) -> Option<usize> {
    let wanted = match key {
        Key::Char('j') | Key::Down => cursor + 1,
        Key::Char('k') | Key::Up => cursor.saturating_sub(1),
        Key::Char('g') | Key::Home => 0,
        Key::Char('G') | Key::End => count,
        _ => return None,
    };
    Some(wanted.min(count.saturating_sub(1)))
}

/// Returns which of `count` items to show in `room`, with the cursor among them.
pub(crate) fn window(cursor: usize, count: usize, room: usize) -> Range<usize> {
    let room = room.min(count);
    let start = cursor.saturating_sub(room / 2).min(count - room);
    start..start + room
}

/// Returns a length of time as the views write it: `45s`, `12m`, `1h05m`, `14h` or `3d`: never more than 5 cells.
#[doc(hidden)]
pub fn duration(time: Duration) -> String {
    let minutes = time.as_secs() / 60;
    match (minutes / 60, minutes % 60) {
        (0, 0) => format!("{}s", time.as_secs()),
        (0, minutes) => format!("{minutes}m"),
        (hours @ 1..10, minutes @ 1..) => format!("{hours}h{minutes:02}m"),
        (hours @ ..48, _) => format!("{hours}h"),
        (hours, _) => format!("{}d", (hours / 24).min(9999)),
    }
}

/// Returns the local time of day.
pub(crate) fn clock(time: Option<Timestamp>, zone: &TimeZone) -> String {
    let local = time.map(|time| zone.to_datetime(time));
    local.map_or("--:--".to_owned(), |local| format!("{:02}:{:02}", local.hour(), local.minute()))
}

/// `1 phase` or `3 phases`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
