//! Whether the word after "the token is" or "the password to" is a secret, or the sentence only goes on.

use super::{
    names::{Sign, is_listed},
    values::looks_random,
};

/// Words that say something about a secret. Most others of their kind are known by their ending.
const REMARKS: &str = "absent active already always another anything before behind better broken correct current different either \
    elsewhere enough hidden incorrect inside invalid itself neither nothing nowhere obsolete outside present private public secure \
    insecure secret shorter longer smaller larger something somewhere sometimes strong there therefore unique unknown unsafe unset \
    within without written";
const REMARK_ENDINGS: [&str; 14] =
    ["ed", "ing", "ly", "ble", "al", "ive", "ous", "ful", "less", "ent", "ant", "ary", "ory", "ic"];
/// A shorter word of letters alone is nearly always an ordinary one.
const SHORTEST_SECRET: usize = 6;

/// Returns whether `value` is a secret, in "`name` is `value`".
pub(super) fn states_a_secret(value: &str, sign: Sign) -> bool {
    let word = value.trim_end_matches(['.', ',', '!', '?', ':']);
    if sign == Sign::Weak || looks_random(word) {
        return looks_random(word);
    }
    word.len() >= SHORTEST_SECRET && !is_a_remark(word)
}

/// Returns whether a word says something about a secret, as "expired", "read-only" and "256-bit" do.
pub(super) fn is_a_remark(word: &str) -> bool {
    let word = word.to_lowercase();
    let is_a_compound =
        word.split_once('-').is_some_and(|(_, rest)| rest.bytes().all(|byte| byte.is_ascii_lowercase()));
    is_a_compound || is_listed(REMARKS, &word) || REMARK_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

/// Returns whether "`name` to `value`" gives a new name, and no new value. `before` is the text before `name`.
pub(super) fn gives_a_new_name(before: &str, name: &str, value: &str) -> bool {
    let letters =
        |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
    let mut last_words = before.split_whitespace().rev().take(3);
    last_words.any(|verb| verb.to_ascii_lowercase().starts_with("renam")) || letters(name) == letters(value)
}
