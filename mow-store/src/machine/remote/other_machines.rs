//! The other machines that the user's own settings name, and their last lists. A project's files can never name one.

use std::{path::PathBuf, thread, time::Duration};

use mow_core::{
    Problem, Timestamp,
    fleet::Agent,
    json::Json,
    machines::{LineKind, Remote},
    time,
};

use super::{
    act::FarAgent,
    call::Call,
    connection::Connection,
    error::LinkError,
    link::{FOLLOW, Link},
    ssh::Purpose,
};
use crate::{
    Error, Warning, file,
    machine::{records::Record, settings::UserSettings},
};

const KEY: &str = "machines";
/// With what ending its calls takes, a list waits under 3 seconds for the machines.
const TIMEOUT: Duration = Duration::from_millis(2700);
/// A watcher renews the file of what it has heard well within this time.
const WATCHED: Duration = Duration::from_secs(15);
/// What a watcher heard of a machine that is out of reach stays in the list for this long.
const REMEMBERED: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Debug)]
pub(crate) struct OtherMachines {
    settings: UserSettings,
    state: PathBuf,
    /// They are left off the board.
    pub(crate) are_left_out: bool,
}

impl OtherMachines {
    pub(crate) fn new(settings: UserSettings, state: PathBuf) -> Self {
        Self { settings, state, are_left_out: false }
    }

    pub(crate) fn connections(&self, warnings: &mut Vec<Warning>) -> Vec<Connection> {
        self.read_connections(warnings).unwrap_or_default()
    }

    /// It is `None` while the settings cannot be read, of which reading the settings warns.
    pub(in crate::machine) fn read_connections(&self, warnings: &mut Vec<Warning>) -> Option<Vec<Connection>> {
        if self.are_left_out {
            return Some(Vec::new());
        }
        let settings = self.settings.json().ok()?;
        let mut warn = |problem| warnings.push(Warning::new(&self.settings.config_file(), problem));
        Some(match settings.get(KEY) {
            None => Vec::new(),
            Some(Json::Object(entries)) => entries
                .iter()
                .filter_map(|(name, entry)| Connection::read(name, entry).map_err(&mut warn).ok())
                .collect(),
            Some(_) => {
                warn(Problem::new("machines must be an object with a key for each machine"));
                Vec::new()
            }
        })
    }

    /// Sets or removes one machine's entry, and says whether it had one. The other settings stay.
    fn set_connection(&self, name: &str, entry: Option<Json>) -> Result<bool, Error> {
        self.settings.change(|settings| {
            let mut entries =
                if let Some(Json::Object(entries)) = settings.get(KEY) { entries.clone() } else { Default::default() };
            let was_there = match entry {
                Some(entry) => entries.insert(name.to_owned(), entry).is_some(),
                None if entries.shift_remove(name).is_some() => true,
                None => return false,
            };
            settings.set(KEY, Some(Json::Object(entries)));
            was_there
        })
    }

    pub(crate) fn add(&self, connection: &Connection) -> Result<(), Error> {
        self.set_connection(connection.name(), Some(connection.to_json())).map(drop)
    }

    pub(crate) fn remove(&self, name: &str) -> Result<bool, Error> {
        let was_there = self.set_connection(name, None)?;
        if let Ok(connection) = Connection::new(name) {
            file::remove(self.last_list(&connection).path())?;
        }
        Ok(was_there)
    }

    /// Where a watcher writes down what it last heard of a machine.
    fn last_list(&self, connection: &Connection) -> Record {
        Record::new(self.state.join("machines").join(format!("{}.json", connection.name())))
    }

    /// What a watcher has written down of a machine, no longer ago than `within`.
    fn heard_of(&self, connection: &Connection, within: Duration) -> Option<Remote> {
        let record = self.last_list(connection);
        file::modified(record.path()).filter(|renewed| time::since(*renewed, Timestamp::now()) < within)?;
        record.json()
    }

    /// Starts a standing link. Until its machine answers, it has the rows that a watcher last heard there.
    pub(in crate::machine) fn link(&self, connection: Connection, wake: impl Fn() + Send + 'static) -> Link {
        let (record, now) = (self.last_list(&connection), Timestamp::now());
        let known = self.heard_of(&connection, REMEMBERED).zip(file::modified(record.path()));
        let remote = known.map_or_else(|| Remote::new(connection.name()), |(it, renewed)| it.restored(renewed, now));
        Link::start(connection, remote, record, wake)
    }

    /// Asks a machine once for its list. If it does not answer, its rows are those that a watcher last heard.
    fn ask(&self, connection: &Connection) -> Remote {
        let mut remote = Remote::new(connection.name());
        let read = |line: &str| remote.read_list(line, Timestamp::now()).then_some(());
        let answer = Call::start(connection, Purpose::Question, &["agents", "--json", "--local"])
            .and_then(|call| call.answer(TIMEOUT, read));
        if let Err(cause) = answer {
            remote = self.heard_of(connection, REMEMBERED).unwrap_or(remote);
            remote.lose(&cause.to_string());
        }
        remote
    }

    /// Makes a link as a watcher would, and ends it after its first line.
    pub(crate) fn try_link(&self, connection: &Connection, timeout: Duration) -> Remote {
        let mut remote = Remote::new(connection.name());
        let read = |line: &str| match remote.read_line(line, Timestamp::now()) {
            LineKind::Junk => None,
            LineKind::Heartbeat | LineKind::News => Some(Ok(())),
            LineKind::AfterAGap => Some(Err(LinkError::LineLost)),
            LineKind::FromAnOldRelease => Some(Err(LinkError::MowIsTooOld)),
        };
        let answer = Call::start(connection, Purpose::Link, FOLLOW).and_then(|call| call.answer(timeout, read));
        if let Err(cause) = answer.flatten() {
            remote.lose(&cause.to_string());
        }
        remote
    }

    /// Asks every machine at once.
    pub(crate) fn ask_all(&self, warnings: &mut Vec<Warning>) -> Vec<Remote> {
        let connections = self.connections(warnings);
        thread::scope(|scope| {
            let start = |connection| thread::Builder::new().spawn_scoped(scope, move || self.ask(connection));
            let calls: Vec<_> = connections.iter().map(start).collect();
            let answers = calls.into_iter().map(|call| call.ok()?.join().ok());
            answers.zip(&connections).map(|(remote, it)| remote.unwrap_or_else(|| Remote::new(it.name()))).collect()
        })
    }

    /// Returns what a running watcher last heard of each.
    pub(crate) fn as_heard(&self, warnings: &mut Vec<Warning>) -> Vec<Remote> {
        self.connections(warnings).iter().filter_map(|connection| self.heard_of(connection, WATCHED)).collect()
    }

    /// Returns the agent of another machine, to act on there.
    pub(crate) fn far_agent<'a>(&self, agent: &'a Agent) -> Result<FarAgent<'a>, LinkError> {
        let own = self.connections(&mut Vec::new()).into_iter().find(|it| Some(it.name()) == agent.machine());
        Ok(FarAgent { connection: own.ok_or(LinkError::NotInSettings)?, agent })
    }
}
