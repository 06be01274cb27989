//! The ruler for the targets, which owes nothing to the code that it checks.

use mow_render::{ColorLevel, Line};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The cells that a line's text takes. It fails on a control character.
pub fn cells(line: &Line) -> usize {
    let text = line.paint(ColorLevel::None);
    assert!(!text.contains(char::is_control), "{text:?}");
    text.graphemes(true).map(UnicodeWidthStr::width).sum()
}

/// Fails unless each line fits.
pub fn assert_fit(lines: &[Line], width: usize) {
    lines.iter().for_each(|line| assert!(cells(line) <= width, "{line}"));
}
