//! The lines that an editor reads and writes.

use std::{borrow::Cow, path::Path};

use mow_core::{
    Fleet, Timestamp,
    fleet::{Agent, LinkState, State},
};
use mow_render::clean;
use mow_store::panes::EditorWindow;
use serde::{Deserialize, Serialize};

/// What the editor writes.
#[derive(Deserialize)]
pub(super) struct WindowLine {
    /// The id of the question that it answers, if any.
    pub(super) answers: Option<u64>,
    #[serde(flatten)]
    pub(super) window: EditorWindow,
}

/// What the editor reads.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Line<'a> {
    Board(BoardLine<'a>),
    Alert { agent: Option<&'a str>, state: State, headline: Cow<'a, str>, detail: Cow<'a, str> },
    Look { id: u64 },
    Show { id: u64, terminal: u32 },
}

#[derive(Serialize)]
pub(super) struct BoardLine<'a> {
    summary: String,
    agents: Vec<Row<'a>>,
    /// Each of mow's own problems with its fix, and any pause.
    problems: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    label: String,
    state: State,
    since: Timestamp,
    /// How long the agent has been in its state, such as `12m`.
    age: String,
    line: String,
    needs_person: bool,
    stuck: bool,
    unread: bool,
    can_be_dismissed: bool,
    /// For each open request, why it is asked, if that is known.
    purposes: Vec<Option<String>>,
    muted: bool,
    /// Another machine's folder is none that the editor could open.
    folder: Option<&'a str>,
    heard: Timestamp,
    /// A key for each open request, by which an editor knows that a text which it shows is over.
    requests: Vec<String>,
}

impl<'a> BoardLine<'a> {
    pub(super) fn of(fleet: &'a Fleet, mut warnings: Vec<String>) -> Self {
        let lost = fleet.machines().iter().filter(|machine| machine.state() == LinkState::Unreachable);
        warnings.extend(lost.map(|it| format!("{} is unreachable: {}", it.name(), it.detail().unwrap_or_default())));
        let row = |agent: &'a Agent| Row {
            id: agent.id(),
            label: clean(&agent.label()).into_owned(),
            state: agent.state(),
            since: agent.since(),
            age: mow_render::duration(mow_core::time::since(agent.since(), Timestamp::now())),
            unread: agent.is_unread(),
            can_be_dismissed: agent.can_be_dismissed(),
            purposes: agent.requests().iter().map(|request| request.purpose_in_words()).collect(),
            line: mow_render::agent_line(agent).to_string(),
            needs_person: agent.needs_person(),
            stuck: agent.is_stuck() && !agent.is_muted(),
            muted: agent.is_muted(),
            folder: Some(agent.place().folder()).filter(|_| agent.machine().is_none()).and_then(Path::to_str),
            heard: agent.heard(),
            requests: agent.request_keys(),
        };
        Self {
            summary: mow_render::fleet_counts(fleet).to_string(),
            agents: fleet.agents().iter().map(row).collect(),
            problems: mow_render::health_lines(fleet).iter().map(ToString::to_string).collect(),
            warnings: warnings.iter().map(|warning| clean(warning).into_owned()).collect(),
        }
    }
}
