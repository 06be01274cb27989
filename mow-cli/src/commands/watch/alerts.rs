//! Tells the person of each alert, by every route that is on.

use std::{
    collections::VecDeque,
    path::Path,
    process::{Child, Command, Stdio},
};

use mow_core::{
    Config, DesktopNotification, Timestamp,
    alerts::Alert,
    fleet::{Agent, State},
    time,
};
use mow_render::{
    alert::{BELL, Notifier},
    alert_line, clean, pin_line,
};

use crate::{context::env, live::has_screen, notifier};

/// Systems limit the size of a variable.
const VALUE_CHARS: usize = 4000;
/// With no daemon to answer, the system's notifier may hang; the oldest are then ended.
const MOST_NOTIFIERS: usize = 64;

pub(super) struct Routes {
    title: String,
    sent: u64,
    command: Option<String>,
    running: Vec<Child>,
    notifiers: VecDeque<Child>,
    /// What went wrong with the command since this was last taken.
    pub(super) failures: Vec<String>,
}

fn start(command: &mut Command) -> std::io::Result<Child> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

impl Routes {
    pub(super) fn new(command: Option<String>) -> Self {
        // kitty replaces a notification that has the id of an earlier one, from any run.
        let sent = Timestamp::now().as_millisecond().unsigned_abs();
        Self {
            title: String::new(),
            sent,
            command,
            running: Vec::new(),
            notifiers: VecDeque::new(),
            failures: Vec::new(),
        }
    }

    /// Starts the programs for each alert, and returns the sequences for the terminal. `title` is the window's.
    pub(super) fn send(&mut self, alerts: &[Alert], title: String, config: &Config, root: Option<&Path>) -> String {
        let mut out = String::new();
        if config.terminal_title() && title != self.title {
            out.push_str(&title);
            self.title = title;
        }
        for alert in alerts {
            self.sent += 1;
            self.run_command(alert, root);
            let terminal = Notifier::new(config.desktop_notification(), env);
            if has_screen() && terminal.has_sequence() {
                out.push_str(&terminal.say(alert.headline(), alert.detail(), self.sent));
            } else if config.desktop_notification() != DesktopNotification::Off {
                // A machine with no desktop has no notifier, which is no news; `mow doctor` tells.
                self.notifiers.extend(
                    notifier::command(alert.headline(), alert.detail())
                        .and_then(|mut command| start(&mut command).ok()),
                );
            }
            out.push_str(if config.terminal_bell() { BELL } else { "" });
        }
        self.reap();
        out
    }

    fn reap(&mut self) {
        self.running.retain_mut(|child| {
            let status = child.try_wait().ok().flatten();
            self.failures
                .extend(status.filter(|status| !status.success()).map(|status| format!("--exec failed: {status}")));
            status.is_none()
        });
        self.notifiers.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
        for mut child in self.notifiers.drain(..self.notifiers.len().saturating_sub(MOST_NOTIFIERS)) {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }

    /// The alert goes in variables and never into the command's text, so nothing in it can run.
    fn run_command(&mut self, alert: &Alert, root: Option<&Path>) {
        let Some(script) = &self.command else { return };
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = Command::new(shell);
        let root = root.or_else(|| Some(alert.agent()?.place().root()));
        command.args([flag, script]);
        let cut =
            |value: Option<String>| clean(&value.unwrap_or_default()).chars().take(VALUE_CHARS).collect::<String>();
        command.env("MOW_PROJECT", cut(root.map(|root| root.to_string_lossy().into_owned())));
        command.envs(variables(alert).map(|(name, value)| (name, cut(value))));
        match start(&mut command) {
            Ok(child) => self.running.push(child),
            Err(error) => self.failures.push(format!("--exec cannot start: {error}")),
        }
    }
}

fn variables(alert: &Alert) -> [(&'static str, Option<String>); 13] {
    let (pin, agent) = (alert.pin(), alert.agent());
    let of_agent = |read: fn(&Agent) -> &str| agent.map(|agent| read(agent).to_owned());
    let kind = match alert.state() {
        State::Waiting => "input_needed",
        State::Failed => "error",
        other => other.name(),
    };
    let text = pin.map_or_else(|| alert_line(alert, VALUE_CHARS), |pin| pin_line(pin, VALUE_CHARS));
    [
        ("MOW_PIN_TEXT", Some(text.to_string())),
        ("MOW_PIN_PHASE", alert.phase().map(ToString::to_string)),
        ("MOW_PIN_TYPE", Some(pin.map_or(kind, |pin| pin.kind().name()).to_owned())),
        ("MOW_PIN_INPUT_TYPE", pin.and_then(|pin| pin.input_type()).map(str::to_owned)),
        ("MOW_PIN_DETAIL", Some(pin.map_or(alert.detail(), |pin| pin.detail()).to_owned())),
        ("MOW_PIN_TS", alert.since().map(time::format)),
        ("MOW_PIN_AGENT", pin.and_then(|pin| pin.agent()).map(str::to_owned).or_else(|| of_agent(Agent::host_id))),
        (
            "MOW_PIN_PANE",
            pin.and_then(|pin| pin.pane()).map(str::to_owned).or_else(|| Some(agent?.pane()?.to_string())),
        ),
        ("MOW_AGENT_ID", of_agent(Agent::id)),
        ("MOW_AGENT_NAME", of_agent(Agent::name)),
        ("MOW_AGENT_STATE", of_agent(|agent| agent.state().name())),
        ("MOW_AGENT_PROJECT", of_agent(|agent| agent.place().project())),
        ("MOW_AGENT_DETAIL", agent.map(|_| alert.detail().to_owned())),
    ]
}
