//! Escape sequences that call a person: the bell, the window's title, a desktop notification.

use mow_core::{DesktopNotification, Fleet, Pin};

use crate::Line;

/// Rings the bell. It passes through tmux as it is.
#[doc(hidden)]
pub const BELL: &str = "\x07";

/// A terminal's way to raise a desktop notification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Notifier {
    kind: DesktopNotification,
}

impl Notifier {
    /// Follows `setting`; for `Auto`, the environment tells which terminal this is.
    pub fn new(setting: DesktopNotification, env: impl Fn(&str) -> Option<String>) -> Self {
        let has = |name| env(name).is_some_and(|value| !value.is_empty());
        // tmux replaces TERM and TERM_PROGRAM, but leaves each terminal's own variables.
        let names =
            ["TERM", "TERM_PROGRAM", "LC_TERMINAL"].map(|name| env(name).unwrap_or_default()).join(" ").to_lowercase();
        let is = |terminals: &[&str]| terminals.iter().any(|terminal| names.contains(terminal));
        let kind = match setting {
            DesktopNotification::Auto if is(&["kitty"]) || has("KITTY_WINDOW_ID") => DesktopNotification::Osc99,
            DesktopNotification::Auto if is(&["iterm"]) || has("ITERM_SESSION_ID") => DesktopNotification::Osc9,
            DesktopNotification::Auto
                if is(&["ghostty", "wezterm", "foot", "rxvt"])
                    || has("GHOSTTY_RESOURCES_DIR")
                    || has("WEZTERM_PANE") =>
            {
                DesktopNotification::Osc777
            }
            other => other,
        };
        Self { kind }
    }

    /// Returns the sequence that announces `pin`, which is empty if the terminal has none. `id` must be new each time.
    pub fn announce(self, pin: &Pin, id: u64) -> String {
        self.say(&pin.headline(), pin.short_detail(), id)
    }

    /// Returns whether the terminal has a sequence for it.
    pub fn has_sequence(self) -> bool {
        !matches!(self.kind, DesktopNotification::Auto | DesktopNotification::Off)
    }

    /// Works like [`announce`](Self::announce), but for any headline and detail.
    pub fn say(self, headline: &str, detail: &str, id: u64) -> String {
        // Starting with a letter, the text cannot be taken for one of OSC 9's numbered commands.
        let (title, body) = notification(headline, detail);
        match self.kind {
            DesktopNotification::Osc9 if body.is_empty() => osc(&format!("9;{title}")),
            DesktopNotification::Osc9 => osc(&format!("9;{title}: {body}")),
            DesktopNotification::Osc777 => {
                osc(&format!("777;notify;{};{}", title.replace(';', ","), body.replace(';', ",")))
            }
            DesktopNotification::Osc99 => {
                osc(&format!("99;i=mow-{id}:d=0;{title}")) + &osc(&format!("99;i=mow-{id}:d=1:p=body;{body}"))
            }
            _ => String::new(),
        }
    }
}

fn osc(content: &str) -> String {
    format!("\x1b]{content}\x1b\\")
}

/// Returns a notification's title and body, clean and short, for a notifier that is no terminal.
#[doc(hidden)]
pub fn notification(headline: &str, detail: &str) -> (String, String) {
    (field(&format!("mow: {headline}")), field(detail))
}

/// Clean text, well under kitty's 2048 bytes even when it is all combining marks. It may be a command, so it keeps its end.
fn field(text: &str) -> String {
    mow_core::text::shorten(&Line::new().text(text).fit_ends(200).to_string(), 400).into_owned()
}

/// Returns the sequence that makes the window's title say which agent has needed the person longest.
#[doc(hidden)]
pub fn fleet_title(fleet: &Fleet) -> String {
    title_of(fleet.agents().iter().filter(|agent| agent.needs_person()).map(|agent| agent.headline()))
}

pub(crate) fn title_of(mut headlines: impl Iterator<Item = String>) -> String {
    let text = match (headlines.next(), headlines.count()) {
        (None, _) => "mow".to_owned(),
        (Some(only), 0) => format!("⚠ {only} - mow"),
        (Some(oldest), others) => format!("⚠ {oldest} (+{others}) - mow"),
    };
    format!("\x1b]2;{}\x1b\\", field(&text))
}
