//! A quick look at whether a text needs the rules at all. Most lines of a file, and most commands, do not.

use super::{
    keys::has_a_known_start,
    names::{is_in_name, may_announce},
};

/// The words that a rule looks for, beside the names of secrets and options. A word only has to end so.
const OTHER_WORDS: [&str; 20] = [
    "add_user",
    "bearer",
    "connect",
    "connection",
    "cookie",
    "data",
    "expdp",
    "identified",
    "impdp",
    "keys",
    "login",
    "mysqli",
    "passwords",
    "pdo",
    "rman",
    "secrets",
    "securestring",
    "sqlplus",
    "tokens",
    "unseal",
];

fn is_telling(word: &str) -> bool {
    let ends_in = |ending: &&str| {
        let start = word.len().checked_sub(ending.len());
        start.is_some_and(|start| word.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    let is_an_option = word.starts_with('-') && word.contains(|c: char| c.is_ascii_alphabetic());
    let is_a_webhook = || word.len() >= 11 && (word.ends_with(".com") || word.ends_with(".org"));
    is_an_option || may_announce(word) || OTHER_WORDS.iter().any(ends_in) || has_a_known_start(word) || is_a_webhook()
}

/// Returns whether a rule may find a secret in `line`, which may be several. It is never wrong when it says no.
pub(super) fn may_hold_a_secret(line: &str) -> bool {
    let bytes = line.as_bytes();
    // A colour code or a written line break may stand directly before a word.
    let has_escape = memchr::memchr2(b'\\', 0x1b, bytes).is_some();
    let has_credentials = memchr::memchr(b'@', bytes).is_some_and(|_| bytes.contains(&b':'));
    let mut words = bytes.split(|byte| !is_in_name(char::from(*byte))).filter(|word| word.len() > 1);
    // A line of `.pgpass` has no telling word, and a fence or a redirection may name a format whose lines need none.
    let has_layout = memchr::memchr_iter(b':', bytes).nth(3).is_some() || line.contains("env");
    let logs_in = line.contains("og in") || line.contains("ign in");
    has_escape
        || has_credentials
        || has_layout
        || logs_in
        || words.any(|word| std::str::from_utf8(word).is_ok_and(is_telling))
}
