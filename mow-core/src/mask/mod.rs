//! Hides tokens, keys and passwords in a command, a URL or a message.
//!
//! A person decides from the masked text whether a request is dangerous, so a mask must hide nothing else.
//! The text is read as shell words. Each rule only names a part of a word, and of that only the literal text is
//! masked: never a quote, an operator, a variable or a command substitution. What is inside quotes, substitutions
//! and here-documents is then read in the same way, since it is often a command too.

mod calls;
mod file;
mod forms;
mod found;
mod labels;
mod names;
mod programs;
mod sentences;
mod shell;

use std::{borrow::Cow, ops::Range};

use found::{Found, MASK};
use shell::Dialect;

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

/// [`mask`], for the text of a file. It gives exactly as many lines as `text` has.
pub(crate) fn mask_file(text: &str) -> Vec<String> {
    file::mask_lines(text, mask)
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
            // A pipe may end its line.
            let next = script.commands[index + 1..].iter().take(2).find(|next| !next.words.is_empty());
            programs::in_command(command, next, &mut found);
        }
    }
    labels::across_commands(&script.commands, dialect, &mut found);
    calls::in_calls(&script.commands, &mut found);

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
