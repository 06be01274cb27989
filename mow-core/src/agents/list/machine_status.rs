//! Another machine's entry in the list.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{time, words::parse_as_word};

/// Where the link to another machine stands.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[doc(hidden)]
pub enum LinkState {
    /// The first try is under way.
    Connecting,
    /// Its lists arrive.
    Connected,
    /// It cannot be reached, or has gone silent.
    Unreachable,
}

parse_as_word!(LinkState, "the state");

/// Another machine on the board. It serializes as an entry of `machines`.
///
/// ```
/// use mow_core::{Fleet, fleet::LinkState};
///
/// let fleet: Fleet = serde_json::from_str(r#"{"version": 1, "now": "2026-02-20T10:05:00Z", "agents": [],
///     "machines": [{"name": "build", "state": "unreachable", "detail": "No route to host", "heard": null}]}"#)?;
/// let down = fleet.machines().iter().find(|machine| machine.state() == LinkState::Unreachable).unwrap();
/// assert_eq!((down.name(), down.detail()), ("build", Some("No route to host")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[doc(hidden)]
pub struct MachineStatus {
    pub(crate) name: String,
    pub(crate) state: LinkState,
    pub(crate) detail: Option<String>,
    #[serde(serialize_with = "time::optional_iso")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<time::Iso>"))]
    pub(crate) heard: Option<Timestamp>,
    /// Before this time nobody here could have heard it, as this machine slept or no watcher ran.
    #[serde(skip)]
    pub(crate) listening_since: Option<Timestamp>,
    /// Until this time its rows may be old lists that have queued up.
    #[serde(skip)]
    pub(crate) behind_until: Option<Timestamp>,
}

impl MachineStatus {
    /// Returns the name that the person gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns where the link stands.
    pub fn state(&self) -> LinkState {
        self.state
    }

    /// Returns why the machine is unreachable, and what to do about that.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// Returns when the machine's last list arrived.
    pub fn heard(&self) -> Option<Timestamp> {
        self.heard
    }
}
