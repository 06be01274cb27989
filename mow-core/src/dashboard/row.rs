//! One phase's row: what the planning files, the events and the agents say together.

use std::time::Duration;

use jiff::Timestamp;

use crate::{
    Board, Config, Percent, PhaseId, PinKind,
    agents::Agent,
    board::PhaseNews,
    planning::{PhaseFolder, Plan, Planning, Status},
    time,
};

/// Where a phase stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowState {
    /// At work.
    Running,
    /// Running, but silent for too long.
    Stalled,
    /// It waits for a person.
    Waiting,
    /// Its agents have ended their turns.
    Idle,
    /// Held up by a blocker, or by other phases.
    Blocked,
    /// It failed, or has an error pinned.
    Failed,
    /// Done.
    Complete,
    /// Its status is not a known one, and shows as written.
    Other,
}

impl RowState {
    /// The state that a Status cell of `STATE.md`, such as `executing (planning)`, stands for.
    pub fn from_status(status: &str) -> Self {
        match Status::parse(status) {
            Status::Unstated | Status::Executing(_) => Self::Running,
            Status::WaitsOn(_) | Status::Blocked(_) => Self::Blocked,
            Status::Failed(_) => Self::Failed,
            Status::Complete => Self::Complete,
            Status::NotStarted | Status::Other(_) => Self::Other,
        }
    }

    /// The state's name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Stalled => "stalled",
            Self::Waiting => "waiting",
            Self::Idle => "idle",
            Self::Blocked => "blocked",
            Self::Failed => "failed",
            Self::Complete => "complete",
            Self::Other => "other",
        }
    }
}

/// One started phase.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    phase: PhaseId,
    name: String,
    state: RowState,
    activity: String,
    elapsed: Option<Duration>,
    progress: (usize, usize),
    plans: Vec<Plan>,
    worker: Option<String>,
    pane: Option<String>,
}

impl Row {
    /// Its id.
    pub fn phase(&self) -> &PhaseId {
        &self.phase
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it stands.
    pub fn state(&self) -> RowState {
        self.state
    }

    /// What it is doing.
    pub fn activity(&self) -> &str {
        &self.activity
    }

    /// How long it has waited or been silent; for a complete phase, how long it took.
    pub fn elapsed(&self) -> Option<Duration> {
        self.elapsed
    }

    /// Complete plans, and all plans.
    pub fn progress(&self) -> (usize, usize) {
        self.progress
    }

    /// Complete plans over all plans.
    pub fn percent(&self) -> Percent {
        if self.state == RowState::Complete { Percent::FULL } else { Percent::of(self.progress.0, self.progress.1) }
    }

    /// Its plans, where its folder lists them.
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// Its worker, by `STATE.md`.
    pub fn worker(&self) -> Option<&str> {
        self.worker.as_deref()
    }

    /// The tmux pane of its waiting agent, or else of the one that reported last.
    pub fn pane(&self) -> Option<&str> {
        self.pane.as_deref()
    }
}

/// All that is known when rows are made.
pub(super) struct Facts<'a> {
    pub(super) planning: &'a Planning,
    pub(super) board: &'a Board,
    pub(super) config: &'a Config,
    pub(super) now: Timestamp,
}

impl Facts<'_> {
    /// The row of `phase`, unless it has not started.
    pub(super) fn row(&self, phase: &PhaseId, agents: &[&Agent]) -> Option<Row> {
        let listed = self.planning.table.get(phase);
        let folder = self.planning.folders.get(phase);
        let entry = self.planning.roadmap_entry(phase);
        let plans = folder.map_or(&[][..], |folder| &folder.plans);
        let progress = match folder {
            Some(folder) if !plans.is_empty() => (folder.done(), plans.len()),
            _ => listed.and_then(|row| row.plans).map_or((0, 0), |(done, total)| (done.min(total), total)),
        };

        let at_work = !agents.is_empty() || self.planning.live.contains(phase);
        let all_done = (progress.1 > 0 && progress.0 == progress.1) || entry.is_some_and(|entry| entry.complete);
        let held_up = self.board.pins_of(phase).any(|pin| pin.holds_up());
        let status = match listed.map_or(&Status::Unstated, |row| &row.status) {
            Status::NotStarted if !at_work => return None,
            Status::NotStarted | Status::Unstated if all_done && !held_up => &Status::Complete,
            status => status,
        };
        let (state, activity, elapsed) = self.standing(phase, status, folder, agents);

        let spellings = [listed.map(|row| &row.phase), entry.map(|entry| &entry.phase)];
        let names = [listed.map(|row| &row.name), entry.map(|entry| &entry.name), folder.map(|folder| &folder.name)];
        let latest_pane =
            || agents.iter().filter(|agent| agent.pane().is_some()).max_by_key(|agent| agent.seen())?.pane();
        Some(Row {
            phase: spellings.into_iter().flatten().next().unwrap_or(phase).clone(),
            name: names.into_iter().flatten().find(|name| !name.is_empty()).cloned().unwrap_or_default(),
            state,
            activity,
            elapsed,
            progress,
            plans: plans.to_vec(),
            worker: listed.map(|row| row.worker.clone()).filter(|worker| !worker.is_empty()),
            pane: self.board.pins_of(phase).find_map(|pin| pin.pane()).or_else(latest_pane).map(str::to_owned),
        })
    }

    /// The state, activity and duration: from a pin if one holds the phase up, else from the status and the latest news.
    fn standing(
        &self,
        phase: &PhaseId,
        status: &Status,
        folder: Option<&PhaseFolder>,
        agents: &[&Agent],
    ) -> (RowState, String, Option<Duration>) {
        let news = self.board.news(phase);
        let ago = |then: Timestamp| time::since(then, self.now);
        let complete = *status == Status::Complete || news.is_some_and(PhaseNews::is_complete);
        if complete && agents.is_empty() {
            let plans = folder.into_iter().flat_map(|folder| &folder.plans);
            let summed = plans.filter_map(Plan::duration).reduce(Duration::saturating_add);
            return (RowState::Complete, "Complete".to_owned(), news.and_then(PhaseNews::duration).or(summed));
        }
        if let Some(pin) =
            self.board.pins_of(phase).filter(|pin| pin.holds_up()).min_by_key(|pin| (pin.kind(), pin.ts()))
        {
            let state = match pin.kind() {
                PinKind::InputNeeded => RowState::Waiting,
                PinKind::Error => RowState::Failed,
                PinKind::Blocker => RowState::Blocked,
            };
            return (state, pin.activity(), pin.ts().map(ago));
        }

        let last_event = news.and_then(PhaseNews::latest);
        let last_heard = agents.iter().map(|agent| agent.seen()).chain(last_event).max();
        let written = || Some(self.planning.table.get(phase)?.last_update?.age(self.now));
        let silence = last_heard.map(|then| (ago(then), Duration::ZERO)).or_else(written);
        let elapsed = silence.map(|(elapsed, _)| elapsed);
        let noted = |word: &str, note: &Option<String>| {
            note.as_ref().map_or(word.to_owned(), |note| format!("{word} ({note})"))
        };
        let working = agents.iter().filter(|agent| !agent.is_idle()).max_by_key(|agent| agent.seen());
        let activity = match (status, working, news) {
            (Status::Failed(note), None, _) => return (RowState::Failed, noted("Failed", note), elapsed),
            (Status::Blocked(note), None, _) => return (RowState::Blocked, noted("Blocked", note), elapsed),
            (Status::WaitsOn(others), None, _) => {
                return (RowState::Blocked, format!("waits on {}", others.join(", ")), elapsed);
            }
            (_, None, _) if !agents.is_empty() => return (RowState::Idle, "idle, your turn".to_owned(), elapsed),
            (Status::Other(status), None, _) => {
                let activity = news.map_or(status.clone(), |news| format!("{status}: {}", news.activity()));
                return (RowState::Other, activity, elapsed);
            }
            (_, Some(agent), _) if Some(agent.seen()) >= last_event => agent
                .tool()
                .filter(|tool| !tool.is_empty())
                .map_or("working".to_owned(), |tool| format!("working: {tool}")),
            (_, _, Some(news)) => news.activity().to_owned(),
            (Status::Executing(note @ Some(_)), ..) => noted("Executing", note),
            _ => from_files(status, folder),
        };
        let too_long = |(silent, slack): (Duration, Duration)| {
            self.config.stall_after().is_some_and(|limit| silent > limit + slack)
        };
        (if silence.is_some_and(too_long) { RowState::Stalled } else { RowState::Running }, activity, elapsed)
    }
}

/// What a phase that has logged nothing is doing.
fn from_files(status: &Status, folder: Option<&PhaseFolder>) -> String {
    let executing = matches!(status, Status::Executing(_));
    let Some(folder) = folder else { return if executing { "Executing" } else { "Started" }.to_owned() };
    match folder.plans.iter().find(|plan| plan.status() == "in progress") {
        Some(plan) => format!("Executing {}", plan.id()),
        None if folder.plans.is_empty() => {
            folder.stage.unwrap_or(if executing { "Executing" } else { "Started" }).to_owned()
        }
        None if executing => "Executing".to_owned(),
        None if folder.done() == 0 => "Planned".to_owned(),
        None => format!("{} of {} plans done", folder.done(), folder.plans.len()),
    }
}
