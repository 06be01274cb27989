//! The programs that raise a notification. An agent's text is only ever an argument or a variable.

use std::{process::Command, time::Duration};

use mow_core::{fleet::Agent, text::stable_hash};
use mow_render::alert::notification;

use crate::{
    delivery::{Delivery, Notice},
    notifier::{self, NO_DESKTOP, OSASCRIPT},
    program::{on_path, output_for, quoted},
};

/// A notifier that is slow has still not failed, and another try would double its notification.
const TIMEOUT: Duration = Duration::from_secs(10);

/// macOS lists Script Editor in its settings only after it has notified once by itself.
const OSASCRIPT_ADVICE: &str = "osascript may show nothing. Run `brew install terminal-notifier`. Or open Script Editor, \
    run `display notification \"mow\"` there once, and allow it under System Settings > Notifications";

/// Windows shows a toast only for an application that it knows, so these come as PowerShell's.
const TOAST_START: &str = r"$ErrorActionPreference = 'Stop';
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe';
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime];";
const SHOW_TOAST: &str = "$content = $manager::GetTemplateContent('ToastText02');
$lines = $content.GetElementsByTagName('text');
$lines.Item(0).InnerText = [string]$env:MOW_TITLE;
$lines.Item(1).InnerText = [string]$env:MOW_BODY;
$toast = [Windows.UI.Notifications.ToastNotification]::new($content);
$toast.Tag = $env:MOW_TAG;
$toast.Group = 'mow';
$manager::CreateToastNotifier($app).Show($toast)";
const REMOVE_TOAST: &str = "$manager::History.Remove($env:MOW_TAG, 'mow', $app)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notifier {
    /// Windows' own, also from WSL.
    Toast,
    /// `terminal-notifier`, on a Mac. A click on its notification can run a command.
    Clickable,
    /// `notify-send`, or `osascript` on a Mac. Its notifications lead nowhere, and cannot be withdrawn.
    Plain,
}

impl Notifier {
    /// Returns the best one here.
    pub(super) fn find() -> Self {
        if (cfg!(windows) || std::env::var_os("WSL_DISTRO_NAME").is_some()) && on_path("powershell.exe").is_some() {
            Self::Toast
        } else if on_path("terminal-notifier").is_some() {
            Self::Clickable
        } else {
            Self::Plain
        }
    }

    /// Its program, if that is installed and has a desktop to reach.
    pub(super) fn program(self) -> Option<&'static str> {
        match self {
            Self::Toast => Some("powershell.exe"),
            Self::Clickable => Some("terminal-notifier"),
            Self::Plain => notifier::program().filter(|program| notifier::has_desktop(program)),
        }
    }

    pub(super) fn show(self, notice: &Notice) -> Delivery {
        let (title, body) = notification(&notice.title(), &notice.body());
        // A notification takes the place of an earlier one with the same tag.
        let tag = match (notice.alerts(), notice.alert().agent()) {
            ([_], Some(agent)) => format!("{:016x}", stable_hash(agent.id().as_bytes())),
            _ => notice.alert().id().to_string(),
        };
        let command = match self {
            Self::Toast => Ok(toast(SHOW_TOAST, &tag, &title, &body)),
            Self::Clickable => Ok(terminal_notifier(&tag, &title, &body, notice.alert().agent())),
            Self::Plain => notifier::command(&notice.title(), &notice.body()).map_err(|error| error.to_string()),
        };
        match command.and_then(|mut command| output_for(&mut command, "", TIMEOUT)) {
            // notify-send has found no session bus, and cannot start one for its display.
            Err(cause) if cause.contains("autolaunch") => Delivery::Retry(NO_DESKTOP.to_owned()),
            Err(cause) => Delivery::Retry(cause),
            Ok(_) if self.program() == Some(OSASCRIPT) => Delivery::Unconfirmed(OSASCRIPT_ADVICE.to_owned()),
            Ok(_) if self == Self::Plain => Delivery::Delivered,
            Ok(_) => Delivery::Withdrawable(tag),
        }
    }

    pub(super) fn remove(self, tag: &str) -> Result<(), String> {
        let removed = match self {
            Self::Toast => output_for(&mut toast(REMOVE_TOAST, tag, "", ""), "", TIMEOUT),
            Self::Clickable => output_for(Command::new("terminal-notifier").args(["-remove", tag]), "", TIMEOUT),
            Self::Plain => return Ok(()),
        };
        removed.map(drop)
    }
}

fn toast(script: &str, tag: &str, title: &str, body: &str) -> Command {
    let mut command = Command::new("powershell.exe");
    command.args(["-NoProfile", "-NonInteractive", "-Command", &format!("{TOAST_START} {script}").replace('\n', " ")]);
    // Only the variables that `WSLENV` names reach a Windows program.
    command.envs([
        ("MOW_TAG", tag),
        ("MOW_TITLE", title),
        ("MOW_BODY", body),
        ("WSLENV", "MOW_TAG:MOW_TITLE:MOW_BODY"),
    ]);
    command
}

fn terminal_notifier(tag: &str, title: &str, body: &str, agent: Option<&Agent>) -> Command {
    let mut command = Command::new("terminal-notifier");
    // It reads a value that starts with a bracket, a quote or a hyphen as something else, unless a backslash comes first.
    command.args(["-group", tag, "-title", title, "-message", &format!("\\{body}")]);
    let own = std::env::current_exe().ok().filter(|program| program.ends_with("mow"));
    if let Some((mow, agent)) = own.or_else(|| on_path("mow")).zip(agent) {
        // The click's shell has none of the person's variables.
        let kept = ["PATH", "XDG_STATE_HOME", "XDG_CONFIG_HOME"].into_iter();
        let variables = kept.filter_map(|name| Some(format!("{name}={}", std::env::var(name).ok()?)));
        let jump = [&*mow.to_string_lossy(), "jump", "--clicked", "--", agent.id()].map(str::to_owned);
        let words: Vec<_> = variables.chain(jump).map(|word| quoted(&word)).collect();
        command.args(["-execute", &format!("/usr/bin/env {}", words.join(" "))]);
    }
    command
}
