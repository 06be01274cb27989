//! What happened to the agents, for a person who was away.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{time, words::parse_as_word};

/// How long entries are kept.
#[doc(hidden)]
pub const KEPT: Duration = Duration::from_secs(7 * 24 * 3600);

/// What an entry tells of.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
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
pub enum Event {
    /// The agent got a prompt.
    Prompted,
    /// It raised a request.
    Asked,
    /// A request ended. The detail starts with how.
    Answered,
    /// It finished a turn.
    Finished,
    /// It failed.
    Failed,
    /// Its session ended.
    Ended,
}

parse_as_word!(Event, "the event");

/// One thing that happened. It serializes as an entry of `mow log --json`.
///
/// ```
/// use mow_core::log::{Entry, Event};
///
/// // An entry of `mow log --json`.
/// let entry: Entry = serde_json::from_str(r#"{"at": "2026-02-20T10:05:00Z", "agent": "claude:6f1c", "name": "shop",
///     "project": "shop", "event": "asked", "detail": "Bash: npm test"}"#)?;
/// assert_eq!((entry.name(), entry.event(), entry.detail()), ("shop", Event::Asked, "Bash: npm test"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    #[serde(serialize_with = "time::iso")]
    pub(crate) at: Timestamp,
    pub(crate) agent: String,
    pub(crate) name: String,
    pub(crate) project: Option<String>,
    pub(crate) event: Event,
    pub(crate) detail: Option<String>,
}

impl Entry {
    /// Gives it the name that its agent has claimed since.
    #[must_use]
    pub(crate) fn with_name(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Returns when the entry happened.
    pub fn at(&self) -> Timestamp {
        self.at
    }

    /// Returns the agent's name. For one that has left the board, it is the name that it had then.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns what happened.
    pub fn event(&self) -> Event {
        self.event
    }

    /// Returns what was prompted, asked or said, masked. It may be empty.
    pub fn detail(&self) -> &str {
        self.detail.as_deref().unwrap_or_default()
    }
}

/// Entries, oldest first. It serializes as `mow log --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Log {
    version: u32,
    pub(crate) entries: Vec<Entry>,
}

impl Log {
    /// Sorts the entries. One that was written twice, as after a kill, counts once.
    #[doc(hidden)]
    pub fn new(entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|entry| entry.at);
        let mut known = std::collections::HashSet::new();
        let is_new: Vec<_> = entries
            .iter()
            .map(|it| known.insert((it.at, &it.agent, it.event, (it.event != Event::Failed).then_some(&it.detail))))
            .collect();
        let entries = entries.into_iter().zip(is_new).filter_map(|(entry, is_new)| is_new.then_some(entry)).collect();
        Self { version: 1, entries }
    }

    /// Keeps the entries of the agent with this id or name, else of those whose ids start so, with or without the host.
    #[must_use]
    #[doc(hidden)]
    pub fn of_agent(mut self, id: &str) -> Self {
        let ids =
            |entry: &'_ Entry| [entry.agent.clone(), entry.agent.split_once(':').unwrap_or_default().1.to_owned()];
        let is_named = |entry: &Entry| entry.name == id || ids(entry).iter().any(|own| own == id);
        if self.entries.iter().any(is_named) {
            self.entries.retain(is_named);
        } else {
            self.entries.retain(|entry| ids(entry).iter().any(|own| own.starts_with(id)));
        }
        self
    }

    /// Returns the entries, oldest first.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}
