//! The system's own desktop notifications. An agent's text is only ever an argument.

use std::process::Command;

use mow_render::alert::notification;

/// The program, where the system has one that mow knows.
pub(crate) const PROGRAM: Option<&str> = if cfg!(target_os = "macos") {
    Some("osascript")
} else if cfg!(unix) {
    Some("notify-send")
} else {
    None
};

/// The command that raises a notification.
pub(crate) fn command(headline: &str, detail: &str) -> Option<Command> {
    let (title, body) = notification(headline, detail);
    let mut command = Command::new(PROGRAM?);
    if cfg!(target_os = "macos") {
        // The title comes first, since it cannot start with a hyphen and so ends the options.
        let script = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
        command.args(script.iter().flat_map(|line| ["-e", line])).args([title, body]);
    } else {
        // notify-send reads backslashes in the body, and the daemon reads markup there.
        let body = body.replace('\\', r"\\").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        command.args(["--app-name=mow", "--"]).args([title, body]);
    }
    Some(command)
}
