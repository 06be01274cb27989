//! One look at every session. A list takes a single one, and a watcher starts from one and keeps it up to date.

use std::{path::PathBuf, time::Duration};

use mow_core::{
    Fleet, Timestamp,
    fleet::{Agent, EndedAgent, EndedAgents, Explanation, Health, Mutes, Place, Reason, Renames, Trouble},
    intake::{Observed, Silence, Sleep, StatusFile, ended_agents},
    sessions::Session,
    system::System,
};

use super::{
    checkouts::{Checkouts, read_progress},
    works::Works,
};
use crate::{
    Warning,
    machine::{
        lookout::{Lookout, News, silent_hooks},
        projects::Projects,
        state::StateFolder,
        status_files::StatusFolder,
    },
};

/// How far a survey looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sight {
    /// It goes by what is stored, which includes all that a watcher has seen. A status line looks no further.
    Files,
    /// It also looks at the processes and the terminals.
    Terminals,
}

/// What the files said of every session when they were read. A [`fleet`](Self::fleet) can be taken of it again
/// and again, since only the processes and the transcripts are looked at anew.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub(super) sessions: Vec<Observed>,
    mutes: Mutes,
    renames: Renames,
    /// It is `None` where the caller shows no conflicts.
    works: Option<Works>,
    /// The machine's last sleep. Only a watcher can know of one.
    pub(super) sleep: Option<Sleep>,
    /// The hosts whose hooks are silent.
    pub(super) problems: Vec<Trouble>,
    folders: Vec<PathBuf>,
    system: &'static dyn System,
    projects: &'static dyn Projects,
}

impl Survey {
    /// Reads every file. It may leave out the sessions at other places than are `wanted`.
    pub(crate) fn read(
        state: &StateFolder,
        sight: Sight,
        wanted: impl Fn(&Place) -> bool,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let stored = state.sessions.all(warnings);
        let folders = StatusFolder::all(&state.settings, &stored);
        let files: Vec<_> = folders.iter().flat_map(|folder| folder.read_all(state.system)).collect();
        let files = Vec::from_iter(files.iter().map(|(_, file)| file));
        let mut survey = Self::of(state, stored, &files, &folders, &wanted);
        if sight == Sight::Terminals {
            let news = Lookout::default().look(state, &survey.sessions, &files);
            if !news.is_empty() {
                survey = Self::of(state, with_news(state, news), &files, &folders, &wanted);
            }
            survey.problems = silent_hooks(state, &survey.sessions, state.system.now());
        }
        if !survey.is_empty() {
            survey.read_choices(state);
        }
        survey
    }

    /// Returns the survey of files that have been read, with nobody muted.
    pub(super) fn of(
        state: &StateFolder,
        stored: Vec<Session>,
        files: &[&StatusFile],
        folders: &[StatusFolder],
        wanted: impl Fn(&Place) -> bool,
    ) -> Self {
        let mut sessions = Observed::all(state.system, stored, files, &state.ended.lookup(), wanted);
        let mut checkouts = Checkouts::new(state.projects);
        sessions.iter_mut().for_each(|session| checkouts.describe(session));
        let folders =
            [&state.sessions.folder].into_iter().chain(folders.iter().map(|folder| &folder.path)).cloned().collect();
        Self {
            sessions,
            mutes: Mutes::default(),
            renames: Renames::default(),
            works: Some(Works::new(state)),
            sleep: None,
            problems: Vec::new(),
            folders,
            system: state.system,
            projects: state.projects,
        }
    }

    /// Returns whether it found no session.
    pub(crate) fn is_empty(&self) -> bool {
        self.sessions.is_empty()
    }

    /// Returns the folders that it read: [the machine's](crate::Machine::folders), and those of any second account.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Also reads the planning files of each agent that has a phase, for its progress.
    pub(crate) fn read_progress(&mut self) {
        read_progress(self.projects, &mut self.sessions);
    }

    /// Marks no conflicts, which saves reading the list of files that each agent has edited.
    pub(crate) fn leave_out_conflicts(&mut self) {
        self.works = None;
    }

    /// Returns the agents at `now`.
    pub(crate) fn fleet(&self, stall_after: Option<Duration>, now: Timestamp) -> Fleet {
        self.fleet_of(self.sessions.iter().filter_map(|session| self.row(session, stall_after, now)).collect(), now)
    }

    /// Returns the agents at the places that are `wanted`.
    pub(crate) fn fleet_where(
        &self,
        wanted: impl Fn(&Place) -> bool,
        stall_after: Option<Duration>,
        now: Timestamp,
    ) -> Fleet {
        self.fleet(stall_after, now).filtered(|agent| wanted(agent.place()))
    }

    /// Returns whether an agent that `fleet` shows as dead has reported since its file was read, as when it ends its turn and exits.
    pub(crate) fn has_read_a_death_too_early(fleet: &Fleet, state: &StateFolder) -> bool {
        let mut dead = fleet.agents().iter().filter(|agent| agent.is_hooked() && agent.reason() == Some(Reason::Died));
        dead.any(|agent| {
            state.sessions.get(agent.id()).is_none_or(|session| session.last_report() > Some(agent.heard()))
        })
    }

    /// Returns why the agent with this id has its row at `now`.
    pub(crate) fn explain(
        &self,
        state: &StateFolder,
        id: &str,
        stall_after: Option<Duration>,
        now: Timestamp,
    ) -> Option<Explanation> {
        let agent = self.fleet(stall_after, now).into_agents().into_iter().find(|agent| agent.id() == id)?;
        let explanation =
            self.sessions.iter().find(|observed| observed.session().id() == id)?.explain(self.system, &agent, now)?;
        let mut lookout = Lookout::default();
        lookout.look(state, &self.sessions, &[]);
        Some(explanation.with_evidence(lookout.explain(id)))
    }

    /// Returns the `recorded` ends, with those of its own sessions that are over.
    pub(crate) fn ended(&self, recorded: Vec<EndedAgent>, now: Timestamp) -> EndedAgents {
        ended_agents(self.system, recorded, &self.sessions, &self.fleet(None, now))
    }

    pub(super) fn row(&self, session: &Observed, stall_after: Option<Duration>, now: Timestamp) -> Option<Agent> {
        session.row(self.system, Silence { stall_after, sleep: self.sleep }, now)
    }

    pub(super) fn fleet_of(&self, mut rows: Vec<Agent>, now: Timestamp) -> Fleet {
        self.apply_choices(&mut rows, now);
        let mut fleet =
            Fleet::of_sessions(rows, now).with_health(Health { problems: self.problems.clone(), paused: None });
        if let Some(works) = &self.works {
            fleet.mark_conflicts(&mut |id, edited| works.get(id, edited), &|place, files| {
                works.last_commits(place, files)
            });
        }
        fleet
    }

    /// Reads what the person has chosen for the agents: their mutes and their names.
    pub(super) fn read_choices(&mut self, state: &StateFolder) {
        self.mutes = state.mutes.read();
        self.renames = state.renames.read();
    }

    pub(super) fn apply_choices(&self, rows: &mut [Agent], now: Timestamp) {
        self.mutes.apply(rows, now);
        self.renames.apply(rows);
    }

    /// Takes over from an `earlier` survey all that does not come from the sessions' files.
    pub(super) fn follow(&mut self, earlier: &mut Self) {
        self.mutes = std::mem::take(&mut earlier.mutes);
        self.renames = std::mem::take(&mut earlier.renames);
        self.sleep = earlier.sleep;
        self.problems = std::mem::take(&mut earlier.problems);
    }
}

/// Returns the stored sessions with `news` applied in memory, since only a watcher writes that down.
fn with_news(state: &StateFolder, news: Vec<News>) -> Vec<Session> {
    let (mut sessions, now) = (state.sessions.all(&mut Vec::new()), state.system.now());
    for News { report, printed } in news {
        let place = sessions.iter().position(|session| session.id() == report.id());
        let last_report = place.and_then(|place| sessions[place].last_report());
        let at = printed.max(last_report).map_or(now, |at| at.min(now));
        let place = place.unwrap_or_else(|| {
            sessions.push(Session::new(&report, at));
            sessions.len() - 1
        });
        sessions[place].apply(&report, at);
    }
    sessions
}
