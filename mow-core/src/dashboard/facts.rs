//! Where a phase stands, by what the planning files, the events and the agents say together.

use std::time::Duration;

use jiff::Timestamp;

use super::{Row, RowState, Sources, presence::Presence};
use crate::{
    PhaseId, Pin, PinKind,
    agents::fleet::State,
    board::PhaseNews,
    dashboard::planning::{PhaseFolder, Plan, Status, Verification},
    time,
};

/// All that is known of one phase.
pub(super) struct Facts<'a> {
    sources: &'a Sources,
    now: Timestamp,
    phase: &'a PhaseId,
    agents: &'a [Presence<'a>],
    folder: Option<&'a PhaseFolder>,
    news: Option<&'a PhaseNews>,
    progress: (usize, usize),
    verification: Option<Verification>,
    /// The pin that holds it up.
    pin: Option<&'a Pin>,
    /// The table's status, or what the files put in its place.
    status: &'a Status,
}

/// A row's state, activity and duration.
struct Standing(RowState, String, Option<Duration>);

impl<'a> Facts<'a> {
    pub(super) fn new(sources: &'a Sources, phase: &'a PhaseId, agents: &'a [Presence<'a>], now: Timestamp) -> Self {
        let Sources { planning, board, .. } = sources;
        let stated = sources.stated.get(phase).and_then(|stated| stated.progress);
        let progress = stated.or_else(|| planning.progress_of(phase)).unwrap_or_default();
        let pin = board.pins_of(phase).filter(|pin| pin.holds_up()).min_by_key(|pin| (pin.kind(), pin.ts()));
        let verification = planning.verification(phase);
        let plans_done = progress.1 > 0 && progress.0 == progress.1;
        let is_done = plans_done || planning.roadmap_entry(phase).is_some_and(|entry| entry.complete);
        let at_work = !agents.is_empty() || planning.live.contains(phase) || sources.stated.contains_key(phase);
        let status = match (planning.table.get(phase).map_or(&Status::Unstated, |row| &row.status), verification) {
            (_, Some(Verification::Approved)) => &Status::Complete,
            (Status::NotStarted | Status::Unstated | Status::Complete, Some(_)) => &Status::Unstated,
            (Status::NotStarted, _) if !at_work => &Status::NotStarted,
            (Status::NotStarted | Status::Unstated, _) if is_done && pin.is_none() => &Status::Complete,
            (Status::NotStarted, _) => &Status::Unstated,
            (status, _) => status,
        };
        let (folder, news) = (planning.folders.get(phase), board.news(phase));
        Self { sources, now, phase, agents, folder, news, progress, verification, pin, status }
    }

    /// Its row, unless it has not started.
    pub(super) fn row(&self) -> Option<Row> {
        let (Sources { planning, board, stated, .. }, phase) = (self.sources, self.phase);
        if *self.status == Status::NotStarted {
            return None;
        }
        let Standing(state, activity, elapsed) = self.standing();
        let listed = planning.table.get(phase);
        let spelling = listed.map(|row| &row.phase).or_else(|| Some(&planning.roadmap_entry(phase)?.phase));
        let name = stated.get(phase).and_then(|stated| stated.name.as_deref()).or_else(|| planning.name_of(phase));
        let latest_pane =
            || self.agents.iter().filter(|agent| agent.pane.is_some()).max_by_key(|agent| agent.heard)?.pane;
        Some(Row {
            phase: spelling.unwrap_or(phase).clone(),
            name: name.unwrap_or_default().to_owned(),
            state,
            activity,
            elapsed,
            progress: self.progress,
            verification: self.verification,
            plans: self.plans().to_vec(),
            worker: listed.map(|row| row.worker.clone()).filter(|worker| !worker.is_empty()),
            pane: board.pins_of(phase).find_map(Pin::pane).or_else(latest_pane).map(str::to_owned),
            agents: self.agents.iter().filter_map(|presence| presence.agent.cloned()).collect(),
        })
    }

    /// The first rule that fits.
    fn standing(&self) -> Standing {
        let rules = [
            Self::complete,
            Self::failed_and_asking,
            Self::held_by_pin,
            Self::agent_failed,
            Self::agent_at_work,
            Self::unverified,
            Self::held_by_table,
            Self::agents_idle,
            Self::odd_status,
        ];
        rules.into_iter().find_map(|rule| rule(self)).unwrap_or_else(|| self.running(self.own_activity()))
    }

    fn complete(&self) -> Option<Standing> {
        let summed = self.plans().iter().filter_map(Plan::duration).reduce(Duration::saturating_add);
        (self.is_complete() && self.agents.is_empty()).then(|| {
            Standing(RowState::Complete, "Complete".to_owned(), self.news.and_then(PhaseNews::duration).or(summed))
        })
    }

    fn failed_and_asking(&self) -> Option<Standing> {
        let (Status::Failed(note), Some(pin)) = (self.status, self.pin) else { return None };
        let activity = noted("Failed", note) + ", awaiting input";
        (pin.kind() == PinKind::InputNeeded).then(|| Standing(RowState::Failed, activity, self.ago(pin.ts())))
    }

    fn held_by_pin(&self) -> Option<Standing> {
        let pin = self.pin?;
        let state = match pin.kind() {
            PinKind::InputNeeded => RowState::Waiting,
            PinKind::Error => RowState::Failed,
            PinKind::Blocker => RowState::Blocked,
        };
        Some(Standing(state, pin.activity(), self.ago(pin.ts())))
    }

    fn agent_failed(&self) -> Option<Standing> {
        let agent = self.agents.iter().find(|agent| agent.state == State::Failed)?;
        Some(Standing(RowState::Failed, agent.detail.to_owned(), self.ago(Some(agent.since))))
    }

    fn agent_at_work(&self) -> Option<Standing> {
        let agent = self.agents.iter().filter(|agent| agent.state != State::Idle).max_by_key(|agent| agent.heard)?;
        Some(self.running(match agent.detail {
            _ if Some(agent.heard) < self.news.and_then(PhaseNews::latest) => self.own_activity(),
            "" => "working".to_owned(),
            tool => format!("working: {tool}"),
        }))
    }

    fn unverified(&self) -> Option<Standing> {
        match self.verification? {
            Verification::NeedsPerson { items, since } => {
                Some(Standing(RowState::Waiting, checks(items), self.ago(since)))
            }
            Verification::Halted { since } => Some(Standing(RowState::Waiting, halts(self.plans()), self.ago(since))),
            Verification::FoundGaps if self.progress.0 == self.progress.1 => {
                Some(self.quiet(RowState::Blocked, "Verification found gaps".to_owned()))
            }
            _ => None,
        }
    }

    fn held_by_table(&self) -> Option<Standing> {
        Some(match self.status {
            Status::Failed(note) => self.quiet(RowState::Failed, noted("Failed", note)),
            Status::Blocked(note) => self.quiet(RowState::Blocked, noted("Blocked", note)),
            Status::WaitsOn(others) => match others.iter().flat_map(|other| self.unfinished(other)).collect::<Vec<_>>()
            {
                none if none.is_empty() => self.quiet(RowState::Other, "ready".to_owned()),
                left => self.quiet(RowState::Blocked, format!("waits on {}", left.join(", "))),
            },
            _ => return None,
        })
    }

    fn agents_idle(&self) -> Option<Standing> {
        (!self.agents.is_empty()).then(|| self.quiet(RowState::Idle, "idle, your turn".to_owned()))
    }

    fn odd_status(&self) -> Option<Standing> {
        let Status::Other(status) = self.status else { return None };
        Some(
            self.quiet(
                RowState::Other,
                self.news.map_or(status.clone(), |news| format!("{status}: {}", news.activity())),
            ),
        )
    }

    /// Running, or stalled if it has been silent for too long.
    fn running(&self, activity: String) -> Standing {
        let limit = self.sources.config.stall_after();
        let is_stalled = self.silence().zip(limit).is_some_and(|((silent, slack), limit)| silent > limit + slack);
        self.quiet(if is_stalled { RowState::Stalled } else { RowState::Running }, activity)
    }

    /// A standing whose duration is the phase's silence.
    fn quiet(&self, state: RowState, activity: String) -> Standing {
        Standing(state, activity, self.silence().map(|(silent, _)| silent))
    }

    /// How long ago it was last heard of, and how much of that may be only a want of precision.
    fn silence(&self) -> Option<(Duration, Duration)> {
        let heard = self.agents.iter().map(|agent| agent.heard).chain(self.news.and_then(PhaseNews::latest)).max();
        let written = || Some(self.sources.planning.table.get(self.phase)?.last_update?.age(self.now));
        self.ago(heard).map(|silent| (silent, Duration::ZERO)).or_else(written)
    }

    fn ago(&self, then: Option<Timestamp>) -> Option<Duration> {
        then.map(|then| time::since(then, self.now))
    }

    fn plans(&self) -> &'a [Plan] {
        self.folder.map_or(&[], |folder| &folder.plans)
    }

    fn is_complete(&self) -> bool {
        *self.status == Status::Complete
            || (self.verification.is_none() && self.news.is_some_and(PhaseNews::is_complete))
    }

    /// What is left of `7` or of the range `7-10`, once the complete phases are taken out.
    fn unfinished(&self, item: &str) -> Vec<String> {
        let is_complete = |phase: &PhaseId| {
            self.sources.planning.is_archived(phase) || Facts::new(self.sources, phase, &[], self.now).is_complete()
        };
        let Ok(phase) = item.parse().map(|phase| self.sources.planning.resolve(phase)) else { return Vec::new() };
        let ends = item
            .split_once(['-', '–'])
            .and_then(|(first, last)| Some((first.trim().parse().ok()?, last.trim().parse().ok()?)));
        match ends.filter(|(first, last): &(u32, u32)| phase == (*first).into() && first < last && last - first < 100) {
            Some((first, last)) => {
                let left: Vec<_> = (first..=last).filter(|number| !is_complete(&(*number).into())).collect();
                if left.len() as u32 > last - first {
                    vec![item.to_owned()]
                } else {
                    left.iter().map(u32::to_string).collect()
                }
            }
            None => Vec::from_iter((!is_complete(&phase)).then(|| item.to_owned())),
        }
    }

    /// What it is doing by its events, else by its files.
    fn own_activity(&self) -> String {
        let in_progress = self.plans().iter().find(|plan| plan.status() == "in progress");
        let stage = self.folder.and_then(|folder| folder.stage).filter(|_| self.plans().is_empty());
        let (done, total) = if self.plans().is_empty() { (0, 0) } else { self.progress };
        match (self.news.filter(|news| !news.is_complete() || self.is_complete()), self.status, in_progress, stage) {
            (Some(news), ..) => news.activity().to_owned(),
            (_, Status::Executing(note @ Some(_)), ..) => noted("Executing", note),
            (_, _, Some(plan), _) => format!("Executing {}", plan.id()),
            (_, _, _, Some(stage)) => stage.to_owned(),
            (_, Status::Executing(_), ..) => "Executing".to_owned(),
            _ if total == 0 => "Started".to_owned(),
            _ if done == 0 => "Planned".to_owned(),
            _ => format!("{done} of {total} plans done"),
        }
    }
}

fn noted(word: &str, note: &Option<String>) -> String {
    note.as_ref().map_or(word.to_owned(), |note| format!("{word} ({note})"))
}

/// Returns what a verification that waits for a person asks.
pub(super) fn checks(items: usize) -> String {
    match items {
        0 => "Verify by hand".to_owned(),
        1 => "Verify 1 item by hand".to_owned(),
        _ => format!("Verify {items} items by hand"),
    }
}

/// Returns which of a phase's plans have halted, in words.
pub(super) fn halts(plans: &[Plan]) -> String {
    let halted: Vec<_> = plans.iter().filter(|plan| plan.has_halted()).map(Plan::id).collect();
    format!("Halted at {}", halted.join(", "))
}
