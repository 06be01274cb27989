use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use mow_core::Problem;

/// A file could not be read or changed. The message names the file and the cause.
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

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The kind of failure: `TimedOut` for a lock that stays held, and `FileTooLarge` for a limit.
    pub fn kind(&self) -> io::ErrorKind {
        self.cause.kind()
    }
}

/// Something that could not be read, while the rest could.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    path: PathBuf,
    problem: Problem,
}

impl Warning {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self { path: path.to_owned(), problem }
    }

    /// A warning for each of a file's first few problems, and one that counts the others.
    pub(crate) fn all(path: &Path, mut problems: Vec<Problem>) -> impl Iterator<Item = Self> {
        const MOST: usize = 5;
        if problems.len() > MOST + 1 {
            let more = problems.drain(MOST..).count();
            problems.push(Problem::new(format!("{more} more parts cannot be read")));
        }
        problems.into_iter().map(|problem| Self::new(path, problem))
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong, and on which line.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }
}

/// What was read, or else nothing and a warning.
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
