//! Small helpers for text.

#[cfg(feature = "files")]
mod decode;

use std::borrow::Cow;

#[cfg(feature = "files")]
pub(crate) use decode::whole_utf8;
#[cfg(feature = "files")]
pub use decode::{Decoder, decode, decode_checked, is_utf16};

/// Returns the first `count` characters of `text`.
pub(crate) fn first_chars(text: &str, count: usize) -> &str {
    if text.len() <= count { text } else { text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end]) }
}

/// Returns the last `count` characters of `text`.
pub(crate) fn last_chars(text: &str, count: usize) -> &str {
    let start = text.char_indices().rev().take(count).last().map_or(text.len(), |(start, _)| start);
    &text[start..]
}

/// `text` in at most `count` characters. If it has more, its start is kept and a `…` ends it.
///
/// ```
/// assert_eq!(mow_core::text::shorten("Fix the login page", 10), "Fix the l…");
/// assert_eq!(mow_core::text::shorten("Fix it", 10), "Fix it");
/// ```
#[doc(hidden)]
pub fn shorten(text: &str, count: usize) -> Cow<'_, str> {
    match count.checked_sub(1) {
        _ if first_chars(text, count).len() == text.len() => text.into(),
        Some(kept) => format!("{}…", first_chars(text, kept)).into(),
        None => "".into(),
    }
}

/// What stands for the middle of a text of which both ends are kept.
pub(crate) const GAP: &str = " … ";

/// `text` if it has at most `bytes` bytes, else about that many from its two ends, with a line of `…` between them.
pub(crate) fn both_ends(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(bytes / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - bytes / 2)..];
    format!("{start}\n…\n{end}").into()
}

/// `text` in quotes, short enough for an error message.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", shorten(text, 61))
}

#[inline]
pub(crate) fn strip_prefix_ci<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// `text` in lower case, with one space for each run of anything but letters and digits.
pub(crate) fn words(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        words.extend((!words.is_empty()).then_some(' '));
        words.push_str(word);
    }
    words.make_ascii_lowercase();
    if words.is_ascii() { words } else { words.to_lowercase() }
}

pub(crate) fn capitalize(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(char::to_uppercase).into_iter().flatten().chain(chars).collect()
}

/// 64-bit FNV-1a. Colours, file names and URLs depend on its values, so it must never change.
#[doc(hidden)]
pub fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3))
}

/// Returns a setting that is on or off, as people spell it.
#[doc(hidden)]
pub fn switch(text: &str) -> Option<bool> {
    match text {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
