//! Reading every session, and settling each against what can be seen of it. Nothing here changes a file.

use std::{collections::HashMap, path::PathBuf, time::Duration};

use mow_core::{
    Fleet, PhaseId, Timestamp,
    fleet::{
        Agent, Place, Reason,
        internal::{Merged, Mutes, merge},
    },
};

use super::{
    Machine,
    checkouts::{self, Checkouts},
    daemon::Clients,
    probe::{self, TranscriptCache},
    status_files::{Lookups, StatusFolder},
};
use crate::Warning;

/// One session, with what its host's status file and its checkout said.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) merged: Merged,
    branch: Option<String>,
    phase: Option<PhaseId>,
    progress: Option<(usize, usize)>,
    transcript: TranscriptCache,
}

/// When silence is a stall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Silence {
    pub(super) stall_after: Option<Duration>,
    /// The machine's last sleep, in which no agent could send news.
    pub(super) sleep: Option<Sleep>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sleep {
    pub(super) from: Timestamp,
    pub(super) until: Timestamp,
}

/// What the files said of every session when they were read. A [`fleet`](Self::fleet) can be taken of it again
/// and again, since only the processes and the transcripts are looked at anew.
#[derive(Clone, Debug)]
pub struct Survey {
    found: Vec<Found>,
    mutes: Mutes,
    folders: Vec<PathBuf>,
}

impl Machine {
    /// Reads every session's file, and the hosts' status files.
    pub fn survey(&self, warnings: &mut Vec<Warning>) -> Survey {
        self.survey_where(|_| true, warnings)
    }

    /// A survey that may leave out the sessions at other places than are `wanted`.
    pub(crate) fn survey_where(&self, wanted: impl Fn(&Place) -> bool, warnings: &mut Vec<Warning>) -> Survey {
        let stored = self.sessions.all(warnings);
        let status_folders = self.status_folders(&stored);
        let files: Vec<_> = status_folders.iter().flat_map(StatusFolder::read_all).collect();
        let mut all = merge(stored, &Vec::from_iter(files.iter().map(|(_, file)| file)), &Lookups::new(self));
        all.retain(|merged| !merged.is_replaced);
        // A run that an agent started counts for that agent, wherever each of them works.
        if all.iter().all(|merged| merged.session.parent().is_none()) {
            all.retain(|merged| wanted(merged.session.place().unwrap_or(&Place::default())));
        }
        let folders = status_folders.into_iter().map(|folder| folder.path);
        Survey {
            mutes: if all.is_empty() { Mutes::default() } else { self.mutes() },
            found: complete(all),
            folders: [self.sessions.folder.clone()].into_iter().chain(folders).collect(),
        }
    }
}

/// Adds what the machine knows of each session beside its files: its client, its branch and its phase.
pub(super) fn complete(mut all: Vec<Merged>) -> Vec<Found> {
    add_clients(&mut all);
    let mut checkouts = Checkouts::default();
    all.into_iter().map(|merged| Found::new(merged, &mut checkouts)).collect()
}

/// Reads the planning files of each session that has a phase, for its progress.
pub(super) fn read_progress(all: &mut [Found]) {
    let progress = checkouts::progress(&Vec::from_iter(all.iter().filter_map(Found::post)));
    for (found, progress) in all.iter_mut().filter(|found| found.post().is_some()).zip(progress) {
        found.progress = progress;
    }
}

/// Gives each session in a daemon its terminal's process and pane, where no hook has written those down.
fn add_clients(all: &mut [Merged]) {
    let mut clients = HashMap::new();
    for index in 0..all.len() {
        let session = &all[index].session;
        if !session.lacks_client() {
            continue;
        }
        let clients = clients.entry(session.host()).or_insert_with(|| Clients::scan(session.host()));
        if let Some(note) = clients.note_for(session, all.iter().map(|merged| &merged.session)) {
            all[index].session.apply(&note, Timestamp::now());
        }
    }
}

impl Found {
    pub(super) fn new(merged: Merged, checkouts: &mut Checkouts) -> Self {
        let place = merged.session.place();
        Self {
            branch: place.and_then(|place| checkouts.branch(place)),
            phase: place.and_then(|place| checkouts.phase(merged.session.phase(), place)),
            progress: None,
            transcript: TranscriptCache::default(),
            merged,
        }
    }

    /// Its place and its phase, if it has both.
    fn post(&self) -> Option<(&Place, &PhaseId)> {
        self.merged.session.place().zip(self.phase.as_ref().or(self.merged.session.phase()))
    }

    /// Whether its files say the same as those of `other`.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.merged, &self.branch, &self.phase, self.progress)
            == (&other.merged, &other.branch, &other.phase, other.progress)
    }

    pub(super) fn settle(&self, silence: Silence, now: Timestamp) -> Option<Agent> {
        let session = &self.merged.session;
        let probe = probe::probe(session, self.merged.status.as_ref(), &self.transcript, now)
            .with_branch(self.branch.clone())
            .with_phase(self.phase.clone());
        let mut agent = session.settle(&probe, silence.stall_after, now)?;
        if agent.reason() == Some(Reason::Silent) {
            // Waking counts as news, unless the agent had stalled before the sleep.
            let woke = silence.sleep.filter(|sleep| agent.since() > sleep.from).map(|sleep| sleep.until);
            agent = session.settle(
                &probe.with_news(probe::transcript_time(session).max(woke)),
                silence.stall_after,
                now,
            )?;
        }
        Some(agent.with_progress(self.progress))
    }
}

impl Survey {
    /// Whether it found no session.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// The folders that it read: [the machine's](Machine::folders), and those of any second account.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Also reads the planning files of each agent that has a phase, for its progress.
    pub fn read_progress(&mut self) {
        read_progress(&mut self.found);
    }

    /// The agents at `now`.
    pub fn fleet(&self, stall_after: Option<Duration>, now: Timestamp) -> Fleet {
        let silence = Silence { stall_after, sleep: None };
        let mut sessions: Vec<_> = self.found.iter().filter_map(|found| found.settle(silence, now)).collect();
        self.mutes.apply(&mut sessions, now);
        Fleet::of_sessions(sessions, now)
    }

    /// The agents at the places that are `wanted`.
    pub fn fleet_where(&self, wanted: impl Fn(&Place) -> bool, stall_after: Option<Duration>, now: Timestamp) -> Fleet {
        self.fleet(stall_after, now).filtered(|agent| wanted(agent.place()))
    }
}
