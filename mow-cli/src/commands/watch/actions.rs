//! What the board does for the person. On another machine that takes a while, so there it is done on a thread.

use std::{sync::mpsc, thread};

use mow_core::{
    fleet::{Agent, Details, LineCount},
    log::Log,
};
use mow_store::Machine;

use crate::live::Waker;

/// What came of an action.
pub(super) enum Done {
    /// With what to tell the person, if anything.
    Acted(Option<String>),
    /// With what to tell the person, unless they are there now.
    Jumped(Option<String>),
    /// The text of the terminal of the agent with this id, and its log and details if those were asked for.
    Looked { id: String, terminal: String, log: Option<Log>, details: Option<Result<Box<Details>, String>> },
    /// What git says of the open agent's files.
    Counted(Vec<LineCount>),
}

pub(super) struct Actions {
    machine: Machine,
    waker: Waker,
    sender: mpsc::Sender<Done>,
    done: mpsc::Receiver<Done>,
}

impl Actions {
    pub(super) fn new(machine: &Machine, waker: Waker) -> Self {
        let (sender, done) = mpsc::channel();
        Self { machine: machine.clone(), waker, sender, done }
    }

    pub(super) fn run(&self, agent: &Agent, work: impl FnOnce(&Machine, &Agent) -> Done + Send + 'static) {
        // Sending fails only once the board has ended.
        if agent.machine().is_none() {
            let _ = self.sender.send(work(&self.machine, agent));
            return;
        }
        self.run_on_a_thread(agent, work);
    }

    pub(super) fn run_on_a_thread(&self, agent: &Agent, work: impl FnOnce(&Machine, &Agent) -> Done + Send + 'static) {
        let (machine, agent, sender, waker) =
            (self.machine.clone(), agent.clone(), self.sender.clone(), self.waker.clone());
        let started = thread::Builder::new().spawn(move || {
            let _ = sender.send(work(&machine, &agent));
            waker.refresh();
        });
        if let Err(error) = started {
            let _ = self.sender.send(Done::Acted(Some(error.to_string())));
        }
    }

    pub(super) fn take_done(&self) -> Vec<Done> {
        self.done.try_iter().collect()
    }
}
