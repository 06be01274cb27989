//! How each report changes a session: a fold.

use jiff::Timestamp;

use super::{
    Answer, Ask, Background, Call, Process, Report, RequestKind, Session, Signal, State, Subagent, Wait,
    requests::{Closed, Open, is_same},
    session::Turn,
};
use crate::{text::stable_hash, time};

const MOST_SUBAGENTS: usize = 64;

impl Session {
    /// Takes in a report that came at `now`, and gives the waits that it ended.
    pub fn apply(&mut self, report: &Report, now: Timestamp) -> Vec<Wait> {
        if self.turn == Turn::Gone && !report.is_a_start() {
            return Vec::new();
        }
        let now = time::to_millisecond(now);
        self.note(report);
        let closed = match (&report.signal, &report.subagent) {
            (Signal::Noted, _) => return Vec::new(),
            (Signal::Dismissed, _) => self.dismiss(now),
            (signal, by) => {
                self.seen = now;
                let closed = match by {
                    Some(subagent) => self.hear_subagent(signal, subagent, now),
                    None => self.hear(signal, now),
                };
                if self.turn == Turn::Unknown {
                    self.enter(Turn::Working, "", now);
                }
                closed
            }
        };
        if !closed.is_empty() {
            self.requests.closed = Some(now);
            if self.turn == Turn::Working {
                self.since = now;
            }
        }
        closed.into_iter().map(|closed| self.wait(closed)).collect()
    }

    fn note(&mut self, report: &Report) {
        fn renew<T: Clone>(known: &mut Option<T>, news: &Option<T>) {
            if news.is_some() {
                known.clone_from(news);
            }
        }
        if self.wants_place(report) {
            renew(&mut self.place, &report.place);
        }
        let is_known = |process: &Process| self.process.is_some_and(|known| known.may_be(*process));
        let has_own = self.process.is_some() && !self.shared;
        if let Some(process) = report.process.filter(|process| !(is_known(process) || (report.shared && has_own))) {
            let pane = self.pane.take().filter(|_| self.process.is_none());
            (self.process, self.shared, self.pane) = (Some(process), report.shared, pane);
        }
        // A note knows less of a pane than a hook does.
        if self.pane.is_none() || report.signal != Signal::Noted {
            renew(&mut self.pane, &report.pane);
        }
        renew(&mut self.name, &report.name);
        renew(&mut self.phase, &report.phase);
        renew(&mut self.transcript, &report.transcript);
        renew(&mut self.context, &report.context);
        renew(&mut self.cost, &report.cost);
    }

    fn enter(&mut self, turn: Turn, detail: &str, now: Timestamp) {
        if self.turn != turn {
            self.since = now;
        }
        (self.turn, self.detail, self.refused) = (turn, detail.to_owned(), false);
    }

    /// Work begins or goes on. Empty `detail` keeps what it was doing.
    fn work(&mut self, detail: &str, now: Timestamp) {
        let before = if self.turn == Turn::Working { std::mem::take(&mut self.detail) } else { String::new() };
        self.enter(Turn::Working, if detail.is_empty() { &before } else { detail }, now);
        self.worked = now;
    }

    fn is_at_work(&self) -> bool {
        matches!(self.turn, Turn::Unknown | Turn::Working | Turn::Stalled)
    }

    /// News of the session's own agent.
    fn hear(&mut self, signal: &Signal, now: Timestamp) -> Vec<Closed> {
        let own = |by: Option<&Subagent>| by.is_none();
        match signal {
            Signal::Opened => self.stop(Turn::Resting, now),
            Signal::Ended => self.stop(Turn::Gone, now),
            Signal::Prompted => {
                self.detail.clear();
                self.work("", now);
                self.requests.note_prompt(now);
                let mut closed = self.requests.end(now, Answer::Refused, own);
                closed.extend(self.requests.close(now, Answer::Approved, |open| open.ask.lingers));
                closed
            }
            Signal::Working => {
                self.work("", now);
                Vec::new()
            }
            Signal::ToolStarted(call) => {
                self.work(&call.describe(), now);
                self.hear_of_tools(signal, None, now).1
            }
            Signal::Asked(_) | Signal::Notified(_) => {
                let open = self.requests.open.len();
                let closed = self.hear_of_tools(signal, None, now).1;
                if self.requests.open.len() + closed.len() > open {
                    self.work("", now);
                }
                closed
            }
            Signal::ToolFinished(call, _) => {
                let (was_known, closed) = self.hear_of_tools(signal, None, now);
                // The end of a call that an interrupt cut short is only late.
                if was_known || self.is_at_work() {
                    let refused = self.refused;
                    self.enter(Turn::Working, &call.describe(), now);
                    self.refused = refused;
                }
                closed
            }
            Signal::CallsSettled(_) | Signal::Answered { .. } => self.hear_of_tools(signal, None, now).1,
            Signal::TurnEnded(message, background) => {
                if self.turn != Turn::Failed && (self.turn != Turn::Finished || self.detail != *message) {
                    self.since = now;
                    self.enter(Turn::Finished, message, now);
                }
                let mut closed = self.requests.end(now, Answer::Refused, own);
                closed.extend(background.iter().flat_map(|background| self.keep_only(background, now)));
                closed
            }
            Signal::TurnEndedInDoubt => {
                self.enter(Turn::Ending, "", now);
                self.requests.end(now, Answer::Refused, own)
            }
            Signal::Rested(message) if self.is_at_work() => {
                self.enter(if self.refused { Turn::Resting } else { Turn::Finished }, message, now);
                self.requests.end(now, Answer::Refused, own)
            }
            Signal::Reminded if self.is_at_work() => {
                self.enter(Turn::Resting, "", now);
                self.requests.end(now, Answer::Refused, own)
            }
            Signal::Interrupted { refused } => {
                // A subagent that outlived a turn is not stopped by this, unless it is the one that was refused.
                let asks_itself = self.requests.open.iter().any(|open| open.by.is_none());
                let spares_subagents = !self.is_at_work() && (asks_itself || !refused);
                self.enter(Turn::Resting, "", now);
                self.subagents.clear();
                let answer = if *refused { Answer::Refused } else { Answer::Unknown };
                self.requests.end(now, answer, |by| by.is_none() || !spares_subagents)
            }
            Signal::Failed(cause) => {
                self.enter(Turn::Failed, cause, now);
                self.requests.end(now, Answer::Unknown, own)
            }
            Signal::Stated(state, detail) => self.state(*state, detail, now),
            _ => Vec::new(),
        }
    }

    fn hear_subagent(&mut self, signal: &Signal, subagent: &Subagent, now: Timestamp) -> Vec<Closed> {
        let is_it = |other: Option<&Subagent>| is_same(other, Some(subagent));
        match signal {
            Signal::SubagentEnded
            | Signal::Rested(_)
            | Signal::Interrupted { .. }
            | Signal::Failed(_)
            | Signal::Ended => {
                let was_last = matches!(&self.subagents[..], [only] if is_it(Some(only)));
                self.subagents.retain(|other| !is_it(Some(other)));
                if was_last && self.turn == Turn::Finished {
                    // Its host may now wake the session with the result.
                    (self.turn, self.since) = (Turn::Ending, now);
                }
                self.requests.end(now, Answer::Refused, is_it)
            }
            Signal::SubagentStarted | Signal::Working | Signal::ToolStarted(_) | Signal::Asked(_) => {
                if !self.subagents.iter().any(|other| is_it(Some(other))) && self.subagents.len() < MOST_SUBAGENTS {
                    self.subagents.push(subagent.clone());
                }
                self.worked = now;
                self.hear_of_tools(signal, Some(subagent), now).1
            }
            _ => self.hear_of_tools(signal, Some(subagent), now).1,
        }
    }

    /// News of calls and requests, which is the same for a subagent. It also says whether a finished call was known.
    fn hear_of_tools(&mut self, signal: &Signal, by: Option<&Subagent>, now: Timestamp) -> (bool, Vec<Closed>) {
        let requests = &mut self.requests;
        let mut closed = Vec::new();
        match signal {
            Signal::ToolStarted(call) => requests.start(call, by),
            Signal::Asked(ask) => closed = requests.ask(ask.clone(), by, now),
            Signal::Notified(ask) => requests.notify(ask.clone(), by, now),
            Signal::ToolFinished(call, took) => {
                // A question's own time is the wait.
                let is_leave = |open: &&Open| open.ask.kind == RequestKind::Permission;
                let ran = took.filter(|_| requests.open.iter().filter(is_leave).any(|open| open.ask.call.may_be(call)));
                let answered = ran.and_then(|ran| now.checked_sub(ran).ok()).unwrap_or(now);
                return requests.finish(call, by, answered, Answer::Approved);
            }
            Signal::CallsSettled(calls) => {
                closed.extend(calls.iter().flat_map(|call| requests.finish(call, by, now, Answer::Refused).1));
                if calls.is_empty() {
                    closed = requests.end(now, Answer::Refused, |other| is_same(other, by));
                }
            }
            Signal::Answered { id, approved } => {
                let answer =
                    approved.map_or(Answer::Unknown, |yes| if yes { Answer::Approved } else { Answer::Refused });
                closed = requests.close(now, answer, |open| match id {
                    Some(_) => open.ask.id == *id,
                    None => open.ask.call.tool.is_empty(),
                });
                self.refused = *approved == Some(false) && by.is_none();
            }
            _ => {}
        }
        (false, closed)
    }

    /// Nothing runs any more, and nothing is asked.
    fn stop(&mut self, turn: Turn, now: Timestamp) -> Vec<Closed> {
        self.enter(turn, "", now);
        (self.subagents, self.shells, self.requests.running) = (Vec::new(), 0, Vec::new());
        self.requests.close(now, Answer::Unknown, |_| true)
    }

    /// The host's own list settles which subagents live, since a killed one never says that it is gone.
    fn keep_only(&mut self, background: &Background, now: Timestamp) -> Vec<Closed> {
        (self.subagents, self.shells) = (background.subagents.clone(), background.shells);
        self.subagents.truncate(MOST_SUBAGENTS);
        let is_listed = |by: Option<&Subagent>| background.subagents.iter().any(|listed| is_same(Some(listed), by));
        // A request outlives a list that may have been made before its subagent began.
        self.requests.running.retain(|running| is_listed(running.by.as_ref()));
        let turn_began = self.requests.turned.replace(now);
        self.requests.close(now, Answer::Unknown, |open| {
            open.by.is_some() && !is_listed(open.by.as_ref()) && Some(open.since) < turn_began
        })
    }

    fn state(&mut self, state: State, detail: &str, now: Timestamp) -> Vec<Closed> {
        let asks = |open: &Open| state == State::Waiting && open.ask.detail == detail;
        let closed = self.requests.close(now, Answer::Unknown, |open| !asks(open));
        match state {
            State::Waiting => {
                self.work("", now);
                self.requests.ask(Ask::new(RequestKind::Other, detail, Call::default()), None, now);
            }
            State::Failed => self.enter(Turn::Failed, detail, now),
            State::Idle if matches!(self.turn, Turn::Unknown | Turn::Resting | Turn::Gone) => {
                self.enter(Turn::Resting, detail, now)
            }
            State::Idle => self.enter(Turn::Finished, detail, now),
            State::Stalled => self.enter(Turn::Stalled, detail, now),
            State::Working => self.enter(Turn::Working, detail, now),
        }
        closed
    }

    fn dismiss(&mut self, now: Timestamp) -> Vec<Closed> {
        self.dismissed = Some(now);
        if self.turn == Turn::Failed || !self.requests.open.is_empty() {
            self.enter(Turn::Resting, "", now);
        }
        self.requests.close(now, Answer::Unknown, |_| true)
    }

    fn wait(&self, Closed { open, at, answer }: Closed) -> Wait {
        Wait {
            host: self.host,
            agent: stable_hash(self.id().as_bytes()),
            serial: open.serial,
            project: self.place.as_ref().map(|place| place.project().to_owned()).unwrap_or_default(),
            request: open.ask.group(),
            is_plain: open.ask.is_plain(),
            since: open.since,
            length: time::since(open.since, at),
            answer,
        }
    }
}
