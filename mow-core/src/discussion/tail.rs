use std::collections::VecDeque;

/// What a line is to a discussion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Mark {
    /// It is outside the discussion.
    Outside,
    /// Prose or a point.
    Text,
    /// The heading of points of agreement.
    Agreement,
    /// The heading of points of dispute.
    Dispute,
    /// The heading of proposals.
    Proposal,
    /// The line that gives, or denies, the consensus.
    Consensus,
}

/// The last lines of a text, in one buffer, so that adding a line allocates nothing.
#[derive(Clone, Debug)]
pub(super) struct Tail {
    keep: usize,
    /// Each line with its newline. Dropped lines stay at the start until they are half of it.
    text: String,
    dropped: usize,
    lengths: VecDeque<(usize, Mark)>,
    /// Blank lines that count only if text follows them.
    blanks: usize,
}

impl Tail {
    pub(super) fn new(keep: usize) -> Self {
        Self { keep, text: String::new(), dropped: 0, lengths: VecDeque::new(), blanks: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.lengths.clear();
        (self.dropped, self.blanks) = (0, 0);
    }

    pub(super) fn push(&mut self, line: &str, mark: Mark) {
        if self.lengths.len() == self.keep {
            self.dropped += self.lengths.pop_front().map_or(0, |(length, _)| length + 1);
            if self.dropped > self.text.len() / 2 {
                self.text.drain(..std::mem::take(&mut self.dropped));
            }
        }
        self.text.push_str(line);
        self.text.push('\n');
        self.lengths.push_back((line.len(), mark));
    }

    /// Adds a line of a value, which neither starts nor ends with blank lines.
    pub(super) fn push_trimmed(&mut self, line: &str, mark: Mark) {
        match line.trim_end() {
            "" => self.blanks = if self.is_empty() { 0 } else { self.keep.min(self.blanks + 1) },
            line => {
                (0..std::mem::take(&mut self.blanks)).for_each(|_| self.push("", Mark::Text));
                self.push(line, mark);
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// Returns the lines, joined by newlines.
    pub(super) fn text(&self) -> Option<&str> {
        self.text[self.dropped..].strip_suffix('\n')
    }

    pub(super) fn latest_first(&self) -> impl Iterator<Item = (&str, Mark)> {
        self.lengths.iter().rev().scan(self.text.len(), |end, (length, mark)| {
            *end -= length + 1;
            Some((&self.text[*end..*end + length], *mark))
        })
    }
}
