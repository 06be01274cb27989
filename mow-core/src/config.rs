use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Problem,
    json::{self, Json},
    message::Strictness,
    text::{quote, switch},
};

/// Which escape sequence raises a desktop notification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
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
/// assert_eq!(config, mow_core::Config::default().with_event_log_count(3));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    event_log_count: usize,
    stall_after: Duration,
    terminal_bell: bool,
    terminal_title: bool,
    alert_on_wakeups: bool,
    sound: bool,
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
    #[doc(hidden)]
    pub fn parse(text: &str) -> (Self, Vec<Problem>) {
        match Json::parse(text) {
            Ok(root) => Self::read(&root),
            Err(_) if text.trim().is_empty() => (Self::default(), Vec::new()),
            Err(problem) => (Self::default(), vec![problem]),
        }
    }

    /// Reads the user's own settings, where the keys of `feedback` may also stand at the top.
    #[doc(hidden)]
    pub fn of_user(root: Json) -> (Self, Vec<Problem>) {
        let has_section = root.get("feedback").is_some();
        Self::read(&if has_section { root } else { Json::object([("feedback", root)]) })
    }

    fn read(root: &Json) -> (Self, Vec<Problem>) {
        let odd = (!matches!(root, Json::Object(_))).then(|| Problem::new("not a JSON object"));
        let mut settings = Settings { root, problems: Vec::from_iter(odd) };
        (settings.config(), settings.problems)
    }

    /// Returns how many events the dashboard shows: `feedback.event_log_count`, 6 by default.
    #[doc(hidden)]
    pub fn event_log_count(&self) -> usize {
        self.event_log_count
    }

    /// Returns how long a running phase may be silent: `feedback.stall_minutes`, 10 by default. `None` is forever.
    #[doc(hidden)]
    pub fn stall_after(&self) -> Option<Duration> {
        Some(self.stall_after).filter(|limit| !limit.is_zero())
    }

    /// Returns whether a pin rings the bell: `feedback.terminal_bell`, off by default.
    #[doc(hidden)]
    pub fn terminal_bell(&self) -> bool {
        self.terminal_bell
    }

    /// Returns whether the terminal's title tells of pins: `feedback.terminal_title`, on by default.
    #[doc(hidden)]
    pub fn terminal_title(&self) -> bool {
        self.terminal_title
    }

    /// Returns whether a turn alerts that an agent began by itself, and after which it is still scheduled:
    /// `feedback.alert_on_wakeups`, off by default.
    #[doc(hidden)]
    pub fn alert_on_wakeups(&self) -> bool {
        self.alert_on_wakeups
    }

    /// Returns whether an alert plays a system sound: `feedback.sound`, off by default.
    #[doc(hidden)]
    pub fn sound(&self) -> bool {
        self.sound
    }

    /// `feedback.desktop_notification`, `auto` by default.
    #[doc(hidden)]
    pub fn desktop_notification(&self) -> DesktopNotification {
        self.desktop_notification
    }

    /// Returns whether a render overwrites the one before: `feedback.dashboard_redraw`, off by default.
    #[doc(hidden)]
    pub fn dashboard_redraw(&self) -> bool {
        self.dashboard_redraw
    }

    /// Lenient when `feedback.lenient_messages` is on, and otherwise standard.
    #[doc(hidden)]
    pub fn strictness(&self) -> Strictness {
        if self.lenient_messages { Strictness::Lenient } else { Strictness::Standard }
    }

    /// Returns whether the dashboard reports the milestone: `workflow.auto_advance`, off by default.
    pub(crate) fn auto_advance(&self) -> bool {
        self.auto_advance
    }

    /// Sets [`stall_after`](Self::stall_after). The file holds whole minutes, so it is rounded up to one.
    #[must_use]
    #[doc(hidden)]
    pub fn with_stall_after(self, limit: Option<Duration>) -> Self {
        let minutes = limit.unwrap_or_default().as_millis().div_ceil(60_000).min(u16::MAX.into());
        Self { stall_after: Duration::from_secs(60 * minutes as u64), ..self }
    }

    /// Sets [`event_log_count`](Self::event_log_count).
    #[must_use]
    pub fn with_event_log_count(self, count: usize) -> Self {
        Self { event_log_count: count.min(u16::MAX.into()), ..self }
    }

    /// Sets [`terminal_bell`](Self::terminal_bell).
    #[must_use]
    #[doc(hidden)]
    pub fn with_terminal_bell(self, on: bool) -> Self {
        Self { terminal_bell: on, ..self }
    }

    /// Sets [`sound`](Self::sound).
    #[must_use]
    #[doc(hidden)]
    pub fn with_sound(self, on: bool) -> Self {
        Self { sound: on, ..self }
    }
}

/// The settings as `config.json` holds them.
#[derive(Serialize)]
struct File {
    feedback: Feedback,
    workflow: Workflow,
}

#[derive(Serialize)]
struct Feedback {
    event_log_count: usize,
    stall_minutes: u64,
    terminal_bell: bool,
    terminal_title: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    alert_on_wakeups: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sound: bool,
    desktop_notification: Json,
    dashboard_redraw: bool,
    lenient_messages: bool,
}

#[derive(Serialize)]
struct Workflow {
    auto_advance: bool,
}

impl Serialize for Config {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let feedback = Feedback {
            event_log_count: self.event_log_count,
            stall_minutes: self.stall_after.as_secs() / 60,
            terminal_bell: self.terminal_bell,
            terminal_title: self.terminal_title,
            alert_on_wakeups: self.alert_on_wakeups,
            sound: self.sound,
            desktop_notification: match self.desktop_notification {
                DesktopNotification::Off => false.into(),
                DesktopNotification::Auto => "auto".into(),
                DesktopNotification::Osc9 => "osc9".into(),
                DesktopNotification::Osc777 => "osc777".into(),
                DesktopNotification::Osc99 => "osc99".into(),
            },
            dashboard_redraw: self.dashboard_redraw,
            lenient_messages: self.lenient_messages,
        };
        File { feedback, workflow: Workflow { auto_advance: self.auto_advance } }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::checked(deserializer, |root| {
            let (config, problems) = Self::read(root);
            problems.into_iter().next().map_or(Ok(config), Err)
        })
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
            alert_on_wakeups: self.switch("feedback", "alert_on_wakeups").unwrap_or(false),
            sound: self.switch("feedback", "sound").unwrap_or(false),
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
