//! What can happen in a session, in words that no longer depend on its host.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    call::Call,
    excerpt,
    reply::Reply,
    schedule::Schedule,
    sighting::Sighting,
    vocabulary::{Answer, RequestKind, State},
};

/// The name under which a workflow of Claude Code stands among the subagents, and that of each agent which it runs.
pub(crate) const WORKFLOW: &str = "workflow";
pub(crate) const WORKFLOW_AGENT: &str = "workflow-subagent";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Subagent {
    pub(crate) id: String,
    pub(crate) name: String,
    /// It works in a session of its own, as a teammate in a pane does, and only asks through this one.
    pub(crate) is_apart: bool,
}

/// Returns whether two calls or requests come from the same agent. `None` is the session's own.
pub(crate) fn is_same_agent(one: Option<&Subagent>, other: Option<&Subagent>) -> bool {
    one.map(|subagent| &subagent.id) == other.map(|subagent| &subagent.id)
}

/// Why an agent asks for a permission.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Purpose {
    /// The model's own words, masked.
    pub(crate) why: Option<String>,
    /// The command would run outside the host's sandbox.
    pub(crate) leaves_sandbox: bool,
}

/// A request, as a host announces it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ask {
    pub(crate) kind: RequestKind,
    pub(crate) detail: String,
    pub(crate) call: Call,
    /// The host's id for the request, where it tells of the answer by one.
    pub(crate) id: Option<String>,
    /// The agent goes on or ends its turn, and the person's next prompt is the answer.
    pub(crate) outlasts_turn: bool,
    pub(crate) purpose: Purpose,
}

impl Ask {
    pub(crate) fn new(kind: RequestKind, detail: &str, call: Call) -> Self {
        Self {
            kind,
            detail: excerpt::request(detail),
            call,
            id: None,
            outlasts_turn: false,
            purpose: Purpose::default(),
        }
    }

    pub(crate) fn permission(call: Call) -> Self {
        // The call's subject is masked already, by the rules for its kind.
        Self { detail: call.describe(), ..Self::new(RequestKind::Permission, "", call) }
    }

    pub(crate) fn question(call: Call) -> Self {
        let question = if call.subject.is_empty() { "The agent has a question" } else { &call.subject }.to_owned();
        Self::new(RequestKind::Question, &question, call)
    }

    pub(crate) fn plan(call: Call) -> Self {
        Self::new(RequestKind::Plan, "Approve the plan", Call { input_hash: None, ..call })
    }

    /// Names its whole text, and lets its line say `summary`.
    pub(crate) fn describe(&mut self, summary: Option<String>, text_key: Option<u64>) {
        self.call.text_key = text_key;
        let Some(summary) = summary else { return };
        self.call.summary = Some(summary.clone());
        self.detail = match &*self.call.tool {
            _ if !self.is_permission() => summary,
            // A host that names no tool describes only an edit.
            "" => format!("Edit: {summary}"),
            _ => self.call.describe(),
        };
    }

    pub(crate) fn is_permission(&self) -> bool {
        self.kind == RequestKind::Permission
    }
}

/// A call that has run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finished {
    pub(crate) call: Call,
    /// How long the tool itself ran, where the host tells.
    pub(crate) ran_for: Option<Duration>,
    pub(crate) has_failed: bool,
}

/// What a lead's report says of the teammate with this name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TeamNews {
    Spawned(String),
    /// The request is that teammate's, and its dialog is in the lead's terminal.
    Asks(String),
}

/// A command that the host moved to the background at its timeout. The agent's work is not over before it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OverdueCommand {
    /// The host's id for its shell.
    pub(crate) id: String,
    pub(crate) command: String,
}

/// What still runs when a turn ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Background {
    pub(crate) subagents: Vec<Subagent>,
    /// The host's id for each shell.
    pub(crate) shells: Vec<String>,
    /// The session leads teammates, whether they work or rest.
    pub(crate) has_team: bool,
    pub(crate) schedule: Option<Schedule>,
}

/// Something that a host does by itself, between the steps of a turn. The next report ends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum HostActivity {
    /// A request to the API failed with this cause, and will be tried again.
    Retrying(String),
    /// The context overflowed with this error. The host either compacts it and goes on, or gives up.
    Overflowed(String),
    /// The host is compacting the context.
    Compacting,
}

/// What the terminal shows of a session's end, where the host gives no telling reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Nothing shows that the person ended it.
    #[default]
    Unattended,
    /// The person has just typed in its terminal, which is still open.
    Quit,
    /// The person has just typed in its terminal to quit or to clear, so its client may go on with no session.
    QuitOrCleared,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Opened,
    Prompted,
    /// The agent is at work, which says nothing of its requests.
    Working,
    HostActivityBegan(HostActivity),
    HostActivityEnded,
    ToolStarted(Call),
    /// A call starts, in a host that tells of that only once any request about it has been approved.
    ToolAllowed(Call),
    ToolFinished(Finished),
    /// These calls are over, whether they ran or not.
    CallsOver(Vec<Call>),
    Asked(Ask),
    /// The host says that the agent waits. It may be late news of a request that is known already.
    Notified(Ask),
    /// The request with this id is answered. With no id, each request that is about no tool is.
    Answered {
        id: Option<String>,
        answer: Answer,
    },
    /// The turn is over. Claude Code also tells which of its tasks still run.
    TurnEnded(Reply, Option<Background>),
    /// The turn is over, and the transcript may yet show that it failed.
    TurnEndedOrFailed,
    /// The agent is not at work. That ends a turn only if one is running.
    WentIdle(Reply),
    /// The host reminds the person that it is their turn.
    Reminded,
    /// The person stopped the turn. The answer is what that means for its requests.
    Interrupted(Answer),
    Failed(String),
    /// A usage limit stopped the turn, with this message. OpenCode and Kilo CLI also tell when the limit resets.
    Limited(String, Option<Timestamp>),
    SubagentStarted,
    SubagentEnded,
    /// The person ended the session, so they have seen all of it.
    Closed,
    /// The session ended, perhaps with nobody watching.
    Ended,
    /// The host has done what it was asked. That ends the session, unless a server keeps it for the next prompt.
    RunCompleted,
    /// Only what comes with the report is news.
    FactsOnly,
    Dismissed,
    /// The person has seen the turn that finished at this time.
    Read(Timestamp),
    /// The agent's terminal shows this.
    Sighted(Sighting),
    /// The host has compacted the context. Between turns the person asked for that, and waits for its end.
    Compacted,
    /// The agent is not at work, and its model has said nothing since this earlier reply.
    Rested(Reply),
    /// A program says where it stands.
    Stated(State, String),
}

/// Returns a detail with the name of the subagent that it is about.
pub(crate) fn named(by: Option<&Subagent>, detail: &str) -> String {
    match by {
        Some(subagent) => format!("{detail} ({})", subagent.name),
        None => detail.to_owned(),
    }
}
