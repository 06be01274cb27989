//! One module for each command or group: its options, and what it does.

pub(crate) mod agents;
pub(crate) mod chat;
#[cfg(feature = "screen")]
pub(crate) mod completions;
pub(crate) mod dashboard;
pub(crate) mod doctor;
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
pub(crate) mod waits;
#[cfg(feature = "screen")]
pub(crate) mod watch;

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
