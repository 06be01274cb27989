//! The fields of a member's output, read line by line.

use super::{
    Mark,
    grammar::{Field, label},
    partners::Partners,
    split::Piece,
    tail::Tail,
    talk::{KEPT_LINES, Talk},
};
use crate::fence::Fence;

#[derive(Clone, Debug)]
pub(super) struct Answer {
    /// Every field but the discussion, in the order of [`Field`].
    values: [Tail; Field::Discussion as usize],
    pub(super) talk: Talk,
    pub(super) has_labels: bool,
    /// Some label could be nothing else, so one that could be a mere heading is taken for that.
    has_sure_labels: bool,
    /// `CITED` is from a round before this one.
    pub(super) cited_earlier: bool,
    field: Option<Field>,
    /// The open field still shows its old value, which its first text replaces.
    stale: bool,
    fence: Fence,
    /// How many summaries there have been. A second one starts another answer, as in a log of several rounds.
    summaries: u64,
    summaries_at_talk: u64,
}

impl Answer {
    pub(super) fn new() -> Self {
        Self {
            values: std::array::from_fn(|_| Tail::new(KEPT_LINES)),
            talk: Talk::new(),
            has_labels: false,
            has_sure_labels: false,
            cited_earlier: false,
            field: None,
            stale: false,
            fence: Fence::default(),
            summaries: 0,
            summaries_at_talk: 0,
        }
    }

    /// Returns an answer whose text is a discussion from its first line.
    pub(super) fn continuing(talk: Talk) -> Self {
        Self { talk, field: Some(Field::Discussion), has_sure_labels: true, ..Self::new() }
    }

    pub(super) fn value(&self, field: Field) -> Option<&str> {
        self.values.get(field as usize)?.text()
    }

    pub(super) fn set_summary(&mut self, summary: &str) {
        let value = &mut self.values[Field::Summary as usize];
        value.clear();
        value.push(summary, Mark::Outside);
    }

    /// The output has ended, and with it the open field and any open fence.
    pub(super) fn end(&mut self) {
        (self.field, self.fence) = (None, Fence::default());
    }

    /// Takes a piece, and says what it is.
    pub(super) fn read(&mut self, piece: &Piece<'_>, partners: &Partners) -> Mark {
        if !piece.starts_line {
            if self.field == Some(Field::Discussion) && !self.fence.is_open() {
                self.talk.read_rest(piece.text, partners);
            }
            return Mark::Outside;
        }
        let mut line = piece.text;
        let unindented = line.trim_start();
        let is_code = self.fence.covers(unindented);
        if let Some(label) =
            (!is_code).then(|| label(unindented)).flatten().filter(|label| !(label.is_a_guess && self.has_sure_labels))
        {
            self.has_sure_labels |= !label.is_a_guess;
            self.open(label.field);
            line = label.value;
        }
        let Some(field) = self.field else { return Mark::Outside };
        let is_first_text = self.stale && !line.trim_start().is_empty();
        if let Some(value) = self.values.get_mut(field as usize) {
            if is_first_text {
                value.clear();
                (self.stale, line) = (false, line.trim_start());
            }
            if !self.stale {
                value.push_trimmed(line, Mark::Outside);
            }
            return Mark::Outside;
        }
        if is_first_text {
            self.talk.clear();
            self.stale = false;
        }
        if is_code {
            self.talk.lines.push_trimmed(line, Mark::Text);
        }
        if is_code || self.stale || line.is_empty() && !piece.text.is_empty() {
            Mark::Text
        } else {
            self.talk.read(line, partners)
        }
    }

    fn open(&mut self, field: Field) {
        (self.field, self.has_labels, self.stale) = (Some(field), true, true);
        match field {
            Field::Summary => self.summaries += 1,
            Field::Confidence | Field::Stance => self.values[field as usize].clear(),
            Field::Cited => {
                if std::mem::take(&mut self.cited_earlier) {
                    self.values[Field::Stance as usize].clear();
                }
                self.values[field as usize].clear();
            }
            Field::Discussion => {
                self.stale = self.summaries > std::mem::replace(&mut self.summaries_at_talk, self.summaries);
                self.talk.end_section();
            }
            _ => {}
        }
    }
}
