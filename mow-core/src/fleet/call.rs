//! One call of a tool, as the board names it and tells it from another.

use serde::{Deserialize, Serialize};

use super::mask;
use crate::text::{first_chars, stable_hash};

/// The name under which every host's shell tool shows.
pub(crate) const SHELL: &str = "Bash";

const DETAIL_CHARS: usize = 300;
const NAME_CHARS: usize = 128;

/// Foreign text as it may be stored: masked, on one line, and short.
pub(crate) fn detail(text: &str) -> String {
    // More is masked than is kept, so that the cut cannot leave half of a secret unrecognized.
    first_chars(&flatten(text), DETAIL_CHARS).to_owned()
}

/// The start of `text`, masked and on one line.
pub(super) fn flatten(text: &str) -> String {
    mask(first_chars(text.trim_start(), 8 * DETAIL_CHARS)).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An id or a name, cut short.
pub(crate) fn name(text: &str) -> String {
    first_chars(text.trim(), NAME_CHARS).to_owned()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Call {
    /// The host's id for it. A permission request often has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    /// Empty where the host does not say.
    pub(crate) tool: String,
    /// Its command, path or question, for a person.
    pub(crate) subject: String,
    /// A hash of its whole subject or input, where the host gives one.
    pub(crate) print: Option<u64>,
    /// It is a shell command that is not one program with plain arguments.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) compound: bool,
}

impl Call {
    pub(crate) fn new(tool: &str, subject: Option<&str>) -> Self {
        let subject = subject.map(str::trim);
        let is_compound = |command: &str| {
            command.len() > DETAIL_CHARS || command.contains(['&', '|', ';', '<', '>', '`', '(', '\n', '$'])
        };
        Self {
            id: None,
            tool: name(tool),
            subject: detail(subject.unwrap_or_default()),
            print: subject.map(|subject| stable_hash(subject.as_bytes())),
            compound: tool == SHELL && subject.is_none_or(is_compound),
        }
    }

    pub(crate) fn with_id(self, id: Option<&str>) -> Self {
        Self { id: id.filter(|id| !id.is_empty()).map(name), ..self }
    }

    /// Whether nothing shows that `other` is another call.
    pub(crate) fn may_be(&self, other: &Self) -> bool {
        if let (Some(own), Some(others)) = (&self.id, &other.id) {
            return own == others;
        }
        let tools_differ = !self.tool.is_empty() && !other.tool.is_empty() && self.tool != other.tool;
        !tools_differ && self.print.zip(other.print).is_none_or(|(own, others)| own == others)
    }

    /// `Bash: npm test`.
    pub(crate) fn describe(&self) -> String {
        match (&*self.tool, &*self.subject) {
            (only, "") | ("", only) => only.to_owned(),
            (tool, subject) => [tool, ": ", subject].concat(),
        }
    }
}
