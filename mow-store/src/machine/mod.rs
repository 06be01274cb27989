//! What is under the user's state folder, and what can be seen of the agents on the machine.

mod attention;
mod checkouts;
mod daemon;
mod ended;
mod health;
mod intake;
mod locked;
mod log;
mod names;
mod origin;
mod private;
mod probe;
mod process;
mod remote;
mod route;
mod sessions;
mod status_files;
mod survey;
mod sweep;
mod waits;
mod watch;

use std::path::{Path, PathBuf};

use mow_core::{
    Config, Fleet, Timestamp,
    fleet::{Agent, Host, Pane, Process, Session},
};
pub(crate) use remote::Act;
pub use remote::Connection;
pub use route::Route;
use sessions::Sessions;
pub use survey::Survey;
pub use watch::{Stopper, Update, WatchOptions, Watcher};

use crate::{Warning, error::or_warn, file};

/// Every agent that one user runs on this machine. No daemon is needed: a hook writes down what it heard,
/// and a reader sets that beside the processes and the hosts' own files. Reading changes nothing.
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
    /// Other machines are left out.
    is_local: bool,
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
        let from_env = follows_env.then(|| folder_in("XDG_STATE_HOME")).flatten();
        let state = from_env.unwrap_or_else(|| home.join(".local/state")).join("mow");
        Self { sessions: Sessions::new(&state), home, follows_env, is_local: false, state }
    }

    fn folder_from_env(&self, name: &str) -> Option<PathBuf> {
        self.follows_env.then(|| folder_in(name))?
    }

    /// The private folder that holds the sessions and the records.
    pub fn state_folder(&self) -> &Path {
        &self.state
    }

    /// The folder of the user's own settings for `host`.
    pub fn settings_folder(&self, host: Host) -> Option<PathBuf> {
        host.settings_folder(&self.home, |name| self.folder_from_env(name))
    }

    /// The user's own settings, `config.json`.
    pub fn config_file(&self) -> PathBuf {
        self.folder_from_env("XDG_CONFIG_HOME")
            .unwrap_or_else(|| self.home.join(".config"))
            .join("mow")
            .join("config.json")
    }

    /// The user's own settings.
    pub fn config(&self, warnings: &mut Vec<Warning>) -> Config {
        let path = self.config_file();
        let Some(text) = or_warn(file::read_checked(&path, warnings), warnings) else { return Config::default() };
        let (config, problems) = Config::parse_user(&text);
        warnings.extend(Warning::all(&path, problems));
        config
    }

    /// The folders in which a change could change the fleet: first mow's own, then the hosts' status files. They may not exist yet.
    pub fn folders(&self) -> Vec<PathBuf> {
        let of_hosts = self.status_folders(&[]).into_iter().map(|folder| folder.path);
        [self.sessions.folder.clone()].into_iter().chain(of_hosts).collect()
    }

    /// Every agent at `now`. It asks any [other machines](Self::connections) at once, and waits 3 seconds at most for them.
    pub fn fleet(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        self.with_other_machines(self.own_fleet(now, warnings), warnings)
    }

    fn own_fleet(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        self.survey(warnings).fleet(self.config(warnings).stall_after(), now)
    }

    /// When `host`'s hooks last reported, as far as is still known.
    pub fn last_report(&self, host: Host) -> Option<Timestamp> {
        let sessions = self.sessions.all(&mut Vec::new());
        let own = sessions.iter().filter(|session| session.host() == host).filter_map(Session::last_report);
        own.chain(self.ended().latest(host)).max()
    }

    /// An agent's pane with its server, which a status file does not name but its living process does.
    /// An agent of another machine has none here.
    pub fn pane_of(&self, agent: &Agent) -> Option<Pane> {
        let noted = agent.pane().filter(|_| agent.machine().is_none())?;
        let own = || origin::pane_of(process::find(agent.process()?)?).filter(|own| own.may_be(noted));
        noted.server().is_none().then(own).flatten().or_else(|| Some(noted.clone()))
    }

    pub(crate) fn variable_of(&self, process: Process, name: &str) -> Option<String> {
        process::variable(process::find(process)?.pid, name)
    }

    /// The terminal device of a living process.
    pub fn terminal_of(&self, process: Process) -> Option<PathBuf> {
        process::terminal(process::find(process)?.pid)
    }
}

/// The folder that a variable names. A relative one would differ from hook to hook, so it is ignored.
fn folder_in(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute())
}
