//! A wait as a line of the record: fields apart by tabs, since there can be a great many to read.

use std::fmt;

use crate::fleet::{Answer, Host, Wait};

/// A line, as it is read.
pub(super) struct Line<'a> {
    pub(super) since: i64,
    pub(super) length: u32,
    pub(super) answer: Answer,
    pub(super) agent: u64,
    pub(super) serial: u32,
    /// The host, the project and the request, which few values are shared among.
    pub(super) subject: &'a str,
    pub(super) is_plain: bool,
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
        write!(f, "{}\t{project}\t{request}\t{}", self.host, if self.is_plain { 'p' } else { 'c' })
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
        let (subject, is_plain) =
            rest.strip_suffix("\tp").map(|it| (it, true)).or_else(|| Some((rest.strip_suffix("\tc")?, false)))?;
        Some(Self { since, length, answer, agent, serial, subject, is_plain })
    }
}

/// The host, the project and the request of a line's subject.
pub(super) fn split(subject: &str) -> Option<(Host, &str, &str)> {
    let (host, rest) = subject.split_once('\t')?;
    let (project, request) = rest.split_once('\t')?;
    Some((host.parse().unwrap_or(Host::Custom), project, request))
}
