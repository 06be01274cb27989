//! How a notification gets from this terminal to the desktop.

use std::io;

use mow_core::{
    Config, DesktopNotification, Timestamp,
    alerts::{Alert, summary},
};
use mow_render::alert::Notifier;

use crate::context::env;

/// One way to the desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// The terminal's own escape sequence.
    Terminal(Notifier),
    /// The system's notifier.
    System,
}

/// The ways that are in use here.
#[derive(Clone, Debug)]
pub(crate) struct Ways {
    ways: Vec<Way>,
    is_over_ssh: bool,
}

impl Ways {
    /// `has_terminal` says whether what is printed reaches a terminal.
    pub(crate) fn new(config: &Config, has_terminal: bool) -> Self {
        let has_any = |names: &[&str]| names.iter().any(|name| env(name).is_some());
        let setting = config.desktop_notification();
        let terminal = Some(Notifier::new(setting, env)).filter(|terminal| has_terminal && terminal.has_sequence());
        let is_over_ssh = has_any(&["SSH_CONNECTION", "SSH_TTY"]);
        let has_desktop = cfg!(target_os = "macos") || has_any(&["DISPLAY", "WAYLAND_DISPLAY"]);
        let ways = match terminal.map(Way::Terminal) {
            _ if setting == DesktopNotification::Off => Vec::new(),
            None => vec![Way::System],
            Some(terminal) if is_over_ssh || !has_any(&["TMUX", "ZELLIJ"]) => vec![terminal],
            // A multiplexer drops the sequence, unless it is told otherwise.
            Some(_) if has_desktop => vec![Way::System],
            Some(terminal) => vec![Way::System, terminal],
        };
        Self { ways, is_over_ssh }
    }

    /// The ways in the order in which they are tried. The first that succeeds is enough.
    pub(crate) fn all(&self) -> &[Way] {
        &self.ways
    }

    /// The name of the record of what was sent. A terminal at the far end of SSH is on another desktop than this machine's.
    #[cfg_attr(not(feature = "screen"), allow(dead_code))]
    pub(crate) fn route_name(&self) -> &'static str {
        match self.ways[..] {
            [Way::Terminal(_)] if self.is_over_ssh => "desktop over ssh",
            _ => "desktop",
        }
    }

    /// Raises one notification for these alerts, and says by which way. `print` writes to the terminal.
    pub(crate) fn notify(&self, alerts: &[&Alert], mut print: impl FnMut(&str)) -> io::Result<Way> {
        let (headline, detail) = summary(alerts);
        let mut outcome = Err(io::Error::other("notifications are off"));
        for way in self.ways.iter().copied() {
            outcome = match way {
                Way::System => mow_store::notify(&headline, &detail).map(|()| way),
                Way::Terminal(terminal) => {
                    // kitty replaces a notification that has the id of an earlier one, from any run.
                    let id = Timestamp::now().as_microsecond().unsigned_abs();
                    print(&terminal.say(&headline, &detail, id));
                    Ok(way)
                }
            };
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }
}
