//! The system's own desktop notifications. An agent's text is only ever an argument.

use std::{io, process::Command};

use mow_render::alert::notification;

use crate::program;

/// Returns the program, where the system has one that mow knows.
pub(crate) fn program() -> Option<&'static str> {
    ["notify-send", OSASCRIPT].into_iter().find(|program| program::on_path(program).is_some())
}

/// A Mac's own way, which succeeds even where it shows nothing.
pub const OSASCRIPT: &str = "osascript";

/// The failure on a machine with no desktop at all, such as a server.
pub const NO_DESKTOP: &str = "there is no desktop to notify here";

/// Returns the address of the session bus that these variables lead to, unless it is known to be gone, as after a logout.
/// Only a plain path can be tried, and any other address is taken to work.
pub(crate) fn live_bus(variable: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let usual = || Some(format!("unix:path={}/bus", variable("XDG_RUNTIME_DIR")?));
    let address = variable("DBUS_SESSION_BUS_ADDRESS").or_else(usual)?;
    let Some(rest) = address.strip_prefix("unix:path=").filter(|rest| !rest.contains([';', '%'])) else {
        return Some(address);
    };
    let path = rest.split(',').next()?;
    accepts_calls(path).then(|| format!("unix:path={path}"))
}

#[cfg(unix)]
fn accepts_calls(socket: &str) -> bool {
    std::os::unix::net::UnixStream::connect(socket).is_ok()
}

#[cfg(not(unix))]
fn accepts_calls(_: &str) -> bool {
    false
}

/// Returns whether `program` may have a desktop to reach. Every user can read its arguments, so with none it is never run.
///
/// `notify-send` uses the session bus that a variable names, else the usual one, and else starts one for the display.
pub(crate) fn has_desktop(program: &str) -> bool {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let has_display = variable("DISPLAY").or_else(|| variable("WAYLAND_DISPLAY")).is_some();
    let can_start_a_bus = has_display && variable("DBUS_SESSION_BUS_ADDRESS").is_none();
    program == OSASCRIPT || can_start_a_bus || live_bus(&variable).is_some()
}

/// Raises a desktop notification, through `notify-send`, or `osascript` on macOS. It waits until that has taken it.
///
/// ```no_run
/// mow_store::notify("deploy needs input", "Promote to production?")?;
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// When there is no desktop or no such program, or it fails or does not answer within three seconds.
pub fn notify(headline: &str, detail: &str) -> io::Result<()> {
    program::output(&mut command(headline, detail)?).map(drop).map_err(io::Error::other)
}

pub(crate) fn command(headline: &str, detail: &str) -> io::Result<Command> {
    let program = program().filter(|program| has_desktop(program)).ok_or_else(|| io::Error::other(NO_DESKTOP))?;
    let (title, body) = notification(headline, detail);
    let mut command = Command::new(program);
    if program == OSASCRIPT {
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
