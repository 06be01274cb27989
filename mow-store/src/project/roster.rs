//! The heartbeats that release 0.1, and programs that call [`Project::observe`], keep in the project.
#![allow(deprecated, reason = "what the deprecated roster saved must still be read")]

use std::path::PathBuf;

use mow_core::{
    Timestamp,
    agents::{HookPayload, Post, Roster},
    json::Json,
};

use super::lock::TIMEOUT;
use crate::{Error, Project, Warning, file};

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
    /// [`Machine::hook`](crate::Machine::hook) knows more, and writes nothing into the project.
    ///
    /// # Errors
    ///
    /// The same as [`add_event`](Self::add_event).
    pub fn observe(&self, payload: &HookPayload, post: Post, warnings: &mut Vec<Warning>) -> Result<(), Error> {
        // A stuck lock must not hold up each tool call for as long as an alert is worth waiting.
        let mut writer = self.writer(if payload.is_prompt() { TIMEOUT } else { TIMEOUT / 8 }, warnings)?;
        let now = Timestamp::now();
        let mut roster = self.roster(now);
        for event in roster.observe(payload, post, writer.board(), now) {
            writer.add(&event)?;
        }
        writer.lock.overwrite(&self.roster_file(), &roster.to_json().to_string())
    }

    /// Clears what the project's own files say of a session that now reports to the machine.
    pub(crate) fn hand_over(&self, session: &str) -> Result<(), Error> {
        let now = Timestamp::now();
        let is_pinned = || {
            self.logged_board(&mut Vec::new())
                .0
                .pins()
                .iter()
                .any(|pin| pin.agent().is_some_and(|id| id.starts_with(session)))
        };
        if !self.roster_file().exists()
            || !(self.roster(now).iter().any(|(id, _)| id.starts_with(session)) || is_pinned())
        {
            return Ok(());
        }
        let mut writer = self.writer(TIMEOUT / 8, &mut Vec::new())?;
        let mut roster = self.roster(now);
        for event in roster.hand_over(session, writer.board(), now) {
            writer.add(&event)?;
        }
        writer.lock.overwrite(&self.roster_file(), &roster.to_json().to_string())
    }
}
