//! The agents board as a full screen that answers keys.

use std::borrow::Cow;

use mow_core::{
    Fleet, TimeZone,
    fleet::{Agent, Details, State, mask},
    log::Log,
};

use super::{
    Table,
    detail::{self, Findings},
    prompt::{Prompt, Purpose},
    status::{counts, limits},
    table::dollars,
};
use crate::{
    Key, Line, MAX_WIDTH, Style,
    pane::{self, GUTTER, gutter},
};

/// Up to this many agents get a second line, for what their row has no room for.
const FEW: usize = 5;
/// The most lines that the agent under the cursor gets below the list.
const GIST_LINES: usize = 12;

const HELP: [(&str, &str); 15] = [
    ("j k ↓ ↑", "move"),
    ("g G", "the most urgent, the last"),
    ("enter", "all that it asks and has done, and the end of its terminal"),
    ("↓ ↑", "there, scroll a long text, as page down and page up do"),
    ("/", "filter by name, place, task, host, state or file"),
    ("r", "name it"),
    ("t", "jump to its terminal"),
    ("d", "dismiss its requests, its failure or its unread turn"),
    ("D", "dismiss all that have finished and ask nothing"),
    ("u", "mark its turn as read"),
    ("m", "mute it, or unmute it"),
    ("esc", "back"),
    ("?", "this help"),
    ("q", "quit"),
    ("⚠", "in a row: another agent has edited one of its files"),
];

/// What a key asks of the program around the view.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum FleetAction {
    /// End.
    Quit,
    /// Clear the requests or the failure of the agent with this id.
    Dismiss(String),
    /// Mark the finished turns of the agents with these ids as read.
    Read(Vec<String>),
    /// Go to the terminal of the agent with this id.
    Jump(String),
    /// Mute the agent with this id.
    Mute(String),
    /// Unmute the agent with this id.
    Unmute(String),
    /// Give the agent with this id this name. An empty one takes its name back.
    Rename(String, String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    List,
    Detail,
    Help,
}

/// The live board's page and cursor. The cursor follows the top row until the person moves it, and then stays on its agent.
///
/// ```
/// use mow_core::{Fleet, Timestamp, fleet::{Report, State}};
/// use mow_render::{FleetAction, FleetView, Key};
///
/// let (report, now) = (Report::custom("deploy", State::Waiting), Timestamp::UNIX_EPOCH);
/// let fleet = Fleet::from_reports([(&report, now)], now);
/// assert_eq!(FleetView::new().press(Key::Char('t'), &fleet), Some(FleetAction::Jump("custom:deploy".into())));
/// ```
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct FleetView {
    page: Page,
    /// The cursor's agent, and its row for when that agent has gone.
    chosen: Option<Agent>,
    row: usize,
    /// The person has put the cursor where it is.
    is_placed: bool,
    picks: bool,
    notice: Option<String>,
    found: Findings,
    filter: String,
    prompt: Option<Prompt>,
    /// How far the open agent's page is scrolled, and how far it can be.
    scroll: usize,
    most_scroll: usize,
}

impl FleetView {
    /// Returns the view on its list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes it a picker: Enter jumps, Space shows the detail, and Escape quits.
    #[must_use]
    pub fn picking(self, picks: bool) -> Self {
        Self { picks, ..self }
    }

    /// Shows `text` in place of the key hints, until the next key. Empty text brings them back.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(text.into()).filter(|text| !text.is_empty());
    }

    /// Returns the agent whose detail is open.
    pub fn opened<'a>(&self, fleet: &'a Fleet) -> Option<&'a Agent> {
        fleet.agents().iter().find(|agent| self.page == Page::Detail && self.is_chosen(agent))
    }

    /// Gives the text of that agent's terminal. Its last lines show, masked and cleaned.
    pub fn peek(&mut self, text: &str) {
        self.found.peek = mask(text).trim_end().lines().map(|line| line.trim_end().to_owned()).collect();
    }

    /// Gives that agent's part of the log. Its last entries show.
    pub fn show_log(&mut self, log: Log) {
        self.found.log = log.entries().to_vec();
    }

    /// Gives all that the open agent asks for and has done.
    pub fn show_details(&mut self, details: Details) {
        self.found.details = Some(details);
    }

    fn is_chosen(&self, agent: &Agent) -> bool {
        self.chosen.as_ref().is_some_and(|chosen| chosen.id() == agent.id())
    }

    /// The agents that pass the filter. One that is open stays, whatever has become of its name or its task.
    fn visible<'a>(&self, fleet: &'a Fleet) -> Cow<'a, Fleet> {
        if self.filter.trim().is_empty() {
            return Cow::Borrowed(fleet);
        }
        let is_open = |agent: &Agent| self.page == Page::Detail && self.is_chosen(agent);
        Cow::Owned(fleet.clone().filtered(|agent| agent.matches(&self.filter) || is_open(agent)))
    }

    fn choose(&mut self, fleet: &Fleet, row: usize) {
        self.row = row.min(fleet.agents().len().saturating_sub(1));
        let agent = fleet.agents().get(self.row);
        if agent.is_none_or(|agent| !self.is_chosen(agent)) {
            self.found = Findings::default();
            self.scroll = 0;
        }
        self.chosen = agent.cloned();
    }

    /// Finds the cursor's agent again, and says whether it is still there.
    fn follow(&mut self, fleet: &Fleet) -> bool {
        let agents = fleet.agents();
        let continues = |agent: &Agent| self.chosen.as_ref().is_some_and(|chosen| agent.continues(chosen));
        let found = agents.iter().position(|agent| self.is_chosen(agent)).or_else(|| agents.iter().position(continues));
        let has_gone = found.is_none() && self.chosen.is_some();
        if has_gone && self.page == Page::Detail {
            self.page = Page::List;
        }
        self.choose(fleet, found.unwrap_or(self.row));
        !has_gone
    }

    /// Answers a key while the person types a filter or a name.
    fn press_in(&mut self, mut prompt: Prompt, key: Key, fleet: &Fleet) -> Option<FleetAction> {
        let has_edited = prompt.edit(key);
        match (key, &prompt.purpose) {
            (Key::Interrupt, _) => return Some(FleetAction::Quit),
            (Key::Enter, Purpose::Name(id)) => return Some(FleetAction::Rename(id.clone(), prompt.text)),
            (Key::Escape, Purpose::Name(_)) => return None,
            (Key::Enter, Purpose::Filter) if self.picks => return self.press(key, fleet),
            (Key::Enter, Purpose::Filter) => return None,
            (Key::Escape, Purpose::Filter) => {
                self.filter.clear();
                return None;
            }
            (_, Purpose::Filter) if has_edited => {
                self.filter.clone_from(&prompt.text);
                self.choose(&self.visible(fleet), 0);
            }
            (_, Purpose::Filter) => drop(self.press(key, fleet)),
            (_, Purpose::Name(_)) => {}
        }
        self.prompt = Some(prompt);
        None
    }

    /// Where a key scrolls the open agent's page to, if that is longer than the screen.
    fn scrolled_by(&self, key: Key) -> Option<usize> {
        let wanted = match key {
            _ if self.page != Page::Detail || self.most_scroll == 0 => return None,
            Key::Down => self.scroll + 1,
            Key::Up => self.scroll.saturating_sub(1),
            Key::PageDown => self.scroll + 10,
            Key::PageUp => self.scroll.saturating_sub(10),
            Key::Home => 0,
            Key::End => self.most_scroll,
            _ => return None,
        };
        Some(wanted.min(self.most_scroll))
    }

    /// Answers a key.
    pub fn press(&mut self, key: Key, fleet: &Fleet) -> Option<FleetAction> {
        self.notice = None;
        if let Some(prompt) = self.prompt.take() {
            return self.press_in(prompt, key, fleet);
        }
        if let Some(scroll) = self.scrolled_by(key) {
            self.scroll = scroll;
            return None;
        }
        let fleet = &*self.visible(fleet);
        // A key that was meant for an agent which has just gone must not fall on its neighbour.
        let is_there = self.follow(fleet);
        let agent = fleet.agents().get(self.row).filter(|_| is_there);
        let id = agent.map(|agent| agent.id().to_owned());
        let row_before = self.row;
        match (key, self.page) {
            (Key::Char('q') | Key::Interrupt, _) => return Some(FleetAction::Quit),
            (_, Page::Help) => self.page = Page::List,
            (Key::Char('?' | 'h'), _) => self.page = Page::Help,
            (Key::Char('t'), _) => return id.map(FleetAction::Jump),
            (Key::Enter, _) if self.picks => return id.map(FleetAction::Jump),
            (Key::Char('/'), _) => {
                self.page = Page::List;
                self.prompt = Some(Prompt { purpose: Purpose::Filter, text: self.filter.clone() });
            }
            (Key::Char('r'), _) => {
                self.prompt = id.map(|id| Prompt { purpose: Purpose::Name(id), text: String::new() })
            }
            (Key::Escape, Page::List) if !self.filter.is_empty() => self.filter.clear(),
            (Key::Escape, Page::List) if self.picks => return Some(FleetAction::Quit),
            (Key::Escape, Page::List) => self.choose(fleet, 0),
            (Key::Enter | Key::Char(' '), Page::List) if id.is_some() => {
                self.page = Page::Detail;
                self.found = Findings::default();
                self.scroll = 0;
            }
            (Key::Enter | Key::Escape | Key::Char(' ' | 'b'), _) => self.page = Page::List,
            (Key::Char('d' | 'x'), _) if agent.is_some_and(Agent::can_be_dismissed) => {
                return id.map(FleetAction::Dismiss);
            }
            (Key::Char('d' | 'x'), _) => self.notify("Nothing to dismiss here"),
            (Key::Char('u'), _) => return id.map(|id| FleetAction::Read(vec![id])),
            (Key::Char('D'), _) => {
                let finished = fleet.agents().iter().filter(|agent| agent.has_only_finished());
                return Some(FleetAction::Read(finished.map(|agent| agent.id().to_owned()).collect()));
            }
            (Key::Char('m'), _) if agent.is_some_and(Agent::is_muted) => return id.map(FleetAction::Unmute),
            (Key::Char('m'), _) => return id.map(FleetAction::Mute),
            (Key::PageDown, _) => self.choose(fleet, self.row + 10),
            (Key::PageUp, _) => self.choose(fleet, self.row.saturating_sub(10)),
            _ => self.choose(fleet, pane::moved(self.row, fleet.agents().len(), key).unwrap_or(self.row)),
        }
        if self.row != row_before || matches!(key, Key::Escape | Key::Home | Key::Char('g')) {
            self.is_placed = self.row > 0 && (self.is_placed || self.row != row_before);
        }
        None
    }

    /// Returns the screen: at most `height` lines of at most `width` cells. When it is short, those who wait come first.
    pub fn lines(&mut self, fleet: &Fleet, zone: &TimeZone, width: usize, height: usize) -> Vec<Line> {
        let width = width.min(MAX_WIDTH);
        let (whole_fleet, fleet) = (fleet, &*self.visible(fleet));
        self.follow(fleet);
        // Only a drawing moves the cursor, so a key always falls on the agent that the person saw under it.
        if !self.is_placed && self.page == Page::List && self.prompt.is_none() {
            self.choose(fleet, 0);
        }
        let waiting = fleet.count(State::Waiting);
        let needed = if self.page == Page::List { waiting + usize::from(self.row >= waiting) } else { 1 };
        let has_header = height > needed.min(2);
        let has_footer =
            height > needed + 1 || (height > 2 && (self.notice.is_some() || self.prompt.is_some())) || height > 8;
        let has_rule = height >= needed + if fleet.limits().is_empty() { 7 } else { 4 };
        let room = height.saturating_sub([has_header, has_footer, has_rule].into_iter().map(usize::from).sum());

        let health = super::health_rows(fleet, width, room.saturating_sub(needed.min(room / 2)).min(room.div_ceil(2)));
        let room = room - health.len();
        let troubles = super::machines::troubles(fleet, width, room.saturating_sub(needed).min(room / 3));
        let room = room - troubles.len();

        let mut hidden = 0;
        let mut body = match (self.page, self.opened(fleet)) {
            (Page::Help, _) => {
                HELP.iter().map(|(keys, does)| Line::new().styled(keys, Style::BOLD).exactly(10).text(does)).collect()
            }
            (_, Some(agent)) => {
                let mut lines = detail::page(agent, &self.found, whole_fleet, zone, width, room);
                self.most_scroll = lines.len().saturating_sub(room.max(1));
                self.scroll = self.scroll.min(self.most_scroll);
                hidden = self.most_scroll - self.scroll;
                // The title stays.
                lines.drain(lines.len().min(1)..lines.len().min(1 + self.scroll));
                lines
            }
            _ if fleet.agents().is_empty() && !whole_fleet.agents().is_empty() => {
                vec![Line::new().styled("No agent fits the filter.", Style::BOLD)]
            }
            _ if fleet.agents().is_empty() => super::empty(fleet, width),
            _ => self.list(fleet, width, room, &mut hidden),
        };
        body.resize(room, Line::new());
        body.extend(troubles);
        let header = has_header
            .then(|| header(fleet, self.filter_note(fleet, whole_fleet), zone, width))
            .into_iter()
            .chain(has_rule.then(|| rule(fleet, width)));
        header
            .chain(health)
            .chain(body)
            .chain(has_footer.then(|| self.footer(hidden, width)))
            .map(|line| line.fit(width))
            .collect()
    }

    fn list(&self, fleet: &Fleet, width: usize, room: usize, hidden: &mut usize) -> Vec<Line> {
        let (count, waiting) = (fleet.agents().len(), fleet.count(State::Waiting));
        let table = Table::new(fleet, width.saturating_sub(GUTTER));
        let indented = |line: Line| gutter(Line::new(), false).append(&line);
        let mut lines = Vec::from_iter(table.titles().filter(|_| room > count.min(waiting + 8)).map(indented));
        let whole_room = room;
        // The cursor's agent may take the room of those who do not wait, but not of all.
        let gist = self.gist(fleet, &table, width, room.saturating_sub(lines.len() + count.min(waiting + 4)));
        let room = room - lines.len() - gist.len();
        // Those who wait stay on top, and the others scroll below them.
        let fixed = pane::window(
            if self.row < waiting { self.row } else { 0 },
            waiting,
            room.saturating_sub(usize::from(self.row >= waiting)),
        );
        let scrolled = pane::window(self.row.saturating_sub(waiting), count - waiting, room - fixed.len());
        *hidden = count - fixed.len() - scrolled.len();
        for index in fixed.chain(scrolled.map(|index| index + waiting)) {
            lines.push(gutter(Line::new(), index == self.row).append(&table.row(index, index == self.row)));
            lines.extend((2 * count <= room && count <= FEW).then(|| table.rest(index)).flatten().map(indented));
        }
        let hint = super::hint(fleet).map(|hint| hint.wrap(width.saturating_sub(GUTTER))).unwrap_or_default();
        if !hint.is_empty() && lines.len() + hint.len() < room {
            lines.push(Line::new());
            lines.extend(hint.into_iter().map(indented));
        }
        lines.resize(whole_room - gist.len(), Line::new());
        lines.extend(gist);
        lines
    }

    /// The task and the whole request of the agent under the cursor, below a rule, if its row does not tell them.
    fn gist(&self, fleet: &Fleet, table: &Table<'_>, width: usize, room: usize) -> Vec<Line> {
        let Some(agent) = fleet.agents().get(self.row) else { return Vec::new() };
        let row = table.row(self.row, true).to_string();
        let mut texts = agent.requests().iter().map(|request| request.detail()).chain(agent.task());
        let has_purpose = agent.requests().iter().any(|request| request.purpose_in_words().is_some());
        if room < 2 || (!has_purpose && texts.all(|text| row.contains(text))) {
            return Vec::new();
        }
        [pane::rule(width)]
            .into_iter()
            .chain(detail::gist(agent, fleet.now(), width, room.min(GIST_LINES) - 1))
            .collect()
    }

    /// What the filter hides. Those agents still alert, so it says how many of them wait.
    fn filter_note(&self, visible: &Fleet, all: &Fleet) -> Option<Line> {
        let hidden = all.agents().len() - visible.agents().len();
        let waiting = all.count(State::Waiting) - visible.count(State::Waiting);
        let note = match waiting {
            _ if self.filter.trim().is_empty() => return None,
            0 => Line::new().styled(&format!("{hidden} hidden"), Style::DIM),
            _ => Line::new().styled(&format!("{hidden} hidden, {waiting} waiting"), Style::WARN.bold()),
        };
        Some(Line::new().styled(&format!("/{}", self.filter), Style::BOLD).fit(16).text(" ").append(&note))
    }

    fn footer(&self, hidden: usize, width: usize) -> Line {
        if let Some(prompt) = &self.prompt {
            return prompt.line(width);
        }
        let more = match self.page {
            _ if hidden == 0 => Line::new(),
            Page::Detail => Line::new().styled(&format!("↓ {hidden} more lines"), Style::WARN.bold()),
            _ => Line::new().styled(&format!("{hidden} more"), Style::DIM),
        };
        let keys: &[_] = match self.page {
            Page::List if self.picks => {
                &[("enter", "jump"), ("j/k", "move"), ("space", "open"), ("d", "dismiss"), ("q", "quit")]
            }
            Page::List => &[
                ("?", "help"),
                ("t", "jump"),
                ("enter", "open"),
                ("d", "dismiss"),
                ("m", "mute"),
                ("/", "filter"),
                ("j/k", "move"),
                ("r", "name"),
                ("D", "clear finished"),
                ("q", "quit"),
            ],
            Page::Detail => &[("esc", "back"), ("t", "jump"), ("d", "dismiss"), ("j/k", "move"), ("q", "quit")],
            Page::Help => &[("esc", "back"), ("q", "quit")],
        };
        match &self.notice {
            Some(notice) => Line::new().styled(notice, Style::BOLD),
            None => pane::hints(keys, width.saturating_sub(more.width() + 2)).with_right(&more, width),
        }
    }
}

/// The rule below the header, which carries the usage limits.
fn rule(fleet: &Fleet, width: usize) -> Line {
    let Some(limits) = limits(fleet) else { return pane::rule(width) };
    let start = pane::rule(2).text(" ").append(&limits).text(" ");
    let rest = pane::rule(width.saturating_sub(start.width()));
    start.append(&rest)
}

fn header(fleet: &Fleet, filter_note: Option<Line>, zone: &TimeZone, width: usize) -> Line {
    let cost = fleet.agents().iter().filter_map(Agent::cost_usd).reduce(|sum, cost| sum + cost);
    let right = cost.map(|cost| dollars(cost) + "  ").unwrap_or_default() + &pane::clock(Some(fleet.now()), zone);
    let name =
        filter_note.iter().fold(Line::new().styled("mow  ", Style::BOLD), |name, note| name.append(note).text("  "));
    name.clone()
        .append(&counts(fleet, width.saturating_sub(name.width())))
        .with_right(&Line::new().styled(&right, Style::DIM), width)
}
