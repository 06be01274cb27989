//! Taking in a report: the one path by which a session's file is written.

use std::path::Path;

use mow_core::{
    Timestamp,
    fleet::{
        Report, Session,
        internal::{is_from_second_client, is_late},
    },
};

use super::{Machine, locked::PATIENCE, origin::HostProcess, probe, process, sessions::Held};
use crate::{Error, Project, file};

impl Machine {
    /// Takes in a report. Its place, unless it has one, is that of its [`cwd`](Report::cwd).
    ///
    /// # Errors
    ///
    /// When the report fails its [check](Report::check), or the session's file cannot be changed.
    pub fn report(&self, report: Report) -> Result<(), Error> {
        let report = self.with_whole_id(report);
        let process = report.process().map(process::identify);
        let report = if process == report.process() { report } else { report.with_process(process) };
        self.take(self.hold(&report)?, report, |report, _| report)
    }

    /// Takes in a report as its host's hook: the process, the pane and the phase are found from this process.
    ///
    /// # Errors
    ///
    /// As [`report`](Self::report).
    pub fn hook(&self, report: Report) -> Result<(), Error> {
        let host_process = HostProcess::of_hook(&report);
        let (held, report) = self.hold_for_client(host_process.identify(self.with_whole_id(report)))?;
        self.take(held, report, |report, session| {
            // What a process is does not change, so a routine hook does not look again.
            let is_known = session.origin().is_some() && session.last_report().is_some();
            let is_same_process = report.process().is_none() || report.process() == session.runner();
            if is_known && is_same_process && !report.is_a_start() {
                return report;
            }
            // The session goes on, though its client is dead and the report names no other.
            let names_client = report.process().is_some() && !host_process.is_shared();
            if !names_client && session.process().is_some_and(process::is_dead) {
                session.forget_process();
            }
            let settings_folder = self.settings_folder(report.host());
            host_process.describe(report, settings_folder)
        })
    }

    fn with_whole_id(&self, report: Report) -> Report {
        report.with_whole_id(|| self.sessions.all(&mut Vec::new()))
    }

    fn hold(&self, report: &Report) -> Result<Held, Error> {
        let refused = |problem| std::io::Error::new(std::io::ErrorKind::InvalidInput, problem);
        report.check().map_err(refused).map_err(Error::to("add a report to", &self.sessions.folder))?;
        Held::open(&self.sessions.path(&report.id()), PATIENCE)
    }

    /// Locks the file of the client that sent `report`. A second client of one session has a file and an id of its own,
    /// and keeps them after the first has gone.
    fn hold_for_client(&self, report: Report) -> Result<(Held, Report), Error> {
        let first = self.hold(&report)?;
        let Some(own) = report.process() else { return Ok((first, report)) };
        if first.session.as_ref().and_then(Session::process).is_some_and(|process| process.may_be(own)) {
            return Ok((first, report));
        }
        let as_second = report.clone().of_second_client();
        let is_second = self.sessions.path(&as_second.id()).exists()
            || first.session.as_ref().is_some_and(|session| is_from_second_client(&report, session, process::is_dead));
        if !is_second {
            return Ok((first, report));
        }
        if first.session.is_none() {
            first.remove()?;
        }
        Ok((self.hold(&as_second)?, as_second))
    }

    fn take(
        &self,
        held: Held,
        report: Report,
        complete: impl FnOnce(Report, &mut Session) -> Report,
    ) -> Result<(), Error> {
        // The time is taken under the lock, so a session's reports are in order.
        let now = Timestamp::now();
        if held.session.is_none() && is_late(&report, || self.ended().at(&report.id()), now) {
            return held.remove();
        }
        let mut session = held.session.clone().unwrap_or_else(|| Session::new(&report, now));
        let logged_before = if report.closes_a_chapter() { self.log_unreported_failure(&session, now) } else { Ok(()) };
        let was_hooked = session.last_report().is_some();
        let report = complete(report, &mut session);
        let report = with_what_files_tell(self.with_what_transcript_tells(report, &session), &session);

        // A kill before the save records a wait twice, which its reader knows.
        let (waits, entries) = session.apply_and_log(&report, now);
        let recorded = self.record(&waits, now);
        // A name that cannot be claimed is still told apart when it is read, so that costs no report.
        let claimed = self.claim_name(&mut session, now);
        let entries: Vec<_> = entries.into_iter().map(|entry| entry.with_name(&session.shown_name())).collect();
        let logged = logged_before.and(self.add_to_log(&entries, now));
        if let Some(child) = report.ended_child_id() {
            self.note_end(report.host(), &child, now)?;
        }
        if session.has_ended() {
            self.note_end(report.host(), &report.id(), now)?;
        }
        if session.has_left_nothing() {
            held.remove()?;
        } else if held.session.as_ref() != Some(&session) {
            held.save(&session)?;
        } else {
            drop(held);
        }
        if !was_hooked && session.last_report().is_some() {
            self.sweep_and_migrate(&session, now)?;
        }
        recorded.and(claimed).and(logged)
    }

    /// Adds the transcript's place and the turn's reply, for a host whose hooks lack them.
    fn with_what_transcript_tells(&self, report: Report, session: &Session) -> Report {
        let Some(witnesses) = report.host().adapter().map(|adapter| &adapter.witnesses) else { return report };
        let Some(place) = witnesses.transcript_place.filter(|_| !session.native_id().contains(['/', '\\'])) else {
            return report;
        };
        let own = || Some(self.settings_folder(report.host())?.join(place(session.native_id())));
        let Some(path) = session.transcript_path().map(Into::into).or_else(own) else { return report };
        report
            .with_transcript(path.to_str())
            .with_reply(|| probe::read_reply(&path, witnesses.reply?, session.last_report()))
    }

    /// What is done once for a session: some old files are removed, and so is what release 0.1 noted of it in its project.
    fn sweep_and_migrate(&self, session: &Session, now: Timestamp) -> Result<(), Error> {
        self.sweep(now);
        let has_project_hooks = session.host().adapter().is_some_and(|adapter| adapter.setup.project_file.is_some());
        match session.place().filter(|place| has_project_hooks && place.root().exists()) {
            Some(place) => Project::find(place.root()).hand_over(session.host_id()),
            None => Ok(()),
        }
    }
}

/// Adds the place, the approver and the last failure, each only when the report needs it.
fn with_what_files_tell(mut report: Report, session: &Session) -> Report {
    if let Some(cwd) = report.cwd().filter(|_| session.takes_place_of(&report) && report.place().is_none()) {
        let place = Project::find(Path::new(cwd)).place();
        report = report.with_place(place);
    }
    let approver = report.host().adapter().and_then(|adapter| adapter.witnesses.approver.as_ref());
    if let Some((approver, transcript)) = approver.zip(report.transcript_of_permission())
        && file::last_line_with(Path::new(transcript), approver.mark).is_some_and(|line| (approver.decides)(&line))
    {
        report = report.for_approver();
    }
    if report.may_follow_a_failure() {
        report = report.with_last_status(probe::read_transcript(session));
    }
    report
}
