//! Zellij and WezTerm by a pane's id, and the Mac's terminals by a terminal device.

use std::{path::Path, process::Command, time::Duration};

use mow_core::fleet::Pane;

use super::{arrival::Arrival, variables::variable};
use crate::program::{output, output_for, quoted};

/// The first time, macOS asks the person whether mow may control the terminal, and the script waits for the answer.
const TIME_TO_CONSENT: Duration = Duration::from_secs(60);

/// These actions came with Zellij 0.44.1.
fn zellij(pane: &Pane, action: &[&str]) -> Result<String, String> {
    let session = format!("--session={}", pane.server().unwrap_or_default());
    output(Command::new("zellij").args([&session, "action"]).args(action).arg(format!("terminal_{}", pane.id())))
}

pub(super) fn show_in_zellij(pane: &Pane) -> Result<Arrival, String> {
    match zellij(pane, &["focus-pane-id"]) {
        Err(cause) if !cause.contains("already focused") => Err(cause),
        _ if variable("ZELLIJ_SESSION_NAME").as_deref() == pane.server() => Ok(Arrival::There),
        _ => Ok(Arrival::ByHand(format!("zellij attach {}", quoted(pane.server().unwrap_or_default())))),
    }
}

pub(super) fn peek_in_zellij(pane: &Pane) -> Result<String, String> {
    zellij(pane, &["dump-screen", "--pane-id"])
}

pub(super) fn wezterm(pane: &Pane, action: &str) -> Result<String, String> {
    let mut command = Command::new("wezterm");
    command.envs(pane.server().map(|socket| ("WEZTERM_UNIX_SOCKET", socket)));
    output(command.args(["cli", "--no-auto-start", action, "--pane-id", pane.id()]))
}

/// Each script is fixed text, takes the device as its argument, and never starts its terminal.
const ITERM: &str = r#"on run argv
if application "iTerm2" is not running then return "missing"
tell application "iTerm2"
repeat with eachWindow in windows
repeat with eachTab in tabs of eachWindow
repeat with eachSession in sessions of eachTab
if tty of eachSession is item 1 of argv then
select eachWindow
select eachTab
select eachSession
activate
return "found"
end if
end repeat
end repeat
end repeat
end tell
error "no session has that terminal"
end run"#;

/// Asking for the tabs of a window that has none, such as the settings, is an error.
const TERMINAL: &str = r#"on run argv
if application "Terminal" is not running then return "missing"
tell application "Terminal"
repeat with eachWindow in windows
set itsTabs to {}
try
set itsTabs to tabs of eachWindow
end try
repeat with eachTab in itsTabs
if tty of eachTab is item 1 of argv then
set selected of eachTab to true
set index of eachWindow to 1
activate
return "found"
end if
end repeat
end repeat
end tell
error "no tab has that terminal"
end run"#;

/// Goes to the tab with this device in the terminal whose `TERM_PROGRAM` is `program`, and says whether it did.
pub(super) fn show_device(program: &str, device: &Path) -> bool {
    let script = match program {
        "iTerm.app" => ITERM,
        "Apple_Terminal" => TERMINAL,
        _ => return false,
    };
    output_for(Command::new("osascript").args(["-e", script]).arg(device), "", TIME_TO_CONSENT)
        .is_ok_and(|answer| answer.trim() != "missing")
}
