//! Text as editors save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::Problem;

/// Decodes a file that arrives in pieces, as [`decode`] does a whole one. It leaves line endings as they are.
///
/// ```
/// let mut decoder = mow_core::text::Decoder::default();
/// // The two bytes of the last letter come in different pieces.
/// assert_eq!([decoder.push(b"caf\xc3"), decoder.push(b"\xa9")], ["caf", "é"]);
/// assert!(decoder.problem().is_none());
/// ```
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Decoder {
    encoding: Option<&'static Encoding>,
    /// The start of an unfinished character. `encoding_rs` could hold it, but its decoder cannot be cloned.
    held: Vec<u8>,
    malformed: bool,
}

impl Decoder {
    /// Returns the text that `bytes` completes. The start of an unfinished character waits for the next call.
    pub fn push(&mut self, bytes: &[u8]) -> String {
        self.held.extend_from_slice(bytes);
        if self.encoding.is_none() && matches!(self.held[..], [] | [0xef | 0xfe | 0xff] | [0xef, 0xbb]) {
            return String::new();
        }
        self.drain(false)
    }

    /// Returns the text still held at the end of the file.
    pub fn finish(&mut self) -> String {
        self.drain(true)
    }

    /// Returns what to tell the person, if any bytes so far were malformed.
    pub fn problem(&self) -> Option<Problem> {
        self.malformed.then(|| Problem::new(MALFORMED))
    }

    fn drain(&mut self, all: bool) -> String {
        let encoding = *self.encoding.get_or_insert_with(|| {
            let (encoding, mark) = Encoding::for_bom(&self.held).unwrap_or((UTF_8, 0));
            self.held.drain(..mark);
            encoding
        });
        let whole = match self.held.len() {
            length if all => length,
            _ if encoding == UTF_8 => whole_utf8(&self.held),
            length => {
                let last = self.held[..length & !1].last_chunk::<2>();
                let is_half = last.is_some_and(|unit| unit[usize::from(encoding == UTF_16LE)] & 0xfc == 0xd8);
                (length & !1) - 2 * usize::from(is_half)
            }
        };
        let (text, malformed) = encoding.decode_without_bom_handling(&self.held[..whole]);
        let text = text.into_owned();
        self.malformed |= malformed;
        self.held = self.held[whole..].to_vec();
        text
    }
}

const MALFORMED: &str = "some bytes are not valid text; save it as UTF-8";

/// Returns whether a file that starts with `bytes` is marked as UTF-16, so that UTF-8 cannot be appended to it.
#[doc(hidden)]
pub fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Returns how many of `bytes` come before an unfinished last character.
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

/// Returns a file's text, with every line ending in `\n`. It is UTF-8, unless a byte order mark says UTF-16.
/// Malformed bytes become U+FFFD.
///
/// ```
/// assert_eq!(mow_core::text::decode(b"\xef\xbb\xbfone\r\ncaf\xc3\xa9\r"), "one\ncafé\n");
/// ```
#[doc(hidden)]
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_checked(bytes).0
}

/// Works like [`decode`], but with what to tell the person if any bytes were malformed.
#[doc(hidden)]
pub fn decode_checked(bytes: &[u8]) -> (Cow<'_, str>, Option<Problem>) {
    let (mut text, _, malformed) = UTF_8.decode(bytes);
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let line = || text.split('\n').take_while(|line| !line.contains('\u{fffd}')).count() + 1;
    let problem = malformed.then(|| Problem::at(line(), MALFORMED));
    (text, problem)
}
