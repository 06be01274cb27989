//! The file in which a host says what one of its processes does.

use jiff::Timestamp;

use super::{report::Report, status::Status};
use crate::agents::system::Process;

/// A host's own file for one of its processes, such as `sessions/PID.json` in Claude Code's folder.
/// It is undocumented, so nothing depends on it.
///
/// ```
/// use mow_core::intake::StatusFile;
///
/// let file = StatusFile::parse(r#"{"pid": 4242, "sessionId": "s1", "status": "busy", "statusUpdatedAt": 1771581900000}"#).unwrap();
/// assert_eq!((file.report().id(), file.report().process().unwrap().pid()), ("claude:s1".to_owned(), 4242));
/// assert!(file.status().is_some());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct StatusFile {
    pub(crate) report: Report,
    pub(crate) status: Option<Status>,
    pub(crate) duty: Duty,
    /// The process was not started as the host's usual terminal client, so its arguments are worth a look.
    pub(crate) may_be_headless: bool,
    /// When its process started, where the file gives that as a time, and not as the process table's own figure.
    pub(crate) start: Option<StartTime>,
}

/// What a process does for its session. A job is a session that the host runs in the background.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Duty {
    /// It runs the session and shows it.
    #[default]
    Client,
    /// It runs this job.
    Worker { job: String, is_watched: bool },
    /// It has handed its session over to this job, and only shows jobs now.
    Viewer { job: String },
    /// It waits for a job.
    Spare,
}

/// When a process started, as a status file may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StartTime {
    At(Timestamp),
    /// As `ps` prints it, in UTC or in the machine's zone.
    Printed(jiff::civil::DateTime),
}

impl StatusFile {
    /// Returns the session's id, name, folder, process and pane.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Returns whether it works or waits.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }

    /// Sets its process beside the one that has that id now. `look` gives that one and its start, and `zone` the machine's.
    /// If the two differ the id has been reused, and the file's process gets a start that none has.
    #[must_use]
    pub(crate) fn with_start_checked(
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
    #[must_use]
    pub(crate) fn with_transcript(mut self, path: Option<&str>) -> Self {
        self.report.hook.transcript = path.map(str::to_owned);
        self
    }

    /// Returns whether its process may be a headless run, or a tool of another agent.
    pub(crate) fn may_be_headless(&self) -> bool {
        self.may_be_headless
    }

    pub(crate) fn at(&self) -> Timestamp {
        self.status.as_ref().map_or(Timestamp::UNIX_EPOCH, Status::at)
    }
}
