//! The heartbeats of agents that report through hooks.

use std::path::PathBuf;

use mow_core::{
    Timestamp,
    agents::{HookPayload, Post, Roster},
    json::Json,
};

use crate::{Error, Project, Warning, file, lock::PATIENCE};

impl Project {
    pub(crate) fn roster_file(&self) -> PathBuf {
        self.private("agents.json")
    }

    /// Heartbeats are renewed all the time, so unreadable ones are simply forgotten.
    pub(crate) fn roster(&self, now: Timestamp) -> Roster {
        let read = || Json::parse(&file::read(&self.roster_file()).ok().flatten().unwrap_or_else(|| "{}".to_owned()));
        // The file is overwritten in place, so a read may, rarely, meet a write.
        Roster::from_json(&read().or_else(|_| read()).unwrap_or_default(), now)
    }

    /// Notes what a hook says about the agent at `post`, and logs whatever raises or clears its pin.
    ///
    /// # Errors
    ///
    /// As [`add_event`](Self::add_event).
    pub fn observe(&self, payload: &HookPayload, post: Post, warnings: &mut Vec<Warning>) -> Result<(), Error> {
        // A stuck lock must not hold up each tool call for as long as an alert is worth waiting.
        let mut writer = self.writer(if payload.is_prompt() { PATIENCE } else { PATIENCE / 8 }, warnings)?;
        let now = Timestamp::now();
        let mut roster = self.roster(now);
        for event in roster.observe(payload, post, writer.board(), now) {
            writer.add(&event)?;
        }
        writer.lock.overwrite(&self.roster_file(), &roster.to_json().to_string())
    }
}
