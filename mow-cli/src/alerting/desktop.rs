//! How a notification gets from this terminal to the desktop.

use mow_core::{Config, DesktopNotification, Timestamp};
use mow_render::alert::Notifier;
use mow_store::{
    Deliver, Delivery, Desktop, Notice,
    panes::{notify_in, tmux},
    routes::{NO_DESKTOP, OSASCRIPT, notifier_name},
};

use crate::context::env;

/// One way to the desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// The terminal's own escape sequence.
    Terminal(Notifier),
    /// That sequence, written to the terminal of a client of tmux. tmux itself would drop it.
    TmuxClient,
    /// The system's notifier.
    System,
}

/// The ways that are in use here.
#[derive(Clone, Debug)]
pub(crate) struct Ways {
    ways: Vec<Way>,
    setting: DesktopNotification,
    is_over_ssh: bool,
}

impl Ways {
    /// `has_terminal` says whether what is printed reaches a terminal.
    pub(crate) fn new(config: &Config, has_terminal: bool) -> Self {
        let has_any = |names: &[&str]| names.iter().any(|name| env(name).is_some());
        let (setting, notifier) = (config.desktop_notification(), notifier_name());
        let is_over_ssh = has_any(&["SSH_CONNECTION", "SSH_TTY"]);
        let terminal = match Notifier::new(setting, env) {
            _ if !has_terminal => None,
            _ if has_any(&["TMUX"]) => Some(Way::TmuxClient),
            // Zellij drops the sequence, and has no way past itself.
            _ if has_any(&["ZELLIJ"]) => None,
            own => own.has_sequence().then_some(Way::Terminal(own)),
        };
        let system = notifier.map(|_| Way::System);
        // Over SSH the person is not at this machine's desktop, and `osascript` may show nothing.
        let prefers_terminal = is_over_ssh || setting != DesktopNotification::Auto || notifier == Some(OSASCRIPT);
        let ways = match terminal {
            _ if setting == DesktopNotification::Off => [None, None],
            Some(_) if is_over_ssh => [terminal, None],
            _ if prefers_terminal => [terminal, system],
            _ => [system, terminal],
        };
        Self { ways: ways.into_iter().flatten().collect(), setting, is_over_ssh }
    }

    /// The ways in the order in which they are tried. The first that succeeds is enough.
    pub(crate) fn all(&self) -> &[Way] {
        &self.ways
    }

    /// The name of the record of what was sent. A terminal at the far end of SSH is on another desktop than this machine's.
    #[cfg_attr(not(feature = "screen"), allow(dead_code))]
    pub(crate) fn record_name(&self) -> &'static str {
        match self.ways[..] {
            [Way::Terminal(_) | Way::TmuxClient] if self.is_over_ssh => "desktop over ssh",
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
        let mut failure = NO_DESKTOP.to_owned();
        let (headline, detail) = (notice.title(), notice.body());
        for way in self.ways.iter().copied() {
            match way {
                Way::System => match desktop.deliver(notice) {
                    Delivery::Retry(cause) => failure = cause,
                    delivery => return Ok((way, delivery)),
                },
                Way::TmuxClient if notify_in(&tmux::client_terminals(None), self.setting, &env, &headline, &detail) => {
                    return Ok((way, Delivery::Delivered));
                }
                Way::TmuxClient => {}
                Way::Terminal(terminal) => {
                    // kitty replaces a notification that has the id of an earlier one, from any run.
                    print(terminal.say(&headline, &detail, Timestamp::now().as_microsecond().unsigned_abs()));
                    return Ok((way, Delivery::Delivered));
                }
            }
        }
        Err(failure)
    }
}
