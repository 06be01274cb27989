//! The system's own desktop notifications. An agent's text is only ever an argument.

use std::{io, process::Command};

use mow_render::alert::notification;

use crate::program;

/// The program, where the system has one that mow knows.
pub(crate) const PROGRAM: Option<&str> = if cfg!(target_os = "macos") {
    Some("osascript")
} else if cfg!(unix) {
    Some("notify-send")
} else {
    None
};

/// Raises a desktop notification, through `notify-send`, or `osascript` on macOS. It waits until that has taken it.
///
/// ```no_run
/// mow_store::notify("deploy needs input", "Promote to production?")?;
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// When the system has no such program, or it fails or does not answer within three seconds.
pub fn notify(headline: &str, detail: &str) -> io::Result<()> {
    program::output(&mut command(headline, detail)?).map(drop).map_err(io::Error::other)
}

pub(crate) fn command(headline: &str, detail: &str) -> io::Result<Command> {
    let (title, body) = notification(headline, detail);
    let mut command =
        Command::new(PROGRAM.ok_or_else(|| io::Error::other("this system has no notifier that mow knows"))?);
    if cfg!(target_os = "macos") {
        // The title comes first, since it cannot start with a hyphen and so ends the options.
        let script = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
        command.args(script.iter().flat_map(|line| ["-e", line])).args([title, body]);
    } else {
        // notify-send reads backslashes in the body, and the daemon reads markup there.
        let body = without_markup(&body.replace('\\', r"\\"));
        command.args(["--app-name=mow", "--"]).args([title, body]);
    }
    Ok(command)
}

/// `text` for a notification service that reads markup.
pub(crate) fn without_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
