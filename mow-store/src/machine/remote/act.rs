//! Acting on an agent of another machine: mow over there does it, and this one reads its answer.

use std::time::Duration;

use mow_core::{
    Timestamp,
    fleet::{Agent, Multiplexer, Pane},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{call::Call, connection::Connection, error::LinkError, ssh::Purpose};
use crate::{
    file,
    panes::{Arrival, tmux},
    program::quoted,
};

const TIMEOUT: Duration = Duration::from_secs(8);

/// What one machine asks of another about an agent. `mow agents act` takes it as JSON, so its form must last.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Act {
    /// It is done only if the agent is still in the state that began at this time, by its own clock.
    Dismiss(Timestamp),
    Seen(Timestamp),
    Mute(Option<Duration>),
    Unmute,
    Peek,
    Jump,
    Log(Timestamp),
    Explain,
    Show,
    Rename(String),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reply<T> {
    pub(crate) mow_reply: Result<T, String>,
}

/// An agent, with the connection to its machine.
pub(crate) struct FarAgent<'a> {
    pub(super) connection: Connection,
    pub(super) agent: &'a Agent,
}

impl FarAgent<'_> {
    pub(crate) fn ask<T: DeserializeOwned>(&self, act: &Act) -> Result<T, LinkError> {
        let words = ["agents", "act", "--", self.agent.local_id(), &file::json(act)];
        let read = |line: &str| serde_json::from_str::<Reply<T>>(&line[line.find(r#"{"mow_reply""#)?..]).ok();
        let reply = Call::start(&self.connection, Purpose::Question, &words)?.answer(TIMEOUT, read)?;
        reply.mow_reply.map_err(LinkError::Refused)
    }

    /// From tmux it opens a window that attaches to the agent's pane over there, or goes back to that window.
    pub(crate) fn jump(&self) -> Result<Arrival, LinkError> {
        let Self { connection, agent } = self;
        let pane: Option<Pane> = self.ask(&Act::Jump)?;
        // These words may or may not pass through a shell, so they may hold nothing that one would read.
        let is_neutral =
            |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-%".contains(c));
        let pane = pane.filter(|pane| pane.multiplexer() == Multiplexer::Tmux);
        let address =
            pane.as_ref().and_then(|pane| Some(pane.id()).filter(is_neutral).zip(pane.server().filter(is_neutral)));
        let Some((id, socket)) = address else {
            let (name, folder) = (agent.name(), agent.place().folder().display());
            let way = match agent.resume().filter(|_| agent.is_detached()) {
                Some(command) => format!("in the background. Over there, run: {command}"),
                None => format!("in {folder}"),
            };
            return Ok(Arrival::Elsewhere(format!("{name} is on {}, {way}", connection.name())));
        };
        let command = connection.command_for(Purpose::Terminal);
        let mut words: Vec<_> = command.iter().map(String::as_str).collect();
        // Without `-E`, tmux would take the person's SSH agent and display out of that session, since this login has neither.
        words.extend(["env", "TMUX=", "tmux", "-u", "-S", socket, "attach", "-E", "-t", id]);
        if tmux::show_window(connection.name(), socket, &words).map_err(LinkError::Refused)? {
            return Ok(Arrival::There);
        }
        Ok(Arrival::ByHand(words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")))
    }
}
