//! Does what another machine asks about one of this machine's agents.

use mow_core::Timestamp;

use super::front::Machine;
use crate::{
    file,
    machine::remote::{Act, Reply},
};

fn carry_out(machine: &Machine, id: &str, act: Act) -> Result<serde_json::Value, String> {
    let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
    let agent = fleet.agents().iter().find(|agent| agent.id() == id).ok_or("the agent has gone")?;
    let done = match act {
        Act::Dismiss(since) | Act::Seen(since) if since.as_millisecond() != agent.since().as_millisecond() => Ok(()),
        Act::Dismiss(_) => machine.dismiss(agent),
        Act::Seen(_) => machine.mark_seen(agent),
        Act::Mute(length) => machine.mute(agent, length),
        Act::Unmute => machine.unmute(agent),
        Act::Rename(name) => machine.rename(agent, &name),
        Act::Show => return machine.show(agent).map(|all| serde_json::json!(all)).map_err(|error| error.to_string()),
        Act::Peek => return machine.peek(agent).map(Into::into).map_err(|cause| cause.to_string()),
        Act::Log(since) => return Ok(serde_json::json!(machine.log_of(agent, since))),
        Act::Explain => {
            return machine.explain(agent).map(|why| serde_json::json!(why)).map_err(|error| error.to_string());
        }
        Act::Jump => {
            // The person is not here yet, so their own machine marks the turn as read once they are.
            machine.show_pane(agent).map_err(|cause| cause.to_string())?;
            return Ok(serde_json::json!(machine.pane_of(agent)));
        }
    };
    done.map(|()| serde_json::Value::Null).map_err(|error| error.to_string())
}

impl Machine {
    /// Does what `act` says for the agent with this id, and returns the line to answer with.
    #[doc(hidden)]
    pub fn act_for_peer(&self, id: &str, act: &str) -> String {
        let act = serde_json::from_str(act).map_err(|_| "mow is too old there for this".to_owned());
        file::json(&Reply { mow_reply: act.and_then(|act| carry_out(&self.clone().local(), id, act)) })
    }
}
