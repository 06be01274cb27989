//! What a team's controller can say.

use crate::words::parse_as_word;
use std::time::Duration;

/// Whether a member runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum MemberStatus {
    /// It has not started.
    Pending,
    /// It is at work.
    Running,
    /// Its last round ended well.
    Completed,
    /// Its last round failed.
    Failed,
}

/// What a member is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[doc(hidden)]
pub enum MemberPhase {
    /// It waits for its turn.
    Queued,
    /// It answers alone.
    Initial,
    /// It replies to its partners, in a round.
    Communication,
    /// The judge rules.
    Judge,
    /// It is done, unless another round comes.
    Finished,
}

/// One of a member's two outputs. Only standard output is read for labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[doc(hidden)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

parse_as_word!(MemberStatus, "status");
parse_as_word!(MemberPhase, "phase");
parse_as_word!(Stream, "stream");

/// One piece of news for [`Team::apply`](super::Team::apply). The first field is the member's key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Update<'a> {
    /// The member starts, or starts again.
    Started(&'a str),
    /// It enters a phase, with the round's number if that is `Communication`.
    Phase(&'a str, MemberPhase, Option<u32>),
    /// Something happened to it.
    Event(&'a str, &'a str),
    /// Something happened to every member.
    Broadcast(&'a str),
    /// More of its output, cut anywhere.
    Chunk(&'a str, Stream, &'a [u8]),
    /// Its discussion, which may repeat what has streamed.
    Discussion(&'a str, &'a str),
    /// It ends a round with this status, summary and error.
    Finished(&'a str, MemberStatus, &'a str, Option<&'a str>),
    /// The judge's verdict, confidence and reason.
    Ruling(&'a str, Option<f64>, &'a str),
    /// Nothing more will count.
    Close,
    /// The team waits for room to run; with `None`, no longer.
    Queue(Option<Queue>),
}

/// How a team waits for room to run. Whatever is not given is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Queue {
    waited: Option<Duration>,
    position: Option<u32>,
    ahead: Option<u32>,
}

impl Queue {
    /// Returns a wait of this length, at this position in the queue, behind so many others.
    pub(crate) fn new(waited: Option<Duration>, position: Option<u32>, ahead: Option<u32>) -> Self {
        Self { waited, position, ahead }
    }

    /// Returns how long it has waited.
    pub fn waited(self) -> Option<Duration> {
        self.waited
    }

    /// Its position in the queue.
    pub fn position(self) -> Option<u32> {
        self.position
    }

    /// Returns how many are ahead of it.
    pub fn ahead(self) -> Option<u32> {
        self.ahead
    }
}

/// A member to be added to a team.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct MemberSpec {
    pub(super) key: String,
    pub(super) label: Option<String>,
    pub(super) partners: Option<Vec<String>>,
}

impl MemberSpec {
    /// Returns a member whose partners are all the others.
    pub fn new(key: &str) -> Self {
        Self { key: key.to_owned(), label: None, partners: None }
    }

    /// Sets the name that views show.
    #[must_use]
    pub fn with_label(self, label: &str) -> Self {
        Self { label: (!label.is_empty()).then(|| label.to_owned()), ..self }
    }

    /// Names its partners, by their keys or the member parts of those.
    #[must_use]
    pub fn with_partners(self, partners: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { partners: Some(partners.into_iter().map(Into::into).collect()), ..self }
    }
}
