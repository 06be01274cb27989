//! The sessions that are over, each with the command that brings it back.

use std::{collections::HashMap, path::Path};

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::{
    agents::{log::KEPT, sessions::Session, system::Place},
    time,
};

/// An interactive session that had a prompt and is over. It serializes as an entry of `mow agents ended --json`.
///
/// ```
/// use mow_core::fleet::EndedAgent;
///
/// let agent: EndedAgent = serde_json::from_str(r#"{"id": "claude:6f1c", "host": "claude", "name": "shop", "folder": "/work/shop",
///     "task": "Fix the login", "ended": "2026-02-20T10:05:00Z", "cut_short": true, "resume": "cd /work/shop && claude --resume 6f1c"}"#)?;
/// assert!(agent.was_cut_short());
/// assert_eq!(agent.resume(), "cd /work/shop && claude --resume 6f1c");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EndedAgent {
    id: String,
    host: String,
    name: String,
    folder: Option<String>,
    task: Option<String>,
    #[serde(serialize_with = "time::iso")]
    ended: Timestamp,
    cut_short: bool,
    #[serde(default)]
    unread: bool,
    resume: String,
}

/// What was left undone when a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeftOver {
    Nothing,
    /// It had finished a turn that the person had not seen.
    UnreadTurn,
    OpenTurn,
}

impl EndedAgent {
    /// Returns the entry for a session, if it can be resumed.
    pub(crate) fn new(session: &Session, ended: Timestamp, left_over: LeftOver) -> Option<Self> {
        Some(Self {
            resume: session.resume_command(false).filter(|_| session.client.parent().is_none())?,
            id: format!("{}:{}", session.host(), session.identity.native_id()),
            host: session.host().to_string(),
            name: session.identity.shown_name(),
            folder: session.place().map(Place::folder).and_then(Path::to_str).map(str::to_owned),
            task: session.task_text().map(str::to_owned),
            ended: time::to_millisecond(ended),
            cut_short: left_over == LeftOver::OpenTurn,
            unread: left_over == LeftOver::UnreadTurn,
        })
    }

    /// Returns the id that the session had on the board.
    #[doc(hidden)]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the name that the session had on the board.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns what the session was last asked to do.
    #[doc(hidden)]
    pub fn task(&self) -> Option<&str> {
        self.task.as_deref()
    }

    /// Returns when the session ended. For one that died, that is its last news.
    #[doc(hidden)]
    pub fn ended(&self) -> Timestamp {
        self.ended
    }

    /// Returns whether the session ended in the middle of a turn.
    #[doc(hidden)]
    pub fn was_cut_short(&self) -> bool {
        self.cut_short
    }

    /// Returns whether the session had finished a turn that the person had not seen.
    #[doc(hidden)]
    pub fn is_unread(&self) -> bool {
        self.unread
    }

    /// Returns the shell command that resumes it in its folder.
    pub fn resume(&self) -> &str {
        &self.resume
    }
}

/// The sessions that ended in the last seven days. Those that were cut short or unread come first, and then the newest.
/// It serializes as `mow agents ended --json` prints it.
///
/// ```
/// use mow_core::{Timestamp, fleet::EndedAgents};
///
/// let none = EndedAgents::new([], Timestamp::now());
/// assert_eq!(serde_json::to_string(&none)?, r#"{"version":1,"agents":[]}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndedAgents(Vec<EndedAgent>);

impl EndedAgents {
    /// A session that has ended more than once is listed by its last end.
    #[doc(hidden)]
    pub fn new(ends: impl IntoIterator<Item = EndedAgent>, now: Timestamp) -> Self {
        let mut ends: Vec<_> = ends.into_iter().filter(|end| time::since(end.ended, now) < KEPT).collect();
        ends.sort_by_key(|end| end.ended);
        let mut by_id = HashMap::<String, EndedAgent>::new();
        for mut end in ends {
            // A run that was resumed and got no prompt has no task of its own.
            end.task = end.task.or_else(|| by_id.get(&end.id)?.task.clone());
            by_id.insert(end.id.clone(), end);
        }
        let mut agents: Vec<_> = by_id.into_values().collect();
        agents.sort_by_cached_key(|agent| {
            std::cmp::Reverse((agent.cut_short || agent.unread, agent.ended, agent.id.clone()))
        });
        Self(agents)
    }

    /// Returns the sessions, in order.
    pub fn agents(&self) -> &[EndedAgent] {
        &self.0
    }
}

impl Serialize for EndedAgents {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Listed<'a> {
            version: u32,
            agents: &'a [EndedAgent],
        }
        Listed { version: 1, agents: &self.0 }.serialize(serializer)
    }
}
