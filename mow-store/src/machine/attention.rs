//! What the person tells the board of an agent: that they have seen it, dismiss it, or mute it.

use std::{path::PathBuf, time::Duration};

use mow_core::{
    Timestamp,
    fleet::{Agent, Report, internal::Mutes},
};

use super::{
    Act, Machine,
    locked::{Locked, PATIENCE},
    process,
};
use crate::{Error, file};

impl Machine {
    fn act_remotely(&self, agent: &Agent, act: &Act) -> Result<(), Error> {
        self.ask_remote(agent, act).map_err(std::io::Error::other).map_err(Error::to("change", agent.id().as_ref()))
    }

    /// Clears an agent's requests, its failure or its loop, and marks its finished turn as seen.
    ///
    /// # Errors
    ///
    /// As [`report`](Self::report).
    pub fn dismiss(&self, agent: &Agent) -> Result<(), Error> {
        if agent.machine().is_some() {
            return self.act_remotely(agent, &Act::Dismiss(agent.on_own_clock(agent.since())));
        }
        if agent.is_stuck() { self.report(Report::dismissal_of(agent)) } else { self.mark_seen(agent) }
    }

    /// Notes that the person has seen an agent's finished turn, so that it is no longer [unread](Agent::is_unread).
    ///
    /// # Errors
    ///
    /// As [`report`](Self::report).
    pub fn mark_seen(&self, agent: &Agent) -> Result<(), Error> {
        match agent.machine() {
            _ if !agent.is_unread() => Ok(()),
            None => self.report(Report::seen(agent)),
            Some(_) => self.act_remotely(agent, &Act::Seen(agent.on_own_clock(agent.since()))),
        }
    }

    /// Mutes an agent for a time, or until it is unmuted. The mute goes with its client, so it lasts through `/clear`.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{Report, State}};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// let fleet = || machine.fleet(Timestamp::now(), &mut Vec::new());
    /// machine.report(Report::custom("deploy", State::Waiting))?;
    /// machine.mute(fleet().find("deploy")?, None)?;
    /// assert_eq!(fleet().count(State::Waiting), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When the list of mutes cannot be changed.
    pub fn mute(&self, agent: &Agent, length: Option<Duration>) -> Result<(), Error> {
        if agent.machine().is_some() {
            return self.act_remotely(agent, &Act::Mute(length));
        }
        let until = length.and_then(|length| Timestamp::now().checked_add(length).ok());
        self.change_mutes(|mutes| mutes.add(agent, until))
    }

    /// Takes back a [`mute`](Self::mute).
    ///
    /// # Errors
    ///
    /// As that.
    pub fn unmute(&self, agent: &Agent) -> Result<(), Error> {
        if agent.machine().is_some() {
            return self.act_remotely(agent, &Act::Unmute);
        }
        self.change_mutes(|mutes| mutes.remove(agent))
    }

    pub(super) fn mutes_file(&self) -> PathBuf {
        self.state.join("mutes.json")
    }

    /// A list that cannot be read mutes nobody, since a needless alert costs less than a lost one.
    pub(super) fn mutes(&self) -> Mutes {
        let text = file::read(&self.mutes_file()).ok().flatten().unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    fn change_mutes(&self, change: impl FnOnce(&mut Mutes)) -> Result<(), Error> {
        let file = Locked::open(&self.mutes_file(), PATIENCE)?;
        let mut mutes: Mutes = serde_json::from_slice(&file.bytes).unwrap_or_default();
        mutes.forget_old(Timestamp::now(), process::is_dead);
        change(&mut mutes);
        file.save(file::json(&mutes))
    }
}
