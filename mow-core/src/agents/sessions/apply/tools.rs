//! News of calls and requests. `by` is the subagent that it is about, and `None` the session's own agent.

use jiff::Timestamp;

use crate::agents::{
    reports::{Answer, Ask, Call, Finished, Signal, Subagent, is_same_agent},
    sessions::{requests::Closed, session::Session, turn::TurnState},
    system::Role,
};

impl Session {
    pub(super) fn apply_to_calls(&mut self, signal: &Signal, by: Option<&Subagent>, now: Timestamp) -> Vec<Closed> {
        match signal {
            Signal::ToolStarted(call) => {
                self.start_call(call, by, now);
                Vec::new()
            }
            Signal::ToolAllowed(call) => {
                let request = self.requests.take_request_for(call, by);
                self.start_call(call, by, now);
                Vec::from_iter(request.map(|open| Closed { open, at: now, answer: Answer::Approved, is_timed: true }))
            }
            // A headless run refuses by itself whatever it would have to ask.
            Signal::Asked(_) | Signal::Notified(_) if self.client.role() == Role::Headless => Vec::new(),
            Signal::Asked(ask) => self.raise(by, now, |session| session.requests.ask(ask.clone(), by, now)),
            Signal::Notified(ask) => self.take_notification(ask, by, now),
            Signal::ToolFinished(finished) => self.finish_call(finished, by, now).into_iter().collect(),
            Signal::CallsOver(calls) => self.end_calls(calls, by, now),
            Signal::Answered { id, answer } => self.take_answer(id.as_deref(), *answer, by, now),
            _ => Vec::new(),
        }
    }

    fn start_call(&mut self, call: &Call, by: Option<&Subagent>, now: Timestamp) {
        if by.is_none() {
            self.work(now);
            self.turn.show_call(call);
        }
        self.turn.end_streak_unless_repeated_by(call);
        self.requests.start(call, by);
    }

    /// Runs `change`, and notes that the agent is at work if that raised a request. A repeat or a late notification does not.
    fn raise(
        &mut self,
        by: Option<&Subagent>,
        now: Timestamp,
        change: impl FnOnce(&mut Self) -> Vec<Closed>,
    ) -> Vec<Closed> {
        let raised_before = self.requests.raised;
        let closed = change(self);
        if by.is_none() && self.requests.raised != raised_before {
            self.work(now);
        }
        closed
    }

    fn take_notification(&mut self, ask: &Ask, by: Option<&Subagent>, now: Timestamp) -> Vec<Closed> {
        self.raise(by, now, |session| {
            session.requests.notify(ask.clone(), by, now);
            Vec::new()
        })
    }

    /// A call that has run was approved, at the latest when the tool began.
    fn finish_call(&mut self, finished: &Finished, by: Option<&Subagent>, now: Timestamp) -> Option<Closed> {
        let announced = self.requests.take_running(&finished.call, by);
        let request = self.requests.take_request_for(&finished.call, by);
        // Copilot CLI, Gemini CLI, Grok Build, OpenCode and Kilo CLI give a call's input only when the call starts.
        let call = announced.as_ref().filter(|_| finished.call.input_hash.is_none()).unwrap_or(&finished.call);

        // The end of a call that an interrupt cut short is only late.
        if by.is_none() && (announced.is_some() || request.is_some() || self.turn.is_at_work()) {
            let was_refused = self.turn.was_refused();
            self.turn.enter(TurnState::Working, &call.describe(), now);
            self.turn.set_refused(was_refused);
        }
        self.turn.count_result(call, finished.has_failed, now);

        let open = request?;
        // A question's tool runs for as long as the person takes to answer.
        let ran_for = finished.ran_for.filter(|_| open.ask.is_permission());
        let at = ran_for.and_then(|ran_for| now.checked_sub(ran_for).ok()).unwrap_or(now);
        Some(Closed { open, at, answer: Answer::Approved, is_timed: announced.is_some() || ran_for.is_some() })
    }

    /// A call that is over and never ran was refused. With no calls named, all of this agent's are over.
    fn end_calls(&mut self, calls: &[Call], by: Option<&Subagent>, now: Timestamp) -> Vec<Closed> {
        if calls.is_empty() {
            return self.requests.end_turn(now, Answer::Refused, |other| is_same_agent(other, by));
        }
        let mut closed = Vec::new();
        for call in calls {
            let is_timed = self.requests.take_running(call, by).is_some();
            if let Some(open) = self.requests.take_request_for(call, by) {
                closed.push(Closed { open, at: now, answer: Answer::Refused, is_timed });
            }
        }
        closed
    }

    fn take_answer(&mut self, id: Option<&str>, answer: Answer, by: Option<&Subagent>, now: Timestamp) -> Vec<Closed> {
        self.turn.set_refused(answer == Answer::Refused && by.is_none());
        self.requests.close(now, answer, |open| match id {
            Some(id) => open.ask.id.as_deref() == Some(id),
            None => open.ask.call.tool.is_empty(),
        })
    }
}
