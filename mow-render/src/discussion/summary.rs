//! The discussion view: the team's standing, who answers whom, and a card for each member.

use mow_core::discussion::{Mark, Member, Reading, Stream, Team};

use super::parts::{self, Scroll, add_stance, hang, line, ruled, text_rows};
use crate::{
    Line, Style,
    pane::{self, gutter},
};

const CARD_LINES: usize = 15;
/// Cards stand side by side when each gets this many cells.
const COLUMN_CELLS: usize = 50;
/// Stacked cards are dropped from view before they get fewer rows than this.
const CARD_ROWS: usize = 7;
/// More unanswered partners than this are counted, not named.
const NAMED_PARTNERS: usize = 4;

pub(super) struct Discussion<'a> {
    pub(super) team: &'a Team,
    /// `None` on a page that is only printed.
    pub(super) cursor: Option<usize>,
    pub(super) scroll: &'a Scroll,
    pub(super) width: usize,
}

impl Discussion<'_> {
    /// At most `room` lines, and how many members' cards they show.
    pub(super) fn lines(&self, room: usize) -> (Vec<Line>, usize) {
        let readings: Vec<_> = self.team.members().iter().map(Member::reading).collect();
        let cursor = self.cursor.unwrap_or(0);
        let mut lines = standing(&readings).wrap(self.width);
        lines.extend(self.ruling());
        lines.truncate((room / 4).max(1));

        let talking: Vec<_> = (0..readings.len())
            .filter(|index| readings[*index].discussion().is_some() || readings[*index].stance().is_some())
            .collect();
        let answers = pane::window(talking.partition_point(|index| *index < cursor), talking.len(), room / 4);
        lines.extend(talking[answers].iter().flat_map(|index| self.answers(*index, &readings[*index])).take(room / 4));
        if readings.is_empty() {
            lines.push(waiting());
        }

        let room = room.saturating_sub(lines.len());
        if readings.len() > 1 && self.width / readings.len() >= COLUMN_CELLS {
            lines.extend(self.side_by_side(&readings, room));
            return (lines, readings.len());
        }
        let shown = pane::window(cursor, readings.len(), (room / CARD_ROWS).max(1));
        let mut left = room;
        for index in shown.clone() {
            let card = self.card(index, &readings[index], self.width, left / (shown.end - index));
            left -= card.len();
            lines.extend(card);
        }
        (lines, shown.len())
    }

    fn ruling(&self) -> Vec<Line> {
        let Some(ruling) = self.team.ruling() else { return Vec::new() };
        let confidence = ruling.confidence().map(|confidence| format!(" ({confidence:.2})")).unwrap_or_default();
        let verdict = line().text(ruling.verdict()).text(&confidence);
        let body = if ruling.reason().is_empty() { verdict } else { verdict.text(" — ").text(ruling.reason()) };
        hang(&line().styled("Judge: ", Style::BOLD), body, self.width)
    }

    /// `review → build ✗ disagree, not yet: test`
    fn answers(&self, index: usize, reading: &Reading<'_>) -> Vec<Line> {
        let member = reading.member();
        let mut parts: Vec<_> =
            reading.references().map(|(partner, stance)| add_stance(line().text(partner).text(" "), stance)).collect();
        let is_answered = |partner: &&str| reading.references().any(|(named, _)| named == *partner);
        let unanswered: Vec<_> =
            member.partners().iter().map(String::as_str).filter(|partner| !is_answered(partner)).collect();
        let names = if unanswered.len() > NAMED_PARTNERS {
            pane::count(unanswered.len(), "partner")
        } else {
            unanswered.join(", ")
        };
        parts.extend((!names.is_empty()).then(|| line().text("not yet answered: ").text(&names)));
        let body = parts
            .into_iter()
            .reduce(|all, part| all.text(", ").append(&part))
            .unwrap_or_else(|| line().text("no partners"));
        hang(&line().styled(member.id(), parts::color(index)).text(" → "), body, self.width)
    }

    fn side_by_side(&self, readings: &[Reading<'_>], room: usize) -> Vec<Line> {
        let divider = line().styled(" │ ", Style::DIM);
        let cells = (self.width + divider.width()) / readings.len() - divider.width();
        let cards: Vec<_> =
            readings.iter().enumerate().map(|(index, reading)| self.card(index, reading, cells, room)).collect();
        let row = |row: usize| {
            let parts = cards.iter().map(|card| card.get(row).cloned().unwrap_or_else(line).exactly(cells));
            parts.reduce(|all, part| all.append(&divider).append(&part)).unwrap_or_default()
        };
        (0..cards.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect()
    }

    fn card(&self, index: usize, reading: &Reading<'_>, width: usize, room: usize) -> Vec<Line> {
        let member = reading.member();
        let start = self.cursor.map_or_else(line, |cursor| gutter(line(), cursor == index));
        let confidence =
            reading.confidence().map(|confidence| format!(", confidence {confidence:.2}")).unwrap_or_default();
        let title = start.styled(member.label(), parts::color(index).bold()).text("  ");
        let mut lines =
            vec![ruled(title.styled(member.status().name(), parts::status_style(member)).text(&confidence), width)];

        let references: Vec<_> =
            reading.references().map(|(partner, stance)| format!("{partner} ({})", stance.name())).collect();
        let references = Some(references.join(", ")).filter(|text| !text.is_empty());
        let facts = match reading.discussion() {
            Some(_) => {
                let [agreed, cited] =
                    if is_in_japanese(reading) { ["合意: ", "参照: "] } else { ["Consensus: ", "Cites: "] };
                vec![(agreed, reading.consensus().or(Some("—"))), (cited, references.as_deref().or(Some("—")))]
            }
            None => vec![("Summary: ", reading.summary())],
        };
        for (name, value) in [("Error: ", member.error())].into_iter().chain(facts) {
            let rows = value.map(|value| hang(&line().text("  ").styled(name, Style::BOLD), line().text(value), width));
            lines.extend(rows.into_iter().flatten().take((room / 4).max(1)));
        }

        let body = |text: &mut dyn Iterator<Item = (&str, Mark)>| {
            let wrapped = text.take(CARD_LINES).map(|(text, mark)| text_rows(text, mark, width));
            self.scroll.rows(wrapped, room.saturating_sub(lines.len()))
        };
        lines.extend(match reading.discussion() {
            Some(_) => body(&mut reading.discussion_lines()),
            None if !reading.has_labels() && member.output(Stream::Stdout).bytes() > 0 => {
                body(&mut reading.output_lines(Stream::Stdout))
            }
            None => hang(&line().text("  "), waiting(), width),
        });
        lines.truncate(room);
        lines
    }
}

/// Goes by the consensus, or with none by the latest lines. The team's prompts are in English or in Japanese.
fn is_in_japanese(reading: &Reading<'_>) -> bool {
    let is_japanese = |text: &str| text.contains(|c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}'));
    let mut latest = reading.discussion_lines().take(CARD_LINES);
    reading.consensus().map_or_else(|| latest.any(|(text, _)| is_japanese(text)), is_japanese)
}

fn waiting() -> Line {
    line().styled("Waiting for discussion content...", Style::DIM)
}

/// `2/3 reached consensus, 1 dispute`
fn standing(readings: &[Reading<'_>]) -> Line {
    let agreed = readings.iter().filter(|reading| reading.consensus().is_some()).count();
    let disputes = readings.iter().flat_map(Reading::references).filter(|(_, stance)| stance.disputes()).count();
    line().styled(
        &format!("{agreed}/{} reached consensus, {}", readings.len(), pane::count(disputes, "dispute")),
        Style::BOLD,
    )
}
