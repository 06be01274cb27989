//! A session's open requests, and the running calls that tell them apart.

use std::time::Duration;

use jiff::Timestamp;

use super::hold::ALERT_HOLD;
use crate::{
    agents::reports::{Answer, Ask, Call, RequestKind, SHELL, Subagent, is_same_agent},
    time,
};

/// Older calls are forgotten, so that a host which never tells of their end cannot make a session grow.
const MOST_RUNNING: usize = 32;
/// Further requests replace the oldest.
const MOST_OPEN: usize = 128;
/// How late a notification may come and still be about the request before it.
const NOTIFICATION_LAG: Duration = Duration::from_secs(30);

/// The id of a request that only the screen has shown.
const SCREEN_ID: &str = "screen";
/// Nobody answers a dialog sooner than this, so a process that starts before is not its command.
const QUICKEST_ANSWER: Duration = Duration::from_millis(200);

/// A request that no report has ended.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Open {
    /// Its number among the session's requests.
    pub(crate) serial: u32,
    pub(crate) since: Timestamp,
    pub(crate) ask: Ask,
    /// The subagent that asks.
    pub(crate) by: Option<Subagent>,
    /// Only a notification told of it, so a fuller announcement may follow.
    pub(crate) is_vague: bool,
}

impl Open {
    pub(crate) fn is_from_the_screen(&self) -> bool {
        self.is_vague && self.ask.id.as_deref() == Some(SCREEN_ID)
    }

    /// Returns whether it is a plan that ended its turn, as Codex's does. No hook tells when the person turns that down.
    pub(crate) fn is_a_closing_plan(&self) -> bool {
        self.ask.outlasts_turn && self.ask.kind == RequestKind::Plan
    }

    /// Whether `ask` only announces this request again.
    fn is_repeated_by(&self, ask: &Ask, by: Option<&Subagent>) -> bool {
        match (&self.ask.id, &ask.id) {
            (Some(own), Some(other)) => own == other,
            _ => !self.is_vague && self.is_about(&ask.call, by),
        }
    }

    fn is_about(&self, call: &Call, by: Option<&Subagent>) -> bool {
        is_same_agent(self.by.as_ref(), by) && self.ask.call.may_be(call)
    }
}

/// A call that has started and not ended.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Running {
    pub(crate) call: Call,
    pub(crate) by: Option<Subagent>,
    /// A request was raised for it.
    pub(crate) was_asked: bool,
}

impl Running {
    fn may_be(&self, call: &Call, by: Option<&Subagent>) -> bool {
        is_same_agent(self.by.as_ref(), by) && self.call.may_be(call)
    }
}

/// A request that has ended, when, and how.
pub(crate) struct Closed {
    pub(crate) open: Open,
    pub(crate) at: Timestamp,
    pub(crate) answer: Answer,
    /// The host told when the call began or was answered, so a very short wait shows that no person answered it.
    pub(crate) is_timed: bool,
}

/// A notification that opened no request, because it seemed to be about a known one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    pub(crate) at: Timestamp,
    pub(crate) text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Requests {
    pub(crate) open: Vec<Open>,
    pub(crate) running: Vec<Running>,
    /// How many requests the session has had.
    pub(crate) raised: u32,
    /// When a request came whose notification has not.
    pub(crate) unannounced: Option<Timestamp>,
    pub(crate) notice: Option<Notice>,
    /// When a turn last began or ended.
    pub(crate) turned: Option<Timestamp>,
    /// When a request last ended.
    pub(crate) closed: Option<Timestamp>,
    /// The serial of the last request whose dialog was seen on the screen.
    pub(crate) seen_on_screen: u32,
}

impl Requests {
    pub(crate) fn start(&mut self, call: &Call, by: Option<&Subagent>) {
        // With no id, a call that equals one which was asked about is a new try.
        let is_known = |known: &Running| known.may_be(call, by) && (call.id.is_some() || !known.was_asked);
        if self.running.iter().any(is_known) {
            return;
        }
        if self.running.len() >= MOST_RUNNING {
            self.running.remove(0);
        }
        self.running.push(Running { call: call.clone(), by: by.cloned(), was_asked: false });
    }

    /// Opens a request, unless `ask` announces one that is open. It returns the request that this one replaces.
    pub(crate) fn ask(&mut self, mut ask: Ask, by: Option<&Subagent>, now: Timestamp) -> Vec<Closed> {
        let is_a_new_call = self.tie_to_running_call(&mut ask, by);
        // Where calls have no ids, a new try shows that the one before was refused.
        let mut replaced = Vec::new();
        if is_a_new_call && ask.id.is_none() && ask.call.id.is_none() {
            replaced = self.close(now, Answer::Refused, |open| open.is_repeated_by(&ask, by));
        }
        if self.open.iter().any(|open| open.is_repeated_by(&ask, by)) {
            return replaced;
        }
        self.unannounced = Some(now);
        match self.open.iter_mut().find(|open| open.is_vague && open.ask.kind == ask.kind) {
            Some(vague) => *vague = Open { ask, by: by.cloned(), is_vague: false, ..*vague },
            None => self.raise(Open { serial: 0, since: now, ask, by: by.cloned(), is_vague: false }),
        }
        replaced
    }

    /// Completes `ask` from the running call that it is about, and says whether there is one.
    fn tie_to_running_call(&mut self, ask: &mut Ask, by: Option<&Subagent>) -> bool {
        let is_its_call = |known: &&mut Running| !known.was_asked && known.may_be(&ask.call, by);
        let Some(running) = self.running.iter_mut().rev().find(is_its_call) else { return false };
        running.was_asked = true;
        // The request's own description is the better one, where it has one.
        let described = if ask.call.text_key.is_some() { &ask.call } else { &running.call };
        let (summary, text_key) = (described.summary.clone(), described.text_key);
        if ask.call.tool.is_empty() {
            if ask.call.input_hash.is_some() {
                ask.detail = running.call.describe();
            }
            ask.call = running.call.clone();
        }
        ask.describe(summary, text_key);
        ask.call.id = running.call.id.clone();
        true
    }

    /// Opens a request, unless the notification may be about one that is known.
    pub(crate) fn notify(&mut self, ask: Ask, by: Option<&Subagent>, now: Timestamp) {
        let follows_request = self.unannounced.take().is_some_and(|asked| time::since(asked, now) < NOTIFICATION_LAG);
        // Hosts call every dialog about a tool a permission, even a question or a plan.
        let may_be_known = match ask.is_permission() {
            true => follows_request || !self.open.is_empty(),
            false => self.open.iter().any(|open| open.ask.kind == ask.kind),
        };
        if may_be_known {
            self.notice = Some(Notice { at: now, text: ask.detail });
        } else {
            self.raise(Open { serial: 0, since: now, ask, by: by.cloned(), is_vague: true });
        }
    }

    pub(super) fn ask_from_the_screen(&mut self, ask: Ask, now: Timestamp) {
        let ask = Ask { id: Some(SCREEN_ID.to_owned()), ..ask };
        self.raise(Open { serial: 0, since: now, ask, by: None, is_vague: true });
    }

    /// Returns when the person allowed the command of `open`, by the starts of the `commands` that run.
    ///
    /// A shell rewrites a command's words, so commands are only counted. Dialogs come in order, and each call that needed no Yes accounts for one.
    pub(crate) fn time_of_yes(&self, open: &Open, commands: &[(Timestamp, String)]) -> Option<Timestamp> {
        let asked: Vec<_> = self.open.iter().filter(|open| open.ask.call.tool == SHELL).collect();
        let place = asked.iter().position(|other| other.serial == open.serial)?;
        let since_the_first = self.running.iter().skip_while(|running| !running.was_asked);
        let unasked = since_the_first.filter(|running| !running.was_asked && running.call.tool == SHELL).count();
        let follows = |open: &Open, started: Timestamp| time::since(open.since, started) >= QUICKEST_ANSWER;
        let mut starts: Vec<_> =
            commands.iter().map(|(started, _)| *started).filter(|started| follows(asked[0], *started)).collect();
        starts.sort();
        starts.into_iter().skip(place + unasked).find(|started| follows(open, *started))
    }

    /// Adds a request, and gives it the next serial.
    fn raise(&mut self, request: Open) {
        self.raised = self.raised.wrapping_add(1);
        if self.open.len() >= MOST_OPEN {
            self.open.remove(0);
        }
        self.open.push(Open { serial: self.raised, ..request });
    }

    /// Forgets a running call, and returns it as it was announced.
    pub(crate) fn take_running(&mut self, call: &Call, by: Option<&Subagent>) -> Option<Call> {
        let position = self.running.iter().position(|known| known.may_be(call, by))?;
        Some(self.running.remove(position).call)
    }

    /// Removes the oldest request about a call that is over.
    pub(crate) fn take_request_for(&mut self, call: &Call, by: Option<&Subagent>) -> Option<Open> {
        let position = self.open.iter().position(|open| !open.ask.outlasts_turn && open.is_about(call, by))?;
        Some(self.open.remove(position))
    }

    /// Ends each request that `ends` picks.
    pub(crate) fn close(&mut self, at: Timestamp, answer: Answer, mut ends: impl FnMut(&Open) -> bool) -> Vec<Closed> {
        let closed = |open: Open| Closed { is_timed: open.ask.id.is_some(), open, at, answer };
        self.open.extract_if(.., |open| ends(open)).map(closed).collect()
    }

    pub(crate) fn close_all(&mut self, at: Timestamp) -> Vec<Closed> {
        self.close(at, Answer::Unknown, |_| true)
    }

    /// Ends every call and every request.
    pub(crate) fn end_all(&mut self, at: Timestamp) -> Vec<Closed> {
        self.running.clear();
        self.close_all(at)
    }

    /// A prompt answers a question that outlasted its turn. Any other request of the session's own agent was passed over.
    pub(crate) fn begin_turn(&mut self, now: Timestamp) -> Vec<Closed> {
        self.unannounced = None;
        self.turned = Some(now);
        let mut closed = self.end_own_turn(now, Answer::Refused);
        closed.extend(self.close(now, Answer::Approved, |open| open.ask.outlasts_turn));
        closed
    }

    /// Ends the calls and requests of each subagent that is not among the `living`, at the end of a turn.
    pub(crate) fn keep_only_those_of(&mut self, living: &[Subagent], now: Timestamp) -> Vec<Closed> {
        let is_listed = |by: Option<&Subagent>| {
            by.is_some_and(|by| by.is_apart || living.iter().any(|subagent| subagent.id == by.id))
        };
        self.running.retain(|running| is_listed(running.by.as_ref()));
        // A request of this turn outlives the list, which may have been made before its subagent began.
        let turn_began = self.turned.replace(now);
        self.close(now, Answer::Unknown, |open| {
            open.by.is_some() && !is_listed(open.by.as_ref()) && Some(open.since) < turn_began
        })
    }

    /// Ends the calls and requests of each agent that `whose` picks, at the end of its turn. `None` is the session's own.
    pub(crate) fn end_turn(
        &mut self,
        now: Timestamp,
        answer: Answer,
        whose: impl Fn(Option<&Subagent>) -> bool,
    ) -> Vec<Closed> {
        self.running.retain(|running| !whose(running.by.as_ref()));
        self.close(now, answer, |open| !open.ask.outlasts_turn && whose(open.by.as_ref()))
    }

    /// Ends the calls and requests of the session's own agent.
    pub(crate) fn end_own_turn(&mut self, now: Timestamp, answer: Answer) -> Vec<Closed> {
        self.end_turn(now, answer, |by| by.is_none())
    }
}

/// Nobody reads and answers a dialog within the hold of its alert. A hook or a setting decided such a permission.
pub(crate) fn was_for_the_person(closed: &Closed) -> bool {
    let was_decided = closed.open.ask.is_permission() && closed.answer != Answer::Unknown;
    !(was_decided && closed.is_timed && time::since(closed.open.since, closed.at) < ALERT_HOLD)
}
