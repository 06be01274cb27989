//! The programs that run agents: their payloads in, [`Report`]s out, and the settings that make them send those.
//!
//! ```
//! use mow_core::{fleet::Host, hosts::Hooks};
//!
//! let report = Host::Gemini.report(r#"{"hook_event_name": "BeforeAgent", "session_id": "s1"}"#)?;
//! assert_eq!(report.unwrap().id(), "gemini:s1");
//!
//! let own = "{\n  // mine\n  \"theme\": \"dark\"\n}\n";
//! let hooked = Hooks::new(Host::Gemini).add_to(own)?;
//! assert_eq!(Hooks::new(Host::Gemini).remove_from(&hooked)?, own);
//! # Ok::<(), mow_core::Problem>(())
//! ```

mod adapter;
mod command;
mod document;
pub(crate) mod list;
mod obstacles;
mod payload;
mod script;
mod settings;

use std::path::{Path, PathBuf};

pub use list::claude::StatusLine;
use payload::Payload;
pub use settings::Hooks;

pub use crate::fleet::internal::StatusFile;
use crate::{
    Problem,
    fleet::{Host, Report, Status},
};

/// What mow's other crates need to know of a host. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::adapter::{
        Adapter, Approver, Finding, Folder, HookMark, Launch, Processes, ReplyReader, Setup, StatusFiles, Witnesses,
    };
    pub use super::{
        command::{LINK_FOLDER, usual_folders},
        obstacles::{Obstacle, Settings},
        script::ScriptAge,
    };
}

impl Host {
    /// The host that a command means when it names none. It is the first in the list.
    #[doc(hidden)]
    pub const DEFAULT: Self = Self::HOOKABLE[0];

    /// The arguments after the program's name, if this command line runs the host.
    #[doc(hidden)]
    pub fn arguments_of(self, command_line: &[String]) -> Option<&[String]> {
        adapter::arguments_of(self.name(), command_line)
    }

    /// Reads one payload of its hooks. `None` for an event that says nothing about who works or waits.
    ///
    /// # Errors
    ///
    /// When the text is not a JSON object that names an event, or the host is `Custom`.
    pub fn report(self, payload: &str) -> Result<Option<Report>, Problem> {
        let adapter =
            self.adapter().ok_or_else(|| Problem::new("a custom agent has no hooks; use `mow agents report`"))?;
        let mut report = (adapter.report)(&Payload::parse(payload)?)?;
        if let (Some(report), None) = (&mut report, adapter.witnesses.transcript) {
            report.transcript = None;
        }
        Ok(report)
    }

    /// What the end of a session's [transcript](crate::fleet::Session::transcript) tells that its hooks do not.
    pub fn witness(self, tail: &str) -> Option<Status> {
        self.adapter()?.witnesses.transcript?(tail)
    }

    /// Its name for a person: `Claude Code`.
    pub fn title(self) -> &'static str {
        self.adapter().map_or("Custom", |adapter| adapter.title)
    }

    /// The folder of the user's own settings for it.
    pub fn settings_folder(self, home: &Path, env: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
        let folder = &self.adapter()?.setup.folder;
        let moved = env(folder.variable).map(|path| path.iter().chain(Path::new(folder.in_variable)).collect());
        Some(moved.unwrap_or_else(|| home.join(folder.in_home)))
    }
}
