//! Keeps the screen of each subject, in memory alone, and reads one again only if its terminal may have printed.

use std::{
    collections::HashMap,
    path::PathBuf,
    time::{Duration, Instant},
};

use mow_core::{
    Timestamp,
    intake::{Reading, Screen, Subject},
};

use crate::{file, machine::state::StateFolder, panes::read_screens};

/// A watcher looks every second, so this reads at every other look.
const GAP: Duration = Duration::from_millis(1500);
/// A terminal that cannot be read may hold each try up, so it is left alone this long.
const GAP_AFTER_FAILURE: Duration = Duration::from_secs(15);

#[derive(Debug, Default)]
struct Terminal {
    device: Option<PathBuf>,
    printed: Option<Timestamp>,
    screen: Option<Screen>,
    is_still: bool,
    /// The last moment at which the screen is known to have been so.
    known_at: Timestamp,
    tried: Option<Instant>,
}

impl Terminal {
    /// Linux notes a terminal's output only once in each eight seconds, so more may have come until their end.
    fn may_have_printed(&self) -> bool {
        self.printed.is_none_or(|printed| self.known_at.as_second() <= printed.as_second() | 7)
    }
}

/// The terminals by the ids of their processes.
#[derive(Debug, Default)]
pub(super) struct Screens {
    terminals: HashMap<u32, Terminal>,
    last_round: Option<Instant>,
}

impl Screens {
    pub(super) fn refresh(&mut self, state: &StateFolder, subjects: &[Subject]) {
        let (mut before, now) = (std::mem::take(&mut self.terminals), Timestamp::now());
        let is_a_round = self.last_round.is_none_or(|last| last.elapsed() >= GAP);
        if is_a_round {
            self.last_round = Some(Instant::now());
        }
        let mut due = Vec::new();
        for subject in subjects {
            let new = || Terminal { device: state.system.terminal(subject.pid()), ..Terminal::default() };
            let mut terminal = before.remove(&subject.pid()).unwrap_or_else(new);
            terminal.printed = terminal.device.as_deref().and_then(file::modified);
            let is_resting_after_failure =
                terminal.screen.is_none() && terminal.tried.is_some_and(|tried| tried.elapsed() < GAP_AFTER_FAILURE);
            if terminal.screen.is_some() && !terminal.may_have_printed() {
                (terminal.known_at, terminal.is_still) = (now, true);
            } else if terminal.device.is_some()
                && !is_resting_after_failure
                && (is_a_round || subject.has_requests() || terminal.tried.is_none())
            {
                due.push((subject.pid(), subject.pane()));
            }
            self.terminals.insert(subject.pid(), terminal);
        }
        if due.is_empty() {
            return;
        }
        let mut screens = read_screens(state.system, &state.settings.config_file(), &due);
        for (pid, _) in due {
            let (Some(terminal), screen) = (self.terminals.get_mut(&pid), screens.remove(&pid)) else { continue };
            terminal.tried = Some(Instant::now());
            // One slow answer of a busy machine must not blind the watcher, so a screen that was known is tried again at once.
            if screen.is_some() {
                terminal.is_still = terminal.screen == screen;
                (terminal.screen, terminal.known_at) = (screen, now);
            }
        }
    }

    pub(super) fn reading(&self, pid: u32) -> Option<Reading<'_>> {
        let terminal = self.terminals.get(&pid)?;
        // A first reading has none before it, but a terminal that has printed nothing for a while is still too.
        let is_still = terminal.is_still || !terminal.may_have_printed();
        Some(Reading { screen: terminal.screen.as_ref()?, at: terminal.known_at, is_still })
    }

    pub(super) fn printed(&self, pid: u32) -> Option<Timestamp> {
        self.terminals.get(&pid)?.printed
    }
}
