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

/// The failure on a machine with no desktop at all, such as a server.
pub const NO_DESKTOP: &str = "there is no desktop to notify here";

/// Returns whether the notifier may have a desktop to reach. Every user can read its arguments, so with none it is never run.
///
/// `notify-send` uses the session bus that a variable names, else the usual one, and else starts one for the display.
#[cfg(all(unix, not(target_os = "macos")))]
pub(crate) fn has_desktop() -> bool {
    use std::{env, os::unix::net::UnixStream, path::Path};

    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    if let Some(address) = variable("DBUS_SESSION_BUS_ADDRESS") {
        // The variable outlives a login. Only a plain path can be tried, and any other address is taken to work.
        let path = address.strip_prefix("unix:path=").filter(|rest| !rest.contains([';', '%']));
        return path.and_then(|rest| rest.split(',').next()).is_none_or(|path| UnixStream::connect(path).is_ok());
    }
    let has_usual_bus =
        variable("XDG_RUNTIME_DIR").is_some_and(|it| UnixStream::connect(Path::new(&it).join("bus")).is_ok());
    has_usual_bus || variable("DISPLAY").is_some() || variable("WAYLAND_DISPLAY").is_some()
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(crate) fn has_desktop() -> bool {
    true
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
    if !has_desktop() {
        return Err(io::Error::other(NO_DESKTOP));
    }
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
