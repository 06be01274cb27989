//! The files that each agent has edited, read once for each edit.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use mow_core::{Timestamp, intake::read_work, sessions::Work};

use crate::machine::state::StateFolder;

/// Each agent's id, with when it had last edited a file when its work was read.
type Read = HashMap<String, (Option<Timestamp>, Arc<Work>)>;

#[derive(Clone, Debug)]
pub(super) struct Works {
    state: StateFolder,
    read: Arc<Mutex<Read>>,
}

impl Works {
    pub(super) fn new(state: &StateFolder) -> Self {
        Self { state: state.clone(), read: Arc::default() }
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
