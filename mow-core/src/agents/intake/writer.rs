//! Takes in a report: the one path by which a session's file is written.

use std::time::Duration;

use jiff::Timestamp;
use log::debug;

use super::{
    completion::complete,
    daemon::Clients,
    endings::reported_end,
    keeping::{keep_texts, keep_work},
    origin::HostProcess,
    store::{SessionLock, Store},
    upkeep::unreported_outcome,
};
use crate::{
    agents::{
        hosts::{Outside, viewers::viewer_started_for},
        reports::{Report, Signal},
        sessions::Session,
        system::{System, Viewer, pane_of},
    },
    time,
};

/// News that comes this soon after a session's end is only late.
const LATE: Duration = Duration::from_secs(60);

/// Decides which session a report is for, what it lacks, and what is written.
#[derive(Debug)]
pub struct Writer<'a, S> {
    /// Where the sessions are kept.
    pub store: &'a S,
    /// The machine that they run on.
    pub system: &'static dyn System,
}

impl<S: Store> Writer<'_, S> {
    /// Takes in a report as it is. Its place, unless it has one, is that of its folder.
    pub fn report(&self, report: Report) -> Result<(), S::Error> {
        let mut report = report.with_whole_id(|| self.store.all());
        let process = report.process().map(|process| self.system.identify(process));
        if process != report.process() {
            report = report.with_process(process);
        }
        self.write(self.store.lock(&report.id())?, report, None)
    }

    /// Gives a session in a daemon the terminal that has told of it, unless another one shows it.
    fn take_viewer(&self, report: &Report) -> Result<(), S::Error> {
        let lacks_viewer = |session: &Session| {
            session.client.server().is_some()
                && session.client.viewer().is_none_or(|viewer| self.system.is_dead(viewer))
        };
        let viewer = report.process().and_then(|process| self.system.look(process.pid()));
        let Some(viewer) = viewer.filter(|_| self.store.get(&report.id()).as_ref().is_some_and(lacks_viewer)) else {
            return Ok(());
        };
        let lock = self.store.lock(&report.id())?;
        let Some(mut session) = lock.session().cloned() else { return lock.remove() };
        let note = Report::note(report.host(), report.host_id()).with_process(Some(self.system.identity_of(viewer)));
        session.client.forget_viewer(false);
        session.apply(&note.with_pane(pane_of(self.system, viewer)), self.system.now());
        let claimed = self.claim_name(&mut session, self.system.now());
        lock.save(&session).and(claimed)
    }

    fn outside(&self) -> Outside<'_> {
        Outside { system: self.system, sessions: self.store }
    }

    /// Takes in a report as its host's hook: the process, the pane and the phase are found from this process.
    pub fn hook(&self, report: Report) -> Result<(), S::Error> {
        if report.hook.is_from_viewer {
            return self.take_viewer(&report);
        }
        let host_process = HostProcess::of_hook(self.system, &report);
        let report = host_process.identify(report.with_whole_id(|| self.store.all()));
        let adapter = report.host().adapter();
        let attributed = match adapter {
            Some(adapter) => adapter.attribute(self.outside(), report),
            None => Some(report),
        };
        let Some(report) = attributed else { return Ok(()) };
        let (lock, report) = self.lock_for_client(report)?;
        if lock.session().is_none() && host_process.is_another_hosts_hook() {
            debug!("The report for {} is ignored, since another host ran the hook.", report.id());
            return lock.remove();
        }
        // A status line may have told of the new session already.
        if lock.session().and_then(Session::last_report).is_none()
            && let Some(old_id) = adapter.and_then(|adapter| adapter.predecessor(self.outside(), &report))
        {
            return self.hand_over(&old_id, lock, report, &host_process);
        }
        self.write(lock, report, Some(&host_process))
    }

    /// Moves an agent from the session with `old_id` to the one that `report` opens.
    fn hand_over(
        &self,
        old_id: &str,
        lock: S::Lock,
        report: Report,
        host_process: &HostProcess,
    ) -> Result<(), S::Error> {
        let old_lock = self.store.lock(old_id)?;
        let Some(old) = old_lock.session().cloned() else {
            old_lock.remove()?;
            return self.write(lock, report, Some(host_process));
        };
        debug!("{old_id} goes on as {}.", report.id());
        let now = time::to_millisecond(self.system.now());
        let mut new = old.handed_over(&report, now);
        let facts = self.with_origin(Report { signal: Signal::FactsOnly, ..report }, &mut new, host_process);
        new.apply(&facts, now);
        let number = new.identity.claimed_number().map(|number| (new.identity.plain_name(), number));
        let passed_on = self.store.pass_on(&old, &new, number);
        lock.save(&new)?;
        self.store.note_end(old.host(), old_id, now)?;
        old_lock.remove().and(passed_on)
    }

    /// Returns whether the session with this id runs in a daemon, and no client of it is known.
    pub fn lacks_client(&self, id: &str) -> bool {
        self.store.get(id).is_some_and(|session| session.client.is_missing() || session.client.is_detached())
    }

    /// Finds that client and writes it down, so that its end shows and its name lasts.
    pub fn find_client(&self, id: &str) -> Result<(), S::Error> {
        let Some(session) = self.store.get(id) else { return Ok(()) };
        let note = if session.client.is_missing() {
            Clients::scan(self.system, session.host()).note_for(self.system, &session, self.store.all().iter())
        } else if session.client.is_detached()
            && let Viewer::Attached(viewer, pane) = viewer_started_for(self.system, &session)
        {
            Some(Report::note(session.host(), session.host_id()).with_process(Some(viewer)).with_pane(pane))
        } else {
            None
        };
        note.map_or(Ok(()), |note| self.report(note))
    }

    /// Locks the file of the client that sent `report`. A second client of one session has a file and an id of its own,
    /// and keeps them after the first has gone.
    fn lock_for_client(&self, report: Report) -> Result<(S::Lock, Report), S::Error> {
        let first = self.store.lock(&report.id())?;
        let Some(own) = report.process() else { return Ok((first, report)) };
        if first.session().and_then(Session::process).is_some_and(|process| process.may_be(own)) {
            return Ok((first, report));
        }
        let as_second = report.clone().of_second_client();
        let is_second = self.store.has(&as_second.id())
            || first.session().is_some_and(|session| self.is_from_second_client(&report, session));
        if !is_second {
            return Ok((first, report));
        }
        if first.session().is_none() {
            first.remove()?;
        }
        Ok((self.store.lock(&as_second.id())?, as_second))
    }

    /// Whether `report` comes from a second client that has `session` open beside the first.
    /// After the first client's death, the session has only been resumed.
    fn is_from_second_client(&self, report: &Report, session: &Session) -> bool {
        let Some((first, own)) = session.process().zip(report.process()) else { return false };
        let is_a_client = !report.found.is_shared && !session.has_shared_process() && !session.turn.outlasts_end();
        is_a_client && !first.may_be(own) && !self.system.is_dead(first)
    }

    /// Whether `report` is only late news of a session that ended a moment ago.
    fn is_late(&self, report: &Report, now: Timestamp) -> bool {
        !report.is_a_start() && self.store.ended(&report.id()).is_some_and(|end| time::since(end, now) < LATE)
    }

    /// A record that cannot be written costs no report: the session is saved first, and the error comes afterwards.
    fn write(&self, lock: S::Lock, mut report: Report, host_process: Option<&HostProcess>) -> Result<(), S::Error> {
        // The time is taken under the lock, so a session's reports are in order.
        let now = self.system.now();
        if lock.session().is_none() && self.is_late(&report, now) {
            debug!("The report for {} is ignored, since that session has just ended.", report.id());
            return lock.remove();
        }
        let mut session = lock.session().cloned().unwrap_or_else(|| Session::new(&report, now));
        let was_hooked = session.last_report().is_some();
        let mut entries = Vec::new();
        if report.supersedes_current_state() {
            entries.extend(unreported_outcome(self.system, &session, now));
        }
        if let Some(host_process) = host_process {
            self.check_viewer(&report, &mut session);
            report = self.with_origin(report, &mut session, host_process);
        }
        let report = complete(self.outside(), report, &session);

        let (was_over, was_unread) = (session.is_over(), session.has_unread_turn());
        let text_keys = session.text_keys();
        // A kill before the save records a wait twice, which its reader knows.
        let (waits, new_entries) = session.apply_and_log(&report, now);
        debug!("{} reports {:?}, and its turn is now {:?}.", report.id(), report.signal, session.turn.state());
        let mut recorded = self.store.record_waits(&waits, now);
        if session.is_over()
            && !was_over
            && let Some(end) = reported_end(&session, &report, was_unread, now)
        {
            recorded = recorded.and(self.store.record_end(&end, now));
        }
        let kept = keep_texts(self.store, &report, &session, &text_keys).and(keep_work(
            self.system,
            self.store,
            &report,
            &mut session,
            now,
        ));
        let claimed = self.claim_name(&mut session, now);
        entries.extend(new_entries.into_iter().map(|entry| entry.with_name(&session.identity.shown_name())));
        let logged = self.store.add_to_log(&entries, now);
        let mut ended = report.ended_child_id().into_iter().chain(session.has_ended().then(|| report.id()));
        let noted = ended.try_for_each(|id| self.store.note_end(report.host(), &id, now));

        if session.has_left_nothing() {
            lock.remove()?;
        } else if lock.session() != Some(&session) {
            lock.save(&session)?;
        } else {
            drop(lock);
        }
        if !was_hooked && session.last_report().is_some() {
            self.store.note_first_report(&session, now)?;
        }
        if let Some(adapter) = report.host().adapter()
            && let Some(news) = adapter.report_for_another(self.outside(), &report, &session)
        {
            self.write(self.store.lock(&news.id())?, news, None)?;
        }
        recorded.and(kept).and(claimed).and(logged).and(noted)
    }

    /// A name that cannot be claimed is still told apart when it is read.
    fn claim_name(&self, session: &mut Session, now: Timestamp) -> Result<(), S::Error> {
        if let Some(name) = session.name_to_claim(now) {
            let number = self.store.claim_number(name, session.client.own_process(), &session.id(), now)?;
            session.identity.claim_number(number);
        }
        Ok(())
    }

    /// Most daemons go on with a session whose viewer has ended. The person's next prompt shows that it has a new one.
    fn check_viewer(&self, report: &Report, session: &mut Session) {
        let has_lost_viewer = session.client.viewer().is_some_and(|viewer| self.system.is_dead(viewer));
        let is_own = report.hook.subagent.is_none() && session.client.server().is_some();
        let needs_viewer = session.ends_with_its_viewer();
        let is_from_a_viewer = report.prompt.is_some() || (needs_viewer && report.signal == Signal::Prompted);
        let is_prompted = is_from_a_viewer && (has_lost_viewer || session.client.is_detached());
        if is_own && (is_prompted || report.signal == Signal::Opened) {
            session.client.forget_viewer(false);
        } else if has_lost_viewer && !needs_viewer && (!session.has_stopped() || session.subagents.are_at_work()) {
            session.client.forget_viewer(true);
        }
    }

    /// Adds how the host's process was started, and its pane. That does not change, so a routine report does not look again.
    fn with_origin(&self, report: Report, session: &mut Session, host_process: &HostProcess) -> Report {
        // A status line knows less than a hook, so the first hook looks again after one.
        let has_looked = session.client.origin().is_some()
            && (session.last_report().is_some() || report.signal == Signal::FactsOnly);
        let is_same_process = report.process().is_none() || report.process() == session.client.runner();
        let is_same_role = report.role().is_none_or(|role| role == session.client.role());
        if has_looked && is_same_process && is_same_role && !report.is_a_start() {
            return report;
        }
        // The session goes on, though its client is dead and the report names no other.
        let names_client = report.process().is_some() && !host_process.is_shared();
        if !names_client && session.process().is_some_and(|process| self.system.is_dead(process)) {
            session.forget_process();
        }
        let settings_folder = self.store.settings_folder(report.host());
        host_process.describe(report, settings_folder)
    }
}
