//! A session's open requests, and the running calls that tell them apart.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Answer, Ask, Call, Subagent};
use crate::time;

/// Older calls are forgotten; a host that never tells of their end must not make a session grow.
const MOST_RUNNING: usize = 32;
/// Further requests replace the oldest.
const MOST_OPEN: usize = 128;
/// How late a notification may come and still be about the request before it.
const NOTIFICATION_LAG: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Open {
    pub(super) serial: u32,
    pub(super) since: Timestamp,
    pub(super) ask: Ask,
    pub(super) by: Option<Subagent>,
    /// Only a notification told of it, so a fuller announcement may follow.
    is_vague: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Running {
    pub(super) call: Call,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) by: Option<Subagent>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    asked: bool,
}

/// A request that has ended, when, and how.
pub(super) struct Closed {
    pub(super) open: Open,
    pub(super) at: Timestamp,
    pub(super) answer: Answer,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Requests {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) open: Vec<Open>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) running: Vec<Running>,
    raised: u32,
    /// When a request came whose notification has not.
    #[serde(skip_serializing_if = "Option::is_none")]
    unannounced: Option<Timestamp>,
    /// When a turn last began or ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) turned: Option<Timestamp>,
    /// When a request last ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) closed: Option<Timestamp>,
}

pub(super) fn is_same(one: Option<&Subagent>, other: Option<&Subagent>) -> bool {
    one.map(|subagent| &subagent.id) == other.map(|subagent| &subagent.id)
}

impl Requests {
    pub(super) fn start(&mut self, call: &Call, by: Option<&Subagent>) {
        // With no id, a call that equals one which was asked about is a new try.
        let repeats = |known: &Running| {
            is_same(known.by.as_ref(), by) && known.call.may_be(call) && (call.id.is_some() || !known.asked)
        };
        if !self.running.iter().any(repeats) {
            self.running.drain(..(self.running.len() + 1).saturating_sub(MOST_RUNNING));
            self.running.push(Running { call: call.clone(), by: by.cloned(), asked: false });
        }
    }

    /// Opens a request, unless this announces one that is open.
    pub(super) fn ask(&mut self, mut ask: Ask, by: Option<&Subagent>, now: Timestamp) -> Vec<Closed> {
        let repeats = |open: &Open, ask: &Ask| match (&open.ask.id, &ask.id) {
            (Some(known), Some(id)) => known == id,
            _ => !open.is_vague && is_same(open.by.as_ref(), by) && open.ask.call.may_be(&ask.call),
        };
        let mut calls = self.running.iter_mut().rev();
        let running =
            calls.find(|known| !known.asked && is_same(known.by.as_ref(), by) && known.call.may_be(&ask.call));
        let is_new_try = running.is_some() && ask.id.is_none();
        if let Some(running) = running {
            running.asked = true;
            if ask.call.tool.is_empty() {
                ask.detail = if ask.call.print.is_some() { running.call.describe() } else { ask.detail };
                ask.call = running.call.clone();
            }
            ask.call.id = running.call.id.clone();
        }
        // Where calls have no ids, a new try shows that the one before was refused.
        let mut closed = Vec::new();
        if is_new_try && ask.call.id.is_none() {
            closed = self.close(now, Answer::Refused, |open| repeats(open, &ask));
        }
        if self.open.iter().any(|open| repeats(open, &ask)) {
            return closed;
        }
        self.unannounced = Some(now);
        match self.open.iter_mut().find(|open| open.is_vague && open.ask.kind == ask.kind) {
            Some(vague) => (vague.ask, vague.by, vague.is_vague) = (ask, by.cloned(), false),
            None => self.raise(ask, by, false, now),
        }
        closed
    }

    /// Opens a request, unless the notification is about one that is known.
    pub(super) fn notify(&mut self, ask: Ask, by: Option<&Subagent>, now: Timestamp) {
        let is_late = self.unannounced.take().is_some_and(|asked| time::since(asked, now) < NOTIFICATION_LAG);
        let may_be_known = |open: &Open| ask.kind == super::RequestKind::Permission || open.ask.kind == ask.kind;
        if !(self.open.iter().any(may_be_known) || (is_late && ask.kind == super::RequestKind::Permission)) {
            self.raise(ask, by, true, now);
        }
    }

    fn raise(&mut self, ask: Ask, by: Option<&Subagent>, is_vague: bool, since: Timestamp) {
        self.raised = self.raised.wrapping_add(1);
        self.open.drain(..(self.open.len() + 1).saturating_sub(MOST_OPEN));
        self.open.push(Open { serial: self.raised, since, ask, by: by.cloned(), is_vague });
    }

    /// Ends a call and its request, and says whether either was known.
    pub(super) fn finish(
        &mut self,
        call: &Call,
        by: Option<&Subagent>,
        at: Timestamp,
        answer: Answer,
    ) -> (bool, Vec<Closed>) {
        let running = self.running.iter().position(|known| is_same(known.by.as_ref(), by) && known.call.may_be(call));
        let running = running.map(|index| self.running.remove(index));
        let is_its = |open: &&Open| !open.ask.lingers && is_same(open.by.as_ref(), by) && open.ask.call.may_be(call);
        let serial = self.open.iter().find(is_its).map(|open| open.serial);
        (running.is_some() || serial.is_some(), self.close(at, answer, |open| Some(open.serial) == serial))
    }

    pub(super) fn close(&mut self, at: Timestamp, answer: Answer, mut ends: impl FnMut(&Open) -> bool) -> Vec<Closed> {
        self.open.extract_if(.., |open| ends(open)).map(|open| Closed { open, at, answer }).collect()
    }

    /// Ends the calls and requests of each agent that `whose` picks. `None` is the session's own.
    pub(super) fn end(
        &mut self,
        now: Timestamp,
        answer: Answer,
        whose: impl Fn(Option<&Subagent>) -> bool,
    ) -> Vec<Closed> {
        self.running.retain(|running| !whose(running.by.as_ref()));
        self.close(now, answer, |open| !open.ask.lingers && whose(open.by.as_ref()))
    }

    pub(super) fn note_prompt(&mut self, now: Timestamp) {
        (self.unannounced, self.turned) = (None, Some(now));
    }
}
