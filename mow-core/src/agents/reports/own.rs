//! The agents of a host that mow does not know, which report for themselves.

use super::{
    call::{Call, SHELL},
    description::Description,
    excerpt,
    host::Host,
    ids::{bad_id, is_an_id},
    reply::Reply,
    report::Report,
    signal::{Ask, Signal},
    vocabulary::{Answer, RequestKind, State},
    whole_text::WholeText,
};
use crate::{Problem, text::quote};

const HOST_CHARS: usize = 32;

/// An agent of a host of your own. Each method gives the [`Report`] of one thing that happens to it.
/// Its alerts, its waits and its log then work like any other's.
///
/// ```
/// use mow_core::{Fleet, Timestamp, fleet::{Answer, OwnAgent, RequestKind}};
///
/// let agent = OwnAgent::new("deploybot", "run-7")?;
/// let reports = [
///     agent.prompted("Release 2.4"),
///     agent.asks("db", RequestKind::Permission, "Bash: make migrate")?,
///     agent.asks("region", RequestKind::Question, "Which region first?")?,
///     agent.answered("db", Answer::Approved),
/// ];
/// let now = Timestamp::UNIX_EPOCH;
/// let fleet = Fleet::from_reports(reports.iter().map(|report| (report, now)), now);
/// assert_eq!((fleet.agents()[0].id(), fleet.agents()[0].detail()), ("deploybot:run-7", "Which region first?"));
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnAgent {
    host: String,
    id: String,
}

impl OwnAgent {
    /// Returns the agent that `host` knows by `id`. The host `custom` is that of [`Report::custom`].
    ///
    /// # Errors
    ///
    /// When the host's name is that of a host which mow knows, or is not 1 to 32 small letters, digits, hyphens and
    /// underscores, or when the id is empty or longer than 128 characters.
    pub fn new(host: &str, id: &str) -> Result<Self, Problem> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_');
        if host.is_empty() || host.len() > HOST_CHARS || !host.chars().all(is_plain) {
            let rule = format!("1 to {HOST_CHARS} small letters, digits, hyphens and underscores");
            return Err(Problem::new(format!("the host's name must be {rule}, not {}", quote(host))));
        }
        if host.parse::<Host>().is_ok_and(|known| known != Host::Custom) {
            return Err(Problem::new(format!("{host} reports through its hooks; give your host another name")));
        }
        if !is_an_id(id) {
            return Err(bad_id("the id"));
        }
        Ok(Self { host: host.to_owned(), id: id.to_owned() })
    }

    fn report(&self, signal: Signal) -> Report {
        Report::new(Host::Custom, &self.id, signal).of_host_named(&self.host)
    }

    /// It begins a turn with this prompt, which becomes its task. Its open requests count as refused.
    pub fn prompted(&self, prompt: &str) -> Report {
        self.report(Signal::Prompted).with_prompt(prompt)
    }

    /// It opens a request, beside any others. `request` is your id for it. A permission's `detail` that reads
    /// `Tool: subject` is grouped by that tool among the waits.
    ///
    /// # Errors
    ///
    /// When `request` is empty or longer than 128 characters.
    pub fn asks(&self, request: &str, kind: RequestKind, detail: &str) -> Result<Report, Problem> {
        if !is_an_id(request) {
            return Err(bad_id("the request's id"));
        }
        let named = detail.split_once(": ").filter(|(tool, _)| kind == RequestKind::Permission && !tool.contains(' '));
        let ask = match named {
            Some((tool, subject)) => Ask::permission(Call::new(tool, Some(subject))),
            None => Ask::new(kind, detail, Call::default()),
        };
        let whole = match named {
            Some((SHELL, command)) => WholeText::command(command),
            _ => WholeText::prose(detail),
        };
        let report = self.report(Signal::Asked(Ask { id: Some(excerpt::id(request)), ..ask }));
        Ok(report.with_description(Description::new(whole)))
    }

    /// The person has answered the request with this id.
    pub fn answered(&self, request: &str, answer: Answer) -> Report {
        self.report(Signal::Answered { id: Some(excerpt::id(request)), answer })
    }

    /// It ends its turn with this reply. Its open requests count as refused.
    pub fn finished(&self, reply: &str) -> Report {
        self.report(Signal::TurnEnded(Reply::new(reply), None))
    }

    /// It says where it stands, as [`Report::custom`] does. That ends its open requests.
    pub fn is(&self, state: State, detail: &str) -> Report {
        self.report(Signal::Stated(state, String::new())).with_detail(detail)
    }

    /// It leaves the board.
    pub fn ended(&self) -> Report {
        self.report(Signal::Closed)
    }
}
