//! What a rule may look at, and what it decides.

use std::time::Duration;

use jiff::Timestamp;

use super::probe::Probe;
use crate::agents::{
    reports::{Reason, State},
    sessions::Session,
};

/// All that a rule may look at.
pub(crate) struct Evidence<'a> {
    pub(crate) session: &'a Session,
    pub(crate) probe: &'a Probe,
    pub(crate) stall_after: Option<Duration>,
    /// When there was last any news of the session.
    pub(crate) heard: Timestamp,
    pub(crate) now: Timestamp,
}

/// What a state rests on, where that matters to an alert or to the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    /// The state is the ordinary kind, which the hooks or the host's files have told.
    #[default]
    Hooks,
    /// The agent's turn is over but for a hook of the person's own, which may still send it back to work.
    OwnHookRuns,
    /// Only the transcript shows that the turn has finished, so no hook has put it into the log.
    TranscriptOnly,
}

/// What the rules decide.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Decision {
    pub(crate) state: State,
    pub(crate) reason: Option<Reason>,
    pub(crate) since: Timestamp,
    pub(crate) detail: String,
    /// From when on the state is worth an alert. It never is if the person brought it about.
    pub(crate) alert_from: Option<Timestamp>,
    /// It is a finished turn, which is unread until the person has seen it, even if it raises no alert.
    pub(crate) is_a_result: bool,
    /// When the usage limit that stopped the agent resets.
    pub(crate) resumes_at: Option<Timestamp>,
    pub(crate) basis: Basis,
    /// The name of the rule that decided it.
    pub(crate) rule: &'static str,
}

impl Decision {
    pub(crate) fn new(state: State, since: Timestamp, detail: &str) -> Self {
        Self {
            state,
            reason: None,
            since,
            detail: detail.to_owned(),
            alert_from: Some(since),
            is_a_result: false,
            resumes_at: None,
            basis: Basis::Hooks,
            rule: "",
        }
    }

    /// It is the person's turn, and they know.
    pub(crate) fn resting(since: Timestamp) -> Self {
        Self { alert_from: None, ..Self::new(State::Idle, since, "") }
    }

    pub(super) fn by_rule(self, rule: &'static str) -> Self {
        Self { rule, ..self }
    }

    pub(crate) fn because(self, reason: Reason) -> Self {
        Self { reason: Some(reason), ..self }
    }
}
