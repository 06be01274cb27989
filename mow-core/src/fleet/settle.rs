//! Sets what the hooks said beside what can be seen, and decides where an agent stands.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    Agent, Probe, Request, SHELL, Seen, Session, State, Status, Subagent, call, requests::Open, session::Turn,
};
use crate::time::since;

/// How long a failure shows, and a silent session whose process is unknown.
const DAY: Duration = Duration::from_secs(24 * 3600);
/// A hook and the status file tell of one request within this time of each other.
const SAME_REQUEST: Duration = Duration::from_secs(1);
/// How long a status file's wait is held back, so that the hook can say what is asked.
const HOOK_LAG: Duration = Duration::from_millis(250);
/// How long a turn that is ending may still go on, or turn out to have failed.
const ENDING: Duration = Duration::from_millis(1500);

/// A state, since when, its detail, and whether the person should be told.
struct Standing {
    state: State,
    since: Timestamp,
    detail: String,
    is_news: bool,
}

fn standing(state: State, since: Timestamp, detail: &str) -> Standing {
    Standing { state, since, detail: detail.to_owned(), is_news: true }
}

fn resting(since: Timestamp, detail: &str) -> Standing {
    Standing { is_news: false, ..standing(State::Idle, since, detail) }
}

fn named(by: Option<&Subagent>, detail: &str) -> String {
    by.map_or_else(|| detail.to_owned(), |by| format!("{detail} ({})", by.name))
}

impl Session {
    /// Where the agent stands at `now`; `None` if it is off the board. Work with no news for `stall_after` is stalled.
    pub fn settle(&self, probe: &Probe, stall_after: Option<Duration>, now: Timestamp) -> Option<Agent> {
        let status = probe.status.as_ref();
        let heard = self.last_report().into_iter().chain(status.map(Status::at)).chain(probe.news).max()?;
        if self.has_ended() || (probe.alive.is_none() && since(heard, now) >= DAY) {
            return None;
        }
        let mut requests = self.open_requests(probe, now);
        let mut standing = match requests.first() {
            Some(oldest) => standing(State::Waiting, oldest.since, &oldest.detail),
            None => self.standing(probe, now),
        };
        let is_over = |since_then: Timestamp| self.dismissed >= Some(since_then) || since(since_then, now) >= DAY;
        match (standing.state, probe.alive) {
            (State::Idle, Some(false)) => return None,
            (State::Failed, Some(false)) if is_over(standing.since) => return None,
            (State::Failed, _) if is_over(standing.since) => standing = resting(standing.since, ""),
            (State::Failed, _) => {}
            (_, Some(false)) if is_over(heard) => return None,
            (state, Some(false)) => {
                let doing = if state == State::Waiting { "waited" } else { "worked" };
                let detail = if standing.detail.is_empty() { String::new() } else { format!(": {}", standing.detail) };
                standing = self::standing(State::Failed, heard, &format!("Its process died while it {doing}{detail}"));
                requests.clear();
            }
            (State::Working, _) => {
                if let Some(limit) = stall_after.filter(|limit| since(heard, now) > *limit) {
                    (standing.state, standing.since) = (State::Stalled, heard.checked_add(limit).unwrap_or(now));
                }
            }
            _ => {}
        }

        let place = self.place.clone().unwrap_or_default();
        let names =
            [self.name.as_deref(), (self.host == super::Host::Custom).then_some(&*self.session), place.worktree()];
        let name = names.into_iter().flatten().chain([place.project(), self.host.name()]).find(|name| !name.is_empty());
        Some(Agent {
            id: self.id(),
            host: self.host,
            name: name.unwrap_or_default().to_owned(),
            branch: probe.branch.clone(),
            phase: probe.phase.as_ref().or(self.phase.as_ref()).map(|phase| phase.plain()),
            progress: None,
            state: standing.state,
            since: standing.since,
            detail: standing.detail,
            is_news: standing.is_news,
            requests,
            heard,
            is_hooked: self.turn != Turn::Unknown,
            pane: self.pane.clone(),
            process: self.process.filter(|_| !self.has_shared_process()),
            context: self.context,
            cost: self.cost,
            place,
        })
    }

    /// The requests that nothing shows to be answered, oldest first.
    fn open_requests(&self, probe: &Probe, now: Timestamp) -> Vec<Request> {
        let open = &self.requests.open;
        let status = probe.status.as_ref();
        let is_answered = |request: &Open| match status {
            _ if request.ask.lingers => false,
            _ if runs(request, probe) => true,
            None | Some(Status { seen: Seen::Attended, .. }) => false,
            // The status stays the same from one dialog to the next. So if it changed for a later request, this was over.
            Some(Status { seen: Seen::Waiting(..), at }) => {
                let is_earlier = |request: &Open| since(request.since, *at) > SAME_REQUEST;
                is_earlier(request) && !open.iter().all(is_earlier)
            }
            Some(Status { at, .. }) => *at > request.since,
        };
        let request = |open: &Open| Request {
            kind: open.ask.kind,
            detail: named(open.by.as_ref(), &open.ask.detail),
            since: open.since,
            serial: Some(open.serial),
        };
        let mut requests: Vec<_> = open.iter().filter(|open| !is_answered(open)).map(request).collect();

        // A wait that no hook told of. The file lags behind the hooks, so with hooks it must hold for a moment.
        if let (Some(Status { seen: Seen::Waiting(kind, detail), at }), true) = (status, requests.is_empty()) {
            let has_held = since(*at, now) >= HOOK_LAG
                && self.requests.closed.is_none_or(|closed| closed < *at || since(closed, now) >= SAME_REQUEST);
            if self.dismissed < Some(*at) && (self.turn == Turn::Unknown || has_held) {
                requests.push(Request { kind: *kind, detail: detail.clone(), since: *at, serial: None });
            }
        }
        requests
    }

    /// Where it stands when it has no request. Of the hooks and the host's file, the later word counts.
    fn standing(&self, probe: &Probe, now: Timestamp) -> Standing {
        let is_busy = !self.subagents.is_empty() || matches!(self.turn, Turn::Working | Turn::Stalled);
        match (probe.status.as_ref().map(|status| (&status.seen, status.at)), self.turn) {
            (Some((Seen::Failed(cause), at)), _) if at >= self.worked => standing(State::Failed, at, cause),
            (Some((Seen::Busy, at)), Turn::Unknown) => standing(State::Working, at, ""),
            (Some((Seen::Busy, at)), _) if at > self.since && !is_busy => standing(State::Working, at, ""),
            (Some((Seen::Busy, at)), _) if is_busy && self.has_requests() => {
                standing(State::Working, at.max(self.since), &self.doing())
            }
            (Some((Seen::Idle, at)), Turn::Unknown) => standing(State::Idle, at, ""),
            (Some((Seen::Shells, at)), Turn::Unknown) => standing(State::Idle, at, "A background shell is running"),
            (Some((_, at)), Turn::Unknown) => resting(at, ""),
            // With hooks, only an interrupt or a kill ends work and tells nobody.
            (Some((Seen::Idle | Seen::Shells, at)), Turn::Working) if at > self.worked => resting(at, ""),
            (_, Turn::Failed) => standing(State::Failed, self.since, &self.detail),
            (_, Turn::Stalled) => standing(State::Stalled, self.since, &self.detail),
            (Some((Seen::Idle | Seen::Shells, at)), _) if is_busy && at > self.worked.max(self.since) => {
                self.idle(probe)
            }
            _ if is_busy => standing(State::Working, self.since, &self.doing()),
            (_, Turn::Ending) if since(self.since, now) < ENDING && probe.alive != Some(false) => {
                standing(State::Working, self.since, "")
            }
            _ => self.idle(probe),
        }
    }

    fn idle(&self, probe: &Probe) -> Standing {
        let have_ended =
            probe.status.as_ref().is_some_and(|status| status.seen == Seen::Idle && status.at > self.since);
        let shells = match if have_ended { 0 } else { self.shells } {
            0 => String::new(),
            1 => " (1 background shell running)".to_owned(),
            count => format!(" ({count} background shells running)"),
        };
        let detail = [&*self.detail, &shells].concat();
        Standing { is_news: self.turn != Turn::Resting, ..standing(State::Idle, self.since, detail.trim_start()) }
    }

    /// The latest tool that runs, else a subagent at work, else the last tool.
    fn doing(&self) -> String {
        match (self.requests.running.last(), self.requests.open.last(), self.subagents.last()) {
            (Some(running), ..) => named(running.by.as_ref(), &running.call.describe()),
            (_, Some(answered), _) => named(answered.by.as_ref(), &answered.ask.detail),
            (_, _, Some(subagent)) => named(Some(subagent), "A subagent is at work"),
            _ => self.detail.clone(),
        }
    }
}

/// Whether the command that `request` asks about has started since.
fn runs(request: &Open, probe: &Probe) -> bool {
    let call = &request.ask.call;
    let is_it =
        |(started, line): &(Timestamp, String)| *started > request.since && call::flatten(line).contains(&call.subject);
    call.tool == SHELL && !call.subject.is_empty() && probe.commands.iter().any(is_it)
}
