//! News of the session's own agent: how its turns begin and end.

use std::time::Duration;

use jiff::Timestamp;

use crate::{
    agents::{
        reports::{
            Answer, Ask, Background, COMPACTED, Call, HostActivity, Reply, Report, RequestKind, Signal, State, Status,
            Subagent, WORKFLOW, WORKFLOW_AGENT,
        },
        sessions::{
            hold::{ALERT_HOLD, LONGEST_HOLD},
            requests::{Closed, Open},
            session::Session,
            subagents::Subagents,
            turn::{Circumstance, Starter, TurnState},
        },
        system::Role,
    },
    time,
};

/// Hooks that are installed twice tell of one turn's start or end within this time.
const SAME_NEWS: Duration = Duration::from_secs(1);

impl Session {
    pub(super) fn apply_to_own_agent(&mut self, report: &Report, now: Timestamp) -> Vec<Closed> {
        let activity = self.turn.replace_host_activity(None);
        if report.is_a_start() {
            self.turn.set_outlasts_end(false);
        }
        match &report.signal {
            Signal::Opened => return self.open(now),
            Signal::Prompted => return self.begin_turn(report, now),
            Signal::TurnEnded(reply, background) => {
                let mut closed = self.end_turn(reply, background.as_ref(), now);
                if let Some(ask) = report.hook.closing_request.clone().filter(|_| self.client.role() != Role::Headless)
                {
                    closed.extend(self.requests.ask(ask, None, now));
                }
                return closed;
            }
            Signal::TurnEndedOrFailed => return self.stop_work(TurnState::Ending, now),
            Signal::WentIdle(reply) if self.turn.is_at_work() => return self.rest(reply, activity, now),
            Signal::Compacted if !self.turn.is_at_work() => self.finish(&Reply::new(COMPACTED), now),
            Signal::Rested(reply) if self.turn.is_at_work() => {
                if activity.is_some() || self.client.role() == Role::Headless {
                    return self.rest(reply, activity, now);
                }
                self.turn.enter(TurnState::Resting, &reply.detail, now);
                return self.requests.end_own_turn(now, Answer::Refused);
            }
            Signal::Reminded if self.turn.is_at_work() => {
                // The person has stopped the turn, and a subagent that was stopped with it never says so.
                self.subagents = Subagents::default();
                return self.stop_work(TurnState::Resting, now);
            }
            Signal::Interrupted(answer) => return self.interrupt(*answer, now),
            Signal::Failed(cause) => return self.fail(cause, self.time_of_failure(report, now)),
            Signal::Limited(cause, resumes_at) => {
                return self.stop_at_limit(cause, *resumes_at, self.time_of_failure(report, now));
            }
            Signal::Closed => return self.stop_everything(TurnState::Gone, now),
            Signal::RunCompleted if self.client.role() == Role::Server => {}
            Signal::Ended | Signal::RunCompleted => return self.end(report, activity, now),
            Signal::Stated(state, detail) => return self.take_statement(*state, detail, now),
            Signal::Working => self.work(now),
            Signal::HostActivityBegan(activity) => drop(self.turn.replace_host_activity(Some(activity.clone()))),
            signal => return self.apply_to_calls(signal, None, now),
        }
        Vec::new()
    }

    /// Work begins, or goes on with the detail that it had.
    pub(super) fn work(&mut self, now: Timestamp) {
        if !self.turn.is(TurnState::Working) {
            self.turn.enter(TurnState::Working, "", now);
            self.times.attended = now;
        }
        self.turn.set_refused(false);
        self.times.worked = now;
    }

    /// Returns whether `report` only tells again of the prompt that has just begun this turn.
    pub(super) fn is_repeated_prompt(&self, report: &Report, now: Timestamp) -> bool {
        if report.signal != Signal::Prompted || !self.turn.is(TurnState::Working) || self.host().is_custom() {
            return false;
        }
        let has_just_begun = self.requests.turned.is_some_and(|began| time::since(began, now) < SAME_NEWS);
        has_just_begun && !self.task.is_changed_by(report)
    }

    fn open(&mut self, now: Timestamp) -> Vec<Closed> {
        self.times.attended = now;
        if self.client.lead().is_none() {
            return self.stop_everything(TurnState::Resting, now);
        }
        // A teammate starts on its lead's message, of which no hook tells.
        self.turn.set_starter(Starter::Host);
        self.work(now);
        Vec::new()
    }

    /// Whether the person has yet to hear the result of the current turn.
    fn owes_a_result(&self, now: Timestamp) -> bool {
        let age = time::since(self.turn.since(), now);
        match self.turn.state() {
            TurnState::Working => true,
            TurnState::Ending => age < LONGEST_HOLD,
            TurnState::Finished => age < ALERT_HOLD || self.subagents.are_at_work(),
            _ => false,
        }
    }

    fn begin_turn(&mut self, report: &Report, now: Timestamp) -> Vec<Closed> {
        if !report.hook.is_wakeup {
            self.turn.set_starter(Starter::Person);
        } else if !self.owes_a_result(now) {
            self.turn.set_starter(Starter::Host);
        }

        self.work(now);
        self.turn.start_afresh(report.hook.turn_id);
        self.times.attended = now;
        self.requests.begin_turn(now)
    }

    fn stop_work(&mut self, turn: TurnState, now: Timestamp) -> Vec<Closed> {
        self.turn.enter(turn, "", now);
        self.requests.end_own_turn(now, Answer::Refused)
    }

    pub(super) fn finish(&mut self, reply: &Reply, now: Timestamp) {
        self.turn.finish(reply, now);
        self.subagents.are_awaited = self.subagents.are_at_work();
        if let Some(team) = &mut self.team {
            team.note_end_of_leads_turn();
        }
        if self.client.lead().is_some() {
            if self.turn.starter == Starter::Host {
                self.turn.note(Circumstance::ForLead);
            }
            self.turn.set_starter(Starter::Host);
        }
    }

    fn end_turn(&mut self, reply: &Reply, background: Option<&Background>, now: Timestamp) -> Vec<Closed> {
        let answer = if self.stops_at_a_no() { Answer::Unknown } else { Answer::Refused };
        let mut closed = self.requests.end_own_turn(now, answer);
        if let Some(background) = background {
            closed.extend(self.keep_only(background, now));
        }
        let is_a_repeat = self.turn.is(TurnState::Finished)
            && self.turn.detail() == reply.detail
            && time::since(self.turn.since(), now) < SAME_NEWS;
        if !self.turn.is(TurnState::Failed) && !is_a_repeat {
            self.finish(reply, now);
        }
        closed
    }

    /// The host's own list settles which subagents live. Of teammates and a workflow's agents it says only that they exist.
    fn keep_only(&mut self, background: &Background, now: Timestamp) -> Vec<Closed> {
        self.team = background.has_team.then(|| self.team.take().unwrap_or_default());
        let has_workflow = background.subagents.iter().any(|living| living.name == WORKFLOW);
        let is_in_a_group = |subagent: &&Subagent| {
            self.team.as_ref().is_some_and(|team| team.has(subagent))
                || (has_workflow && subagent.name == WORKFLOW_AGENT)
        };
        let living: Vec<_> =
            background.subagents.iter().chain(self.subagents.listed.iter().filter(is_in_a_group)).cloned().collect();
        self.subagents.replace(&living);
        self.turn.set_shells(&background.shells);
        self.turn.set_schedule(background.schedule.clone());
        self.requests.keep_only_those_of(&living, now)
    }

    /// The host says only that work has stopped, so what came just before tells why.
    fn rest(&mut self, reply: &Reply, activity: Option<HostActivity>, now: Timestamp) -> Vec<Closed> {
        match activity {
            Some(HostActivity::Overflowed(cause)) => self.fail(&cause, now),
            // A host that gives up reports the failure, so the person stopped these retries.
            Some(HostActivity::Retrying(_)) => self.stop_work(TurnState::Resting, now),
            _ if self.turn.was_refused() && self.fails_when_refused() => {
                self.fail(&format!("A headless run cannot ask for a permission: {}", self.turn.detail()), now)
            }
            _ if self.turn.was_refused() => self.stop_work(TurnState::Resting, now),
            _ => {
                self.finish(reply, now);
                self.requests.end_own_turn(now, Answer::Refused)
            }
        }
    }

    fn fails_when_refused(&self) -> bool {
        self.client.role() == Role::Headless && self.host().adapter().is_some_and(|it| it.process().fails_when_refused)
    }

    fn interrupt(&mut self, answer: Answer, now: Timestamp) -> Vec<Closed> {
        // A subagent that outlived a turn is not stopped by this, unless it is the one that was refused.
        let asks_itself = self.requests.open.iter().any(|open| open.by.is_none());
        let spares_subagents = !self.turn.is_at_work() && (asks_itself || answer != Answer::Refused);
        let was_working = self.turn.is(TurnState::Working);
        let has_only_own_requests = self.requests.open.iter().all(|open| open.by.is_none());
        let subagents_go_on =
            has_only_own_requests && self.host().adapter().is_some_and(|adapter| adapter.spares_subagents(self));
        self.turn.enter(TurnState::Resting, "", now);
        if was_working {
            self.turn.note(Circumstance::Interrupted);
        }
        if subagents_go_on {
            self.subagents.are_awaited = self.subagents.are_at_work();
        } else {
            self.subagents = Subagents::default();
        }
        self.requests.end_turn(now, answer, |by| by.is_none() || !(spares_subagents || subagents_go_on))
    }

    /// A watcher may have seen the failure in the transcript before the hook ran. It knows it again by its time.
    fn time_of_failure(&self, report: &Report, now: Timestamp) -> Timestamp {
        let is_of_this_turn =
            |at: &Timestamp| !self.turn.is(TurnState::Failed) && (self.times.worked..=now).contains(at);
        report.last_failure().map(Status::at).filter(is_of_this_turn).unwrap_or(now)
    }

    fn fail(&mut self, cause: &str, now: Timestamp) -> Vec<Closed> {
        self.turn.fail(cause, now);
        self.requests.end_own_turn(now, Answer::Unknown)
    }

    fn stop_at_limit(&mut self, cause: &str, resumes_at: Option<Timestamp>, now: Timestamp) -> Vec<Closed> {
        let closed = self.fail(cause, now);
        self.turn.blame_limit(resumes_at);
        closed
    }

    /// A program says where it stands, which ends any other request of its.
    fn take_statement(&mut self, state: State, detail: &str, now: Timestamp) -> Vec<Closed> {
        let is_asked_again = |open: &Open| state == State::Waiting && open.ask.detail == detail;
        let closed = self.requests.close(now, Answer::Unknown, |open| !is_asked_again(open));
        let has_done_nothing = matches!(self.turn.state(), TurnState::Unknown | TurnState::Resting | TurnState::Gone);
        match state {
            State::Waiting => {
                self.work(now);
                self.requests.ask(Ask::new(RequestKind::Other, detail, Call::default()), None, now);
            }
            State::Failed => drop(self.fail(detail, now)),
            State::Idle if has_done_nothing => self.turn.enter(TurnState::Resting, detail, now),
            State::Idle => self.turn.enter(TurnState::Finished, detail, now),
            State::Stalled => self.turn.enter(TurnState::Stalled, detail, now),
            State::Working => self.turn.enter(TurnState::Working, detail, now),
        }
        closed
    }

    pub(super) fn dismiss(&mut self, now: Timestamp) -> Vec<Closed> {
        self.read_marks.dismiss(now);
        if self.turn.outlasts_end() {
            self.turn.enter(TurnState::Gone, "", now);
        } else if self.turn.is(TurnState::Failed) || !self.requests.open.is_empty() {
            self.turn.enter(TurnState::Resting, "", now);
        }
        self.requests.close_all(now)
    }
}
