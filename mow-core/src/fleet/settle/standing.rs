//! Where an agent stands when it has no request. The first rule that applies decides.
//!
//! Of the hooks and the host's own files, the later word counts.

use std::time::Duration;

use jiff::Timestamp;

use super::{Facts, Standing, named};
use crate::{
    fleet::{ALERT_HOLD, Detour, LONGEST_HOLD, Reason, Role, Seen, State, Status, limit, session::Turn},
    time::{after, since},
};

/// How long a turn that is ending may still go on, or turn out to have failed.
const ENDING: Duration = Duration::from_millis(1500);
/// The hooks of one event start within this time of each other.
const SAME_EVENT: Duration = Duration::from_millis(500);

const RULES: &[fn(&Facts) -> Option<Standing>] = &[
    the_transcript_shows_a_failure,
    only_the_status_file_tells,
    the_host_compacts,
    the_host_went_back_to_work,
    the_persons_own_hooks_still_run,
    the_turn_was_stopped_and_no_hook_told,
    a_failure_or_a_stall_was_reported,
    the_subagents_stopped_and_no_hook_told,
    the_same_call_keeps_failing,
    the_host_retries,
    work_goes_on,
    the_turn_may_yet_go_on,
];

pub(super) fn decide(facts: &Facts) -> Standing {
    RULES.iter().find_map(|rule| rule(facts)).unwrap_or_else(|| idle(facts))
}

impl Facts<'_> {
    /// Whether the hooks say that the agent or a subagent is at work.
    fn is_busy(&self) -> bool {
        self.session.subagents.are_at_work() || matches!(self.session.turn, Turn::Working | Turn::Stalled)
    }

    fn files(&self) -> impl Iterator<Item = &Status> {
        self.probe.status.iter().chain(&self.probe.transcript)
    }

    /// Since when one of the host's files shows it idle.
    fn seen_idle(&self) -> Option<Timestamp> {
        self.files().filter(|file| matches!(file.seen, Seen::Idle | Seen::Shells)).map(Status::at).max()
    }
}

/// Some hosts send no hook for a failure.
fn the_transcript_shows_a_failure(facts: &Facts) -> Option<Standing> {
    let Status { seen, at, .. } = facts.probe.transcript.as_ref().filter(|status| status.at >= facts.session.worked)?;
    // A hook knows more of a failure, and its alert must not come twice.
    match seen {
        _ if facts.session.turn == Turn::Failed => None,
        Seen::Failed(cause) => Some(Standing::new(State::Failed, *at, cause)),
        Seen::Limited(cause) => Some(stopped_by_limit(*at, cause, limit::reset_after(&facts.probe.usage.limits, *at))),
        _ => None,
    }
}

/// The alert waits a moment for the time of the reset, by which agents that one limit stopped are known.
fn stopped_by_limit(at: Timestamp, cause: &str, resumes_at: Option<Timestamp>) -> Standing {
    let alert_from = Some(if resumes_at.is_some() { at } else { after(at, LONGEST_HOLD) });
    Standing { alert_from, resumes_at, ..Standing::new(State::Failed, at, cause).because(Reason::Limit) }
}

/// A session with no hooks has only its status file.
fn only_the_status_file_tells(facts: &Facts) -> Option<Standing> {
    let Status { seen, at, .. } = facts.probe.status.as_ref().filter(|_| facts.session.turn == Turn::Unknown)?;
    Some(match seen {
        Seen::Busy => Standing::new(State::Working, *at, ""),
        Seen::Idle => finished(facts, *at, ""),
        Seen::Shells => finished(facts, *at, "A background shell is running"),
        _ => Standing::resting(*at),
    })
}

/// Compacting is work, even between turns.
fn the_host_compacts(facts: &Facts) -> Option<Standing> {
    let is_compacting = matches!(facts.session.detour, Some(Detour::Compacting | Detour::Overflowed(_)));
    is_compacting.then(|| Standing::new(State::Working, facts.session.reported, "Compacting its context"))
}

/// A queued prompt or a command of the person's starts work that no hook announces.
fn the_host_went_back_to_work(facts: &Facts) -> Option<Standing> {
    let busy = facts.files().find(|file| file.seen == Seen::Busy && file.at > facts.session.since)?;
    (!facts.is_busy()).then(|| Standing::new(State::Working, busy.at, ""))
}

/// mow's hook runs beside the person's own, which may run tests, or send the model back to work.
fn the_persons_own_hooks_still_run(facts: &Facts) -> Option<Standing> {
    let finished = facts.session.finished().filter(|_| facts.session.may_be_closing(facts.now))?;
    let is_seen_busy = facts.probe.status().is_some_and(|status| status.seen == Seen::Busy);
    let has_hooks = facts.probe.hooks_started.iter().any(|at| at.duration_since(finished).unsigned_abs() < SAME_EVENT);
    let is_closing = (is_seen_busy || has_hooks) && facts.probe.alive != Some(false) && !facts.is_busy();
    is_closing.then(|| Standing::new(State::Working, finished, "Ending its turn"))
}

/// With hooks, only the person stops work without a word, so they know.
fn the_turn_was_stopped_and_no_hook_told(facts: &Facts) -> Option<Standing> {
    let idle = facts.seen_idle().filter(|at| *at > facts.session.worked)?;
    (facts.session.turn == Turn::Working).then(|| Standing::resting(idle))
}

/// The status file shows a failed turn as idle, so the hook's word stands.
fn a_failure_or_a_stall_was_reported(facts: &Facts) -> Option<Standing> {
    if let Some(stop) = facts.session.stop {
        return Some(stopped_by_limit(facts.session.since, &facts.session.detail, stop.resumes_at));
    }
    let state = match facts.session.turn {
        Turn::Failed => State::Failed,
        Turn::Stalled => State::Stalled,
        _ => return None,
    };
    Some(Standing::new(state, facts.session.since, &facts.session.detail))
}

/// A subagent that was killed never says that it is gone. Only the status file speaks for subagents.
fn the_subagents_stopped_and_no_hook_told(facts: &Facts) -> Option<Standing> {
    let Some(Status { seen: Seen::Idle | Seen::Shells, at, .. }) = facts.probe.status else { return None };
    (facts.is_busy() && at > facts.session.worked.max(facts.session.since)).then(|| idle(facts))
}

/// An agent in a loop spends money and gets nowhere, so it needs the person.
fn the_same_call_keeps_failing(facts: &Facts) -> Option<Standing> {
    let (call, began) = match (&facts.session.streak, &facts.probe.transcript) {
        (Some(streak), _) if streak.is_a_loop() => (streak.call.describe(), streak.since),
        (_, Some(Status { seen: Seen::Looping(call), at, .. })) => (call.clone(), *at),
        _ => return None,
    };
    // The transcript learns of another call only when that ends.
    let runs_another = facts.session.requests.running.iter().any(|running| running.call.describe() != call);
    let is_shown = facts.is_busy() && !runs_another && facts.session.dismissed < Some(began);
    is_shown.then(|| Standing::new(State::Stalled, began, &call).because(Reason::Looping))
}

/// The agent needs nobody while its host tries the API again, but the person should see why it is slow.
fn the_host_retries(facts: &Facts) -> Option<Standing> {
    let cause = match (&facts.session.detour, &facts.probe.transcript) {
        (Some(Detour::Retrying(cause)), _) => cause,
        (_, Some(Status { seen: Seen::Retrying(cause), at, .. })) if *at > facts.session.worked => cause,
        _ => return None,
    };
    facts.is_busy().then(|| Standing::new(State::Working, facts.session.since, cause).because(Reason::Retrying))
}

/// The row names the latest tool that runs, else a subagent at work, else the last tool.
fn work_goes_on(facts: &Facts) -> Option<Standing> {
    let session = facts.session;
    if !facts.is_busy() {
        return None;
    }
    let detail = if let Some(running) = session.requests.running.last() {
        named(running.by.as_ref(), &running.call.describe())
    } else if let Some(answered) = session.requests.open.last() {
        named(answered.by.as_ref(), &answered.ask.detail)
    } else if session.subagents.are_at_work() {
        named(session.subagents.listed.last(), "A subagent is at work")
    } else {
        session.detail.clone()
    };
    // After a Yes that only the status file showed, the work counts from that Yes.
    let answered = facts.probe.status.as_ref().filter(|status| status.seen == Seen::Busy && session.has_requests());
    let since = answered.map_or(session.since, |status| status.at.max(session.since));
    Some(Standing::new(State::Working, since, &detail))
}

/// The host may wake the session with a subagent's result, or write a failure to its transcript.
fn the_turn_may_yet_go_on(facts: &Facts) -> Option<Standing> {
    let is_ending = facts.session.turn == Turn::Ending && since(facts.session.since, facts.now) < ENDING;
    (is_ending && facts.probe.alive != Some(false)).then(|| Standing::new(State::Working, facts.session.since, ""))
}

/// It is the person's turn.
fn idle(facts: &Facts) -> Standing {
    let session = facts.session;
    let shells_have_ended =
        facts.probe.status.as_ref().is_some_and(|status| status.seen == Seen::Idle && status.at > session.since);
    let detail = match if shells_have_ended { 0 } else { session.shells } {
        0 => session.detail.clone(),
        1 => format!("{} (1 background shell running)", session.detail),
        count => format!("{} ({count} background shells running)", session.detail),
    };
    let mut standing = finished(facts, session.since, detail.trim_start());
    if session.turn == Turn::Resting {
        standing.alert_from = None;
    }
    if session.is_question { standing.because(Reason::Question) } else { standing }
}

/// A finished turn. Its alert is held back, since a queued prompt may begin the next turn at once.
fn finished(facts: &Facts, at: Timestamp, detail: &str) -> Standing {
    let alert_from = match facts.session.role() {
        // The result goes to the script that started the run.
        Role::Headless => None,
        // A program of one's own has no queue.
        _ if facts.session.host.adapter().is_none() => Some(at),
        _ => Some(after(facts.seen_idle().map_or(at, |idle| idle.max(at)), ALERT_HOLD)),
    };
    Standing { alert_from, ..Standing::new(State::Idle, at, detail) }
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};
    use crate::fleet::{Call, Finished, Probe, Reply, SHELL, Signal};

    fn done() -> Signal {
        Signal::TurnEnded(Reply::new("Done."), None)
    }

    fn ran(command: &str, has_failed: bool) -> Signal {
        Signal::ToolFinished(Finished { call: Call::new(SHELL, Some(command)), ran_for: None, has_failed })
    }

    #[test]
    fn a_failure_in_the_transcript_counts_until_new_work() {
        let probe = transcript(Seen::Failed("429".into()), 5);
        assert_eq!(row(&session([(1, Signal::Prompted), (5, done())]), &probe, 9), "failed: 429");
        assert_eq!(row(&session([(6, Signal::Prompted)]), &probe, 9), "working: ");
    }

    #[test]
    fn with_no_hooks_the_status_file_gives_the_state() {
        let rows = [Seen::Busy, Seen::Idle].map(|seen| row(&session([]), &status(seen, 1), 9));
        assert_eq!(rows, ["working: ", "idle: "]);
    }

    #[test]
    fn compacting_is_work_and_leaves_the_finished_turn() {
        let compacts = || (2, Signal::DetourBegan(Detour::Compacting));
        assert_eq!(row(&session([(1, done()), compacts()]), &Probe::new(), 9), "working: Compacting its context");
        let after = session([(1, done()), compacts(), (3, Signal::DetourEnded)]);
        assert_eq!((row(&after, &Probe::new(), 9), after.since), ("idle: Done.".to_owned(), second(1)));
    }

    #[test]
    fn a_busy_status_after_the_turn_is_new_work() {
        assert_eq!(row(&session([(1, done())]), &status(Seen::Busy, 2), 9), "working: ");
    }

    #[test]
    fn a_turn_is_not_over_while_the_host_is_busy_with_its_hooks() {
        let session = session([(1, Signal::Prompted), (5, done())]);
        for probe in
            [status(Seen::Busy, 1), transcript(Seen::Busy, 1), Probe::new().with_hooks_started(vec![second(5)])]
        {
            assert_eq!(
                [row(&session, &probe, 60), row(&session, &probe, 605)],
                ["working: Ending its turn", "idle: Done."]
            );
        }
        assert_eq!(row(&session, &Probe::new().with_hooks_started(vec![second(2)]), 60), "idle: Done.");
        assert_eq!(agent(&session, &status(Seen::Idle, 50), 60).alert_from, Some(second(50) + ALERT_HOLD));
    }

    #[test]
    fn a_turn_that_stops_with_no_hook_is_no_news() {
        let agent = agent(&session([(1, Signal::Prompted)]), &status(Seen::Idle, 2), 9);
        assert_eq!((agent.state(), agent.alert_from), (State::Idle, None));
    }

    #[test]
    fn a_reported_failure_outweighs_an_idle_status() {
        assert_eq!(row(&session([(1, Signal::Failed("500".into()))]), &status(Seen::Idle, 2), 9), "failed: 500");
    }

    #[test]
    fn an_idle_status_ends_subagents_and_an_idle_transcript_does_not() {
        let mut session = session([(1, done())]);
        hear_subagent(&mut session, 2, "qa", Signal::SubagentStarted);
        assert_eq!(row(&session, &status(Seen::Idle, 3), 9), "idle: Done.");
        assert_eq!(row(&session, &transcript(Seen::Idle, 3), 9), "working: A subagent is at work (qa)");
    }

    #[test]
    fn five_failures_of_one_call_are_a_loop_and_polling_is_not() {
        let after = |count: u64, has_failed, last: Signal| {
            let calls = (0..count).map(|at| (at, ran("make", has_failed)));
            row(&session(calls.chain([(8, last)])), &Probe::new(), 9)
        };
        assert_eq!(after(4, true, ran("make", true)), "stalled, looping: Bash: make");
        assert_eq!(after(3, true, ran("make", true)), "working: Bash: make");
        assert_eq!(after(6, false, ran("make", false)), "working: Bash: make");
        assert_eq!(after(6, true, Signal::ToolStarted(Call::new(SHELL, Some("ls")))), "working: Bash: ls");
    }

    #[test]
    fn retries_show_their_cause() {
        let told = session([(1, Signal::Prompted), (2, Signal::DetourBegan(Detour::Retrying("429".into())))]);
        assert_eq!(row(&told, &Probe::new(), 9), "working, retrying: 429");
        let probe = transcript(Seen::Retrying("529".into()), 2);
        assert_eq!(row(&session([(1, Signal::Prompted)]), &probe, 9), "working, retrying: 529");
        assert_eq!(row(&session([(3, Signal::Prompted)]), &probe, 9), "working: ");
    }

    #[test]
    fn work_after_a_yes_counts_from_that_yes() {
        let asks = Signal::Asked(crate::fleet::Ask::permission(Call::new(SHELL, Some("make"))));
        let agent = agent(&session([(1, asks)]), &status(Seen::Busy, 7), 9);
        assert_eq!((agent.state(), agent.detail(), agent.since()), (State::Working, "Bash: make", second(7)));
    }

    #[test]
    fn a_doubtful_end_is_work_for_a_moment() {
        let session = session([(1, Signal::TurnEndedInDoubt)]);
        assert_eq!([row(&session, &Probe::new(), 2), row(&session, &Probe::new(), 3)], ["working: ", "idle: "]);
    }

    #[test]
    fn a_headless_runs_finished_turn_is_no_news() {
        assert_eq!(agent(&session_as(Role::Headless, [(1, done())]), &Probe::new(), 9).alert_from, None);
    }
}
