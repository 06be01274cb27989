//! The dashboard as a full screen that answers keys.

use mow_core::{
    Dashboard, PhaseId, Pin, TimeZone,
    board::prune,
    dashboard::Row,
    fleet::{Agent, State},
    time,
};

use super::{MOST_UNFOLDED, SummaryRow, agent_lines, attention_line, folded, milestone_line, split_rows, status_line};
use crate::{
    Key, Line, MAX_WIDTH, Style, event_line,
    pane::{self, GUTTER, gutter},
    pin_line,
};

const HELP: [(&str, &str); 8] = [
    ("j k ↓ ↑", "move among phases"),
    ("g G", "first, last"),
    ("enter", "the phase's plans and events"),
    ("d", "dismiss the phase's pins"),
    ("t", "jump to its tmux pane"),
    ("esc b", "back"),
    ("?", "this help"),
    ("q", "quit"),
];

/// What a key asks of the program around the view.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum WatchAction {
    /// End.
    Quit,
    /// Clear this phase's pins, or those that have no phase.
    Dismiss(Option<PhaseId>),
    /// Go to this tmux pane.
    Jump(String),
    /// Go to the [agent at the cursor](WatchView::agent), which has no tmux pane.
    Locate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Board,
    Phase,
    Help,
}

/// What the cursor can rest on: a phase, or the pins that have none.
type Stop<'a> = Option<&'a PhaseId>;

/// The live dashboard's page and cursor. Until a key moves it, the cursor follows the oldest pin.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct WatchView {
    page: Page,
    chosen: Option<Option<PhaseId>>,
    notice: Option<String>,
}

/// Pins that have no row come first, as they do on the screen.
fn stops(dashboard: &Dashboard) -> Vec<Stop<'_>> {
    let has_row = |phase: &PhaseId| dashboard.rows().binary_search_by(|row| row.phase().cmp(phase)).is_ok();
    let mut seen = std::collections::HashSet::new();
    let rowless =
        dashboard.alerts().into_iter().map(Pin::phase).filter(|stop| !stop.is_some_and(has_row) && seen.insert(*stop));
    let (active, complete) = split_rows(dashboard);
    rowless.chain(active.into_iter().chain(complete).map(|row| Some(row.phase()))).collect()
}

impl WatchView {
    /// Returns the view on its first page.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows `text` in place of the key hints, until the next key. Empty text brings them back.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(text.into()).filter(|text| !text.is_empty());
    }

    fn cursor(&self, dashboard: &Dashboard, stops: &[Stop<'_>]) -> usize {
        let place = |wanted: Stop<'_>| stops.iter().position(|stop| *stop == wanted);
        let chosen = self.chosen.as_ref().and_then(|chosen| place(chosen.as_ref()));
        chosen.or_else(|| place(dashboard.alerts().first()?.phase())).unwrap_or(0)
    }

    /// Returns the most urgent agent of the row at the cursor.
    pub fn agent<'a>(&self, dashboard: &'a Dashboard) -> Option<&'a Agent> {
        let stops = stops(dashboard);
        row(dashboard, *stops.get(self.cursor(dashboard, &stops))?)?.agents().first()
    }

    /// Answers a key.
    pub fn press(&mut self, key: Key, dashboard: &Dashboard) -> Option<WatchAction> {
        self.notice = None;
        let stops = stops(dashboard);
        let cursor = self.cursor(dashboard, &stops);
        let stop = stops.get(cursor).copied().flatten();
        let pin = dashboard.alerts().into_iter().find(|pin| pin.phase() == stop);
        match key {
            Key::Char('q') | Key::Interrupt => return Some(WatchAction::Quit),
            _ if self.page == Page::Help => self.page = Page::Board,
            Key::Char('?' | 'h') => self.page = Page::Help,
            Key::Enter if self.page == Page::Board && !stops.is_empty() => {
                (self.page, self.chosen) = (Page::Phase, Some(stop.cloned()))
            }
            Key::Escape if self.page == Page::Board => self.chosen = None,
            Key::Enter | Key::Escape | Key::Char('b') => self.page = Page::Board,
            Key::Char('d' | 'x')
                if pin.is_some() || self.agent(dashboard).is_some_and(|agent| agent.state() == State::Failed) =>
            {
                return Some(WatchAction::Dismiss(stop.cloned()));
            }
            Key::Char('d' | 'x') => self.notify("No pin to dismiss here"),
            Key::Char('t') => match pin.and_then(Pin::pane).or_else(|| row(dashboard, stop)?.pane()) {
                Some(pane) => return Some(WatchAction::Jump(pane.to_owned())),
                None if self.agent(dashboard).is_some() => return Some(WatchAction::Locate),
                None => self.notify("No tmux pane is known here: `mow setup` adds the hooks that note it"),
            },
            _ => {
                if let Some(next) = pane::moved(cursor, stops.len(), key).and_then(|next| stops.get(next)) {
                    self.chosen = Some(next.cloned());
                }
            }
        }
        None
    }

    /// Returns the screen: at most `height` lines of at most `width` cells. When it is short, pins come first.
    pub fn lines(&self, dashboard: &Dashboard, zone: &TimeZone, width: usize, height: usize) -> Vec<Line> {
        let width = width.min(MAX_WIDTH);
        let stops = stops(dashboard);
        let stop = stops.get(self.cursor(dashboard, &stops)).copied();
        let on_page = |pin: &&Pin| self.page == Page::Board || (self.page == Page::Phase && Some(pin.phase()) == stop);
        let pins: Vec<_> = dashboard.alerts().into_iter().filter(on_page).collect();

        // Each part takes what is left by those that matter more: pins, one row, the hints, the header.
        let first_pin = pins.iter().position(|pin| Some(pin.phase()) == stop).unwrap_or(0);
        let shown = pane::window(first_pin, pins.len(), height);
        let mut notes = self.notes(dashboard, stop.flatten(), width);
        notes.truncate((height - shown.len()) / 2);
        let spare = height - shown.len() - notes.len();
        let (has_footer, has_header, has_gap) = (spare > 1, spare > 2, spare > 6);
        let room = spare - usize::from(has_footer) - usize::from(has_header) - usize::from(has_gap);

        let mut lines = Vec::new();
        if has_header {
            let clock = Line::new().styled(&pane::clock(Some(dashboard.now()), zone), Style::DIM);
            lines.push(
                Line::new().styled("mow  ", Style::BOLD).append(&status_line(dashboard)).with_right(&clock, width),
            );
        }
        lines.extend(pins[shown].iter().map(|pin| {
            let waited = pin.ts().map(|since| pane::duration(time::since(since, dashboard.now()))).unwrap_or_default();
            let line =
                gutter(Line::new(), Some(pin.phase()) == stop).append(&pin_line(pin, width.saturating_sub(GUTTER)));
            line.with_right(&Line::new().text(&waited), width)
        }));
        lines.extend(notes);
        lines.extend(has_gap.then(|| pane::rule(width)));
        let mut body = match self.page {
            Page::Board => board_page(dashboard, stop.flatten(), zone, width, room),
            Page::Phase => phase_page(dashboard, stop.flatten(), zone, width, room),
            Page::Help => {
                HELP.iter().map(|(keys, does)| Line::new().styled(keys, Style::BOLD).exactly(10).text(does)).collect()
            }
        };
        body.resize(room, Line::new());
        lines.extend(body);
        lines.extend(has_footer.then(|| self.footer(width)));
        lines.into_iter().map(|line| line.fit(width)).collect()
    }

    /// The lines below the pins: who waits elsewhere, and what else needs a person here.
    fn notes(&self, dashboard: &Dashboard, stop: Stop<'_>, width: usize) -> Vec<Line> {
        let waited = |since: Option<_>| {
            Line::new()
                .text(&since.map(|since| pane::duration(time::since(since, dashboard.now()))).unwrap_or_default())
        };
        let waiting: Vec<_> = dashboard.elsewhere().iter().filter(|agent| agent.state() == State::Waiting).collect();
        let elsewhere = waiting.first().map(|first| {
            let count = Line::new().styled(&format!("● {} waiting elsewhere: ", waiting.len()), Style::WARN.bold());
            let who = count
                .text(first.name())
                .text(&format!(" in {}", first.place().project()))
                .styled("  mow watch --all", Style::DIM);
            (who, Some(first.since()))
        });
        let attention =
            dashboard.attention().into_iter().filter(|it| self.page == Page::Board || Some(it.phase()) == stop);
        let notes = elsewhere.into_iter().chain(attention.map(|it| (attention_line(&it, width), it.since())));
        notes.map(|(line, since)| gutter(Line::new(), false).append(&line).with_right(&waited(since), width)).collect()
    }

    fn footer(&self, width: usize) -> Line {
        let act = [("d", "dismiss"), ("t", "jump"), ("q", "quit")];
        match (&self.notice, self.page) {
            (Some(notice), _) => Line::new().styled(notice, Style::BOLD),
            (_, Page::Board) => {
                pane::hints(&[&[("?", "help"), ("j/k", "move"), ("enter", "open")], &act[..]].concat(), width)
            }
            (_, Page::Phase) => pane::hints(&[&[("esc", "back"), ("j/k", "move")], &act[..]].concat(), width),
            (_, Page::Help) => pane::hints(&[("esc", "back"), ("q", "quit")], width),
        }
    }
}

fn row<'a>(dashboard: &'a Dashboard, stop: Stop<'_>) -> Option<&'a Row> {
    dashboard.rows().iter().find(|row| Some(row.phase()) == stop)
}

fn board_page(dashboard: &Dashboard, stop: Stop<'_>, zone: &TimeZone, width: usize, room: usize) -> Vec<Line> {
    let is_chosen = |row: &&Row| Some(row.phase()) == stop;
    let (mut rows, complete) = split_rows(dashboard);
    // The fold opens when the cursor enters it.
    let fold = complete.len() > MOST_UNFOLDED && !complete.iter().any(is_chosen);
    if !fold {
        rows.extend(&complete);
    }
    let mut lines = Vec::from_iter(milestone_line(dashboard, width).filter(|_| room > rows.len()));
    let shown = pane::window(rows.iter().position(is_chosen).unwrap_or(0), rows.len(), room);
    let mut spare = room.saturating_sub(lines.len() + shown.len() + usize::from(fold));
    for row in &rows[shown] {
        lines.push(SummaryRow::from(*row).after(gutter(Line::new(), is_chosen(row)), width));
        let agents: Vec<_> = agent_lines(row, dashboard, width.saturating_sub(GUTTER)).take(spare).collect();
        spare -= agents.len();
        lines.extend(agents.iter().map(|agent| gutter(Line::new(), false).append(agent)));
    }
    lines.extend(fold.then(|| gutter(Line::new(), false).append(&folded(&complete))));
    if dashboard.rows().is_empty() {
        lines.push(
            Line::new()
                .text("  ")
                .append(&super::no_rows(dashboard))
                .text(". Each agent that starts in this project gets a row here."),
        );
    }
    add_events(&mut lines, dashboard.recent_events().iter(), zone, width, room);
    lines
}

fn phase_page(dashboard: &Dashboard, stop: Stop<'_>, zone: &TimeZone, width: usize, room: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(row) = row(dashboard, stop) {
        lines.push(SummaryRow::from(row).line(width));
        lines.extend(agent_lines(row, dashboard, width));
        let (done, total) = row.progress();
        let worker = row.worker().map(|worker| format!(", worker {worker}")).unwrap_or_default();
        lines.push(Line::new().text(&format!("Plans: {done} of {total} complete{worker}")));
        let next = row.plans().iter().position(|plan| !plan.is_complete()).unwrap_or(0);
        for plan in &row.plans()[pane::window(next, row.plans().len(), room.saturating_sub(2) * 2 / 3)] {
            let (mark, style) = if plan.is_complete() { ("  ✓ ", Style::GOOD) } else { ("  · ", Style::DIM) };
            let took = plan.duration().map(|took| format!(" ({})", pane::duration(took))).unwrap_or_default();
            lines.push(Line::new().styled(mark, style).text(plan.id()).text("  ").text(plan.status()).text(&took));
        }
    }
    add_events(&mut lines, dashboard.events().iter().filter(|event| event.phase() == stop), zone, width, room);
    lines
}

/// Adds as many of the latest events as there is room for.
fn add_events<'a>(
    lines: &mut Vec<Line>,
    events: impl Iterator<Item = &'a mow_core::Event>,
    zone: &TimeZone,
    width: usize,
    room: usize,
) {
    let events: Vec<_> = events.collect();
    let shown = prune(&events, room.saturating_sub(lines.len() + 1));
    lines.extend((!shown.is_empty()).then(|| pane::rule(width)));
    lines.extend(shown.iter().map(|event| event_line(event, zone, width)));
}
