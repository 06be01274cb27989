//! News of the session's own agent: how its turns begin and end.

use std::time::Duration;

use jiff::Timestamp;

use crate::{
    fleet::{
        Answer, Ask, Background, Call, Detour, Reply, Report, RequestKind, Role, Seen, Session, Signal, State, Status,
        Subagent,
        requests::{Closed, Open},
        session::{LimitStop, Turn},
        signal::is_same_agent,
        subagents::Subagents,
    },
    time,
};

/// Hooks that are installed twice tell of one turn's end within this time.
const SAME_END: Duration = Duration::from_secs(1);
/// The same failure within this time is a repeat, and after it a new failure.
const SAME_FAILURE: Duration = Duration::from_secs(3600);
/// A session that ends this soon after its failure ended because of it.
const FATAL_FAILURE: Duration = Duration::from_secs(10);
/// The cause for a headless run whose host gives none.
const CUT_SHORT: &str = "The run ended before its turn did";

impl Session {
    pub(super) fn hear_own_agent(&mut self, report: &Report, now: Timestamp) -> Vec<Closed> {
        let detour = self.detour.take();
        if report.is_a_start() {
            self.outlasts_end = false;
        }
        match &report.signal {
            Signal::Opened => return self.open(now),
            Signal::Prompted => return self.begin_turn(now),
            Signal::TurnEnded(reply, background) => return self.end_turn(reply, background.as_ref(), now),
            Signal::TurnEndedInDoubt => return self.stop_work(Turn::Ending, now),
            Signal::Rested(reply) if self.is_at_work() => return self.rest(reply, detour, now),
            Signal::Reminded if self.is_at_work() => return self.stop_work(Turn::Resting, now),
            Signal::Interrupted(answer) => return self.interrupt(*answer, now),
            Signal::Failed(cause) => return self.fail(cause, self.time_of_failure(report, now)),
            Signal::Limited(cause, resumes_at) => {
                return self.stop_at_limit(cause, *resumes_at, self.time_of_failure(report, now));
            }
            Signal::Closed => return self.stop_everything(Turn::Gone, now),
            Signal::Ended => return self.end(report.last_failure.as_ref(), detour, now),
            Signal::Stated(state, detail) => return self.take_statement(*state, detail, now),
            Signal::Working => self.work(now),
            Signal::DetourBegan(detour) => self.detour = Some(detour.clone()),
            signal => return self.hear_of_tools(signal, None, now),
        }
        Vec::new()
    }

    pub(super) fn enter(&mut self, turn: Turn, detail: &str, now: Timestamp) {
        if self.turn != turn {
            self.since = now;
            self.streak = None;
        }
        self.turn = turn;
        self.detail = detail.to_owned();
        self.is_question = false;
        self.stop = None;
        self.was_refused = false;
    }

    /// Work begins, or goes on with the detail that it had.
    pub(super) fn work(&mut self, now: Timestamp) {
        if self.turn != Turn::Working {
            self.enter(Turn::Working, "", now);
            self.attended = now;
        }
        self.was_refused = false;
        self.worked = now;
    }

    pub(super) fn is_at_work(&self) -> bool {
        matches!(self.turn, Turn::Unknown | Turn::Working | Turn::Stalled)
    }

    fn open(&mut self, now: Timestamp) -> Vec<Closed> {
        self.attended = now;
        self.stop_everything(Turn::Resting, now)
    }

    /// A prompt answers a question that outlasted its turn. Any other request of the agent's was passed over.
    fn begin_turn(&mut self, now: Timestamp) -> Vec<Closed> {
        self.work(now);
        self.detail.clear();
        self.streak = None;
        self.attended = now;
        self.requests.unannounced = None;
        self.requests.turned = Some(now);
        let mut closed = self.requests.end_own_turn(now, Answer::Refused);
        closed.extend(self.requests.close(now, Answer::Approved, |open| open.ask.outlasts_turn));
        closed
    }

    fn stop_work(&mut self, turn: Turn, now: Timestamp) -> Vec<Closed> {
        self.enter(turn, "", now);
        self.requests.end_own_turn(now, Answer::Refused)
    }

    fn finish(&mut self, reply: &Reply, now: Timestamp) {
        self.enter(Turn::Finished, &reply.detail, now);
        self.since = now;
        self.is_question = reply.is_question;
        self.subagents.are_awaited = self.subagents.are_at_work();
    }

    fn end_turn(&mut self, reply: &Reply, background: Option<&Background>, now: Timestamp) -> Vec<Closed> {
        let mut closed = self.requests.end_own_turn(now, Answer::Refused);
        if let Some(background) = background {
            closed.extend(self.keep_only(background, now));
        }
        let is_a_repeat =
            self.turn == Turn::Finished && self.detail == reply.detail && time::since(self.since, now) < SAME_END;
        if self.turn != Turn::Failed && !is_a_repeat {
            self.finish(reply, now);
        }
        closed
    }

    /// The host's own list settles which subagents live.
    fn keep_only(&mut self, background: &Background, now: Timestamp) -> Vec<Closed> {
        self.subagents.replace(&background.subagents);
        self.shells = background.shells;
        let is_listed = |by: Option<&Subagent>| background.subagents.iter().any(|it| is_same_agent(Some(it), by));
        self.requests.running.retain(|running| is_listed(running.by.as_ref()));
        // A request of this turn outlives the list, which may have been made before its subagent began.
        let turn_began = self.requests.turned.replace(now);
        self.requests.close(now, Answer::Unknown, |open| {
            open.by.is_some() && !is_listed(open.by.as_ref()) && Some(open.since) < turn_began
        })
    }

    /// The host says only that work has stopped, so what came just before tells why.
    fn rest(&mut self, reply: &Reply, detour: Option<Detour>, now: Timestamp) -> Vec<Closed> {
        match detour {
            Some(Detour::Overflowed(cause)) => self.fail(&cause, now),
            // A host that gives up reports the failure, so the person stopped these retries.
            Some(Detour::Retrying(_)) => self.stop_work(Turn::Resting, now),
            _ if self.was_refused => self.stop_work(Turn::Resting, now),
            _ => {
                self.finish(reply, now);
                self.requests.end_own_turn(now, Answer::Refused)
            }
        }
    }

    fn interrupt(&mut self, answer: Answer, now: Timestamp) -> Vec<Closed> {
        // A subagent that outlived a turn is not stopped by this, unless it is the one that was refused.
        let asks_itself = self.requests.open.iter().any(|open| open.by.is_none());
        let spares_subagents = !self.is_at_work() && (asks_itself || answer != Answer::Refused);
        self.enter(Turn::Resting, "", now);
        self.subagents = Subagents::default();
        self.requests.end_turn(now, answer, |by| by.is_none() || !spares_subagents)
    }

    /// A watcher may have seen the failure in the transcript before the hook ran. It knows it again by its time.
    fn time_of_failure(&self, report: &Report, now: Timestamp) -> Timestamp {
        let is_of_this_turn = |at: &Timestamp| self.turn != Turn::Failed && (self.worked..=now).contains(at);
        report.last_failure.as_ref().map(Status::at).filter(is_of_this_turn).unwrap_or(now)
    }

    fn fail(&mut self, cause: &str, now: Timestamp) -> Vec<Closed> {
        // After the session's end, a failure only gives a better cause for the one that is shown.
        let is_a_repeat = self.outlasts_end || (self.detail == cause && time::since(self.since, now) < SAME_FAILURE);
        self.enter(Turn::Failed, cause, now);
        if !is_a_repeat {
            self.since = now;
        }
        self.requests.end_own_turn(now, Answer::Unknown)
    }

    fn stop_at_limit(&mut self, cause: &str, resumes_at: Option<Timestamp>, now: Timestamp) -> Vec<Closed> {
        let closed = self.fail(cause, now);
        self.stop = Some(LimitStop { resumes_at });
        closed
    }

    /// A failure that nobody can have seen outlasts its session. Any other session is gone.
    fn end(&mut self, last_failure: Option<&Status>, detour: Option<Detour>, now: Timestamp) -> Vec<Closed> {
        let is_headless = self.role() == Role::Headless;
        if self.is_at_work() {
            match last_failure.filter(|failure| failure.at >= self.worked) {
                Some(Status { seen: Seen::Failed(cause) | Seen::Limited(cause), at, .. }) => {
                    self.enter(Turn::Failed, cause, *at)
                }
                _ if is_headless && self.turn == Turn::Working => match detour {
                    // The run gave up on the error that it was retrying.
                    Some(Detour::Retrying(cause)) => self.enter(Turn::Failed, &cause, now),
                    _ => self.enter(Turn::Failed, CUT_SHORT, now),
                },
                _ => {}
            }
        }
        let has_terminal = self.origin.as_ref().is_some_and(|origin| origin.has_terminal);
        let was_unwatched = is_headless || (!has_terminal && time::since(self.since, now) < FATAL_FAILURE);
        if self.turn != Turn::Failed || !was_unwatched {
            return self.stop_everything(Turn::Gone, now);
        }
        self.outlasts_end = true;
        let (cause, stop) = (self.detail.clone(), self.stop);
        let closed = self.stop_everything(Turn::Failed, now);
        self.detail = cause;
        self.stop = stop;
        closed
    }

    /// Nothing runs any more, and nothing is asked.
    fn stop_everything(&mut self, turn: Turn, now: Timestamp) -> Vec<Closed> {
        self.enter(turn, "", now);
        self.subagents = Subagents::default();
        self.shells = 0;
        self.requests.running.clear();
        self.requests.close_all(now)
    }

    /// A program says where it stands, which ends any other request of its.
    fn take_statement(&mut self, state: State, detail: &str, now: Timestamp) -> Vec<Closed> {
        let is_asked_again = |open: &Open| state == State::Waiting && open.ask.detail == detail;
        let closed = self.requests.close(now, Answer::Unknown, |open| !is_asked_again(open));
        let has_done_nothing = matches!(self.turn, Turn::Unknown | Turn::Resting | Turn::Gone);
        match state {
            State::Waiting => {
                self.work(now);
                self.requests.ask(Ask::new(RequestKind::Other, detail, Call::default()), None, now);
            }
            State::Failed => drop(self.fail(detail, now)),
            State::Idle if has_done_nothing => self.enter(Turn::Resting, detail, now),
            State::Idle => self.enter(Turn::Finished, detail, now),
            State::Stalled => self.enter(Turn::Stalled, detail, now),
            State::Working => self.enter(Turn::Working, detail, now),
        }
        closed
    }

    pub(super) fn dismiss(&mut self, now: Timestamp) -> Vec<Closed> {
        self.dismissed = Some(now);
        if self.outlasts_end {
            self.enter(Turn::Gone, "", now);
        } else if self.turn == Turn::Failed || !self.requests.open.is_empty() {
            self.enter(Turn::Resting, "", now);
        }
        self.requests.close_all(now)
    }
}
