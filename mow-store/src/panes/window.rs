//! Raises the window or the application that a process runs in.

use std::process::Command;

use mow_core::system::System;

use super::{variables::variable, wayland};
use crate::program::{on_path, output};

/// Returns whether this process is on a desktop, where a terminal's window may be behind another.
pub(super) fn is_on_a_desktop() -> bool {
    cfg!(target_os = "macos") || variable("DISPLAY").is_some() || variable("WAYLAND_DISPLAY").is_some()
}

/// Raises the terminal that the process `pid` runs in, and says whether it did.
pub(super) fn raise(system: &'static dyn System, pid: u32) -> bool {
    // macOS names the application in the variables of all that it starts.
    if let Some(application) = system.variable(pid, "__CFBundleIdentifier") {
        return output(Command::new("open").args(["-b", &application])).is_ok();
    }
    if wayland::raise(system, pid) {
        return true;
    }
    if variable("DISPLAY").is_none() || on_path("xdotool").is_none() {
        return false;
    }
    let xdotool = |arguments: &[&str]| output(Command::new("xdotool").args(arguments));
    let windows_of = |owner: u32| xdotool(&["search", "--onlyvisible", "--pid", &owner.to_string()]).ok();
    let listed = system.ancestors(pid).filter(|above| above.pid > 1).find_map(|above| windows_of(above.pid));
    let listed = listed.unwrap_or_default();
    // A terminal with several windows may name the right one. A wrong window is worse than none.
    let named = system.variable(pid, "WINDOWID");
    let window = match listed.split_whitespace().collect::<Vec<_>>()[..] {
        [only] => Some(only),
        ref several => several.iter().copied().find(|window| Some(*window) == named.as_deref()),
    };
    // Only a window manager can activate a window, and without one it is enough to give it the focus.
    window.is_some_and(|window| {
        xdotool(&["windowactivate", window])
            .or_else(|_| xdotool(&["windowraise", window, "windowfocus", window]))
            .is_ok()
    })
}
