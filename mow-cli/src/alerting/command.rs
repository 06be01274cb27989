//! The person's own command, which `--exec` runs for each alert.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use mow_core::{
    alerts::Alert,
    fleet::{Agent, State},
    text::shorten,
    time,
};
use mow_render::{alert_line, clean, pin_line};

use super::routes::Record;

/// Systems limit the size of a variable.
const VALUE_CHARS: usize = 4000;
const MOST_RUNNING: usize = 64;
/// Beyond this the oldest leave the queue. They are not written down as sent, so a restart sends those that are still open.
const MOST_QUEUED: usize = 10_000;

pub(crate) struct Exec {
    script: String,
    /// The project that the board shows.
    root: Option<PathBuf>,
    record: Record,
    running: Vec<Child>,
    queue: VecDeque<Alert>,
    /// The person has been told that alerts queue.
    has_warned: bool,
}

impl Exec {
    /// `options` describes which alerts the watcher raises. Watchers that agree in it and in the command share one record.
    pub(crate) fn new(machine: &mow_store::Machine, script: String, options: &str, root: Option<&Path>) -> Self {
        Self {
            record: Record::open(machine, &format!("exec {options} {root:?} {script}")),
            root: root.map(Path::to_owned),
            running: Vec::new(),
            queue: VecDeque::new(),
            has_warned: false,
            script,
        }
    }

    /// Whether it has commands to wait for.
    pub(super) fn is_busy(&self) -> bool {
        !self.running.is_empty()
    }

    /// Runs the command for each alert that it has not run for, as far as there is room.
    pub(super) fn run(&mut self, alerts: &[Alert], failures: &mut Vec<String>) {
        self.running.retain_mut(|child| {
            let status = child.try_wait().ok().flatten();
            failures.extend(status.filter(|status| !status.success()).map(|status| format!("--exec failed: {status}")));
            status.is_none()
        });
        self.queue.extend(alerts.iter().filter(|alert| alert.limit().is_none()).cloned());
        while self.running.len() < MOST_RUNNING
            && let Some(alert) = self.queue.pop_front()
        {
            let mut command = self.command(&alert);
            self.record.send(&[alert], |_| match command.spawn() {
                Ok(child) => {
                    self.running.push(child);
                    true
                }
                Err(error) => {
                    failures.push(format!("--exec cannot start: {error}"));
                    false
                }
            });
        }
        self.queue.drain(..self.queue.len().saturating_sub(MOST_QUEUED));
        if !self.queue.is_empty() && !self.has_warned {
            failures
                .push(format!("{MOST_RUNNING} --exec commands are still running, so later alerts wait for one to end"));
        }
        self.has_warned = !self.queue.is_empty();
    }

    /// The alert goes in variables and never into the command's text, so nothing in it can run.
    fn command(&self, alert: &Alert) -> Command {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = Command::new(shell);
        let root = self.root.as_deref().or_else(|| Some(alert.agent()?.place().root()));
        command.args([flag, &self.script]);
        let cut = |value: Option<String>| shorten(&clean(&value.unwrap_or_default()), VALUE_CHARS).into_owned();
        command.env("MOW_PROJECT", cut(root.map(|root| root.to_string_lossy().into_owned())));
        command.envs(variables(alert).map(|(name, value)| (name, cut(value))));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

fn variables(alert: &Alert) -> [(&'static str, Option<String>); 14] {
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
        ("MOW_AGENT_MACHINE", agent.and_then(Agent::machine).map(str::to_owned)),
        ("MOW_AGENT_STATE", of_agent(|agent| agent.state().name())),
        ("MOW_AGENT_PROJECT", of_agent(|agent| agent.place().project())),
        ("MOW_AGENT_DETAIL", agent.map(|_| alert.detail().to_owned())),
    ]
}
