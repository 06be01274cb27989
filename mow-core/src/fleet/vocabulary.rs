//! The board's vocabulary: states, their reasons, and kinds of request.

crate::words::words! {
    /// Where an agent stands. The most urgent sorts first.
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
