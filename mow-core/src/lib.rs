//! Which of my coding agents needs me now? The agents board, and every rule behind it, as plain values.
//!
//! ```
//! use std::time::Duration;
//! use mow_core::{Fleet, Timestamp, alerts::Alerts, fleet::Host};
//!
//! let (now, mut alerts) = (Timestamp::UNIX_EPOCH, Alerts::new());
//! alerts.of_fleet(&Fleet::new([], now));
//!
//! // What a host gives its hook becomes a report, and reports add up to the fleet.
//! let payload = r#"{"hook_event_name": "PermissionRequest", "session_id": "s1",
//!                   "tool_name": "Bash", "tool_input": {"command": "npm test"}}"#;
//! let report = Host::Claude.report(payload)?.unwrap().with_name("fix-login");
//! let fleet = Fleet::from_reports([(&report, now)], now + Duration::from_secs(1));
//!
//! let alert = alerts.of_fleet(&fleet).remove(0);
//! assert_eq!((alert.headline(), alert.detail()), ("fix-login needs input", "Bash: npm test"));
//! # Ok::<(), mow_core::Problem>(())
//! ```
//!
//! Start with [`Fleet`], [`alerts::Alerts`] and, for a host of your own, [`fleet::OwnAgent`].
//! This crate reads no file, clock or environment: text and times come in as arguments.
//! `mow-store` follows a real machine, and `mow-render` has the terminal views.
//!
//! It also has what a team of agents says to its orchestrator:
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

pub mod alerts;
pub mod board;
pub mod dashboard;
pub mod discussion;
pub mod fleet;
pub mod hosts;
#[doc(hidden)]
pub mod internal;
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
mod intake;
mod list;
mod machines;
mod marks;
mod mask;
mod percent;
mod phase;
mod problem;
mod reports;
mod rules;
mod sessions;
mod system;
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
