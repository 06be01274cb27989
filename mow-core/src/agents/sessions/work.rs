//! What an agent has done: the files that it has edited, and its task list.
//!
//! Those are kept beside the session, which holds only a summary. So the list and a routine hook never read them.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::agents::reports::{TodoNews, TodoState};

const VERSION: u32 = 1;
/// Beyond this many, the file that was edited longest ago is forgotten.
const MOST_FILES: usize = 1000;
/// The session's own file names this many of the files that were edited last, for the filter.
pub(crate) const LATEST_FILES: usize = 20;
/// Further items are left out.
const MOST_TODOS: usize = 256;

/// What the session itself holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WorkSummary {
    /// The key of its last reply's whole text.
    pub(crate) reply: Option<u64>,
    /// When it gave that reply.
    pub(crate) replied: Option<Timestamp>,
    pub(crate) latest_files: Vec<String>,
    /// How many files it has edited, and when it last did.
    pub(crate) changed: usize,
    pub(crate) edited: Option<Timestamp>,
    /// How many items of its task list are done, and how many that has.
    pub(crate) done: usize,
    pub(crate) total: usize,
    /// The item that it works on, or else the next.
    pub(crate) doing: String,
}

/// An item of an agent's task list. It serializes as `{text, state}`.
///
/// ```
/// let todo: mow_core::fleet::Todo = serde_json::from_str(r#"{"text": "Migrate data", "state": "doing"}"#)?;
/// assert_eq!((todo.text(), todo.state().name()), ("Migrate data", "doing"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Todo {
    pub(crate) text: String,
    state: TodoState,
}

impl Todo {
    /// Returns what is to be done.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns how far it is.
    pub fn state(&self) -> TodoState {
        self.state
    }
}

/// The files and the task list, as they are stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    version: u32,
    /// The checkout that the paths start from.
    folder: PathBuf,
    /// Each file with the time of its last edit, the latest last.
    pub(crate) files: Vec<(String, Timestamp)>,
    /// Each item with the host's id for it.
    todos: Vec<(Option<String>, Todo)>,
}

impl Work {
    /// The name under which it is kept beside its session.
    pub const NAME: &str = "work";

    /// Reads it back. What is missing, damaged or of a later version counts as no work.
    pub fn from_stored(text: Option<&str>) -> Self {
        let stored: Option<Self> = text.and_then(|text| serde_json::from_str(text).ok());
        Self { version: VERSION, ..stored.filter(|work| work.version == VERSION).unwrap_or_default() }
    }

    pub(crate) fn todos(&self) -> impl Iterator<Item = &Todo> {
        self.todos.iter().map(|(_, todo)| todo)
    }

    /// Notes an edit of these files in `folder`. Those of a checkout that the agent has left are forgotten.
    pub(crate) fn add_files(&mut self, folder: PathBuf, files: Vec<String>, now: Timestamp) {
        if self.folder != folder {
            self.files.clear();
            self.folder = folder;
        }
        for file in files {
            self.files.retain(|(known, _)| *known != file);
            self.files.push((file, now));
        }
        self.files.drain(..self.files.len().saturating_sub(MOST_FILES));
    }

    pub(crate) fn replace_todos(&mut self, all: &[TodoNews]) {
        self.todos.clear();
        all.iter().for_each(|news| self.change_todo(news));
    }

    /// Changes some items. A new one after a list that is all done begins another list.
    pub(crate) fn change_todos(&mut self, some: &[TodoNews]) {
        let is_new = |news: &TodoNews| news.text.is_some() && self.todos.iter().all(|(id, _)| *id != news.id);
        if some.iter().all(is_new) && self.todos().all(|todo| todo.state == TodoState::Done) {
            self.todos.clear();
        }
        some.iter().for_each(|news| self.change_todo(news));
    }

    fn change_todo(&mut self, news: &TodoNews) {
        match (self.todos.iter().position(|(id, _)| id.is_some() && *id == news.id), &news.text) {
            (Some(place), _) if news.is_removed => drop(self.todos.remove(place)),
            (Some(place), text) => {
                let todo = &mut self.todos[place].1;
                todo.state = news.state.unwrap_or(todo.state);
                text.iter().for_each(|text| todo.text.clone_from(text));
            }
            (None, Some(text)) if !news.is_removed && self.todos.len() < MOST_TODOS => {
                let todo = Todo { text: text.clone(), state: news.state.unwrap_or(TodoState::Todo) };
                self.todos.push((news.id.clone(), todo));
            }
            (None, _) => {}
        }
    }

    pub(crate) fn sum_up(&self, summary: &mut WorkSummary) {
        let in_state = |state| self.todos().filter(move |todo| todo.state == state);
        summary.changed = self.files.len();
        summary.latest_files = self.files.iter().rev().take(LATEST_FILES).map(|(file, _)| file.clone()).collect();
        summary.edited = self.files.last().map(|(_, at)| *at);
        summary.done = in_state(TodoState::Done).count();
        summary.total = self.todos.len();
        let doing = in_state(TodoState::Doing).chain(in_state(TodoState::Todo)).next();
        summary.doing = doing.map(|todo| todo.text.clone()).unwrap_or_default();
    }
}
