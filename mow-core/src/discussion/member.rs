//! One member of a team.

use std::{
    borrow::Cow,
    collections::{HashSet, VecDeque},
    time::Duration,
};

use jiff::Timestamp;

use super::{
    Cleaner, Mark, MemberPhase, MemberSpec, MemberStatus, Output, Reading, Stream,
    answer::Answer,
    grammar::Field,
    partners::{Partners, member_part},
    split::{LINE_BYTES, Piece},
    talk::Talk,
};
use crate::time;

const EVENTS: usize = 100;

/// One member: where it stands, and what it has written.
#[derive(Clone, Debug)]
pub struct Member {
    pub(super) spec: MemberSpec,
    pub(super) partners: Partners,
    clean: Cleaner,
    status: MemberStatus,
    phase: MemberPhase,
    round: Option<u32>,
    started: Option<Timestamp>,
    finished: Option<Timestamp>,
    error: Option<String>,
    events: VecDeque<(Timestamp, String)>,
    stdout: Output,
    stderr: Output,
    answer: Answer,
    /// This round's discussion as the controller repeated it.
    told: Talk,
    /// The last round's, on show until this one has text.
    previous: Talk,
}

impl Member {
    pub(super) fn new(spec: MemberSpec, partners: Partners, clean: Cleaner) -> Self {
        Self {
            spec,
            partners,
            clean,
            status: MemberStatus::Pending,
            phase: MemberPhase::Queued,
            round: None,
            started: None,
            finished: None,
            error: None,
            events: VecDeque::new(),
            stdout: Output::new(clean),
            stderr: Output::new(clean),
            answer: Answer::new(),
            told: Talk::new(),
            previous: Talk::new(),
        }
    }

    /// Returns the member's key, usually `team/member`.
    pub(crate) fn key(&self) -> &str {
        &self.spec.key
    }

    /// Returns the part of its key by which its partners name it.
    #[doc(hidden)]
    pub fn id(&self) -> &str {
        member_part(self.key())
    }

    /// Returns the member's label, which is its id unless one was given.
    pub fn label(&self) -> &str {
        self.spec.label.as_deref().unwrap_or(self.id())
    }

    /// Returns the member's partners' ids.
    #[doc(hidden)]
    pub fn partners(&self) -> &[String] {
        &self.partners.ids
    }

    /// Returns the member's status.
    pub fn status(&self) -> MemberStatus {
        self.status
    }

    /// Returns the member's phase.
    #[doc(hidden)]
    pub fn phase(&self) -> MemberPhase {
        self.phase
    }

    /// Returns the last round that the member entered.
    #[doc(hidden)]
    pub fn round(&self) -> Option<u32> {
        self.round
    }

    /// Returns the time from its first start to its finish, or to `now`.
    #[doc(hidden)]
    pub fn elapsed(&self, now: Timestamp) -> Option<Duration> {
        Some(time::since(self.started?, self.finished.unwrap_or(now)))
    }

    /// Returns why the member failed.
    #[doc(hidden)]
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Returns the member's last 100 events, oldest first.
    #[doc(hidden)]
    pub fn events(&self) -> impl DoubleEndedIterator<Item = (Timestamp, &str)> {
        self.events.iter().map(|(time, text)| (*time, text.as_str()))
    }

    /// One of its streams.
    #[doc(hidden)]
    pub fn output(&self, stream: Stream) -> &Output {
        if stream == Stream::Stdout { &self.stdout } else { &self.stderr }
    }

    /// Returns what the member has said so far, its unfinished line included.
    #[doc(hidden)]
    pub fn reading(&self) -> Reading<'_> {
        let mut answer = Cow::Borrowed(&self.answer);
        let mut unfinished = [None, None];
        let kept = |piece: Piece<'_>, mark| piece.starts_line.then(|| (piece.text.to_owned(), mark));
        self.stdout.splitter.peek(|piece| {
            let mark = answer.to_mut().read(&piece, &self.partners);
            unfinished[0] = kept(piece, mark);
        });
        self.stderr.splitter.peek(|piece| unfinished[1] = kept(piece, Mark::Outside));
        let streamed = answer.talk.lines.text();
        let told_is_more =
            self.told.lines.text().is_some_and(|told| !streamed.is_some_and(|streamed| streamed.contains(told)));
        let instead = if told_is_more { Some(&self.told) } else { streamed.is_none().then_some(&self.previous) };
        let has_new_talk = told_is_more || streamed.is_some();
        let cites = !(answer.cited_earlier && has_new_talk);
        Reading { member: self, answer, instead, cites, unfinished }
    }

    pub(super) fn chunk(&mut self, stream: Stream, chunk: Option<&[u8]>) {
        match stream {
            Stream::Stdout => self.stdout.take(chunk, |piece| self.answer.read(piece, &self.partners)),
            Stream::Stderr => self.stderr.take(chunk, |_| Mark::Outside),
        }
    }

    pub(super) fn event(&mut self, text: &str, now: Timestamp) {
        self.events.drain(..(self.events.len() + 1).saturating_sub(EVENTS));
        self.events.push_back((now, self.tidy(text)));
    }

    /// Takes the discussion as the controller repeats it, without doubling what has streamed or been told.
    pub(super) fn discussion(&mut self, text: &str) {
        let read = |start: Talk, text: &str| {
            let (mut answer, mut output) = (Answer::continuing(start), Output::new(self.clean));
            [Some(text.as_bytes()), None]
                .into_iter()
                .for_each(|chunk| output.take(chunk, |piece| answer.read(piece, &self.partners)));
            answer.talk
        };
        let told = read(Talk::new(), text);
        let Some(new) = told.lines.text() else { return };
        let reading = self.reading();
        let known = Some(reading.talk()).filter(|talk| !std::ptr::eq(*talk, &self.previous));
        self.told = match known.and_then(|talk| Some((talk, talk.lines.text()?))) {
            Some((_, old)) if old.contains(new) => return,
            // A text that repeats no line of the old one is a further part of the discussion.
            Some((known, old)) if !new.contains(old) && !repeats_a_line(text, known) => read(known.clone(), text),
            _ => told,
        };
    }

    pub(super) fn start(&mut self, now: Timestamp) {
        if self.finished.take().is_some() {
            self.begin_round();
        }
        if matches!(self.phase, MemberPhase::Queued | MemberPhase::Finished) {
            self.phase = if self.round.is_some() { MemberPhase::Communication } else { MemberPhase::Initial };
        }
        (self.status, self.error, self.started) = (MemberStatus::Running, None, self.started.or(Some(now)));
    }

    pub(super) fn enter(&mut self, phase: MemberPhase, round: Option<u32>, now: Timestamp) {
        if phase == MemberPhase::Communication {
            let next = self.round.unwrap_or(0).saturating_add(u32::from(self.phase != phase));
            let round = Some(round.unwrap_or(next));
            if std::mem::replace(&mut self.round, round) != round {
                self.begin_round();
            }
            self.start(now);
        }
        match (phase, self.status) {
            (MemberPhase::Queued, _) => self.status = MemberStatus::Pending,
            // It had started, and its turn in the queue has come.
            (MemberPhase::Initial | MemberPhase::Judge, MemberStatus::Pending) if self.started.is_some() => {
                self.start(now)
            }
            _ => {}
        }
        self.phase = phase;
    }

    pub(super) fn finish(&mut self, status: MemberStatus, summary: &str, error: Option<&str>, now: Timestamp) {
        self.end_output();
        if !summary.trim().is_empty() {
            self.answer.set_summary(&self.tidy(summary));
        }
        self.error = error.map(|error| self.tidy(error)).filter(|error| !error.is_empty());
        (self.status, self.phase, self.finished) = (status, MemberPhase::Finished, Some(now));
    }

    fn end_output(&mut self) {
        self.chunk(Stream::Stdout, None);
        self.chunk(Stream::Stderr, None);
        self.answer.end();
    }

    fn begin_round(&mut self) {
        self.end_output();
        self.previous = self.reading().talk().clone();
        (self.answer.talk, self.told) = (Talk::new(), Talk::new());
        self.answer.cited_earlier = self.answer.value(Field::Cited).is_some();
    }

    fn tidy(&self, text: &str) -> String {
        let text = text.trim();
        let kept = &text[..text.floor_char_boundary(LINE_BYTES)];
        kept.lines().map(self.clean).collect::<Vec<_>>().join("\n") + if kept.len() < text.len() { "…" } else { "" }
    }
}

/// Headings and blank lines come again in any discussion, so they do not count.
fn repeats_a_line(text: &str, talk: &Talk) -> bool {
    let said: HashSet<_> =
        talk.lines.latest_first().filter(|(_, mark)| *mark == Mark::Text).map(|(line, _)| line.trim()).collect();
    text.lines().map(str::trim).any(|line| !line.is_empty() && said.contains(line))
}
