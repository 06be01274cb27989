//! The agents as rows whose columns fit a width.

use std::collections::{BTreeSet, HashMap};

use mow_core::{
    Fleet,
    fleet::{Agent, State},
    time,
};

use super::state::{BADGE_CELLS, badge, explained, explained_at, leaves_sandbox, look, mark};
use crate::{Line, Style, pane};

const GAP: &str = "  ";
const AGE_CELLS: usize = 5;
const BAR_CELLS: usize = 5;
/// No further column is shown that would leave the detail fewer cells than this.
const LEAST_DETAIL: usize = 24;
/// A request gets this many cells before any further column, if it needs them.
const MOST_REQUEST: usize = 64;
/// The task's column gives way to a long request until it has this many cells, and takes those from the request until that has as many as the second.
const LEAST_TASK: usize = 18;
const LEAST_REQUEST: usize = 50;
/// From this much context on, an agent is about to lose some.
const NEARLY_FULL: u8 = 80;

/// A column that a narrow screen does without. They are listed from left to right.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extra {
    Place,
    Host,
    Task,
    Progress,
    Context,
    Cost,
}

impl Extra {
    const ALL: [Self; 6] = [Self::Place, Self::Host, Self::Task, Self::Progress, Self::Context, Self::Cost];
    const BY_WORTH: [Self; 6] = [Self::Task, Self::Place, Self::Context, Self::Cost, Self::Progress, Self::Host];
    /// How many of them stand to the left of the detail.
    const ON_THE_LEFT: usize = 3;

    fn cell(self, agent: &Agent) -> Line {
        match self {
            Self::Place => place(agent),
            Self::Host => Line::new().styled(agent.host_name(), Style::DIM),
            Self::Task => Line::new().text(agent.task().unwrap_or_default()),
            Self::Progress => match (progress(agent), agent.todo_progress()) {
                (plans, Some((done, total))) if plans.width() == 0 => {
                    Line::new().styled(&format!("{done}/{total}"), Style::DIM)
                }
                (plans, _) => plans,
            },
            Self::Context => agent.context_percent().map_or_else(Line::new, |used| {
                Line::new().styled(&used.to_string(), if used.get() >= NEARLY_FULL { Style::WARN } else { Style::DIM })
            }),
            Self::Cost => {
                agent.cost_usd().map_or_else(Line::new, |cost| Line::new().styled(&dollars(cost), Style::DIM))
            }
        }
    }

    /// The cells that its widest entry takes. Many agents share a place or a host, so each of those is measured once.
    fn widest(self, agents: &[Agent]) -> usize {
        let mut measured = BTreeSet::new();
        let mut widest = 0;
        for agent in agents {
            let is_new = match self {
                Self::Place => measured.insert((agent.place().project(), agent.branch())),
                Self::Host => measured.insert((agent.host_name(), None)),
                _ => true,
            };
            if is_new {
                widest = widest.max(self.cell(agent).width());
            }
        }
        widest
    }

    fn title(self) -> &'static str {
        ["PROJECT", "HOST", "TASK", "PLANS", "CTX", "COST"][self as usize]
    }
}

pub(super) fn dollars(cost: f64) -> String {
    if cost < 1000.0 { format!("${cost:.2}") } else { format!("${:.0}", cost.min(1e9)) }
}

fn place(agent: &Agent) -> Line {
    let project = Line::new().text(agent.place().project());
    let Some(branch) = agent.branch() else { return project };
    project.styled(" · ", Style::DIM).styled(branch, Style::DIM)
}

/// `P7 ━━━── 3/5`. A bar with nothing in it is left out.
pub(super) fn progress(agent: &Agent) -> Line {
    let Some(phase) = agent.phase().filter(|phase| phase.is_numbered()) else { return Line::new() };
    let line = Line::new().styled(&format!("P{}", phase.short()), Style::of(phase));
    let Some((done, total)) = agent.progress() else { return line };
    let filled = (done.saturating_mul(BAR_CELLS) / total).clamp(1, BAR_CELLS);
    let bar =
        |line: Line| line.text(" ").repeat('━', filled, Style::of(phase)).repeat('─', BAR_CELLS - filled, Style::DIM);
    if done > 0 { bar(line) } else { line }.styled(&format!(" {done}/{total}"), Style::DIM)
}

/// A request that is too long gives up its leading change of folder, which says the least.
fn request(text: &str, cells: usize) -> Line {
    let whole = Line::new().styled(text, Style::BOLD);
    let parts = text.strip_prefix("Bash: cd ").and_then(|rest| rest.split_once(" && "));
    let is_only_a_folder = |folder: &str| !folder.contains([';', '|', '&', '`', '(', '>', '<', '⏎']);
    match parts {
        Some((folder, command)) if whole.width() > cells && is_only_a_folder(folder) => {
            Line::new().styled(&format!("Bash: … && {command}"), Style::BOLD)
        }
        _ => whole,
    }
}

fn has_news(agent: &Agent) -> bool {
    agent.is_stuck() || agent.is_unread() || agent.reason().is_some()
}

/// How many requests an agent has besides the one that shows.
fn more(agent: &Agent) -> Line {
    match agent.requests().len() {
        ..2 => Line::new(),
        count => Line::new().styled(&format!(" +{}", count - 1), look(agent.state()).1),
    }
}

pub(super) struct Table<'a> {
    fleet: &'a Fleet,
    width: usize,
    has_words: bool,
    names: Vec<Line>,
    name_cells: usize,
    /// The cells of each column: zero for one that is not shown.
    cells: [usize; 6],
    /// Whether some agent has something to show in each column.
    is_used: [bool; 6],
}

impl<'a> Table<'a> {
    pub(super) fn new(fleet: &'a Fleet, width: usize) -> Self {
        let agents = fleet.agents();
        let names = names(agents, (width / 4).clamp(11, 28));
        let name_cells = names.iter().map(Line::width).max().unwrap_or(0);
        let widths = Extra::ALL.map(|extra| extra.widest(agents));
        let widest = |extra: Extra| widths[extra as usize];
        let first_host = agents.first().map(Agent::host_name);
        let has_hosts = agents.iter().any(|agent| Some(agent.host_name()) != first_host);
        let is_used = Extra::ALL.map(|extra| if extra == Extra::Host { has_hosts } else { widest(extra) > 0 });

        let detail_cells = agents.iter().map(|agent| explained(agent).len()).max().unwrap_or(0).min(LEAST_DETAIL);
        let has_words = width >= BADGE_CELLS + name_cells + detail_cells + AGE_CELLS + 3 * GAP.len();
        // A request matters most, so only the task, which says what work it is, may cut one.
        let asking = agents.iter().filter(|agent| agent.state() == State::Waiting && !agent.is_muted());
        let request_cells = asking.map(|agent| Line::new().text(agent.detail()).width() + more(agent).width()).max();
        let detail_cells = detail_cells.max(request_cells.unwrap_or(0).min(MOST_REQUEST));
        let mut table = Self { fleet, width, has_words, names, name_cells, cells: [0; 6], is_used };
        for extra in Extra::BY_WORTH.into_iter().filter(|extra| has_words && is_used[*extra as usize]) {
            let cells = widest(extra).max(extra.title().len()).min(width / 4);
            if table.detail_cells() >= detail_cells + GAP.len() + cells {
                table.cells[extra as usize] = cells;
            } else if extra == Extra::Task && table.detail_cells() >= LEAST_REQUEST + GAP.len() + LEAST_TASK.min(cells)
            {
                let spare = table.detail_cells().saturating_sub(detail_cells + GAP.len());
                table.cells[extra as usize] = spare.max(LEAST_TASK).min(cells);
            }
        }
        table
    }

    fn state_cells(&self) -> usize {
        if self.has_words { BADGE_CELLS + GAP.len() } else { 2 }
    }

    fn detail_cells(&self) -> usize {
        let extras: usize = self.cells.iter().filter(|cells| **cells > 0).map(|cells| cells + GAP.len()).sum();
        self.width.saturating_sub(self.state_cells() + self.name_cells + GAP.len() + extras + 1 + AGE_CELLS)
    }

    fn lay_out(&self, state: Line, name: Line, detail: Line, extra: impl Fn(Extra) -> Line, age: Line) -> Line {
        let shown = |extras: &'static [Extra]| {
            extras.iter().map(|extra| (*extra, self.cells[*extra as usize])).filter(|(_, cells)| *cells > 0)
        };
        let mut line = state.exactly(self.state_cells()).append(&name.exactly(self.name_cells)).text(GAP);
        for (which, cells) in shown(&Extra::ALL[..Extra::ON_THE_LEFT]) {
            line = line.append(&extra(which).exactly(cells)).text(GAP);
        }
        line = line.append(&detail.exactly(self.detail_cells()));
        for (which, cells) in shown(&Extra::ALL[Extra::ON_THE_LEFT..]) {
            let cell = extra(which).fit(cells);
            line = line.text(GAP).append(&if which == Extra::Progress {
                cell.pad_end(cells)
            } else {
                cell.pad_start(cells)
            });
        }
        line.text(" ").append(&age.pad_start(AGE_CELLS)).fit(self.width)
    }

    /// Returns the columns' titles, if there is room for words.
    pub(super) fn titles(&self) -> Option<Line> {
        let title = |text: &str| Line::new().styled(text, Style::DIM);
        let name = title(if self.name_cells >= 5 { "AGENT" } else { "" });
        let detail = title(if self.detail_cells() >= 6 { "DETAIL" } else { "" });
        self.has_words.then(|| self.lay_out(title("STATE"), name, detail, |extra| title(extra.title()), title("FOR")))
    }

    fn detail(&self, agent: &Agent) -> Line {
        let text = explained_at(agent, self.fleet.now());
        let detail = match (&*text, agent.state()) {
            ("", State::Idle) => Line::new().styled("Your turn", Style::DIM),
            (text, State::Waiting) => request(text, self.detail_cells()),
            (text, _) if agent.is_stuck() => Line::new().styled(text, Style::BAD),
            (text, _) if agent.is_unread() => Line::new().text(text),
            (text, _) => Line::new().styled(text, Style::DIM),
        };
        // With no column for it, the task stands first in each row that has no news for the person.
        let has_no_column = self.cells[Extra::Task as usize] == 0;
        let task = agent.task().filter(|_| has_no_column && !has_news(agent));
        let parts = [
            Line::new().text(if agent.is_stale() { "Stale" } else { "" }),
            Line::new().text(if agent.is_muted() { "Muted" } else { "" }),
            Line::new().styled(if leaves_sandbox(agent) { "No sandbox" } else { "" }, Style::WARN),
            Line::new().text(task.unwrap_or_default()).fit(self.detail_cells() * 2 / 3),
            detail,
        ];
        let whole = parts
            .into_iter()
            .filter(|part| part.width() > 0)
            .reduce(|all, next| all.styled(" · ", Style::DIM).append(&next));
        let more = more(agent);
        let conflict = Line::new().styled(if agent.conflicts().is_empty() { "" } else { "⚠ " }, Style::WARN);
        let (whole, room) =
            (conflict.append(&whole.unwrap_or_default()), self.detail_cells().saturating_sub(more.width()));
        if agent.state() == State::Waiting { whole.fit_ends(room) } else { whole.fit(room) }.append(&more)
    }

    pub(super) fn row(&self, index: usize, is_selected: bool) -> Line {
        let agent = &self.fleet.agents()[index];
        let (state, is_urgent) = (agent.state(), agent.needs_person());
        let age = pane::duration(time::since(agent.since(), self.fleet.now()));
        let badge = match (self.has_words, agent.is_unread()) {
            (false, _) => mark(state),
            (true, false) => badge(state),
            (true, true) => mark(state).styled(" unread", look(state).1.bold()),
        };
        let row = self.lay_out(
            badge,
            self.names[index].clone().restyle(if is_urgent || is_selected { Style::BOLD } else { Style::PLAIN }),
            self.detail(agent),
            |extra| extra.cell(agent),
            Line::new().styled(&age, if is_urgent { look(state).1 } else { Style::DIM }),
        );
        let is_done_with = agent.is_muted() || agent.is_stale() || (state == State::Idle && !agent.is_unread());
        if is_done_with && !is_selected { row.restyle(Style::DIM) } else { row }
    }

    /// Returns a second line, with what the row had no room for.
    pub(super) fn rest(&self, index: usize) -> Option<Line> {
        let is_left_out = |extra: &Extra| self.is_used[*extra as usize] && self.cells[*extra as usize] == 0;
        let agent = &self.fleet.agents()[index];
        let left_out =
            Extra::BY_WORTH.into_iter().filter(|extra| *extra != Extra::Task || has_news(agent)).filter(is_left_out);
        let mut cells = left_out.map(|extra| extra.cell(agent)).filter(|cell| cell.width() > 0);
        let first = Line::new().pad_end(self.state_cells()).append(&cells.next()?);
        Some(cells.fold(first, |line, cell| line.text(GAP).append(&cell)).fit(self.width))
    }
}

/// The names in at most `cells` each. Those that a cut would make alike end in their tags.
fn names(agents: &[Agent], cells: usize) -> Vec<Line> {
    let cut: Vec<_> = agents.iter().map(|agent| Line::new().text(&agent.label()).fit(cells)).collect();
    let mut bearers = HashMap::<_, usize>::with_capacity(cut.len());
    cut.iter().for_each(|name| *bearers.entry(name.to_string()).or_default() += 1);
    let told_apart = |(name, agent): (Line, &Agent)| match bearers[&name.to_string()] {
        1 => name,
        _ => name.fit(cells - 4).text(&agent.tag()),
    };
    cut.into_iter().zip(agents).map(told_apart).collect()
}
