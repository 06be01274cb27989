//! Why another machine gave no answer. Each message says what to do about it.

use std::time::Duration;

const INSTALL: &str = "`cargo install --locked --path mow-cli` in a checkout of mow";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LinkError {
    #[error("cannot run {program}: {cause}")]
    CannotRun { program: String, cause: String },
    #[error(
        "mow is not installed there; install it with {INSTALL}, or name it with `mow machines add {machine} --mow PATH`"
    )]
    MowIsMissing { machine: String },
    #[error("mow is too old there; install the latest with {INSTALL}")]
    MowIsTooOld,
    #[error("SSH does not know its host key, or that has changed; run `{command}` once to check it")]
    UnknownHostKey { command: String },
    #[error("SSH wants a password or a passphrase; run `ssh-add` or `ssh-copy-id`, until `{command}` asks for none")]
    NeedsPassword { command: String },
    #[error("`{command}` has ended; it must stay connected, and pass standard input on")]
    Ended { command: String },
    /// The last line of the command's own complaint, or mow's answer over there.
    #[error("{0}")]
    Refused(String),
    #[error("it sent a line of more than 8 MiB")]
    LineTooLong,
    #[error("a line of its list was damaged on the way")]
    LineLost,
    #[error("no answer within {:.0} seconds", .0.as_secs_f64())]
    NoAnswer(Duration),
    #[error("no list has come for {} seconds", .0.as_secs())]
    Silent(Duration),
    #[error("its machine is not in the settings")]
    NotInSettings,
}
