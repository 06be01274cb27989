//! How many terminal cells text takes.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A way to measure clean text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ruler {
    /// As terminals do.
    #[default]
    Terminal,
    /// Never less than `visibleWidth` of `@mariozechner/pi-tui`, which throws on a line that it finds too wide.
    PiTui,
}

/// The width of a common character that never joins its neighbours, which needs no segmenting.
fn lone_width(c: char) -> Option<usize> {
    match c {
        ' '..='~'
        | '\u{2010}'..='\u{2027}'
        | '\u{2190}'..='\u{21ff}'
        | '\u{2500}'..='\u{25fc}'
        | '·'
        | '›'
        | '✓'
        | '✗' => Some(1),
        '\u{3001}'..='\u{3029}' | '\u{3041}'..='\u{3096}' | '\u{30a0}'..='\u{30ff}' => Some(2),
        '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{ff01}'..='\u{ff60}' => Some(2),
        _ => None,
    }
}

impl Ruler {
    pub(crate) fn width(self, text: &str) -> usize {
        if text.is_ascii() { text.len() } else { self.graphemes(text).map(|(_, cells)| cells).sum() }
    }

    /// Each grapheme with its width.
    pub(crate) fn graphemes(self, mut text: &str) -> impl Iterator<Item = (&str, usize)> {
        std::iter::from_fn(move || {
            let mut chars = text.chars();
            let first = chars.next()?;
            let alone = lone_width(first).filter(|_| chars.next().is_none_or(|next| lone_width(next).is_some()));
            let length = if alone.is_some() { first.len_utf8() } else { text.graphemes(true).next()?.len() };
            let (grapheme, rest) = text.split_at(length);
            text = rest;
            Some((grapheme, alone.unwrap_or_else(|| self.cluster(grapheme))))
        })
    }

    /// Returns the length and width of the longest start of `text` that fits in `room`.
    pub(crate) fn take(self, text: &str, room: usize) -> (usize, usize) {
        if text.is_ascii() {
            return (text.len().min(room), text.len().min(room));
        }
        let (mut length, mut width) = (0, 0);
        for (grapheme, cells) in self.graphemes(text) {
            if width + cells > room {
                break;
            }
            (length, width) = (length + grapheme.len(), width + cells);
        }
        (length, width)
    }

    fn cluster(self, grapheme: &str) -> usize {
        match self {
            Self::Terminal => grapheme.width(),
            Self::PiTui => {
                let base = grapheme.chars().map(pi_tui_width).max().unwrap_or(0);
                // The host counts these on top of the base, even one that takes no cell by itself.
                let spacing =
                    grapheme.chars().skip(1).filter(|c| matches!(c, '\u{ff00}'..='\u{ffef}' | '\u{e33}' | '\u{eb3}'));
                let known = grapheme.width().max(base + spacing.map(pi_tui_width).sum::<usize>());
                known + grapheme.chars().filter(|c| may_be_unknown_mark(*c)).count()
            }
        }
    }
}

/// The least that the host may count for a grapheme that holds `c`.
fn pi_tui_width(c: char) -> usize {
    match c {
        '\u{1f1e6}'..='\u{1f1ff}' | '\u{fe0f}' => 2,
        _ => c.width().unwrap_or(1).max(1),
    }
}

/// A mark from after Unicode 14, or of a rare script. Node may not know it yet, and then gives it a cell of its own.
fn may_be_unknown_mark(c: char) -> bool {
    let is_recent =
        matches!(c as u32, 0x5c8 | 0x5c9 | 0x897 | 0xb53 | 0xb54 | 0xece | 0x1acf..0x1b00 | 0x10000..0x1f000);
    is_recent && c.width() == Some(0)
}
