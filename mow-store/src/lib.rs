//! The agents board of a real machine: list it, follow it, jump to an agent, and tell the person.
//!
//! ```
//! use mow_core::fleet::{Report, State};
//! use mow_store::Machine;
//!
//! let machine = Machine::from_env();
//! # let home = tempfile::tempdir()?;
//! # let machine = Machine::in_home(home.path());
//! for update in machine.watch()? {
//!     println!("{} waiting", update.fleet().count(State::Waiting));
//!     for alert in update.alerts() {
//!         println!("{}: {}", alert.headline(), alert.detail());
//!     }
//! #   if !update.alerts().is_empty() { break }
//! #   machine.report(Report::custom("deploy", State::Waiting))?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Start with [`Machine`]. A [`Dispatcher`] delivers each alert once, to the [`Desktop`] or by a route of your own.
//! A [`Project`] has the files of the phase dashboard.
//!
//! Any number of processes may write at once, and any may be killed. What a call has acknowledged
//! stays. Readers never wait, and what they cannot read becomes a [`Warning`].
//!
//! ```
//! use mow_core::{Event, Timestamp};
//! use mow_store::Project;
//!
//! # let folder = tempfile::tempdir()?;
//! # std::fs::create_dir(folder.path().join(".planning"))?;
//! let project = Project::find(folder.path());
//! # let project = project.with_machine(mow_store::Machine::in_home(folder.path()));
//! let mut warnings = Vec::new();
//! project.add_event(|now| Event::new("error", now).with_phase(Some(8.into())).with_detail("Build failed"), &mut warnings)?;
//!
//! let dashboard = project.dashboard(Timestamp::now(), &mut warnings);
//! assert_eq!(dashboard.alerts()[0].detail(), "Build failed");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

// The commands use these modules. They may change in any release.
#[doc(hidden)]
pub mod background;
#[doc(hidden)]
pub mod changes;
#[doc(hidden)]
pub mod file;
#[doc(hidden)]
pub mod panes;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod replace;
#[doc(hidden)]
pub mod routes;

mod delivery;
mod error;
mod git;
mod growing;
mod line_counts;
mod local;
mod machine;
mod marks;
mod notifier;
mod project;
mod reviews;
mod wait;
mod zone;

pub use delivery::{Deliver, Delivery, Dispatcher, Notice, RouteOptions, RouteStatus, Standing};
pub use error::{Error, Warning};
pub use growing::{GrowingFile, Growth};
pub use machine::{Connection, Machine, Route, Stopper, Update, WatchOptions, Watcher};
#[doc(hidden)]
pub use marks::WindowMarks;
pub use notifier::notify;
pub use panes::{Arrival, Focus, PaneError, current_pane};
pub use project::{Appended, ChatLog, Cleared, EventFollower, Project, ProjectFiles, Pruned};
pub use reviews::{Reviews, agents_folder, append_last_words, append_review, claude_folder, read_drift, repository_of};
pub use routes::Desktop;
pub use wait::{WaitOptions, Waited};
pub use zone::system_zone;
