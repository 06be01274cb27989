//! Terminal views for a team of coding agents: values and a width in, styled lines out.
//!
//! Width means terminal cells. No view is wider than asked, and no control character, escape sequence
//! or bidi override in a value reaches the terminal. This crate reads no file, clock or environment.
//!
//! ```
//! use mow_core::Percent;
//! use mow_render::{ColorLevel, SummaryRow, banner};
//!
//! assert_eq!(banner("状態の一貫性", 33, 231, 10, ColorLevel::None), " 状態の一…");
//!
//! let phase = 7.into();
//! let row = SummaryRow::new(&phase).percent(Percent::of(4, 5)).activity("Executing \x1b[2J07-03");
//! assert_eq!(row.line(40).paint(ColorLevel::None), "Phase 7: 80% Executing 07-03");
//! ```
#![forbid(unsafe_code)]

pub mod alert;

mod banner;
mod board;
mod cells;
mod clean;
mod drift;
mod ended;
mod fleet;
mod key;
mod line;
mod log;
mod pane;
mod reviews;
mod style;
mod team;
mod waits;

pub use banner::{ProgressBar, banner, caution_banner, colorize};
pub use board::{
    SummaryRow, Waiting, WatchAction, WatchView, alert_line, dashboard, event_line, pin_line, prompt_line, status_line,
};
pub use clean::clean;
pub use drift::drift;
pub use ended::ended;
pub use fleet::{FleetAction, FleetView, agent_line, details, fleet, fleet_counts, fleet_status_line, machines};
pub use key::Key;
pub use line::{Line, Span};
pub use log::log;
pub use pane::duration;
pub use reviews::review_table;
pub use style::{ColorLevel, Style};
pub use team::{TeamView, clean_output, discussion};
pub use waits::waits;

/// The widest view, in cells. A greater width is treated as this one.
pub const MAX_WIDTH: usize = 10_000;
