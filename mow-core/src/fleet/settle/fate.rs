//! What time, and the fate of its process, do to an agent's state. The first rule that applies decides.

use std::time::Duration;

use jiff::Timestamp;

use super::{Facts, Standing};
use crate::{
    fleet::{Reason, State},
    time::{after, since},
};

/// How long a failure shows, and a silent session whose process is unknown.
const DAY: Duration = Duration::from_secs(24 * 3600);

enum Fate {
    OffTheBoard,
    Becomes(Standing),
}

const RULES: &[fn(&Facts, &Standing) -> Option<Fate>] = &[
    the_session_is_over,
    the_failure_is_over,
    the_process_has_died,
    the_process_is_suspended,
    the_work_has_gone_silent,
];

/// The standing that shows, or `None` if the agent is off the board.
pub(super) fn apply(facts: &Facts, standing: Standing) -> Option<Standing> {
    match RULES.iter().find_map(|rule| rule(facts, &standing)) {
        Some(Fate::OffTheBoard) => None,
        Some(Fate::Becomes(other)) => Some(other),
        None => Some(standing),
    }
}

impl Facts<'_> {
    /// Whether a failure from this time has been dismissed, or is a day old.
    fn has_expired(&self, failed: Timestamp) -> bool {
        self.session.dismissed >= Some(failed) || since(failed, self.now) >= DAY
    }
}

/// A process that cannot be looked up is never taken for dead, so only a day's silence ends its session.
fn the_session_is_over(facts: &Facts, _: &Standing) -> Option<Fate> {
    let is_long_silent = facts.probe.alive.is_none() && since(facts.heard, facts.now) >= DAY;
    (facts.session.has_ended() || is_long_silent).then_some(Fate::OffTheBoard)
}

/// A failure shows until it is dismissed or a day has passed.
fn the_failure_is_over(facts: &Facts, standing: &Standing) -> Option<Fate> {
    // A weekly limit stops an agent for longer than a day.
    let is_still_stopped = standing.resumes_at.is_some_and(|reset| since(reset, facts.now) < DAY)
        && facts.session.dismissed < Some(standing.since);
    if standing.state != State::Failed || !facts.has_expired(standing.since) || is_still_stopped {
        return None;
    }
    let is_gone = facts.probe.alive == Some(false) || facts.session.outlasts_end;
    Some(if is_gone { Fate::OffTheBoard } else { Fate::Becomes(Standing::resting(standing.since)) })
}

/// A process that dies while it works or waits has failed. An idle one has lost nothing.
fn the_process_has_died(facts: &Facts, standing: &Standing) -> Option<Fate> {
    if facts.probe.alive != Some(false) || standing.state == State::Failed {
        return None;
    }
    if standing.state == State::Idle || facts.has_expired(facts.heard) {
        return Some(Fate::OffTheBoard);
    }
    let mut detail =
        format!("Its process died while it {}", if standing.state == State::Waiting { "waited" } else { "worked" });
    if !standing.detail.is_empty() {
        detail = format!("{detail}: {}", standing.detail);
    }
    Some(Fate::Becomes(Standing::new(State::Failed, facts.heard, &detail).because(Reason::Died)))
}

/// A stopped process does no work. A request of its still waits.
fn the_process_is_suspended(facts: &Facts, standing: &Standing) -> Option<Fate> {
    let is_held_up = facts.probe.is_suspended && standing.state == State::Working;
    is_held_up
        .then(|| Fate::Becomes(Standing::new(State::Stalled, facts.heard, &standing.detail).because(Reason::Suspended)))
}

/// Work with no news for the stall time may hang.
fn the_work_has_gone_silent(facts: &Facts, standing: &Standing) -> Option<Fate> {
    let limit = facts.stall_after.filter(|limit| since(facts.heard, facts.now) > *limit)?;
    let stalled = || Standing::new(State::Stalled, after(facts.heard, limit), &standing.detail).because(Reason::Silent);
    (standing.state == State::Working).then(|| Fate::Becomes(stalled()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::fleet::{Ask, Call, Probe, Role, Signal};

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
}
