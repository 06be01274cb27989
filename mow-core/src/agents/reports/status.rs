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

/// What the title of a pane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TitleSign {
    Asks,
    Works,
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
///
/// ```
/// use mow_core::{Timestamp, fleet::{Host, Probe, Session, State}};
///
/// // Gemini CLI sends no hook for a failure of the API. Only its transcript tells.
/// let prompted = Host::Gemini.report(r#"{"hook_event_name": "BeforeAgent", "session_id": "s1"}"#)?.unwrap();
/// let mut session = Session::new(&prompted, Timestamp::UNIX_EPOCH);
/// session.apply(&prompted, Timestamp::UNIX_EPOCH);
///
/// let status = Host::Gemini.read_status(r#"{"type": "error", "content": "[API Error: 500]", "timestamp": "1970-01-01T00:00:05Z"}"#).unwrap();
/// let agent = session.resolve(&Probe::new().with_status(Some(status.clone())), None, status.at()).unwrap();
/// assert_eq!(agent.state(), State::Failed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub(crate) seen: ShownState,
    pub(crate) at: Timestamp,
    pub(crate) source: Source,
    /// When the person last sent a prompt, where the file tells.
    pub(crate) prompted: Option<Timestamp>,
}

impl Status {
    pub(crate) fn of_file(seen: ShownState, at: Timestamp) -> Self {
        Self { seen, at, source: Source::StatusFile, prompted: None }
    }

    pub(crate) fn of_transcript(seen: ShownState, at: Timestamp) -> Self {
        Self { seen, at, source: Source::Transcript, prompted: None }
    }

    /// Since when it says so.
    pub fn at(&self) -> Timestamp {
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
