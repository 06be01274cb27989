//! A team's views, and the keys that move among them.

mod members;
mod parts;
mod summary;
mod timeline;

use std::{borrow::Cow, cell::Cell};

use mow_core::{
    TimeZone, Timestamp,
    discussion::{MemberStatus, Stream, Team},
};

use crate::{Key, Line, MAX_WIDTH, Style, clean, pane};
use parts::{Scroll, line};

/// Removes colours, other escape sequences and control characters from a line of a member's output, and keeps its tabs.
/// Give it to [`Team::with_cleaner`], so that no colour hides a label.
#[doc(hidden)]
pub fn clean_output(line: &str) -> Cow<'_, str> {
    clean::filter(line, '\t')
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    List,
    Detail,
}

/// Which view of a team is on show, and where its cursor is.
///
/// ```
/// use mow_core::{TimeZone, Timestamp, discussion::{MemberSpec, Team}};
/// use mow_render::{Key, TeamView, clean_output};
///
/// let team = Team::new("Index", [MemberSpec::new("build")])?.with_cleaner(clean_output);
/// let mut view = TeamView::new();
/// view.press(Key::Char('d'), &team);
/// let lines = view.lines(&team, Timestamp::UNIX_EPOCH, &TimeZone::UTC, 60, Some(8));
/// assert_eq!(lines[1].to_string(), "0/1 reached consensus, 0 disputes");
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct TeamView {
    page: Page,
    /// The discussion covers the page, which is where its key goes back to.
    discussing: bool,
    /// The timeline covers both.
    timeline: bool,
    cursor: usize,
    stderr: bool,
    only_discussion: bool,
    pages_back: usize,
    /// The last round that switched the view.
    round: Option<u32>,
    notice: Option<String>,
}

impl TeamView {
    /// Returns the list, with the first member chosen.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows `text` in place of the key hints, until the next key. Empty text brings them back.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(text.into()).filter(|text| !text.is_empty());
    }

    fn follow_round(&mut self, team: &Team) {
        if std::mem::replace(&mut self.round, team.round()) != team.round() {
            (self.discussing, self.pages_back) = (true, 0);
        }
    }

    /// Answers a key, and says whether the view stays open.
    pub fn press(&mut self, key: Key, team: &Team) -> bool {
        self.follow_round(team);
        self.notice = None;
        let pages_back = std::mem::take(&mut self.pages_back);
        match key {
            Key::Char('q') | Key::Interrupt => return false,
            Key::Char('t' | 'T') => self.timeline = !self.timeline,
            Key::Escape | Key::Char('b') if self.timeline => self.timeline = false,
            Key::Char('d' | 'D') if self.timeline => (self.timeline, self.discussing) = (false, true),
            Key::Char('d' | 'D') => self.discussing = !self.discussing,
            Key::Escape | Key::Char('b') if self.discussing => self.discussing = false,
            Key::Escape if self.page == Page::List => return false,
            Key::Escape | Key::Char('b') => self.page = Page::List,
            Key::Enter => (self.page, self.discussing, self.timeline) = (Page::Detail, false, false),
            Key::Tab => self.stderr = !self.stderr,
            Key::Char('f') => self.only_discussion = !self.only_discussion,
            Key::PageUp => self.pages_back = pages_back + 1,
            Key::PageDown => self.pages_back = pages_back.saturating_sub(1),
            _ => self.cursor = pane::moved(self.cursor, team.members().len(), key).unwrap_or(self.cursor),
        }
        true
    }

    /// Returns the view: at most `height` lines, each at most `width` cells wide. It switches to the discussion when a round has begun.
    pub fn lines(
        &mut self,
        team: &Team,
        now: Timestamp,
        zone: &TimeZone,
        width: usize,
        height: Option<usize>,
    ) -> Vec<Line> {
        self.follow_round(team);
        let width = width.min(MAX_WIDTH);
        let (has_footer, has_header) = (height.is_none_or(|rows| rows > 2), height.is_none_or(|rows| rows > 5));
        let room = height.map_or(usize::MAX, |rows| rows - usize::from(has_footer) - usize::from(has_header));
        let scroll = &Scroll { pages: self.pages_back, useful: Cell::new(0) };
        let cursor = self.cursor.min(team.members().len().saturating_sub(1));
        let stream = if self.stderr { Stream::Stderr } else { Stream::Stdout };
        let members =
            members::Members { team, cursor, stream, only_discussion: self.only_discussion, scroll, now, zone, width };

        let (mut body, status, keys): (_, _, &[_]) = if self.timeline {
            (
                timeline::lines(team, scroll, zone, width, room),
                line().styled("timeline", Style::DIM),
                &[("t", "back"), ("d", "discussion"), ("pgup", "earlier")],
            )
        } else if self.discussing {
            let (body, shown) = summary::Discussion { team, cursor: Some(cursor), scroll, width }.lines(room);
            (
                body,
                showing(shown, team),
                &[("j/k", "move"), ("d", "back"), ("enter", "detail"), ("pgup", "earlier"), ("t", "timeline")],
            )
        } else if self.page == Page::List {
            (
                members.list(room),
                line(),
                &[
                    ("j/k", "move"),
                    ("d", "discussion"),
                    ("enter", "detail"),
                    ("tab", "stream"),
                    ("f", "filter"),
                    ("t", "timeline"),
                ],
            )
        } else {
            (
                members.detail(room),
                line(),
                &[
                    ("b", "back"),
                    ("j/k", "move"),
                    ("d", "discussion"),
                    ("tab", "stream"),
                    ("f", "filter"),
                    ("pgup", "earlier"),
                ],
            )
        };
        self.pages_back = self.pages_back.min(scroll.useful.get());
        body.truncate(room);

        let gap = if status.width() > 0 { "  " } else { "" };
        let spare = width.saturating_sub(status.width() + gap.len());
        let footer = match &self.notice {
            Some(notice) => line().styled(notice, Style::BOLD),
            None if spare < "q close".len() => status,
            None => status.text(gap).append(&pane::hints(&[keys, &[("q", "close")]].concat(), spare)),
        };
        let lines = has_header.then(|| header(team, width)).into_iter().chain(body).chain(has_footer.then_some(footer));
        lines.map(|line| line.fit(width)).collect()
    }
}

/// Returns the discussion view for printing: every member, with no cursor and no keys.
pub fn discussion(team: &Team, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    let scroll = &Scroll { pages: 0, useful: Cell::new(0) };
    let (body, shown) = summary::Discussion { team, cursor: None, scroll, width }.lines(usize::MAX);
    [header(team, width)].into_iter().chain(body).chain([showing(shown, team)]).map(|line| line.fit(width)).collect()
}

fn showing(shown: usize, team: &Team) -> Line {
    line().styled(&format!("showing {shown}/{} members", team.members().len()), Style::DIM)
}

fn header(team: &Team, width: usize) -> Line {
    let statuses = [MemberStatus::Running, MemberStatus::Pending, MemberStatus::Completed, MemberStatus::Failed];
    let counts = statuses.iter().filter_map(|status| {
        let count = team.members().iter().filter(|member| member.status() == *status).count();
        (count > 0).then(|| format!("{count} {status}"))
    });
    let facts: Vec<_> = team.round().map(|round| format!("round {round}")).into_iter().chain(counts).collect();
    let title = if team.title().is_empty() { "Team" } else { team.title() };
    let queue = team.queue().map(|queue| {
        let facts = [
            queue.position().map(|position| format!("position {position}")),
            queue.ahead().map(|ahead| format!("{ahead} ahead")),
            queue.waited().map(|waited| format!("waited {}", pane::duration(waited))),
        ];
        facts.into_iter().flatten().fold("Queued".to_owned(), |text, fact| text + ", " + &fact) + "  "
    });
    line()
        .styled(&queue.unwrap_or_default(), Style::WARN)
        .styled(title, Style::BOLD)
        .with_right(&line().text(&facts.join(", ")), width)
}
