//! The secrets that the rules have found in a text.

use std::ops::Range;

use super::{
    keys::has_a_known_start,
    shell::{self, Kind, Word},
    values::is_in_identifier,
};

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

    /// Whether the text in `range` is the name of a function that is called there, as in `token=shutil.rmtree('/srv')`.
    fn is_called(&self, range: Range<usize>) -> bool {
        let name = &self.text[range.clone()];
        let is_a_path = name.chars().all(|c| is_in_identifier(c) || "$.:+-[]{".contains(c));
        is_a_path && self.text[range.end..].starts_with('(') && !has_a_known_start(name)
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
                if from < to && !self.is_called(from..to) {
                    self.secrets.push(from..to);
                }
            }
            start = start.max(gap.end);
        }
    }
}
