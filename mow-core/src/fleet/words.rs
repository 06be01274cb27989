//! The board's vocabulary: hosts, states and kinds of request.

crate::words::words! {
    /// The program that runs an agent.
    #[derive(PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    Host("the host") {
        /// Claude Code.
        Claude = "claude",
        /// Codex.
        Codex = "codex",
        /// Gemini CLI.
        Gemini = "gemini",
        /// OpenCode.
        OpenCode = "opencode",
        /// pi.
        Pi = "pi",
        /// Any other program, which [states](super::Report::custom) where it stands.
        Custom = "custom",
    }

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
        /// It works, but has sent no news for too long.
        Stalled = "stalled",
        /// It works.
        Working = "working",
    }

    /// What a request asks for.
    #[derive(Hash, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    RequestKind("the kind") {
        /// Leave to use a tool.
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
