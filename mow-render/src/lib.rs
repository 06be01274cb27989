#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
// The shared modules hold helpers that only some features use. The build with all of them finds dead code.
#![cfg_attr(
    not(all(feature = "dashboard", feature = "discussion", feature = "reviews")),
    allow(dead_code, unused_imports)
)]

#[cfg(feature = "agents")]
mod agents;
mod banner;
mod board;
mod cells;
mod clean;
#[cfg(feature = "dashboard")]
mod dashboard;
#[cfg(feature = "discussion")]
mod discussion;
mod key;
mod line;
mod pane;
#[cfg(feature = "reviews")]
mod reviews;
mod style;

#[cfg(feature = "agents")]
pub use agents::{
    FleetAction, FleetView, WordedRow, agent_line, alert, alert_line, details, ended, fleet, fleet_counts,
    fleet_status_line, health_lines, health_mark, health_rows, log, machines, state_mark, waits,
};
pub use banner::{ProgressBar, banner, banner_line, caution_banner, caution_line, colorize};
pub use board::{Waiting, event_line, pin_line, prompt_line};
pub use clean::clean;
#[cfg(feature = "dashboard")]
pub use dashboard::{SummaryRow, WatchAction, WatchView, dashboard, dashboard_title, status_line};
#[cfg(feature = "discussion")]
pub use discussion::{TeamView, clean_output, discussion};
pub use key::Key;
pub use line::{Line, Span};
pub use pane::duration;
#[cfg(feature = "reviews")]
pub use reviews::{drift, review_table};
pub use style::{ColorLevel, Style};

/// The widest view, in cells. A greater width is treated as this one.
#[doc(hidden)]
pub const MAX_WIDTH: usize = 10_000;
