#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
// The shared modules hold helpers that only some features use. The build with all of them finds dead code.
#![cfg_attr(
    not(all(feature = "dashboard", feature = "discussion", feature = "reviews", feature = "setup")),
    allow(dead_code, unused_imports)
)]

pub mod board;
#[cfg(feature = "dashboard")]
pub mod dashboard;
#[cfg(feature = "discussion")]
pub mod discussion;
pub mod json;
pub mod limits;
pub mod message;
#[cfg(feature = "reviews")]
pub mod reviews;
#[cfg(feature = "setup")]
pub mod setup;
pub mod text;
pub mod time;

#[cfg(feature = "agents")]
mod agents;
mod config;
mod fence;
mod marks;
mod mask;
mod percent;
mod phase;
mod problem;
#[cfg(feature = "schema")]
mod schema;
#[cfg(any(feature = "agents", feature = "discussion"))]
mod words;

#[cfg(feature = "agents")]
pub use agents::{alerts, fleet, fleet::Fleet, log, waits};
// `mow-store` connects these stages to a real machine. They may change in any release.
#[cfg(feature = "agents")]
#[doc(hidden)]
pub use agents::{intake, machines, sessions, system};
pub use board::{Board, Event, Pin, PinKind};
pub use config::{Config, DesktopNotification};
#[cfg(feature = "dashboard")]
pub use dashboard::{Dashboard, planning};
pub use jiff::{Timestamp, tz::TimeZone};
pub use message::{Message, MessageType};
pub use percent::Percent;
pub use phase::{PhaseColor, PhaseId, PhaseIdError};
pub use problem::Problem;
