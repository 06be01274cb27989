//! The secrets that the rules have found in a text.

use std::ops::Range;

use super::shell::{self, Command, Kind, Word};

/// What stands in place of a secret.
pub(super) const MASK: &str = "***";

/// Takes what the rules name, and keeps only literal text of it.
pub(super) struct Found<'a> {
    pub(super) text: &'a str,
    pub(super) expansions: &'a [Range<usize>],
    /// No quote was taken for an apostrophe, so the words are as a shell would have them.
    pub(super) is_exact: bool,
    pub(super) secrets: &'a mut Vec<Range<usize>>,
}

impl Found<'_> {
    pub(super) fn hide_word(&mut self, word: &Word) {
        self.hide(word, word.span.clone());
    }

    pub(super) fn hide_operands(&mut self, command: &Command, is_secret: impl Fn(&str) -> bool) {
        let text = self.text;
        command
            .words
            .iter()
            .skip(1)
            .filter(|word| is_secret(word.unquoted(text)))
            .for_each(|word| self.hide_word(word));
    }

    /// Hides the literal text of `word` that lies in `range`.
    pub(super) fn hide(&mut self, word: &Word, range: Range<usize>) {
        for part in word.parts_in(&range).filter(|part| part.kind != Kind::Expansion) {
            let start = part.range.start.max(range.start);
            let literal = &self.text[start..part.range.end.min(range.end)];
            // A quoted value that reads like commands may be run as commands, so only its start is hidden.
            let may_be_commands = !self.is_exact || literal.contains(char::is_whitespace);
            let operator = literal.find(['\n', ';', '|', '&', '>', '<', '`', '(']).filter(|_| may_be_commands);
            self.hide_literal(
                start..start + operator.map_or(literal.len(), |end| literal[..end].trim_end_matches([' ', '$']).len()),
            );
        }
    }

    /// Hides `range`, but for the expansions and the colour codes in it.
    pub(super) fn hide_literal(&mut self, range: Range<usize>) {
        let mut start = range.start;
        let first = self.expansions.partition_point(|expansion| expansion.end <= range.start);
        let inside = self.expansions[first..].iter().take_while(|expansion| expansion.start < range.end);
        for gap in inside.cloned().chain(std::iter::once(range.end..range.end)) {
            if start < gap.start {
                let piece = &self.text[start..gap.start];
                let from = gap.start - piece.trim_start_matches(shell::is_filler).len();
                let to = start + piece.trim_end_matches(shell::is_filler).len();
                self.secrets.extend((from < to).then_some(from..to));
            }
            start = start.max(gap.end);
        }
    }
}
