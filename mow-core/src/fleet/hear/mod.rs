//! How each report changes a session: a fold.
//!
//! A report is heard in three steps. `facts` takes in what comes with it, such as its process. Then `turn` or
//! `subagent` changes the state, and both leave calls and requests to `tools`. Last, each request that ended becomes a wait.

mod facts;
mod subagent;
mod tools;
mod turn;

use jiff::Timestamp;

use super::{ALERT_HOLD, Answer, Report, Session, Signal, Wait, requests::Closed, session::Turn};
use crate::{text::stable_hash, time};

impl Session {
    /// Takes in a report that came at `now`, and gives the waits that it ended.
    pub fn apply(&mut self, report: &Report, now: Timestamp) -> Vec<Wait> {
        if self.is_only_late(report) {
            return Vec::new();
        }
        let now = time::to_millisecond(now);
        let mut closed = self.take_facts(report, now);
        match &report.signal {
            Signal::Noted => {}
            Signal::Dismissed => closed.extend(self.dismiss(now)),
            _ => closed.extend(self.hear(report, now)),
        }
        if !closed.is_empty() {
            self.requests.closed = Some(now);
            if self.turn == Turn::Working {
                self.since = now;
            }
        }
        closed.into_iter().filter(was_for_the_person).map(|closed| self.wait(closed)).collect()
    }

    /// Hooks run side by side, so news of a session can arrive after its end. Only a start brings it back.
    fn is_only_late(&self, report: &Report) -> bool {
        let bears_on_failure = matches!(report.signal, Signal::Failed(_) | Signal::Dismissed | Signal::Closed);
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
