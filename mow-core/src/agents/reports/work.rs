//! What a report tells of the files that an agent has edited, and of its task list.

use serde::{Deserialize, Serialize};

use super::excerpt;
use crate::words::parse_as_word;

/// How far an item of a task list is.
///
/// ```
/// assert_eq!(mow_core::fleet::TodoState::Doing.name(), "doing");
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[doc(hidden)]
pub enum TodoState {
    /// It has not been begun.
    Todo,
    /// The agent works on it.
    Doing,
    /// It is done.
    Done,
}

parse_as_word!(TodoState, "the state");

/// News of one item. What it leaves out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TodoNews {
    pub(crate) id: Option<String>,
    pub(crate) text: Option<String>,
    pub(crate) state: Option<TodoState>,
    pub(crate) is_removed: bool,
}

impl TodoNews {
    /// `status` is the host's own word.
    pub(crate) fn new(id: Option<&str>, text: Option<&str>, status: Option<&str>) -> Self {
        Self {
            id: id.map(excerpt::id),
            text: text.map(|text| excerpt::name(&excerpt::detail(text))),
            state: status.map(|status| match status {
                "in_progress" => TodoState::Doing,
                "completed" | "done" => TodoState::Done,
                _ => TodoState::Todo,
            }),
            is_removed: matches!(status, Some("cancelled" | "deleted")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WorkNews {
    /// A tool has changed the files at these paths, as the host gave them.
    Edited(Vec<String>),
    /// This is the whole task list.
    AllTodos(Vec<TodoNews>),
    /// These items are added, changed or removed.
    SomeTodos(Vec<TodoNews>),
}

/// Returns whether a tool only keeps the task list, so that its name tells a person nothing.
pub(crate) fn keeps_todos(tool: &str) -> bool {
    const TOOLS: [&str; 8] =
        ["TaskCreate", "TaskUpdate", "TodoWrite", "todowrite", "todo_write", "write_todos", "update_plan", "TodoList"];
    TOOLS.contains(&tool)
}
