//! What time, and the end of its process, do to an agent's state. The first rule that applies decides.

use std::time::Duration;

use jiff::Timestamp;
use log::debug;

use super::{
    evidence::{Decision, Evidence},
    rule::{Rule, rules},
};
use crate::{
    agents::{
        reports::{Reason, State},
        sessions::{Circumstance, TurnState},
        system::Viewer,
    },
    time::{after, since},
};

/// How long a failure shows, and a silent session whose process is unknown.
const DAY: Duration = Duration::from_secs(24 * 3600);

enum Change {
    OffTheBoard,
    Becomes(Decision),
}

type LifetimeRule = Rule<fn(&Evidence, &Decision) -> Option<Change>>;

const RULES: &[LifetimeRule] = rules![
    the_session_is_over,
    the_failure_is_over,
    its_viewer_has_left_and_nothing_is_unseen,
    the_process_has_died,
    the_process_is_suspended,
    the_work_has_gone_silent,
];

/// Returns the decision that shows, or `None` if the agent is off the board.
pub(super) fn apply(evidence: &Evidence, decision: Decision) -> Option<Decision> {
    match RULES.iter().find_map(|rule| Some((rule.name, (rule.apply)(evidence, &decision)?))) {
        Some((rule, Change::OffTheBoard)) => {
            debug!("{} is off the board, by the rule {rule}.", evidence.session.id());
            None
        }
        Some((rule, Change::Becomes(other))) => Some(other.by_rule(rule)),
        None => Some(decision),
    }
}

impl Evidence<'_> {
    /// Whether only a daemon keeps the session, and no terminal shows it.
    fn is_left_in_a_daemon(&self) -> bool {
        self.probe.viewer == Viewer::Detached && self.probe.alive != Some(true)
    }

    /// Whether a failure from this time has been dismissed, or is a day old.
    fn has_expired(&self, failed: Timestamp) -> bool {
        self.session.read_marks.has_dismissed(failed) || since(failed, self.now) >= DAY
    }
}

/// A process that cannot be looked up is never taken for dead, so only a day's silence ends its session.
fn the_session_is_over(evidence: &Evidence, _: &Decision) -> Option<Change> {
    let is_long_silent = evidence.probe.alive.is_none() && since(evidence.heard, evidence.now) >= DAY;
    let client_goes_on = evidence.session.turn.was(Circumstance::Cleared) && evidence.probe.alive == Some(true);
    ((evidence.session.has_ended() && !client_goes_on) || is_long_silent).then_some(Change::OffTheBoard)
}

/// A failure shows until it is dismissed or a day has passed.
fn the_failure_is_over(evidence: &Evidence, decision: &Decision) -> Option<Change> {
    // A weekly limit stops an agent for longer than a day.
    let is_still_stopped = decision.resumes_at.is_some_and(|reset| since(reset, evidence.now) < DAY)
        && !evidence.session.read_marks.has_dismissed(decision.since);
    if decision.state != State::Failed || !evidence.has_expired(decision.since) || is_still_stopped {
        return None;
    }
    let is_gone =
        evidence.probe.alive == Some(false) || evidence.session.turn.outlasts_end() || evidence.is_left_in_a_daemon();
    Some(if is_gone { Change::OffTheBoard } else { Change::Becomes(Decision::resting(decision.since)) })
}

/// A daemon keeps every session, so one at rest is over with its viewer. A turn that ended after that stays until it is read.
fn its_viewer_has_left_and_nothing_is_unseen(evidence: &Evidence, decision: &Decision) -> Option<Change> {
    let session = evidence.session;
    let ended_unwatched = decision.is_a_result && (session.client.is_detached() || session.turn.is(TurnState::Working));
    let is_unseen =
        ended_unwatched && !session.read_marks.has_seen(decision.since) && !evidence.has_expired(decision.since);
    (evidence.is_left_in_a_daemon() && decision.state == State::Idle && !is_unseen).then_some(Change::OffTheBoard)
}

/// A process that dies while it works or waits has failed. An idle one has lost nothing.
fn the_process_has_died(evidence: &Evidence, decision: &Decision) -> Option<Change> {
    if evidence.probe.alive != Some(false) || decision.state == State::Failed {
        return None;
    }
    // With no hooks, a quit from a dialog cannot be told from a death there.
    let was_quit = evidence.session.is_found_by_process() && decision.state == State::Waiting;
    if decision.state == State::Idle || was_quit || evidence.has_expired(evidence.heard) {
        return Some(Change::OffTheBoard);
    }
    let mut detail =
        format!("Its process died while it {}", if decision.state == State::Waiting { "waited" } else { "worked" });
    if !decision.detail.is_empty() {
        detail = format!("{detail}: {}", decision.detail);
    }
    Some(Change::Becomes(Decision::new(State::Failed, evidence.heard, &detail).because(Reason::Died)))
}

/// A stopped process does no work. A request of its still waits.
fn the_process_is_suspended(evidence: &Evidence, decision: &Decision) -> Option<Change> {
    let is_held_up = evidence.probe.is_suspended && decision.state == State::Working;
    is_held_up.then(|| {
        Change::Becomes(Decision::new(State::Stalled, evidence.heard, &decision.detail).because(Reason::Suspended))
    })
}

/// Work with no news for the stall time may hang.
fn the_work_has_gone_silent(evidence: &Evidence, decision: &Decision) -> Option<Change> {
    let limit = evidence.stall_after.filter(|limit| since(evidence.heard, evidence.now) > *limit)?;
    let stalled =
        || Decision::new(State::Stalled, after(evidence.heard, limit), &decision.detail).because(Reason::Silent);
    // A client with no hooks sends no news while it works.
    (decision.state == State::Working && !evidence.session.is_found_by_process()).then(|| Change::Becomes(stalled()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::agents::{
        reports::{Ask, Call, Signal},
        rules::Probe,
        system::{Role, Viewer},
    };

    const DAY: u64 = 24 * 3600;

    fn alive(is_alive: bool) -> Probe {
        Probe::new().with_alive(Some(is_alive))
    }

    fn asks() -> Signal {
        Signal::Asked(Ask::permission(Call::new("Read", Some("a"))))
    }

    #[test]
    fn a_days_silence_ends_only_a_session_whose_process_is_unknown() {
        let session = session([(0, asks())]);
        assert_eq!([row(&session, &Probe::new(), DAY), row(&session, &alive(true), DAY)], ["gone", "waiting: Read: a"]);
    }

    #[test]
    fn a_failure_shows_for_a_day_or_until_it_is_dismissed() {
        let fails = || (0, Signal::Failed("500".into()));
        let session = session([fails()]);
        assert_eq!([DAY - 1, DAY].map(|now| row(&session, &alive(true), now)), ["failed: 500", "idle: "]);
        let ended = session_as(Role::Headless, [fails(), (60, Signal::Ended)]);
        assert_eq!([DAY - 1, DAY].map(|now| row(&ended, &alive(false), now)), ["failed: 500", "gone"]);
        let dismissed = session_as(Role::Headless, [fails(), (1, Signal::Ended), (2, Signal::Dismissed)]);
        assert!(dismissed.has_ended());
    }

    #[test]
    fn a_dead_process_has_failed_unless_it_was_idle() {
        assert_eq!(
            row(&session([(0, asks())]), &alive(false), 1),
            "failed, died: Its process died while it waited: Read: a"
        );
        assert_eq!(row(&session([(0, Signal::Opened)]), &alive(false), 1), "gone");
    }

    #[test]
    fn a_stopped_process_is_stalled_at_once_but_still_waits() {
        let probe = alive(true).with_suspended(true);
        assert_eq!(row(&session([(0, Signal::Prompted)]), &probe, 0), "stalled, suspended: ");
        assert_eq!(row(&session([(0, asks())]), &probe, 0), "waiting: Read: a");
    }

    #[test]
    fn silent_work_stalls_unless_there_is_other_news() {
        let session = session([(0, Signal::Prompted)]);
        assert_eq!([600, 601].map(|now| row(&session, &alive(true), now)), ["working: ", "stalled, silent: "]);
        assert_eq!(row(&session, &alive(true).with_news(Some(second(500))), 601), "working: ");
    }

    #[test]
    fn an_idle_session_in_a_daemon_goes_with_its_viewer() {
        let idle = session_as(Role::Daemon, [(1, Signal::Opened)]);
        let mut probe = Probe::new();
        assert_eq!(row(&idle, &probe, 5), "idle: ");
        probe.viewer = Viewer::Detached;
        assert_eq!(row(&idle, &probe, 60), "gone");
    }
}
