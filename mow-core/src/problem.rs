use std::fmt;

/// A part of a text that could not be read. The rest of the text was.
///
/// ```
/// let problem = "a-little".parse::<mow_core::fleet::State>().unwrap_err();
/// assert!(problem.reason().starts_with("the state must be one of waiting"));
/// assert_eq!(mow_core::Problem::at(3, "a table has no header").line(), Some(3));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    line: Option<usize>,
    reason: String,
}

impl Problem {
    /// Returns a problem with the text as a whole.
    #[doc(hidden)]
    pub fn new(reason: impl Into<String>) -> Self {
        Self { line: None, reason: reason.into() }
    }

    /// Returns a problem on one line, counted from 1.
    #[doc(hidden)]
    pub fn at(line: usize, reason: impl Into<String>) -> Self {
        Self { line: Some(line), reason: reason.into() }
    }

    /// Returns the line, counted from 1, if the problem has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Returns what is wrong.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.reason),
            None => f.write_str(&self.reason),
        }
    }
}

impl std::error::Error for Problem {}
