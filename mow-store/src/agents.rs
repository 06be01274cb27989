//! The heartbeats of agents that report through hooks.

use std::path::PathBuf;

use mow_core::{
    Timestamp,
    agents::{HookPayload, Post, Roster},
    json::Json,
};

use crate::{
    Error, Project, Warning,
    file::{self, Sync},
    lock::PATIENCE,
};

impl Project {
    pub(crate) fn roster_file(&self) -> PathBuf {
        self.private("agents.json")
    }

    /// Heartbeats are renewed all the time, so unreadable ones are simply forgotten.
    pub(crate) fn roster(&self, now: Timestamp) -> Roster {
        let saved = file::read(&self.roster_file()).ok().flatten().and_then(|text| Json::parse(&text).ok());
        Roster::from_json(&saved.unwrap_or_default(), now)
    }

    /// Notes what a hook says about the agent at `post`, and logs whatever raises or clears its pin.
    ///
    /// # Errors
    ///
    /// As [`add_event`](Self::add_event).
    pub fn observe(&self, payload: &HookPayload, post: Post, warnings: &mut Vec<Warning>) -> Result<(), Error> {
        let mut writer = self.writer(PATIENCE, warnings)?;
        let now = Timestamp::now();
        let mut roster = self.roster(now);
        for event in roster.observe(payload, post, writer.board(), now) {
            writer.add(&event)?;
        }
        writer.lock.replace(&self.roster_file(), &roster.to_json().to_string(), Sync::No)
    }
}
