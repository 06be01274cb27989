//! Reading every session, and settling each against what can be seen of it.

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    Fleet, PhaseId, Timestamp,
    fleet::{Agent, Host, Place, Probe, Session, State, Status},
    hosts::StatusFile,
    planning::Planning,
    time,
};

use super::{Machine, origin, private, process};
use crate::{Project, Warning, file, git};

const TRANSCRIPT_BYTES: u64 = 64 * 1024;
/// A status file may still be written this long after its session's last hook.
const LAST_WORD: Duration = Duration::from_secs(5);
const MINUTE: Duration = Duration::from_secs(60);
const DAY: Duration = Duration::from_secs(24 * 3600);

/// One session, with what its host's status file and its checkout said.
#[derive(Clone, Debug)]
struct Found {
    session: Session,
    /// It as it is stored, if the status file has added to that.
    stored: Stored,
    status: Option<Status>,
    branch: Option<String>,
    phase: Option<PhaseId>,
    progress: Option<(usize, usize)>,
    /// Its process has gone on to another session.
    is_replaced: bool,
}

#[derive(Clone, Debug)]
enum Stored {
    Same,
    Before(Box<Session>),
    Not,
}

/// What the files said of every session when they were read. A [`fleet`](Self::fleet) can be taken of it again
/// and again, since only the processes are looked at anew.
#[derive(Clone, Debug)]
pub struct Survey {
    machine: Machine,
    found: Vec<Found>,
}

impl Found {
    fn new(session: Session, stored: Stored) -> Self {
        Self { session, stored, status: None, branch: None, phase: None, progress: None, is_replaced: false }
    }
}

impl Machine {
    /// Reads every session's file, and Claude Code's status files.
    pub fn survey(&self, warnings: &mut Vec<Warning>) -> Survey {
        self.survey_where(|_| true, warnings)
    }

    pub(crate) fn survey_where(&self, wanted: impl Fn(&Place) -> bool, warnings: &mut Vec<Warning>) -> Survey {
        let mut found: Vec<_> = self.read_all(warnings);
        found.retain(|found| wanted(found.session.place().unwrap_or(&Place::default())));
        self.adopt_clients(&mut found);
        let (mut branches, mut plannings) = (HashMap::new(), HashMap::new());
        for found in &mut found {
            let Some(place) = found.session.place() else { continue };
            found.branch = place.head().and_then(|head| {
                branches.entry(head.as_os_str().to_owned()).or_insert_with(|| git::branch(head)).clone()
            });
            found.phase = phase(found.session.phase(), place, &mut plannings);
        }
        Survey { machine: self.clone(), found }
    }

    /// Removes the files of sessions that have left the board. A hook may call it, since it scans no processes.
    pub(super) fn sweep(&self, now: Timestamp) {
        Survey { machine: self.clone(), found: self.read_all(&mut Vec::new()) }.fleet(None, now);
    }

    fn read_all(&self, warnings: &mut Vec<Warning>) -> Vec<Found> {
        let mut found =
            self.sessions.all(warnings).into_iter().map(|session| Found::new(session, Stored::Same)).collect();
        self.add_status_files(&mut found);
        found
    }

    fn status_files(&self) -> Vec<StatusFile> {
        let mut buffer = Vec::new();
        let mut read = |path: &Path| {
            StatusFile::parse(&mow_core::text::decode(private::read(&File::open(path).ok()?, &mut buffer).ok()?))
        };
        // A read may meet a write.
        let mut files: Vec<_> = private::files(&self.status_folder(), ".json")
            .filter_map(|path| read(&path).or_else(|| read(&path)))
            .collect();
        // Of two for one session, one was left by a process that was killed.
        files.sort_by_key(|file| std::cmp::Reverse(file.status().map(Status::at)));
        files
    }

    fn add_status_files(&self, found: &mut Vec<Found>) {
        let files = self.status_files();
        if files.is_empty() {
            return;
        }
        let mut by_id: HashMap<_, _> =
            found.iter().enumerate().map(|(index, found)| (found.session.id(), index)).collect();
        let by_pid: HashMap<_, _> =
            files.iter().filter_map(|file| Some((file.report().process()?.pid(), file))).collect();
        for found in found.iter_mut().filter(|found| found.session.host() == Host::Claude) {
            let Some((own, file)) = found.session.process().and_then(|own| Some((own, by_pid.get(&own.pid())?))) else {
                continue;
            };
            found.is_replaced = file.report().host_id() != found.session.host_id()
                && file.report().process().is_some_and(|process| process.may_be(own))
                && file.status().map(Status::at) > found.session.last_report();
        }
        let (ended, mut places) = (std::cell::LazyCell::new(|| self.sessions.ended()), HashMap::new());
        for file in &files {
            let (id, at) = (file.report().id(), file.status().map_or(Timestamp::UNIX_EPOCH, Status::at));
            let index = match by_id.get(&id) {
                Some(index) => *index,
                None if ended.at(&id).is_some_and(|end| time::since(end, at) < LAST_WORD) => continue,
                None => {
                    found.push(Found::new(Session::new(file.report(), at), Stored::Not));
                    *by_id.entry(id).or_insert(found.len() - 1)
                }
            };
            let Found { session, stored, status, .. } = &mut found[index];
            let is_another = session.process().zip(file.report().process()).is_some_and(|(own, its)| !own.may_be(its));
            if status.is_some() || (is_another && Some(at) < session.last_report()) {
                continue;
            }
            *status = file.status().cloned();
            if matches!(stored, Stored::Same) {
                *stored = Stored::Before(Box::new(session.clone()));
            }
            match file.report().cwd().filter(|_| session.place().is_none()) {
                Some(cwd) => {
                    let place = places.entry(cwd).or_insert_with(|| Project::find(Path::new(cwd)).place());
                    session.apply(&file.report().clone().with_place(place.clone()), at)
                }
                None => session.apply(file.report(), at),
            };
        }
    }

    /// Gives a session that runs in a daemon the process and the pane of its terminal, where only one can be that.
    fn adopt_clients(&self, found: &mut [Found]) {
        let mut clients = HashMap::new();
        for index in 0..found.len() {
            let session = &found[index].session;
            let rivals = found
                .iter()
                .map(|found| &found.session)
                .filter(|other| other.has_shared_process() && other.place() == session.place());
            if !session.has_shared_process() || rivals.count() > 1 {
                continue;
            }
            let mut free = clients.entry(session.host()).or_insert_with(|| origin::clients(session.host())).clone();
            free.retain(|client| found.iter().all(|found| found.session.process() != Some(client.process())));
            let Some(report) = origin::adopt(session, &free) else { continue };
            let mut adopted = session.clone();
            adopted.apply(&report, Timestamp::now());
            // Once it is written down, a later reader can see that the client has died.
            self.sessions.amend(session, |held| held.save(&adopted));
            found[index].session = adopted;
        }
    }
}

/// The phase that an agent reported, else the one that its worktree is named after. The files are read only if they could matter.
fn phase(told: Option<&PhaseId>, place: &Place, plannings: &mut HashMap<PathBuf, Planning>) -> Option<PhaseId> {
    let planning = move || {
        &*{ plannings }
            .entry(place.root().to_owned())
            .or_insert_with(|| Project::find(place.root()).read_planning(&mut Vec::new()))
    };
    match (told, place.worktree()) {
        (Some(told), _) => told.may_name_a_milestone().then(|| planning().resolve(told.clone())),
        (None, Some(name)) => {
            let named = name.parse().ok().filter(PhaseId::is_numbered)?;
            let by_form = Planning::new().phase_of_worktree(name).filter(|_| !named.may_name_a_milestone());
            by_form.or_else(|| planning().phase_of_worktree(name))
        }
        (None, None) => None,
    }
}

impl Survey {
    /// Whether it found no session.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Also reads the planning files of each agent that has a phase, for its progress.
    pub fn read_progress(&mut self) {
        let mut projects = HashMap::<_, Vec<_>>::new();
        for (index, found) in self.found.iter().enumerate() {
            if let (Some(place), Some(phase)) = (found.session.place(), found.phase.as_ref().or(found.session.phase()))
            {
                projects.entry(place.root()).or_default().push((index, (place, Some(phase))));
            }
        }
        let mut progress = Vec::new();
        for (root, agents) in projects {
            let planning = Project::planning_for(root, &agents.iter().map(|(_, post)| *post).collect::<Vec<_>>());
            progress.extend(
                agents.iter().map(|(index, (_, phase))| (*index, phase.and_then(|phase| planning.progress_of(phase)))),
            );
        }
        progress.into_iter().for_each(|(index, progress)| self.found[index].progress = progress);
    }

    /// The agents at `now`. The files of sessions that have left the board are removed.
    pub fn fleet(&self, stall_after: Option<Duration>, now: Timestamp) -> Fleet {
        self.fleet_where(|_| true, stall_after, now)
    }

    /// The agents at the places that are `wanted`.
    pub fn fleet_where(&self, wanted: impl Fn(&Place) -> bool, stall_after: Option<Duration>, now: Timestamp) -> Fleet {
        let nowhere = Place::default();
        let chosen = || self.found.iter().filter(|found| wanted(found.session.place().unwrap_or(&nowhere)));
        let progress: HashMap<_, _> =
            chosen().filter_map(|found| Some((found.session.id(), found.progress?))).collect();
        let agents = chosen().filter_map(|found| self.settle(found, stall_after, now));
        Fleet::new(agents, now).with_progress(|agent| progress.get(agent.id()).copied())
    }

    fn settle(&self, found: &Found, stall_after: Option<Duration>, now: Timestamp) -> Option<Agent> {
        let session = &found.session;
        let alive = session.process().map(process::is_alive);
        let witness = || session.host().witness(&file::read_end(Path::new(session.transcript()?), TRANSCRIPT_BYTES)?);
        let probe = Probe::new()
            .with_alive(alive.filter(|alive| !(*alive && session.has_shared_process())))
            .with_status(found.status.clone().or_else(witness))
            .with_commands(commands(session))
            .with_branch(found.branch.clone())
            .with_phase(found.phase.clone());
        let mut agent = session.settle(&probe, stall_after, now).filter(|_| !found.is_replaced);
        if agent.as_ref().is_some_and(|agent| agent.state() == State::Stalled && !agent.is_hooked()) {
            agent = session.settle(&probe.with_news(self.machine.transcript_time(session)), stall_after, now);
        }
        // Its file must outlast a status file that would bring it back, and a status line's note must wait for the first hook.
        let is_needed = found.status.as_ref().is_some_and(|status| time::since(status.at(), now) < DAY)
            || (alive != Some(false) && time::since(session.last_report().unwrap_or(session.opened()), now) < MINUTE);
        match &found.stored {
            _ if agent.is_some() || is_needed => {}
            Stored::Same => self.machine.sessions.amend(session, |held| held.remove()),
            Stored::Before(stored) => self.machine.sessions.amend(stored, |held| held.remove()),
            Stored::Not => {}
        }
        agent
    }
}

/// What Gemini CLI runs while it has a request open, since it tells of a Yes in no other way.
fn commands(session: &Session) -> Vec<(Timestamp, String)> {
    let parent = session.process().filter(|_| session.host() == Host::Gemini && session.has_requests());
    let children = parent.into_iter().flat_map(|parent| process::children(parent.pid()));
    let lines =
        children.filter_map(|child| Some((process::started_at(child)?, process::arguments(child.pid).join(" "))));
    lines.filter(|(_, line)| !line.contains("mow hook")).collect()
}
