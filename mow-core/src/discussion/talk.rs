//! One member's discussion in one round: its lines, its consensus, and its stance toward each partner.

use super::{
    Mark,
    grammar::{heading, is_nothing, later_consensus, list_item},
    partners::Partners,
    tail::Tail,
};

pub(super) const KEPT_LINES: usize = 100;

/// A member's stance toward a partner. It comes from the headings and `STANCE` alone, never from prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Stance {
    /// Named only.
    Neutral,
    /// Points of agreement only.
    Agree,
    /// Points of dispute only.
    Disagree,
    /// Both.
    Partial,
}

impl Stance {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Agree => "agree",
            Self::Disagree => "disagree",
            Self::Partial => "partial",
        }
    }

    /// Returns whether some point is disputed.
    pub fn disputes(self) -> bool {
        matches!(self, Self::Disagree | Self::Partial)
    }

    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Neutral, either) | (either, Self::Neutral) => either,
            _ if self == other => self,
            _ => Self::Partial,
        }
    }
}

/// The heading that the lines are under.
#[derive(Clone, Copy, Debug)]
struct Section {
    stance: Stance,
    has_points: bool,
    /// The indentation of its last list item.
    item_indent: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Talk {
    pub(super) lines: Tail,
    pub(super) consensus: Option<String>,
    /// Partners by index, in order of first mention.
    pub(super) references: Vec<(usize, Stance)>,
    /// The partner last named in prose.
    subject: Option<usize>,
    section: Option<Section>,
    after_blank: bool,
    was_prose: bool,
}

impl Talk {
    pub(super) fn new() -> Self {
        let lines = Tail::new(KEPT_LINES);
        Self {
            lines,
            consensus: None,
            references: Vec::new(),
            subject: None,
            section: None,
            after_blank: false,
            was_prose: false,
        }
    }

    /// Starts afresh, and keeps the room that the lines had.
    pub(super) fn clear(&mut self) {
        self.lines.clear();
        let old = std::mem::replace(self, Self::new());
        self.lines = old.lines;
    }

    pub(super) fn end_section(&mut self) {
        self.section = None;
    }

    /// Takes a line that is not code, and says what it is.
    pub(super) fn read(&mut self, line: &str, partners: &Partners) -> Mark {
        let bare = line.trim_start();
        let (indent, item) = (line.len() - bare.len(), list_item(bare));
        let text = item.unwrap_or(bare);
        let named = self.note_names(text, partners);
        let (text, later) = later_consensus(text).map_or((text, None), |(before, consensus)| (before, Some(consensus)));
        let mut mark = Mark::Text;
        self.was_prose = false;
        if let Some((found, value)) = heading(text) {
            mark = found;
            let stance = match found {
                Mark::Agreement => Stance::Agree,
                Mark::Dispute => Stance::Disagree,
                _ => Stance::Neutral,
            };
            self.section =
                (found != Mark::Consensus).then_some(Section { stance, has_points: false, item_indent: None });
            if found == Mark::Consensus {
                self.consensus = (!is_nothing(value)).then(|| value.to_owned());
            } else if !value.is_empty() {
                self.point(value, named, None);
            }
        } else if self.is_point(item.is_some(), indent, named) && !bare.is_empty() && !bare.starts_with('#') {
            self.point(text, named, item.map(|_| indent));
        } else if !bare.is_empty() {
            (self.section, self.subject, self.was_prose) = (None, named.or(self.subject), true);
        }
        if let Some(consensus) = later {
            (self.consensus, self.section) = ((!is_nothing(consensus)).then(|| consensus.to_owned()), None);
            mark = if mark == Mark::Text { Mark::Consensus } else { mark };
        }
        self.after_blank = bare.is_empty();
        self.lines.push_trimmed(line, mark);
        mark
    }

    /// Takes the part of a line that is too long to keep.
    pub(super) fn read_rest(&mut self, text: &str, partners: &Partners) {
        self.subject = self.note_names(text, partners).filter(|_| self.was_prose).or(self.subject);
    }

    /// Notes each partner that `text` names, and returns the last.
    fn note_names(&mut self, text: &str, partners: &Partners) -> Option<usize> {
        partners.named_in(text).fold(None, |_, partner| {
            if !self.references.iter().any(|(known, _)| *known == partner) {
                self.references.push((partner, Stance::Neutral));
            }
            Some(partner)
        })
    }

    /// Under a heading, a list item is a point. So is a plain line, until the text plainly moves on.
    fn is_point(&self, is_item: bool, indent: usize, named: Option<usize>) -> bool {
        let Some(section) = self.section else { return false };
        let turns_to_another = named.is_some() && self.subject.is_some() && named != self.subject;
        match section.item_indent {
            _ if is_item => true,
            Some(item_indent) => indent > item_indent,
            None => {
                !(turns_to_another
                    || (self.after_blank && (section.has_points || named.is_some() && self.subject.is_none())))
            }
        }
    }

    fn point(&mut self, text: &str, named: Option<usize>, item_indent: Option<usize>) {
        let Some(section) = self.section.as_mut().filter(|_| !is_nothing(text)) else {
            // After a plain `none` the heading is done with; after an item the list may go on.
            self.section =
                self.section.filter(|_| item_indent.is_some()).map(|section| Section { item_indent, ..section });
            return;
        };
        (section.has_points, section.item_indent) = (true, item_indent.or(section.item_indent));
        // With no prose above to name a partner, a point is about the one that it names itself.
        let about = self.subject.or(named);
        if let Some((_, stance)) = self.references.iter_mut().find(|(partner, _)| Some(*partner) == about) {
            *stance = stance.and(section.stance);
        }
    }
}
