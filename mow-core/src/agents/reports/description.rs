//! What a request asks for, beyond the subject of its call.

use super::{change::Change, excerpt, markdown::without_markdown, whole_text::WholeText};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Description {
    /// What the line says in place of the call's subject.
    pub(crate) summary: Option<String>,
    pub(crate) whole: WholeText,
    /// The request writes a whole file, whose old text only a writer can read.
    pub(crate) overwrite: Option<Overwrite>,
}

/// The new text of a file. It is not masked, so it is never stored or logged.
#[derive(Clone, PartialEq)]
pub(crate) struct Overwrite {
    /// The path as the host gave it.
    pub(crate) path: String,
    /// The path as the line shows it.
    pub(crate) shown_path: String,
    pub(crate) content: String,
}

impl std::fmt::Debug for Overwrite {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Overwrite").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Description {
    pub(crate) fn new(whole: WholeText) -> Self {
        Self { summary: None, whole, overwrite: None }
    }

    #[must_use]
    pub(crate) fn with_summary(self, summary: &str) -> Self {
        Self { summary: Some(excerpt::request(summary)), ..self }
    }

    pub(crate) fn of_change(paths: &str, change: &Change) -> Self {
        Self::new(change.to_whole_text()).with_summary(&format!("{paths} {}", change.counts()))
    }

    /// A plan is known by its first heading, or else by its first line.
    pub(crate) fn of_plan(plan: &str) -> Self {
        let whole = WholeText::prose(plan);
        let mut lines = whole.text.lines().map(str::trim).filter(|line| !line.is_empty()).take(5);
        let title = lines.clone().find(|line| line.starts_with('#')).or(lines.next()).unwrap_or_default();
        let title = without_markdown(title);
        let summary = if title.to_lowercase().starts_with("plan") { title } else { format!("Plan: {title}") };
        Self::new(whole).with_summary(&summary)
    }
}
