//! The subagents that are at work for a session.

use crate::agents::reports::{Subagent, WORKFLOW, WORKFLOW_AGENT, excerpt};

/// Further subagents are only counted, so that a session's file stays small.
const MOST_LISTED: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Subagents {
    pub(crate) listed: Vec<Subagent>,
    /// How many more work than the list has room for.
    pub(crate) unlisted: usize,
    /// Some were at work when the turn ended, so the turn's result waits for them.
    pub(crate) are_awaited: bool,
    /// The id of each that the model has given a name, with that name.
    pub(super) labels: Vec<(String, String)>,
    /// How many agents of the running workflow have ended.
    pub(super) workflow_agents_done: usize,
}

impl Subagents {
    pub(crate) fn are_at_work(&self) -> bool {
        !self.listed.is_empty() || self.unlisted > 0
    }

    fn position(&self, subagent: &Subagent) -> Option<usize> {
        self.listed.iter().position(|listed| listed.id == subagent.id)
    }

    pub(crate) fn start(&mut self, subagent: &Subagent) {
        if self.position(subagent).is_some() {
            return;
        }
        if self.listed.len() < MOST_LISTED {
            self.listed.push(subagent.clone());
        } else {
            self.unlisted += 1;
        }
    }

    /// Notes a sign of life. While some are only counted, one that is not in the list is taken for one of those.
    pub(crate) fn note_sign_of_life(&mut self, subagent: &Subagent) {
        if self.unlisted == 0 {
            self.start(subagent);
        }
    }

    pub(crate) fn label(&mut self, id: &str, label: &str) {
        if self.labels.len() == MOST_LISTED {
            self.labels.remove(0);
        }
        self.labels.push((id.to_owned(), label.to_owned()));
    }

    fn name_of<'a>(&'a self, subagent: &'a Subagent) -> &'a str {
        self.labels.iter().rfind(|(id, _)| *id == subagent.id).map_or(&subagent.name, |(_, label)| label)
    }

    /// Returns their number and their names, or the name and the progress of the workflow that runs them.
    pub(crate) fn describe(&self) -> String {
        if let Some(workflow) = self.listed.iter().find(|listed| listed.name == WORKFLOW) {
            let done = self.workflow_agents_done;
            let begun = done + self.unlisted + self.listed.iter().filter(|it| it.name == WORKFLOW_AGENT).count();
            return format!("Workflow {}: {done} of {begun} agents done", self.name_of(workflow));
        }
        let mut names = Vec::new();
        for name in self.listed.iter().map(|listed| self.name_of(listed)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let names = if names.is_empty() { String::new() } else { format!(" ({})", excerpt::name(&names.join(", "))) };
        match self.listed.len() + self.unlisted {
            1 => format!("A subagent is at work{names}"),
            count => format!("{count} subagents are at work{names}"),
        }
    }

    pub(crate) fn end(&mut self, subagent: &Subagent) {
        self.workflow_agents_done += usize::from(subagent.name == WORKFLOW_AGENT);
        match self.position(subagent) {
            Some(position) => drop(self.listed.remove(position)),
            None => self.unlisted = self.unlisted.saturating_sub(1),
        }
    }

    /// Takes the host's own list, since a subagent that was killed never says that it is gone.
    pub(crate) fn replace(&mut self, all: &[Subagent]) {
        self.listed = all.iter().take(MOST_LISTED).cloned().collect();
        self.unlisted = all.len() - self.listed.len();
        self.labels.retain(|(id, _)| all.iter().any(|living| living.id == *id));
        if all.iter().all(|living| living.name != WORKFLOW) {
            self.workflow_agents_done = 0;
        }
    }
}
