//! What a host's own files say of a session.

use jiff::Timestamp;

use super::{limit::Limit, vocabulary::RequestKind};
use crate::Percent;

/// An agent is in a loop once the same call has failed this many times running.
pub(crate) const LOOP_FAILURES: usize = 5;

/// What a host's own file shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ShownState {
    Busy,
    /// The agent waits, for this in the host's words.
    Waiting(RequestKind, String),
    Idle,
    /// The agent is idle, while shells run in the background.
    Shells,
    /// The person is at it, in a dialog of their own.
    InOwnDialog,
    /// Each permission of the turn has been decided.
    Answered,
    /// The turn has ended with this reply, and no hook will tell.
    Finished(String),
    Failed(String),
    /// A usage limit stopped the turn, with this message.
    Limited(String),
    /// The host tries a request to the API again, after this cause.
    Retrying(String),
    /// This call has failed again and again.
    Looping(String),
}

/// Which of a host's files was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// It speaks for the whole client, subagents included.
    StatusFile,
    /// It speaks for the session's own agent alone.
    Transcript,
}

/// What a host's own file, such as its status file or its transcript, says of a session.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Status {
    pub(crate) seen: ShownState,
    pub(crate) at: Timestamp,
    pub(crate) source: Source,
    /// When the person last sent a prompt, where the file tells.
    pub(crate) prompted: Option<Timestamp>,
    /// A hash of the host's id for the turn, where the file tells.
    pub(crate) turn_id: Option<u64>,
}

impl Status {
    pub(crate) fn of_file(seen: ShownState, at: Timestamp) -> Self {
        Self { seen, at, source: Source::StatusFile, prompted: None, turn_id: None }
    }

    pub(crate) fn of_transcript(seen: ShownState, at: Timestamp) -> Self {
        Self { seen, at, source: Source::Transcript, prompted: None, turn_id: None }
    }

    /// Returns the time from which the host's file shows this status.
    pub(crate) fn at(&self) -> Timestamp {
        self.at
    }
}

/// What a transcript says of a session beside its state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    pub(crate) context: Option<Percent>,
    pub(crate) limits: Vec<Limit>,
    /// What the session works towards by itself, turn after turn.
    pub(crate) goal: Option<String>,
}
