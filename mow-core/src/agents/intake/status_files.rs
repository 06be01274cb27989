//! Reads a host's status files, and sets them beside the stored sessions.

use std::{cell::RefCell, collections::HashMap, path::Path};

use jiff::Timestamp;

use super::origin::{origin_of, role_of};
use crate::agents::{
    reports::{Host, Report, StatusFile},
    sessions::{Merged, Session, Surroundings, merge},
    system::{Place, Process, System},
};

/// Says when the session with an id ended, if that was lately.
pub type Ended<'a> = &'a dyn Fn(&str) -> Option<Timestamp>;

/// Returns the folder of a host's status files, from its settings folder, if it keeps any.
pub fn status_folder_of(host: Host) -> Option<&'static str> {
    Some(host.adapter()?.status_files()?.folder)
}

/// Returns the settings folder that a session's hook has named. A second account has its own.
pub fn settings_folder_of(session: &Session) -> Option<&Path> {
    session.client.origin()?.settings_folder.as_deref()
}

/// Reads the text of a status file of the account whose settings are in `settings`.
pub fn parse_status_file(system: &dyn System, host: Host, settings: &Path, text: &str) -> Option<StatusFile> {
    let kind = host.adapter()?.status_files()?;
    let living = |pid| system.look(pid).and_then(|found| Some((system.identity_of(found), system.started_at(found)?)));
    let file = (kind.parse)(text)?.with_start_checked(living, || system.zone());
    let report = file.report();
    let transcript = report.cwd().map(|cwd| settings.join((kind.transcript)(report.host_id(), cwd)));
    Some(file.with_transcript(transcript.as_deref().and_then(Path::to_str)))
}

/// Returns the stored sessions, each with its status file, and after them a session for each status file that belongs to none.
pub(super) fn merge_files(
    system: &dyn System,
    stored: Vec<Session>,
    files: &[&StatusFile],
    ended: Ended,
) -> Vec<Merged> {
    merge(stored, files, &Lookups { system, ended, places: RefCell::default() })
}

/// Answers the questions that merging asks of the machine, and finds each folder's place once at most.
struct Lookups<'a> {
    system: &'a dyn System,
    ended: Ended<'a>,
    places: RefCell<HashMap<String, Place>>,
}

impl Surroundings for Lookups<'_> {
    fn is_dead(&self, process: Process) -> bool {
        self.system.is_dead(process)
    }

    fn ended(&self, id: &str) -> Option<Timestamp> {
        (self.ended)(id)
    }

    fn complete(&self, file: &StatusFile) -> Report {
        let mut report = file.report().clone();
        if let Some(cwd) = file.report().cwd() {
            let mut places = self.places.borrow_mut();
            let place = places.entry(cwd.to_owned()).or_insert_with(|| self.system.place(Path::new(cwd)));
            report = report.with_place(place.clone());
        }
        if file.may_be_headless() {
            let process = report.process().and_then(|process| self.system.find(process));
            let role = role_of(self.system, report.host(), process, &|_| None);
            let origin = origin_of(self.system, report.host(), process, role);
            report = report.with_origin(origin);
        }
        report
    }
}
