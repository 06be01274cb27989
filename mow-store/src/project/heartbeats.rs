//! Reads the heartbeats that the hooks of format version 1 stored in a project.

use std::path::PathBuf;

use mow_core::{Timestamp, dashboard::Heartbeat, json::Json};

use super::lock::TIMEOUT;
use crate::{Error, Project, file};

impl Project {
    pub(super) fn heartbeats_file(&self) -> PathBuf {
        self.private("agents.json")
    }

    /// Returns `None` if there is no such file. A heartbeat counts only for a day, so a damaged file needs no warning.
    fn read_heartbeats_file(&self) -> Option<Json> {
        Some(Json::parse(&file::read(&self.heartbeats_file()).ok()??).unwrap_or_default())
    }

    pub(super) fn heartbeats(&self, now: Timestamp) -> Vec<Heartbeat> {
        Heartbeat::all_in(&self.read_heartbeats_file().unwrap_or_default(), now)
    }

    /// Clears the heartbeats and the pins of a session that now reports to the machine.
    pub(crate) fn hand_over(&self, session: &str) -> Result<(), Error> {
        let Some(mut heartbeats) = self.read_heartbeats_file() else { return Ok(()) };
        let now = Timestamp::now();
        let has_heartbeat = Heartbeat::remove_session(&mut heartbeats, session);
        let has_pin = || !Heartbeat::events_of_leaving(session, &self.logged_board(&mut Vec::new()).0, now).is_empty();
        if !has_heartbeat && !has_pin() {
            return Ok(());
        }
        // A hook calls this, and must not wait long for a lock.
        let mut writer = self.writer(TIMEOUT / 8, &mut Vec::new())?;
        for event in Heartbeat::events_of_leaving(session, writer.board(), now) {
            writer.add(&[event])?;
        }
        let mut heartbeats = self.read_heartbeats_file().unwrap_or_default();
        Heartbeat::remove_session(&mut heartbeats, session);
        writer.lock.overwrite(&self.heartbeats_file(), &heartbeats.to_string())
    }
}
