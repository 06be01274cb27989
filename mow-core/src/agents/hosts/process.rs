//! How a host's processes are found and told apart.

use std::path::Path;

use crate::agents::{
    reports::Host,
    system::{ProcessInfo, Role, System},
};

/// How a hook learns which process its host is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProcessLookup {
    /// The host sets this variable to its process id.
    Variable(&'static str),
    /// The payload names it.
    Payload,
    /// It is the nearest process above the hook that has the host's name.
    Ancestor,
}

/// How a host's processes are told apart.
#[derive(Debug)]
pub(crate) struct Processes {
    /// How a hook finds the process.
    pub lookup: ProcessLookup,
    /// The host starts through a launcher of the same name, which passes its arguments on.
    pub has_launcher: bool,
    /// What a process was started as.
    pub role: fn(&Launch) -> Role,
    /// Its hooks tell the person's own quit from any other end of a session.
    pub tells_of_quitting: bool,
    /// A client may end its session and go on, and tells of its next session only with the first prompt.
    pub outlives_its_session: bool,
    /// A headless run exits with an error once it has refused itself a permission.
    pub fails_when_refused: bool,
    /// The arguments that bring back the session whose id follows them.
    pub resume: &'static [&'static str],
    /// How a terminal attaches to a session that runs in the background, if the host has such sessions.
    pub viewers: Option<Viewers>,
    /// The name of a process that is a teammate, and the host's id for its lead's session.
    pub teammate: fn(&Launch) -> Option<(String, String)>,
}

impl Processes {
    pub(super) const fn new(lookup: ProcessLookup, role: fn(&Launch) -> Role) -> Self {
        Self {
            lookup,
            has_launcher: true,
            role,
            tells_of_quitting: false,
            outlives_its_session: false,
            fails_when_refused: false,
            resume: &["--resume"],
            viewers: None,
            teammate: |_| None,
        }
    }
}

type AttachArguments = for<'a> fn(&'a str, &'a str) -> Vec<&'a str>;

/// The terminal clients that show sessions which run in another process.
#[derive(Debug)]
pub(crate) struct Viewers {
    /// Whether a process in a terminal is one.
    pub is_viewer: fn(&Launch) -> bool,
    /// A browser or an editor may show a session too, so a viewer counts only if the person has just typed in it.
    pub are_not_alone: bool,
    /// The daemon gives up a turn when its viewer ends, and no hook tells of that.
    pub are_needed_for_work: bool,
    /// The arguments that attach one to a session, from its id and its worker's address. With none, resuming attaches.
    pub attach: Option<AttachArguments>,
}

/// How a host's process was started.
pub(crate) struct Launch<'a> {
    /// Its arguments after the program's name.
    pub arguments: &'a [String],
    /// The variables that it gave its hook.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// Whether its standard input is a pipe or a file.
    pub is_piped: &'a dyn Fn() -> bool,
}

impl std::fmt::Debug for Launch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Launch").field("arguments", &self.arguments).finish_non_exhaustive()
    }
}

impl Launch<'_> {
    /// Returns whether any of these words or options is there, alone or as `--option=value`.
    pub(super) fn has(&self, words: &[&str]) -> bool {
        let name = |argument: &'_ String| match argument.split_once('=') {
            Some((option, _)) if option.starts_with("--") => words.contains(&option),
            _ => words.contains(&argument.as_str()),
        };
        self.arguments.iter().any(name)
    }

    /// Returns whether it only manages the host, as `claude mcp add` and `codex --version` do, or gets its input from a pipe.
    pub(crate) fn runs_no_agent(&self) -> bool {
        const COMMANDS: &[&str] = &[
            "auth",
            "completion",
            "config",
            "daemon",
            "debug",
            "doctor",
            "export",
            "extensions",
            "features",
            "help",
            "import",
            "install",
            "login",
            "logout",
            "mcp",
            "models",
            "plugin",
            "plugins",
            "sandbox",
            "setup-token",
            "skills",
            "stats",
            "uninstall",
            "update",
            "upgrade",
            "version",
        ];
        let is_a_helper = self.arguments.iter().any(|word| word.starts_with("--bg"));
        is_a_helper
            || self.starts_with(COMMANDS)
            || self.has(&["--help", "-h", "--version", "-v", "-V"])
            || (self.is_piped)()
    }

    /// Returns whether it was given a prompt. That is taken to be several words which are no value of a long option.
    pub(crate) fn has_prompt(&self) -> bool {
        let before = |place: usize| place.checked_sub(1).map_or("", |place| &self.arguments[place]);
        let takes_text = |option: &str| {
            option.starts_with("--")
                && ["system", "settings", "config", "agents", "tools", "name"]
                    .iter()
                    .any(|it| option.to_lowercase().contains(it))
        };
        self.arguments
            .iter()
            .enumerate()
            .any(|(place, word)| word.contains(' ') && !word.starts_with(['-', '/', '{']) && !takes_text(before(place)))
    }

    /// Returns the argument that follows this option.
    pub(super) fn value(&self, option: &str) -> Option<&str> {
        self.arguments.windows(2).find(|pair| pair[0] == option).map(|pair| pair[1].as_str())
    }

    /// Returns whether the first argument that is no option is one of these.
    pub(super) fn starts_with(&self, commands: &[&str]) -> bool {
        self.arguments.iter().find(|word| !word.starts_with('-')).is_some_and(|word| commands.contains(&word.as_str()))
    }
}

/// The programs that run a host which is a script.
const RUNTIMES: &[&str] = &["node", "nodejs", "bun"];

/// Returns whether a process that is called so may run a host. Node 24 calls its process after its main thread.
pub(crate) fn may_run_a_host(called: &str) -> bool {
    RUNTIMES.contains(&called)
        || called.ends_with("MainThread")
        || Host::HOOKABLE.iter().any(|host| host.is_called(called))
}

/// Returns the arguments after the program's name, if this command line runs the program `name`, by itself or through Node.
pub(super) fn arguments_of<'a>(name: &str, command_line: &'a [String]) -> Option<&'a [String]> {
    let stem = |word: &'a String| Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let mut program = 0;
    if RUNTIMES.contains(&stem(command_line.first()?)) {
        program = 1 + command_line[1..].iter().position(|word| !word.starts_with('-'))?;
    }
    // A launcher or an installer may run its package's own script, as in `qwen-code/lib/cli.js`.
    let path = Path::new(&command_line[program]);
    let is_its_script = ["cli.js", "lib/cli.js"].iter().any(|script| path.ends_with(format!("{name}-code/{script}")));
    (is_its_script || is_program(name, stem(&command_line[program]))).then(|| &command_line[program + 1..])
}

/// Returns whether a file or a process that is called so is the program `name`. Nix runs that as `.NAME-wrapped`,
/// a host may call itself `NAME-code`, Grok Build's sandbox runs `grok-native`, and Linux keeps only the first 15 bytes of a process's name.
pub(super) fn is_program(name: &str, called: &str) -> bool {
    let after_name = called.trim_start_matches('.').strip_prefix(name);
    after_name.is_some_and(|rest| {
        matches!(rest, "" | ".exe" | "-code" | "-native") || (called.starts_with('.') && rest.starts_with("-wrap"))
    })
}

/// Returns what `read` makes of the way that a process of `host` was started.
pub(crate) fn read_launch<T>(
    system: &dyn System,
    host: Host,
    entry: Option<ProcessInfo>,
    variable: &dyn Fn(&str) -> Option<String>,
    read: fn(&Launch) -> T,
) -> T {
    let command_line = entry.map(|entry| system.arguments(entry.pid)).unwrap_or_default();
    // A host's program may have any name, such as that of its version.
    let arguments = host.arguments_of(&command_line).or(command_line.get(1..)).unwrap_or_default();
    let is_piped = &|| entry.is_some_and(|entry| system.is_piped(entry.pid));
    read(&Launch { arguments, variable, is_piped })
}

/// A launcher has the host's name too, and passes its arguments on.
pub(crate) fn is_launcher_of(system: &dyn System, host: Host, launcher: ProcessInfo, entry: ProcessInfo) -> bool {
    if !host.adapter().is_some_and(|adapter| adapter.process().has_launcher) {
        return false;
    }
    let [launchers, own] = [launcher, entry].map(|process| system.arguments(process.pid));
    host.arguments_of(&launchers)
        .is_some_and(|passed_on| own.ends_with(passed_on) && host.arguments_of(&own).is_none_or(|own| own == passed_on))
}
