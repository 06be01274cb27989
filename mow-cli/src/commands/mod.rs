//! One module for each command or group: its options, and what it does.

pub(crate) mod agents;
#[cfg(feature = "screen")]
pub(crate) mod alerts;
pub(crate) mod chat;
#[cfg(feature = "screen")]
pub(crate) mod completions;
pub(crate) mod dashboard;
pub(crate) mod doctor;
#[cfg(feature = "screen")]
pub(crate) mod editor;
pub(crate) mod follow;
pub(crate) mod format;
pub(crate) mod hook;
pub(crate) mod jump;
pub(crate) mod log;
pub(crate) mod machines;
pub(crate) mod message;
pub(crate) mod report;
pub(crate) mod reviews;
#[cfg(feature = "server")]
pub(crate) mod serve;
pub(crate) mod setup;
pub(crate) mod statusline;
#[cfg(feature = "screen")]
pub(crate) mod team;
pub(crate) mod uninstall;
mod wait;
pub(crate) mod waits;
#[cfg(feature = "screen")]
pub(crate) mod watch;
#[cfg(feature = "screen")]
pub(crate) mod welcome;

use mow_store::Pruned;
use serde::Serialize;

/// What a prune prints.
#[derive(Serialize)]
#[serde(untagged)]
enum PruneReply {
    Done { pruned: bool, before: usize, after: usize },
    NoFile { pruned: bool, reason: &'static str },
}

impl From<Option<Pruned>> for PruneReply {
    fn from(pruned: Option<Pruned>) -> Self {
        match pruned {
            Some(Pruned { before, after, .. }) => Self::Done { pruned: true, before, after },
            None => Self::NoFile { pruned: false, reason: "File not found" },
        }
    }
}

/// Starts the alerts if they are on and nothing runs them. Only the whole program can, and not the Node binding.
#[cfg_attr(not(feature = "screen"), allow(unused_variables))]
fn start_alerts_if_missing(machine: &mow_store::Machine) {
    #[cfg(feature = "screen")]
    alerts::start_if_missing(machine);
}
