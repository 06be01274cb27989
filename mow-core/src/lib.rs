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
