//! An agent's row in words, for a front end that only lays it out: the page and the editor.

use mow_core::fleet::Agent;
use serde::Serialize;

use super::state::{explained, leaves_sandbox, look};
use crate::clean;

/// Each part of an agent's row as clean text. None of them changes with the time alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WordedRow {
    /// The mark of the agent's state, which tells it without colour.
    pub mark: &'static str,
    /// The state in a word, which is `unread` for a finished turn that the person has not seen.
    pub state: &'static str,
    /// The agent's name, after that of any other machine that it runs on.
    pub label: String,
    /// Those of `stale`, `muted`, `no sandbox` and `conflict` that hold.
    pub flags: String,
    /// The agent's project, branch and host.
    pub place: String,
    /// What the agent asks, says or does, after the reason for its state.
    pub line: String,
    /// How far the agent is in its task list, and its task.
    pub task: String,
    /// Whether the person should go to the agent.
    pub needs_person: bool,
    /// Whether a dismissal would change anything.
    pub can_be_dismissed: bool,
    /// Whether it is among those that are dismissed as finished, all at once.
    pub has_only_finished: bool,
    /// For each open request, why it is asked, if that is known.
    pub purposes: Vec<Option<String>>,
    /// The lower-case text in which a filter looks for each of its words.
    pub filter_text: String,
}

impl WordedRow {
    /// Words the row of `agent`.
    pub fn of(agent: &Agent) -> Self {
        let flags = [
            (agent.is_stale(), "stale"),
            (agent.is_muted(), "muted"),
            (leaves_sandbox(agent), "no sandbox"),
            (!agent.conflicts().is_empty(), "conflict"),
        ];
        let flags: Vec<_> = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag).collect();
        let progress = agent.todo_progress().map(|(done, total)| format!("{done}/{total}"));
        Self {
            mark: look(agent.state()).0,
            state: if agent.is_unread() { "unread" } else { agent.state().name() },
            label: clean(&agent.label()).into_owned(),
            flags: flags.join(", "),
            place: joined([Some(agent.place().project()), agent.branch(), Some(agent.host_name())]),
            line: line_of(agent),
            task: joined([progress.as_deref(), agent.task()]),
            needs_person: agent.needs_person(),
            can_be_dismissed: agent.can_be_dismissed(),
            has_only_finished: agent.has_only_finished(),
            purposes: agent.requests().iter().map(|request| request.purpose_in_words()).collect(),
            filter_text: agent.filter_text(),
        }
    }
}

fn line_of(agent: &Agent) -> String {
    let line = clean(&explained(agent)).into_owned();
    match agent.requests().len() {
        0 if line.is_empty() && agent.state() == mow_core::fleet::State::Idle => "Your turn".to_owned(),
        0 | 1 => line,
        count => format!("{line} (+{})", count - 1),
    }
}

fn joined<'a>(parts: impl IntoIterator<Item = Option<&'a str>>) -> String {
    let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    clean(&parts.join(" · ")).into_owned()
}
