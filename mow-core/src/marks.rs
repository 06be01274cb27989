//! Visible marks for the characters that a person could not see in a request.
//!
//! A terminal drops a control character, and after some it drops the rest of the line. A person who decides on a
//! request must see all of it, so each such character is written as its code: `⟨U+009D⟩`.

use std::{borrow::Cow, fmt::Write};

const EMOJI_STYLE: char = '\u{fe0f}';
const JOINER: char = '\u{200d}';

/// Whether a character has no shape of its own: a control, a line separator, or one that Unicode calls default-ignorable.
fn is_invisible(c: char) -> bool {
    let is_ignorable = matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
        | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
        | '\u{e0000}'..='\u{e0fff}');
    is_ignorable || (c.is_control() && c != '\n' && c != '\t')
}

/// Whether a character looks like a space, though a shell takes it for a letter.
fn is_a_false_space(c: char) -> bool {
    !c.is_ascii() && (c.is_whitespace() || c == '\u{2800}')
}

/// Whether `c` only shapes the emoji or the letter before it, as it does in `❤️‍🔥` and in Persian words.
fn shapes(previous: char, c: char) -> bool {
    let is_a_letter = !previous.is_ascii() && !is_invisible(previous) && !previous.is_whitespace();
    match c {
        EMOJI_STYLE | '\u{200c}' => is_a_letter,
        JOINER => is_a_letter || previous == EMOJI_STYLE,
        _ => false,
    }
}

/// `text` with a mark in place of each control or invisible character. Line breaks and tabs stay.
pub(crate) fn reveal(text: &str) -> Cow<'_, str> {
    reveal_where(text, is_invisible)
}

/// Works like [`reveal`], but for a shell command. There a character that only looks like a space gets a mark too.
pub(crate) fn reveal_in_command(command: &str) -> Cow<'_, str> {
    reveal_where(command, |c| is_invisible(c) || is_a_false_space(c))
}

fn reveal_where(text: &str, is_hidden: fn(char) -> bool) -> Cow<'_, str> {
    // The fold has no early exit, so the compiler can check many bytes at once.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        if is_hidden(c) && !shapes(previous, c) && !text[at..].starts_with("\r\n") {
            let _ = write!(shown, "⟨U+{:04X}⟩", u32::from(c));
            previous = ' ';
        } else {
            shown.push(c);
            previous = c;
        }
    }
    shown.into()
}

/// `text` without the spaces, tabs and line breaks at its ends. [`str::trim`] would drop characters that need a mark.
pub(crate) fn trim_blanks(text: &str) -> &str {
    let text = text.trim_start_matches([' ', '\t', '\n']);
    let mut end = text.trim_end_matches([' ', '\t']);
    while let Some(shorter) = end.strip_suffix("\r\n").or(end.strip_suffix('\n')) {
        end = shorter.trim_end_matches([' ', '\t']);
    }
    end
}
