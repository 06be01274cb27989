//! A wait as a line of the record: fields apart by tabs, since there can be a great many to read.

use std::fmt;

use crate::agents::fleet::{Answer, Host, Wait};

/// A line, as it is read.
pub(super) struct Line<'a> {
    pub(super) since: i64,
    pub(super) length: u32,
    pub(super) answer: Answer,
    pub(super) agent: u64,
    pub(super) serial: u32,
    /// The fields from the host on, which few values are shared among. [`Subject::read`] splits them.
    pub(super) subject: &'a str,
}

/// Its line in the record, with no line ending. The last field is one letter, so a torn line is known.
impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answer = match self.answer {
            Answer::Approved => 'y',
            Answer::Refused => 'n',
            Answer::Unknown => '?',
        };
        let length = u32::try_from(self.length.as_millis()).unwrap_or(u32::MAX);
        let [project, request] = [&self.project, &self.request].map(|text| text.replace(char::is_control, " "));
        write!(f, "{}\t{length}\t{answer}\t{:x}\t{}\t", self.since.as_millisecond(), self.agent, self.serial)?;
        write!(f, "{}\t{project}\t{request}\t", self.host)?;
        match &self.command {
            Some(command) => write!(f, "{command}\tx"),
            None => f.write_str("c"),
        }
    }
}

impl<'a> Line<'a> {
    pub(super) fn read(line: &'a str) -> Option<Self> {
        let mut rest = line;
        let mut field = || {
            let end = rest.bytes().position(|byte| byte == b'\t')?;
            let (field, after) = (&rest[..end], &rest[end + 1..]);
            rest = after;
            Some(field)
        };
        let (since, length) = (field()?.parse().ok()?, field()?.parse().ok()?);
        let answer = match field()? {
            "y" => Answer::Approved,
            "n" => Answer::Refused,
            _ => Answer::Unknown,
        };
        let (agent, serial) = (u64::from_str_radix(field()?, 16).ok()?, field()?.parse().ok()?);
        Some(Self { since, length, answer, agent, serial, subject: rest })
    }
}

/// What the record knows of the command that a wait was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Command<'a> {
    /// One program with plain arguments, to the letter.
    Exact(&'a str),
    /// A plain command, of which format version 2 kept only the first two words.
    Plain,
    /// Anything else.
    Other,
}

/// Whose a wait was, and for what.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subject<'a> {
    pub(super) host: Host,
    pub(super) project: &'a str,
    pub(super) request: &'a str,
    pub(super) command: Command<'a>,
}

impl<'a> Subject<'a> {
    pub(super) fn read(fields: &'a str) -> Option<Self> {
        let (host, rest) = fields.split_once('\t')?;
        let (project, rest) = rest.split_once('\t')?;
        let (request, rest) = rest.split_once('\t')?;
        let command = match rest {
            "p" => Command::Plain,
            "c" => Command::Other,
            _ => Command::Exact(rest.strip_suffix("\tx")?),
        };
        Some(Self { host: host.parse().unwrap_or(Host::Custom), project, request, command })
    }
}
