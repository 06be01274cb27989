//! All that there is to know of one agent, which the list is too light to carry.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{agent::Agent, json::Known};
use crate::{
    agents::{
        reports::{Change, RequestKind, SHELL, State, TextFormat, WholeText, excerpt},
        rules::{Request, TextPlace},
        sessions::{Todo, Work},
    },
    marks::reveal,
};

/// Only this many of an agent's requests are given whole. The later ones are given by their lines.
const MOST_WHOLE_REQUESTS: usize = 16;
/// Of another machine's requests, files and items, this many count.
const MOST_ITEMS: usize = 1000;
const PATH_BYTES: usize = 4096;

/// All that one request asks for. It serializes as `{kind, text, format}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "FarRequest")]
pub struct WholeRequest {
    kind: RequestKind,
    text: String,
    format: TextFormat,
}

/// A later release may have other kinds and formats.
#[derive(Deserialize)]
struct FarRequest {
    kind: Known<RequestKind>,
    text: String,
    #[serde(default)]
    format: Known<TextFormat>,
}

impl From<FarRequest> for WholeRequest {
    fn from(FarRequest { kind, text, format }: FarRequest) -> Self {
        Self { kind: kind.0.unwrap_or(RequestKind::Other), text, format: format.0.unwrap_or(TextFormat::Code) }
    }
}

impl WholeRequest {
    /// A request whose line is all that is known of it.
    fn of_line(request: &Request) -> Self {
        let command = request.detail.strip_prefix(SHELL).and_then(|rest| rest.strip_prefix(": "));
        let format = if command.is_some() { TextFormat::Code } else { TextFormat::Text };
        Self { kind: request.kind, text: command.unwrap_or(&request.detail).to_owned(), format }
    }

    /// Returns what the request asks for.
    #[doc(hidden)]
    pub fn kind(&self) -> RequestKind {
        self.kind
    }

    /// Returns the command, the diff, the plan, the questions or the arguments. It is masked, and has 64 KiB at most.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns how the text is best shown.
    #[doc(hidden)]
    pub fn format(&self) -> TextFormat {
        self.format
    }
}

/// The path in the line of an edit, such as `Edit: src/cart.ts +2 -1`.
fn edited_path(line: &str) -> &str {
    let summary = line.split_once(": ").map_or(line, |(_, summary)| summary);
    summary.rsplit_once(" +").map_or(summary, |(path, _)| path)
}

/// How a file differs from the last commit, whoever has changed it. It serializes as `{file, added, removed}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct LineCount {
    file: String,
    added: usize,
    removed: usize,
}

impl LineCount {
    /// Returns the count for one file.
    pub fn new(file: &str, added: usize, removed: usize) -> Self {
        Self { file: file.to_owned(), added, removed }
    }

    /// Returns the file, from the checkout on.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns how many lines it has gained.
    pub fn added(&self) -> usize {
        self.added
    }

    /// Returns how many lines it has lost.
    pub fn removed(&self) -> usize {
        self.removed
    }
}

/// What an agent asks for and what it has done. It serializes as `mow agents show --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    version: u32,
    agent: Agent,
    requests: Vec<WholeRequest>,
    #[serde(default)]
    failure: Option<String>,
    reply: Option<String>,
    #[serde(default)]
    replied_at: Option<Timestamp>,
    files: Vec<String>,
    #[serde(default)]
    lines: Vec<LineCount>,
    todos: Vec<Todo>,
}

impl Details {
    pub(crate) fn new(
        agent: Agent,
        read: impl Fn(&TextPlace) -> Option<WholeText>,
        reply: Option<WholeText>,
        work: &Work,
    ) -> Self {
        let whole = |(index, request): (usize, &Request)| {
            let whole = request.whole.as_ref().filter(|_| index < MOST_WHOLE_REQUESTS).and_then(&read);
            match whole {
                // An earlier release stored a text with no marks.
                Some(WholeText { format, text }) => {
                    WholeRequest { kind: request.kind, text: reveal(&text).into_owned(), format }
                }
                None => WholeRequest::of_line(request),
            }
        };
        // No hook has told of a turn that has no serial, so the stored reply is an earlier turn's.
        let line = Some(&agent.detail).filter(|line| agent.state == State::Idle && !line.is_empty());
        let is_from_a_transcript = line.is_some() && agent.is_unread && agent.alerting.serial.is_none();
        let mut files: Vec<_> = work.files.iter().map(|(file, _)| file.clone()).collect();
        files.sort();
        Self {
            version: 1,
            requests: agent.requests.iter().enumerate().map(whole).collect(),
            reply: reply.filter(|_| !is_from_a_transcript).map(|reply| reply.text).or_else(|| line.cloned()),
            replied_at: if is_from_a_transcript { Some(agent.since) } else { agent.session.replied },
            failure: (agent.state == State::Failed)
                .then(|| agent.session.whole_cause.as_ref().unwrap_or(&agent.detail).clone()),
            lines: Vec::new(),
            todos: work.todos().cloned().collect(),
            files,
            agent,
        }
    }

    /// Returns another machine's details, masked and bounded as this machine would have. `known` is the row that was asked about.
    #[doc(hidden)]
    pub fn of_remote(mut self, known: &Agent) -> Self {
        self.agent = self.agent.cleaned().on_machine(known.machine().unwrap_or_default(), known.alerting.clock_offset);
        self.requests.truncate(self.agent.requests.len());
        for (index, (request, line)) in self.requests.iter_mut().zip(&self.agent.requests).enumerate() {
            request.text = match request.format {
                _ if index >= MOST_WHOLE_REQUESTS => excerpt::relayed(&reveal(&request.text)),
                TextFormat::Diff => Change::of_relayed(edited_path(&line.detail), &request.text).to_whole_text().text,
                TextFormat::Code if line.detail.starts_with(SHELL) => WholeText::command(&request.text).text,
                _ => WholeText::prose(&request.text).text,
            };
        }
        self.reply = self.reply.map(|reply| WholeText::reply(&reply).text);
        self.replied_at = self.replied_at.map(|at| known.on_this_clock(at));
        self.failure = self.failure.as_deref().map(excerpt::whole_cause);
        self.files.retain(|file| file.len() <= PATH_BYTES);
        self.files.truncate(MOST_ITEMS);
        self.lines.truncate(MOST_ITEMS);
        self.lines.retain(|count| self.files.contains(&count.file));
        self.todos.truncate(MOST_ITEMS);
        self.todos.iter_mut().for_each(|todo| todo.text = excerpt::name(&excerpt::detail(&todo.text)));
        self
    }

    /// Adds git's counts for its files.
    #[must_use]
    #[doc(hidden)]
    pub fn with_lines(self, lines: Vec<LineCount>) -> Self {
        Self { lines, ..self }
    }

    /// Returns the agent's row.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// Returns the agent's open requests, in the order of [the row's](Agent::requests).
    pub fn requests(&self) -> &[WholeRequest] {
        &self.requests
    }

    /// Returns the whole cause of the agent's failure, if it has failed. It has 16,000 characters at most.
    pub fn failure(&self) -> Option<&str> {
        let line = Some(self.agent.detail()).filter(|_| self.agent.state == State::Failed);
        self.failure.as_deref().or(line).filter(|cause| !cause.is_empty())
    }

    /// Returns when the agent gave its [last reply](Self::reply), where that is known.
    pub fn replied_at(&self) -> Option<Timestamp> {
        self.replied_at
    }

    /// Returns the agent's whole last message.
    pub fn reply(&self) -> Option<&str> {
        self.reply.as_deref()
    }

    /// Returns the files that its own tools have edited in this session, from its checkout on.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The counts for those of its files that differ from the last commit.
    #[doc(hidden)]
    pub fn lines(&self) -> &[LineCount] {
        &self.lines
    }

    /// Returns the agent's host's task list.
    #[doc(hidden)]
    pub fn todos(&self) -> &[Todo] {
        &self.todos
    }
}
