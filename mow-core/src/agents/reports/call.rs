//! One call of a tool, as the board names it and tells it from another.

use super::excerpt;
use crate::{marks::trim_blanks, text::stable_hash};

/// The name under which every host's shell tool shows.
pub(crate) const SHELL: &str = "Bash";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Call {
    /// The host's id for the call. A permission request often has none.
    pub(crate) id: Option<String>,
    /// The tool's name. It is empty where the host does not say.
    pub(crate) tool: String,
    /// The command, path or question, for a person.
    pub(crate) subject: String,
    /// A hash of the whole subject, or of the input if that has no subject.
    pub(crate) input_hash: Option<u64>,
    /// A hash of the whole input where the subject is only a path. It tells two edits of one file apart.
    pub(crate) content_hash: Option<u64>,
    /// The subject is a shell command to the letter: nothing was masked, cut or joined.
    pub(crate) is_verbatim: bool,
    /// What the line says in place of the subject, such as a path with the lines added and removed.
    pub(crate) summary: Option<String>,
    /// The key of its whole text, which is kept beside the session.
    pub(crate) text_key: Option<u64>,
}

impl Call {
    pub(crate) fn new(tool: &str, subject: Option<&str>) -> Self {
        let subject = subject.map(trim_blanks);
        let whole = subject.unwrap_or_default();
        let shown = if tool == SHELL { excerpt::command(whole) } else { excerpt::request(whole) };
        Self {
            id: None,
            tool: excerpt::name(tool),
            is_verbatim: tool == SHELL && !whole.is_empty() && shown == whole,
            subject: shown,
            input_hash: subject.map(|subject| stable_hash(subject.as_bytes())),
            content_hash: None,
            summary: None,
            text_key: None,
        }
    }

    pub(crate) fn with_id(self, id: Option<&str>) -> Self {
        Self { id: id.filter(|id| !id.is_empty()).map(excerpt::id), ..self }
    }

    /// Returns whether nothing shows that `other` is another call.
    pub(crate) fn may_be(&self, other: &Self) -> bool {
        if let (Some(own), Some(others)) = (&self.id, &other.id) {
            return own == others;
        }
        let tools_differ = !self.tool.is_empty() && !other.tool.is_empty() && self.tool != other.tool;
        !tools_differ && self.input_hash.zip(other.input_hash).is_none_or(|(own, others)| own == others)
    }

    /// Returns whether `other` does exactly the same again.
    pub(crate) fn is_repeated_by(&self, other: &Self) -> bool {
        self.tool == other.tool && self.input_hash == other.input_hash && self.content_hash == other.content_hash
    }

    /// Returns the call in a line, such as `Bash: npm test`.
    pub(crate) fn describe(&self) -> String {
        match (&*self.tool, self.summary.as_deref().unwrap_or(&self.subject)) {
            (only, "") | ("", only) => only.to_owned(),
            (tool, subject) => [tool, ": ", subject].concat(),
        }
    }
}
