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
mod claude;
mod codex;
mod gemini;
mod opencode;
mod payload;
mod pi;
mod settings;

use std::path::{Path, PathBuf};

use adapter::Adapter;
pub use claude::{StatusFile, StatusLine};
pub use settings::Hooks;

use crate::{
    Problem,
    fleet::{Host, Report, Status},
    json,
};

impl Host {
    /// The hosts that mow can hook.
    pub const HOOKABLE: &[Self] = &[Self::Claude, Self::Codex, Self::Gemini, Self::OpenCode, Self::Pi];

    pub(crate) fn adapter(self) -> Option<&'static Adapter> {
        match self {
            Self::Claude => Some(&claude::ADAPTER),
            Self::Codex => Some(&codex::ADAPTER),
            Self::Gemini => Some(&gemini::ADAPTER),
            Self::OpenCode => Some(&opencode::ADAPTER),
            Self::Pi => Some(&pi::ADAPTER),
            Self::Custom => None,
        }
    }

    /// Reads one payload of its hooks. `None` for an event that says nothing about who works or waits.
    ///
    /// # Errors
    ///
    /// When the text is not a JSON object that names an event, or the host is `Custom`.
    pub fn report(self, payload: &str) -> Result<Option<Report>, Problem> {
        let adapter =
            self.adapter().ok_or_else(|| Problem::new("a custom agent has no hooks; use `mow agents report`"))?;
        let mut report = (adapter.report)(&json::excerpt(payload)?)?;
        report.iter_mut().filter(|_| adapter.transcript.is_none()).for_each(|report| report.transcript = None);
        Ok(report)
    }

    /// What the end of a session's [transcript](crate::fleet::Session::transcript) tells that its hooks do not.
    pub fn witness(self, tail: &str) -> Option<Status> {
        self.adapter()?.transcript?(tail)
    }

    /// Its name for a person: `Claude Code`.
    pub fn title(self) -> &'static str {
        self.adapter().map_or("Custom", |adapter| adapter.title)
    }

    /// The folder of the user's own settings for it.
    pub fn settings_folder(self, home: &Path, env: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
        let folder = &self.adapter()?.folder;
        let moved = env(folder.variable).map(|path| path.iter().chain(Path::new(folder.in_variable)).collect());
        Some(moved.unwrap_or_else(|| home.join(folder.in_home)))
    }
}
