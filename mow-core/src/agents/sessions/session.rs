//! What is kept of one session between its reports. Each part has a file of its own.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    client::Client,
    identity::Identity,
    outcome::{Outcome, Outcomes},
    read_marks::ReadMarks,
    recent::RecentSignals,
    requests::Requests,
    spending::Spending,
    subagents::Subagents,
    task::Task,
    team::Team,
    times::Times,
    turn::{Circumstance, Turn, TurnState},
    work::WorkSummary,
};
use crate::{
    PhaseId,
    agents::{
        reports::{Host, Report},
        system::{Place, Process, Role},
    },
    time,
};

/// A session in a daemon takes the name of its viewer. If that is not found within this time, it has none.
const VIEWER_SEARCH: Duration = Duration::from_secs(5);

/// All that is known of one session from its reports. It is made to be stored between them, through serde.
#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    pub(crate) identity: Identity,
    pub(crate) client: Client,
    pub(crate) turn: Turn,
    pub(crate) times: Times,
    pub(crate) requests: Requests,
    pub(crate) subagents: Subagents,
    pub(crate) team: Option<Team>,
    pub(crate) task: Task,
    pub(crate) spending: Spending,
    pub(crate) read_marks: ReadMarks,
    pub(crate) outcomes: Outcomes,
    pub(crate) recent: RecentSignals,
    pub(crate) work: WorkSummary,
}

impl Session {
    /// Returns the session that `report` is about, before that is applied.
    pub fn new(report: &Report, now: Timestamp) -> Self {
        let identity = Identity::new(report, now);
        let now = time::to_millisecond(now);
        Self {
            identity,
            client: Client::default(),
            turn: Turn::new(now),
            times: Times::new(now),
            requests: Requests::default(),
            subagents: Subagents::default(),
            team: None,
            task: Task::default(),
            spending: Spending::default(),
            read_marks: ReadMarks::default(),
            outcomes: Outcomes::default(),
            recent: RecentSignals::default(),
            work: WorkSummary::default(),
        }
    }

    /// Returns the session's host.
    pub fn host(&self) -> Host {
        self.identity.host
    }

    /// Returns the agent's id: the host, a colon, and the host's id for the session.
    pub fn id(&self) -> String {
        self.identity.id()
    }

    /// Returns the host's id for it.
    pub fn host_id(&self) -> &str {
        &self.identity.host_id
    }

    /// Returns whether the session has ended.
    pub fn has_ended(&self) -> bool {
        self.turn.is(TurnState::Gone)
    }

    /// Returns when a hook last reported, if any has.
    pub fn last_report(&self) -> Option<Timestamp> {
        (!self.turn.is(TurnState::Unknown)).then_some(self.times.reported)
    }

    /// Returns whether it stands for a client that was found by its process, and whose hooks have told of no session.
    pub fn is_found_by_process(&self) -> bool {
        self.identity.is_found_by_process()
    }

    /// Returns when the session was first heard of.
    pub fn opened(&self) -> Timestamp {
        self.times.opened
    }

    /// Returns where the session started.
    pub fn place(&self) -> Option<&Place> {
        self.identity.place.as_ref()
    }

    /// Returns the phase that the session reported.
    pub fn phase(&self) -> Option<&PhaseId> {
        self.identity.phase.as_ref()
    }

    /// Returns the session's process.
    pub fn process(&self) -> Option<Process> {
        self.client.process
    }

    /// Returns whether that process serves other sessions too.
    pub fn has_shared_process(&self) -> bool {
        self.client.is_shared
    }

    /// Returns whether its host's daemon gives up a turn once the terminal that shows it has ended.
    pub(crate) fn ends_with_its_viewer(&self) -> bool {
        let viewers = self.host().adapter().and_then(|adapter| adapter.process().viewers.as_ref());
        viewers.is_some_and(|viewers| viewers.are_needed_for_work)
    }

    /// Forgets its process, as when it has ended and the session goes on in another.
    pub fn forget_process(&mut self) {
        self.client.forget_process();
    }

    /// Returns the session's transcript, while that may tell something that no report has.
    pub fn transcript(&self) -> Option<&str> {
        self.client
            .transcript()
            .filter(|_| matches!(self.turn.state(), TurnState::Working | TurnState::Ending | TurnState::Finished))
    }

    /// Returns whether any report left a request open.
    pub fn has_requests(&self) -> bool {
        !self.requests.open.is_empty()
    }
}

/// The questions that take more than one part to answer.
impl Session {
    /// Returns whether its row stands for its client, as it does until it ends, and after a `/clear` that no new session has followed yet.
    pub(crate) fn keeps_its_client(&self) -> bool {
        !self.is_over() || self.turn.was(Circumstance::Cleared)
    }

    pub(crate) fn has_had_an_outcome(&self) -> bool {
        self.outcomes.serial > 0
    }

    /// Drops all that its hooks said of its state, since they have gone.
    pub(crate) fn forget_hooks(&mut self) {
        self.turn = Turn::new(self.times.reported);
        self.requests = Requests::default();
        self.subagents = Subagents::default();
        self.work.reply = None;
    }

    /// Returns what the session was asked to do.
    pub(crate) fn task_text(&self) -> Option<&str> {
        self.task.text(self.identity.name.as_deref())
    }

    /// Returns the keys of the whole texts that the session still needs.
    pub(crate) fn text_keys(&self) -> Vec<u64> {
        let asked = self.requests.open.iter().map(|open| &open.ask.call);
        let calls = asked.chain(self.requests.running.iter().map(|running| &running.call));
        calls.filter_map(|call| call.text_key).chain(self.work.reply).collect()
    }

    /// Returns whether a report has ended it, even if it stays on the board.
    pub(crate) fn is_over(&self) -> bool {
        self.has_ended() || self.turn.outlasts_end()
    }

    /// Returns whether the session's own agent has stopped.
    pub(crate) fn has_stopped(&self) -> bool {
        !matches!(self.turn.state(), TurnState::Unknown | TurnState::Working)
    }

    /// Returns whether this is the host's id for the session, or for one of its subagents.
    pub(crate) fn has_thread(&self, id: &str) -> bool {
        self.identity.native_id() == id
            || self.subagents.listed.iter().any(|subagent| subagent.id == id)
            || self.is_asked_by(id)
    }

    /// Returns the name that it wants a number for. Runs with no row of their own, and programs that name themselves, want none.
    pub(crate) fn name_to_claim(&self, now: Timestamp) -> Option<&str> {
        let client = &self.client;
        let awaits_viewer = client.is_missing() && time::since(self.times.opened, now) < VIEWER_SEARCH;
        let has_own_row = client.role() != Role::Headless && client.parent().is_none() && !awaits_viewer;
        let is_running = !matches!(self.turn.state(), TurnState::Unknown | TurnState::Gone);
        let wants_number = !self.host().is_custom() && !self.is_found_by_process() && has_own_row && is_running;
        (wants_number && self.identity.claimed_number().is_none()).then(|| self.identity.plain_name())
    }

    /// Returns the failure or the finished turn that the session shows, as its reports alone have it.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        // A turn that ended on an open question shows as that question, which has its own alert.
        let has_question = self.requests.open.iter().any(|open| open.ask.outlasts_turn);
        let is_for_the_person = !self.awaits_subagents() && !has_question && self.turn.circumstance.is_none();
        let has_finished = self.turn.is(TurnState::Finished) && is_for_the_person;
        let has_failed = self.turn.is(TurnState::Failed);
        let since = self.turn.since();
        (has_failed || has_finished).then(|| Outcome {
            serial: self.outcomes.serial_of_latest(since),
            has_failed,
            since,
            detail: self.turn.detail().to_owned(),
            is_unseen: self.host().is_custom() && !self.read_marks.has_seen(since),
        })
    }

    /// Returns the serial of its failure or its finished turn, if it is in one.
    pub(crate) fn outcome_serial(&self) -> Option<u64> {
        let has_outcome = matches!(self.turn.state(), TurnState::Failed | TurnState::Finished);
        has_outcome.then(|| self.outcomes.serial_of_latest(self.turn.since()))
    }

    /// Returns whether its file holds a recent outcome that nobody can have seen, and that a reader may yet look for.
    pub(crate) fn has_unseen_outcome(&self, now: Timestamp) -> bool {
        self.outcomes.passed().iter().chain(&self.outcome()).any(|outcome| outcome.is_unseen && outcome.is_recent(now))
    }

    /// Returns the session as it was in an outcome, without anything that followed.
    pub(crate) fn as_it_was_in(&self, outcome: &Outcome) -> Self {
        let mut turn = Turn::new(outcome.since);
        turn.enter(
            if outcome.has_failed { TurnState::Failed } else { TurnState::Finished },
            &outcome.detail,
            outcome.since,
        );
        turn.set_outlasts_end(self.turn.outlasts_end());
        Self {
            turn,
            requests: Requests::default(),
            subagents: Subagents::default(),
            team: None,
            read_marks: ReadMarks::default(),
            outcomes: Outcomes { serial: outcome.serial, passed: Vec::new() },
            recent: RecentSignals::default(),
            identity: self.identity.clone(),
            client: self.client.clone(),
            times: self.times,
            task: self.task.clone(),
            spending: self.spending.clone(),
            work: self.work.clone(),
        }
    }

    /// Returns whether the session's result waits for a subagent. A lead's question does not wait for its teammates.
    pub(crate) fn awaits_subagents(&self) -> bool {
        let asks = self.turn.is(TurnState::Finished) && self.turn.is_question();
        let is_a_teammate = |subagent| self.team.as_ref().is_some_and(|team| team.has(subagent));
        self.subagents.are_at_work() && !(asks && self.subagents.listed.iter().all(is_a_teammate))
    }

    /// Returns whether this subagent, teammate or side chat has a request open here.
    pub(crate) fn is_asked_by(&self, id: &str) -> bool {
        self.requests.open.iter().any(|open| open.by.as_ref().is_some_and(|by| by.id == id))
    }

    /// Returns whether the session has finished a turn that the person has not seen.
    pub(crate) fn has_unread_turn(&self) -> bool {
        self.turn.finished().is_some_and(|at| !self.read_marks.has_seen(at))
    }

    /// Returns whether the session has ended, and its file has nothing more to tell a watcher.
    pub(crate) fn has_left_nothing(&self) -> bool {
        self.has_ended() && self.outcomes.passed().is_empty() && !self.turn.was(Circumstance::Cleared)
    }
}
