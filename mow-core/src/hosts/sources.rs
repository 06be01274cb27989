//! Where else, beside its hooks, a host shows what a session does. It is a part of each host's adapter.

use std::path::{Path, PathBuf};

use crate::{
    Percent,
    reports::{Ask, Description, Status, StatusFile, TitleSign, Usage},
};

/// Finds a reply and its time in the end of a transcript.
pub(crate) type ReplyReader = fn(&str) -> Option<(jiff::Timestamp, String)>;

/// Finds a request in the end of a transcript, with all that it asks for.
pub(crate) type ClosingRequestReader = fn(&str) -> Option<(Ask, Option<Description>)>;

/// Where else, beside its hooks, the host shows what a session does.
#[derive(Debug)]
pub(crate) struct OtherSources {
    /// The files in which the host says what each of its processes does.
    pub status_files: Option<StatusFiles>,
    /// Reads the end of its transcript for what its hooks leave out.
    pub transcript: Option<fn(&str) -> Option<Status>>,
    /// Where in its settings folder a session with this id has its transcript, if the hooks do not say.
    pub transcript_place: Option<fn(&str) -> String>,
    /// Reads the end of its transcript for the reply that ended a turn and its time, if the hooks lack that or have more.
    pub reply: Option<ReplyReader>,
    /// Reads the end of its transcript for the id under which another process goes on with the session.
    pub successor: Option<fn(&str) -> Option<String>>,
    /// Reads the end of a teammate's transcript for what its lead asked of it.
    pub assignment: Option<fn(&str) -> Option<String>>,
    /// Reads the end of its transcript for a dialog that opens as the turn ends.
    pub closing_request: Option<ClosingRequestReader>,
    /// Reads the first line of a transcript for the session that this one is only a side chat of.
    pub side_chat_of: Option<fn(&str) -> Option<String>>,
    /// What the title of its pane tells.
    pub title: Option<Title>,
    /// The file in which it says which of its sessions work.
    pub activity_file: Option<ActivityFile>,
    /// How its transcript tells that a subagent has ended, if its hooks may not.
    pub subagent_end: Option<SubagentEnd>,
    /// The text in the line with which its transcript begins a turn, if that is written before the prompt's hook runs.
    pub turn_start: Option<&'static str>,
    /// Reads the end of its transcript for its context use and its usage limits.
    pub usage: Option<fn(&str) -> Usage>,
    /// How its transcript tells that an approver, and not the person, decides its permissions.
    pub approver: Option<Approver>,
    /// It tells of a Yes only by running the command as a child process.
    pub yes_by_children: bool,
    /// How a hook is known among its child processes, if only that tells that its hooks still run.
    pub hooks_by_children: Option<HookMark>,
    /// The variable that names the session which a child process runs for.
    pub session_variable: Option<&'static str>,
    /// The file that has the name which the person gave a session, if its hooks do not tell.
    pub name: Option<NameFile>,
    /// Its requests may not say what a call does, so that is kept from the call's start.
    pub asks_without_input: bool,
    /// The file that names each session's transcript, if neither the hooks nor the id do.
    pub transcript_index: Option<TranscriptIndex>,
    /// The files that tell of its context use, if its transcript alone does not.
    pub context: Option<ContextFiles>,
    /// Its subagents report under session ids of their own. This gives one's transcript, from its session's and its id.
    pub subagent_transcript: Option<fn(&Path, &str) -> Option<PathBuf>>,
    /// Its hooks tell of a subagent's end as of the session's own, which only the transcript tells apart.
    /// This reads the transcript's end for when the session's own agent stopped, unless it is in the middle of a turn.
    pub own_stop: Option<fn(&str) -> Option<jiff::Timestamp>>,
}

impl OtherSources {
    pub(super) const NONE: Self = Self {
        status_files: None,
        transcript: None,
        usage: None,
        transcript_place: None,
        reply: None,
        turn_start: None,
        activity_file: None,
        subagent_end: None,
        closing_request: None,
        side_chat_of: None,
        title: None,
        assignment: None,
        successor: None,
        approver: None,
        yes_by_children: false,
        hooks_by_children: None,
        session_variable: None,
        name: None,
        asks_without_input: false,
        transcript_index: None,
        context: None,
        subagent_transcript: None,
        own_stop: None,
    };
}

/// What sets a host's hooks apart from the commands that it runs for the model.
#[derive(Clone, Copy, Debug)]
pub(crate) enum HookMark {
    /// Hooks run in the host's terminal, and commands in one of their own or in none.
    HostsTerminal,
    /// Only hooks are given this variable.
    Variable(&'static str),
}

/// The files, named `PID.json`, in which a host says what each of its processes does.
#[derive(Debug)]
pub(crate) struct StatusFiles {
    /// Their folder, in the host's settings folder.
    pub folder: &'static str,
    /// Reads one.
    pub parse: fn(&str) -> Option<StatusFile>,
    /// The transcript of a session with this id that started in this folder, from the host's settings folder.
    pub transcript: fn(&str, &str) -> String,
}

/// How a transcript tells who decides a permission.
#[derive(Debug)]
pub(crate) struct Approver {
    /// The last line that holds this text tells.
    pub mark: &'static str,
    /// Whether that line names an approver.
    pub decides: fn(&str) -> bool,
}

/// How the title of a pane tells of a dialog that no hook announces.
#[derive(Debug)]
pub(crate) struct Title {
    /// Only tools whose names start so can open one. Asking for a title starts a process, so it is done only while they run.
    pub tools: &'static str,
    pub read: fn(&str) -> Option<TitleSign>,
}

/// One file for all of a host's sessions.
#[derive(Debug)]
pub(crate) struct ActivityFile {
    /// Its path, from the folder of a transcript.
    pub path: &'static str,
    /// Reads its text for when the session with this id was last seen at rest.
    pub read: fn(&str, &str) -> Option<Status>,
}

/// How a transcript tells that a subagent has ended.
#[derive(Debug)]
pub(crate) struct SubagentEnd {
    /// The text that each line about the subagent with this id holds.
    pub mark: fn(&str) -> String,
    /// Whether the last of those lines tells of its end.
    pub is_end: fn(&str) -> bool,
}

/// Where a host notes that the person has renamed a session.
#[derive(Debug)]
pub(crate) struct NameFile {
    /// Its path, from that of the transcript.
    pub path: fn(&Path) -> Option<PathBuf>,
    /// The text in a line that tells, if that may be far from the file's end.
    pub mark: Option<&'static str>,
    /// Reads the file's end, or that line.
    pub read: fn(&str, &NamedSession) -> Option<String>,
}

/// The session whose name is looked for.
#[derive(Debug)]
pub(crate) struct NamedSession<'a> {
    /// The host's id for it.
    pub id: &'a str,
    /// When its hooks first told of it.
    pub opened: jiff::Timestamp,
    pub was_resumed: bool,
}

/// A file with a line for each session.
#[derive(Debug)]
pub(crate) struct TranscriptIndex {
    /// Its name, in the host's settings folder.
    pub file: &'static str,
    /// Reads the last line that holds a session's id for the path of its transcript.
    pub read: fn(&str) -> Option<String>,
}

/// The file that has a session's tokens, and the one that has the size of its context.
#[derive(Debug)]
pub(crate) struct ContextFiles {
    /// Their paths, from the folder of a transcript.
    pub paths: [&'static str; 2],
    /// Reads their ends for the session with this id.
    pub read: fn([&str; 2], &str) -> Option<Percent>,
}
