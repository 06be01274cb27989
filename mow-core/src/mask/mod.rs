//! Hides tokens, keys and passwords in a command, a URL or a message.
//!
//! A person decides from the masked text whether a request is dangerous, so a mask must hide nothing else:
//! no code, no host and no permission. Two sets of rules look at a text.
//!
//! - The text is read as shell words. Each rule only names a part of a word, and of that only the literal text is
//!   masked: never a quote, an operator, a variable or a command substitution. What is inside quotes, substitutions
//!   and here-documents is then read in the same way, since it is often a command too.
//! - The rules in `layout` read a file, a message or a here-document by its format, which tells where a value ends.

mod calls;
mod documents;
mod file;
mod format;
mod forms;
mod found;
mod keys;
mod labels;
mod layout;
mod names;
mod programs;
mod quick;
mod runs;
mod sentences;
mod shell;
#[cfg(test)]
mod tests;
mod values;

use std::{borrow::Cow, ops::Range};

pub(crate) use file::mask_file;
use format::Format;
use found::{Found, MASK};
use runs::RunVariables;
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

/// Works like [`mask`], but for text that is known to be a shell command. There a backtick is never Markdown.
pub(crate) fn mask_command(command: &str) -> Cow<'_, str> {
    mask_as(command, Dialect::Shell)
}

fn mask_as(text: &str, dialect: Dialect) -> Cow<'_, str> {
    if !quick::may_hold_a_secret(text) {
        return text.into();
    }
    until_stable(text, |plain| {
        let mut secrets = secrets_among_words(plain, dialect);
        if dialect != Dialect::Shell {
            secrets.extend(layout::secrets(plain, 0..plain.len(), Format::Unknown));
        }
        if !secrets.is_empty() {
            let variables = RunVariables::of_text(plain, dialect);
            secrets.retain(|secret| !variables.hold(plain, secret));
        }
        secrets
    })
}

/// Masks the secrets that `find` gives, until it gives no new ones. `find` gets the text without its escapes.
fn until_stable(text: &str, find: impl Fn(&str) -> Vec<Range<usize>>) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for _ in 0..PASSES {
        match with_masks(&masked, find(&shell::without_escapes(&masked))) {
            Cow::Owned(again) if again != masked => masked = again.into(),
            _ => break,
        }
    }
    masked
}

fn with_masks(text: &str, mut secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    if secrets.is_empty() {
        return text.into();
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
    (masked + &text[copied.unwrap_or(0)..]).into()
}

fn secrets_among_words(text: &str, dialect: Dialect) -> Vec<Range<usize>> {
    let mut secrets = forms::private_keys(text);
    search(text, 0..text.len(), dialect, &[], DEPTH, &mut secrets);
    secrets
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
    labels::across_commands(&script.commands, &mut found);
    calls::in_calls(&script.commands, &mut found);
    if dialect == Dialect::Shell || script.commands.iter().any(|command| command.output.is_some()) {
        documents::in_script(&script, text, secrets);
    }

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
