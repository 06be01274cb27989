use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use mow_core::Problem;

/// A file could not be read or changed. The message names the file and the cause.
///
/// ```
/// use mow_core::fleet::{Report, State};
///
/// # let home = tempfile::tempdir()?;
/// # let machine = mow_store::Machine::in_home(home.path());
/// let error = machine.report(Report::custom("", State::Waiting)).unwrap_err();
/// assert_eq!(error.kind(), std::io::ErrorKind::InvalidInput);
/// assert!(error.path().starts_with(machine.state_folder()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub struct Error {
    action: &'static str,
    path: PathBuf,
    pub(crate) cause: io::Error,
}

impl Error {
    /// For `map_err`: a failure to do `action` to `path`.
    pub(crate) fn to<'a>(action: &'static str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |cause| Self { action, path: path.to_owned(), cause }
    }

    /// Says what to do, if a limit was passed.
    pub(crate) fn advise_if_too_large(mut self, advice: &str) -> Self {
        if self.kind() == io::ErrorKind::FileTooLarge {
            self.cause = io::Error::new(self.kind(), format!("{}; {advice}", self.cause));
        }
        self
    }

    /// Returns the file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the kind of failure: `TimedOut` for a lock that stays held, and `FileTooLarge` for a limit.
    pub fn kind(&self) -> io::ErrorKind {
        self.cause.kind()
    }
}

/// Something that could not be read, while the rest could.
///
/// ```
/// # let home = tempfile::tempdir()?;
/// # let machine = mow_store::Machine::in_home(home.path());
/// mow_store::file::replace(&machine.config_file(), "{oops")?;
///
/// // A reader never fails. It gives what it can, and says what it could not read.
/// let mut warnings = Vec::new();
/// assert!(machine.config(&mut warnings).terminal_title());
/// assert_eq!(warnings[0].path(), machine.config_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    path: PathBuf,
    problem: Problem,
}

impl Warning {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self { path: path.to_owned(), problem }
    }

    /// Returns a warning for each of a file's first few problems, and one that counts the others.
    pub(crate) fn all(path: &Path, problems: impl IntoIterator<Item = Problem>) -> impl Iterator<Item = Self> {
        let mut few = FewProblems::default();
        problems.into_iter().for_each(|problem| few.push(problem));
        few.into_warnings(path)
    }

    /// Returns the file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns what is wrong, and on which line.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }
}

/// A file's first few problems, and how many it has.
#[derive(Default)]
pub(crate) struct FewProblems {
    first: Vec<Problem>,
    count: usize,
}

impl FewProblems {
    const MOST: usize = 5;

    pub(crate) fn push(&mut self, problem: Problem) {
        self.count += 1;
        if self.first.len() <= Self::MOST {
            self.first.push(problem);
        }
    }

    /// Returns the value of an entry that could be read.
    pub(crate) fn sift<T>(&mut self, entry: Result<T, Problem>) -> Option<T> {
        entry.map_err(|problem| self.push(problem)).ok()
    }

    pub(crate) fn into_warnings(mut self, path: &Path) -> impl Iterator<Item = Warning> {
        if self.count > self.first.len() {
            self.first[Self::MOST] = Problem::new(format!("{} more parts cannot be read", self.count - Self::MOST));
        }
        self.first.into_iter().map(|problem| Warning::new(path, problem))
    }
}

/// Returns what was read, or else nothing and a warning.
pub(crate) fn or_warn<T: Default>(result: Result<T, Error>, warnings: &mut Vec<Warning>) -> T {
    result.unwrap_or_else(|error| {
        warnings.push(error.into());
        T::default()
    })
}

impl From<Error> for Warning {
    fn from(error: Error) -> Self {
        Self { problem: Problem::new(format!("cannot {}: {}", error.action, error.cause)), path: error.path }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.problem.line() {
            Some(line) => write!(f, "{}:{line}: {}", self.path.display(), self.problem.reason()),
            None => write!(f, "{}: {}", self.path.display(), self.problem.reason()),
        }
    }
}
