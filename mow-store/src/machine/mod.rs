//! What is under the user's state folder, and what can be seen of the agents on the machine.

mod origin;
mod private;
mod process;
mod sessions;
mod survey;
mod waits;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    Config, Fleet, Timestamp,
    fleet::{Agent, Host, Pane, Process, Report, Session, State},
    time,
};
use sessions::Sessions;
pub use survey::Survey;

use crate::{Error, Project, Warning, error::or_warn, file};

/// For this long after a session's end, a report that opens nothing is only late.
const LATE: Duration = Duration::from_secs(60);

/// Every agent that one user runs on this machine. No daemon is needed: a hook writes down what it heard,
/// and a reader sets that beside the processes and the hosts' own files.
///
/// ```
/// use mow_core::{Timestamp, fleet::{Report, State}};
/// use mow_store::Machine;
///
/// # let home = tempfile::tempdir()?;
/// let machine = Machine::from_env();
/// # let machine = Machine::in_home(home.path());
/// machine.report(Report::custom("deploy", State::Waiting).with_detail("Promote to production?"))?;
///
/// let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
/// assert_eq!(fleet.find("deploy")?.requests()[0].detail(), "Promote to production?");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Machine {
    home: PathBuf,
    follows_env: bool,
    state: PathBuf,
    sessions: Sessions,
}

impl Machine {
    /// This user's: by `XDG_STATE_HOME`, `XDG_CONFIG_HOME` and each host's own variable, else under the home folder.
    pub fn from_env() -> Self {
        Self::new(std::env::home_dir().unwrap_or_default(), true)
    }

    /// The one whose files are all in their usual places under `home`.
    pub fn in_home(home: &Path) -> Self {
        Self::new(home.to_owned(), false)
    }

    fn new(home: PathBuf, follows_env: bool) -> Self {
        let told = follows_env.then(|| folder_in("XDG_STATE_HOME")).flatten();
        let state = told.unwrap_or_else(|| home.join(".local/state")).join("mow");
        Self { sessions: Sessions::new(&state), home, follows_env, state }
    }

    fn told(&self, name: &str) -> Option<PathBuf> {
        self.follows_env.then(|| folder_in(name))?
    }

    /// The folder of the user's own settings for `host`.
    pub fn settings_folder(&self, host: Host) -> Option<PathBuf> {
        host.settings_folder(&self.home, |name| self.told(name))
    }

    fn claude_folder(&self) -> PathBuf {
        self.settings_folder(Host::Claude).unwrap_or_default()
    }

    fn status_folder(&self) -> PathBuf {
        self.claude_folder().join("sessions")
    }

    /// When Claude Code last added to a session's transcript.
    fn transcript_time(&self, session: &Session) -> Option<Timestamp> {
        let folder = session.place()?.folder().to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        file::modified(&self.claude_folder().join("projects").join(folder).join(format!("{}.jsonl", session.host_id())))
    }

    /// The user's own settings, `config.json`.
    pub fn config_file(&self) -> PathBuf {
        self.told("XDG_CONFIG_HOME").unwrap_or_else(|| self.home.join(".config")).join("mow").join("config.json")
    }

    /// The user's own settings.
    pub fn config(&self, warnings: &mut Vec<Warning>) -> Config {
        let path = self.config_file();
        let Some(text) = or_warn(file::read_checked(&path, warnings), warnings) else { return Config::default() };
        let (config, problems) = Config::parse_user(&text);
        warnings.extend(Warning::all(&path, problems));
        config
    }

    /// The folders in which a change could change the fleet: first mow's own, then Claude Code's. They may not exist yet.
    pub fn folders(&self) -> Vec<PathBuf> {
        vec![self.sessions.folder.clone(), self.status_folder()]
    }

    /// Every agent at `now`.
    pub fn fleet(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        self.survey(warnings).fleet(self.config(warnings).stall_after(), now)
    }

    /// Takes in a report. Its place, unless it has one, is that of its [`cwd`](Report::cwd).
    ///
    /// # Errors
    ///
    /// When the session's file cannot be changed.
    pub fn report(&self, report: Report) -> Result<(), Error> {
        self.take(report, |report, _| {
            let started = report.process().and_then(|process| process::look(process.pid()));
            match started.filter(|_| report.process().is_some_and(|process| process.started().is_none())) {
                Some(entry) => report.with_process(Some(entry.process())),
                None => report,
            }
        })
    }

    /// Takes in a report as its host's hook: the process, the pane and the phase are found from this process.
    ///
    /// # Errors
    ///
    /// As [`report`](Self::report).
    pub fn hook(&self, report: Report) -> Result<(), Error> {
        self.take(report, |report, session| {
            let is_known = session.process().is_some() && session.last_report().is_some();
            if is_known && !report.is_a_start() {
                return report.with_process(None);
            }
            if session.process().is_some_and(|process| !process::is_alive(process)) {
                session.forget_process();
            }
            origin::of_hook(report)
        })
    }

    fn take(&self, report: Report, complete: impl FnOnce(Report, &mut Session) -> Report) -> Result<(), Error> {
        let report = report.among(|| self.sessions.all(&mut Vec::new()));
        let held = self.sessions.hold(&report.id())?;
        // The time is taken under the lock, so a session's reports are in order.
        let now = Timestamp::now();
        let has_just_ended = || self.sessions.ended().at(&report.id()).is_some_and(|end| time::since(end, now) < LATE);
        if held.session.is_none() && !report.is_a_start() && has_just_ended() {
            return held.remove();
        }
        let mut session = held.session.clone().unwrap_or_else(|| Session::new(&report, now));
        let was_hooked = session.last_report().is_some();
        let mut report = complete(report, &mut session);
        if let Some(cwd) = report.cwd().filter(|_| session.wants_place(&report) && report.place().is_none()) {
            let place = Project::find(Path::new(cwd)).place();
            report = report.with_place(place);
        }
        // A kill before the save records a wait twice, which its reader knows.
        let recorded = self.record(&session.apply(&report, now), now);
        if session.has_ended() {
            self.sessions.note_end(&report, now)?;
            held.remove()?;
        } else if held.session.as_ref() != Some(&session) {
            held.save(&session)?;
        }
        if !was_hooked && session.last_report().is_some() {
            self.welcome(&session, now)?;
        }
        recorded
    }

    /// What is done once for a session: old files are cleaned up, and release 0.1's word on it is withdrawn.
    fn welcome(&self, session: &Session, now: Timestamp) -> Result<(), Error> {
        self.sweep(now);
        let place = session.place().filter(|place| session.host() == Host::Claude && place.root().exists());
        place.map_or(Ok(()), |place| Project::find(place.root()).hand_over(session.host_id()))
    }

    /// Clears an agent's requests and its failure.
    ///
    /// # Errors
    ///
    /// As [`report`](Self::report).
    pub fn dismiss(&self, agent: &Agent) -> Result<(), Error> {
        let needs_it = matches!(agent.state(), State::Waiting | State::Failed);
        if needs_it { self.report(Report::dismissed(agent.host(), agent.host_id())) } else { Ok(()) }
    }

    /// When `host`'s hooks last reported, as far as is still known.
    pub fn last_report(&self, host: Host) -> Option<Timestamp> {
        let sessions = self.sessions.all(&mut Vec::new());
        let own = sessions.iter().filter(|session| session.host() == host).filter_map(Session::last_report);
        own.chain(self.sessions.ended().latest(host)).max()
    }

    /// An agent's pane with its server, which a status file does not name but its living process does.
    pub fn pane_of(&self, agent: &Agent) -> Option<Pane> {
        let noted = agent.pane()?;
        let living = || process::look(agent.process().filter(|process| process::is_alive(*process))?.pid());
        let own = || origin::pane_of(living()?).filter(|own| own.may_be(noted));
        noted.server().is_none().then(own).flatten().or_else(|| Some(noted.clone()))
    }

    /// The terminal device of a living process.
    pub fn terminal_of(&self, process: Process) -> Option<PathBuf> {
        process::is_alive(process).then(|| process::terminal(process.pid()))?
    }
}

/// The folder that a variable names. A relative one would differ from hook to hook, so it is ignored.
fn folder_in(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute())
}
