//! All of a request or a reply: masked, with its lines, and bounded.

use serde::{Deserialize, Serialize};

use crate::{
    marks::{reveal, reveal_in_command, trim_blanks},
    mask::{mask, mask_command},
    text::stable_hash,
    words::parse_as_word,
};

/// The most bytes of a whole text. Past that, its middle gives way to a mark.
pub(crate) const WHOLE_BYTES: usize = 64 * 1024;
/// More is masked at each end than is kept, so that the cut cannot part a secret from what announces it.
const MARGIN_BYTES: usize = 8 * 1024;
/// Room for the mark.
const MARK_BYTES: usize = 64;
/// A cut moves this far at most, to fall between two lines.
const LINE_BYTES: usize = 512;
/// The start of a stored text. Its format follows.
const HEADER: &str = "mow text 1 ";

/// How a whole text is best shown.
///
/// ```
/// assert_eq!("diff".parse(), Ok(mow_core::fleet::TextFormat::Diff));
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[doc(hidden)]
pub enum TextFormat {
    /// Sentences, which may be wrapped.
    Text,
    /// A command or a tool's arguments, for a fixed-width font.
    Code,
    /// A change, whose lines start with `+`, `-`, a space or `@@`.
    Diff,
}

parse_as_word!(TextFormat, "the format");

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WholeText {
    pub(crate) format: TextFormat,
    pub(crate) text: String,
}

/// About `bytes` from each end of `text`, in whole lines where those are short.
fn ends(text: &str, bytes: usize) -> (&str, &str) {
    let start = &text[..text.floor_char_boundary(bytes)];
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..];
    let start = start.rsplit_once('\n').filter(|(_, rest)| rest.len() < LINE_BYTES).map_or(start, |(lines, _)| lines);
    let end = end.split_once('\n').filter(|(rest, _)| rest.len() < LINE_BYTES).map_or(end, |(_, lines)| lines);
    (start, end)
}

/// `text`, masked, in at most [`WHOLE_BYTES`].
fn bounded(text: &str, mask: impl Fn(&str) -> String) -> String {
    let half = (WHOLE_BYTES - MARK_BYTES) / 2;
    let (masked, skipped) = if text.len() <= WHOLE_BYTES + 2 * MARGIN_BYTES {
        (mask(text), 0)
    } else {
        let (start, end) = ends(text, half + MARGIN_BYTES);
        // The mark stands here too, in case masking has made the text short enough.
        let skipped = text.len() - start.len() - end.len();
        ([mask(start), mark(skipped), mask(end)].join("\n"), skipped - mark(skipped).len())
    };
    if masked.len() <= WHOLE_BYTES {
        return masked;
    }
    let (start, end) = ends(&masked, half);
    [start, &mark(skipped + masked.len() - start.len() - end.len()), end].join("\n")
}

fn mark(missing: usize) -> String {
    format!("… {missing} bytes are missing here …")
}

impl WholeText {
    fn new(format: TextFormat, text: &str, mask: impl Fn(&str) -> String) -> Self {
        // The indentation of the first line is kept, since a diff needs it.
        let blank_lines = text.len() - text.trim_start_matches('\n').len();
        let start = text.len() - text.trim_start_matches([' ', '\t', '\n']).len();
        let end = start + trim_blanks(text).len();
        Self { format, text: bounded(&text[blank_lines..end], mask) }
    }

    /// Returns a request in sentences, such as a plan or a question.
    pub(crate) fn prose(text: &str) -> Self {
        Self::new(TextFormat::Text, text, |text| reveal(&mask(text)).into_owned())
    }

    /// Returns what an agent has said. Nobody decides on it, so its colour codes get no marks.
    pub(crate) fn reply(text: &str) -> Self {
        Self::new(TextFormat::Text, text.trim_start_matches(['\r', '\n']).trim_end(), |text| mask(text).into_owned())
    }

    pub(crate) fn command(text: &str) -> Self {
        Self::new(TextFormat::Code, text, |text| reveal_in_command(&mask_command(text)).into_owned())
    }

    pub(crate) fn arguments(text: &str) -> Self {
        Self { format: TextFormat::Code, ..Self::prose(text) }
    }

    /// Returns a diff whose lines are masked already.
    pub(crate) fn diff(masked: &str) -> Self {
        Self::new(TextFormat::Diff, masked, |text| reveal(text).into_owned())
    }

    /// Returns the name under which it is kept beside its session.
    pub(crate) fn key(&self) -> u64 {
        stable_hash(self.text.as_bytes())
    }

    pub(crate) fn to_stored(&self) -> String {
        format!("{HEADER}{}\n{}", self.format, self.text)
    }

    /// It is `None` for a text that a later release has written.
    pub(crate) fn from_stored(stored: &str) -> Option<Self> {
        let (format, text) = stored.strip_prefix(HEADER)?.split_once('\n')?;
        Some(Self { format: format.parse().unwrap_or(TextFormat::Code), text: text.to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_its_ends_and_says_how_much_is_missing() {
        for lines in [6_000, 7_500, 200_000] {
            let text: Vec<_> = (0..lines).map(|line| format!("é {line:07}")).collect();
            let (text, last) = (text.join("\n"), text[lines - 1].clone());
            let whole = WholeText::prose(&text).text;
            assert!(whole.len() <= WHOLE_BYTES && whole.starts_with("é 0000000\n") && whole.ends_with(&last));
            let (start, rest) = whole.split_once("\n… ").unwrap();
            let (missing, end) = rest.split_once(" bytes are missing here …\n").unwrap();
            assert!((start.len() + missing.parse::<usize>().unwrap() + end.len()).abs_diff(text.len()) <= 2, "{lines}");
        }
        assert_eq!(WholeText::prose(&"a".repeat(WHOLE_BYTES)).text.len(), WHOLE_BYTES);
    }
}
