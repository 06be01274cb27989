//! The other machines that the user's own settings name. A project's files never can.

use std::io;

use mow_core::{Problem, json::Json};

use crate::{Error, Machine, Warning, file};

const KEY: &str = "machines";
const NAME_CHARS: usize = 64;

/// How to reach another machine.
///
/// ```
/// use mow_store::Connection;
///
/// let container = Connection::new("dev")?.with_command(["docker", "exec", "-i", "dev"]);
/// assert_eq!(container.command()[0], "docker");
/// assert!(Connection::new("-oProxyCommand=id").is_err());
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Connection {
    name: String,
    command: Vec<String>,
    mow: Option<String>,
}

impl Connection {
    /// The machine that `ssh NAME` reaches.
    ///
    /// # Errors
    ///
    /// When the name is not 1 to 64 letters, digits, `.`, `_`, `@` and `-`, or starts with one of those marks.
    pub fn new(name: &str) -> Result<Self, Problem> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._@-".contains(c));
        if !is_plain || name.len() > NAME_CHARS || !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            let rule = format!("start with a letter or a digit, and have at most {NAME_CHARS} of those and . _ @ -");
            return Err(Problem::new(format!("a machine's name must {rule}, unlike {name:?}")));
        }
        Ok(Self { name: name.to_owned(), command: Vec::new(), mow: None })
    }

    /// Reaches it through a command that runs a program there, and passes standard input on to that.
    #[must_use]
    pub fn with_command(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { command: words.into_iter().map(Into::into).collect(), ..self }
    }

    /// Names mow over there. By default it is looked for on `PATH`, in `~/.cargo/bin` and in `~/.local/bin`.
    #[must_use]
    pub fn with_mow(self, path: Option<&str>) -> Self {
        Self { mow: path.map(str::to_owned), ..self }
    }

    /// Its name on the board.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The command that reaches it.
    pub fn command(&self) -> Vec<&str> {
        if self.command.is_empty() {
            vec!["ssh", &self.name]
        } else {
            self.command.iter().map(String::as_str).collect()
        }
    }

    /// The path of mow over there, if one was given.
    pub fn mow(&self) -> Option<&str> {
        self.mow.as_deref()
    }

    fn read(name: &str, entry: &Json) -> Result<Self, Problem> {
        let words = match entry.get("command") {
            None => Some(Vec::new()),
            Some(Json::Array(words)) => words.iter().map(Json::as_str).collect(),
            Some(_) => None,
        };
        let words = words.ok_or_else(|| Problem::new(format!("the command of {name:?} must be a list of words")))?;
        Ok(Self::new(name)?.with_command(words).with_mow(entry.get("mow").and_then(Json::as_str)))
    }

    fn to_json(&self) -> Json {
        let mut entry = Json::object([]);
        let words = Json::Array(self.command.iter().map(|word| Json::from(&**word)).collect());
        entry.set("command", (!self.command.is_empty()).then_some(words));
        entry.set("mow", self.mow());
        entry
    }
}

impl Machine {
    /// The other machines that the user has added. A [`local`](Self::local) machine has none.
    pub fn connections(&self, warnings: &mut Vec<Warning>) -> Vec<Connection> {
        self.read_connections(warnings).unwrap_or_default()
    }

    /// It is `None` while the settings cannot be read, of which [`config`](Self::config) warns.
    pub(in crate::machine) fn read_connections(&self, warnings: &mut Vec<Warning>) -> Option<Vec<Connection>> {
        if self.is_local {
            return Some(Vec::new());
        }
        let settings = self.settings().ok()?;
        let mut warn = |problem| warnings.push(Warning::new(&self.config_file(), problem));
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

    pub(crate) fn settings(&self) -> Result<Json, Error> {
        let path = self.config_file();
        let text = file::read(&path)?.filter(|text| !text.trim().is_empty());
        let settings = text.map_or(Ok(Json::object([])), |text| Json::parse(&text));
        let checked = settings
            .and_then(|it| if let Json::Object(_) = it { Ok(it) } else { Err(Problem::new("not a JSON object")) });
        checked.map_err(io::Error::other).map_err(Error::to("read", &path))
    }

    /// Sets or removes one machine's entry, and says whether it had one. The other settings stay.
    fn set_connection(&self, name: &str, entry: Option<Json>) -> Result<bool, Error> {
        let _turn =
            crate::machine::locked::Locked::open(&self.state.join("machines.lock"), crate::machine::locked::PATIENCE)?;
        let mut settings = self.settings()?;
        let mut entries =
            if let Some(Json::Object(entries)) = settings.get(KEY) { entries.clone() } else { Default::default() };
        let was_there = match entry {
            Some(entry) => entries.insert(name.to_owned(), entry).is_some(),
            None if entries.shift_remove(name).is_some() => true,
            None => return Ok(false),
        };
        settings.set(KEY, Some(Json::Object(entries)));
        file::replace(&self.config_file(), &(serde_json::to_string_pretty(&settings).unwrap_or_default() + "\n"))?;
        Ok(was_there)
    }

    /// Saves a machine in the user's settings, in place of any of that name. [`reach`](Self::reach) tries one first.
    ///
    /// # Errors
    ///
    /// When the settings cannot be read or written.
    pub fn add_connection(&self, connection: &Connection) -> Result<(), Error> {
        self.set_connection(&connection.name, Some(connection.to_json())).map(drop)
    }

    /// Removes a machine from the user's settings, and says whether it was there.
    ///
    /// # Errors
    ///
    /// As [`add_connection`](Self::add_connection).
    pub fn remove_connection(&self, name: &str) -> Result<bool, Error> {
        let was_there = self.set_connection(name, None)?;
        if let Ok(connection) = Connection::new(name) {
            file::remove(&self.heard_file(&connection))?;
        }
        Ok(was_there)
    }
}
