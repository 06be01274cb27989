//! A request that waits for the person.

use jiff::Timestamp;

use crate::{
    agents::reports::{Purpose, RequestKind},
    marks::reveal,
};

/// Something that an agent waits for a person to answer.
///
/// ```
/// use mow_core::{Fleet, Timestamp, fleet::{OwnAgent, RequestKind}};
///
/// let (agent, now) = (OwnAgent::new("my-tool", "job-1")?, Timestamp::UNIX_EPOCH);
/// let reports = [agent.asks("1", RequestKind::Permission, "Bash: npm test")?, agent.asks("2", RequestKind::Question, "Which store?")?];
/// let fleet = Fleet::from_reports(reports.iter().map(|report| (report, now)), now);
///
/// let open: Vec<_> = fleet.agents()[0].requests().iter().map(|request| (request.kind(), request.detail())).collect();
/// assert_eq!(open, [(RequestKind::Permission, "Bash: npm test"), (RequestKind::Question, "Which store?")]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub(crate) kind: RequestKind,
    pub(crate) detail: String,
    pub(crate) since: Timestamp,
    /// Its number in its session; none if only the host's status file told of it.
    pub(crate) serial: Option<u32>,
    /// From when on it is worth an alert.
    pub(crate) alert_from: Timestamp,
    pub(crate) whole: Option<TextPlace>,
    pub(crate) purpose: Purpose,
}

/// Where a whole text is kept. A run that an agent has started asks through that agent, and has a session of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextPlace {
    pub(crate) session: String,
    pub(crate) key: u64,
}

impl Request {
    /// Marks the hidden characters that a tool's name, a status file or an earlier release has left in its line.
    pub(crate) fn reveal_detail(&mut self) {
        if let std::borrow::Cow::Owned(marked) = reveal(&self.detail) {
            self.detail = marked;
        }
    }

    /// Returns what the request asks for.
    pub fn kind(&self) -> RequestKind {
        self.kind
    }

    /// Returns what is asked, and by which subagent.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Returns why the agent asks, in its own words. Most hosts tell that for a command.
    pub fn why(&self) -> Option<&str> {
        self.purpose.why.as_deref()
    }

    /// Returns whether the command would run outside the host's sandbox. Claude Code and Codex tell that.
    pub fn leaves_sandbox(&self) -> bool {
        self.purpose.leaves_sandbox
    }

    /// Returns [`why`](Self::why) and [`leaves_sandbox`](Self::leaves_sandbox) in words: `Outside the sandbox: Fetch the crates`.
    #[doc(hidden)]
    pub fn purpose_in_words(&self) -> Option<String> {
        match (self.leaves_sandbox(), self.why()) {
            (true, Some(why)) => Some(format!("Outside the sandbox: {why}")),
            (true, None) => Some("Outside the sandbox".to_owned()),
            (false, why) => why.map(|why| format!("Why: {why}")),
        }
    }

    /// Returns when the request was first asked.
    pub fn since(&self) -> Timestamp {
        self.since
    }
}
