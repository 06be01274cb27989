//! The one table of message types. Validation, constructors, bodies, help text and the JSON Schema come from it.

use std::{fmt, str::FromStr};

use jiff::Timestamp;

use super::{
    Message, MessageError,
    field::{self, FieldType},
};
use crate::{PhaseId, json};

/// The type in which a constructor takes a field, a body gives it, or a check knows it.
macro_rules! field_type {
    (given phase) => {
        &PhaseId
    };
    (given text) => {
        &str
    };
    (read phase) => {
        PhaseId
    };
    (read text) => {
        String
    };
    (checked phase) => {
        FieldType::Phase
    };
    (checked text) => {
        FieldType::Text
    };
    (checked count) => {
        FieldType::Count
    };
    ($either:ident count) => {
        u32
    };
}

macro_rules! message_types {
    ($($(#[$doc:meta])* $variant:ident = $name:ident($($field:ident: $type:ident),*);)*) => {
        /// What a message reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum MessageType {
            $($(#[$doc])* $variant,)*
        }

        impl MessageType {
            /// Every type.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Returns the value of the `type` field.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($name),)*
                }
            }

            /// Returns the fields that a message of this type must have.
            pub fn required_fields(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$(stringify!($field)),*],)*
                }
            }

            /// Returns each required field with its type.
            pub(super) fn field_types(self) -> &'static [(&'static str, FieldType)] {
                match self {
                    $(Self::$variant => &[$((stringify!($field), field_type!(checked $type))),*],)*
                }
            }

            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        /// A message's required fields, typed. See [`Message::body`]. It serializes as an object with a `type`.
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[non_exhaustive]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "MessageBody"))]
        pub enum Body {$(
            $(#[$doc])*
            #[non_exhaustive]
            $variant {$(
                #[doc = concat!("The message's `", stringify!($field), "`.")]
                $field: field_type!(read $type),
            )*},
        )*}

        impl Message {
            /// Returns the required fields, typed. A count may be a string, as `mow message format` writes it.
            ///
            /// ```
            /// use mow_core::{Message, message::Body};
            ///
            /// let text = r#"{"type":"plan_complete","phase":7,"plan":"07-03","commit":"a1b2c3d","duration_min":"5"}"#;
            /// assert!(matches!(text.parse::<Message>()?.body()?, Body::PlanComplete { duration_min: 5, .. }));
            /// # Ok::<(), mow_core::message::MessageError>(())
            /// ```
            ///
            /// # Errors
            ///
            /// When a field is missing, or is not of its type. The error names it.
            pub fn body(&self) -> Result<Body, MessageError> {
                Ok(match self.kind() {$(
                    MessageType::$variant => Body::$variant {$($field: field::$type(self, stringify!($field))?,)*},
                )*})
            }
        }

        /// One constructor a type, whose arguments are its required fields.
        impl Message {$(
            $(#[$doc])*
            pub fn $name(now: Timestamp, $($field: field_type!(given $type)),*) -> Self {
                Self::envelope(MessageType::$variant, now)$(.with(stringify!($field), $field))*
            }
        )*}
    };
}

message_types! {
    /// A worker began to execute a plan.
    PlanStarted = plan_started(phase: phase, plan: text);
    /// A worker wrote a plan.
    PlanCreated = plan_created(phase: phase, plan: text);
    /// A worker finished a plan.
    PlanComplete = plan_complete(phase: phase, plan: text, commit: text, duration_min: count);
    /// A worker finished its phase.
    PhaseComplete = phase_complete(phase: phase, plans_completed: count, total_duration_min: count);
    /// A worker took a task.
    TaskClaimed = task_claimed(phase: phase, plan: text, task: text);
    /// A worker finished a task.
    TaskComplete = task_complete(phase: phase, plan: text, task: text);
    /// A worker made a commit.
    CommitMade = commit_made(phase: phase, plan: text, commit_hash: text);
    /// A phase moved to another stage, such as from planning to executing.
    StageTransition = stage_transition(phase: phase, from_stage: text, to_stage: text);
    /// A plan changed its state.
    StateChange = state_change(phase: phase, plan: text, from_state: text, to_state: text);
    /// A worker waits for a person. See [`INPUT_TYPES`].
    InputNeeded = input_needed(phase: phase, input_type: text, detail: text);
    /// Something failed.
    Error = error(phase: phase, plan: text, error: text);
    /// Something stands in a worker's way, and `action` is what it does about that.
    Blocker = blocker(phase: phase, plan: text, blocker: text, action: text);
    /// The orchestrator received a message.
    Ack = ack(ref_type: text, ref_plan: text);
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

impl serde::Serialize for MessageType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for MessageType {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::checked(deserializer, |name| name.to_text().parse())
    }
}
