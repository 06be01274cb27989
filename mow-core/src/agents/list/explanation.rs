//! Why an agent's row is as it is.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::agent::Agent;
use crate::{
    agents::{
        reports::{Status, named},
        rules::Probe,
        sessions::Session,
        system::{Process, Viewer},
    },
    mask::mask,
    time,
};

/// The rule that decided an agent's row, the evidence that it had, and the agent's last signals, all masked.
/// It serializes as `mow agents explain --json` prints it. Its words are for a person, and may change in any release.
///
/// ```
/// use mow_core::fleet::Explanation;
///
/// let why: Explanation = serde_json::from_str(r#"{"id": "custom:deploy", "state": "waiting", "rule": "a_request_is_open",
///     "evidence": ["Its process 42 lives."], "signals": [{"at": "2026-02-20T10:05:00Z", "signal": "stated waiting"}]}"#)?;
/// assert_eq!((why.rule(), why.signals().next().unwrap().1), ("a_request_is_open", "stated waiting"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    id: String,
    state: String,
    rule: String,
    evidence: Vec<String>,
    signals: Vec<PastSignal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct PastSignal {
    #[serde(serialize_with = "time::iso")]
    at: Timestamp,
    signal: String,
}

impl Explanation {
    pub(crate) fn new(agent: &Agent, session: &Session, probe: &Probe) -> Self {
        let evidence = of_hooks(session).into_iter().chain(of_processes(session, probe)).chain(of_files(probe));
        Self {
            id: agent.id().to_owned(),
            state: agent.reason().map_or(agent.state().to_string(), |reason| format!("{}, {reason}", agent.state())),
            rule: agent.session.rule.to_owned(),
            evidence: evidence.map(|sentence| mask(&sentence).into_owned()).collect(),
            signals: session.recent.all().map(|(at, words)| PastSignal { at, signal: words.to_owned() }).collect(),
        }
    }

    /// Returns the agent's id on its own machine.
    #[doc(hidden)]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the row's state, with its reason if it has one.
    #[doc(hidden)]
    pub fn state(&self) -> &str {
        &self.state
    }

    /// Returns the name of the rule that decided it.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// Returns what the rules had to go by, a sentence each.
    pub fn evidence(&self) -> &[String] {
        &self.evidence
    }

    /// Returns the last things that the explanation reported, oldest first.
    #[doc(hidden)]
    pub fn signals(&self) -> impl Iterator<Item = (Timestamp, &str)> {
        self.signals.iter().map(|past| (past.at, past.signal.as_str()))
    }

    /// Adds a sentence of evidence.
    #[doc(hidden)]
    #[must_use]
    pub fn with_evidence(mut self, sentence: Option<String>) -> Self {
        self.evidence.extend(sentence.map(|sentence| mask(&sentence).into_owned()));
        self
    }
}

fn of_hooks(session: &Session) -> Vec<String> {
    if session.is_found_by_process() {
        return vec!["No hook has reported, so only its process and its terminal tell.".to_owned()];
    }
    if session.last_report().is_none() {
        return vec!["No hook has reported.".to_owned()];
    }
    let (turn, requests) = (&session.turn, &session.requests);
    let mut sentences =
        vec![format!("By its hooks, its turn is {:?} since {}.", turn.state(), time::format(turn.since()))];
    for open in &requests.open {
        sentences.push(format!("No hook has ended this request: {}.", named(open.by.as_ref(), &open.ask.detail)));
    }
    for running in &requests.running {
        sentences
            .push(format!("No hook has ended this call: {}.", named(running.by.as_ref(), &running.call.describe())));
    }
    for subagent in &session.subagents.listed {
        sentences.push(format!("Its subagent {} is at work.", subagent.name));
    }
    sentences.extend(session.team.as_ref().map(|_| "It leads a team.".to_owned()));
    sentences.extend(turn.schedule().map(|_| "A cron job, a wake-up or a monitor is pending.".to_owned()));
    sentences
}

fn of_processes(session: &Session, probe: &Probe) -> Vec<String> {
    let life = match probe.alive {
        Some(true) if probe.is_suspended => "is stopped",
        Some(true) => "lives",
        Some(false) => "has ended",
        None => "does not tell whether the session lives",
    };
    let mut sentences = vec![match session.process().map(Process::pid) {
        Some(pid) => format!("Its process {pid}, started as {:?}, {life}.", session.client.role()),
        None => "Its process is unknown.".to_owned(),
    }];
    sentences.extend(session.client.server().map(|server| format!("The server {} runs it.", server.pid())));
    match &probe.viewer {
        Viewer::AsReported => {}
        Viewer::Detached => sentences.push("No terminal is attached to it.".to_owned()),
        Viewer::Attached(viewer, _) => sentences.push(format!("The process {} shows it.", viewer.pid())),
    }
    for (_, line) in &probe.commands {
        sentences.push(format!("It runs the command {}.", crate::agents::reports::excerpt::request(line)));
    }
    if !probe.hooks_started.is_empty() {
        sentences.push("A hook of the person's own still runs.".to_owned());
    }
    sentences
}

fn of_files(probe: &Probe) -> Vec<String> {
    let says = |file: &str, status: &Option<Status>| {
        status.as_ref().map(|status| format!("Its {file} says {:?} since {}.", status.seen, time::format(status.at)))
    };
    [says("status file", &probe.status), says("transcript", &probe.transcript)].into_iter().flatten().collect()
}
