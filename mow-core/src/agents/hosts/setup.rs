//! The table in which each host says how it is made to report.

use super::obstacles::{Obstacle, Settings};

/// How a host is made to report.
#[derive(Debug)]
pub struct Setup {
    /// The file there that makes it report.
    pub(crate) file: &'static str,
    pub(crate) integration: Integration,
    /// The further files that the host needs, each with what goes into it.
    pub(crate) further_files: &'static [(&'static str, Integration)],
    /// The host shows a hook's whole command while it runs, unless the hook has a name.
    pub(crate) names_hooks: bool,
    /// The latest major version that has been tried, if that is not the oldest's.
    pub(crate) newest_major: Option<u64>,
    /// The first version that gets the part of its script which is only for later versions.
    pub(crate) whole_script_from: Option<&'static str>,
    /// The shell that runs its hooks on Windows.
    pub(crate) windows_shell: Shell,
    /// The file in a project's checkout that can hook that project alone.
    pub project_file: Option<&'static str>,
    /// It runs a command for its status line, and gives that its context use and cost.
    pub has_status_line: bool,
    /// Its hooks carry a subagent's last words, which may hold a review's verdict.
    pub tells_reviews: bool,
    /// It shows the person whatever a hook writes to either stream.
    pub shows_hook_output: bool,
    /// The oldest version that sends what mow needs.
    pub oldest_version: &'static str,
    /// An event that its version lacks turns off every hook, so set-up must be sure of that version.
    pub refuses_unknown_events: bool,
    /// What to try if the hooks are set up and stay silent, for a cause that no settings file need show.
    pub cure_for_silence: Option<&'static str>,
    /// Finds what in its settings keeps the hooks from running.
    pub obstacles: fn(&Settings) -> Vec<Obstacle>,
}

impl Setup {
    pub(crate) const fn new(file: &'static str, integration: Integration, oldest_version: &'static str) -> Self {
        Self {
            file,
            integration,
            further_files: &[],
            names_hooks: false,
            newest_major: None,
            whole_script_from: None,
            windows_shell: Shell::CmdOrPowerShell,
            project_file: None,
            has_status_line: false,
            tells_reviews: false,
            shows_hook_output: false,
            oldest_version,
            refuses_unknown_events: false,
            cure_for_silence: None,
            obstacles: |_| Vec::new(),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Integration {
    /// Commands under `hooks` in a JSON file. The timeout is in the host's own unit.
    Hooks { events: &'static [&'static str], timeout: u32, has_comments: bool },
    /// `[[hooks]]` tables in a TOML file. The timeout is in seconds.
    Tables { events: &'static [&'static str], timeout: u32 },
    /// A script that the host loads.
    Script(&'static str),
    /// A shell script of mow's own that runs the hook, for a host that runs a file for each event.
    ShellScript,
    /// A JSON file that is all mow's own, made from the hook's commands for bash and for PowerShell.
    File(fn(&str, &str) -> serde_json::Value),
}

/// The shell in which a host runs a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "PowerShell is a name")]
pub(crate) enum Shell {
    Posix,
    PowerShell,
    /// Git Bash or PowerShell, whichever the Windows machine has.
    BashOrPowerShell,
    /// `cmd` or PowerShell, which share no way to ignore a failure.
    CmdOrPowerShell,
}
