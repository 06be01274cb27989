//! Short ways to make the sessions and probes that the rules' tests need. Times are in seconds.

use std::time::Duration;

use jiff::Timestamp;

use super::Probe;
use crate::agents::{
    list::Agent,
    reports::{Host, Report, ShownState, Signal, Status, Subagent},
    sessions::Session,
    system::{Origin, Role},
};

pub(crate) fn second(count: u64) -> Timestamp {
    Timestamp::UNIX_EPOCH + Duration::from_secs(count)
}

pub(crate) fn session(signals: impl IntoIterator<Item = (u64, Signal)>) -> Session {
    session_as(Role::Interactive, signals)
}

pub(crate) fn session_as(role: Role, signals: impl IntoIterator<Item = (u64, Signal)>) -> Session {
    let report = |signal| Report::new(Host::Claude, "s", signal).with_origin(Origin { role, ..Origin::default() });
    let mut session = Session::new(&report(Signal::FactsOnly), second(0));
    for (at, signal) in signals {
        session.apply(&report(signal), second(at));
    }
    session
}

pub(crate) fn apply_to_subagent(session: &mut Session, at: u64, name: &str, signal: Signal) {
    let subagent = Some(Subagent { is_apart: false, id: name.to_owned(), name: name.to_owned() });
    session.apply(&Report::new(Host::Claude, "s", signal).of_subagent(subagent), second(at));
}

pub(crate) fn status(seen: ShownState, at: u64) -> Probe {
    Probe::new().with_status(Some(Status::of_file(seen, second(at))))
}

pub(crate) fn transcript(seen: ShownState, at: u64) -> Probe {
    Probe::new().with_status(Some(Status::of_transcript(seen, second(at))))
}

pub(crate) fn agent(session: &Session, probe: &Probe, now: u64) -> Agent {
    session.resolve(probe, None, second(now)).unwrap()
}

/// Returns the state, its reason and its detail, with a stall time of ten minutes.
pub(crate) fn row(session: &Session, probe: &Probe, now: u64) -> String {
    let Some(agent) = session.resolve(probe, Some(Duration::from_secs(600)), second(now)) else { return "gone".into() };
    let reason = agent.reason().map(|reason| format!(", {reason}")).unwrap_or_default();
    format!("{}{reason}: {}", agent.state(), agent.detail())
}
