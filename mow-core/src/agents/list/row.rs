//! A session's row: its state as the rules decide it, beside all else that is known of it.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    agent::Agent,
    facts::{AlertFacts, SessionFacts},
};
use crate::agents::{
    reports::{Reason, State, Status, excerpt, keeps_todos, latest_limits},
    rules::{Evidence, Probe, is_a_finished_turn, resolve},
    sessions::{Circumstance, Session, TurnState},
    system::{Role, System, Viewer},
};

impl Session {
    /// Returns where the agent stands at `now`; `None` if it is off the board. Work with no news for `stall_after` is stalled.
    pub fn resolve(&self, probe: &Probe, stall_after: Option<Duration>, now: Timestamp) -> Option<Agent> {
        let files = probe.status.iter().chain(&probe.transcript).map(Status::at);
        let found = self.is_found_by_process().then(|| self.opened());
        let heard = self.last_report().into_iter().chain(found).chain(files).chain(probe.news).max()?;
        let evidence = Evidence { session: self, probe, stall_after, heard, now };

        let (decision, requests) = resolve(&evidence)?;

        let is_read = self.read_marks.has_seen(decision.since);
        let is_running = probe.alive != Some(false) && !self.turn.outlasts_end();
        let is_in_the_background = self.client.role() == Role::Daemon || probe.viewer != Viewer::AsReported;
        let worker_lives = is_in_the_background && is_running;
        let (viewer, pane) = match &probe.viewer {
            Viewer::AsReported => (None, self.client.pane().filter(|_| !self.turn.was(Circumstance::Closed)).cloned()),
            Viewer::Detached => (None, None),
            Viewer::Attached(viewer, pane) => (Some(*viewer), pane.clone()),
        };
        // A daemon serves many, so its session is known by the viewer.
        let is_known_by_viewer = self.client.server().is_some() && probe.viewer != Viewer::AsReported;
        let goal = probe.usage.goal.as_deref().map(excerpt::name);
        let at_work = decision.state == State::Working && decision.reason.is_none();
        let detail = self.todo_in_place_of(&decision.detail).filter(|_| at_work).unwrap_or(decision.detail.clone());
        let (detail, whole_cause) = match decision.state {
            State::Failed if detail == self.turn.detail() => (detail, self.turn.whole_cause.clone()),
            State::Failed => (excerpt::line_of_cause(&detail), Some(detail)),
            _ => (detail, None),
        };
        Some(Agent {
            id: self.id(),
            machine: None,
            is_stale: false,
            host: self.host(),
            name: probe.name.clone().unwrap_or_else(|| self.identity.shown_name()),
            changed: self.work.changed,
            latest_files: self.work.latest_files.clone(),
            todo_progress: Some((self.work.done, self.work.total)).filter(|(_, total)| *total > 0),
            conflicts: Vec::new(),
            place: self.place().cloned().unwrap_or_default(),
            branch: probe.branch.clone(),
            phase: probe.phase.as_ref().or(self.phase()).map(|phase| phase.plain()),
            progress: None,
            is_unread: !is_read && is_a_finished_turn(&evidence, &decision),
            is_muted: false,
            task: goal.or_else(|| self.task_text().map(str::to_owned)).filter(|_| !self.has_ended()),
            resumes_at: decision.resumes_at,
            lead: self.client.lead().map(|lead| format!("{}:{lead}", self.host())),
            resume: self.resume_command(worker_lives).filter(|_| !self.has_ended()),
            wakes_at: self
                .turn
                .schedule()
                .filter(|_| decision.state == State::Idle)
                .and_then(|schedule| schedule.wakes_at),
            state: decision.state,
            reason: decision.reason,
            since: decision.since,
            detail,
            requests,
            heard,
            is_hooked: !self.turn.is(TurnState::Unknown),
            pane,
            process: if is_known_by_viewer { viewer } else { self.client.own_process() },
            viewer,
            is_detached: probe.viewer == Viewer::Detached && probe.alive != Some(false),
            context: probe.usage.context.or(self.spending.context()),
            cost: self.spending.cost(),
            alerting: AlertFacts {
                mark: self.identity.mark,
                due: decision.alert_from,
                serial: self.outcome_serial().filter(|_| decision.since == self.turn.since()),
                is_read,
                basis: decision.basis,
                announcement: self.turn.announcement.clone().filter(|_| decision.reason == Some(Reason::Question)),
                clock_offset: jiff::SignedDuration::ZERO,
            },
            session: SessionFacts {
                name_in_host: probe.name.clone().or_else(|| self.identity.name.clone()),
                is_unprobed: probe.alive.is_none(),
                edited: self.work.edited,
                limits: latest_limits(&probe.usage.limits, self.spending.limits()),
                rule: decision.rule,
                whole_cause,
                replied: self.work.replied,
                opened: self.times.opened,
                attended: self.times.attended,
                holds_name: self.identity.claimed_number().is_some() && is_running && probe.name.is_none(),
                is_renamed: false,
                is_running,
                is_headless: self.client.role() == Role::Headless,
                has_closing_plan: self.requests.open.iter().any(|open| open.is_a_closing_plan()),
                parent: self.client.parent(),
                runner: self.client.runner(),
            },
        })
    }

    /// Returns whether no other session can change `row`, which is this session's, in anything but its name.
    /// A team, a daemon's viewer, a run that it started as a tool, and a conflict over a file all could.
    pub fn row_stands_alone(&self, row: &Agent, system: &dyn System) -> bool {
        let has_children = row.session.runner.is_some_and(|runner| !system.children(runner.pid()).is_empty());
        let is_shared = self.client.role() == Role::Daemon || self.client.server().is_some();
        self.team.is_none() && row.session.parent.is_none() && row.changed == 0 && !is_shared && !has_children
    }

    /// `1/3 Migrate data`, where the row would only name the tool that keeps the task list, or nothing.
    fn todo_in_place_of(&self, detail: &str) -> Option<String> {
        let (work, tool) = (&self.work, detail.split(':').next().unwrap_or_default());
        let says_more = (keeps_todos(tool) && work.total > 0) || (detail.is_empty() && work.done < work.total);
        says_more.then(|| format!("{}/{} {}", work.done, work.total, work.doing).trim_end().to_owned())
    }
}
