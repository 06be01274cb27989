//! Another machine, as its stream of lists tells of it. Nothing in that stream is trusted.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    list::{Agent, Fleet, LinkState, MachineStatus},
    reports::{Limit, excerpt},
    text::stable_hash,
    time,
};

/// Of a machine's agents, only this many of the most urgent count.
const MOST_AGENTS: usize = 2000;
const MOST_LIMITS: usize = 32;
const ID_BYTES: usize = 1024;
/// A list cannot arrive before it was made, so one that seems this much quicker corrects what is known of the clock.
const QUICKER: SignedDuration = SignedDuration::from_millis(30);
/// A list that seems this much slower shows that a clock has been set.
const SLOWER: SignedDuration = SignedDuration::from_secs(2);

/// What is known of another machine: its link's state, and its agents with their times on this machine's clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remote {
    status: MachineStatus,
    agents: Vec<Agent>,
    limits: Vec<Limit>,
    /// How far this machine's clock is ahead of that one's.
    #[serde(skip)]
    offset: Option<SignedDuration>,
    /// A hash of the last list without its time, by which a mere heartbeat is known.
    #[serde(skip)]
    last_list: Option<u64>,
}

/// What a line of the stream was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// No list, such as a shell's greeting.
    Junk,
    /// The same list as before.
    Heartbeat,
    /// A list with news.
    News,
}

/// A list's time, and a hash of all that follows it, where the list has the layout that mow prints.
fn time_and_rest(list: &str) -> Option<(Timestamp, u64)> {
    let (now, rest) = list.strip_prefix(r#"{"version":1,"now":""#)?.split_once('"')?;
    Some((now.parse().ok()?, stable_hash(rest.as_bytes())))
}

impl Remote {
    /// A machine that has not answered yet.
    pub fn new(name: &str) -> Self {
        let status = MachineStatus { name: name.to_owned(), state: LinkState::Connecting, detail: None, heard: None };
        Self { status, agents: Vec::new(), limits: Vec::new(), offset: None, last_list: None }
    }

    /// Its name and its link's state.
    pub fn status(&self) -> &MachineStatus {
        &self.status
    }

    /// Takes in a line that arrived at `now`.
    pub fn read_line(&mut self, line: &str, now: Timestamp) -> LineKind {
        // A greeting need not end its line.
        let list = line.find(r#"{"version""#).map_or(line, |start| &line[start..]);
        let (now, outline) = (time::to_millisecond(now), time_and_rest(list));
        if let Some((made, rest)) = outline
            && self.last_list == Some(rest)
            && self.offset == Some(self.offset_after(made, now))
        {
            self.status.heard = Some(now);
            return LineKind::Heartbeat;
        }
        let Ok(fleet) = serde_json::from_str::<Fleet>(list) else { return LineKind::Junk };
        let offset = self.offset_after(fleet.now(), now);
        let checked = |it: &Limit| Limit::new(it.host(), it.window(), it.used_percent(), it.resets_at());
        self.limits = fleet.limits().iter().take(MOST_LIMITS).map(checked).collect();
        let (name, mut ids) = (&self.status.name, HashSet::new());
        let own =
            fleet.into_agents().into_iter().filter(|agent| agent.machine().is_none() && agent.id().len() <= ID_BYTES);
        let distinct = own.filter(|agent| ids.insert(agent.id().to_owned())).take(MOST_AGENTS);
        self.agents = distinct.map(|agent| agent.cleaned().on_machine(name, offset)).collect();
        (self.offset, self.last_list) = (Some(offset), outline.map(|(_, rest)| rest));
        (self.status.state, self.status.detail, self.status.heard) = (LinkState::Connected, None, Some(now));
        LineKind::News
    }

    /// The offset stays as it is while it is about right, so that the agents' times do not jitter.
    fn offset_after(&self, made: Timestamp, arrived: Timestamp) -> SignedDuration {
        let sample = arrived.duration_since(time::to_millisecond(made));
        self.offset.filter(|known| (*known - QUICKER..*known + SLOWER).contains(&sample)).unwrap_or(sample)
    }

    /// Notes that the link is lost. Its agents stay as they were last heard of, and are stale.
    pub fn lose(&mut self, cause: &str) {
        (self.status.state, self.status.detail) = (LinkState::Unreachable, Some(excerpt::detail(cause)));
        self.agents.iter_mut().for_each(Agent::mark_stale);
        self.last_list = None;
    }
}

impl Fleet {
    /// Adds other machines and their agents.
    #[must_use]
    pub(crate) fn with_remotes(
        mut self,
        remotes: impl IntoIterator<Item = impl std::ops::Deref<Target = Remote>>,
    ) -> Self {
        for remote in remotes {
            self.add_machine(&remote.status, &remote.agents, &remote.limits);
        }
        self.merge_machines();
        self
    }
}
