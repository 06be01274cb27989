//! Whether alerts can reach the person from this terminal.

use mow_core::{Config, DesktopNotification, Timestamp, alerts::Alert};
use mow_render::alert::BELL;
use mow_store::{
    Delivery, Desktop, Machine, Notice,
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
        Way::TmuxClient => "the terminal that tmux runs in, if that can notify",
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

/// Whether alerts run in the background, and which of their routes have failed too lately to be a problem yet.
pub(super) fn in_background(machine: &Machine) -> Vec<Finding> {
    let background = Background::of(machine);
    let mut findings = match background.pid() {
        Some(pid) => vec![Finding::Good(format!("run in the background, as process {pid}"))],
        // That is among the problems.
        None if background.is_on() => return Vec::new(),
        None => return vec![Finding::Unused("need an open board; `mow alerts on` runs them without one".to_owned())],
    };
    let (routes, problems) =
        (SavedRoutes::of(machine).in_force().unwrap_or_default(), machine.health(Timestamp::now()).problems);
    for status in background.statuses(["desktop", "sound"].into_iter().chain(routes.iter().map(|route| &*route.name))) {
        let is_a_problem = problems.iter().any(|problem| problem.id().strip_prefix("route:") == Some(status.name()));
        if let Some(failure) =
            status.failure().filter(|cause| !is_a_problem && (*cause != NO_DESKTOP || routes.is_empty()))
        {
            findings.push(Finding::Bad(format!("{} fails: {failure}", status.name()), "mow alerts test".to_owned()));
        }
    }
    findings
}

pub(super) fn of_tmux(config: &Config) -> Vec<Finding> {
    if env("TMUX").is_none() {
        return Vec::new();
    }
    let is_off = |name| tmux::option(name).is_some_and(|value| matches!(&*value, "0" | "off"));
    let needs_on = |name: &str, effect: &str| {
        Finding::Bad(format!("{name} is off, so {effect}"), format!("tmux set -g {name} on"))
    };
    let mut findings = Vec::new();
    if config.terminal_title() && is_off("set-titles") {
        findings.push(needs_on("set-titles", "the window's title does not say who waits"));
    }
    if findings.is_empty() {
        findings.push(Finding::Good("alerts get through; `mow setup --tmux` prints its keys".to_owned()));
    }
    if is_off("focus-events") {
        findings.push(Finding::Unused(
            "`tmux set -g focus-events on` lets mow delay the alerts of the pane in front".to_owned(),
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
            Ok((_, Delivery::Unconfirmed(advice))) => Finding::Unused(format!("was handed over, but {advice}")),
            Ok((way, _)) => Finding::Good(format!("sent through {}", name(way))),
            Err(cause) => {
                Finding::Bad(cause, "install notify-send and a notification daemon, or use `mow alerts add`".to_owned())
            }
        };
        findings.push(("Notification", finding));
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
