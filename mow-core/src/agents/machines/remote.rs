//! Another machine, as its stream of lines tells of it. Nothing in that stream is trusted.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{
    changes::{self, Changes, MOST_AGENTS},
    clock::{Clock, queue_is_read_by},
};
use crate::{
    agents::{
        list::{Agent, Fleet, LinkState, MachineStatus, Trouble},
        reports::{Limit, excerpt},
        sessions::OUTCOME_KEPT,
    },
    time,
};

const MOST_LIMITS: usize = 32;
const MOST_WARNINGS: usize = 8;
/// This many outcomes wait for a watcher that does not look, and this many agents' serials are remembered.
const MOST_OUTCOMES: usize = 10_000;
const ID_BYTES: usize = 1024;
/// How the output of `mow agents --json` starts.
const LIST_START: &str = r#"{"version""#;

/// What is known of another machine: its link's state, and its agents with their times on this machine's clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remote {
    status: MachineStatus,
    agents: Vec<Agent>,
    limits: Vec<Limit>,
    #[serde(skip)]
    stream: Stream,
}

/// What only a running link knows.
#[derive(Clone, Debug, Default)]
struct Stream {
    clock: Clock,
    /// The offset by which the agents' times were moved.
    offset: SignedDuration,
    /// The number that the next line of changes must have, unless it begins a new link.
    next_number: u64,
    /// The outcomes that the watcher has yet to take.
    outcomes: Vec<Agent>,
    /// The serial of each agent's latest outcome, and when that came. A new link sends the recent ones again.
    serials: HashMap<u64, (u64, Timestamp)>,
    warnings: Vec<String>,
    problems: Vec<Trouble>,
}

/// What a line of the stream was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// No list, such as a shell's greeting.
    Junk,
    /// A line that changes nothing.
    Heartbeat,
    /// A line with news.
    News,
    /// Changes that follow a line which never came. The link must be made again.
    AfterAGap,
    /// A whole list in place of changes. The far end is too old to say which turns have ended between two lists.
    FromAnOldRelease,
}

fn list_in(line: &str) -> Option<Fleet> {
    serde_json::from_str(&line[line.find(LIST_START)?..]).ok()
}

fn checked<'a>(limits: impl IntoIterator<Item = &'a Limit>) -> Vec<Limit> {
    let checked = |it: &Limit| Limit::new(it.host(), it.window(), it.used_percent(), it.resets_at());
    limits.into_iter().take(MOST_LIMITS).map(checked).collect()
}

impl Remote {
    /// Returns a machine that has not answered yet.
    pub fn new(name: &str) -> Self {
        let status = MachineStatus {
            name: name.to_owned(),
            state: LinkState::Connecting,
            detail: None,
            heard: None,
            listening_since: None,
            behind_until: None,
        };
        Self { status, agents: Vec::new(), limits: Vec::new(), stream: Stream::default() }
    }

    /// Returns what an earlier watcher wrote down, for one that starts at `now`. The earlier one last ran at `renewed`.
    pub fn restored(mut self, renewed: Timestamp, now: Timestamp) -> Self {
        if self.status.state == LinkState::Connected {
            self.status.heard = self.status.heard.max(Some(time::to_millisecond(renewed)));
        }
        if self.status.state != LinkState::Unreachable {
            self.status.listening_since = Some(now);
        }
        self.status.state = LinkState::Connecting;
        self.agents.iter_mut().for_each(Agent::mark_stale);
        self
    }

    /// Its name and its link's state.
    pub fn status(&self) -> &MachineStatus {
        &self.status
    }

    /// Returns how many agents it has.
    pub fn agent_count(&self) -> usize {
        self.agents.len()
    }

    /// Returns what mow over there cannot read or write.
    pub fn warnings(&self) -> &[String] {
        &self.stream.warnings
    }

    /// Returns the rows of the failures and finished turns that have come since the last call.
    pub fn take_outcomes(&mut self) -> Vec<Agent> {
        std::mem::take(&mut self.stream.outcomes)
    }

    /// Takes in a line of a standing link, which arrived at `now`.
    pub fn read_line(&mut self, line: &str, now: Timestamp) -> LineKind {
        let (now, was_behind) = (time::to_millisecond(now), self.status.behind_until.is_some());
        // A shell's greeting need not end its line, so the changes may start in the middle of one.
        let Some(start) = line.find(changes::START) else {
            return if list_in(line).is_some() { LineKind::FromAnOldRelease } else { LineKind::Junk };
        };
        let kind = self.read_changes(&line[start..], now);
        if matches!(kind, LineKind::Junk | LineKind::AfterAGap) {
            return kind;
        }
        self.note_answer(now);
        if was_behind { LineKind::News } else { kind }
    }

    /// Takes in a line of the answer to one `mow agents --json`, and says whether that line was the list.
    pub fn read_list(&mut self, line: &str, now: Timestamp) -> bool {
        let Some(fleet) = list_in(line) else { return false };
        let now = time::to_millisecond(now);
        self.agents.clear();
        self.follow_clock(fleet.now(), now);
        self.limits = checked(fleet.limits());
        self.add(fleet.into_agents());
        self.note_answer(now);
        true
    }

    fn note_answer(&mut self, now: Timestamp) {
        self.status.state = LinkState::Connected;
        self.status.detail = None;
        self.status.heard = Some(now);
        self.status.behind_until = self.stream.clock.behind_until(now);
    }

    fn read_changes(&mut self, line: &str, now: Timestamp) -> LineKind {
        let Ok(changes) = serde_json::from_str::<Changes>(line) else { return LineKind::Junk };
        let is_first = changes.number == 0;
        if is_first {
            self.agents.clear();
        } else if changes.number != self.stream.next_number {
            return LineKind::AfterAGap;
        }
        self.stream.next_number = changes.number + 1;
        let has_moved = self.follow_clock(changes.now, now);
        let limits = checked(changes.limits.iter().filter_map(|limit| limit.0.as_ref()));
        let warnings: Vec<_> = changes.warnings.iter().take(MOST_WARNINGS).map(|it| excerpt::detail(it)).collect();
        let problems: Vec<_> =
            changes.problems.iter().take(MOST_WARNINGS).map(|it| it.on_machine(&self.status.name)).collect();
        let has_other_problems = std::mem::replace(&mut self.stream.problems, problems) != self.stream.problems;
        let has_rows = !(changes.agents.is_empty() && changes.gone.is_empty() && changes.outcomes.is_empty());
        if !(is_first
            || has_moved
            || has_rows
            || has_other_problems
            || limits != self.limits
            || warnings != self.stream.warnings)
        {
            return LineKind::Heartbeat;
        }

        self.limits = limits;
        self.stream.warnings = warnings;
        let replaced: HashSet<_> =
            changes.agents.iter().map(|agent| agent.id()).chain(changes.gone.iter().map(|id| &**id)).collect();
        self.agents.retain(|agent| !replaced.contains(agent.local_id()));
        self.add(changes.agents.into_iter().map(Cow::into_owned));
        self.add_outcomes(changes.outcomes.into_iter().map(Cow::into_owned), now);
        LineKind::News
    }

    /// Learns from the times of a line, and says whether that has moved the agents' times.
    fn follow_clock(&mut self, made: Timestamp, arrived: Timestamp) -> bool {
        let offset = self.stream.clock.note(made, arrived);
        let has_moved = std::mem::replace(&mut self.stream.offset, offset) != offset;
        if has_moved {
            self.agents.iter_mut().for_each(|agent| agent.set_clock_offset(offset));
        }
        has_moved
    }

    /// The row of an agent over there as one of this board, unless it cannot be that machine's own.
    fn adopt(&self, agent: Agent) -> Option<Agent> {
        let is_its_own = agent.machine().is_none() && agent.id().len() <= ID_BYTES;
        is_its_own.then(|| agent.cleaned().on_machine(&self.status.name, self.stream.offset))
    }

    fn add(&mut self, agents: impl IntoIterator<Item = Agent>) {
        let (mut ids, room) = (HashSet::new(), MOST_AGENTS.saturating_sub(self.agents.len()));
        let distinct = agents.into_iter().filter(|agent| ids.insert(agent.id().to_owned()));
        let adopted: Vec<_> = distinct.filter_map(|agent| self.adopt(agent)).take(room).collect();
        self.agents.extend(adopted);
    }

    fn add_outcomes(&mut self, outcomes: impl Iterator<Item = Agent>, now: Timestamp) {
        let adopted: Vec<_> = outcomes.filter_map(|agent| self.adopt(agent)).collect();
        let Stream { outcomes, serials, .. } = &mut self.stream;
        if serials.len() >= MOST_OUTCOMES {
            serials.retain(|_, (_, came)| time::since(*came, now) < OUTCOME_KEPT);
        }
        for agent in adopted {
            let known = serials.get(&agent.alert_key()).map(|(serial, _)| *serial);
            if agent.alerting.serial.is_some() && agent.alerting.serial <= known {
                continue;
            }
            if let Some(serial) = agent.alerting.serial.filter(|_| known.is_some() || serials.len() < MOST_OUTCOMES) {
                serials.insert(agent.alert_key(), (serial, now));
            }
            outcomes.push(agent);
        }
        outcomes.drain(..outcomes.len().saturating_sub(MOST_OUTCOMES));
    }

    /// Notes that this process has not run for a while, so that lines may have queued up.
    pub fn note_pause(&mut self, now: Timestamp) {
        self.status.behind_until = Some(queue_is_read_by(now));
    }

    /// Notes that this machine has slept until `now`, which does not count as an outage.
    pub fn note_sleep(&mut self, now: Timestamp) {
        self.status.listening_since = Some(now);
    }

    /// Notes that the link is lost. Its agents stay as they were last heard of, and are stale.
    pub fn lose(&mut self, cause: &str) {
        self.status.state = LinkState::Unreachable;
        self.status.detail = Some(excerpt::detail(cause));
        self.agents.iter_mut().for_each(Agent::mark_stale);
        self.stream.clock = Clock::default();
        self.stream.warnings.clear();
    }
}

impl Fleet {
    /// Adds other machines and their agents.
    #[must_use]
    #[doc(hidden)]
    pub fn with_remotes(mut self, remotes: impl IntoIterator<Item = impl std::ops::Deref<Target = Remote>>) -> Self {
        for remote in remotes {
            self.add_machine(&remote.status, &remote.agents, &remote.limits);
            self.health.problems.extend_from_slice(&remote.stream.problems);
        }
        self.merge_machines();
        self
    }
}
