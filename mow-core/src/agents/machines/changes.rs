//! The lines of a standing link. The first has the whole list, and each later one what changed.

use std::{borrow::Cow, collections::HashMap};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::agents::{
    list::{Agent, Fleet, Known, Trouble},
    reports::Limit,
};

/// The near end sets this variable over there to ask for these lines.
pub const CHANGES_VARIABLE: &str = "MOW_LINK_CHANGES";
/// The id of the problem that agents cannot report. A far machine's other problems are about its own routes.
pub const CANNOT_REPORT: &str = "state";
/// How each line starts.
pub(super) const START: &str = r#"{"mow_changes""#;
/// Of a machine's agents, only this many of the most urgent count.
pub(super) const MOST_AGENTS: usize = 2000;

#[derive(Serialize, Deserialize)]
pub(super) struct Changes<'a> {
    /// It counts from zero. A line that is missing leaves the reader's list wrong.
    #[serde(rename = "mow_changes")]
    pub(super) number: u64,
    #[serde(serialize_with = "crate::time::iso")]
    pub(super) now: Timestamp,
    /// The rows that are new or have changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) agents: Vec<Cow<'a, Agent>>,
    /// The ids of the rows that have left.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) gone: Vec<Cow<'a, str>>,
    /// The rows of the failures and finished turns that have fallen due. The reader may never look while they show.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) outcomes: Vec<Cow<'a, Agent>>,
    #[serde(default)]
    pub(super) limits: Vec<Known<Limit>>,
    #[serde(default)]
    pub(super) warnings: Vec<String>,
    /// The problems that keep agents over there from being seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) problems: Vec<Trouble>,
}

/// Writes the lines of one link.
#[derive(Debug, Default)]
pub struct ChangeWriter {
    written: u64,
    /// The rows as the reader has them.
    rows: HashMap<String, Agent>,
}

impl ChangeWriter {
    /// Returns the line that brings the reader up to `fleet`.
    pub fn line(&mut self, fleet: &Fleet, outcomes: &[&Agent], warnings: Vec<String>, now: Timestamp) -> String {
        let mut before = std::mem::take(&mut self.rows);
        let mut changed = Vec::new();
        for agent in fleet.agents().iter().take(MOST_AGENTS) {
            let (id, row) = before.remove_entry(agent.id()).filter(|(_, row)| row == agent).unwrap_or_else(|| {
                changed.push(Cow::Borrowed(agent));
                (agent.id().to_owned(), agent.clone())
            });
            self.rows.insert(id, row);
        }
        let changes = Changes {
            number: self.written,
            now,
            agents: changed,
            gone: before.into_keys().map(Cow::Owned).collect(),
            outcomes: outcomes.iter().copied().map(Cow::Borrowed).collect(),
            limits: fleet.limits().iter().cloned().map(|limit| Known(Some(limit))).collect(),
            warnings,
            problems: fleet.problems().iter().filter(|problem| problem.id() == CANNOT_REPORT).cloned().collect(),
        };
        self.written += 1;
        serde_json::to_string(&changes).unwrap_or_default()
    }
}
