//! Sizes past which input is refused. A later release may raise them.

/// The most bytes in one message, event or chat line.
#[doc(hidden)]
pub const MESSAGE_BYTES: usize = 256 * 1024;

/// The deepest nesting of arrays and objects in JSON.
#[doc(hidden)]
pub const NESTING: usize = 64;

/// The most values in one JSON text.
#[doc(hidden)]
pub const JSON_VALUES: usize = 1_000_000;

/// The most characters of a phase's activity; the rest is cut.
pub(crate) const ACTIVITY_CHARS: usize = 40;

/// The most bytes in a phase id.
#[doc(hidden)]
pub const PHASE_ID_BYTES: usize = 256;

/// The most members in a team.
#[doc(hidden)]
pub const TEAM_MEMBERS: usize = 256;

/// The most bytes in one review record.
#[doc(hidden)]
pub const RECORD_BYTES: usize = 1024 * 1024;
