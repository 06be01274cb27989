//! Sets the status files that a host keeps for its processes beside the sessions that its hooks stored.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;

use super::{Process, Report, Session, Status};
use crate::time;

/// A status file may still be written this long after its session's last hook.
const LAST_WORD: Duration = Duration::from_secs(5);

/// A host's own file for one of its processes, such as `sessions/PID.json` in Claude Code's folder.
/// It is undocumented, so nothing depends on it.
#[derive(Clone, Debug, PartialEq)]
pub struct StatusFile {
    pub(crate) report: Report,
    pub(crate) status: Option<Status>,
    /// The process was not started as the host's usual terminal client, so its arguments are worth a look.
    pub(crate) may_be_headless: bool,
    /// When its process started, where the file gives that as a time, and not as the process table's own figure.
    pub(crate) start: Option<StartTime>,
}

/// When a process started, as a status file may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StartTime {
    At(Timestamp),
    /// As `ps` prints it, in UTC or in the machine's zone.
    Printed(jiff::civil::DateTime),
}

impl StatusFile {
    /// The session's id, name, folder, process and pane.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Whether it works or waits.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }

    /// Sets its process beside the one that has that id now. `look` gives that one and its start, and `zone` the machine's.
    /// If the two differ the id has been reused, and the file's process gets a start that none has.
    #[doc(hidden)]
    #[must_use]
    pub fn with_start_checked(
        mut self,
        look: impl FnOnce(u32) -> Option<(Process, Timestamp)>,
        zone: impl FnOnce() -> jiff::tz::TimeZone,
    ) -> Self {
        let Some((start, own)) = self.start.zip(self.report.process) else { return self };
        let Some((living, started)) = look(own.pid()) else { return self };
        let is_near = |time: Timestamp| time.duration_since(started).unsigned_abs() < std::time::Duration::from_secs(3);
        let is_the_same = match start {
            StartTime::At(time) => is_near(time),
            StartTime::Printed(time) => {
                [jiff::tz::TimeZone::UTC, zone()].iter().any(|zone| zone.to_timestamp(time).is_ok_and(is_near))
            }
        };
        self.report.process = Some(if is_the_same { living } else { Process::new(own.pid(), Some(0)) });
        self
    }

    /// Names the session's transcript, whose growth is a sign of life.
    #[doc(hidden)]
    #[must_use]
    pub fn with_transcript(mut self, path: Option<&str>) -> Self {
        self.report.transcript = path.map(str::to_owned);
        self
    }

    /// Whether its process may be a headless run, or a tool of another agent.
    #[doc(hidden)]
    pub fn may_be_headless(&self) -> bool {
        self.may_be_headless
    }

    fn at(&self) -> Timestamp {
        self.status.as_ref().map_or(Timestamp::UNIX_EPOCH, Status::at)
    }
}

/// What merging needs to know of the machine.
pub trait Surroundings {
    /// Whether this process is known to have ended.
    fn is_dead(&self, process: Process) -> bool;
    /// When the session with this id ended, if that was lately.
    fn ended(&self, id: &str) -> Option<Timestamp>;
    /// The file's report, with the place and the origin that a hook would have found.
    fn complete(&self, file: &StatusFile) -> Report;
}

/// A session, with what its status file says.
#[derive(Clone, Debug, PartialEq)]
pub struct Merged {
    /// The session, with the name, process and pane that the file adds.
    pub session: Session,
    /// What the file says.
    pub status: Option<Status>,
    /// Its process has gone on to another session, and no hook told.
    pub is_replaced: bool,
}

/// The stored sessions in their order, and after them a session for each status file that belongs to none.
pub fn merge(stored: Vec<Session>, files: &[&StatusFile], surroundings: &impl Surroundings) -> Vec<Merged> {
    let mut all: Vec<_> =
        stored.into_iter().map(|session| Merged { session, status: None, is_replaced: false }).collect();
    if files.is_empty() {
        return all;
    }
    let mut by_id: HashMap<String, usize> = all.iter().map(|merged| merged.session.id()).zip(0..).collect();
    let mut by_pid = HashMap::<u32, Vec<usize>>::new();
    for (index, merged) in all.iter().enumerate() {
        if let Some(process) = merged.session.process {
            by_pid.entry(process.pid()).or_default().push(index);
        }
    }

    // Of the clients that have one session open, the first to start keeps its id. A dead one comes after them.
    let mut files = files.to_vec();
    files.sort_by_cached_key(|file| {
        let process = file.report.process;
        (process.is_some_and(|process| surroundings.is_dead(process)), process.and_then(Process::started))
    });
    for file in files {
        let Some(process) = file.report.process else { continue };
        let mut own = None;
        for index in by_pid.get(&process.pid()).into_iter().flatten() {
            let merged = &mut all[*index];
            if merged.session.host != file.report.host || !merged.session.process.is_some_and(|it| it.may_be(process)) {
                continue;
            }
            if merged.session.native_id() == file.report.session {
                own = Some(*index);
            } else {
                merged.is_replaced = Some(file.at()) > merged.session.last_report();
            }
        }
        let namesake = by_id.get(&file.report.id()).copied();
        match own.or(namesake.filter(|index| all[*index].session.process.is_none())) {
            Some(index) => add_file(&mut all[index], file, surroundings),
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

fn add_file(merged: &mut Merged, file: &StatusFile, surroundings: &impl Surroundings) {
    merged.status.clone_from(&file.status);
    if merged.session.last_report().is_some() && merged.session.place.is_some() {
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
    if ids.iter().filter_map(|id| surroundings.ended(id)).any(|end| time::since(end, file.at()) < LAST_WORD) {
        return None;
    }
    let mut merged = Merged { session: Session::new(&report, file.at()), status: None, is_replaced: false };
    add_file(&mut merged, file, surroundings);
    Some(merged)
}
