use std::{fmt, ops::Range};

use crate::{ColorLevel, MAX_WIDTH, Style, cells::Ruler, clean, style::RESET};

const SPACES: &str = "                                                                ";
/// In fewer cells, neither end of a cut line would say anything.
const NARROWEST_WITH_ENDS: usize = 20;

/// One line of styled text. All that goes in is [cleaned](clean); `Display` gives the bare text.
///
/// ```
/// use mow_render::{ColorLevel, Line, Style};
///
/// let line = Line::new().styled("Phase 7", Style::PLAIN.bold()).text(" 状態の一貫性").fit(14);
/// assert_eq!(line.to_string(), "Phase 7 状態…");
/// assert_eq!(line.paint(ColorLevel::Ansi16), "\x1b[1mPhase 7\x1b[0m 状態…");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    text: String,
    /// Where each span ends in `text`, and its style.
    spans: Vec<(usize, Style)>,
    width: usize,
    ruler: Ruler,
}

/// A part of a [`Line`] that has one style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<'a> {
    text: &'a str,
    style: Style,
}

impl<'a> Span<'a> {
    /// Returns the span's text, which is clean and never empty.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Returns how it looks.
    pub fn style(&self) -> Style {
        self.style
    }
}

impl Line {
    /// Returns an empty line.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn measured_by(ruler: Ruler) -> Self {
        Self { ruler, ..Self::default() }
    }

    /// Adds text in the terminal's own look.
    #[must_use]
    pub fn text(self, text: &str) -> Self {
        self.styled(text, Style::PLAIN)
    }

    /// Adds text in a style.
    #[must_use]
    pub fn styled(mut self, text: &str, style: Style) -> Self {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.push(text, text.len(), style);
        } else {
            let text = clean(text);
            self.push(&text, self.ruler.width(&text), style);
        }
        self
    }

    /// Adds another line.
    #[must_use]
    pub fn append(mut self, other: &Self) -> Self {
        other.ranges().for_each(|(range, style)| self.push(&other.text[range], 0, style));
        self.width += other.width;
        self
    }

    /// Returns how many terminal cells it takes.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the line's parts from left to right, for drawing it with another library.
    ///
    /// ```
    /// use mow_render::{Line, Style};
    ///
    /// let line = Line::new().styled("7", Style::PLAIN.bold()).pad_start(3);
    /// let spans: Vec<_> = line.spans().map(|span| (span.text(), span.style().is_bold())).collect();
    /// assert_eq!(spans, [("  ", false), ("7", true)]);
    /// ```
    pub fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        self.ranges().map(|(range, style)| Span { text: &self.text[range], style })
    }

    /// Adds spaces at its end until it is `width` cells wide. It never cuts.
    #[must_use]
    pub fn pad_end(self, width: usize) -> Self {
        let missing = width.min(MAX_WIDTH).saturating_sub(self.width);
        self.repeat(' ', missing, Style::PLAIN)
    }

    /// Adds spaces at its start until it is `width` cells wide. It never cuts.
    #[must_use]
    pub fn pad_start(self, width: usize) -> Self {
        Self::measured_by(self.ruler).pad_end(width.min(MAX_WIDTH).saturating_sub(self.width)).append(&self)
    }

    /// Cuts it to at most `width` cells. A cut falls between graphemes and ends in `…`.
    #[must_use]
    pub fn fit(self, width: usize) -> Self {
        let width = width.min(MAX_WIDTH);
        if self.width <= width {
            return self;
        }
        let mut cut = Self::measured_by(self.ruler);
        let Some(room) = width.checked_sub(1) else { return cut };
        for (range, style) in self.ranges() {
            let span = &self.text[range];
            let (length, cells) = self.ruler.take(span, room - cut.width);
            cut.push(&span[..length], cells, style);
            if length < span.len() {
                cut.push("…", 1, style);
                break;
            }
        }
        cut
    }

    /// Cuts it to at most `width` cells, and keeps both its start and its end, as a command needs.
    ///
    /// ```
    /// let command = mow_render::Line::new().text("make build test docs && git push --force");
    /// assert_eq!(command.fit_ends(27).to_string(), "make build tes…push --force");
    /// ```
    #[must_use]
    pub fn fit_ends(self, width: usize) -> Self {
        let width = width.min(MAX_WIDTH);
        if self.width <= width || width < NARROWEST_WITH_ENDS {
            return self.fit(width);
        }
        let end_cells = width * 4 / 9;
        let (mut start_of_end, mut cells_left) = (0, self.width);
        for (grapheme, cells) in self.ruler.graphemes(&self.text) {
            if cells_left <= end_cells {
                break;
            }
            start_of_end += grapheme.len();
            cells_left = cells_left.saturating_sub(cells);
        }
        let end = self.slice(start_of_end..self.text.len()).fit(end_cells);
        self.fit(width - end.width).append(&end)
    }

    /// Cuts it, or fills it with spaces, to exactly `width` cells.
    #[must_use]
    pub(crate) fn exactly(self, width: usize) -> Self {
        self.fit(width).pad_end(width)
    }

    /// Returns the text with the escape sequences for its styles.
    pub fn paint(&self, level: ColorLevel) -> String {
        if level == ColorLevel::None {
            return self.text.clone();
        }
        let mut out = String::with_capacity(self.text.len() + 20 * self.spans.len());
        for (range, style) in self.ranges() {
            style.open(level, &mut out);
            out.push_str(&self.text[range]);
            if style != Style::PLAIN {
                out.push_str(RESET);
            }
        }
        out
    }

    /// Returns the text for tmux's status bar: styles in tmux's own markup, and each `#` doubled so that it stays text.
    ///
    /// ```
    /// use mow_render::{Line, Style};
    ///
    /// assert_eq!(Line::new().styled("#(id)", Style::PLAIN.fg(1)).paint_for_tmux(), "#[fg=colour1]##(id)#[default]");
    /// ```
    #[doc(hidden)]
    pub fn paint_for_tmux(&self) -> String {
        let marked = |span: Span<'_>| {
            let (text, style) = (span.text.replace('#', "##"), span.style);
            let attributes = [
                style.get_fg().map(|code| format!("fg=colour{code}")),
                style.get_bg().map(|code| format!("bg=colour{code}")),
                style.is_bold().then(|| "bold".to_owned()),
                style.is_dim().then(|| "dim".to_owned()),
            ];
            let attributes: Vec<_> = attributes.into_iter().flatten().collect();
            if attributes.is_empty() { text } else { format!("#[{}]{text}#[default]", attributes.join(",")) }
        };
        self.spans().map(marked).collect()
    }

    /// Adds a character that is one cell wide `count` times.
    pub(crate) fn repeat(mut self, cell: char, count: usize, style: Style) -> Self {
        self.reserve();
        let start = self.text.len();
        let end = start + count * cell.len_utf8();
        match cell {
            ' ' => self.text.push_str(&SPACES[..count.min(SPACES.len())]),
            _ => self.text.extend(std::iter::repeat_n(cell, count.min(10))),
        }
        while self.text.len() < end {
            self.text.extend_from_within(start..self.text.len().min(start + end - self.text.len()));
        }
        self.close_span(count, style);
        self
    }

    /// Gives the whole line one style.
    pub(crate) fn restyle(mut self, style: Style) -> Self {
        self.spans.clear();
        self.close_span(0, style);
        self
    }

    /// Puts `right` at the right edge of `width`, if both fit.
    pub(crate) fn with_right(self, right: &Self, width: usize) -> Self {
        match width.checked_sub(self.width + right.width) {
            Some(gap @ 2..) if right.width > 0 => self.repeat(' ', gap, Style::PLAIN).append(right),
            _ => self.fit(width),
        }
    }

    /// Breaks it into lines of at most `width` cells, after a space where one is near.
    pub(crate) fn wrap(self, width: usize) -> Vec<Self> {
        if self.width <= width {
            return vec![self];
        }
        let mut lines = Vec::new();
        let (mut start, mut at, mut used) = (0, 0, 0);
        let mut after_space = None;
        for (grapheme, cells) in self.ruler.graphemes(&self.text) {
            while used + cells > width && at > start {
                let (end, taken) = after_space.take().filter(|(_, taken)| 2 * taken >= width).unwrap_or((at, used));
                lines.push(self.slice(start..end).fit(width));
                (start, used) = (end, used - taken);
            }
            (at, used) = (at + grapheme.len(), used + cells);
            if grapheme == " " {
                after_space = Some((at, used));
            }
        }
        lines.push(self.slice(start..at).fit(width));
        lines
    }

    fn slice(&self, part: Range<usize>) -> Self {
        let mut line = Self::measured_by(self.ruler);
        for (range, style) in self.ranges() {
            let span = self.text.get(range.start.max(part.start)..range.end.min(part.end)).unwrap_or_default();
            line.push(span, self.ruler.width(span), style);
        }
        line
    }

    fn ranges(&self) -> impl Iterator<Item = (Range<usize>, Style)> {
        self.spans.iter().scan(0, |start, &(end, style)| Some((std::mem::replace(start, end)..end, style)))
    }

    /// One allocation serves nearly every line.
    fn reserve(&mut self) {
        if self.text.capacity() == 0 {
            self.text.reserve(192);
            self.spans.reserve(8);
        }
    }

    fn push(&mut self, text: &str, cells: usize, style: Style) {
        self.reserve();
        self.text.push_str(text);
        self.close_span(cells, style);
    }

    fn close_span(&mut self, cells: usize, style: Style) {
        self.width += cells;
        let end = self.text.len();
        match self.spans.last_mut() {
            Some((last, same)) if *same == style || *last == end => *last = end,
            None if end == 0 => {}
            _ => self.spans.push((end, style)),
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
