use std::time::Duration;

use crate::{Problem, json::Json, message::Strictness, text::quote};

/// Which escape sequence raises a desktop notification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DesktopNotification {
    /// None.
    Off,
    /// Whichever the terminal is known to show.
    Auto,
    /// OSC 9: iTerm2, Ghostty, WezTerm and kitty.
    Osc9,
    /// OSC 777: Ghostty, WezTerm, foot and urxvt.
    Osc777,
    /// OSC 99: kitty.
    Osc99,
}

/// The settings in `.planning/config.json`. No setting names a command to run.
///
/// ```
/// let (config, problems) = mow_core::Config::parse(r#"{"feedback": {"event_log_count": 3}}"#);
/// assert_eq!(config.event_log_count(), 3);
/// assert!(problems.is_empty());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    event_log_count: usize,
    stall_after: Duration,
    terminal_bell: bool,
    terminal_title: bool,
    desktop_notification: DesktopNotification,
    dashboard_redraw: bool,
    lenient_messages: bool,
    auto_advance: bool,
}

impl Default for Config {
    fn default() -> Self {
        Settings { root: &Json::Null, problems: Vec::new() }.config()
    }
}

impl Config {
    /// Reads the file's text. What cannot be read keeps its default, and is reported.
    pub fn parse(text: &str) -> (Self, Vec<Problem>) {
        match Json::parse(text) {
            Ok(root @ Json::Object(_)) => {
                let mut settings = Settings { root: &root, problems: Vec::new() };
                (settings.config(), settings.problems)
            }
            _ if text.trim().is_empty() => (Self::default(), Vec::new()),
            Ok(_) => (Self::default(), vec![Problem::new("not a JSON object")]),
            Err(problem) => (Self::default(), vec![problem]),
        }
    }

    /// How many events the dashboard shows: `feedback.event_log_count`, 6 by default.
    pub fn event_log_count(&self) -> usize {
        self.event_log_count
    }

    /// How long a running phase may be silent: `feedback.stall_minutes`, 10 by default. `None` is forever.
    pub fn stall_after(&self) -> Option<Duration> {
        Some(self.stall_after).filter(|limit| !limit.is_zero())
    }

    /// Whether a pin rings the bell: `feedback.terminal_bell`, off by default.
    pub fn terminal_bell(&self) -> bool {
        self.terminal_bell
    }

    /// Whether the terminal's title tells of pins: `feedback.terminal_title`, on by default.
    pub fn terminal_title(&self) -> bool {
        self.terminal_title
    }

    /// `feedback.desktop_notification`, `auto` by default.
    pub fn desktop_notification(&self) -> DesktopNotification {
        self.desktop_notification
    }

    /// Whether a render overwrites the one before: `feedback.dashboard_redraw`, off by default.
    pub fn dashboard_redraw(&self) -> bool {
        self.dashboard_redraw
    }

    /// Lenient when `feedback.lenient_messages` is on.
    pub fn strictness(&self) -> Strictness {
        if self.lenient_messages { Strictness::Lenient } else { Strictness::Strict }
    }

    /// Whether the dashboard reports the milestone: `workflow.auto_advance`, off by default.
    pub fn auto_advance(&self) -> bool {
        self.auto_advance
    }
}

struct Settings<'a> {
    root: &'a Json,
    problems: Vec<Problem>,
}

impl Settings<'_> {
    fn config(&mut self) -> Config {
        Config {
            event_log_count: self.count("event_log_count").unwrap_or(6).into(),
            stall_after: Duration::from_secs(60 * u64::from(self.count("stall_minutes").unwrap_or(10))),
            terminal_bell: self.switch("feedback", "terminal_bell").unwrap_or(false),
            terminal_title: self.switch("feedback", "terminal_title").unwrap_or(true),
            desktop_notification: self
                .read("feedback", "desktop_notification", "auto, osc9, osc777, osc99 or false", notification)
                .unwrap_or(DesktopNotification::Auto),
            dashboard_redraw: self.switch("feedback", "dashboard_redraw").unwrap_or(false),
            lenient_messages: self.switch("feedback", "lenient_messages").unwrap_or(false),
            auto_advance: self.switch("workflow", "auto_advance").unwrap_or(false),
        }
    }

    fn count(&mut self, key: &str) -> Option<u16> {
        self.read("feedback", key, "a whole number from 0 to 65535", |text| text.trim_end_matches(".0").parse().ok())
    }

    fn switch(&mut self, section: &str, key: &str) -> Option<bool> {
        self.read(section, key, "true or false", switch)
    }

    fn read<T>(&mut self, section: &str, key: &str, wanted: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
        let text = self.root.get(section)?.get(key)?.to_text();
        let value = parse(&text.trim().to_ascii_lowercase());
        if value.is_none() {
            self.problems.push(Problem::new(format!("{section}.{key} must be {wanted}, not {}", quote(&text))));
        }
        value
    }
}

fn switch(text: &str) -> Option<bool> {
    match text {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn notification(text: &str) -> Option<DesktopNotification> {
    Some(match text.trim_start_matches("osc").trim() {
        "9" => DesktopNotification::Osc9,
        "777" => DesktopNotification::Osc777,
        "99" => DesktopNotification::Osc99,
        "auto" => DesktopNotification::Auto,
        other if switch(other)? => DesktopNotification::Auto,
        _ => DesktopNotification::Off,
    })
}
