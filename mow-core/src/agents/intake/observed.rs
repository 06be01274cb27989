//! A session as a reader has it: with its status file, its checkout, and what its transcript last said.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    daemon::add_clients,
    discovery::drop_superseded,
    naming::NameCache,
    probing::{last_output_of_commands, probe_session, shows_this_turn},
    status_files::{Ended, merge_files},
    transcript::{TranscriptCache, transcript_time},
};
use crate::{
    PhaseId,
    agents::{
        hosts::viewers::ViewerSearch,
        list::{Agent, Cursor, Explanation},
        reports::{Host, Reason, StatusFile},
        rules::Probe,
        sessions::{Merged, Session, TurnState},
        system::{Place, Role, System, Viewer},
    },
    time,
};

/// A hook tells of a change within this time of the status file.
const HOOK_LAG: Duration = Duration::from_millis(300);

/// When silence is a stall.
#[derive(Clone, Copy, Debug)]
pub struct Silence {
    /// Work with no news for this long has stalled.
    pub stall_after: Option<Duration>,
    /// The machine's last sleep, in which no agent could send news.
    pub sleep: Option<Sleep>,
}

/// A time in which the machine slept.
#[derive(Clone, Copy, Debug)]
pub struct Sleep {
    /// When it began.
    pub from: Timestamp,
    /// When it ended.
    pub until: Timestamp,
}

/// What an agent's checkout says of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checkout {
    /// Its branch.
    pub branch: Option<String>,
    /// Its phase, as the planning files have it.
    pub phase: Option<PhaseId>,
    /// That phase's complete plans and all its plans.
    pub progress: Option<(usize, usize)>,
}

/// One session, with all that its files say.
#[derive(Clone, Debug)]
pub struct Observed {
    merged: Merged,
    has_lost_hooks: bool,
    /// What its checkout says. A reader fills that in.
    pub checkout: Checkout,
    transcript: TranscriptCache,
    viewer: ViewerSearch,
    name: NameCache,
}

impl Observed {
    fn new(system: &dyn System, mut merged: Merged) -> Self {
        let Merged { session, status, .. } = &merged;
        let has_gone_on = status
            .as_ref()
            .zip(session.last_report())
            .is_some_and(|(status, reported)| time::since(reported, status.at()) > HOOK_LAG);
        let has_lost_hooks =
            has_gone_on && session.host().adapter().is_some_and(|adapter| adapter.has_lost_its_hooks(system, session));
        if has_lost_hooks {
            merged.session.forget_hooks();
        }
        Self {
            merged,
            has_lost_hooks,
            checkout: Checkout::default(),
            transcript: TranscriptCache::default(),
            viewer: ViewerSearch::default(),
            name: NameCache::default(),
        }
    }

    /// Every session in these files. It may leave out those at other places than are `wanted`.
    pub fn all(
        system: &dyn System,
        stored: Vec<Session>,
        files: &[&StatusFile],
        ended: Ended,
        wanted: impl Fn(&Place) -> bool,
    ) -> Vec<Self> {
        let mut all = merge_files(system, stored, files, ended);
        all.retain(|merged| !merged.is_replaced);
        // A run that an agent started counts for that agent, wherever each of them works.
        if all.iter().all(|merged| merged.session.client.parent().is_none()) {
            all.retain(|merged| wanted(merged.session.place().unwrap_or(&Place::default())));
        }
        add_clients(system, &mut all);
        drop_superseded(system, &mut all);
        for adapter in Host::HOOKABLE.iter().filter_map(|host| host.adapter()) {
            adapter.add_viewers(system, &mut all, files);
        }
        all.into_iter().map(|merged| Self::new(system, merged)).collect()
    }

    /// Returns the same session from its files as they are now. It is `None` if they no longer hold that session alone.
    pub fn renewed(
        &self,
        system: &dyn System,
        stored: Option<Session>,
        files: &[&StatusFile],
        ended: Ended,
    ) -> Option<Self> {
        let [mut merged] = <[Merged; 1]>::try_from(merge_files(system, Vec::from_iter(stored), files, ended)).ok()?;
        merged.viewer.clone_from(&self.merged.viewer);
        let is_the_same = merged.session.id() == self.session().id() && merged.duty == self.merged.duty;
        (is_the_same && !merged.is_replaced).then(|| Self { name: self.name.clone(), ..Self::new(system, merged) })
    }

    /// Returns the session, with what its status file adds.
    pub fn session(&self) -> &Session {
        &self.merged.session
    }

    pub(super) fn has_status(&self) -> bool {
        self.merged.status.is_some()
    }

    /// Returns whether a turn that the screen could take for interrupted has ended in a way that its transcript shows, such as a failure.
    pub(super) fn is_silent_end_in_transcript(&self, system: &dyn System) -> bool {
        let session = self.session();
        let may_be_silent = session.is_silent_when_interrupted() && session.turn.is(TurnState::Working);
        let path = session.transcript().filter(|_| may_be_silent);
        let status = path.and_then(|path| self.transcript.read(system, session, path)?.0);
        status.is_some_and(|status| shows_this_turn(&status, session))
    }

    /// Returns whether it had hooks, and its settings have lost them.
    pub fn has_lost_hooks(&self) -> bool {
        self.has_lost_hooks
    }

    /// Returns when its living client started, if that has worked before `until` and no hook has told of it.
    pub fn start_if_hooks_are_silent(&self, system: &dyn System, until: Timestamp) -> Option<Timestamp> {
        let session = self.session();
        let has_worked = if session.is_found_by_process() {
            session.has_had_an_outcome() || (session.turn.is(TurnState::Working) && session.turn.since() <= until)
        } else {
            let prompted = self.merged.status.as_ref().and_then(|status| status.prompted);
            self.has_lost_hooks || (session.last_report().is_none() && prompted.is_some_and(|at| at <= until))
        };
        let is_for_a_person = session.client.role() != Role::Headless && session.client.parent().is_none();
        system.started_at(system.find(session.process().filter(|_| has_worked && is_for_a_person)?)?)
    }

    /// Its place and its phase, if it has both.
    pub fn place_and_phase(&self) -> Option<(&Place, &PhaseId)> {
        self.session().place().zip(self.checkout.phase.as_ref().or(self.session().phase()))
    }

    /// Returns whether its files say the same as those of `other`.
    pub fn is_like(&self, other: &Self) -> bool {
        self.merged == other.merged && self.checkout == other.checkout
    }

    /// Its row at `now`, after a fresh look at its process and its transcript. It is `None` if it is off the board.
    pub fn row(&self, system: &dyn System, silence: Silence, now: Timestamp) -> Option<Agent> {
        self.look(system, silence, now).map(|(agent, _)| agent)
    }

    /// Returns why it has the row `agent`.
    pub fn explain(&self, system: &dyn System, agent: &Agent, now: Timestamp) -> Option<Explanation> {
        let (_, probe) = self.look(system, Silence { stall_after: None, sleep: None }, now)?;
        Some(Explanation::new(agent, self.session(), &probe))
    }

    fn look(&self, system: &dyn System, silence: Silence, now: Timestamp) -> Option<(Agent, Probe)> {
        let session = self.session();
        let mut probe = probe_session(system, session, self.merged.status.as_ref(), &self.transcript, now)
            .with_branch(self.checkout.branch.clone())
            .with_phase(self.checkout.phase.clone());
        probe.name = self.name.read(system, session);
        match &self.merged.viewer {
            Viewer::AsReported => {}
            Viewer::Attached(viewer, _) if system.is_dead(*viewer) => probe = probe.with_viewer(Viewer::Detached),
            of_job => probe = probe.with_viewer(of_job.clone()),
        }
        let mut agent = session.resolve(&probe, silence.stall_after, now)?;
        if agent.is_detached() && session.client.server().is_some() {
            probe = probe.with_viewer(self.viewer.find(system, session, now));
            agent = session.resolve(&probe, silence.stall_after, now)?;
        }
        if agent.reason() == Some(Reason::Silent) {
            // Waking counts as news, unless the agent had stalled before the sleep.
            let woke = silence.sleep.filter(|sleep| agent.since() > sleep.from).map(|sleep| sleep.until);
            probe = probe
                .with_news(transcript_time(system, session).max(woke).max(last_output_of_commands(system, session)));
            agent = session.resolve(&probe, silence.stall_after, now)?;
        }
        Some((agent.with_progress(self.checkout.progress), probe))
    }

    /// Its rows in each failure or finished turn after `cursor` that its `row` does not show. It moves the cursor on.
    pub fn missed_outcomes(&self, cursor: &mut Cursor, row: Option<&Agent>, now: Timestamp) -> Vec<Agent> {
        self.session().missed_outcomes(cursor, row, now)
    }
}

/// Returns whether the change from `before` to `after` bears on no other session, since it has kept its client.
pub fn has_same_client(before: &Session, after: &Session) -> bool {
    before.process() == after.process() && before.client.origin() == after.client.origin() && !after.client.is_missing()
}
