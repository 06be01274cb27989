//! Tells the person of each new pin, once.

use std::{
    collections::{HashSet, VecDeque},
    path::Path,
    process::{Child, Command, Stdio},
};

use mow_core::{Dashboard, PhaseId, Pin, PinKind, Timestamp, time};
use mow_render::{
    alert::{self, BELL, Notifier},
    clean, pin_line,
};

use crate::context::env;

/// Pins that are gone are remembered for a while, so that a file that is briefly missing repeats no alert.
const REMEMBERED: usize = 1000;
/// Systems limit the size of a variable.
const VALUE_CHARS: usize = 4000;

type Identity = (Option<PhaseId>, PinKind, Option<String>, Option<Timestamp>);

fn identity(pin: &Pin) -> Identity {
    (pin.phase().cloned(), pin.kind(), pin.agent().map(str::to_owned), pin.ts())
}

pub(super) struct Alerts {
    present: HashSet<Identity>,
    gone: VecDeque<Identity>,
    title: String,
    sent: u64,
    command: Option<String>,
    running: Vec<Child>,
    /// What went wrong with the command since this was last taken.
    pub(super) failures: Vec<String>,
}

impl Alerts {
    /// The pins that `dashboard` has already are old news.
    pub(super) fn new(dashboard: &Dashboard, command: Option<String>) -> Self {
        let present = dashboard.board().pins().into_iter().map(identity).collect();
        // kitty replaces a notification that has the id of an earlier one, from any run.
        let sent = dashboard.now().as_millisecond().unsigned_abs();
        Self {
            present,
            gone: VecDeque::new(),
            title: String::new(),
            sent,
            command,
            running: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// Runs the command for each new pin, and returns the sequences that alert a terminal.
    pub(super) fn update(&mut self, dashboard: &Dashboard, root: &Path) -> String {
        let config = dashboard.config();
        let is_new = |pin: &&Pin| !self.present.contains(&identity(pin)) && !self.gone.contains(&identity(pin));
        let new: Vec<_> = dashboard.alerts().into_iter().filter(is_new).collect();
        let before = std::mem::replace(&mut self.present, dashboard.board().pins().into_iter().map(identity).collect());
        self.gone.extend(before.into_iter().filter(|pin| !self.present.contains(pin)));
        self.gone.drain(..self.gone.len().saturating_sub(REMEMBERED));

        let mut out = String::new();
        let title = alert::title(dashboard);
        if config.terminal_title() && title != self.title {
            out.push_str(&title);
            self.title = title;
        }
        for pin in new {
            self.sent += 1;
            out.push_str(&Notifier::new(config.desktop_notification(), env).announce(pin, self.sent));
            out.push_str(if config.terminal_bell() { BELL } else { "" });
            self.run_command(pin, root);
        }
        self.running.retain_mut(|child| {
            let status = child.try_wait().ok().flatten();
            self.failures
                .extend(status.filter(|status| !status.success()).map(|status| format!("--exec failed: {status}")));
            status.is_none()
        });
        out
    }

    /// The pin goes in variables and never into the command's text, so nothing in it can run.
    fn run_command(&mut self, pin: &Pin, root: &Path) {
        let Some(script) = &self.command else { return };
        let variables = [
            ("MOW_PIN_TEXT", pin_line(pin, VALUE_CHARS).to_string()),
            ("MOW_PIN_PHASE", pin.phase().map(ToString::to_string).unwrap_or_default()),
            ("MOW_PIN_TYPE", pin.kind().name().to_owned()),
            ("MOW_PIN_INPUT_TYPE", pin.input_type().unwrap_or_default().to_owned()),
            ("MOW_PIN_DETAIL", pin.detail().to_owned()),
            ("MOW_PIN_TS", pin.ts().map(time::format).unwrap_or_default()),
            ("MOW_PIN_AGENT", pin.agent().unwrap_or_default().to_owned()),
            ("MOW_PIN_PANE", pin.pane().unwrap_or_default().to_owned()),
        ];
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = Command::new(shell);
        command.args([flag, script]).env("MOW_PROJECT", root);
        command
            .envs(variables.map(|(name, value)| (name, clean(&value).chars().take(VALUE_CHARS).collect::<String>())));
        match command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
            Ok(child) => self.running.push(child),
            Err(error) => self.failures.push(format!("--exec cannot start: {error}")),
        }
    }
}
