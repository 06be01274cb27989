//! The turn of a session's own agent: its state, since when, and what there is to say of it.

use std::time::Duration;

use jiff::Timestamp;

use super::streak::FailureStreak;
use crate::{
    agents::reports::{Call, HostActivity, Limit, OverdueCommand, Reply, Schedule, excerpt, reset_after},
    time,
};

/// The same failure within this time is a repeat, and after it a new failure.
const SAME_FAILURE: Duration = Duration::from_secs(3600);
/// Hosts end a hook after ten minutes. A turn that seems to close for longer is over, so that its alert is not lost.
const LONGEST_HOOK: Duration = Duration::from_secs(600);

/// Where the session's own agent stands, by its reports alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TurnState {
    /// No report has told.
    Unknown,
    /// It is the person's turn, and they know: they opened, interrupted or dismissed the session.
    Resting,
    Working,
    /// A program said that it has stalled.
    Stalled,
    /// The turn is over, unless more news follows at once.
    Ending,
    Finished,
    Failed,
    Gone,
}

/// A usage limit has stopped the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LimitStop {
    /// When the limit resets, once that is known.
    pub(crate) resumes_at: Option<Timestamp>,
}

/// How a turn came to its state, where that changes what the state means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Circumstance {
    /// It rests, because its work was interrupted.
    Interrupted,
    /// It has failed, because its session ended while it was open.
    Closed,
    /// Its session is gone, but its client may have gone on with none.
    Cleared,
    /// It has finished, but the host began it and will begin another.
    Routine,
    /// It has finished, and its result goes to the agent's lead.
    ForLead,
    /// It ended while the agent had another id, and had its alert then.
    Inherited,
}

/// Who began a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Starter {
    #[default]
    Person,
    Host,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Turn {
    pub(super) state: TurnState,
    /// When it entered that state.
    pub(super) since: Timestamp,
    pub(super) circumstance: Option<Circumstance>,
    pub(super) starter: Starter,
    /// Hashes of the host's ids for this turn and for the one before it. Grok Build and Kimi Code have such ids.
    pub(crate) id: Option<u64>,
    pub(super) previous_id: Option<u64>,
    /// What was due to wake the agent when its last turn ended.
    pub(super) schedule: Option<Schedule>,
    /// The last reply, the cause of the failure, or the last tool.
    pub(super) detail: String,
    /// All of the failure's cause, where that is more than the detail.
    pub(crate) whole_cause: Option<String>,
    /// The detail is the question that the last reply ended with.
    pub(super) is_question: bool,
    /// What the alert for that question says, where that is more than the detail.
    pub(crate) announcement: Option<String>,
    /// The last news was the person's No.
    pub(super) was_refused: bool,
    pub(super) host_activity: Option<HostActivity>,
    pub(super) streak: Option<FailureStreak>,
    /// The usage limit that is the cause of the failure.
    pub(super) stop: Option<LimitStop>,
    /// How many shells ran in the background when it ended.
    pub(super) shells: usize,
    /// How many of them ran before it began, and so have been mentioned.
    pub(super) known_shells: usize,
    pub(crate) overdue: Vec<OverdueCommand>,
    /// The session has ended, and stays only to show this failure or result.
    pub(super) outlasts_end: bool,
}

impl Turn {
    pub(super) fn new(now: Timestamp) -> Self {
        Self {
            state: TurnState::Unknown,
            since: now,
            circumstance: None,
            starter: Starter::Person,
            id: None,
            previous_id: None,
            schedule: None,
            detail: String::new(),
            whole_cause: None,
            is_question: false,
            announcement: None,
            was_refused: false,
            host_activity: None,
            streak: None,
            stop: None,
            shells: 0,
            known_shells: 0,
            overdue: Vec::new(),
            outlasts_end: false,
        }
    }

    pub(crate) fn state(&self) -> TurnState {
        self.state
    }

    pub(crate) fn is(&self, state: TurnState) -> bool {
        self.state == state
    }

    pub(crate) fn was(&self, circumstance: Circumstance) -> bool {
        self.circumstance == Some(circumstance)
    }

    /// Says how it came to the state that it has just entered.
    pub(super) fn note(&mut self, circumstance: Circumstance) {
        self.circumstance = Some(circumstance);
    }

    pub(crate) fn is_at_work(&self) -> bool {
        matches!(self.state, TurnState::Unknown | TurnState::Working | TurnState::Stalled)
    }

    pub(crate) fn since(&self) -> Timestamp {
        self.since
    }

    pub(crate) fn detail(&self) -> &str {
        &self.detail
    }

    pub(crate) fn is_question(&self) -> bool {
        self.is_question
    }

    pub(super) fn was_refused(&self) -> bool {
        self.was_refused
    }

    pub(crate) fn host_activity(&self) -> Option<&HostActivity> {
        self.host_activity.as_ref()
    }

    pub(crate) fn streak(&self) -> Option<&FailureStreak> {
        self.streak.as_ref()
    }

    pub(crate) fn stop(&self) -> Option<LimitStop> {
        self.stop
    }

    /// Returns how many shells run in the background, if any of them is new. A server is then mentioned only once.
    pub(crate) fn shells_to_mention(&self) -> usize {
        if self.shells > self.known_shells { self.shells } else { 0 }
    }

    pub(crate) fn schedule(&self) -> Option<&Schedule> {
        self.schedule.as_ref()
    }

    pub(super) fn set_schedule(&mut self, schedule: Option<Schedule>) {
        self.schedule = schedule;
    }

    pub(super) fn set_starter(&mut self, starter: Starter) {
        self.starter = starter;
    }

    pub(crate) fn outlasts_end(&self) -> bool {
        self.outlasts_end
    }

    /// Returns when it ended, if no other has begun.
    pub(crate) fn finished(&self) -> Option<Timestamp> {
        self.is(TurnState::Finished).then_some(self.since)
    }

    /// Returns whether it ended so lately that the hooks of that end may still run.
    pub(crate) fn may_be_closing(&self, now: Timestamp) -> bool {
        self.finished().is_some_and(|at| time::since(at, now) < LONGEST_HOOK)
    }

    pub(super) fn enter(&mut self, state: TurnState, detail: &str, now: Timestamp) {
        if self.state != state {
            self.since = now;
            self.streak = None;
        }
        self.state = state;
        self.circumstance = None;
        self.detail = if state == TurnState::Failed { excerpt::line_of_cause(detail) } else { detail.to_owned() };
        self.whole_cause = (self.detail != detail).then(|| detail.to_owned());
        self.is_question = false;
        self.announcement = None;
        self.stop = None;
        self.was_refused = false;
    }

    /// A new prompt leaves nothing of the work before it.
    pub(super) fn start_afresh(&mut self, id: Option<u64>) {
        if id != self.id {
            self.previous_id = std::mem::replace(&mut self.id, id);
        }
        self.detail.clear();
        self.known_shells = self.shells;
        self.streak = None;
    }

    /// Counts the time in its state from `now`, as when the person has answered.
    pub(super) fn restart_clock(&mut self, now: Timestamp) {
        self.since = now;
    }

    pub(super) fn finish(&mut self, reply: &Reply, now: Timestamp) {
        self.enter(TurnState::Finished, &reply.detail, now);
        self.since = now;
        self.is_question = reply.is_question;
        self.announcement.clone_from(&reply.announcement);
        if self.starter == Starter::Host && self.schedule.is_some() && !reply.is_question {
            self.note(Circumstance::Routine);
        }
    }

    /// A finished turn may go on after all, as when the host wakes the session with a subagent's result.
    pub(super) fn reopen(&mut self, now: Timestamp) {
        self.state = TurnState::Ending;
        self.since = now;
    }

    pub(super) fn fail(&mut self, cause: &str, now: Timestamp) {
        // After the session's end, a failure only gives a better cause for the one that is shown.
        let has_the_same_cause = self.detail == excerpt::line_of_cause(cause);
        let is_a_repeat = self.outlasts_end || (has_the_same_cause && time::since(self.since, now) < SAME_FAILURE);
        self.enter(TurnState::Failed, cause, now);
        if !is_a_repeat {
            self.since = now;
        }
    }

    /// Says that a usage limit is the cause of its failure.
    pub(super) fn blame_limit(&mut self, resumes_at: Option<Timestamp>) {
        self.stop = Some(LimitStop { resumes_at });
    }

    /// The figures come a moment after the failure, and are gone again once the limit has reset.
    pub(super) fn learn_when_the_limit_resets(&mut self, limits: &[Limit]) {
        if let Some(stop) = &mut self.stop {
            stop.resumes_at = stop.resumes_at.or_else(|| reset_after(limits, self.since));
        }
    }

    /// Keeps its failure on the board after the session's end, or stops doing so.
    pub(super) fn set_outlasts_end(&mut self, outlasts_end: bool) {
        self.outlasts_end = outlasts_end;
    }

    pub(super) fn set_refused(&mut self, was_refused: bool) {
        self.was_refused = was_refused;
    }

    pub(super) fn set_shells(&mut self, ids: &[String]) {
        self.shells = ids.len();
        self.overdue.retain(|command| ids.contains(&command.id));
    }

    /// Sets what the host does by itself, and returns what it did until now.
    pub(super) fn replace_host_activity(&mut self, activity: Option<HostActivity>) -> Option<HostActivity> {
        std::mem::replace(&mut self.host_activity, activity)
    }

    /// Names `call` as its latest tool.
    pub(super) fn show_call(&mut self, call: &Call) {
        self.detail = call.describe();
    }

    /// Any other call ends a streak of failures. A host may announce a call before its input is known.
    pub(super) fn end_streak_unless_repeated_by(&mut self, call: &Call) {
        if call.input_hash.is_some() {
            self.streak.take_if(|streak| !streak.call.is_repeated_by(call));
        }
    }

    /// Counts a call that has ended. One that the person refused is no failure of the agent's.
    pub(super) fn count_result(&mut self, call: &Call, has_failed: bool, now: Timestamp) {
        let before = self.streak.take();
        if has_failed && !self.was_refused {
            self.streak = Some(FailureStreak::after_failure(before, call, now));
        }
    }
}
