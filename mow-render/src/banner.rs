//! Banners and bars. For text that fits, their bytes are those that `mow-tools.cjs` prints.

use mow_core::{Percent, PhaseColor};

use crate::{ColorLevel, Line, MAX_WIDTH, Style, style::RESET};

const YELLOW_ON_BLACK: Style = Style::PLAIN.bg(0).fg(226);
const BLACK_ON_YELLOW: Style = Style::PLAIN.bg(226).fg(0);

/// Returns bold `text` in a phase's colours, on a band that is exactly `width` cells wide.
///
/// ```
/// use mow_core::PhaseId;
///
/// let line = mow_render::banner_line("PHASE 7", PhaseId::from(7).color(), 12);
/// assert_eq!(line.to_string(), " PHASE 7    ");
/// ```
pub fn banner_line(text: &str, color: PhaseColor, width: usize) -> Line {
    band(text, Style::PLAIN.bg(color.bg()).fg(color.fg()), width)
}

/// Returns a painted banner in any two colours of the 256-colour palette. See [`banner_line`] for a phase's.
pub fn banner(text: &str, bg: u8, fg: u8, width: usize, level: ColorLevel) -> String {
    band(text, Style::PLAIN.bg(bg).fg(fg), width).paint(level)
}

fn band(text: &str, colors: Style, width: usize) -> Line {
    Line::new().text(" ").text(text).exactly(width).restyle(colors.bold())
}

/// Returns `text` between two `⚠`, centred on a yellow and black stripe that is exactly `width` cells wide.
///
/// ```
/// assert_eq!(mow_render::caution_line("STOP", 16).to_string(), "   ⚠  STOP  ⚠   ");
/// ```
pub fn caution_line(text: &str, width: usize) -> Line {
    let Caution { left, label, right } = Caution::new(text, width.min(MAX_WIDTH));
    let add_cells = |line, cells: Vec<Style>| cells.into_iter().fold(line, |line: Line, style| line.styled(" ", style));
    add_cells(add_cells(Line::new(), left).append(&label), right)
}

/// A caution stripe: the style of each cell on either side, and the label between them.
struct Caution {
    left: Vec<Style>,
    label: Line,
    right: Vec<Style>,
}

impl Caution {
    fn new(text: &str, width: usize) -> Self {
        let label = between(" ⚠  ", text, "  ⚠ ", width).fit(width).restyle(BLACK_ON_YELLOW.bold());
        let stripe = |cells: usize, styles: [Style; 2]| styles.into_iter().cycle().take(cells).collect();
        let sides = width - label.width();
        Self {
            left: stripe(sides / 2, [BLACK_ON_YELLOW, YELLOW_ON_BLACK]),
            right: stripe(sides - sides / 2, [YELLOW_ON_BLACK, BLACK_ON_YELLOW]),
            label,
        }
    }
}

/// Puts `text` between two marks, and cuts it so that all three fit in `width`.
fn between(before: &str, text: &str, after: &str, width: usize) -> Line {
    let (before, after) = (Line::new().text(before), Line::new().text(after));
    let text = Line::new().text(text).fit(width.saturating_sub(before.width() + after.width()));
    before.append(&text).append(&after)
}

/// Returns a painted [`caution_line`]. With no colour there is no stripe, so the text starts at the left.
///
/// ```
/// use mow_render::{ColorLevel, caution_banner};
///
/// assert_eq!(caution_banner("BUILD FAILED", 16, ColorLevel::None), " ⚠ BUILD FAIL… ⚠");
/// ```
pub fn caution_banner(text: &str, width: usize, level: ColorLevel) -> String {
    let width = width.min(MAX_WIDTH);
    if level == ColorLevel::None {
        return between(" ⚠ ", text, " ⚠", width).exactly(width).to_string();
    }
    let Caution { left, label, right } = Caution::new(text, width);
    let paint = |cells: Vec<Style>| {
        cells.into_iter().fold(String::new(), |mut out, style| {
            style.open(level, &mut out);
            out + " "
        })
    };
    [&paint(left), &label.paint(level), &paint(right), RESET].concat()
}

/// Wraps `text`, as it is, in a text colour, a background colour or both.
///
/// It is not cleaned, so that calls can nest. Pass untrusted text through [`clean`](crate::clean) first.
#[doc(hidden)]
pub fn colorize(text: &str, fg: Option<u8>, bg: Option<u8>, level: ColorLevel) -> String {
    let close = match (fg, bg) {
        _ if level == ColorLevel::None => return text.to_owned(),
        (Some(_), Some(_)) => RESET,
        (Some(_), None) => "\x1b[39m",
        (None, Some(_)) => "\x1b[49m",
        (None, None) => "",
    };
    let mut out = String::with_capacity(text.len() + 32);
    let styles = [fg.map(|code| Style::PLAIN.fg(code)), bg.map(|code| Style::PLAIN.bg(code))];
    styles.into_iter().flatten().for_each(|style| style.open(level, &mut out));
    out + text + close
}

/// A progress bar. It is full only at 100%.
///
/// ```
/// use mow_core::Percent;
/// use mow_render::{ColorLevel, ProgressBar};
///
/// assert_eq!(ProgressBar::new(Percent::of(2, 5)).paint(ColorLevel::None), "[████░░░░░░]");
/// assert_eq!(ProgressBar::new(Percent::of(2, 5)).width(5).blocked(true).paint(ColorLevel::None), "[▒▒░░░]");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ProgressBar {
    percent: Percent,
    width: usize,
    blocked: bool,
    color: Option<u8>,
    may_round_to_full: bool,
}

impl ProgressBar {
    /// Returns a bar of 10 cells in the terminal's own colour.
    pub fn new(percent: Percent) -> Self {
        Self { percent, width: 10, blocked: false, color: None, may_round_to_full: false }
    }

    /// Sets the number of cells between the brackets.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width: width.min(MAX_WIDTH), ..self }
    }

    /// Shades the filled part, to show that the work is held up.
    #[must_use]
    pub fn blocked(self, blocked: bool) -> Self {
        Self { blocked, ..self }
    }

    /// Gives the filled part a phase's colour.
    #[must_use]
    pub fn phase_color(self, color: PhaseColor) -> Self {
        self.color(Some(color.bg()))
    }

    /// Lets the bar fill up before 100%, since the output of Mowism's commands must stay as it was.
    #[doc(hidden)]
    #[must_use]
    pub fn rounded_as_in_mowism(self) -> Self {
        Self { may_round_to_full: true, ..self }
    }

    /// Returns the bar as a line, which can be joined to others or drawn by another toolkit.
    pub fn line(self) -> Line {
        self.add_to(Line::new())
    }

    /// Gives the filled part any colour of the 256-colour palette.
    #[must_use]
    pub fn color(self, color: Option<u8>) -> Self {
        Self { color, ..self }
    }

    /// Returns the bar with its escape sequences.
    pub fn paint(self, level: ColorLevel) -> String {
        let (cell, filled) = self.filling();
        let done = colorize(&cell.to_string().repeat(filled), self.color, None, level);
        format!("[{done}{}]", "░".repeat(self.width - filled))
    }

    pub(crate) fn add_to(self, line: Line) -> Line {
        let (cell, filled) = self.filling();
        let style = self.color.map_or(Style::PLAIN, |code| Style::PLAIN.fg(code));
        line.text("[").repeat(cell, filled, style).repeat('░', self.width - filled, Style::PLAIN).text("]")
    }

    fn filling(self) -> (char, usize) {
        let filled = (f64::from(self.percent.get()) / 100.0 * self.width as f64).round() as usize;
        let may_be_full = self.may_round_to_full || self.percent == Percent::FULL;
        let filled = if may_be_full { filled } else { filled.min(self.width.saturating_sub(1)) };
        (if self.blocked { '▒' } else { '█' }, filled)
    }
}
