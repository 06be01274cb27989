//! What mow must know of a host. Each host fills in this table in a file of its own, and no other code names a host.

use std::path::Path;

use super::{
    obstacles::{Obstacle, Settings},
    payload::Payload,
};
use crate::{
    Problem,
    fleet::{Report, Role, Status, StatusFile, internal::Usage},
};

/// All that mow knows of one host.
#[derive(Debug)]
pub struct Adapter {
    pub(super) title: &'static str,
    /// How the host is made to report.
    pub setup: Setup,
    pub(super) report: fn(&Payload) -> Result<Option<Report>, Problem>,
    /// How a hook finds the host's process, and what that process is.
    pub process: Processes,
    /// What can be seen of a session beside its hooks.
    pub witnesses: Witnesses,
    /// The setting that allows a shell command and no other, if the host can express that.
    pub(crate) exact_rule: Option<fn(&str) -> String>,
}

/// How a host is made to report.
#[derive(Debug)]
pub struct Setup {
    /// Where its settings are.
    pub folder: Folder,
    /// The file there that makes it report.
    pub(super) file: &'static str,
    pub(super) hookup: Hookup,
    pub(super) next_step: &'static str,
    /// The file in a project's checkout that can hook that project alone.
    pub project_file: Option<&'static str>,
    /// It runs a command for its status line, and gives that its context use and cost.
    pub has_status_line: bool,
    /// Its hooks carry a subagent's last words, which may hold a review's verdict.
    pub tells_reviews: bool,
    /// It shows the person whatever a hook writes to either stream.
    pub shows_hook_output: bool,
    /// The oldest version that sends what mow needs.
    pub oldest_version: &'static str,
    /// Finds what in its settings keeps the hooks from running.
    pub obstacles: fn(&Settings) -> Vec<Obstacle>,
}

impl Setup {
    pub(super) const fn new(
        folder: Folder,
        file: &'static str,
        hookup: Hookup,
        next_step: &'static str,
        oldest_version: &'static str,
    ) -> Self {
        Self {
            folder,
            file,
            hookup,
            next_step,
            project_file: None,
            has_status_line: false,
            tells_reviews: false,
            shows_hook_output: false,
            oldest_version,
            obstacles: |_| Vec::new(),
        }
    }
}

/// Where a host's settings are: below the home folder, unless a variable names another.
#[derive(Debug)]
pub struct Folder {
    pub(super) in_home: &'static str,
    pub(super) variable: &'static str,
    pub(super) in_variable: &'static str,
}

#[derive(Debug)]
pub(super) enum Hookup {
    /// Commands under `hooks` in a JSON file. The timeout is in the host's own unit.
    Hooks { events: &'static [&'static str], timeout: u32, has_comments: bool },
    /// A script that the host loads.
    Script(&'static str),
    /// A JSON file that is all mow's own, made from the hook's command.
    File(fn(&str) -> serde_json::Value),
}

/// How a hook learns which process its host is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The host sets this variable to its process id.
    Variable(&'static str),
    /// The payload names it.
    Payload,
    /// It is the nearest process above the hook that has the host's name.
    Ancestor,
}

/// How a host's processes are told apart.
#[derive(Debug)]
pub struct Processes {
    /// How a hook finds the process.
    pub finding: Finding,
    /// The host starts through a launcher of the same name, which passes its arguments on.
    pub has_launcher: bool,
    /// What a process was started as.
    pub role: fn(&Launch) -> Role,
}

/// How a host's process was started.
pub struct Launch<'a> {
    /// Its arguments after the program's name.
    pub arguments: &'a [String],
    /// The variables that it gave its hook.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

impl std::fmt::Debug for Launch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Launch").field("arguments", &self.arguments).finish_non_exhaustive()
    }
}

impl Launch<'_> {
    /// Whether any of these words or options is there, alone or as `--option=value`.
    pub(super) fn has(&self, words: &[&str]) -> bool {
        let name = |argument: &'_ String| match argument.split_once('=') {
            Some((option, _)) if option.starts_with("--") => words.contains(&option),
            _ => words.contains(&argument.as_str()),
        };
        self.arguments.iter().any(name)
    }

    /// Whether the first argument that is no option is one of these.
    pub(super) fn starts_with(&self, commands: &[&str]) -> bool {
        self.arguments.iter().find(|word| !word.starts_with('-')).is_some_and(|word| commands.contains(&word.as_str()))
    }
}

/// The programs that run a host which is a script.
const RUNTIMES: &[&str] = &["node", "nodejs", "bun"];

/// The arguments after the program's name, if this command line runs the program `name`, by itself or through Node.
pub(super) fn arguments_of<'a>(name: &str, command_line: &'a [String]) -> Option<&'a [String]> {
    let stem = |word: &'a String| Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let mut program = 0;
    if RUNTIMES.contains(&stem(command_line.first()?)) {
        program = 1 + command_line[1..].iter().position(|word| !word.starts_with('-'))?;
    }
    // A launcher may run its package's own script, as in `qwen-code/cli.js`.
    let is_its_script = Path::new(&command_line[program]).ends_with(format!("{name}-code/cli.js"));
    (is_its_script || stem(&command_line[program]) == name).then(|| &command_line[program + 1..])
}

/// Finds a reply and its time in the end of a transcript.
pub type ReplyReader = fn(&str) -> Option<(jiff::Timestamp, String)>;

/// What can be seen of a session beside its hooks.
#[derive(Debug)]
pub struct Witnesses {
    /// The files in which the host says what each of its processes does.
    pub status_files: Option<StatusFiles>,
    /// Reads the end of its transcript for what its hooks leave out.
    pub transcript: Option<fn(&str) -> Option<Status>>,
    /// Where in its settings folder a session with this id has its transcript, if the hooks do not say.
    pub transcript_place: Option<fn(&str) -> String>,
    /// Reads the end of its transcript for the reply that ended a turn and its time, if the hooks do not have that.
    pub reply: Option<ReplyReader>,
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
}

impl Witnesses {
    pub(super) const NONE: Self = Self {
        status_files: None,
        transcript: None,
        usage: None,
        transcript_place: None,
        reply: None,
        approver: None,
        yes_by_children: false,
        hooks_by_children: None,
        session_variable: None,
    };
}

/// What sets a host's hooks apart from the commands that it runs for the model.
#[derive(Clone, Copy, Debug)]
pub enum HookMark {
    /// Hooks run in the host's terminal, and commands in one of their own or in none.
    HostsTerminal,
    /// Only hooks are given this variable.
    Variable(&'static str),
}

/// The files, named `PID.json`, in which a host says what each of its processes does.
#[derive(Debug)]
pub struct StatusFiles {
    /// Their folder, in the host's settings folder.
    pub folder: &'static str,
    /// Reads one.
    pub parse: fn(&str) -> Option<StatusFile>,
    /// The transcript of a session with this id that started in this folder, from the host's settings folder.
    pub transcript: fn(&str, &str) -> String,
}

/// How a transcript tells who decides a permission.
#[derive(Debug)]
pub struct Approver {
    /// The last line that holds this text tells.
    pub mark: &'static str,
    /// Whether that line names an approver.
    pub decides: fn(&str) -> bool,
}
