//! Hides tokens, keys and passwords in a command, a URL or a message.
//!
//! A person decides from the masked text whether a request is dangerous, so a mask must hide nothing else.
//! The text is read as shell words. Each rule only names a part of a word, and of that only the literal text is
//! masked: never a quote, an operator, a variable or a command substitution. What is inside quotes, substitutions
//! and here-documents is then read in the same way, since it is often a command too.

mod forms;
mod labels;
mod names;
mod programs;
mod shell;

use std::{borrow::Cow, ops::Range};

use shell::{Command, Dialect, Kind, Word};

const MASK: &str = "***";
/// Quotes and substitutions are read to this depth.
const DEPTH: usize = 5;
/// A mask can change how the rest reads, so the text is masked again until it stays the same, or this often.
const PASSES: usize = 8;

/// `text` with `***` in place of each secret that its form or its name gives away.
///
/// ```
/// use mow_core::fleet::mask;
///
/// assert_eq!(mask("NPM_TOKEN=abc npm publish"), "NPM_TOKEN=*** npm publish");
/// assert_eq!(mask("git clone https://me:hunter2@example.org/x"), "git clone https://me:***@example.org/x");
/// assert_eq!(mask("TOKEN=$(cat token) deploy"), "TOKEN=$(cat token) deploy");
/// ```
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_as(text, Dialect::Prose)
}

/// [`mask`], for text that is known to be a shell command. There a backtick is never Markdown.
pub(crate) fn mask_command(command: &str) -> Cow<'_, str> {
    mask_as(command, Dialect::Shell)
}

fn mask_as(text: &str, dialect: Dialect) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for _ in 0..PASSES {
        match mask_once(&masked, dialect) {
            Some(again) if again != masked => masked = again.into(),
            _ => break,
        }
    }
    masked
}

fn mask_once(text: &str, dialect: Dialect) -> Option<String> {
    let plain = shell::without_escapes(text);
    let mut secrets = forms::private_keys(&plain);
    search(&plain, 0..plain.len(), dialect, &[], DEPTH, &mut secrets);
    if secrets.is_empty() {
        return None;
    }
    secrets.sort_by_key(|secret| secret.start);
    let (mut masked, mut copied) = (String::with_capacity(text.len()), None::<usize>);
    for secret in secrets {
        // Masks that touch or overlap become one.
        if copied.is_none_or(|end| secret.start > end) {
            masked.extend([&text[copied.unwrap_or(0)..secret.start], MASK]);
        }
        copied = copied.max(Some(secret.end));
    }
    Some(masked + &text[copied.unwrap_or(0)..])
}

/// Finds the secrets in a region of `text`. `expansions` are those of the quotes around it, which stay whatever it reads as.
fn search(
    text: &str,
    region: Range<usize>,
    dialect: Dialect,
    expansions: &[Range<usize>],
    depth: usize,
    secrets: &mut Vec<Range<usize>>,
) {
    let script = shell::parse(text, region, dialect);
    let mut found = Found { text, expansions, is_exact: script.is_exact, secrets };
    for (index, command) in script.commands.iter().enumerate() {
        if !programs::acts_on_files(text, command) {
            command.words.iter().for_each(|word| forms::in_word(word, &mut found));
            if !programs::searches_files(text, command) {
                labels::in_command(command, dialect, &mut found);
            }
            programs::in_command(command, script.commands.get(index + 1), &mut found);
        }
    }
    labels::across_commands(&script.commands, dialect, &mut found);

    let Some(depth) = depth.checked_sub(1) else { return };
    for inner in script.inner.iter().filter(|inner| !inner.region.is_empty()) {
        let first = expansions.partition_point(|outer| outer.end <= inner.region.start);
        let overlapping = expansions[first..].iter().take_while(|outer| outer.start < inner.region.end);
        // Inside a substitution, its own text is a command like any other.
        let outer = overlapping.filter(|outer| !(inner.is_substitution && outer.start < inner.region.start));
        let mut kept: Vec<_> = outer.chain(&inner.expansions).cloned().collect();
        kept.sort_by_key(|expansion| expansion.start);
        search(text, inner.region.clone(), inner.dialect, &kept, depth, secrets);
    }
}

/// Takes what the rules name, and keeps only literal text of it.
struct Found<'a> {
    text: &'a str,
    expansions: &'a [Range<usize>],
    /// No quote was taken for an apostrophe, so the words are as a shell would have them.
    is_exact: bool,
    secrets: &'a mut Vec<Range<usize>>,
}

impl Found<'_> {
    fn hide_word(&mut self, word: &Word) {
        self.hide(word, word.span.clone());
    }

    fn hide_operands(&mut self, command: &Command, is_secret: impl Fn(&str) -> bool) {
        let text = self.text;
        command
            .words
            .iter()
            .skip(1)
            .filter(|word| is_secret(word.unquoted(text)))
            .for_each(|word| self.hide_word(word));
    }

    /// Hides the literal text of `word` that lies in `range`.
    fn hide(&mut self, word: &Word, range: Range<usize>) {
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
    fn hide_literal(&mut self, range: Range<usize>) {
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
