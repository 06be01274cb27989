//! The one table of message types. Validation, constructors, help text and the JSON Schema come from it.

use std::{fmt, str::FromStr};

use jiff::Timestamp;

use super::{Message, MessageError};
use crate::PhaseId;

macro_rules! message_types {
    ($($(#[$doc:meta])* $variant:ident = $name:ident($($field:ident: $type:ty),*);)*) => {
        /// What a message reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum MessageType {
            $($(#[$doc])* $variant,)*
        }

        impl MessageType {
            /// Every type.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The value of the `type` field.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($name),)*
                }
            }

            /// The fields that a message of this type must have.
            pub fn required_fields(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$(stringify!($field)),*],)*
                }
            }

            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        /// One constructor a type, whose arguments are its required fields.
        impl Message {$(
            $(#[$doc])*
            pub fn $name(now: Timestamp, $($field: $type),*) -> Self {
                Self::envelope(MessageType::$variant, now)$(.with(stringify!($field), $field))*
            }
        )*}
    };
}

message_types! {
    /// A worker began to execute a plan.
    PlanStarted = plan_started(phase: &PhaseId, plan: &str);
    /// A worker wrote a plan.
    PlanCreated = plan_created(phase: &PhaseId, plan: &str);
    /// A worker finished a plan.
    PlanComplete = plan_complete(phase: &PhaseId, plan: &str, commit: &str, duration_min: u32);
    /// A worker finished its phase.
    PhaseComplete = phase_complete(phase: &PhaseId, plans_completed: u32, total_duration_min: u32);
    /// A worker took a task.
    TaskClaimed = task_claimed(phase: &PhaseId, plan: &str, task: &str);
    /// A worker finished a task.
    TaskComplete = task_complete(phase: &PhaseId, plan: &str, task: &str);
    /// A worker made a commit.
    CommitMade = commit_made(phase: &PhaseId, plan: &str, commit_hash: &str);
    /// A phase moved to another stage, such as from planning to executing.
    StageTransition = stage_transition(phase: &PhaseId, from_stage: &str, to_stage: &str);
    /// A plan changed its state.
    StateChange = state_change(phase: &PhaseId, plan: &str, from_state: &str, to_state: &str);
    /// A worker waits for a person. See [`INPUT_TYPES`].
    InputNeeded = input_needed(phase: &PhaseId, input_type: &str, detail: &str);
    /// Something failed.
    Error = error(phase: &PhaseId, plan: &str, error: &str);
    /// Something stands in a worker's way, and `action` is what it does about that.
    Blocker = blocker(phase: &PhaseId, plan: &str, blocker: &str, action: &str);
    /// The orchestrator received a message.
    Ack = ack(ref_type: &str, ref_plan: &str);
}

/// The known values of `input_type`. Another draws a warning.
pub const INPUT_TYPES: &[&str] = &[
    "discussion_prompt",
    "permission_prompt",
    "error_resolution",
    "worker_failed",
    "verification_question",
    "planning_approval",
    "stage_gate",
];

impl FromStr for MessageType {
    type Err = MessageError;

    fn from_str(name: &str) -> Result<Self, MessageError> {
        Self::named(name).ok_or_else(|| MessageError::UnknownType(name.to_owned()))
    }
}

impl fmt::Display for MessageType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
