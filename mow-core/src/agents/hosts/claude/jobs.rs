//! Gives each job its viewer. A job is a session that its host runs in a process of its own, in the background.
//!
//! A job's status file says whether a terminal shows it, but not which.

use crate::agents::{
    hosts::viewers::{attached, viewers_of, was_started_for},
    reports::{Duty, StatusFile},
    sessions::Merged,
    system::{ProcessInfo, System, Viewer},
};

/// A terminal client that shows one job at a time, or the list of them.
struct Candidate<'a> {
    process: ProcessInfo,
    /// The job that it has handed its own session over to.
    parked_job: Option<&'a str>,
}

pub(super) fn add_viewers(system: &dyn System, all: &mut [Merged], files: &[&StatusFile]) {
    let mut jobs = Vec::new();
    for merged in all {
        if let Duty::Worker { job, is_watched } = merged.duty.clone() {
            merged.viewer = Viewer::Detached;
            jobs.push((job, is_watched, merged));
        }
    }
    let mut free: Vec<_> = files.iter().filter_map(|file| parked(system, file)).collect();
    if let Some((_, _, watched)) = jobs.iter().find(|(_, is_watched, _)| *is_watched) {
        let started_as_viewers = viewers_of(system, watched.session.host()).into_iter();
        free.extend(started_as_viewers.map(|process| Candidate { process, parked_job: None }));
    }
    let is_its_own = |candidate: &Candidate, job: &str| {
        candidate.parked_job == Some(job) || was_started_for(system, candidate.process, job)
    };

    // A job that is watched takes the viewer that came for it. Failing that, the only other viewer must have moved to it.
    for takes_any in [false, true] {
        for (job, is_watched, merged) in &mut jobs {
            if !*is_watched || merged.viewer != Viewer::Detached {
                continue;
            }
            let chosen = if takes_any {
                (free.len() == 1).then_some(0)
            } else {
                free.iter().rposition(|candidate| is_its_own(candidate, job))
            };
            if let Some(index) = chosen {
                merged.viewer = attached(system, free.remove(index).process);
            }
        }
    }
    // A viewer that is left shows the list, from which the person gets back to the job that they left there.
    for (job, _, merged) in jobs.into_iter().filter(|(_, _, merged)| merged.viewer == Viewer::Detached) {
        if let Some(candidate) = free.iter().find(|candidate| candidate.parked_job == Some(&job)) {
            merged.viewer = attached(system, candidate.process);
        }
    }
}

fn parked<'a>(system: &dyn System, file: &'a StatusFile) -> Option<Candidate<'a>> {
    let Duty::Viewer { job } = &file.duty else { return None };
    Some(Candidate { process: system.find(file.report.process?)?, parked_job: Some(job) })
}
