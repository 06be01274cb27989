//! Other machines. mow runs itself over there, through a command that the person already has, and reads the list.

mod act;
mod call;
mod link;
mod settings;

use std::{path::PathBuf, thread, time::Duration};

pub(crate) use act::Act;
use call::Call;
pub(super) use link::Link;
use mow_core::{
    Fleet, Timestamp,
    fleet::internal::{Heard, Remote},
    time,
};
pub use settings::Connection;

use super::Machine;
use crate::{Warning, file};

/// With what ending its calls takes, a list waits under 3 seconds for the machines.
const PATIENCE: Duration = Duration::from_millis(2700);
/// A watcher renews the file of what it has heard well within this time.
const WATCHED: Duration = Duration::from_secs(15);
/// What a watcher heard of a machine that is out of reach stays in the list for this long.
const REMEMBERED: Duration = Duration::from_secs(24 * 3600);

impl Machine {
    /// The same machine, with no others on its board.
    #[must_use]
    pub fn local(self) -> Self {
        Self { is_local: true, ..self }
    }

    pub(super) fn heard_file(&self, connection: &Connection) -> PathBuf {
        self.state.join("machines").join(format!("{}.json", connection.name()))
    }

    /// What a watcher has written down of a machine, no longer ago than `within`.
    fn heard_of(&self, connection: &Connection, within: Duration) -> Option<Remote> {
        let path = self.heard_file(connection);
        file::modified(&path).filter(|renewed| time::since(*renewed, Timestamp::now()) < within)?;
        serde_json::from_str(&file::read(&path).ok()??).ok()
    }

    fn ask(&self, connection: &Connection, patience: Duration) -> Remote {
        let mut remote = Remote::new(connection.name());
        let read = |line: &str| (remote.hear(line, Timestamp::now()) == Heard::News).then_some(());
        let answer =
            Call::start(connection, &["agents", "--json", "--local"]).and_then(|call| call.answer(patience, read));
        if let Err(cause) = answer {
            remote = self.heard_of(connection, REMEMBERED).unwrap_or(remote);
            remote.lose(&cause);
        }
        remote
    }

    /// Tries a connection, for as long as `patience`. The fleet has that machine and its agents alone.
    pub fn reach(&self, connection: &Connection, patience: Duration) -> Fleet {
        let remote = self.ask(connection, patience);
        Fleet::new([], Timestamp::now()).with_remotes([&remote])
    }

    /// Asks every other machine at once, and adds their agents to `own`.
    #[doc(hidden)]
    pub fn with_other_machines(&self, own: Fleet, warnings: &mut Vec<Warning>) -> Fleet {
        let connections = self.connections(warnings);
        let remotes: Vec<_> = thread::scope(|scope| {
            let start = |connection| thread::Builder::new().spawn_scoped(scope, move || self.ask(connection, PATIENCE));
            let calls: Vec<_> = connections.iter().map(start).collect();
            let answers = calls.into_iter().map(|call| call.ok()?.join().ok());
            answers.zip(&connections).map(|(remote, it)| remote.unwrap_or_else(|| Remote::new(it.name()))).collect()
        });
        own.with_remotes(&remotes)
    }

    /// [`fleet`](Self::fleet), which never connects: of other machines it has what a running watcher last heard.
    pub fn fleet_as_heard(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        let remotes: Vec<_> = self.connections(warnings).iter().filter_map(|it| self.heard_of(it, WATCHED)).collect();
        self.own_fleet(now, warnings).with_remotes(&remotes)
    }
}
