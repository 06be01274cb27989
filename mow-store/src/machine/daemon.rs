//! Finds the terminal client of a session that runs in a daemon, whose hooks know nothing of that client.
//!
//! It takes a scan of every process, so a hook leaves it to a process of its own. A reader does the same in memory.

use mow_core::fleet::{
    Host, Place, Report, Session,
    internal::{Candidate, Role, client_of},
};

use super::{
    Machine, origin,
    process::{self, Entry},
};
use crate::{Error, Project};

/// The terminal clients of one host, each with the checkout that it is in.
pub(super) struct Clients(Vec<(Entry, Place)>);

impl Clients {
    pub(super) fn scan(host: Host) -> Self {
        let mut named = process::all_named(host.name());
        named.retain(|entry| {
            entry.terminal.is_some() && origin::role_of(host, Some(*entry), &|_| None) == Role::Interactive
        });
        let is_launcher =
            |entry: &Entry| named.iter().any(|it| it.parent == entry.pid && origin::is_launcher_of(host, *entry, *it));
        let with_place = |entry: &Entry| Some((*entry, Project::find(&process::folder(entry.pid)?).place()));
        Self(named.iter().filter(|entry| !is_launcher(entry)).filter_map(with_place).collect())
    }

    /// The note that gives `session` its client's process, pane and phase, if only one client can be showing it.
    pub(super) fn note_for<'a>(
        &self,
        session: &Session,
        all: impl Iterator<Item = &'a Session> + Clone,
    ) -> Option<Report> {
        // A process in another container is no client that this process could see.
        process::find(session.runner()?)?;
        let is_here = |place: &Place| session.place().is_some_and(|own| own.folder() == place.folder());
        let candidate = |entry: &Entry| {
            let own_sessions =
                || all.clone().filter(|other| other.process().is_some_and(|it| it.may_be(entry.process())));
            // A client that runs its sessions by itself shows none of the daemon's.
            if own_sessions().any(|other| other.origin().is_some_and(|origin| origin.server.is_none())) {
                return None;
            }
            Some(Candidate {
                process: entry.process(),
                started: process::started_at(*entry)?,
                typed: process::terminal(entry.pid)
                    .and_then(|device| device.metadata().ok()?.accessed().ok()?.try_into().ok()),
                has_session: own_sessions().next().is_some(),
            })
        };
        let candidates: Vec<_> =
            self.0.iter().filter(|(_, place)| is_here(place)).filter_map(|(entry, _)| candidate(entry)).collect();
        let client = process::find(client_of(session, &candidates)?)?;
        let phase = process::variable(client.pid, "MOW_PHASE").and_then(|phase| phase.parse().ok());
        let note = Report::note(session.host(), session.host_id());
        Some(note.with_process(Some(client.process())).with_pane(origin::pane_of(client)).with_phase(phase))
    }
}

#[doc(hidden)]
impl Machine {
    /// Whether the session with this id runs in a daemon, and its client has yet to be found.
    pub fn lacks_client(&self, id: &str) -> bool {
        self.sessions.get(id).is_some_and(|session| session.lacks_client())
    }

    /// Finds that client and writes it down, so that its death shows and its name lasts.
    pub fn find_client(&self, id: &str) -> Result<(), Error> {
        let Some(session) = self.sessions.get(id).filter(Session::lacks_client) else { return Ok(()) };
        let all = self.sessions.all(&mut Vec::new());
        match Clients::scan(session.host()).note_for(&session, all.iter()) {
            Some(note) => self.report(note),
            None => Ok(()),
        }
    }
}
