//! The files that each agent has edited, read once for each edit, and when git last had them, asked once for each commit.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use mow_core::{Timestamp, fleet::Place, intake::read_work, sessions::Work};

use crate::{git, line_counts::last_commits_of, machine::state::StateFolder};

/// Each agent's id, with when it had last edited a file when its work was read.
type Read = HashMap<String, (Option<Timestamp>, Arc<Work>)>;

#[derive(Clone, Debug)]
pub(super) struct Works {
    state: StateFolder,
    read: Arc<Mutex<Read>>,
    commits: Arc<Mutex<HashMap<PathBuf, Commits>>>,
}

/// What git has said of some files of one checkout.
#[derive(Debug)]
struct Commits {
    /// When the checkout had last come to another commit, and the files that git was asked about.
    question: (Timestamp, Vec<String>),
    answer: HashMap<String, Timestamp>,
}

impl Works {
    pub(super) fn new(state: &StateFolder) -> Self {
        Self { state: state.clone(), read: Arc::default(), commits: Arc::default() }
    }

    /// Returns when each of these files was last committed or restored.
    pub(super) fn last_commits(&self, place: &Place, files: &[&str]) -> HashMap<String, Timestamp> {
        let Some(latest) = place.head().and_then(git::last_commit) else { return HashMap::new() };
        let question = (latest, files.iter().map(|file| (*file).to_owned()).collect::<Vec<_>>());
        let mut commits = self.commits.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = commits.get(place.folder()).filter(|known| known.question == question) {
            return known.answer.clone();
        }
        let answer = last_commits_of(place.folder(), &question.1, latest);
        commits.insert(place.folder().to_owned(), Commits { question, answer: answer.clone() });
        answer
    }

    pub(super) fn get(&self, id: &str, edited: Option<Timestamp>) -> Arc<Work> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, work)) = read.get(id).filter(|(then, _)| *then == edited) {
            return work.clone();
        }
        let work = Arc::new(read_work(&self.state, id));
        read.insert(id.to_owned(), (edited, work.clone()));
        work
    }
}
