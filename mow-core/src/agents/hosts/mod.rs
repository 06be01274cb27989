//! The programs that run agents. Each has an adapter, which turns its payloads into reports.

pub(crate) mod adapter;
mod children;
pub(crate) mod described;
pub(crate) mod files;
#[cfg(feature = "setup")]
pub(crate) mod obstacles;
mod payload;
mod process;
mod registry;
pub(crate) mod screen;
#[cfg(feature = "setup")]
pub(crate) mod setup;
mod tool_use;
pub(crate) mod viewers;

use std::path::{Path, PathBuf};

use payload::Payload;

use crate::{
    Problem,
    agents::reports::{Host, Report, Status},
};

pub(crate) use adapter::{Adapter, Outside};
pub(crate) use process::{ProcessLookup, Processes, is_launcher_of, may_run_a_host, read_launch};
pub use registry::claude::StatusLine;

impl Host {
    /// Returns the arguments after the program's name, if this command line runs the host.
    pub(crate) fn arguments_of(self, command_line: &[String]) -> Option<&[String]> {
        process::arguments_of(self.name(), command_line)
    }

    /// Returns whether a process that is called so runs the host.
    pub(crate) fn is_called(self, name: &str) -> bool {
        process::is_program(self.name(), name)
    }

    /// Reads one payload of its hooks. It gives `None` for an event that says nothing about who works or waits, for a payload
    /// that names no session, and for one that another program has sent through this host's hooks.
    ///
    /// ```
    /// use mow_core::fleet::Host;
    ///
    /// let own = r#"{"hook_event_name": "Stop", "session_id": "s1"}"#;
    /// assert_eq!(Host::Claude.report(own)?.unwrap().id(), "claude:s1");
    ///
    /// let from_grok = r#"{"hook_event_name": "Stop", "hookEventName": "stop", "session_id": "s1"}"#;
    /// assert_eq!(Host::Claude.report(from_grok)?, None);
    /// # Ok::<(), mow_core::Problem>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When the text is not a JSON object that names an event, or the host is `Custom`.
    pub fn report(self, payload: &str) -> Result<Option<Report>, Problem> {
        let adapter =
            self.adapter().ok_or_else(|| Problem::new("a custom agent has no hooks; use `mow agents report`"))?;
        let report = adapter.report(&Payload::parse(payload)?)?;
        let Some(mut report) = report.filter(|report| !report.host_id().is_empty()) else {
            log::debug!(
                "A payload for {self} is ignored: its event tells nothing, it names no session, or another program sent it."
            );
            return Ok(None);
        };
        if adapter.transcript().is_none() && adapter.name_file().is_none() {
            report.hook.transcript = None;
        }
        Ok(Some(report))
    }

    /// Returns what the end of a session's transcript shows that its hooks do not.
    #[doc(hidden)]
    pub fn read_status(self, tail: &str) -> Option<Status> {
        (self.adapter()?.transcript()?.read_status)(tail)
    }

    /// Returns the host's name for a person: `Claude Code`.
    pub fn title(self) -> &'static str {
        self.adapter().map_or("Custom", |adapter| adapter.title())
    }

    /// Returns the folder of the user's own settings for it.
    #[doc(hidden)]
    pub fn settings_folder(self, home: &Path, env: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
        let folder = self.adapter()?.folder();
        let moved = env(folder.variable).map(|path| path.iter().chain(Path::new(folder.in_variable)).collect());
        Some(moved.unwrap_or_else(|| home.join(folder.in_home)))
    }

    /// Returns the variable that moves the settings of the host.
    #[doc(hidden)]
    pub fn folder_variable(self) -> Option<&'static str> {
        self.adapter().map(|adapter| adapter.folder().variable)
    }

    /// Returns how the host is made to report. A custom host has no set-up.
    #[cfg(feature = "setup")]
    #[doc(hidden)]
    pub fn setup(self) -> Option<&'static setup::Setup> {
        self.adapter().map(|adapter| adapter.setup())
    }

    /// Returns whether input in the host's terminal may be that terminal's answer to the host, and not the person's key.
    #[doc(hidden)]
    pub fn polls_its_terminal(self) -> bool {
        self.adapter().is_some_and(|adapter| adapter.polls_its_terminal())
    }
}
