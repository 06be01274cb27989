//! How a notification gets from this terminal to the desktop.

use mow_core::{Config, DesktopNotification, Timestamp};
use mow_render::alert::Notifier;
use mow_store::{Deliver, Delivery, Desktop, Notice, routes::notifier_name};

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
        let notifier = notifier_name();
        let has_desktop = cfg!(target_os = "macos") || has_any(&["DISPLAY", "WAYLAND_DISPLAY"]);
        // A click on a notification of `osascript` opens Script Editor, and one on the terminal's own opens the terminal.
        let prefers_system = setting == DesktopNotification::Auto && notifier.is_some_and(|name| name != "osascript");
        let is_multiplexed = has_any(&["TMUX", "ZELLIJ"]);
        let mut ways = match terminal.map(Way::Terminal) {
            _ if setting == DesktopNotification::Off => Vec::new(),
            None => vec![Way::System],
            Some(terminal) if is_over_ssh || !(is_multiplexed || prefers_system) => vec![terminal],
            // A multiplexer drops the sequence, unless it is told otherwise.
            Some(_) if is_multiplexed && has_desktop && notifier.is_some() => vec![Way::System],
            Some(terminal) => vec![Way::System, terminal],
        };
        ways.retain(|way| notifier.is_some() || *way != Way::System);
        Self { ways, is_over_ssh }
    }

    /// The ways in the order in which they are tried. The first that succeeds is enough.
    pub(crate) fn all(&self) -> &[Way] {
        &self.ways
    }

    /// The name of the record of what was sent. A terminal at the far end of SSH is on another desktop than this machine's.
    #[cfg_attr(not(feature = "screen"), allow(dead_code))]
    pub(crate) fn record_name(&self) -> &'static str {
        match self.ways[..] {
            [Way::Terminal(_)] if self.is_over_ssh => "desktop over ssh",
            _ => "desktop",
        }
    }

    /// Raises one notification, and says by which way. `print` writes to the terminal.
    pub(crate) fn notify(
        &self,
        desktop: &Desktop,
        notice: &Notice,
        mut print: impl FnMut(String),
    ) -> Result<(Way, Delivery), String> {
        let mut failure = "there is no way to the desktop from here".to_owned();
        for way in self.ways.iter().copied() {
            match way {
                Way::System => match desktop.deliver(notice) {
                    Delivery::Retry(cause) => failure = cause,
                    delivery => return Ok((way, delivery)),
                },
                Way::Terminal(terminal) => {
                    // kitty replaces a notification that has the id of an earlier one, from any run.
                    let id = Timestamp::now().as_microsecond().unsigned_abs();
                    print(terminal.say(&notice.headline(), &notice.detail(), id));
                    return Ok((way, Delivery::Delivered));
                }
            }
        }
        Err(failure)
    }
}
