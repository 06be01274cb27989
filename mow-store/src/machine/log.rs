//! The log of what happened: a file for each hour, to which each entry adds a line.

use std::{fs, path::PathBuf};

use mow_core::{
    Timestamp,
    fleet::Session,
    log::{Entry, KEPT, Log},
};

use super::{Machine, private, probe};
use crate::{Error, Warning, error::or_warn, file};

const ENDING: &str = ".ndjson";
/// An hour's further entries are dropped, so that the log stays bounded whatever a script reports.
const HOUR_BYTES: u64 = 2 * 1024 * 1024;

/// `2026-12-25T09.ndjson`, so that names sort by time.
fn name(time: Timestamp) -> String {
    format!("{}{ENDING}", time.strftime("%Y-%m-%dT%H"))
}

fn first_kept(now: Timestamp) -> Timestamp {
    now.checked_sub(KEPT).unwrap_or(Timestamp::UNIX_EPOCH)
}

impl Machine {
    fn log_folder(&self) -> PathBuf {
        self.state.join("log")
    }

    pub(super) fn add_to_log(&self, entries: &[Entry], now: Timestamp) -> Result<(), Error> {
        if entries.is_empty() {
            return Ok(());
        }
        let path = self.log_folder().join(name(now));
        match fs::metadata(&path) {
            Ok(hour) if hour.len() >= HOUR_BYTES => return Ok(()),
            Ok(_) => {}
            Err(_) => private::remove_before(&self.log_folder().join(name(first_kept(now))), ENDING),
        }
        private::append(&path, entries.iter().map(file::json)).map_err(Error::to("write", &path))
    }

    /// Logs a failure that no hook told of, such as a death, before the session that shows it changes or goes.
    pub(super) fn log_unreported_failure(&self, session: &Session, now: Timestamp) -> Result<(), Error> {
        let Some(reported) = session.last_report() else { return Ok(()) };
        let failed = |probe: &_| session.settle(probe, None, reported).as_ref().and_then(Entry::of_failure);
        if failed(&mow_core::fleet::Probe::new()).is_some() {
            return Ok(());
        }
        let probe = probe::probe(session, None, &probe::TranscriptCache::default(), now);
        self.add_to_log(failed(&probe).as_slice(), now)
    }

    /// What has happened on this machine since `since`, oldest first. It reaches back seven days at most.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{Report, State}, log::Event};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// machine.report(Report::custom("backup", State::Failed).with_detail("The disk is full"))?;
    /// let log = machine.log(Timestamp::UNIX_EPOCH, &mut Vec::new());
    /// assert_eq!((log.entries()[0].name(), log.entries()[0].event()), ("backup", Event::Failed));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn log(&self, since: Timestamp, warnings: &mut Vec<Warning>) -> Log {
        let fleet = self.own_fleet(Timestamp::now(), warnings);
        self.log_beside(fleet.agents(), since, warnings)
    }

    /// [`log`](Self::log), for a caller that has the agents at hand. They tell of the failures that no hook has.
    #[doc(hidden)]
    pub fn log_beside(&self, agents: &[mow_core::fleet::Agent], since: Timestamp, warnings: &mut Vec<Warning>) -> Log {
        let since = since.max(first_kept(Timestamp::now()));
        let first = self.log_folder().join(name(since));
        let mut paths: Vec<_> = private::files(&self.log_folder(), ENDING).filter(|path| *path >= first).collect();
        paths.sort();
        let mut entries = Vec::<Entry>::new();
        for path in paths {
            let text = or_warn(file::read(&path), warnings).unwrap_or_default();
            // A line that a kill has torn, or that a later release wrote for an event of its own, is skipped.
            entries.extend(text.lines().filter_map(|line| serde_json::from_str(line).ok()));
        }
        let cleared = file::modified(&self.state.join("log-cleared"));
        entries.extend(agents.iter().filter_map(Entry::of_failure).filter(|entry| Some(entry.at()) > cleared));
        Log::new(entries.into_iter().filter(|entry| entry.at() >= since))
    }

    /// Removes the log, and says whether there was one.
    ///
    /// # Errors
    ///
    /// When it cannot be removed.
    pub fn clear_log(&self) -> Result<bool, Error> {
        let folder = self.log_folder();
        let removed = file::optional(fs::remove_dir_all(&folder)).map_err(Error::to("remove", &folder))?;
        // A failure that is still on the board would otherwise come back into the log.
        let marker = self.state.join("log-cleared");
        let mark =
            || private::create(&marker, fs::File::options().write(true))?.set_modified(std::time::SystemTime::now());
        mark().map_err(Error::to("write", &marker))?;
        Ok(removed.is_some())
    }
}
