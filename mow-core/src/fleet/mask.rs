//! Hides tokens, keys and passwords in a command, a URL or a message.

use std::{borrow::Cow, ops::Range};

const MASK: &str = "***";

/// How well-known keys start.
const PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxr-",
    "xoxs-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "npm_",
    "hf_",
    "pypi-",
    "dop_v1_",
    "SG.",
    "eyJ",
];
/// A shorter word is no key, whatever its start.
const SHORTEST_KEY: usize = 16;
const SCHEMES: &[&str] = &["bearer", "basic", "token", "digest"];

/// `text` with `***` in place of each secret that its form or its name gives away.
///
/// ```
/// use mow_core::fleet::mask;
///
/// assert_eq!(mask("NPM_TOKEN=abc npm publish"), "NPM_TOKEN=*** npm publish");
/// assert_eq!(mask("git clone https://me:hunter2@example.org/x"), "git clone https://me:***@example.org/x");
/// ```
pub fn mask(text: &str) -> Cow<'_, str> {
    let (mut masked, mut copied, mut at) = (String::new(), 0, 0);
    let mut program = "";
    while let Some(start) = text[at..].find(is_in_word).map(|offset| at + offset) {
        at = end_of(text, start, |c| !is_in_word(c));
        let word = &text[start..at];
        if word.starts_with("mysql") || ["mariadb", "sshpass", "login"].contains(&word) {
            program = word;
        }
        if let Some(secret) = secret(text, start..at, program).filter(|secret| !secret.is_empty()) {
            masked.extend([&text[copied..secret.start], MASK]);
            (copied, at) = (secret.end, secret.end);
        }
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

fn end_of(text: &str, from: usize, ends: impl Fn(char) -> bool) -> usize {
    text[from..].find(ends).map_or(text.len(), |offset| from + offset)
}

fn after_spaces(text: &str, from: usize) -> usize {
    end_of(text, from, |c| c != ' ' && c != '\t')
}

/// The value that starts at `from`: what is inside its quotes, or up to where a shell or URL would end it.
fn value(text: &str, from: usize) -> Range<usize> {
    let from = from + usize::from(text[from..].starts_with("\\\""));
    match text[from..].chars().next() {
        Some(quote @ ('"' | '\'')) => from + 1..end_of(text, from + 1, |c| c == quote),
        _ => from..end_of(text, from, |c| c.is_whitespace() || matches!(c, '"' | '\'' | '&' | ';' | '|' | '`')),
    }
}

/// The secret that this word is, or announces. `program` is the last one named that takes a password as `-p`.
fn secret(text: &str, word: Range<usize>, program: &str) -> Option<Range<usize>> {
    let (before, name, rest) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let next = after_spaces(text, word.end);
    let has_next = next > word.end;
    let is_key = || name.len() >= SHORTEST_KEY && name.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    if PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && is_key() {
        return Some(word);
    }
    if name == "-----BEGIN" && rest.lines().next()?.contains("PRIVATE KEY") {
        return Some(word.end..text.len());
    }
    if let Some(password) = password_in_address(text, &word) {
        return Some(password);
    }
    match name {
        "-u" | "--user" if has_next || rest.starts_with('=') => {
            let pair = value(text, next.max(word.end + 1));
            let password = pair.start + text[pair.clone()].find(':')? + 1..pair.end;
            return (!text[password.clone()].bytes().all(|byte| byte.is_ascii_digit())).then_some(password);
        }
        "-p" if !(program.is_empty() || (program.starts_with('m') && has_next)) => return Some(value(text, next)),
        _ if name.starts_with("-p") && program.starts_with('m') => return Some(value(text, word.start + 2)),
        _ if name.eq_ignore_ascii_case("bearer") && has_next => {
            return Some(value(text, next))
                .filter(|token| !text[token.clone()].bytes().all(|byte| byte.is_ascii_lowercase()));
        }
        _ if !names_a_secret(name) => return None,
        _ => {}
    }
    let after_name = after_spaces(text, end_of(text, word.end, |c| !matches!(c, '"' | '\'' | '\\')));
    let from = after_spaces(text, text.ceil_char_boundary(after_name + 1));
    // In prose, `the token: it was` announces nothing.
    let is_field = || name.contains(['-', '_']) || before.ends_with(['"', '\'', '{']) || is_never_prose(name);
    match text[after_name..].chars().next()? {
        '=' if after_name == word.end => Some(value(text, after_name + 1)),
        '=' => Some(value(text, from)),
        ':' if is_field() => Some(header_value(text, name, from)),
        _ if has_next && (name.starts_with("--") || name.contains('_')) && !text[next..].starts_with('-') => {
            Some(value(text, next))
        }
        _ => None,
    }
}

/// A header's value, after its scheme if it has one.
fn header_value(text: &str, name: &str, from: usize) -> Range<usize> {
    if name.to_ascii_lowercase().ends_with("cookie") {
        return from..end_of(text, from, |c| matches!(c, '"' | '\'' | '\n'));
    }
    let first = value(text, from);
    let is_scheme = SCHEMES.iter().any(|scheme| text[first.clone()].eq_ignore_ascii_case(scheme));
    if is_scheme { value(text, after_spaces(text, first.end)) } else { first }
}

/// The password of `user:password@host`, where `word` is the user or, with no user, the URL's scheme.
fn password_in_address(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let rest = &text[word.end..];
    let from = word.end + if rest.starts_with("://:") { 4 } else { rest.starts_with(':').then_some(1)? };
    let near = &text[..text.floor_char_boundary(from + 512)];
    let authority = &text[from..end_of(near, from, |c| c.is_whitespace() || matches!(c, '/' | '"' | '\''))];
    let at = authority.rfind('@').filter(|at| !authority[at + 1..].starts_with("sha256:"))?;
    Some(from..from + at)
}

fn is_never_prose(name: &str) -> bool {
    ["authorization", "password", "cookie"].iter().any(|word| name.eq_ignore_ascii_case(word))
}

fn names_a_secret(name: &str) -> bool {
    const ENDINGS: &[&str] =
        &["token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "privatekey"];
    const WORDS: &[&str] =
        &["key", "pass", "pat", "auth", "authorization", "cookie", "credential", "credentials", "sig", "signature"];
    let name = name.to_ascii_lowercase();
    let last = name.rsplit(['_', '-', '.']).find(|part| !part.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or("");
    ENDINGS.iter().any(|ending| last.ends_with(ending))
        || WORDS.contains(&last)
        || (last == "pwd" && last != name)
        || ["secret_", "password_"]
            .iter()
            .any(|part| name.contains(part) && !name.ends_with("file") && !name.contains('.'))
}
