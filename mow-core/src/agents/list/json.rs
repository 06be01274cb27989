//! The list as JSON, which `mow agents --json` prints and any program may read back.
//!
//! A reader takes what it knows. A later release may add keys, hosts, reasons and kinds, and an earlier one lacks keys.

use std::{borrow::Cow, path::Path};

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    agent::{Agent, Conflict},
    facts::{AlertFacts, SessionFacts},
    fleet::Fleet,
    health::{Health, Pause, Trouble},
    machine_status::MachineStatus,
};
use crate::{
    Percent, PhaseId,
    agents::{
        reports::{Host, Limit, Purpose, Reason, RequestKind, State},
        rules::{Basis, Request},
        system::{Pane, Place, Process},
    },
    time::Iso,
};

/// A value that is `None` where it is missing, or has a form that this release does not know.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Known<T>(pub(crate) Option<T>);

impl<T> Known<T> {
    fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Known<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Either<T> {
            Known(T),
            Unknown(serde::de::IgnoredAny),
        }
        Ok(Self(match Either::deserialize(deserializer)? {
            Either::Known(value) => Some(value),
            Either::Unknown(_) => None,
        }))
    }
}

/// An open request.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Request"))]
struct ListedRequest<'a> {
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "RequestKind"))]
    kind: Known<RequestKind>,
    #[serde(default)]
    detail: Cow<'a, str>,
    since: Iso,
    /// The number of the request in its session, if a hook told of it.
    serial: Option<u32>,
    /// From when on the request is worth an alert.
    #[cfg_attr(feature = "schema", schemars(with = "Iso"))]
    alert_from: Option<Iso>,
    /// Why the agent asks, in its own words.
    why: Option<Cow<'a, str>>,
    /// The command would run outside the host's sandbox.
    #[serde(default)]
    leaves_sandbox: bool,
}

impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { kind, detail, since, serial, alert_from, .. } = self;
        let (kind, alert_from) = (Known(Some(*kind)), Some(Iso(*alert_from)));
        ListedRequest {
            kind,
            detail: detail.into(),
            since: Iso(*since),
            serial: *serial,
            alert_from,
            why: self.why().map(Cow::Borrowed),
            leaves_sandbox: self.leaves_sandbox(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let listed = ListedRequest::deserialize(deserializer)?;
        Ok(Self {
            kind: listed.kind.0.unwrap_or(RequestKind::Other),
            detail: listed.detail.into_owned(),
            since: listed.since.0,
            serial: listed.serial,
            alert_from: listed.alert_from.map_or(listed.since.0, |from| from.0),
            whole: None,
            purpose: Purpose { why: listed.why.map(Cow::into_owned), leaves_sandbox: listed.leaves_sandbox },
        })
    }
}

/// What alerts, jumps and views need beyond the keys that are for everyone.
#[derive(Serialize, Deserialize)]
struct InternalFields<'a> {
    heard: Iso,
    hooked: bool,
    /// From when on its state is worth an alert, if ever.
    alert_from: Option<Iso>,
    read: bool,
    #[serde(default, skip_serializing_if = "Known::is_none")]
    basis: Known<Basis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    announcement: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mark: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    serial: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unprobed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    terminal: Option<Cow<'a, Pane>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    detached: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    viewer: Option<Process>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    process: Option<Process>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    worktree: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    root: Option<Cow<'a, Path>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    progress: Option<(usize, usize)>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    files: Cow<'a, [String]>,
    /// In milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clock_offset: Option<i64>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct TodoProgress {
    done: usize,
    total: usize,
}

/// An entry of `mow agents --json`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Agent"))]
struct ListedAgent<'a> {
    /// The host, a colon, and the host's id for the session. On another machine, that machine's name and a slash come first.
    id: Cow<'a, str>,
    /// A host that mow hooks, `custom`, or the name of a program's own host.
    host: Cow<'a, str>,
    name: Cow<'a, str>,
    project: Option<Cow<'a, str>>,
    folder: Option<Cow<'a, str>>,
    branch: Option<Cow<'a, str>>,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    phase: Known<Cow<'a, PhaseId>>,
    #[cfg_attr(feature = "schema", schemars(with = "State"))]
    state: Known<State>,
    /// When the agent entered its state.
    since: Iso,
    /// What the agent asks, what went wrong, what it last said, or what it does.
    detail: Option<Cow<'a, str>>,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<ListedRequest>"))]
    requests: Cow<'a, [Request]>,
    pane: Option<String>,
    pid: Option<u32>,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Percent>"))]
    context_percent: Known<Percent>,
    cost_usd: Option<f64>,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Reason>"))]
    reason: Known<Reason>,
    /// What the agent was asked to do.
    task: Option<Cow<'a, str>>,
    /// The agent has finished a turn that the person has not seen.
    #[serde(default)]
    unread: bool,
    #[serde(default)]
    muted: bool,
    /// When the usage limit that stopped the agent resets.
    resumes_at: Option<Iso>,
    /// When the agent will go on by itself.
    wakes_at: Option<Iso>,
    /// The id of the agent that this one works for.
    lead: Option<Cow<'a, str>>,
    /// The shell command that attaches to the session or resumes it, in its folder.
    resume: Option<Cow<'a, str>>,
    /// The other machine that the agent runs on.
    machine: Option<Cow<'a, str>>,
    /// That machine is out of reach, so this is only how the agent was last heard of.
    #[serde(default)]
    stale: bool,
    /// How many files the agent's own tools have edited in this session.
    #[serde(default)]
    changed: usize,
    /// How far the agent is in its host's task list.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<TodoProgress>"))]
    progress: Known<TodoProgress>,
    /// The files that another living agent has edited too, since they were last committed.
    #[serde(default)]
    conflicts: Cow<'a, [Conflict]>,
    /// What mow needs to read the agent back. Pass it on whole; its keys may change.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Map<String, serde_json::Value>"))]
    internal: Known<InternalFields<'a>>,
}

fn text(text: &str) -> Option<Cow<'_, str>> {
    Some(text.into()).filter(|_| !text.is_empty())
}

impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let internal_fields = InternalFields {
            heard: Iso(self.heard),
            hooked: self.is_hooked,
            alert_from: self.alerting.due.map(Iso),
            read: self.alerting.is_read,
            basis: Known(Some(self.alerting.basis).filter(|basis| *basis != Basis::Hooks)),
            announcement: self.alerting.announcement.as_deref().map(Cow::Borrowed),
            mark: self.alerting.mark,
            serial: self.alerting.serial,
            unprobed: self.session.is_unprobed,
            detached: self.is_detached,
            viewer: self.viewer,
            terminal: self.pane().map(Cow::Borrowed),
            process: self.process,
            worktree: self.place.worktree().map(Cow::Borrowed),
            root: Some(self.place.root()).filter(|root| *root != self.place.folder()).map(Cow::Borrowed),
            progress: self.progress,
            files: self.latest_files.as_slice().into(),
            clock_offset: self.machine().map(|_| self.alerting.clock_offset.as_millis() as i64),
        };
        let listed = ListedAgent {
            id: self.id().into(),
            host: self.host_name().into(),
            name: self.name().into(),
            project: text(self.place.project()),
            folder: self.place.folder().to_str().and_then(text),
            branch: self.branch().map(Cow::Borrowed),
            phase: Known(self.phase().map(Cow::Borrowed)),
            state: Known(Some(self.state)),
            since: Iso(self.since),
            detail: text(self.detail()),
            requests: self.requests().into(),
            pane: self.pane().map(Pane::to_string),
            pid: self.process.map(Process::pid),
            context_percent: Known(self.context),
            cost_usd: self.cost,
            reason: Known(self.reason),
            task: self.task().map(Cow::Borrowed),
            unread: self.is_unread,
            muted: self.is_muted,
            resumes_at: self.resumes_at.map(Iso),
            wakes_at: self.wakes_at.map(Iso),
            lead: self.lead().map(Cow::Borrowed),
            resume: self.resume().map(Cow::Borrowed),
            machine: self.machine().map(Cow::Borrowed),
            stale: self.is_stale,
            changed: self.changed,
            progress: Known(self.todo_progress.map(|(done, total)| TodoProgress { done, total })),
            conflicts: self.conflicts().into(),
            internal: Known(Some(internal_fields)),
        };
        listed.serialize(serializer)
    }
}

impl ListedAgent<'_> {
    /// What the keys that are for everyone tell of the internal ones.
    fn plain_internal_fields(&self) -> InternalFields<'static> {
        InternalFields {
            heard: Iso(self.since.0),
            hooked: true,
            alert_from: Some(Iso(self.since.0)),
            read: false,
            basis: Known(None),
            announcement: None,
            mark: None,
            serial: None,
            unprobed: false,
            detached: false,
            viewer: None,
            terminal: self.pane.as_deref().and_then(|id| Pane::tmux(id, None)).map(Cow::Owned),
            process: self.pid.map(|pid| Process::new(pid, None)),
            worktree: None,
            root: None,
            clock_offset: None,
            files: Cow::default(),
            progress: None,
        }
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut listed = ListedAgent::deserialize(deserializer)?;
        let own = listed.internal.0.take().unwrap_or_else(|| listed.plain_internal_fields());
        let folder = Path::new(listed.folder.as_deref().unwrap_or_default());
        let place = Place::new(listed.project.as_deref().unwrap_or_default(), folder)
            .with_worktree(own.worktree.as_deref())
            .with_root(own.root.as_deref().unwrap_or(folder));
        // An unknown state raises no alert, unless the agent asks for something.
        let fallback = if listed.requests.is_empty() { State::Working } else { State::Waiting };
        let agent = Self {
            id: if listed.id.contains(':') { listed.id.into_owned() } else { format!("{}:{}", listed.host, listed.id) },
            host: listed.host.parse().unwrap_or(Host::Custom),
            name: listed.name.into_owned(),
            place,
            branch: listed.branch.map(Cow::into_owned),
            phase: listed.phase.0.map(Cow::into_owned),
            progress: None,
            state: listed.state.0.unwrap_or(fallback),
            reason: listed.reason.0,
            since: listed.since.0,
            detail: listed.detail.unwrap_or_default().into_owned(),
            requests: listed.requests.into_owned(),
            heard: own.heard.0,
            is_hooked: own.hooked,
            pane: own.terminal.map(Cow::into_owned).filter(Pane::is_well_formed),
            process: own.process,
            viewer: own.viewer,
            is_detached: own.detached,
            context: listed.context_percent.0,
            cost: listed.cost_usd.filter(|cost| cost.is_finite() && *cost >= 0.0),
            task: listed.task.map(Cow::into_owned),
            is_unread: listed.unread,
            is_muted: listed.muted,
            resumes_at: listed.resumes_at.map(|reset| reset.0),
            wakes_at: listed.wakes_at.map(|wakeup| wakeup.0),
            lead: listed.lead.map(Cow::into_owned),
            resume: listed.resume.map(Cow::into_owned),
            machine: listed.machine.map(Cow::into_owned),
            is_stale: listed.stale,
            changed: listed.changed,
            latest_files: own.files.into_owned(),
            todo_progress: listed.progress.0.map(|it| (it.done, it.total)),
            conflicts: listed.conflicts.into_owned(),
            alerting: AlertFacts {
                mark: own.mark,
                due: own.alert_from.map(|from| from.0),
                serial: own.serial,
                is_read: own.read,
                basis: own.basis.0.unwrap_or_default(),
                announcement: own.announcement.map(Cow::into_owned),
                clock_offset: jiff::SignedDuration::from_millis(own.clock_offset.unwrap_or(0)),
            },
            session: SessionFacts::of_listed_row(listed.since.0, own.unprobed),
        };
        Ok(agent.with_progress(own.progress))
    }
}

#[derive(Deserialize)]
struct ListedFleet {
    now: Timestamp,
    agents: Vec<Agent>,
    #[serde(default)]
    limits: Vec<Known<Limit>>,
    #[serde(default)]
    machines: Vec<Known<MachineStatus>>,
    #[serde(default)]
    problems: Vec<Known<Trouble>>,
    #[serde(default)]
    paused: Known<Pause>,
}

impl<'de> Deserialize<'de> for Fleet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let listed = ListedFleet::deserialize(deserializer)?;
        let limits = listed.limits.into_iter().filter_map(|limit| limit.0).collect();
        let machines = listed.machines.into_iter().filter_map(|machine| machine.0).collect();
        let problems = listed.problems.into_iter().filter_map(|problem| problem.0).collect();
        let health = Health { problems, paused: listed.paused.0 };
        Ok(Self { limits, machines, health, ..Self::new(listed.agents, listed.now) })
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Agent {
    fn schema_name() -> Cow<'static, str> {
        ListedAgent::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        ListedAgent::json_schema(generator)
    }
}
