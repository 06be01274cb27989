//! Cuts a stream into lines. Where the cuts fall depends only on the bytes, never on how they arrived.

use super::Cleaner;
use crate::text::whole_utf8;

/// The most bytes that are kept of one line.
pub(super) const LINE_BYTES: usize = 16 * 1024;
/// A longer line is cut before its last word, if that is no longer than this.
const WORD_BYTES: usize = 256;

/// A line, or a further part of one that was too long to keep.
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) starts_line: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Splitter {
    clean: Cleaner,
    pending: Vec<u8>,
    /// The pending bytes continue a line whose start has been passed on.
    overflowed: bool,
    after_cr: bool,
}

impl Splitter {
    pub(super) fn new(clean: Cleaner) -> Self {
        Self { clean, pending: Vec::new(), overflowed: false, after_cr: false }
    }

    pub(super) fn push(&mut self, mut chunk: &[u8], mut take: impl FnMut(Piece<'_>)) {
        while let Some(first) = chunk.first() {
            if std::mem::take(&mut self.after_cr) && *first == b'\n' {
                chunk = &chunk[1..];
                continue;
            }
            let Some(end) = memchr::memchr2(b'\n', b'\r', chunk) else { return self.hold(chunk, &mut take) };
            if self.pending.is_empty() && end <= LINE_BYTES {
                self.pass(&chunk[..end], &mut take);
            } else {
                self.hold(&chunk[..end], &mut take);
                self.pass(&self.pending, &mut take);
                self.pending.clear();
            }
            (self.overflowed, self.after_cr) = (false, chunk[end] == b'\r');
            chunk = &chunk[end + 1..];
        }
    }

    /// Shows the unfinished line as if it ended here, without its unfinished character.
    pub(super) fn peek(&self, mut take: impl FnMut(Piece<'_>)) {
        if !self.pending.is_empty() {
            self.pass(&self.pending[..whole_utf8(&self.pending)], &mut take);
        }
    }

    /// Ends the unfinished line.
    pub(super) fn finish(&mut self, take: impl FnMut(Piece<'_>)) {
        self.peek(take);
        *self = Self::new(self.clean);
    }

    fn hold(&mut self, bytes: &[u8], take: &mut impl FnMut(Piece<'_>)) {
        for part in bytes.chunks(LINE_BYTES) {
            self.pending.extend_from_slice(part);
            while self.pending.len() > LINE_BYTES {
                let full = &self.pending[..whole_utf8(&self.pending[..LINE_BYTES])];
                let word = full.iter().rev().take(WORD_BYTES).position(|byte| *byte == b' ' || !byte.is_ascii());
                let cut = full.len() - word.unwrap_or(0);
                self.pass(&full[..cut], take);
                self.pending.drain(..cut);
                self.overflowed = true;
            }
        }
    }

    fn pass(&self, bytes: &[u8], take: &mut impl FnMut(Piece<'_>)) {
        let text = encoding_rs::UTF_8.decode_without_bom_handling(bytes).0;
        let text = (self.clean)(text.strip_prefix('\u{feff}').unwrap_or(&text));
        take(Piece { text: &text[..text.floor_char_boundary(LINE_BYTES)], starts_line: !self.overflowed });
    }
}
