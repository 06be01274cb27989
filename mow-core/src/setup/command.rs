//! The commands that a host runs for mow.
//!
//! A host that was started from a desktop has a short `PATH`, so each command adds the folders that mow is usually in.
//! They are the same on every machine and for every release, so a shared settings file or an upgrade breaks nothing.

use crate::agents::{hosts::setup::Shell, reports::Host};

/// Where `mow setup` links a program that is in none of the usual folders, from the home folder.
pub const LINK_FOLDER: &str = ".local/state/mow/bin";

pub(super) const STATUS_LINE: &str = "mow statusline";
pub(super) const REVIEW_FLAG: &str = " --reviews";

/// Returns the folders that are searched after `PATH` on Unix, apart by colons.
pub fn unix_folders() -> String {
    format!("$HOME/{LINK_FOLDER}:$HOME/.cargo/bin:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin")
}

/// Returns the folders that are searched after `PATH` here. Windows gives every program the user's whole `PATH`.
pub fn usual_folders() -> String {
    if cfg!(windows) { String::new() } else { unix_folders() }
}

impl Shell {
    /// What stands before and after a hook so that it succeeds in silence, even where mow is missing.
    /// Claude Code refuses a prompt or a tool whose hook exits with 2, and shows the person any other failure.
    fn guard(self) -> (&'static str, &'static str) {
        match self {
            // `cat` takes the payload, since a host also complains of a hook that leaves it unread.
            Self::Posix => ("", " >/dev/null 2>&1 || cat >/dev/null"),
            Self::PowerShell => ("try { ", " 2>$null } catch {}; exit 0"),
            Self::BashOrPowerShell => ("", "; exit 0"),
            Self::CmdOrPowerShell => ("", ""),
        }
    }

    pub(super) fn guarded(self, command: &str) -> String {
        let (before, after) = self.guard();
        [before, command, after].concat()
    }
}

/// `command` without the guard that set-up has put around it, so that its failure shows.
pub(super) fn unguarded(command: &str) -> &str {
    let inside = |shell: Shell| {
        let (before, after) = shell.guard();
        command.strip_prefix(before)?.strip_suffix(after)
    };
    [Shell::Posix, Shell::PowerShell, Shell::BashOrPowerShell].into_iter().find_map(inside).unwrap_or(command)
}

/// `command` as set-up writes it.
pub(super) fn with_folders(command: &str) -> String {
    match usual_folders() {
        folders if folders.is_empty() => command.to_owned(),
        folders => format!("PATH=\"$PATH:{folders}\" {command}"),
    }
}

/// Returns the hook as a person would write it, and as earlier releases did.
pub(super) fn plain_hook(host: Host) -> String {
    if host == Host::DEFAULT { "mow hook".to_owned() } else { format!("mow hook --host {host}") }
}

/// The shell lines before a status line of the person's own. mow gets a copy of the input in the background,
/// so that nothing it does can change or delay what their command prints. The dot keeps the input's last newline.
fn wrapper_start() -> String {
    let copy = r#"printf %s "${mow_input%.}" |"#;
    format!("mow_input=$(cat; echo .); {{ {copy} {}; }} >/dev/null 2>&1 & {copy} (\n", with_folders(STATUS_LINE))
}

const WRAPPER_END: &str = "\n)";

pub(super) fn wrapped(own: &str) -> String {
    wrapper_start() + own + WRAPPER_END
}

/// Returns the person's own command inside `command`, if that is a wrapped one.
pub(super) fn unwrapped(command: &str) -> Option<&str> {
    command.strip_prefix(&wrapper_start())?.strip_suffix(WRAPPER_END)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shells_guard_comes_off_again() {
        for shell in [Shell::Posix, Shell::PowerShell, Shell::BashOrPowerShell, Shell::CmdOrPowerShell] {
            assert_eq!(unguarded(&shell.guarded("mow hook --reviews")), "mow hook --reviews");
        }
    }
}
