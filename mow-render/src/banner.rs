//! Banners and bars. For text that fits, their bytes are those that `mow-tools.cjs` prints.

use mow_core::Percent;

use crate::{ColorLevel, Line, MAX_WIDTH, Style, style::RESET};

const YELLOW_ON_BLACK: Style = Style::PLAIN.bg(0).fg(226);
const BLACK_ON_YELLOW: Style = Style::PLAIN.bg(226).fg(0);

/// Bold `text` on a band that is exactly `width` cells wide.
pub fn banner(text: &str, bg: u8, fg: u8, width: usize, level: ColorLevel) -> String {
    Line::new().text(" ").text(text).exactly(width).restyle(Style::PLAIN.bg(bg).fg(fg).bold()).paint(level)
}

/// `text` between two `⚠`, centred on a yellow and black stripe that is exactly `width` cells wide.
///
/// ```
/// use mow_render::{ColorLevel, caution_banner};
///
/// assert_eq!(caution_banner("BUILD FAILED", 16, ColorLevel::None), " ⚠ BUILD FAIL… ⚠");
/// ```
pub fn caution_banner(text: &str, width: usize, level: ColorLevel) -> String {
    let width = width.min(MAX_WIDTH);
    let label = |before: &str, after: &str| {
        let (before, after) = (Line::new().text(before), Line::new().text(after));
        let text = Line::new().text(text).fit(width.saturating_sub(before.width() + after.width()));
        before.append(&text).append(&after)
    };
    if level == ColorLevel::None {
        return label(" ⚠ ", " ⚠").exactly(width).to_string();
    }
    let label = label(" ⚠  ", "  ⚠ ").fit(width).restyle(BLACK_ON_YELLOW.bold());
    let stripe = |cells: usize, styles: [Style; 2]| {
        styles.iter().cycle().take(cells).fold(String::new(), |mut out, style| {
            style.open(level, &mut out);
            out + " "
        })
    };
    let sides = width - label.width();
    let left = stripe(sides / 2, [BLACK_ON_YELLOW, YELLOW_ON_BLACK]);
    let right = stripe(sides - sides / 2, [YELLOW_ON_BLACK, BLACK_ON_YELLOW]);
    [&left, &label.paint(level), &right, RESET].concat()
}

/// Wraps `text`, as it is, in a text colour, a background colour or both.
///
/// It is not cleaned, so that calls can nest. Pass untrusted text through [`clean`](crate::clean) first.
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

/// A progress bar.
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
}

impl ProgressBar {
    /// A bar of 10 cells in the terminal's own colour.
    pub fn new(percent: Percent) -> Self {
        Self { percent, width: 10, blocked: false, color: None }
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

    /// Colours the filled part.
    #[must_use]
    pub fn color(self, color: Option<u8>) -> Self {
        Self { color, ..self }
    }

    /// The bar with its escape sequences.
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
        (if self.blocked { '▒' } else { '█' }, filled)
    }
}
