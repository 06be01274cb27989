//! The agents board of one user: `front` has [`Machine`], and each other file owns one kind of file under the state folder.

mod ended;
mod failures;
mod front;
mod health;
mod last_good;
mod log;
mod lookout;
mod mutes;
mod names;
mod pause;
mod peer;
pub(crate) mod process_file;
mod projects;
mod records;
mod remote;
mod renames;
mod resumable;
mod route;
pub(crate) mod routes_file;
mod sent;
mod sessions;
mod settings;
mod state;
mod status_files;
mod survey;
mod texts;
mod waits;
mod watch;

pub(crate) use failures::{Failure, Failures, problem_id};
pub use front::Machine;
pub(crate) use projects::Projects;
pub(crate) use records::{LOCK_TIMEOUT, OpenFile, Record, private};
pub use remote::Connection;
pub use route::Route;
pub(crate) use settings::UserSettings;
pub use watch::{Stopper, Update, WatchOptions, Watcher};
