//! Finds the terminal client of a session that runs in a daemon, whose hooks know nothing of that client.
//!
//! It takes a scan of every process, so a hook leaves it to a process of its own. A reader does the same in memory.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::{
    agents::{
        hosts::viewers::viewers_of,
        reports::{Host, Report},
        sessions::{Merged, Session},
        system::{Place, Process, ProcessInfo, System, TYPING_LAG, pane_of},
    },
    time,
};

/// The terminal clients of one host, each with the checkout that it is in.
pub(crate) struct Clients(Vec<(ProcessInfo, Place)>);

impl Clients {
    pub(crate) fn scan(system: &dyn System, host: Host) -> Self {
        let with_place = |entry: &ProcessInfo| Some((*entry, system.place(&system.folder(entry.pid)?)));
        Self(viewers_of(system, host).iter().filter_map(with_place).collect())
    }

    /// Returns the note that gives `session` its client's process, pane and phase, if only one client can be showing it.
    pub(crate) fn note_for<'a>(
        &self,
        system: &dyn System,
        session: &Session,
        all: impl Iterator<Item = &'a Session> + Clone,
    ) -> Option<Report> {
        // A process in another container is no client that this process could see.
        system.find(session.client.runner()?)?;
        let is_here = |place: &Place| session.place().is_some_and(|own| own.folder() == place.folder());
        let candidate = |(entry, place): &(ProcessInfo, Place)| {
            let own_sessions = || {
                all.clone().filter(|other| {
                    !other.is_found_by_process()
                        && other.process().is_some_and(|it| it.may_be(system.identity_of(*entry)))
                })
            };
            // A client that runs its sessions by itself shows none of the daemon's.
            if own_sessions().any(|other| other.client.origin().is_some_and(|origin| origin.server.is_none())) {
                return None;
            }
            Some(Candidate {
                process: system.identity_of(*entry),
                started: system.started_at(*entry)?,
                typed: system.last_input(entry.pid),
                is_in_its_folder: is_here(place),
                has_session: own_sessions().next().is_some(),
            })
        };
        let candidates: Vec<_> = self.0.iter().filter_map(candidate).collect();
        let client = system.find(client_of(session, &candidates)?)?;
        let phase = system.variable(client.pid, "MOW_PHASE").and_then(|phase| phase.parse().ok());
        let note = Report::note(session.host(), session.host_id());
        Some(note.with_process(Some(system.identity_of(client))).with_pane(pane_of(system, client)).with_phase(phase))
    }
}

/// Gives each session in a daemon its terminal's process and pane, where no hook has written those down.
pub(super) fn add_clients(system: &dyn System, all: &mut [Merged]) {
    let mut by_host = HashMap::new();
    for index in 0..all.len() {
        let session = &all[index].session;
        if !session.client.is_missing() {
            continue;
        }
        let clients = by_host.entry(session.host()).or_insert_with(|| Clients::scan(system, session.host()));
        if let Some(note) = clients.note_for(system, session, all.iter().map(|merged| &merged.session)) {
            all[index].session.apply(&note, system.now());
        }
    }
}

/// A terminal client that may be showing a session which runs in a daemon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Candidate {
    /// The client.
    process: Process,
    /// When it started.
    started: Timestamp,
    /// When its terminal last had input, where the system tells.
    typed: Option<Timestamp>,
    /// Whether it was started in the session's checkout.
    is_in_its_folder: bool,
    /// Whether another session is known to be in it.
    has_session: bool,
}

/// The client that shows `session`. None is better than a wrong one.
fn client_of(session: &Session, candidates: &[Candidate]) -> Option<Process> {
    let mut left: Vec<_> = candidates.iter().filter(|client| client.started <= session.times.attended).collect();
    // The person has just typed the session's prompt. If that does not settle it, a new session suggests a new client.
    let has_just_typed =
        |client: &Candidate| client.typed.is_none_or(|at| time::since(at, session.times.attended) < TYPING_LAG);
    if session.host().adapter()?.process().viewers.as_ref()?.are_not_alone {
        left.retain(|client| client.is_in_its_folder && has_just_typed(client));
    } else if left.iter().any(|client| client.is_in_its_folder) {
        left.retain(|client| client.is_in_its_folder);
    } else {
        // An option or a command can give a session another folder than its client has.
        left.retain(|client| client.typed.is_some() && has_just_typed(client));
    }
    let tests: [&dyn Fn(&Candidate) -> bool; 2] = [&has_just_typed, &|client| !client.has_session];
    for test in tests {
        if left.len() > 1 {
            left.retain(|client| test(client));
        }
    }
    match left[..] {
        [only] => Some(only.process),
        _ => None,
    }
}
