//! A session as it is stored. These types are the format.
//!
//! An earlier release skips the keys that it does not know, so a new optional key keeps the version, and the two can share
//! a home folder. Any other change needs a new version.
//!
//! Version 2 had no `version` key, and lacks the keys that have defaults here.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use super::{
    client::Client,
    identity::{Identity, NameClaim},
    outcome::{Outcome, Outcomes, least_serial},
    read_marks::ReadMarks,
    recent::RecentSignals,
    requests::{Notice, Open, Requests, Running},
    session::Session,
    spending::Spending,
    streak::FailureStreak,
    subagents::Subagents,
    task::Task,
    team::Team,
    times::Times,
    turn::{Circumstance, LimitStop, Starter, Turn, TurnState},
    work::WorkSummary,
};
use crate::{
    Percent, PhaseId,
    agents::{
        reports::{Ask, Call, Host, HostActivity, Limit, OverdueCommand, Purpose, RequestKind, Schedule, Subagent},
        system::{Origin, Pane, Place, Process, Role},
    },
};

const VERSION: u32 = 3;

/// Why a stored session cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// A later release wrote it. It must be left alone.
    #[error("this mow is too old to read an agent that {0}; update mow")]
    TooNew(String),
    /// It is no session. Its agent's next report replaces it.
    #[error("an agent's state is damaged, until it next reports: {0}")]
    Damaged(String),
}

/// The keys that every version has.
#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    version: u32,
    host: String,
}

impl Session {
    /// Reads the text of a stored session.
    #[doc(hidden)]
    pub fn from_stored(text: &str) -> Result<Self, Unreadable> {
        serde_json::from_str(text).map_err(|error| match serde_json::from_str::<Header>(text) {
            Ok(Header { version, .. }) if version > VERSION => {
                Unreadable::TooNew(format!("is stored in format version {version}"))
            }
            Ok(Header { host, .. }) if host.parse::<Host>().is_err() => {
                Unreadable::TooNew(format!("runs in the host {}", crate::text::quote(&host)))
            }
            _ => Unreadable::Damaged(error.to_string()),
        })
    }
}

impl Serialize for Session {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredSession::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Session {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredSession::deserialize(deserializer)?;
        if stored.version > VERSION {
            return Err(D::Error::custom(format!("this mow is too old for format version {}", stored.version)));
        }
        Ok(stored.into())
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn convert<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

#[derive(Serialize, Deserialize)]
struct StoredSession {
    #[serde(default)]
    version: u32,
    host: Host,
    #[serde(skip_serializing_if = "Option::is_none")]
    own_host: Option<String>,
    session: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<u32>,
    #[serde(with = "StoredTurn")]
    turn: TurnState,
    since: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    how: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    woken: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    turn_ids: (Option<u64>, Option<u64>),
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<StoredSchedule>,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    whole_cause: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    question: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    announcement: Option<String>,
    opened: Timestamp,
    seen: Timestamp,
    worked: Timestamp,
    attended: Option<Timestamp>,
    requests: StoredRequests,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    subagents: Vec<StoredSubagent>,
    #[serde(default, skip_serializing_if = "is_default")]
    more_subagents: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    late_subagents: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    subagent_labels: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "is_default")]
    workflow_agents_done: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<StoredTeam>,
    #[serde(default, skip_serializing_if = "is_default")]
    shells: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    known_shells: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    overdue: Vec<StoredOverdue>,
    #[serde(default, skip_serializing_if = "is_default")]
    refused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    detour: Option<StoredHostActivity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    streak: Option<(StoredCall, usize, Timestamp)>,
    #[serde(default, skip_serializing_if = "is_default")]
    ended: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    dismissed: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    claim: Option<(String, usize)>,
    place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cwd: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    resumed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase: Option<PhaseId>,
    process: Option<Process>,
    #[serde(default, skip_serializing_if = "is_default")]
    shared: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    detached: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<StoredOrigin>,
    pane: Option<Pane>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<Percent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    limits: Vec<Limit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop: Option<StoredStop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    read: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    passed: Vec<StoredOutcome>,
    #[serde(default, skip_serializing_if = "is_default")]
    serial: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    signals: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<StoredWork>,
}

impl From<Session> for StoredSession {
    fn from(session: Session) -> Self {
        let Session {
            identity,
            client,
            turn,
            times,
            requests,
            subagents,
            team,
            task,
            spending,
            read_marks,
            outcomes,
            recent,
            work,
        } = session;
        Self {
            version: VERSION,
            host: identity.host,
            own_host: identity.own_host,
            session: identity.host_id,
            mark: identity.mark,
            name: identity.name,
            claim: identity.claim.map(|claim| (claim.name, claim.number)),
            place: identity.place,
            cwd: identity.cwd,
            resumed: task.was_resumed,
            phase: identity.phase,
            process: client.process,
            shared: client.is_shared,
            detached: client.is_detached,
            address: client.address,
            origin: client.origin.map(Into::into),
            pane: client.pane,
            transcript: client.transcript,
            turn: turn.state,
            since: turn.since,
            how: CIRCUMSTANCES
                .iter()
                .find(|(_, it)| Some(*it) == turn.circumstance)
                .map(|(word, _)| (*word).to_owned()),
            detail: turn.detail,
            whole_cause: turn.whole_cause,
            turn_ids: (turn.id, turn.previous_id),
            woken: turn.starter == Starter::Host,
            schedule: turn.schedule.map(Into::into),
            question: turn.is_question,
            announcement: turn.announcement,
            refused: turn.was_refused,
            detour: turn.host_activity.map(Into::into),
            streak: turn.streak.map(|streak| (streak.call.into(), streak.failures, streak.since)),
            stop: turn.stop.map(Into::into),
            shells: turn.shells,
            known_shells: turn.known_shells,
            overdue: convert(turn.overdue),
            ended: turn.outlasts_end,
            opened: times.opened,
            seen: times.reported,
            worked: times.worked,
            attended: Some(times.attended),
            requests: requests.into(),
            late_subagents: subagents.are_at_work() && !subagents.are_awaited,
            more_subagents: subagents.unlisted,
            subagent_labels: subagents.labels,
            workflow_agents_done: subagents.workflow_agents_done,
            team: team.map(Into::into),
            subagents: convert(subagents.listed),
            task: task.prompt,
            title: task.title,
            context: spending.context,
            cost: spending.cost,
            limits: spending.limits,
            read: read_marks.read,
            dismissed: read_marks.dismissed,
            passed: convert(outcomes.passed),
            serial: outcomes.serial,
            signals: recent.0,
            work: (!is_default(&work)).then(|| work.into()),
        }
    }
}

impl From<StoredSession> for Session {
    fn from(stored: StoredSession) -> Self {
        let has_subagents = !stored.subagents.is_empty() || stored.more_subagents > 0;
        Self {
            identity: Identity {
                host: stored.host,
                own_host: stored.own_host,
                host_id: stored.session,
                mark: stored.mark,
                name: stored.name,
                claim: stored.claim.map(|(name, number)| NameClaim { name, number }),
                place: stored.place,
                cwd: stored.cwd,
                phase: stored.phase,
            },
            client: Client {
                process: stored.process,
                is_shared: stored.shared,
                is_detached: stored.detached,
                address: stored.address,
                origin: stored.origin.map(Into::into),
                pane: stored.pane,
                transcript: stored.transcript,
            },
            turn: Turn {
                state: stored.turn,
                since: stored.since,
                circumstance: CIRCUMSTANCES
                    .iter()
                    .find(|(word, _)| Some(*word) == stored.how.as_deref())
                    .map(|(_, it)| *it),
                detail: stored.detail,
                whole_cause: stored.whole_cause,
                starter: if stored.woken { Starter::Host } else { Starter::Person },
                id: stored.turn_ids.0,
                previous_id: stored.turn_ids.1,
                schedule: stored.schedule.map(Into::into),
                is_question: stored.question,
                announcement: stored.announcement,
                was_refused: stored.refused,
                host_activity: stored.detour.map(Into::into),
                streak: stored.streak.map(|(call, failures, since)| FailureStreak {
                    call: call.into(),
                    failures,
                    since,
                }),
                stop: stored.stop.map(Into::into),
                shells: stored.shells,
                known_shells: stored.known_shells,
                overdue: convert(stored.overdue),
                outlasts_end: stored.ended,
            },
            times: Times {
                opened: stored.opened,
                reported: stored.seen,
                worked: stored.worked,
                attended: stored.attended.unwrap_or(stored.opened),
            },
            requests: stored.requests.into(),
            subagents: Subagents {
                listed: convert(stored.subagents),
                unlisted: stored.more_subagents,
                labels: stored.subagent_labels,
                workflow_agents_done: stored.workflow_agents_done,
                are_awaited: has_subagents && !stored.late_subagents,
            },
            team: stored.team.map(Into::into),
            task: Task { prompt: stored.task, title: stored.title, was_resumed: stored.resumed },
            spending: Spending { context: stored.context, cost: stored.cost, limits: stored.limits },
            read_marks: ReadMarks { read: stored.read, dismissed: stored.dismissed },
            outcomes: Outcomes { serial: stored.serial, passed: convert(stored.passed) },
            recent: RecentSignals(stored.signals),
            work: stored.work.map(Into::into).unwrap_or_default(),
        }
    }
}

/// They are stored as plain words, so that one which a later release adds is only skipped.
const CIRCUMSTANCES: &[(&str, Circumstance)] = &[
    ("interrupted", Circumstance::Interrupted),
    ("closed", Circumstance::Closed),
    ("cleared", Circumstance::Cleared),
    ("routine", Circumstance::Routine),
    ("for_lead", Circumstance::ForLead),
    ("inherited", Circumstance::Inherited),
];

#[derive(Serialize, Deserialize)]
#[serde(remote = "TurnState", rename_all = "snake_case")]
enum StoredTurn {
    Unknown,
    Resting,
    Working,
    Stalled,
    Ending,
    Finished,
    Failed,
    Gone,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Role", rename_all = "snake_case")]
enum StoredRole {
    Interactive,
    SelfApproving,
    Headless,
    Server,
    Daemon,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredHostActivity {
    Retrying(String),
    Overflowed(String),
    Compacting,
}

impl From<HostActivity> for StoredHostActivity {
    fn from(detour: HostActivity) -> Self {
        match detour {
            HostActivity::Retrying(cause) => Self::Retrying(cause),
            HostActivity::Overflowed(cause) => Self::Overflowed(cause),
            HostActivity::Compacting => Self::Compacting,
        }
    }
}

impl From<StoredHostActivity> for HostActivity {
    fn from(stored: StoredHostActivity) -> Self {
        match stored {
            StoredHostActivity::Retrying(cause) => Self::Retrying(cause),
            StoredHostActivity::Overflowed(cause) => Self::Overflowed(cause),
            StoredHostActivity::Compacting => Self::Compacting,
        }
    }
}

/// Declares the stored form of a struct, and the conversions both ways. Each line reads `stored_key: Type = field`.
macro_rules! stored {
    ($stored:ident for $type:ident { $($(#[$attribute:meta])* $key:ident: $key_type:ty = $field:ident,)* }) => {
        #[derive(Serialize, Deserialize)]
        struct $stored {
            $($(#[$attribute])* $key: $key_type,)*
        }

        impl From<$type> for $stored {
            fn from(value: $type) -> Self {
                Self { $($key: value.$field,)* }
            }
        }

        impl From<$stored> for $type {
            fn from(stored: $stored) -> Self {
                Self { $($field: stored.$key,)* }
            }
        }
    };
}

stored!(StoredSubagent for Subagent {
    id: String = id,
    name: String = name,
    #[serde(default, skip_serializing_if = "is_default")]
    apart: bool = is_apart,
});

stored!(StoredTeam for Team {
    names: Vec<String> = names,
    spawned: Option<Timestamp> = spawned,
    awaited_until: Option<Timestamp> = awaited_until,
});

stored!(StoredSchedule for Schedule {
    wakes_at: Option<Timestamp> = wakes_at,
    prompts: Vec<u64> = prompts,
});

stored!(StoredOverdue for OverdueCommand {
    id: String = id,
    command: String = command,
});

stored!(StoredStop for LimitStop {
    resumes_at: Option<Timestamp> = resumes_at,
});

stored!(StoredOrigin for Origin {
    #[serde(with = "StoredRole")]
    role: Role = role,
    terminal: bool = has_terminal,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<Process> = parent,
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<Process> = server,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<PathBuf> = settings_folder,
    #[serde(skip_serializing_if = "Option::is_none")]
    account: Option<String> = account,
    #[serde(skip_serializing_if = "Option::is_none")]
    lead: Option<String> = lead,
});

stored!(StoredCall for Call {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String> = id,
    #[serde(default)]
    tool: String = tool,
    #[serde(default)]
    subject: String = subject,
    print: Option<u64> = input_hash,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<u64> = content_hash,
    #[serde(default, skip_serializing_if = "is_default")]
    verbatim: bool = is_verbatim,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<String> = summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<u64> = text_key,
});

stored!(StoredWork for WorkSummary {
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<u64> = reply,
    #[serde(skip_serializing_if = "Option::is_none")]
    replied: Option<Timestamp> = replied,
    #[serde(default, skip_serializing_if = "is_default")]
    files: Vec<String> = latest_files,
    #[serde(default, skip_serializing_if = "is_default")]
    changed: usize = changed,
    #[serde(skip_serializing_if = "Option::is_none")]
    edited: Option<Timestamp> = edited,
    #[serde(default, skip_serializing_if = "is_default")]
    done: usize = done,
    #[serde(default, skip_serializing_if = "is_default")]
    total: usize = total,
    #[serde(default, skip_serializing_if = "is_default")]
    doing: String = doing,
});

#[derive(Serialize, Deserialize)]
struct StoredOutcome {
    serial: Option<u64>,
    failed: bool,
    since: Timestamp,
    detail: String,
    #[serde(default, skip_serializing_if = "is_default")]
    unseen: bool,
}

impl From<Outcome> for StoredOutcome {
    fn from(Outcome { serial, has_failed, since, detail, is_unseen }: Outcome) -> Self {
        Self { serial: Some(serial), failed: has_failed, since, detail, unseen: is_unseen }
    }
}

impl From<StoredOutcome> for Outcome {
    fn from(StoredOutcome { serial, failed, since, detail, unseen }: StoredOutcome) -> Self {
        Self { serial: serial.unwrap_or(least_serial(since)), has_failed: failed, since, detail, is_unseen: unseen }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredAsk {
    kind: RequestKind,
    detail: String,
    call: StoredCall,
    id: Option<String>,
    lingers: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    leaves_sandbox: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredOpen {
    serial: u32,
    since: Timestamp,
    ask: StoredAsk,
    by: Option<StoredSubagent>,
    is_vague: bool,
}

impl From<Open> for StoredOpen {
    fn from(Open { serial, since, ask, by, is_vague }: Open) -> Self {
        let Ask { kind, detail, call, id, outlasts_turn, purpose: Purpose { why, leaves_sandbox } } = ask;
        let ask = StoredAsk { kind, detail, call: call.into(), id, lingers: outlasts_turn, why, leaves_sandbox };
        Self { serial, since, ask, by: by.map(Into::into), is_vague }
    }
}

impl From<StoredOpen> for Open {
    fn from(StoredOpen { serial, since, ask, by, is_vague }: StoredOpen) -> Self {
        let StoredAsk { kind, detail, call, id, lingers, why, leaves_sandbox } = ask;
        let ask = Ask {
            kind,
            detail,
            call: call.into(),
            id,
            outlasts_turn: lingers,
            purpose: Purpose { why, leaves_sandbox },
        };
        Self { serial, since, ask, by: by.map(Into::into), is_vague }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredRunning {
    call: StoredCall,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<StoredSubagent>,
    #[serde(default, skip_serializing_if = "is_default")]
    asked: bool,
}

impl From<Running> for StoredRunning {
    fn from(Running { call, by, was_asked }: Running) -> Self {
        Self { call: call.into(), by: by.map(Into::into), asked: was_asked }
    }
}

impl From<StoredRunning> for Running {
    fn from(StoredRunning { call, by, asked }: StoredRunning) -> Self {
        Self { call: call.into(), by: by.map(Into::into), was_asked: asked }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredRequests {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    open: Vec<StoredOpen>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    running: Vec<StoredRunning>,
    raised: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    unannounced: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<(Timestamp, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turned: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    closed: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    seen_on_screen: u32,
}

impl From<Requests> for StoredRequests {
    fn from(Requests { open, running, raised, unannounced, notice, turned, closed, seen_on_screen }: Requests) -> Self {
        let notice = notice.map(|notice| (notice.at, notice.text));
        Self {
            open: convert(open),
            running: convert(running),
            raised,
            unannounced,
            notice,
            turned,
            closed,
            seen_on_screen,
        }
    }
}

impl From<StoredRequests> for Requests {
    fn from(
        StoredRequests { open, running, raised, unannounced, notice, turned, closed, seen_on_screen }: StoredRequests,
    ) -> Self {
        let notice = notice.map(|(at, text)| Notice { at, text });
        Self {
            open: convert(open),
            running: convert(running),
            raised,
            unannounced,
            notice,
            turned,
            closed,
            seen_on_screen,
        }
    }
}
