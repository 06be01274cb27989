//! Whether alerts can reach the person from this terminal.

use mow_core::{Config, DesktopNotification, Timestamp, alerts::Alert};
use mow_render::alert::BELL;
use mow_store::{
    Desktop, Machine, Notice,
    background::Background,
    panes::tmux,
    routes::{NO_DESKTOP, SavedRoutes, notifier_name},
};

use super::{Finding, lines};
use crate::{
    Context,
    alerting::{Way, Ways},
    context::{env, is_terminal},
    failure::{Failure, Outcome},
};

/// The first way that has what it needs.
fn usable_way(config: &Config) -> Option<Way> {
    Ways::new(config, true).all().first().copied()
}

fn name(way: Way) -> &'static str {
    match way {
        Way::Terminal(_) => "this terminal",
        Way::System => notifier_name().unwrap_or_default(),
    }
}

pub(super) fn notifications(config: &Config, machine: &Machine) -> Finding {
    if config.desktop_notification() == DesktopNotification::Off {
        return Finding::Unused(format!("off, by {}", machine.config_file().display()));
    }
    match usable_way(config) {
        Some(way) => Finding::Good(format!("through {}; `mow doctor --alert` sends one", name(way))),
        None => Finding::Bad(
            "no sequence for them gets through here, and there is no notify-send".to_owned(),
            "sudo apt-get install libnotify-bin, or your system's package with notify-send".to_owned(),
        ),
    }
}

/// Whether alerts run in the background, and which of their routes fail.
pub(super) fn in_background(machine: &Machine) -> Vec<Finding> {
    let background = Background::of(machine);
    let mut findings = vec![match (background.pid(), background.is_on()) {
        (Some(pid), _) => Finding::Good(format!("run in the background, as process {pid}")),
        (None, Ok(true)) => {
            Finding::Bad("are on, but nothing runs them before the next hook".to_owned(), "mow alerts on".to_owned())
        }
        (None, _) => {
            return vec![Finding::Unused("need an open board; `mow alerts on` runs them without one".to_owned())];
        }
    }];
    let routes = SavedRoutes::of(machine).read().unwrap_or_else(|error| {
        findings.push(Finding::Bad(error.to_string(), "mend or remove that file".to_owned()));
        Vec::new()
    });
    for status in background.statuses(["desktop", "sound"].into_iter().chain(routes.iter().map(|route| &*route.name))) {
        if let Some(failure) = status.failure().filter(|cause| *cause != NO_DESKTOP || routes.is_empty()) {
            findings.push(Finding::Bad(format!("{} fails: {failure}", status.name()), "mow alerts test".to_owned()));
        }
    }
    findings
}

/// What keeps tmux from passing on a notification. With `on`, it passes only those of a pane that is visible.
fn passthrough() -> Option<Finding> {
    let effect = match &*tmux::option("allow-passthrough")? {
        "0" | "off" => "is off, so notifications do not get through",
        "on" if tmux::knows_passthrough_for_all() => {
            "is on, so notifications get through only while the board is visible"
        }
        _ => return None,
    };
    let value = if tmux::knows_passthrough_for_all() { "all" } else { "on" };
    Some(Finding::Bad(format!("allow-passthrough {effect}"), format!("tmux set -g allow-passthrough {value}")))
}

pub(super) fn of_tmux(config: &Config) -> Vec<Finding> {
    if env("TMUX").is_none() {
        return vec![Finding::Unused(
            "this is not inside it; `mow jump` reaches tmux, kitty, Zellij, WezTerm, iTerm2, Terminal, VS Code with the extension, and a terminal that your settings describe".to_owned(),
        )];
    }
    let is_off = |name| tmux::option(name).is_some_and(|value| matches!(&*value, "0" | "off"));
    let needs_on = |name: &str, effect: &str| {
        Finding::Bad(format!("{name} is off, so {effect}"), format!("tmux set -g {name} on"))
    };
    let mut findings = Vec::new();
    if matches!(usable_way(config), Some(Way::Terminal(_))) {
        findings.extend(passthrough());
    }
    if config.terminal_title() && is_off("set-titles") {
        findings.push(needs_on("set-titles", "the window's title does not say who waits"));
    }
    if findings.is_empty() {
        findings.push(Finding::Good("alerts get through; `mow setup --tmux` prints its keys".to_owned()));
    }
    if is_off("focus-events") {
        findings.push(Finding::Unused(
            "`tmux set -g focus-events on` lets mow keep quiet for the pane in front".to_owned(),
        ));
    }
    findings
}

/// Sends a trial alert as a watcher would.
pub(super) fn trial(machine: &Machine, config: &Config, context: &mut Context) -> Outcome {
    let (ways, mut sequence) = (Ways::new(config, is_terminal()), String::new());
    let mut findings = Vec::new();
    if config.desktop_notification() != DesktopNotification::Off {
        let notice = Notice::new(Alert::trial(Timestamp::now()));
        let finding = match ways.notify(&Desktop::new(machine), &notice, |text| sequence.push_str(&text)) {
            Ok((way, _)) => Finding::Good(format!("sent through {}", name(way))),
            Err(cause) => {
                Finding::Bad(cause, "install notify-send and a notification daemon, or use `mow alerts add`".to_owned())
            }
        };
        findings.push(("Notification", finding));
        if cfg!(target_os = "macos") && sequence.is_empty() {
            let advice = "macOS reports success even when it shows nothing; if none came, allow Script Editor under System Settings > Notifications, and turn Focus off";
            findings.push(("Notification", Finding::Unused(advice.to_owned())));
        }
        context.print(&sequence)?;
    }
    if is_terminal() && config.terminal_bell() {
        context.print(BELL)?;
        findings.push(("Bell", Finding::Good("rung".to_owned())));
    }
    if is_terminal() && config.terminal_title() {
        context.print("\x1b]2;⚠ a trial alert - mow\x1b\\")?;
        findings.push(("Title", Finding::Good("set".to_owned())));
    }
    let has_failed = findings.iter().any(|(_, finding)| matches!(finding, Finding::Bad(..)));
    findings.extend(findings.is_empty().then(|| ("Alerts", Finding::Unused("no route is on".to_owned()))));
    context.print_lines(&findings.into_iter().flat_map(lines).collect::<Vec<_>>())?;
    if has_failed { Err(Failure::Exit(1)) } else { Ok(()) }
}
