//! The subagents that are at work for a session.

use crate::agents::reports::Subagent;

/// Further subagents are only counted, so that a session's file stays small.
const MOST_LISTED: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Subagents {
    pub(crate) listed: Vec<Subagent>,
    /// How many more work than the list has room for.
    pub(crate) unlisted: usize,
    /// Some were at work when the turn ended, so the turn's result waits for them.
    pub(crate) are_awaited: bool,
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

    pub(crate) fn end(&mut self, subagent: &Subagent) {
        match self.position(subagent) {
            Some(position) => drop(self.listed.remove(position)),
            None => self.unlisted = self.unlisted.saturating_sub(1),
        }
    }

    /// Takes the host's own list, since a subagent that was killed never says that it is gone.
    pub(crate) fn replace(&mut self, all: &[Subagent]) {
        self.listed = all.iter().take(MOST_LISTED).cloned().collect();
        self.unlisted = all.len() - self.listed.len();
    }
}
