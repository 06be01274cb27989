//! What a team of coding agents says and where it stands, as plain values.
//!
//! This crate reads no file, clock or environment: text and times come in as arguments.
//! `mow-store` has the files, and `mow-render` the terminal views.
//!
//! ```
//! use mow_core::{Board, Message, PhaseId, Timestamp};
//!
//! let now: Timestamp = "2026-02-20T10:05:00Z".parse()?;
//! let phase: PhaseId = "07".parse()?;
//!
//! // A worker sends this text...
//! let sent = Message::input_needed(now, &phase, "permission_prompt", "Bash: npm test").to_string();
//!
//! // ...and the orchestrator's board pins it until the worker moves on.
//! let mut board = Board::new();
//! board.apply(&Message::parse(&sent)?.to_event(now));
//! assert_eq!(board.pins()[0].detail(), "Bash: npm test");
//!
//! board.apply(&Message::commit_made(now, &phase, "07-03", "a1b2c3d").to_event(now));
//! assert!(board.pins().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

pub mod agents;
pub mod alerts;
pub mod board;
pub mod dashboard;
pub mod discussion;
pub mod fleet;
pub mod hosts;
pub mod json;
pub mod limits;
pub mod log;
pub mod message;
pub mod planning;
pub mod reviews;
pub mod text;
pub mod time;
pub mod waits;

mod config;
mod percent;
mod phase;
mod problem;
mod words;

pub use board::{Board, Event, Pin, PinKind};
pub use config::{Config, DesktopNotification};
pub use dashboard::Dashboard;
pub use fleet::Fleet;
pub use jiff::{Timestamp, tz::TimeZone};
pub use message::{Message, MessageType};
pub use percent::Percent;
pub use phase::{PhaseColor, PhaseId, PhaseIdError};
pub use problem::Problem;
