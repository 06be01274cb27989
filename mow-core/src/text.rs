//! Text as editors save it.

use std::borrow::Cow;

/// Windows-1252's characters for the bytes 0x80 to 0x9F. Its other bytes are their own code points.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{fffd}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{fffd}', 'Ž', '\u{fffd}', '\u{fffd}',
    '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{fffd}', 'ž', 'Ÿ',
];

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// Decodes a file that arrives in pieces: UTF-8 or UTF-16, with or without a byte order mark.
/// Bytes that are not valid UTF-8 are read as Windows-1252.
#[derive(Clone, Debug, Default)]
pub struct Decoder {
    encoding: Option<Encoding>,
    held: Vec<u8>,
}

impl Decoder {
    /// The text that `bytes` completes. The start of an unfinished character waits for the next call.
    pub fn push(&mut self, bytes: &[u8]) -> String {
        self.held.extend_from_slice(bytes);
        if self.encoding.is_none() && matches!(self.held[..], [] | [_] | [0xef, 0xbb]) {
            return String::new();
        }
        self.drain(false)
    }

    /// The text still held at the end of the file.
    pub fn finish(&mut self) -> String {
        self.drain(true)
    }

    fn drain(&mut self, all: bool) -> String {
        let encoding = *self.encoding.get_or_insert_with(|| {
            let (encoding, mark) = sniff(&self.held);
            self.held.drain(..mark);
            encoding
        });
        let whole = match encoding {
            _ if all => self.held.len(),
            Encoding::Utf8 => whole_utf8(&self.held),
            Encoding::Utf16(unit) => {
                let even = self.held.len() & !1;
                let half = self.held[..even].last_chunk().is_some_and(|pair| (0xd800..0xdc00).contains(&unit(*pair)));
                even - 2 * usize::from(half)
            }
        };
        let text = convert(&self.held[..whole], encoding).into_owned();
        self.held = self.held[whole..].to_vec();
        text
    }
}

/// The encoding, and the length of its byte order mark.
fn sniff(bytes: &[u8]) -> (Encoding, usize) {
    match bytes {
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
        [0xff, 0xfe, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
        [1..0x80, 0, 1..0x80, 0, ..] => (Encoding::Utf16(u16::from_le_bytes), 0),
        [0, 1..0x80, 0, 1..0x80, ..] => (Encoding::Utf16(u16::from_be_bytes), 0),
        _ => (Encoding::Utf8, 0),
    }
}

/// Whether a file that starts with `bytes` is UTF-16, so that UTF-8 cannot be appended to it.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(sniff(bytes).0, Encoding::Utf16(_))
}

/// How many of `bytes` come before an unfinished last character.
pub(crate) fn whole_utf8(bytes: &[u8]) -> usize {
    let tail = bytes.len().saturating_sub(3);
    let Some(start) = bytes[tail..].iter().rposition(|byte| *byte >= 0xc0).map(|at| tail + at) else {
        return bytes.len();
    };
    match std::str::from_utf8(&bytes[start..]) {
        Err(error) if error.error_len().is_none() => start,
        _ => bytes.len(),
    }
}

fn convert(bytes: &[u8], encoding: Encoding) -> Cow<'_, str> {
    match encoding {
        Encoding::Utf16(unit) => char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit))
            .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect(),
        Encoding::Utf8 => std::str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
            let legacy = |byte: &u8| match byte {
                0x80..0xa0 => WINDOWS_1252[usize::from(byte - 0x80)],
                _ => char::from(*byte),
            };
            bytes
                .utf8_chunks()
                .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(legacy)))
                .collect()
        }),
    }
}

/// Decodes a whole file as [`Decoder`] does, and makes every line end in `\n`.
///
/// ```
/// assert_eq!(mow_core::text::decode(b"\xef\xbb\xbfone\r\ncaf\xe9\r"), "one\ncafé\n");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = sniff(bytes);
    let text = convert(&bytes[mark..], encoding);
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n").into()
}

/// The first `count` characters of `text`.
pub(crate) fn first_chars(text: &str, count: usize) -> &str {
    if text.len() <= count { text } else { text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end]) }
}

/// `text` in quotes, short enough for an error message.
pub(crate) fn quote(text: &str) -> String {
    let start = first_chars(text, 60);
    format!("\"{start}{}\"", if start.len() < text.len() { "…" } else { "" })
}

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
pub fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3))
}
