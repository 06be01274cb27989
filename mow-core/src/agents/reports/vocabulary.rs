//! The board's vocabulary: states, their reasons, and kinds of request.

use crate::words::parse_as_word;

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
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "AgentState"))]
pub enum State {
    /// It has an open request.
    Waiting,
    /// Its turn ended in an error, or its process died while it worked or waited.
    Failed,
    /// It is the person's turn.
    Idle,
    /// It should be at work, but is silent, suspended or in a loop.
    Stalled,
    /// It works.
    Working,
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
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = crate::schema::allow_later_words))]
pub enum Reason {
    /// It is idle, and its reply ends with a question.
    Question,
    /// It is stalled, because the same call has failed five times running.
    Looping,
    /// It is stalled, because its process is stopped, as by Ctrl-Z.
    Suspended,
    /// It works, but its host is trying a failed request to the API again.
    Retrying,
    /// It is stalled, because it has sent no news for too long.
    Silent,
    /// It has failed, because its process died.
    Died,
    /// It has failed, because a usage limit stopped it.
    Limit,
    /// It has failed, because its session was closed in the middle of a turn, as with its terminal.
    Closed,
    /// It is idle, but will go on by itself: a cron job, a wake-up or a monitor is pending.
    Scheduled,
    /// It is idle, but a command that its host moved to the background at a timeout still runs.
    Background,
    /// Only its process is known, so it is listed as idle whatever it does.
    Unknown,
}

/// What a request asks for.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = crate::schema::allow_later_words))]
pub enum RequestKind {
    /// Permission to use a tool.
    Permission,
    /// An answer.
    Question,
    /// Approval of a plan.
    Plan,
    /// Anything else, such as a form.
    Other,
}

parse_as_word!(State, "the state");
parse_as_word!(Reason, "the reason");
parse_as_word!(RequestKind, "the kind");

impl State {
    /// Every state, the most urgent first.
    pub const ALL: &[Self] = &[Self::Waiting, Self::Failed, Self::Idle, Self::Stalled, Self::Working];
}

impl RequestKind {
    /// Returns the `input_type` of the pin that stands for such a request.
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
