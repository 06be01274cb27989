//! The board's vocabulary: states, their reasons, and kinds of request.

crate::words::words! {
    /// Where an agent stands. The most urgent sorts first.
    ///
    /// ```
    /// use mow_core::fleet::State;
    ///
    /// // The states sort by urgency, as the board does.
    /// let mut states = [State::Working, State::Idle, "waiting".parse()?];
    /// states.sort();
    /// assert_eq!(states.map(State::name), ["waiting", "idle", "working"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    State("the state") {
        /// It has an open request.
        Waiting = "waiting",
        /// Its turn ended in an error, or its process died while it worked or waited.
        Failed = "failed",
        /// It is the person's turn.
        Idle = "idle",
        /// It should be at work, but is silent, suspended or in a loop.
        Stalled = "stalled",
        /// It works.
        Working = "working",
    }

    /// Why an agent is in its state, where the state alone does not say.
    ///
    /// ```
    /// use mow_core::{Fleet, Timestamp, fleet::{OwnAgent, Reason, State}};
    ///
    /// let (report, now) = (OwnAgent::new("my-tool", "job-1")?.finished("It builds. Shall I push?"), Timestamp::UNIX_EPOCH);
    /// let agent = Fleet::from_reports([(&report, now)], now).into_agents().remove(0);
    /// assert_eq!((agent.state(), agent.reason(), agent.detail()), (State::Idle, Some(Reason::Question), "Shall I push?"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Hash, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    Reason("the reason") {
        /// It is idle, and its reply ends with a question.
        Question = "question",
        /// It is stalled, because the same call has failed five times running.
        Looping = "looping",
        /// It is stalled, because its process is stopped, as by Ctrl-Z.
        Suspended = "suspended",
        /// It works, but its host is trying a failed request to the API again.
        Retrying = "retrying",
        /// It is stalled, because it has sent no news for too long.
        Silent = "silent",
        /// It has failed, because its process died.
        Died = "died",
        /// It has failed, because a usage limit stopped it.
        Limit = "limit",
        /// It has failed, because its session was closed in the middle of a turn, as with its terminal.
        Closed = "closed",
        /// It is idle, but will go on by itself: a cron job, a wake-up or a monitor is pending.
        Scheduled = "scheduled",
    }

    /// What a request asks for.
    #[derive(Hash, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    RequestKind("the kind") {
        /// Permission to use a tool.
        Permission = "permission",
        /// An answer.
        Question = "question",
        /// Approval of a plan.
        Plan = "plan",
        /// Anything else, such as a form.
        Other = "other",
    }
}

impl State {
    /// Every state, the most urgent first.
    pub const ALL: &[Self] = &[Self::Waiting, Self::Failed, Self::Idle, Self::Stalled, Self::Working];
}

impl RequestKind {
    /// The `input_type` of the pin that stands for such a request.
    pub(crate) fn input_type(self) -> &'static str {
        match self {
            Self::Permission => "permission_prompt",
            Self::Plan => "planning_approval",
            Self::Question | Self::Other => "discussion_prompt",
        }
    }
}

/// How a request ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The person said yes, or answered the question.
    Approved,
    /// The person said no.
    Refused,
    /// It was dismissed, the agent ended, or the host does not tell.
    Unknown,
}
