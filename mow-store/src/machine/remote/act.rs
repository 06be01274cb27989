//! Acting on an agent of another machine: mow over there does it, and this one reads its answer.

use std::time::Duration;

use mow_core::{
    Timestamp,
    fleet::{Agent, Multiplexer, mask},
    log::Log,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Connection, call::Call};
use crate::{Arrival, Machine, panes::tmux, program::quoted};

const PATIENCE: Duration = Duration::from_secs(8);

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
}

#[derive(Serialize, Deserialize)]
struct Reply<T> {
    mow_reply: Result<T, String>,
}

impl Machine {
    /// Does what another machine asks about the agent with this id, and returns the line to answer with.
    #[doc(hidden)]
    pub fn act_for_peer(&self, id: &str, act: &str) -> String {
        let act = serde_json::from_str(act).map_err(|_| "mow is too old there for this".to_owned());
        crate::file::json(&Reply { mow_reply: act.and_then(|act| self.clone().local().act(id, act)) })
    }

    fn act(&self, id: &str, act: Act) -> Result<serde_json::Value, String> {
        let fleet = self.fleet(Timestamp::now(), &mut Vec::new());
        let agent = fleet.agents().iter().find(|agent| agent.id() == id).ok_or("the agent has gone")?;
        let done = match act {
            Act::Dismiss(since) | Act::Seen(since) if since.as_millisecond() != agent.since().as_millisecond() => {
                Ok(())
            }
            Act::Dismiss(_) => self.dismiss(agent),
            Act::Seen(_) => self.mark_seen(agent),
            Act::Mute(length) => self.mute(agent, length),
            Act::Unmute => self.unmute(agent),
            Act::Peek => return self.peek(agent).map(Into::into).map_err(|cause| cause.to_string()),
            Act::Log(since) => return Ok(serde_json::json!(self.log_of(agent, since))),
            Act::Jump => {
                self.jump(agent).map_err(|cause| cause.to_string())?;
                return Ok(serde_json::json!(self.pane_of(agent)));
            }
        };
        done.map(|()| serde_json::Value::Null).map_err(|error| error.to_string())
    }

    fn connection_of(&self, agent: &Agent) -> Result<Connection, String> {
        let own = self.connections(&mut Vec::new()).into_iter().find(|it| Some(it.name()) == agent.machine());
        own.ok_or_else(|| "its machine is not in the settings".to_owned())
    }

    pub(crate) fn ask_remote<T: DeserializeOwned>(&self, agent: &Agent, act: &Act) -> Result<T, String> {
        let connection = self.connection_of(agent)?;
        let words = ["agents", "act", "--", agent.local_id(), &crate::file::json(act)];
        let read = |line: &str| serde_json::from_str::<Reply<T>>(&line[line.find(r#"{"mow_reply""#)?..]).ok();
        let reply = Call::start(&connection, &words).and_then(|call| call.answer(PATIENCE, read)?.mow_reply);
        reply.map_err(|cause| format!("{}: {}", connection.name(), mow_render::clean(&mask(&cause))))
    }

    /// One agent's part of the log. That of another machine is asked for there, and is empty if no answer comes.
    pub fn log_of(&self, agent: &Agent, since: Timestamp) -> Log {
        if agent.machine().is_none() {
            return self.log_beside(std::slice::from_ref(agent), since, &mut Vec::new()).of_agent(agent.id());
        }
        let log: Result<Log, _> = self.ask_remote(agent, &Act::Log(agent.on_own_clock(since)));
        log.map_or_else(|_| Log::new([]), |log| log.of_remote(agent))
    }

    /// From tmux it opens a window that attaches to the agent's pane over there, or goes back to that window.
    pub(crate) fn jump_to_remote(&self, agent: &Agent) -> Result<Arrival, String> {
        let connection = self.connection_of(agent)?;
        let pane: Option<mow_core::fleet::Pane> = self.ask_remote(agent, &Act::Jump)?;
        // These words may or may not pass through a shell, so they may hold nothing that one would read.
        let is_neutral =
            |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-%".contains(c));
        let pane = pane.filter(|pane| pane.multiplexer() == Multiplexer::Tmux);
        let address =
            pane.as_ref().and_then(|pane| Some(pane.id()).filter(is_neutral).zip(pane.server().filter(is_neutral)));
        let Some((id, socket)) = address else {
            let (name, folder) = (agent.name(), agent.place().folder().display());
            return Ok(Arrival::Elsewhere(format!("{name} is on {}, in {folder}", connection.name())));
        };
        let mut words = connection.command();
        if connection.is_ssh() {
            words.insert(1, "-t");
        } else if let Some(flag) = words.iter_mut().skip_while(|word| **word != "exec").find(|word| **word == "-i") {
            *flag = "-it";
        }
        words.extend(["env", "TMUX=", "tmux", "-u", "-S", socket, "attach", "-t", id]);
        if tmux::show_window(connection.name(), socket, &words)? {
            return Ok(Arrival::There);
        }
        Ok(Arrival::ByHand(words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")))
    }
}
