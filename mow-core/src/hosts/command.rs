//! The commands that a host runs for mow.
//!
//! A host that was started from a desktop has a short `PATH`, so each command adds the folders that mow is usually in.
//! They are the same on every machine and for every release, so a shared settings file or an upgrade breaks nothing.

use crate::fleet::Host;

/// Where `mow setup` links a program that is in none of the usual folders, from the home folder.
pub const LINK_FOLDER: &str = ".local/state/mow/bin";

pub(super) const STATUS_LINE: &str = "mow statusline";
pub(super) const REVIEW_FLAG: &str = " --reviews";

/// The folders that are searched after `PATH`, apart by colons. Windows gives every program the user's whole `PATH`.
pub fn usual_folders() -> String {
    if cfg!(windows) {
        return String::new();
    }
    format!("$HOME/{LINK_FOLDER}:$HOME/.cargo/bin:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin")
}

/// `command` as set-up writes it.
pub(super) fn with_folders(command: &str) -> String {
    match usual_folders() {
        folders if folders.is_empty() => command.to_owned(),
        folders => format!("PATH=\"$PATH:{folders}\" {command}"),
    }
}

/// The hook as a person would write it, and as earlier releases did.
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

/// The person's own command inside `command`, if that is a wrapped one.
pub(super) fn unwrapped(command: &str) -> Option<&str> {
    command.strip_prefix(&wrapper_start())?.strip_suffix(WRAPPER_END)
}
