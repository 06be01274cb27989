//! How to reach another machine.

use mow_core::{Problem, json::Json};

const NAME_CHARS: usize = 64;

/// How to reach another machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Connection {
    name: String,
    command: Vec<String>,
    mow: Option<String>,
}

impl Connection {
    /// Returns the machine that `ssh NAME` reaches.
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

    /// Names mow over there. By default it is looked for wherever a hook looks.
    #[must_use]
    pub fn with_mow(self, path: Option<&str>) -> Self {
        Self { mow: path.map(str::to_owned), ..self }
    }

    /// Returns the machine's name on the board.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Returns the command that reaches it.
    pub(crate) fn command(&self) -> Vec<&str> {
        if self.command.is_empty() {
            vec!["ssh", &self.name]
        } else {
            self.command.iter().map(String::as_str).collect()
        }
    }

    /// Returns the path of mow over there, if one was given.
    pub(crate) fn mow(&self) -> Option<&str> {
        self.mow.as_deref()
    }

    pub(super) fn read(name: &str, entry: &Json) -> Result<Self, Problem> {
        let words = match entry.get("command") {
            None => Some(Vec::new()),
            Some(Json::Array(words)) => words.iter().map(Json::as_str).collect(),
            Some(_) => None,
        };
        let words = words.ok_or_else(|| Problem::new(format!("the command of {name:?} must be a list of words")))?;
        Ok(Self::new(name)?.with_command(words).with_mow(entry.get("mow").and_then(Json::as_str)))
    }

    pub(super) fn to_json(&self) -> Json {
        let mut entry = Json::object([]);
        let words = Json::Array(self.command.iter().map(|word| Json::from(&**word)).collect());
        entry.set("command", (!self.command.is_empty()).then_some(words));
        entry.set("mow", self.mow());
        entry
    }
}
