//! Where an agent stands when it has no request. The first rule that applies decides.
//!
//! Where the hooks and the host's own files disagree, the more recent one is believed.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    evidence::{Basis, Decision, Evidence},
    rule::{Rule, rules},
};
use crate::{
    agents::{
        reports::{HostActivity, Reason, ShownState, State, Status, named, reset_after},
        sessions::{ALERT_HOLD, Circumstance, LONGEST_HOLD, TurnState},
        system::Role,
    },
    time::{after, since},
};

/// How long a turn that is ending may still go on, or turn out to have failed.
const ENDING: Duration = Duration::from_millis(1500);
/// A host starts all the hooks of one event within this time of each other. A child process that starts this close
/// to mow's own hook is therefore a hook of the person's, as with a slow `Stop` hook in Claude Code.
const SAME_EVENT: Duration = Duration::from_millis(500);

/// A status file may stay busy this long after a turn, with no hook that could be seen to run.
const STATUS_LAG: Duration = Duration::from_secs(3);

/// The detail of a lead whose own turn is over.
pub(crate) const AWAITING_ITS_TEAM: &str = "Its team is at work";

type StateRule = Rule<fn(&Evidence) -> Option<Decision>>;

const RULES: &[StateRule] = rules![
    the_client_has_no_session,
    only_its_process_is_known,
    the_transcript_shows_a_failure,
    only_the_transcript_shows_the_result,
    only_the_status_file_tells,
    the_host_compacts,
    the_host_went_back_to_work,
    work_from_before_the_session_goes_on,
    the_persons_own_hooks_still_run,
    the_turn_was_stopped_and_no_hook_told,
    a_failure_or_a_stall_was_reported,
    the_subagents_stopped_and_no_hook_told,
    the_same_call_keeps_failing,
    the_host_retries,
    work_goes_on,
    the_turn_may_yet_go_on,
    a_teammate_is_about_to_act,
];

pub(super) fn decide(evidence: &Evidence) -> Decision {
    let decided = RULES.iter().find_map(|rule| Some((rule.apply)(evidence)?.by_rule(rule.name)));
    decided.unwrap_or_else(|| idle(evidence).by_rule("it_is_the_persons_turn"))
}

impl Evidence<'_> {
    /// Whether the hooks say that the agent or a subagent is at work.
    fn is_busy(&self) -> bool {
        (self.session.awaits_subagents() && self.probe.subagents_work != Some(false))
            || matches!(self.session.turn.state(), TurnState::Working | TurnState::Stalled)
    }

    /// Whether the transcript shows that a subagent has just ended, so that the host may yet wake the session with its result.
    fn has_subagent_just_ended(&self) -> bool {
        self.probe.last_subagent_end.is_some_and(|end| since(end, self.now) < ENDING)
    }

    fn files(&self) -> impl Iterator<Item = &Status> {
        // A lead's status file says that it is busy for as long as it has a team.
        let tells = |status: &&Status| status.seen != ShownState::Busy || self.session.team.is_none();
        self.probe.status.iter().filter(tells).chain(&self.probe.transcript)
    }

    /// Returns the time from which one of the host's files shows the agent as idle.
    fn seen_idle(&self) -> Option<Timestamp> {
        self.files().filter(|file| matches!(file.seen, ShownState::Idle | ShownState::Shells)).map(Status::at).max()
    }
}

/// The client keeps its row until its next session tells of itself.
fn the_client_has_no_session(evidence: &Evidence) -> Option<Decision> {
    evidence.session.has_ended().then(|| Decision::resting(evidence.session.turn.since()))
}

/// A client whose screen cannot be read is never called finished.
fn only_its_process_is_known(evidence: &Evidence) -> Option<Decision> {
    let session = evidence.session;
    (session.is_found_by_process() && session.turn.is(TurnState::Unknown)).then(|| {
        Decision {
            detail: "No hook and no screen tells what it does".to_owned(),
            ..Decision::resting(session.opened())
        }
        .because(Reason::Unknown)
    })
}

/// Codex and Gemini CLI send no hook when a turn fails, and Claude Code's may come after its transcript shows the failure.
fn the_transcript_shows_a_failure(evidence: &Evidence) -> Option<Decision> {
    let Status { seen, at, .. } =
        evidence.probe.transcript.as_ref().filter(|status| status.at >= evidence.session.times.worked)?;
    // A hook knows more of a failure, and its alert must not come twice.
    match seen {
        _ if evidence.session.turn.is(TurnState::Failed) => None,
        ShownState::Failed(cause) => {
            let alert_from = Some(after(*at, hold_of_unreported_failure(evidence)));
            Some(Decision { alert_from, ..Decision::new(State::Failed, *at, cause) })
        }
        ShownState::Limited(cause) => {
            Some(stopped_by_limit(*at, cause, reset_after(&evidence.probe.usage.limits, *at)))
        }
        _ => None,
    }
}

/// How long the alert waits for a failure that only the transcript shows.
fn hold_of_unreported_failure(evidence: &Evidence) -> Duration {
    if evidence.probe.status.is_some() {
        // A host with a status file has a hook for it, and runs that at about the time at which it writes its transcript.
        LONGEST_HOLD
    } else {
        evidence.session.host().adapter().map_or(Duration::ZERO, |adapter| adapter.hold_of_unreported_failure())
    }
}

/// A turn can end with no hook, as Codex's `/review` does.
fn only_the_transcript_shows_the_result(evidence: &Evidence) -> Option<Decision> {
    let Some(Status { seen: ShownState::Finished(reply), at, .. }) = &evidence.probe.transcript else { return None };
    let awaits_subagent = evidence.probe.subagents_work == Some(true) || evidence.has_subagent_just_ended();
    (*at >= evidence.session.times.worked && !awaits_subagent)
        .then(|| Decision { basis: Basis::TranscriptOnly, ..finished(evidence, *at, reply) })
}

/// The alert waits a moment for the time of the reset, by which agents that one limit stopped are known.
fn stopped_by_limit(at: Timestamp, cause: &str, resumes_at: Option<Timestamp>) -> Decision {
    let alert_from = Some(if resumes_at.is_some() { at } else { after(at, LONGEST_HOLD) });
    Decision { alert_from, resumes_at, ..Decision::new(State::Failed, at, cause).because(Reason::Limit) }
}

/// A session with no hooks has only its status file.
fn only_the_status_file_tells(evidence: &Evidence) -> Option<Decision> {
    let Status { seen, at, .. } =
        evidence.probe.status.as_ref().filter(|_| evidence.session.turn.is(TurnState::Unknown))?;
    Some(match seen {
        ShownState::Busy => Decision::new(State::Working, *at, ""),
        ShownState::Idle => finished(evidence, *at, ""),
        ShownState::Shells => finished(evidence, *at, "A background shell is running"),
        _ => Decision::resting(*at),
    })
}

/// Compacting is work, even between turns.
fn the_host_compacts(evidence: &Evidence) -> Option<Decision> {
    let is_compacting =
        matches!(evidence.session.turn.host_activity(), Some(HostActivity::Compacting | HostActivity::Overflowed(_)));
    is_compacting.then(|| Decision::new(State::Working, evidence.session.times.reported, "Compacting its context"))
}

/// A queued prompt or a command of the person's starts work that no hook announces.
fn the_host_went_back_to_work(evidence: &Evidence) -> Option<Decision> {
    let busy =
        evidence.files().find(|file| file.seen == ShownState::Busy && file.at > evidence.session.turn.since())?;
    (!evidence.is_busy()).then(|| Decision::new(State::Working, busy.at, ""))
}

/// After `/clear` in Claude Code a subagent works on, and only the status file shows that.
fn work_from_before_the_session_goes_on(evidence: &Evidence) -> Option<Decision> {
    let session = evidence.session;
    let is_busy = evidence.probe.status.as_ref().is_some_and(|status| status.seen == ShownState::Busy);
    let is_new = session.turn.is(TurnState::Resting) && !session.task.has_begun();
    (is_busy && is_new && since(session.turn.since(), evidence.now) >= STATUS_LAG)
        .then(|| Decision::new(State::Working, session.turn.since(), "A subagent is at work"))
}

/// mow's hook runs beside the person's own, which may run tests, or send the model back to work.
fn the_persons_own_hooks_still_run(evidence: &Evidence) -> Option<Decision> {
    let finished = evidence.session.turn.finished().filter(|_| evidence.session.turn.may_be_closing(evidence.now))?;
    let is_seen_busy = evidence.session.team.is_none()
        && since(finished, evidence.now) < STATUS_LAG
        && evidence.probe.status().is_some_and(|status| status.seen == ShownState::Busy);
    let has_hooks =
        evidence.probe.hooks_started.iter().any(|at| at.duration_since(finished).unsigned_abs() < SAME_EVENT);
    let is_closing = (is_seen_busy || has_hooks) && evidence.probe.alive != Some(false) && !evidence.is_busy();
    is_closing
        .then(|| Decision { basis: Basis::OwnHookRuns, ..Decision::new(State::Working, finished, "Ending its turn") })
}

/// If a hooked turn goes idle with no Stop hook, the person has interrupted it. So it raises no alert.
fn the_turn_was_stopped_and_no_hook_told(evidence: &Evidence) -> Option<Decision> {
    let idle = evidence.seen_idle().filter(|at| *at > evidence.session.times.worked)?;
    let has_spared_subagents = evidence.probe.subagents_work == Some(true);
    (evidence.session.turn.is(TurnState::Working) && !has_spared_subagents).then(|| Decision::resting(idle))
}

/// The status file shows a failed turn as idle, so a failure that a hook has reported outweighs it.
fn a_failure_or_a_stall_was_reported(evidence: &Evidence) -> Option<Decision> {
    if let Some(stop) = evidence.session.turn.stop() {
        return Some(stopped_by_limit(evidence.session.turn.since(), evidence.session.turn.detail(), stop.resumes_at));
    }
    let state = match evidence.session.turn.state() {
        TurnState::Failed => State::Failed,
        TurnState::Stalled => State::Stalled,
        _ => return None,
    };
    let decision = Decision::new(state, evidence.session.turn.since(), evidence.session.turn.detail());
    Some(if evidence.session.turn.was(Circumstance::Closed) { decision.because(Reason::Closed) } else { decision })
}

/// A subagent that was killed never says that it is gone. Only the status file speaks for subagents.
fn the_subagents_stopped_and_no_hook_told(evidence: &Evidence) -> Option<Decision> {
    let Some(Status { seen: ShownState::Idle | ShownState::Shells, at, .. }) = evidence.probe.status else {
        return None;
    };
    (evidence.is_busy() && at > evidence.session.times.worked.max(evidence.session.turn.since()))
        .then(|| idle(evidence))
}

/// An agent in a loop spends money and gets nowhere, so it needs the person.
fn the_same_call_keeps_failing(evidence: &Evidence) -> Option<Decision> {
    let (call, began) = match (evidence.session.turn.streak(), &evidence.probe.transcript) {
        (Some(streak), _) if streak.is_a_loop() => (streak.call.describe(), streak.since),
        (_, Some(Status { seen: ShownState::Looping(call), at, .. })) => (call.clone(), *at),
        _ => return None,
    };
    // The transcript learns of another call only when that ends.
    let runs_another = evidence.session.requests.running.iter().any(|running| running.call.describe() != call);
    let is_shown = evidence.is_busy() && !runs_another && !evidence.session.read_marks.has_dismissed(began);
    is_shown.then(|| Decision::new(State::Stalled, began, &call).because(Reason::Looping))
}

/// The agent needs nobody while its host tries the API again, but the person should see why it is slow.
fn the_host_retries(evidence: &Evidence) -> Option<Decision> {
    let cause = match (evidence.session.turn.host_activity(), &evidence.probe.transcript) {
        (Some(HostActivity::Retrying(cause)), _) => cause,
        (_, Some(Status { seen: ShownState::Retrying(cause), at, .. })) if *at > evidence.session.times.worked => cause,
        _ => return None,
    };
    evidence
        .is_busy()
        .then(|| Decision::new(State::Working, evidence.session.turn.since(), cause).because(Reason::Retrying))
}

/// The row names the latest tool that runs, else a subagent at work, else the last tool.
fn work_goes_on(evidence: &Evidence) -> Option<Decision> {
    let session = evidence.session;
    if !evidence.is_busy() {
        return None;
    }
    let detail = if let Some(running) = session.requests.running.last() {
        named(running.by.as_ref(), &running.call.describe())
    } else if let Some(answered) = session.requests.open.last() {
        named(answered.by.as_ref(), &answered.ask.detail)
    } else if session.subagents.are_at_work() {
        session.subagents.describe()
    } else {
        session.turn.detail().to_owned()
    };
    // After a Yes that only the status file showed, the work counts from that Yes.
    let answered =
        evidence.probe.status.as_ref().filter(|status| status.seen == ShownState::Busy && session.has_requests());
    let since = answered.map_or(session.turn.since(), |status| status.at.max(session.turn.since()));
    Some(Decision::new(State::Working, since, &detail))
}

/// The host may wake the session with a subagent's result, or write a failure to its transcript.
fn the_turn_may_yet_go_on(evidence: &Evidence) -> Option<Decision> {
    let Evidence { session, probe, now, .. } = *evidence;
    let is_ending = match session.turn.state() {
        TurnState::Ending => since(session.turn.since(), now) < ENDING,
        TurnState::Finished => session.subagents.are_awaited && evidence.has_subagent_just_ended(),
        _ => false,
    };
    (is_ending && probe.alive != Some(false)).then(|| Decision::new(State::Working, session.turn.since(), ""))
}

/// A teammate is about to start, or to wake its lead with a result. Only a question cannot wait for that.
fn a_teammate_is_about_to_act(evidence: &Evidence) -> Option<Decision> {
    let Evidence { session, now, .. } = *evidence;
    let finished =
        session.turn.finished().filter(|_| !session.turn.is_question() && evidence.probe.alive != Some(false))?;
    session.team.as_ref()?.is_awaited(now).then(|| Decision::new(State::Working, finished, AWAITING_ITS_TEAM))
}

/// It is the person's turn.
fn idle(evidence: &Evidence) -> Decision {
    let session = evidence.session;
    let shells_have_ended = evidence
        .probe
        .status
        .as_ref()
        .is_some_and(|status| status.seen == ShownState::Idle && status.at > session.turn.since());
    let overdue = session.turn.overdue.last().filter(|_| !shells_have_ended && session.turn.is(TurnState::Finished));
    let detail = match if shells_have_ended { 0 } else { session.turn.shells_to_mention() } {
        _ if overdue.is_some() => {
            format!("{} (still running: {})", session.turn.detail(), overdue.map_or("", |it| &it.command))
        }
        0 => session.turn.detail().to_owned(),
        1 => format!("{} (1 background shell running)", session.turn.detail()),
        count => format!("{} ({count} background shells running)", session.turn.detail()),
    };
    let mut decision = finished(evidence, session.turn.since(), detail.trim_start());
    if session.turn.is(TurnState::Resting) || session.turn.was(Circumstance::ForLead) {
        decision.is_a_result = false;
    }
    if !decision.is_a_result || session.turn.was(Circumstance::Routine) {
        decision.alert_from = None;
    }
    if session.turn.is_question() {
        decision.because(Reason::Question)
    } else if overdue.is_some() {
        decision.because(Reason::Background)
    } else if session.turn.schedule().is_some() {
        decision.because(Reason::Scheduled)
    } else {
        decision
    }
}

/// A finished turn. Its alert is held back, since a queued prompt may begin the next turn at once.
fn finished(evidence: &Evidence, at: Timestamp, detail: &str) -> Decision {
    let alert_from = match evidence.session.client.role() {
        // The result goes to the script that started the run.
        Role::Headless => None,
        // A program of one's own has no queue.
        _ if evidence.session.host().is_custom() => Some(at),
        _ => Some(after(evidence.seen_idle().map_or(at, |idle| idle.max(at)), ALERT_HOLD)),
    };
    Decision { alert_from, is_a_result: alert_from.is_some(), ..Decision::new(State::Idle, at, detail) }
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};
    use crate::agents::{
        reports::{Background, Call, Finished, Host, Reply, Report, SHELL, Signal, TeamNews},
        rules::Probe,
    };

    fn done() -> Signal {
        Signal::TurnEnded(Reply::new("Done."), None)
    }

    fn ran(command: &str, has_failed: bool) -> Signal {
        Signal::ToolFinished(Finished { call: Call::new(SHELL, Some(command)), ran_for: None, has_failed })
    }

    #[test]
    fn a_failure_in_the_transcript_counts_until_new_work() {
        let probe = transcript(ShownState::Failed("429".into()), 5);
        assert_eq!(row(&session([(1, Signal::Prompted), (5, done())]), &probe, 9), "failed: 429");
        assert_eq!(row(&session([(6, Signal::Prompted)]), &probe, 9), "working: ");
    }

    #[test]
    fn a_failure_that_the_transcript_shows_before_its_hook_alerts_once() {
        let cause = || "API Error: 400".to_owned();
        for (seen, signal) in [
            (ShownState::Failed(cause()), Signal::Failed(cause())),
            (ShownState::Limited(cause()), Signal::Limited(cause(), None)),
        ] {
            let (mut session, probe) = (session([(1, Signal::Prompted)]), transcript(seen, 2));
            let mut alerts = crate::agents::alerts::Alerts::new();
            let mut count_at = |session: &crate::agents::sessions::Session, probe: &Probe, now| {
                alerts.of_fleet(&crate::Fleet::new([agent(session, probe, now)], second(now))).len()
            };
            assert_eq!([count_at(&session, &Probe::new(), 1), count_at(&session, &probe, 5)], [0, 1]);
            let mut report = crate::agents::fleet::Report::new(crate::agents::fleet::Host::Claude, "s", signal);
            assert!(report.may_follow_a_failure());
            report.found.last_status = probe.status().cloned();
            session.apply(&report, second(6));
            assert_eq!((count_at(&session, &probe, 9), agent(&session, &probe, 9).state()), (0, State::Failed));
        }
    }

    #[test]
    fn with_no_hooks_the_status_file_gives_the_state() {
        let rows = [ShownState::Busy, ShownState::Idle].map(|seen| row(&session([]), &status(seen, 1), 9));
        assert_eq!(rows, ["working: ", "idle: "]);
    }

    #[test]
    fn compacting_is_work_and_leaves_the_finished_turn() {
        let compacts = || (2, Signal::HostActivityBegan(HostActivity::Compacting));
        assert_eq!(row(&session([(1, done()), compacts()]), &Probe::new(), 9), "working: Compacting its context");
        let after = session([(1, done()), compacts(), (3, Signal::HostActivityEnded)]);
        assert_eq!((row(&after, &Probe::new(), 9), after.turn.since()), ("idle: Done.".to_owned(), second(1)));
    }

    #[test]
    fn a_busy_status_after_the_turn_is_new_work() {
        assert_eq!(row(&session([(1, done())]), &status(ShownState::Busy, 2), 9), "working: ");
    }

    #[test]
    fn a_turn_is_not_over_while_the_host_is_busy_with_its_hooks() {
        let session = session([(1, Signal::Prompted), (5, done())]);
        // A paused workflow leaves the status busy, so with no hook in sight the turn is over after seconds.
        let with_hook = Probe::new().with_hooks_started(vec![second(5)]);
        for (probe, last) in [(status(ShownState::Busy, 1), 7), (transcript(ShownState::Busy, 1), 7), (with_hook, 604)]
        {
            assert_eq!(
                [row(&session, &probe, last), row(&session, &probe, last + 1)],
                ["working: Ending its turn", "idle: Done."]
            );
        }
        assert_eq!(row(&session, &Probe::new().with_hooks_started(vec![second(2)]), 60), "idle: Done.");
        assert_eq!(agent(&session, &status(ShownState::Idle, 50), 60).alerting.due, Some(second(50) + ALERT_HOLD));
    }

    #[test]
    fn a_turn_is_held_once_more_when_the_persons_own_hook_has_ended() {
        let ended = session([(1, Signal::Prompted), (5, done())]);
        let sent_back = session([(1, Signal::Prompted), (5, done()), (60, Signal::Prompted)]);
        for (then, wanted) in [(&ended, 1), (&sent_back, 0)] {
            let mut alerts = crate::agents::alerts::Alerts::new();
            let mut count_at = |session: &crate::agents::sessions::Session, probe: &Probe, now| {
                alerts.of_fleet(&crate::Fleet::new([agent(session, probe, now)], second(now))).len()
            };
            let hook_runs = Probe::new().with_hooks_started(vec![second(5)]);
            assert_eq!([count_at(&ended, &hook_runs, 59), count_at(&ended, &Probe::new(), 60)], [0, 0]);
            assert_eq!(count_at(then, &Probe::new(), 61), wanted);
        }
    }

    #[test]
    fn a_turn_that_stops_with_no_hook_is_no_news() {
        let agent = agent(&session([(1, Signal::Prompted)]), &status(ShownState::Idle, 2), 9);
        assert_eq!((agent.state(), agent.alerting.due), (State::Idle, None));
    }

    #[test]
    fn a_reported_failure_outweighs_an_idle_status() {
        assert_eq!(row(&session([(1, Signal::Failed("500".into()))]), &status(ShownState::Idle, 2), 9), "failed: 500");
    }

    #[test]
    fn an_idle_status_ends_subagents_and_an_idle_transcript_does_not() {
        let mut session = session([(1, done())]);
        apply_to_subagent(&mut session, 2, "qa", Signal::SubagentStarted);
        assert_eq!(row(&session, &status(ShownState::Idle, 3), 9), "idle: Done.");
        assert_eq!(row(&session, &transcript(ShownState::Idle, 3), 9), "working: A subagent is at work (qa)");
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
        let told =
            session([(1, Signal::Prompted), (2, Signal::HostActivityBegan(HostActivity::Retrying("429".into())))]);
        assert_eq!(row(&told, &Probe::new(), 9), "working, retrying: 429");
        let probe = transcript(ShownState::Retrying("529".into()), 2);
        assert_eq!(row(&session([(1, Signal::Prompted)]), &probe, 9), "working, retrying: 529");
        assert_eq!(row(&session([(3, Signal::Prompted)]), &probe, 9), "working: ");
    }

    #[test]
    fn work_after_a_yes_counts_from_that_yes() {
        let asks = Signal::Asked(crate::agents::reports::Ask::permission(Call::new(SHELL, Some("make"))));
        let agent = agent(&session([(1, asks)]), &status(ShownState::Busy, 7), 9);
        assert_eq!((agent.state(), agent.detail(), agent.since()), (State::Working, "Bash: make", second(7)));
    }

    #[test]
    fn a_doubtful_end_is_work_for_a_moment() {
        let session = session([(1, Signal::TurnEndedOrFailed)]);
        assert_eq!([row(&session, &Probe::new(), 2), row(&session, &Probe::new(), 3)], ["working: ", "idle: "]);
    }

    #[test]
    fn a_subagents_end_that_only_the_transcript_shows_leaves_time_for_a_wakeup() {
        let mut session = session([(1, Signal::Prompted)]);
        apply_to_subagent(&mut session, 2, "explore", Signal::SubagentStarted);
        session.apply(&Report::new(Host::Claude, "s", done()), second(3));
        let probe = Probe { subagents_work: Some(false), last_subagent_end: Some(second(20)), ..Probe::new() };
        assert_eq!([row(&session, &probe, 21), row(&session, &probe, 22)], ["working: ", "idle: Done."]);
        assert!(agent(&session, &probe, 22).alerting.due.is_some());
    }

    #[test]
    fn a_result_that_only_the_transcript_shows_waits_for_its_subagents() {
        let (session, result) = (session([(1, Signal::Prompted)]), transcript(ShownState::Finished("Done.".into()), 3));
        let at_work = Probe { subagents_work: Some(true), ..result.clone() };
        let ended = Probe { subagents_work: Some(false), last_subagent_end: Some(second(20)), ..result };
        let rows = [row(&session, &at_work, 19), row(&session, &ended, 21), row(&session, &ended, 22)];
        assert_eq!(rows, ["working: ", "working: ", "idle: Done."]);
    }

    #[test]
    fn a_headless_runs_finished_turn_is_no_news() {
        assert_eq!(agent(&session_as(Role::Headless, [(1, done())]), &Probe::new(), 9).alerting.due, None);
    }

    #[test]
    fn a_cleared_session_rests_while_its_client_lives() {
        let mut cleared = session([(1, Signal::Prompted), (3, done())]);
        let mut end = Report::new(Host::Claude, "s", Signal::Ended);
        end.found.ending = crate::agents::reports::Ending::QuitOrCleared;
        cleared.apply(&end, second(5));
        assert_eq!(row(&cleared, &Probe::new().with_alive(Some(true)), 6), "idle: ");
        assert_eq!(row(&cleared, &Probe::new().with_alive(Some(false)), 6), "gone");
    }

    #[test]
    fn a_result_that_only_the_transcript_shows_is_a_finished_turn_for_the_log() {
        let working = session([(5, Signal::Prompted)]);
        let finished_at = |at| transcript(ShownState::Finished("No findings.".to_owned()), at);
        assert_eq!(row(&working, &finished_at(4), 9), "working: ");
        let finished = agent(&working, &finished_at(6), 9);
        assert_eq!((finished.detail(), finished.is_unread()), ("No findings.", true));
        assert!(crate::log::Entry::of_outcome(&finished).is_some());
    }

    #[test]
    fn a_lead_is_at_work_only_while_its_team_is_awaited() {
        let mut lead = session([(1, Signal::Prompted)]);
        let mut spawned = Report::new(Host::Claude, "s", Signal::FactsOnly);
        spawned.hook.team = Some(TeamNews::Spawned("tester".to_owned()));
        lead.apply(&spawned, second(2));
        let background = Background { has_team: true, ..Background::default() };
        lead.apply(
            &Report::new(Host::Claude, "s", Signal::TurnEnded(Reply::new("Started."), Some(background))),
            second(3),
        );
        assert_eq!(row(&lead, &Probe::new(), 4), "working: Its team is at work");
        assert!(row(&lead, &Probe::new(), 500).starts_with("idle"));
    }
}
