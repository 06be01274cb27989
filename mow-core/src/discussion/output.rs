use super::{
    Cleaner, Mark,
    split::{Piece, Splitter},
    tail::Tail,
};

/// The end of what a member wrote to one stream.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Output {
    pub(super) splitter: Splitter,
    pub(super) tail: Tail,
    bytes: u64,
    lines: u64,
}

impl Output {
    pub(super) const KEPT_LINES: usize = 120;

    pub(super) fn new(clean: Cleaner) -> Self {
        Self { splitter: Splitter::new(clean), tail: Tail::new(Self::KEPT_LINES), bytes: 0, lines: 0 }
    }

    /// Returns how many bytes have come.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Returns how many lines have begun.
    pub fn lines(&self) -> u64 {
        let mut lines = self.lines;
        self.splitter.peek(|piece| lines += u64::from(piece.starts_line));
        lines
    }

    /// Takes a chunk, or with `None` the end of the output. `read` says what each piece is.
    pub(super) fn take(&mut self, chunk: Option<&[u8]>, mut read: impl FnMut(&Piece<'_>) -> Mark) {
        let keep = |piece: Piece<'_>| {
            let mark = read(&piece);
            if piece.starts_line {
                self.tail.push(piece.text, mark);
                self.lines += 1;
            }
        };
        match chunk {
            Some(chunk) => self.splitter.push(chunk, keep),
            None => self.splitter.finish(keep),
        }
        self.bytes += chunk.map_or(0, <[u8]>::len) as u64;
    }
}
