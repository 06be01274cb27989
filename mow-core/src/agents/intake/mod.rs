//! What a writer decides about a report, and what a reader finds out about a session.

mod completion;
mod daemon;
mod details;
mod discovery;
mod endings;
mod keeping;
mod naming;
mod observed;
mod origin;
mod probing;
mod status_files;
mod store;
mod subjects;
mod transcript;
mod upkeep;
mod writer;

pub use details::{read_details, read_work};
pub use endings::{ended_agents, unreported_end};
pub use observed::{Checkout, Observed, Silence, Sleep, has_same_client};
pub use origin::pane_of_agent;
pub use status_files::{Ended, parse_status_file, settings_folder_of, status_folder_of};
pub use store::{SessionLock, Store};
pub use upkeep::{is_over, unreported_outcome};
pub use writer::Writer;

pub use crate::agents::hosts::described::DescribedHost;
pub use crate::agents::hosts::screen::Screen;
pub use crate::agents::{
    hosts::{StatusLine, adapter::StoredSessions},
    reports::StatusFile,
    rules::Probe,
};
pub use discovery::Client;
pub use subjects::{Reading, Subject};
