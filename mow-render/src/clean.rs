//! The one place where untrusted text is made safe for a terminal.
//!
//! A terminal's own parser, such as `anstyle-parse`, would not serve: after a stray escape it swallows
//! all non-ASCII text, and after an unfinished title every line that follows.

use std::{borrow::Cow, iter::Peekable, str::Chars};

const ESC: char = '\x1b';

/// `text` as one harmless line: escape sequences, control characters and bidi controls are
/// dropped, and line breaks and tabs become spaces.
///
/// ```
/// assert_eq!(mow_render::clean("\x1b[31mred\x1b[0m\r\n\u{202e}text\x07"), "red text");
/// ```
pub fn clean(text: &str) -> Cow<'_, str> {
    filter(text, ' ')
}

/// Works like [`clean`], but with `tab` for each tab.
pub(crate) fn filter(text: &str, tab: char) -> Cow<'_, str> {
    if !is_suspect(text) {
        return text.into();
    }
    let mut kept = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(next) = chars.next() {
        match next {
            ESC => skip_escape(&mut chars),
            '\u{9b}' => skip_until_final(&mut chars, '@'),
            '\u{90}' | '\u{9d}'..='\u{9f}' => skip_string(&mut chars),
            '\r' if chars.peek() == Some(&'\n') => {}
            '\t' => kept.push(tab),
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => kept.push(' '),
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {}
            _ if next.is_control() => {}
            _ => kept.push(next),
        }
    }
    kept.into()
}

/// For each byte, whether it can start a character that [`filter`] changes.
const STARTS_SUSPECT: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte, ..0x20 | 0x7f | 0xc2 | 0xd8 | 0xe2 | 0xef);
        byte += 1;
    }
    table
};

/// Whether the text may hold something that [`filter`] changes. Most text is passed by the first, quick look.
fn is_suspect(text: &str) -> bool {
    let starts_one = |pair: &[u8]| matches!(pair, [0xc2, ..0xa0] | [0xd8, 0x9c] | [0xe2, ..0x82] | [0xef, 0xbb]);
    text.bytes().fold(false, |found, byte| found | STARTS_SUSPECT[usize::from(byte)])
        && (text.bytes().any(|byte| byte.is_ascii_control()) || text.as_bytes().windows(2).any(starts_one))
}

fn skip_escape(chars: &mut Peekable<Chars<'_>>) {
    if chars.next_if_eq(&'[').is_some() {
        skip_until_final(chars, '@');
    } else if chars.next_if(|next| matches!(next, ']' | 'P' | 'X' | '^' | '_')).is_some() {
        skip_string(chars);
    } else {
        skip_until_final(chars, '0');
    }
}

/// Skips parameters and the one final character, which is `lowest` or above.
fn skip_until_final(chars: &mut Peekable<Chars<'_>>, lowest: char) {
    while chars.next_if(|next| (' '..lowest).contains(next)).is_some() {}
    chars.next_if(|next| (lowest..='~').contains(next));
}

/// Skips a title, link or other string, up to its terminator or the end of the line.
fn skip_string(chars: &mut Peekable<Chars<'_>>) {
    while chars.next_if(|next| !matches!(*next, ESC | '\x07' | '\u{9c}' | '\n')).is_some() {}
}
