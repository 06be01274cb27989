//! The list of members, and one member in detail.

use mow_core::{
    TimeZone, Timestamp,
    discussion::{Mark, Member, Stream, Team},
};

use super::parts::{self, Scroll, add_stance, hang, line, ruled, text_rows};
use crate::{
    Line, Style,
    pane::{self, gutter},
};

/// What the two views show, and how.
pub(super) struct Members<'a> {
    pub(super) team: &'a Team,
    pub(super) cursor: usize,
    pub(super) stream: Stream,
    pub(super) only_discussion: bool,
    pub(super) scroll: &'a Scroll,
    pub(super) now: Timestamp,
    pub(super) zone: &'a TimeZone,
    pub(super) width: usize,
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

impl Members<'_> {
    pub(super) fn list(&self, room: usize) -> Vec<Line> {
        let members = self.team.members();
        let shown = pane::window(self.cursor, members.len(), if room < 6 { room } else { room / 2 });
        let labels = members[shown.clone()].iter().map(|member| line().text(member.label()).width());
        let label_cells = labels.max().unwrap_or(0).min((self.width / 3).max(8));
        let mut lines: Vec<_> = shown.clone().map(|index| self.row(index, label_cells)).collect();
        if shown.len() < members.len() && lines.len() < room {
            lines.push(line().styled(&format!("  showing {}/{} members", shown.len(), members.len()), Style::DIM));
        }
        // On a screen the latest output fills what is left; with no limit of height, a glance is enough.
        let output_lines = if room == usize::MAX { 12 } else { 120 };
        lines.extend(self.panes(room - lines.len(), output_lines, 6));
        lines
    }

    pub(super) fn detail(&self, room: usize) -> Vec<Line> {
        let Some(member) = self.team.members().get(self.cursor) else { return Vec::new() };
        let mut lines = vec![self.row(self.cursor, line().text(member.label()).width().min(self.width / 2))];
        let reading = member.reading();
        let confidence = reading.confidence().map(|confidence| format!("{confidence:.2}"));
        let facts = [
            ("Error: ", member.error()),
            ("Summary: ", reading.summary()),
            ("Claim: ", reading.claim()),
            ("Confidence: ", confidence.as_deref()),
        ];
        let facts = facts
            .into_iter()
            .filter_map(|(name, value)| Some(hang(&line().styled(name, Style::BOLD), line().text(value?), self.width)));
        lines.extend(facts.flatten().take(room / 4));
        lines.extend(self.panes(room.saturating_sub(lines.len()), 120, 28));
        lines
    }

    fn row(&self, index: usize, label_cells: usize) -> Line {
        let member = &self.team.members()[index];
        let label = line().styled(member.label(), parts::color(index)).exactly(label_cells);
        let row = gutter(line(), index == self.cursor).append(&label).text("  ");
        let row = row.styled(&format!("{:<10}", member.status()), parts::status_style(member));
        let elapsed = member.elapsed(self.now).map(pane::duration).unwrap_or_default();
        let bytes = size(member.output(Stream::Stdout).bytes() + member.output(Stream::Stderr).bytes());
        let stance = member.reading().stance().map_or_else(line, |stance| add_stance(line(), stance));
        // In a tight row the numbers go first, then the phase; the stance is what the reader came for.
        let columns = [format!("{:<9}", parts::phase(member)), format!("{elapsed:>5} "), format!("{bytes:>9}  ")];
        let fitting = columns.iter().scan(row.width() + "✗ disagree".chars().count(), |used, column| {
            *used += column.len();
            (*used <= self.width).then_some(column)
        });
        fitting.fold(row.clone(), |row, column| row.text(column)).append(&stance)
    }

    /// The chosen member's latest output and events, in `room` rows.
    fn panes(&self, room: usize, output_lines: usize, event_lines: usize) -> Vec<Line> {
        let Some(member) = self.team.members().get(self.cursor).filter(|_| room >= 2) else { return Vec::new() };
        let events = member.events().rev().take(event_lines).map(|(time, text)| {
            hang(
                &line().text("  ").styled(&pane::clock(Some(time), self.zone), Style::DIM).text(" "),
                line().text(text),
                self.width,
            )
        });
        let events = self.scroll.rows(events, (room / 3).saturating_sub(1));
        let events_heading = (!events.is_empty()).then(|| ruled(line().styled("Events", Style::BOLD), self.width));

        let reading = member.reading();
        let output =
            reading.output_lines(self.stream).filter(|(_, mark)| !self.only_discussion || *mark != Mark::Outside);
        let output = output.take(output_lines).map(|(text, mark)| text_rows(text, mark, self.width));
        let mut output = self.scroll.rows(output, room - 1 - events.len() - usize::from(events_heading.is_some()));
        if output.is_empty() {
            output.push(
                line().styled(if self.only_discussion { "  No discussion lines" } else { "  No output" }, Style::DIM),
            );
        }
        [self.output_heading(member)].into_iter().chain(output).chain(events_heading).chain(events).collect()
    }

    fn output_heading(&self, member: &Member) -> Line {
        let filter = if self.only_discussion { ", discussion only" } else { "" };
        let about = format!(
            " of {}, {}{filter}",
            member.id(),
            pane::count(member.output(self.stream).lines() as usize, "line")
        );
        ruled(line().styled(self.stream.name(), Style::BOLD).text(&about), self.width)
    }
}
