//! One module for each command or group: its options, and what it does.

pub(crate) mod chat;
#[cfg(feature = "screen")]
pub(crate) mod completions;
pub(crate) mod dashboard;
pub(crate) mod format;
pub(crate) mod hook;
pub(crate) mod jump;
pub(crate) mod message;
pub(crate) mod reviews;
#[cfg(feature = "server")]
pub(crate) mod serve;
pub(crate) mod setup;
pub(crate) mod statusline;
#[cfg(feature = "screen")]
pub(crate) mod team;
#[cfg(feature = "screen")]
pub(crate) mod watch;

use mow_core::json::Json;
use mow_store::Pruned;

fn pruned_json(pruned: Option<Pruned>) -> Json {
    match pruned {
        Some(Pruned { before, after, .. }) => {
            Json::object([("pruned", true.into()), ("before", before.into()), ("after", after.into())])
        }
        None => Json::object([("pruned", false.into()), ("reason", "File not found".into())]),
    }
}
