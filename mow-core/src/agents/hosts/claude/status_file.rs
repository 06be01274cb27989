//! The status file that Claude Code keeps for each process.

use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    agents::{
        hosts::payload,
        reports::{Duty, HookFacts, Host, Report, RequestKind, ShownState, StartTime, Status, StatusFile, excerpt},
        system::{Domain, Pane, Process},
    },
    json::{Flag, Json, Number, Part, Text},
    text::capitalize,
};

/// `sessions/PID.json` in Claude Code's folder.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StatusFields {
    session_id: Text,
    pid: Number,
    /// Clock ticks on Linux, the text of `ps -o lstart=` on macOS, and a FILETIME on Windows.
    proc_start: Part,
    /// `linux:MACHINE-ID:pid:[INODE]`.
    pid_domain: Text,
    entrypoint: Text,
    cwd: Text,
    name: Text,
    name_source: Text,
    /// `SESSION:@WINDOW.%PANE`.
    tmux: Text,
    status: Text,
    waiting_for: Text,
    started_at: Number,
    status_updated_at: Number,
    prompted_at: Number,
    /// It is `bg` for a job.
    kind: Text,
    job_id: Text,
    parked_job_id: Text,
    spare: Flag,
    unwatched: Part,
}

impl StatusFields {
    fn seen(&self) -> Option<ShownState> {
        let waiting_for = self.waiting_for.get().unwrap_or("input needed");
        let kind = match waiting_for {
            "permission prompt" => RequestKind::Permission,
            "input needed" => RequestKind::Question,
            _ => RequestKind::Other,
        };
        match &*self.status {
            "busy" => Some(ShownState::Busy),
            "idle" => Some(ShownState::Idle),
            "shell" => Some(ShownState::Shells),
            "waiting" if waiting_for != "dialog open" => {
                Some(ShownState::Waiting(kind, capitalize(&excerpt::detail(waiting_for))))
            }
            "waiting" | "" => Some(ShownState::InOwnDialog),
            _ => None,
        }
    }

    fn duty(&self) -> Duty {
        match (self.job_id.get(), self.parked_job_id.get()) {
            _ if self.spare.0 => Duty::Spare,
            (Some(job), _) if &*self.kind == "bg" => Duty::Worker {
                job: excerpt::id(job),
                is_watched: matches!(*self.unwatched, Json::Null | Json::Bool(false)),
            },
            (_, Some(job)) => Duty::Viewer { job: excerpt::id(job) },
            _ => Duty::Client,
        }
    }

    fn process(&self) -> Option<Process> {
        let domain = self.pid_domain.get().and_then(|domain| match domain.strip_prefix("linux:") {
            Some(rest) => rest.split_once(':').and_then(|(machine, namespace)| Domain::of_linux(machine, namespace)),
            None => Some(Domain::WHOLE_SYSTEM),
        });
        let pid = u32::try_from(self.pid.0? as u64).ok()?;
        let ticks = self.start_number().filter(|_| self.start().is_none());
        Some(Process::new(pid, ticks.map(|ticks| ticks as u64)).in_domain(domain))
    }

    fn start_number(&self) -> Option<f64> {
        self.proc_start.to_text().trim().parse().ok()
    }

    fn start(&self) -> Option<StartTime> {
        /// A FILETIME counts tenths of a microsecond from 1601, which was this many milliseconds before 1970.
        const FILETIME_EPOCH: f64 = 11_644_473_600_000.0;
        let Some(number) = self.start_number() else {
            let words = self.proc_start.as_str()?.split_whitespace().skip(1).collect::<Vec<_>>().join(" ");
            return jiff::civil::DateTime::strptime("%b %d %H:%M:%S %Y", words).ok().map(StartTime::Printed);
        };
        let milliseconds = Some(number / 1e4 - FILETIME_EPOCH).filter(|since_1970| *since_1970 > 0.0)?;
        Timestamp::from_millisecond(milliseconds as i64).ok().map(StartTime::At)
    }
}

impl StatusFile {
    /// Reads the text of Claude Code's status file. `None` if it is of another shape, or half written.
    pub fn parse(text: &str) -> Option<Self> {
        let fields: StatusFields = payload::read(text);
        let time = |count: Number| Timestamp::from_millisecond(count.0? as i64).ok();
        let at = time(fields.status_updated_at).or(time(fields.started_at));
        // A name that Claude Code derived is not the person's. It names a job after its prompt.
        let is_the_persons =
            if &*fields.kind == "bg" { &*fields.name_source == "user" } else { &*fields.name_source != "derived" };
        let name = if is_the_persons { &*fields.name } else { "" };
        let pane = fields.tmux.rsplit('.').next().and_then(|id| Pane::tmux(id, None));
        let report = Report::note(Host::Claude, fields.session_id.get()?).with_name(name).with_pane(pane);
        Some(Self {
            report: Report {
                cwd: fields.cwd.get().map(str::to_owned),
                hook: HookFacts {
                    has_history: fields.prompted_at.0.is_some(),
                    address: fields.job_id.get().map(excerpt::id),
                    ..HookFacts::default()
                },
                ..report.with_process(Some(fields.process()?))
            },
            status: fields
                .seen()
                .zip(at)
                .map(|(seen, at)| Status { prompted: time(fields.prompted_at), ..Status::of_file(seen, at) }),
            start: fields.start(),
            duty: fields.duty(),
            may_be_headless: fields.entrypoint.starts_with("sdk"),
        })
    }
}
