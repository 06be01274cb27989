//! What mow must know of a host. A new host is one such table, in a file of its own.

use crate::{
    Problem,
    fleet::{Report, Status},
    json::Json,
};

pub(crate) struct Adapter {
    pub(super) title: &'static str,
    pub(super) folder: Folder,
    /// The file there that makes it report.
    pub(super) file: &'static str,
    pub(super) hookup: Hookup,
    pub(super) next_step: &'static str,
    pub(super) report: fn(&Json) -> Result<Option<Report>, Problem>,
    /// Reads the end of its transcript for what its hooks leave out.
    pub(super) transcript: Option<fn(&str) -> Option<Status>>,
    /// The setting that allows a tool, or a shell command that starts with these words.
    pub(crate) allow_rule: fn(&str, Option<&str>) -> Option<String>,
}

/// Where a host's settings are: below the home folder, unless a variable names another.
pub(super) struct Folder {
    pub(super) in_home: &'static str,
    pub(super) variable: &'static str,
    pub(super) in_variable: &'static str,
}

pub(super) enum Hookup {
    /// Commands under `hooks` in a JSON file. The timeout is in the host's own unit.
    Hooks { events: &'static [&'static str], timeout: u32, has_comments: bool },
    /// A script that the host loads.
    Script(&'static str),
}
