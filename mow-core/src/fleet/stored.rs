//! A session as it is stored. These types are the format, so a change to them needs a new version.
//!
//! Version 2 had no `version` key, and lacks the keys that have defaults here.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use super::{
    Ask, Call, Detour, Host, Limit, Origin, Pane, Place, Process, RequestKind, Role, Session, Subagent,
    outcome::Outcome,
    requests::{Notice, Open, Requests, Running},
    session::{LimitStop, NameClaim, Turn},
    streak::Streak,
    subagents::Subagents,
};
use crate::{Percent, PhaseId};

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
    #[serde(with = "StoredTurn")]
    turn: Turn,
    since: Timestamp,
    detail: String,
    #[serde(default, skip_serializing_if = "is_default")]
    question: bool,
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
    shells: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    refused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    detour: Option<StoredDetour>,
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
    phase: Option<PhaseId>,
    process: Option<Process>,
    #[serde(default, skip_serializing_if = "is_default")]
    shared: bool,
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
}

impl From<Session> for StoredSession {
    fn from(session: Session) -> Self {
        Self {
            version: VERSION,
            host: session.host,
            session: session.session,
            turn: session.turn,
            since: session.since,
            detail: session.detail,
            question: session.is_question,
            opened: session.opened,
            seen: session.reported,
            worked: session.worked,
            attended: Some(session.attended),
            requests: session.requests.into(),
            late_subagents: session.subagents.are_at_work() && !session.subagents.are_awaited,
            more_subagents: session.subagents.unlisted,
            subagents: convert(session.subagents.listed),
            shells: session.shells,
            refused: session.was_refused,
            detour: session.detour.map(Into::into),
            streak: session.streak.map(|streak| (streak.call.into(), streak.failures, streak.since)),
            ended: session.outlasts_end,
            dismissed: session.dismissed,
            name: session.name,
            claim: session.claim.map(|claim| (claim.name, claim.number)),
            place: session.place,
            phase: session.phase,
            process: session.process,
            shared: session.is_shared,
            origin: session.origin.map(Into::into),
            pane: session.pane,
            transcript: session.transcript,
            context: session.context,
            cost: session.cost,
            own_host: session.own_host,
            limits: session.limits,
            stop: session.stop.map(Into::into),
            task: session.task,
            title: session.title,
            read: session.read,
            passed: convert(session.passed),
        }
    }
}

impl From<StoredSession> for Session {
    fn from(stored: StoredSession) -> Self {
        let has_subagents = !stored.subagents.is_empty() || stored.more_subagents > 0;
        Self {
            host: stored.host,
            session: stored.session,
            turn: stored.turn,
            since: stored.since,
            detail: stored.detail,
            is_question: stored.question,
            opened: stored.opened,
            reported: stored.seen,
            worked: stored.worked,
            attended: stored.attended.unwrap_or(stored.opened),
            requests: stored.requests.into(),
            subagents: Subagents {
                listed: convert(stored.subagents),
                unlisted: stored.more_subagents,
                are_awaited: has_subagents && !stored.late_subagents,
            },
            shells: stored.shells,
            was_refused: stored.refused,
            detour: stored.detour.map(Into::into),
            streak: stored.streak.map(|(call, failures, since)| Streak { call: call.into(), failures, since }),
            outlasts_end: stored.ended,
            dismissed: stored.dismissed,
            name: stored.name,
            claim: stored.claim.map(|(name, number)| NameClaim { name, number }),
            place: stored.place,
            phase: stored.phase,
            process: stored.process,
            is_shared: stored.shared,
            origin: stored.origin.map(Into::into),
            pane: stored.pane,
            transcript: stored.transcript,
            context: stored.context,
            cost: stored.cost,
            own_host: stored.own_host,
            limits: stored.limits,
            stop: stored.stop.map(Into::into),
            task: stored.task,
            title: stored.title,
            read: stored.read,
            passed: convert(stored.passed),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Turn", rename_all = "snake_case")]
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
enum StoredDetour {
    Retrying(String),
    Overflowed(String),
    Compacting,
}

impl From<Detour> for StoredDetour {
    fn from(detour: Detour) -> Self {
        match detour {
            Detour::Retrying(cause) => Self::Retrying(cause),
            Detour::Overflowed(cause) => Self::Overflowed(cause),
            Detour::Compacting => Self::Compacting,
        }
    }
}

impl From<StoredDetour> for Detour {
    fn from(stored: StoredDetour) -> Self {
        match stored {
            StoredDetour::Retrying(cause) => Self::Retrying(cause),
            StoredDetour::Overflowed(cause) => Self::Overflowed(cause),
            StoredDetour::Compacting => Self::Compacting,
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
});

stored!(StoredStop for LimitStop {
    resumes_at: Option<Timestamp> = resumes_at,
});

stored!(StoredOutcome for Outcome {
    failed: bool = has_failed,
    since: Timestamp = since,
    detail: String = detail,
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
});

#[derive(Serialize, Deserialize)]
struct StoredAsk {
    kind: RequestKind,
    detail: String,
    call: StoredCall,
    id: Option<String>,
    lingers: bool,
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
        let Ask { kind, detail, call, id, outlasts_turn } = ask;
        let ask = StoredAsk { kind, detail, call: call.into(), id, lingers: outlasts_turn };
        Self { serial, since, ask, by: by.map(Into::into), is_vague }
    }
}

impl From<StoredOpen> for Open {
    fn from(StoredOpen { serial, since, ask, by, is_vague }: StoredOpen) -> Self {
        let StoredAsk { kind, detail, call, id, lingers } = ask;
        let ask = Ask { kind, detail, call: call.into(), id, outlasts_turn: lingers };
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
}

impl From<Requests> for StoredRequests {
    fn from(Requests { open, running, raised, unannounced, notice, turned, closed }: Requests) -> Self {
        let notice = notice.map(|notice| (notice.at, notice.text));
        Self { open: convert(open), running: convert(running), raised, unannounced, notice, turned, closed }
    }
}

impl From<StoredRequests> for Requests {
    fn from(StoredRequests { open, running, raised, unannounced, notice, turned, closed }: StoredRequests) -> Self {
        let notice = notice.map(|(at, text)| Notice { at, text });
        Self { open: convert(open), running: convert(running), raised, unannounced, notice, turned, closed }
    }
}
