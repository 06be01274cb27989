//! What the machine's board and a project's have in common, with a screen or without.

use mow_core::{TimeZone, Timestamp, alerts::Alert};
use mow_render::{Line, MAX_WIDTH, alert_line};

use crate::{
    Context,
    failure::{Failure, Outcome},
    live::{App, Inbox, Output, Wake},
};

pub(super) trait Board: App {
    /// Takes in what has changed, sends the alerts, and returns the sequences for a terminal.
    fn reload(&mut self) -> String;
    fn news(&mut self) -> &mut News;
    /// What has happened since the last reload, for output that is no screen.
    fn plain_lines(&mut self) -> Vec<Line>;
}

/// An alert after the time of day, for output that is no screen.
pub(super) fn timed_line(alert: &Alert, zone: &TimeZone) -> Line {
    let clock = zone.to_datetime(Timestamp::now()).strftime("%H:%M ").to_string();
    Line::new().text(&clock).append(&alert_line(alert, MAX_WIDTH))
}

/// Warnings and failures, each to be shown once.
#[derive(Default)]
pub(super) struct News {
    standing: Vec<String>,
    unshown: Vec<String>,
    has_cleared: bool,
}

impl News {
    pub(super) fn note(&mut self, warnings: Vec<String>, failures: &mut Vec<String>) {
        self.unshown.extend(warnings.iter().filter(|warning| !self.standing.contains(warning)).cloned());
        self.unshown.append(failures);
        self.has_cleared = warnings.is_empty() && !self.standing.is_empty();
        self.standing = warnings;
    }

    /// What a screen's notice should now be: the first that is new, or nothing once the warnings have gone.
    pub(super) fn notice(&mut self) -> Option<String> {
        let first = self.unshown.drain(..).next();
        first.map(|news| format!("Warning: {news}")).or_else(|| self.has_cleared.then(String::new))
    }
}

/// Prints what happens as plain lines, until a signal or a closed pipe ends it.
pub(super) fn follow(board: &mut dyn Board, mut inbox: Inbox, context: &mut Context) -> Outcome {
    let output = Output::start(inbox.waker.clone())?;
    loop {
        board.reload();
        board.news().unshown.drain(..).for_each(|news| context.warn(news));
        output.write(&board.plain_lines().iter().map(|line| format!("{line}\n")).collect::<String>());
        if let Wake::Exit(code) = inbox.wait(board.tick()) {
            return Err(Failure::Exit(code));
        }
    }
}
