//! Follows the board from async code until an agent needs the person, and then ends cleanly.

use mow_store::{Machine, Stopper, Update};
use tokio::sync::mpsc;

/// The board's updates. Dropping this ends the watcher's thread.
struct Updates {
    receiver: mpsc::Receiver<Update>,
    stopper: Stopper,
}

impl Drop for Updates {
    fn drop(&mut self) {
        self.stopper.stop();
    }
}

fn follow(machine: &Machine) -> Result<Updates, mow_store::Error> {
    let mut watcher = machine.watch()?;
    let (stopper, (sender, receiver)) = (watcher.stopper(), mpsc::channel(16));
    // A watcher blocks, so it gets a plain thread. With `spawn_blocking`, the runtime would wait for it at exit.
    std::thread::spawn(move || watcher.try_for_each(|update| sender.blocking_send(update).ok()));
    Ok(Updates { receiver, stopper })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
        let mut updates = follow(&Machine::from_env())?;
        while let Some(update) = updates.receiver.recv().await {
            if let Some(agent) = update.fleet().agents().iter().find(|agent| agent.needs_person()) {
                println!("{}", agent.headline().escape_debug());
                break;
            }
        }
        Ok(())
    })
}
