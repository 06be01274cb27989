//! Sets the status files that a host keeps for its processes beside the sessions that its hooks stored.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;

use super::session::Session;
use crate::{
    agents::{
        reports::{Duty, Report, Status, StatusFile},
        system::{Process, Viewer},
    },
    time,
};

/// A status file may still be written this long after its session's last hook.
const LATE_WRITE: Duration = Duration::from_secs(5);

/// What merging needs to know of the machine.
pub(crate) trait Surroundings {
    /// Whether this process is known to have ended.
    fn is_dead(&self, process: Process) -> bool;
    /// When the session with this id ended, if that was lately.
    fn ended(&self, id: &str) -> Option<Timestamp>;
    /// The file's report, with the place and the origin that a hook would have found.
    fn complete(&self, file: &StatusFile) -> Report;
}

/// A session, with what its status file says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Merged {
    /// The session, with the name, process and pane that the file adds.
    pub session: Session,
    /// What the file says.
    pub status: Option<Status>,
    /// Its process has gone on to another session, and no hook told.
    pub is_replaced: bool,
    /// What the file says that its process does.
    pub duty: Duty,
    /// Who shows it, if it is a job.
    pub viewer: Viewer,
}

impl Merged {
    fn new(session: Session) -> Self {
        Self { session, status: None, is_replaced: false, duty: Duty::Client, viewer: Viewer::AsReported }
    }
}

/// Returns the stored sessions in their order, and after them a session for each status file that belongs to none.
pub(crate) fn merge(stored: Vec<Session>, files: &[&StatusFile], surroundings: &impl Surroundings) -> Vec<Merged> {
    let mut all: Vec<_> = stored.into_iter().map(Merged::new).collect();
    if files.is_empty() {
        return all;
    }
    let mut by_id: HashMap<String, usize> = all.iter().map(|merged| merged.session.id()).zip(0..).collect();
    let mut by_pid = HashMap::<u32, Vec<usize>>::new();
    for (index, merged) in all.iter().enumerate() {
        if let Some(process) = merged.session.process() {
            by_pid.entry(process.pid()).or_default().push(index);
        }
    }

    // Of the clients that have one session open, the first to start keeps its id. A dead one comes after them.
    let mut files = files.to_vec();
    files.sort_by_cached_key(|file| {
        let process = file.report.process;
        (process.is_some_and(|process| surroundings.is_dead(process)), process.and_then(Process::started))
    });
    for file in files.iter().copied() {
        let Some(process) = file.report.process else { continue };
        let mut own = None;
        for index in by_pid.get(&process.pid()).into_iter().flatten() {
            let merged = &mut all[*index];
            if merged.session.host() != file.report.host
                || !merged.session.process().is_some_and(|it| it.may_be(process))
            {
                continue;
            }
            if merged.session.identity.native_id() == file.report.session {
                own = Some(*index);
            } else {
                merged.is_replaced = Some(file.at()) > merged.session.last_report();
            }
        }
        let namesake = by_id.get(&file.report.id()).copied();
        match own.or(namesake.filter(|index| all[*index].session.process().is_none())) {
            Some(index) => {
                add_file(&mut all[index], file, surroundings);
                all[index].is_replaced |= has_no_session(file, &files);
            }
            None if matches!(file.duty, Duty::Spare | Duty::Viewer { .. }) => {}
            None => {
                let namesake = namesake.map(|index| &all[index]);
                if let Some(unhooked) = unhooked_session(file, namesake, surroundings) {
                    by_id.insert(unhooked.session.id(), all.len());
                    all.push(unhooked);
                }
            }
        }
    }
    all
}

/// A viewer keeps the row of the session that it has handed over only until the worker is there.
fn has_no_session(file: &StatusFile, all: &[&StatusFile]) -> bool {
    match &file.duty {
        Duty::Spare => true,
        Duty::Viewer { job } => {
            all.iter().any(|other| matches!(&other.duty, Duty::Worker { job: own, .. } if own == job))
        }
        Duty::Client | Duty::Worker { .. } => false,
    }
}

fn add_file(merged: &mut Merged, file: &StatusFile, surroundings: &impl Surroundings) {
    merged.status.clone_from(&file.status);
    merged.duty.clone_from(&file.duty);
    if merged.session.last_report().is_some() && merged.session.place().is_some() {
        merged.session.apply(&file.report, file.at());
    } else {
        merged.session.apply(&surroundings.complete(file), file.at());
    }
}

/// The session of a file that no hook has told of. `namesake` is another process's session with the same id.
fn unhooked_session(file: &StatusFile, namesake: Option<&Merged>, surroundings: &impl Surroundings) -> Option<Merged> {
    let mut report = file.report.clone();
    if namesake.is_some() {
        // A killed process leaves its file behind, and the session has been resumed since.
        if report.process.is_some_and(|process| surroundings.is_dead(process)) {
            return None;
        }
        report = report.of_second_client();
    }
    let ids = [report.id(), file.report.clone().of_second_client().id()];
    if ids.iter().filter_map(|id| surroundings.ended(id)).any(|end| time::since(end, file.at()) < LATE_WRITE) {
        return None;
    }
    let mut merged = Merged::new(Session::new(&report, file.at()));
    add_file(&mut merged, file, surroundings);
    Some(merged)
}
