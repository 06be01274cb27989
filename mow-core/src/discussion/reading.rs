use std::borrow::Cow;

use super::{
    Mark, Member, Output, Stance, Stream,
    answer::Answer,
    grammar::{self, Field},
    talk::Talk,
};

/// What a member has said so far. A field keeps its value until a later round gives another.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Reading<'a> {
    pub(super) member: &'a Member,
    pub(super) answer: Cow<'a, Answer>,
    /// The discussion on show, when that is not the one that streams.
    pub(super) instead: Option<&'a Talk>,
    /// Whether `CITED` belongs with the discussion on show.
    pub(super) cites: bool,
    /// The unfinished lines of stdout and stderr.
    pub(super) unfinished: [Option<(String, Mark)>; 2],
}

impl<'a> Reading<'a> {
    pub(super) fn talk(&self) -> &Talk {
        self.instead.unwrap_or(&self.answer.talk)
    }

    /// Returns whose it is.
    pub fn member(&self) -> &'a Member {
        self.member
    }

    /// Returns whether the answer's output has had any label. One without is plain output.
    pub fn has_labels(&self) -> bool {
        self.answer.has_labels
    }

    /// `SUMMARY`, or the summary that it finished with, whichever came last.
    pub fn summary(&self) -> Option<&str> {
        self.answer.value(Field::Summary)
    }

    /// `CLAIM`.
    pub fn claim(&self) -> Option<&str> {
        self.answer.value(Field::Claim)
    }

    /// `EVIDENCE`.
    pub fn evidence(&self) -> Option<&str> {
        self.answer.value(Field::Evidence)
    }

    /// `COUNTER_EVIDENCE`, or else `COUNTEREXAMPLE`.
    pub fn counter_evidence(&self) -> Option<&str> {
        self.answer.value(Field::CounterEvidence).or_else(|| self.answer.value(Field::Counterexample))
    }

    /// `CONFIDENCE`, from 0 to 1, if it can be read.
    pub fn confidence(&self) -> Option<f64> {
        grammar::confidence(self.answer.value(Field::Confidence)?.lines().next()?)
    }

    /// Returns the last 100 lines of `RESULT`.
    pub(crate) fn result(&self) -> Option<&str> {
        self.answer.value(Field::Result)
    }

    /// `NEXT_STEP`.
    pub(crate) fn next_step(&self) -> Option<&str> {
        self.answer.value(Field::NextStep)
    }

    /// Returns the last 100 lines of `DISCUSSION`.
    pub fn discussion(&self) -> Option<&str> {
        self.talk().lines.text()
    }

    /// Those lines with their marks, the latest first.
    pub fn discussion_lines(&self) -> impl Iterator<Item = (&str, Mark)> {
        self.talk().lines.latest_first()
    }

    /// Returns the consensus that the answer states.
    pub fn consensus(&self) -> Option<&str> {
        self.talk().consensus.as_deref()
    }

    /// Returns the partners that the answer names, in order of first mention, each with its stance: by the discussion's marks,
    /// else by `STANCE` for those in `CITED`.
    pub fn references(&self) -> impl Iterator<Item = (&'a str, Stance)> {
        let (partners, mut references) = (&self.member.partners, self.talk().references.clone());
        let stated = self.answer.value(Field::Stance).map_or(Stance::Neutral, grammar::stance);
        for cited in partners.named_in(self.answer.value(Field::Cited).filter(|_| self.cites).unwrap_or_default()) {
            match references.iter_mut().find(|(partner, _)| *partner == cited) {
                Some((_, stance @ Stance::Neutral)) => *stance = stated,
                Some(_) => {}
                None => references.push((cited, stated)),
            }
        }
        references.into_iter().map(move |(partner, stance)| (partners.ids[partner].as_str(), stance))
    }

    /// Returns the answer's stances taken together; `None` until it names a partner.
    pub fn stance(&self) -> Option<Stance> {
        self.references().map(|(_, stance)| stance).reduce(Stance::and)
    }

    /// Returns the last 120 lines of a stream with their marks, the latest first.
    pub fn output_lines(&self, stream: Stream) -> impl Iterator<Item = (&str, Mark)> {
        let unfinished =
            self.unfinished[usize::from(stream == Stream::Stderr)].iter().map(|(text, mark)| (text.as_str(), *mark));
        unfinished.chain(self.member.output(stream).tail.latest_first()).take(Output::KEPT_LINES)
    }
}
