//! What comes with a report beside its signal: the place, the process, the name and the usage.

use jiff::Timestamp;

use crate::fleet::{Process, Report, Session, Signal, requests::Closed, session::Turn, subagents::Subagents, task};

/// Keeps what is known, unless there is news.
fn renew<T: Clone>(known: &mut Option<T>, news: &Option<T>) {
    if news.is_some() {
        known.clone_from(news);
    }
}

impl Session {
    /// Takes in the facts, and returns the requests that ended with an earlier process.
    pub(super) fn take_facts(&mut self, report: &Report, now: Timestamp) -> Vec<Closed> {
        if self.takes_place_of(report) {
            renew(&mut self.place, &report.place);
        }
        let closed = match report.process {
            Some(process) => self.take_process(process, report, now),
            None => Vec::new(),
        };
        // A note knows less of a pane than a hook does.
        if self.pane.is_none() || report.signal != Signal::Noted {
            renew(&mut self.pane, &report.pane);
        }
        // Likewise, a note only guesses at the transcript.
        if report.subagent.is_none() && (self.transcript.is_none() || report.signal != Signal::Noted) {
            renew(&mut self.transcript, &report.transcript);
        }
        renew(&mut self.origin, &report.origin);
        renew(&mut self.name, &report.name);
        renew(&mut self.phase, &report.phase);
        renew(&mut self.context, &report.context);
        renew(&mut self.cost, &report.cost);
        if !report.limits.is_empty() {
            self.limits.clone_from(&report.limits);
        }
        if report.subagent.is_none() {
            renew(&mut self.title, &report.title);
            self.task = task::after_prompt(self.task.take(), report.prompt.as_deref().unwrap_or_default());
        }
        closed
    }

    fn take_process(&mut self, process: Process, report: &Report, now: Timestamp) -> Vec<Closed> {
        let mut closed = Vec::new();
        match self.process {
            None => {}
            // The person acts on a row that may be out of date.
            Some(_) if matches!(report.signal, Signal::Dismissed | Signal::Read(_)) => return closed,
            Some(known) if known.may_be(process) && process.started().is_none() => return closed,
            Some(known) if known.may_be(process) => {}
            // A daemon reports for a session whose client is known.
            Some(_) if report.is_shared && !self.is_shared => return closed,
            // The client of a session in a daemon has been found.
            Some(_) if self.is_shared && report.signal == Signal::Noted => {}
            Some(_) => closed = self.begin_new_run(now),
        }
        self.process = Some(process);
        self.is_shared = report.is_shared;
        closed
    }

    /// A new process is a new run. What the old one asked or did went with it, though its failure still counts.
    fn begin_new_run(&mut self, now: Timestamp) -> Vec<Closed> {
        if self.turn != Turn::Failed {
            self.enter(Turn::Resting, "", now);
        }
        self.pane = None;
        self.claim = None;
        self.subagents = Subagents::default();
        self.requests.running.clear();
        self.requests.close_all(self.reported)
    }
}
