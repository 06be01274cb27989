//! How each report changes a session: a fold.
//!
//! A report is heard in three steps. `facts` takes in what comes with it, such as its process. Then `turn` or
//! `subagent` changes the state, and both leave calls and requests to `tools`. Last, each request that ended becomes a wait,
//! and `entries` says what goes into the log.

mod entries;
mod facts;
mod subagent;
mod tools;
mod turn;

use entries::Before;
use jiff::Timestamp;

use super::{
    ALERT_HOLD, Answer, Report, Session, Signal, Wait, limit, outcome::Outcome, requests::Closed, session::Turn,
};
use crate::{log::Entry, text::stable_hash, time};

impl Session {
    /// Takes in a report that came at `now`, and gives the waits that it ended.
    pub fn apply(&mut self, report: &Report, now: Timestamp) -> Vec<Wait> {
        self.apply_and_log(report, now).0
    }

    /// [`apply`](Self::apply), which also gives what the report adds to the [log](crate::log).
    pub fn apply_and_log(&mut self, report: &Report, now: Timestamp) -> (Vec<Wait>, Vec<Entry>) {
        if self.is_only_late(report) {
            return (Vec::new(), Vec::new());
        }
        let now = time::to_millisecond(now);
        let before = Before {
            turn: self.turn,
            since: self.since,
            raised: self.requests.raised,
            had_ended: self.has_ended() || self.outlasts_end,
        };
        let outcome = self.outcome();
        let mut closed = self.take_facts(report, now);
        match &report.signal {
            Signal::Noted => {}
            Signal::Read(turn) => self.read = self.read.max(Some(*turn)),
            Signal::Dismissed => closed.extend(self.dismiss(now)),
            _ => closed.extend(self.hear(report, now)),
        }
        // A program of one's own asks only what a person must answer, however quickly they do.
        if self.host.adapter().is_none() {
            closed.iter_mut().for_each(|closed| closed.is_timed = false);
        }
        if !closed.is_empty() {
            self.requests.closed = Some(now);
            if self.turn == Turn::Working {
                self.since = now;
            }
        }
        if let Some(outcome) = outcome.filter(|outcome| self.has_passed(outcome, report, now)) {
            self.keep_outcome(outcome, now);
        }
        self.learn_when_the_limit_resets();
        let entries = self.entries(&before, report, &closed, now);
        (closed.into_iter().filter(was_for_the_person).map(|closed| self.wait(closed)).collect(), entries)
    }

    /// Whether `report` has put an end to an outcome that was worth an alert, and that the person may not have seen.
    fn has_passed(&self, outcome: &Outcome, report: &Report, now: Timestamp) -> bool {
        if self.outcome().is_some_and(|current| current.since == outcome.since) || report.signal == Signal::Dismissed {
            return false;
        }
        match self.host.adapter() {
            None => true,
            // A turn that the next follows at once, or that goes on with no prompt, was never the person's.
            Some(_) => report.is_a_start() && (outcome.has_failed || time::since(outcome.since, now) >= ALERT_HOLD),
        }
    }

    /// The figures come a moment after the failure, and are gone again once the limit has reset.
    fn learn_when_the_limit_resets(&mut self) {
        if let Some(stop) = &mut self.stop {
            stop.resumes_at = stop.resumes_at.or_else(|| limit::reset_after(&self.limits, self.since));
        }
    }

    /// Hooks run side by side, so news of a session can arrive after its end. Only a start brings it back.
    fn is_only_late(&self, report: &Report) -> bool {
        let bears_on_failure =
            matches!(report.signal, Signal::Failed(_) | Signal::Limited(..) | Signal::Dismissed | Signal::Closed);
        !report.is_a_start() && (self.turn == Turn::Gone || (self.outlasts_end && !bears_on_failure))
    }

    fn hear(&mut self, report: &Report, now: Timestamp) -> Vec<Closed> {
        self.reported = now;
        let closed = match &report.subagent {
            Some(subagent) => self.hear_subagent(&report.signal, subagent, now),
            None => self.hear_own_agent(report, now),
        };
        // Whatever a session's first news is, something is going on in it.
        if self.turn == Turn::Unknown {
            self.enter(Turn::Working, "", now);
        }
        closed
    }

    fn wait(&self, Closed { open, at, answer, .. }: Closed) -> Wait {
        Wait {
            host: self.host,
            agent: stable_hash(self.id().as_bytes()),
            serial: open.serial,
            project: self.place.as_ref().map(|place| place.project().to_owned()).unwrap_or_default(),
            request: open.ask.group(),
            command: open.ask.exact_command().map(str::to_owned),
            since: open.since,
            length: time::since(open.since, at),
            answer,
        }
    }
}

/// Nobody reads and answers a dialog within the hold of its alert. A hook or a setting decided such a permission.
fn was_for_the_person(closed: &Closed) -> bool {
    let was_decided = closed.open.ask.is_permission() && closed.answer != Answer::Unknown;
    !(was_decided && closed.is_timed && time::since(closed.open.since, closed.at) < ALERT_HOLD)
}
