//! The rules by which a writer keeps sessions: whose file a report goes to, and when a file may be removed.

use std::time::Duration;

use jiff::Timestamp;

use super::{Merged, Probe, Process, Report, Session, Status};
use crate::time;

const MINUTE: Duration = Duration::from_secs(60);
const DAY: Duration = Duration::from_secs(24 * 3600);

/// Whether `report` comes from a second client that has `session` open beside the first.
/// After the first client's death, the session has only been resumed.
pub fn is_from_second_client(report: &Report, session: &Session, is_dead: impl FnOnce(Process) -> bool) -> bool {
    let Some((first, own)) = session.process.zip(report.process) else { return false };
    let is_a_client = !report.is_shared && !session.is_shared && !session.outlasts_end;
    is_a_client && !first.may_be(own) && !is_dead(first)
}

/// Whether `report` is only late news of a session that `ended` a moment ago.
pub fn is_late(report: &Report, ended: impl FnOnce() -> Option<Timestamp>, now: Timestamp) -> bool {
    !report.is_a_start() && ended().is_some_and(|end| time::since(end, now) < MINUTE)
}

/// Whether a session's file may be removed: the session is provably over or long silent, and nothing needs its file.
pub fn may_be_removed(merged: &Merged, probe: &Probe, now: Timestamp) -> bool {
    let session = &merged.session;
    let is_on_the_board = !merged.is_replaced && session.settle(probe, None, now).is_some();
    // Without the file, a status file that was left behind would bring a dismissed agent back.
    let hides_status_file = merged.status.as_ref().is_some_and(|status| time::since(Status::at(status), now) < DAY);
    // A status line's note may come before the first hook.
    let may_yet_report =
        probe.alive != Some(false) && time::since(session.last_report().unwrap_or(session.opened), now) < MINUTE;
    !(is_on_the_board || hides_status_file || may_yet_report)
}

/// A terminal client that may be showing a session which runs in a daemon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The client.
    pub process: Process,
    /// When it started.
    pub started: Timestamp,
    /// When its terminal last had input, where the system tells.
    pub typed: Option<Timestamp>,
    /// Whether another session is known to be in it.
    pub has_session: bool,
}

/// Linux notes a terminal's input only every eight seconds.
const TYPING_LAG: Duration = Duration::from_secs(10);

/// The client that shows `session`, of those in its folder. None is better than a wrong one.
pub fn client_of(session: &Session, candidates: &[Candidate]) -> Option<Process> {
    let mut left: Vec<_> = candidates.iter().filter(|client| client.started <= session.attended).collect();
    // The person has just typed the session's prompt. If that does not settle it, a new session suggests a new client.
    let has_just_typed =
        |client: &Candidate| client.typed.is_none_or(|at| time::since(at, session.attended) < TYPING_LAG);
    let tests: [&dyn Fn(&Candidate) -> bool; 2] = [&has_just_typed, &|client| !client.has_session];
    for test in tests {
        if left.len() > 1 {
            left.retain(|client| test(client));
        }
    }
    match left[..] {
        [only] => Some(only.process),
        _ => None,
    }
}
