use std::any::Any;

/// Why a command ended early.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Printed as `Error: …`, with exit code 1.
    Message(String),
    /// Nobody reads the output any more, which is no error.
    ClosedPipe,
    /// All has been said already.
    Exit(u8),
    /// `--help` stood among the free fields of this command.
    HelpWanted(&'static [&'static str]),
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    pub(crate) fn from_panic(panic: &dyn Any) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        Self::new(format!("internal error, please report it: {}", text.unwrap_or("no details")))
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Message(error.to_string())
    }
}
