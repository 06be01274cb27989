//! How a session ends, and what of it stays on the board.

use std::time::Duration;

use jiff::Timestamp;

use crate::{
    agents::{
        reports::{Ending, HostActivity, Report, ShownState, Signal, Status},
        sessions::{
            requests::Closed,
            session::Session,
            subagents::Subagents,
            turn::{Circumstance, TurnState},
        },
        system::Role,
    },
    time,
};

/// A session that ends this soon after its failure ended because of it.
const FATAL_FAILURE: Duration = Duration::from_secs(10);
/// A host that shuts down may first stop its turn, as the person would. It ends its session within this time.
const SHUTDOWN: Duration = Duration::from_secs(1);
/// The cause for a headless run whose host gives none.
const CUT_SHORT: &str = "The run ended before its turn did";

impl Session {
    /// A failure or a result that nobody can have seen outlasts its session. Any other session is gone.
    pub(super) fn end(&mut self, report: &Report, activity: Option<HostActivity>, now: Timestamp) -> Vec<Closed> {
        self.fail_if_cut_short(report, activity, now);
        if self.has_unseen_failure(now) || (self.client.is_detached() && self.has_unread_turn()) {
            self.turn.set_outlasts_end(true);
            self.turn.set_refused(false);
            return self.end_all_work(now);
        }
        let closed = self.stop_everything(TurnState::Gone, now);
        if report.found.ending == Ending::QuitOrCleared {
            self.turn.note(Circumstance::Cleared);
        }
        closed
    }

    fn fail_if_cut_short(&mut self, report: &Report, activity: Option<HostActivity>, now: Timestamp) {
        let is_headless = self.client.role() == Role::Headless;
        let shown =
            report.found.last_status.as_ref().filter(|status| status.at >= self.times.worked && self.turn.is_at_work());
        match shown {
            Some(Status { seen: ShownState::Failed(cause) | ShownState::Limited(cause), at, .. }) => {
                self.turn.enter(TurnState::Failed, cause, *at);
            }
            _ if is_headless && self.turn.is(TurnState::Working) => match activity {
                // The run gave up on the error that it was retrying.
                Some(HostActivity::Retrying(cause)) => self.turn.enter(TurnState::Failed, &cause, now),
                _ => self.turn.enter(TurnState::Failed, CUT_SHORT, now),
            },
            // The turn was over before, though no hook told.
            Some(Status { seen: ShownState::Idle | ShownState::Finished(_), at, .. })
                if time::since(*at, now) >= SHUTDOWN => {}
            _ if is_headless || report.found.ending != Ending::Unattended || report.signal != Signal::Ended => {}
            _ if self.was_in_a_turn(now) => {
                self.turn.enter(TurnState::Failed, &self.describe_closing(), now);
                self.turn.note(Circumstance::Closed);
            }
            _ => {}
        }
    }

    fn was_in_a_turn(&self, now: Timestamp) -> bool {
        let has_just_stopped =
            self.turn.was(Circumstance::Interrupted) && time::since(self.turn.since(), now) < SHUTDOWN;
        self.turn.is(TurnState::Working) || self.subagents.are_at_work() || has_just_stopped
    }

    fn describe_closing(&self) -> String {
        match (self.requests.open.first(), self.turn.detail()) {
            (Some(open), _) => format!("It was closed while it waited: {}", open.ask.detail),
            (None, tool) if self.turn.is(TurnState::Working) && !tool.is_empty() => {
                format!("It was closed while it worked: {tool}")
            }
            (None, _) => "It was closed while it worked".to_owned(),
        }
    }

    fn has_unseen_failure(&self, now: Timestamp) -> bool {
        let may_be_unwatched = !self.client.has_terminal() || self.client.server().is_some();
        let was_fatal = may_be_unwatched && time::since(self.turn.since(), now) < FATAL_FAILURE;
        let was_unseen = self.client.role() == Role::Headless || was_fatal || self.turn.was(Circumstance::Closed);
        self.turn.is(TurnState::Failed) && was_unseen
    }

    pub(super) fn stop_everything(&mut self, turn: TurnState, now: Timestamp) -> Vec<Closed> {
        self.turn.enter(turn, "", now);
        self.end_all_work(now)
    }

    /// Nothing runs any more, and nothing is asked.
    fn end_all_work(&mut self, now: Timestamp) -> Vec<Closed> {
        self.subagents = Subagents::default();
        self.turn.set_shells(&[]);
        self.turn.set_schedule(None);
        self.team = None;
        self.requests.end_all(now)
    }
}
