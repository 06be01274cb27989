//! `trait Adapter`: all that mow asks of a host. Shared code calls this trait and names no host.

use std::{path::PathBuf, time::Duration};

use jiff::Timestamp;

#[cfg(feature = "setup")]
use super::setup::Setup;
use super::{
    files::{NameFile, ShownSubagents, StatusFiles, Transcript},
    payload::Payload,
    process::Processes,
    screen::ScreenPatterns,
};
use crate::{
    Percent, Problem,
    agents::{
        reports::{Host, Report, Status, StatusFile},
        rules::Probe,
        sessions::{Merged, Session},
        system::System,
    },
};

/// Where a host's settings are: below the home folder, unless a variable names another.
#[derive(Debug)]
pub struct Folder {
    pub(super) in_home: &'static str,
    pub(crate) variable: &'static str,
    pub(super) in_variable: &'static str,
}

/// Gives read access to the sessions that are stored, and to where the hosts keep their own files.
pub trait StoredSessions {
    /// Whether the agent with this id has a file.
    fn has(&self, id: &str) -> bool;
    /// Returns the session with this id, read without its lock.
    fn get(&self, id: &str) -> Option<Session>;
    /// Returns every session.
    fn all(&self) -> Vec<Session>;
    /// Returns the folder of the user's own settings for `host`.
    fn settings_folder(&self, host: Host) -> Option<PathBuf>;
}

/// What an adapter may look at while a report is taken in.
#[derive(Clone, Copy)]
pub(crate) struct Outside<'a> {
    pub system: &'a dyn System,
    pub sessions: &'a dyn StoredSessions,
}

/// One host's behaviour, in the four stages through which news passes: report, attribute, complete and probe.
///
/// Each default is right for a host whose hooks tell everything.
pub(crate) trait Adapter: Sync {
    /// Returns the host's name for a person, such as `Claude Code`.
    fn title(&self) -> &'static str;

    /// Returns where the host's settings are.
    fn folder(&self) -> Folder;

    /// Returns how the host is made to report.
    #[cfg(feature = "setup")]
    fn setup(&self) -> &'static Setup;

    /// Returns how a hook finds the host's process, and what that process is.
    fn process(&self) -> &'static Processes;

    /// Returns how the host's state is read off its terminal.
    fn screen(&self) -> &'static ScreenPatterns;

    /// Returns the setting that allows `command` and no other, if the host can express that.
    fn rule_to_allow(&self, _command: &str) -> Option<String> {
        None
    }

    /// Whether the client asks its terminal questions while it rests, so that input there is no sign of the person.
    fn polls_its_terminal(&self) -> bool {
        false
    }

    /// Whether a No always stops the turn. Work after a dialog is then a Yes, and a request that a turn outlives was not refused.
    fn stops_at_a_no(&self) -> bool {
        false
    }

    /// Whether the subagents of `session` work on when the person interrupts its turn now.
    fn spares_subagents(&self, _session: &Session) -> bool {
        false
    }

    /// Whether `prompt` is the host's own, by which a new session carries out the plan of the one before it.
    fn carries_out_a_plan(&self, _prompt: &str) -> bool {
        false
    }

    /// Whether an interrupt may run no hook, so that only the sight of the prompt ends such a turn.
    fn is_silent_when_interrupted(&self) -> bool {
        false
    }

    // Stage 1, report: a payload becomes a report.

    /// Reads one payload. It returns `None` for an event that says nothing about who works or waits.
    fn report(&self, payload: &Payload) -> Result<Option<Report>, Problem>;

    /// Whether no hook tells of a permission, so that a dialog on the screen is about the call that has just started.
    fn leaves_permissions_to_the_screen(&self) -> bool {
        false
    }

    /// Whether a request may lack the call's input, which must then be kept from the call's start.
    fn asks_without_input(&self) -> bool {
        false
    }

    // Stage 2, attribute: the report finds its session.

    /// Moves `report` to the session that it belongs to. It returns `None` if the report belongs to none.
    fn attribute(&self, _outside: Outside, report: Report) -> Option<Report> {
        Some(report)
    }

    /// Returns the id of the stored session that the new session of `report` takes over.
    fn predecessor(&self, _outside: Outside, _report: &Report) -> Option<String> {
        None
    }

    /// Returns a report for another session, if `report` is news for that one too.
    fn report_for_another(&self, _outside: Outside, _report: &Report, _session: &Session) -> Option<Report> {
        None
    }

    // Stage 3, complete: the host's files add what the hook left out.

    /// Returns the path of a session's transcript, for a host whose hooks do not name it.
    fn find_transcript(&self, _outside: Outside, _session: &Session) -> Option<String> {
        None
    }

    /// Adds to any report what its hook left out. This runs in every hook, so a routine report must cost nothing here.
    fn complete(&self, _outside: Outside, report: Report, _session: &Session) -> Report {
        report
    }

    /// Adds to the report of a turn's end what `transcript` tells of that turn, such as its reply.
    fn complete_turn(&self, _system: &dyn System, report: Report, _session: &Session, _transcript: &str) -> Report {
        report
    }

    // Stage 4, probe: a reader looks at the session beside its hooks.

    /// Returns how the host's transcript is read, if it shows any state that the hooks do not.
    fn transcript(&self) -> Option<Transcript> {
        None
    }

    /// Returns the part of the transcript's `status` that is news beside the hooks of `session`.
    fn news_in(&self, status: Status, _session: &Session) -> Option<Status> {
        Some(status)
    }

    /// Returns what the transcript showed before it began a turn that no hook has told of yet.
    fn status_before_turn(&self, _tail: &str) -> Option<Status> {
        None
    }

    /// Returns how long the alert waits for a failure that only the transcript shows.
    fn hold_of_unreported_failure(&self) -> Duration {
        Duration::ZERO
    }

    /// Returns when the host last saw `session` at rest, if it notes that outside the transcript.
    fn read_activity(&self, _system: &dyn System, _session: &Session) -> Option<Status> {
        None
    }

    /// Returns the context use of `session`, if the host notes that outside `transcript`.
    fn read_context(&self, _system: &dyn System, _session: &Session, _transcript: &str) -> Option<Percent> {
        None
    }

    /// Returns what `transcript` shows of the subagents of `session`, if the hooks may not tell of a subagent's end.
    fn read_subagents(&self, _system: &dyn System, _session: &Session, _transcript: &str) -> Option<ShownSubagents> {
        None
    }

    /// Returns whether the settings have lost mow's hooks since `session` last reported, for a host that reads them again as it runs.
    fn has_lost_its_hooks(&self, _system: &dyn System, _session: &Session) -> bool {
        false
    }

    /// Adds to `probe` whatever else shows what `session` does, such as child processes.
    fn probe(&self, _system: &dyn System, _session: &Session, _probe: &mut Probe, _now: Timestamp) {}

    /// Returns the file that has the name which the person gave a session, if the hooks do not tell.
    fn name_file(&self) -> Option<NameFile> {
        None
    }

    /// Returns the files in which the host says what each of its processes does.
    fn status_files(&self) -> Option<StatusFiles> {
        None
    }

    /// Gives each of the host's background sessions in `all` the terminal that shows it, as its status `files` tell.
    fn add_viewers(&self, _system: &dyn System, _all: &mut [Merged], _files: &[&StatusFile]) {}
}
