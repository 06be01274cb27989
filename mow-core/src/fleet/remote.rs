//! Another machine, as its stream of lists tells of it. Nothing in that stream is trusted.

use std::{collections::HashSet, path::Path};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Agent, Fleet, Limit, Place, excerpt, limit};
use crate::{text::stable_hash, time};

/// Of a machine's agents, only this many of the most urgent count.
const MOST_AGENTS: usize = 2000;
const MOST_REQUESTS: usize = 128;
const MOST_LIMITS: usize = 32;
const ID_BYTES: usize = 1024;
const PATH_BYTES: usize = 4096;
/// A list cannot arrive before it was made, so one that seems this much quicker corrects what is known of the clock.
const QUICKER: SignedDuration = SignedDuration::from_millis(30);
/// A list that seems this much slower shows that a clock has been set.
const SLOWER: SignedDuration = SignedDuration::from_secs(2);

crate::words::words! {
    /// Where the link to another machine stands.
    #[derive(Hash, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    LinkState("the state") {
        /// The first try is under way.
        Connecting = "connecting",
        /// Its lists arrive.
        Connected = "connected",
        /// It cannot be reached, or has gone silent.
        Unreachable = "unreachable",
    }
}

/// Another machine on the board. It serializes as an entry of `machines`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MachineStatus {
    name: String,
    state: LinkState,
    detail: Option<String>,
    #[serde(serialize_with = "optional_iso")]
    heard: Option<Timestamp>,
}

fn optional_iso<S: serde::Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(time::Iso).serialize(serializer)
}

impl MachineStatus {
    /// The name that the person gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the link stands.
    pub fn state(&self) -> LinkState {
        self.state
    }

    /// Why it is unreachable, and what to do about that.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// When its last list arrived.
    pub fn heard(&self) -> Option<Timestamp> {
        self.heard
    }
}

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
pub enum Heard {
    /// No list, such as a shell's greeting.
    Junk,
    /// The same list as before.
    Heartbeat,
    /// A list with news.
    News,
}

pub(super) fn shifted(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.saturating_add(by).unwrap_or(time)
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
    pub fn hear(&mut self, line: &str, now: Timestamp) -> Heard {
        // A greeting need not end its line.
        let list = line.find(r#"{"version""#).map_or(line, |start| &line[start..]);
        let (now, outline) = (time::to_millisecond(now), time_and_rest(list));
        if let Some((made, rest)) = outline
            && self.last_list == Some(rest)
            && self.offset == Some(self.offset_after(made, now))
        {
            self.status.heard = Some(now);
            return Heard::Heartbeat;
        }
        let Ok(fleet) = serde_json::from_str::<Fleet>(list) else { return Heard::Junk };
        let offset = self.offset_after(fleet.now, now);
        let (name, mut ids) = (&self.status.name, HashSet::new());
        let own = fleet.agents.into_iter().filter(|agent| agent.machine.is_none() && agent.id.len() <= ID_BYTES);
        let distinct = own.filter(|agent| ids.insert(agent.id.clone())).take(MOST_AGENTS);
        self.agents = distinct.map(|agent| agent.cleaned().on_machine(name, offset)).collect();
        let checked = |it: &Limit| Limit::new(it.host(), it.window(), it.used_percent(), it.resets_at());
        self.limits = fleet.limits.iter().take(MOST_LIMITS).map(checked).collect();
        (self.offset, self.last_list) = (Some(offset), outline.map(|(_, rest)| rest));
        (self.status.state, self.status.detail, self.status.heard) = (LinkState::Connected, None, Some(now));
        Heard::News
    }

    /// The offset stays as it is while it is about right, so that the agents' times do not jitter.
    fn offset_after(&self, made: Timestamp, arrived: Timestamp) -> SignedDuration {
        let sample = arrived.duration_since(time::to_millisecond(made));
        self.offset.filter(|known| (*known - QUICKER..*known + SLOWER).contains(&sample)).unwrap_or(sample)
    }

    /// Notes that the link is lost. Its agents stay as they were last heard of, and are stale.
    pub fn lose(&mut self, cause: &str) {
        (self.status.state, self.status.detail) = (LinkState::Unreachable, Some(excerpt::detail(cause)));
        self.agents.iter_mut().for_each(|agent| agent.is_stale = true);
        self.last_list = None;
    }
}

impl Agent {
    /// Masks and cuts its text as this machine would have.
    fn cleaned(mut self) -> Self {
        let name = |text: &str| excerpt::name(&excerpt::detail(text));
        let path = |path: &Path| if path.as_os_str().len() <= PATH_BYTES { path } else { Path::new("") }.to_owned();
        self.name = name(&self.name);
        self.place =
            Place::new(&name(self.place.project()), &path(self.place.folder())).with_root(&path(self.place.root()));
        self.branch = self.branch.as_deref().map(name);
        self.task = self.task.as_deref().map(excerpt::detail);
        self.detail = excerpt::detail(&self.detail);
        self.requests.truncate(MOST_REQUESTS);
        self.requests.iter_mut().for_each(|request| request.detail = excerpt::detail(&request.detail));
        self
    }

    fn on_machine(mut self, name: &str, offset: SignedDuration) -> Self {
        self.id = format!("{name}/{}", self.id);
        (self.machine, self.clock_offset, self.is_stale) = (Some(name.to_owned()), offset, false);
        let of_requests = self.requests.iter_mut().flat_map(|request| [&mut request.since, &mut request.alert_from]);
        for time in [&mut self.since, &mut self.heard].into_iter().chain(&mut self.alert_from).chain(of_requests) {
            *time = shifted(*time, offset);
        }
        self
    }
}

impl Fleet {
    /// Adds other machines and their agents.
    #[doc(hidden)]
    #[must_use]
    pub fn with_remotes(mut self, remotes: impl IntoIterator<Item = impl std::ops::Deref<Target = Remote>>) -> Self {
        for remote in remotes {
            self.machines.push(remote.status.clone());
            self.agents.extend_from_slice(&remote.agents);
            self.limits.extend_from_slice(&remote.limits);
        }
        if !self.machines.is_empty() {
            self.limits = limit::current(self.limits.iter(), self.now);
            self.sort();
        }
        self
    }

    /// The other machines on the board, each with its link's state.
    pub fn machines(&self) -> &[MachineStatus] {
        &self.machines
    }
}
