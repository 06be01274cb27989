//! The process that runs a session, its terminal, and its transcript.
//!
//! The worker runs a session, and a viewer shows it. Mostly they are one process. For a session in a daemon, `process`
//! is its viewer once that has been found, and until then the daemon.

use super::update::update;
use crate::agents::{
    reports::{Report, Signal},
    system::{Origin, Pane, Process, Role},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Client {
    pub(super) process: Option<Process>,
    /// The process serves other sessions too.
    pub(super) is_shared: bool,
    /// Its viewer ended, and its daemon went on with it.
    pub(super) is_detached: bool,
    /// What a viewer needs to attach to its worker.
    pub(super) address: Option<String>,
    pub(super) origin: Option<Origin>,
    pub(super) pane: Option<Pane>,
    pub(super) transcript: Option<String>,
}

/// Whether a report comes from the run that its session knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Run {
    Same,
    /// Another process has taken the session over.
    New,
}

impl Client {
    /// Takes the process, the pane, the transcript and the origin that `report` has.
    pub(super) fn update(&mut self, report: &Report) -> Run {
        // The person acts on a row that may be out of date. It tells only of a viewer that has attached since.
        if matches!(report.signal, Signal::Dismissed | Signal::Read(_)) && self.process.is_some() {
            if let Some(viewer) = report.process.filter(|_| self.is_detached) {
                self.attach(viewer, report.pane.clone());
            }
            return Run::Same;
        }
        let run = report.process.map_or(Run::Same, |process| self.take_process(process, report));
        if run == Run::New {
            self.pane = None;
            self.is_detached = false;
            self.address = None;
        }
        // A status line or a status file names no pane's server, and only guesses at the transcript. So a hook's values stay.
        let is_a_note = report.signal == Signal::FactsOnly;
        if self.pane.is_none() || !is_a_note {
            update(&mut self.pane, &report.pane);
        }
        if report.hook.subagent.is_none() && (self.transcript.is_none() || !is_a_note) {
            update(&mut self.transcript, &report.hook.transcript);
        }
        update(&mut self.origin, &report.found.origin);
        update(&mut self.address, &report.hook.address);
        run
    }

    fn take_process(&mut self, process: Process, report: &Report) -> Run {
        let run = match self.process {
            None => Run::Same,

            Some(known) if known.may_be(process) && process.started().is_none() => return Run::Same,
            Some(known) if known.may_be(process) => Run::Same,
            // A daemon reports for a session whose client is known.
            Some(_) if report.found.is_shared && !self.is_shared => return Run::Same,
            // The client of a session in a daemon has been found.
            Some(_) if self.is_shared && report.signal == Signal::FactsOnly => Run::Same,
            Some(_) => Run::New,
        };
        self.process = Some(process);
        self.is_shared = report.found.is_shared;
        self.is_detached &= report.found.is_shared;
        run
    }

    fn attach(&mut self, viewer: Process, pane: Option<Pane>) {
        self.process = Some(viewer);
        self.is_shared = false;
        self.is_detached = false;
        self.pane = pane;
    }

    /// Leaves the session to its daemon alone. It `is_detached` unless some other viewer must be showing it.
    pub(crate) fn forget_viewer(&mut self, is_detached: bool) {
        self.process = self.server();
        self.is_shared = true;
        self.is_detached = is_detached;
        self.pane = None;
    }

    /// Returns the server or the daemon that runs it.
    pub(crate) fn server(&self) -> Option<Process> {
        self.origin.as_ref()?.server
    }

    /// Returns the terminal client that shows it, if a daemon runs it.
    pub(crate) fn viewer(&self) -> Option<Process> {
        self.server().and(self.own_process())
    }

    pub(crate) fn is_detached(&self) -> bool {
        self.is_detached
    }

    pub(crate) fn address(&self) -> Option<&str> {
        self.address.as_deref()
    }

    pub(super) fn forget_process(&mut self) {
        self.process = None;
        self.pane = None;
    }

    /// Returns the process, unless that serves other sessions too.
    pub(crate) fn own_process(&self) -> Option<Process> {
        self.process.filter(|_| !self.is_shared)
    }

    /// Returns the process whose children are the session's commands and hooks.
    pub(crate) fn runner(&self) -> Option<Process> {
        self.server().or(self.process)
    }

    /// Returns how it was started, if a hook has looked.
    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub(crate) fn role(&self) -> Role {
        self.origin.as_ref().map_or(Role::Interactive, |origin| origin.role)
    }

    pub(super) fn has_terminal(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.has_terminal)
    }

    /// Returns the host's id for the session that it is a teammate of.
    pub(crate) fn lead(&self) -> Option<&str> {
        self.origin.as_ref()?.lead.as_deref()
    }

    /// Returns the process of the agent that runs it as a tool.
    pub(crate) fn parent(&self) -> Option<Process> {
        self.origin.as_ref()?.parent
    }

    /// Returns whether the session runs in a daemon, and the client in its terminal has not been found.
    pub(crate) fn is_missing(&self) -> bool {
        self.is_shared && !self.is_detached && self.origin.as_ref().is_none_or(|origin| origin.role == Role::Daemon)
    }

    pub(crate) fn pane(&self) -> Option<&Pane> {
        self.pane.as_ref()
    }

    pub(crate) fn transcript(&self) -> Option<&str> {
        self.transcript.as_deref()
    }
}
