//! Marks each tmux window whose agent needs the person, in the window option `@mow`.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use mow_core::{
    Fleet,
    fleet::{Multiplexer, Pane},
};
use mow_render::state_mark;

use crate::{Machine, panes::tmux, replace::create_private_folder};

/// While there are marks they are checked this often, since a pane may move, and the watcher that had set them may end.
const CHECK_GAP: Duration = Duration::from_secs(3);
/// Waits until its input ends, as that does when mow ends in any way, and then takes all marks off the server `$0`.
const SWEEPER: &str = r#"trap '' HUP INT TERM; read -r line
for window in $(tmux -S "$0" list-windows -a -F '#{window_id}'); do tmux -S "$0" set-option -wu -t "$window" @mow; done >/dev/null"#;

/// The panes that need the person on each server, the most urgent first, each with its mark.
type Wanted = BTreeMap<String, Vec<(Pane, &'static str)>>;

/// Keeps the marks up to date on a thread of its own. Of several watchers, one at a time does that.
#[derive(Debug)]
#[doc(hidden)]
pub struct WindowMarks {
    machine: Machine,
    sent: Wanted,
    changes: mpsc::Sender<Wanted>,
}

impl WindowMarks {
    /// Starts the thread, which ends when this is dropped.
    pub fn start(machine: &Machine) -> io::Result<Self> {
        let (changes, received) = mpsc::channel();
        let keeper = Keeper { machine: machine.clone(), lock: None, sweepers: HashMap::new() };
        thread::Builder::new().spawn(move || keeper.follow(&received))?;
        Ok(Self { machine: machine.clone(), sent: Wanted::new(), changes })
    }

    /// Marks the windows of the agents in `fleet` that need the person, and no others.
    pub fn show(&mut self, fleet: &Fleet) {
        let mut wanted = Wanted::new();
        for agent in fleet.agents().iter().filter(|agent| agent.needs_person()) {
            if let Some(pane) = self.machine.pane_of(agent).filter(|pane| pane.multiplexer() == Multiplexer::Tmux)
                && let Some(server) = pane.server()
            {
                wanted.entry(server.to_owned()).or_default().push((pane, state_mark(agent.state())));
            }
        }
        if wanted != self.sent {
            self.sent.clone_from(&wanted);
            // The thread ends only after this sender has gone.
            let _ = self.changes.send(wanted);
        }
    }
}

struct Keeper {
    machine: Machine,
    lock: Option<File>,
    /// A sweeper runs for each server that has marks.
    sweepers: HashMap<String, Child>,
}

impl Keeper {
    fn follow(mut self, changes: &mpsc::Receiver<Wanted>) {
        let mut wanted = Wanted::new();
        loop {
            match changes.recv_timeout(if wanted.is_empty() { Duration::MAX } else { CHECK_GAP }) {
                Ok(changed) => wanted = changes.try_iter().last().unwrap_or(changed),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
            if let Err(error) = self.apply(&wanted) {
                log::debug!("The windows of tmux are not marked from here: {error}.");
            }
        }
    }

    fn take_lock(&self) -> io::Result<File> {
        create_private_folder(self.machine.state_folder())?;
        let lock = File::create(self.machine.state_folder().join("marks.lock"))?;
        lock.try_lock()?;
        Ok(lock)
    }

    fn apply(&mut self, wanted: &Wanted) -> io::Result<()> {
        for (_, mut sweeper) in self.sweepers.extract_if(|server, _| !wanted.contains_key(server)) {
            // Waiting closes its input first.
            sweeper.wait()?;
        }
        if wanted.is_empty() {
            self.lock = None;
            return Ok(());
        }
        let lock = match &self.lock {
            Some(lock) => lock,
            None => self.lock.insert(self.take_lock()?),
        };
        for (server, panes) in wanted {
            if !self.sweepers.contains_key(server) {
                // The sweeper holds the lock too, so that no other watcher sets marks until it has finished.
                let mut command = Command::new("/bin/sh");
                command.args(["-c", SWEEPER, server]).stdin(Stdio::piped()).stderr(Stdio::null());
                self.sweepers.insert(server.clone(), command.stdout(lock.try_clone()?).spawn()?);
            }
            tmux::mark_windows(server, panes);
        }
        Ok(())
    }
}
