//! A request that has ended.

use std::time::Duration;

use jiff::Timestamp;

use crate::agents::reports::{Answer, Ask, Host, RequestKind, SHELL};

/// A request that has ended, and how long it waited. [`Session::apply`](crate::sessions::Session::apply) gives them, and
/// [`waits`](crate::waits) adds them up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Wait {
    pub(crate) host: Host,
    /// A hash of the agent's id.
    pub(crate) agent: u64,
    /// Its number among its session's requests.
    pub(crate) serial: u32,
    pub(crate) project: String,
    pub(crate) request: String,
    /// The shell command to the letter, if it asked permission for one program with plain arguments.
    pub(crate) command: Option<String>,
    pub(crate) since: Timestamp,
    pub(crate) length: Duration,
    pub(crate) answer: Answer,
}

impl Wait {
    /// Returns what was asked, as waits are grouped: the tool, and a command's first two words.
    pub fn request(&self) -> &str {
        &self.request
    }

    /// Returns how it ended.
    pub fn answer(&self) -> Answer {
        self.answer
    }
}

impl Ask {
    pub(crate) fn group(&self) -> String {
        let words = after_changes_of_folder(&self.call.subject).split(' ').take(2).collect::<Vec<_>>().join(" ");
        match (self.kind, &*self.call.tool) {
            (RequestKind::Permission, SHELL) if !words.is_empty() => format!("{SHELL}: {words}"),
            (RequestKind::Permission, "") => "A permission".to_owned(),
            (RequestKind::Permission, tool) => tool.to_owned(),
            (RequestKind::Question, _) => "A question".to_owned(),
            (RequestKind::Plan, _) => "A plan".to_owned(),
            (RequestKind::Other, _) => "Other input".to_owned(),
        }
    }

    /// No character here means anything to a shell, or to a host's rules.
    pub(crate) fn exact_command(&self) -> Option<&str> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:@+=, ".contains(c);
        let command = &*self.call.subject;
        (self.is_permission() && self.call.is_verbatim && command.chars().all(is_plain)).then_some(command)
    }
}

/// `command` without each `cd FOLDER &&` that it starts with, since those say only where it runs.
fn after_changes_of_folder(mut command: &str) -> &str {
    while let Some(folder_and_rest) = command.strip_prefix("cd ") {
        let parts = ["&&", ";", "⏎"].into_iter().filter_map(|operator| folder_and_rest.split_once(operator));
        match parts.min_by_key(|(folder, _)| folder.len()) {
            Some((folder, rest)) if !folder.contains(['|', '`', '(']) && !rest.trim().is_empty() => {
                command = rest.trim_start()
            }
            _ => break,
        }
    }
    command
}
