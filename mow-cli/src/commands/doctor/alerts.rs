//! Whether alerts can reach the person from this terminal.

use mow_core::{Config, Timestamp, alerts::Alert};
use mow_render::alert::BELL;
use mow_store::{
    Machine,
    internal::{NOTIFIER, tmux},
};

use super::{Finding, lines};
use crate::{
    Context,
    alerting::{Way, Ways},
    context::{env, is_terminal},
    failure::{Failure, Outcome},
    program::on_path,
};

/// The first way that has what it needs.
fn usable_way(config: &Config) -> Option<Way> {
    let has_notifier = NOTIFIER.and_then(on_path).is_some();
    Ways::new(config, true).all().iter().copied().find(|way| has_notifier || *way != Way::System)
}

fn name(way: Way) -> &'static str {
    match way {
        Way::Terminal(_) => "this terminal",
        Way::System => NOTIFIER.unwrap_or_default(),
    }
}

pub(super) fn notifications(config: &Config, machine: &Machine) -> Finding {
    if Ways::new(config, true).all().is_empty() {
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
            "this is not inside it; `mow jump` needs an agent to run in tmux, kitty, Zellij, WezTerm, iTerm2 or Terminal".to_owned(),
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
pub(super) fn trial(config: &Config, context: &mut Context) -> Outcome {
    let (ways, mut sequence) = (Ways::new(config, is_terminal()), String::new());
    let mut findings = Vec::new();
    if !ways.all().is_empty() {
        let finding = match ways.notify(&[&Alert::trial(Timestamp::now())], |text| sequence.push_str(text)) {
            Ok(way) => Finding::Good(format!("sent through {}", name(way))),
            Err(cause) => Finding::Bad(
                cause.to_string(),
                "install notify-send and a notification daemon, or use `mow watch --exec`".to_owned(),
            ),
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
